// Follows who owns each tensor through one run. The interpreter tells it of ops, calls, loops and code that it skips.
import type TS from 'typescript';
import type { Cell, Value } from '../../contract/value.js';
import type { Sides } from '../../domain/state/join.js';
import type { Target } from '../../domain/state/paths.js';
import type { HandleListener } from '../../domain/state/state.js';
import type { CellKind } from '../../domain/state/store.js';
import { boolean, present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { calleeName, isAsync, isInvocation, namesIn } from '../../syntax/nodes.js';
import { type Application, valuesOf } from '../evaluate/calls.js';
import { findVariable } from '../evaluate/variables.js';
import type { Frame, JumpTargets, Machine } from '../machine.js';
import { isOwned } from './contents.js';
import { Escapes } from './escapes.js';
import { type Death, type Handle, Handles, type Owned } from './handles.js';
import { type Activation, Losses } from './losses.js';
import { Scopes } from './scopes.js';
import { Transfers } from './transfers.js';
import { Uses } from './uses.js';
import { interfere } from '../sharing/interference.js';

interface Resource {
  readonly handle: Handle;
  readonly declaration: TS.VariableDeclaration;
  readonly activation: Activation;
}

const RESOURCES: CellKind<readonly Resource[]> = { join: (_, a, b) => a.filter((one) => b.includes(one)) };

export class Tracker implements HandleListener {
  readonly handles: Handles;
  readonly escapes: Escapes;
  readonly scopes: Scopes;
  readonly uses: Uses;
  readonly losses: Losses = new Losses(this);
  readonly transfers: Transfers = new Transfers(this);
  /** Outermost first. */
  readonly activations: Activation[] = [];
  /** What `using` has declared on the current path. */
  private readonly resources: Cell<readonly Resource[]>;
  private readonly loopStarts = new WeakMap<JumpTargets, number>();
  private time = 0;

  /** @param seeksLeaks No scope is open where the run starts. */
  constructor(
    readonly m: Machine,
    readonly seeksLeaks: boolean,
  ) {
    this.handles = new Handles(m.store);
    this.escapes = new Escapes(m, this.handles);
    this.scopes = new Scopes(this);
    this.uses = new Uses(this);
    this.resources = m.store.cell(RESOURCES, [], 0);
  }

  tick(): number {
    return ++this.time;
  }

  death(how: Death['how'], name: string, node: TS.Node): Death {
    return { how, name, node, frames: this.m.frames.slice(), time: this.tick() };
  }

  joined(sides: Sides, merged: Value, a: Value, b: Value): void {
    if (isOwned(merged)) this.handles.joined(sides, merged, a as Owned, b as Owned);
  }

  renewed(copy: Owned, original: Owned): void {
    this.handles.derive(copy, [[original, undefined]]);
  }

  escaped(value: Value): void {
    this.escapes.escaped(value);
  }

  /** Code that is not run has this use of a value. */
  skipped(value: Value, use: TS.Node): void {
    this.escapes.skipped(value, [use]);
  }

  /** Whether a tensor can be freed or lost in a call. Undefined if it matters only for its result, as in any run. */
  wants({ self, args }: Application, mayRunOp: boolean): boolean | undefined {
    if (mayRunOp && this.seeksLeaks && !this.scopes.current) return true;
    const isTracked = (value: Value | undefined): boolean =>
      this.escapes.handlesIn(value).some(({ life }) => life.content.kind !== 'unknown') ||
      (mayRunOp && value?.kind === 'closure');
    if (isTracked(self) || args.some(({ value }) => isTracked(value))) return true;
    return this.seeksLeaks || this.m.frame.inRoot ? undefined : false;
  }

  /** Other code runs before the current path goes on. */
  suspended(): void {
    this.uses.checkLate(true);
    this.scopes.suspend();
  }

  /** Code that is not followed runs here. */
  interfered(): void {
    const { m, handles } = this;
    if (handles.isEmpty) return;
    // Other code can put another tensor in a field of an object that is not known.
    for (const handle of this.uses.borrowed) {
      const { death } = handle;
      if (death && !(death.operand && m.ts.isIdentifier(death.operand))) handles.release(handle);
    }
    this.escapes.releaseShared();
  }

  /** A call that is not modelled. Gives its result, if it is one that a library's column speaks of. */
  called(application: Application): Value | undefined {
    const { m, scopes } = this;
    const { site, self } = application;
    const name = (isInvocation(m.ts, site) && self?.kind === 'unknown' && calleeName(m.ts, site.expression)) || '';
    const names = m.project.libraries.flatMap(({ lifetimes }) => lifetimes?.manualScope ?? []);
    if (names.some(({ open }) => open === name)) return (scopes.open('manual', name, site), UNDEFINED);
    if (names.some(({ close }) => close === name)) {
      const [result = UNDEFINED] = valuesOf(application);
      const { current } = scopes;
      if (current) scopes.close(Object.assign(current, { name }), result, 'objects', site);
      return UNDEFINED;
    }
    return this.transfers.lendToPackage(name, application) ? unknown(`it comes from ${name}()`) : undefined;
  }

  /** A tensor's member that its library's table lacks. */
  readMember(value: Owned, name: string): Value | undefined {
    const handle = this.handles.find(value);
    if (!handle || value.kind !== 'tensor') return undefined;
    if (name !== value.library.lifetimes?.isFreed) return void this.handles.release(handle);
    return boolean(handle.death ? true : handle.life.content.kind === 'live' ? false : undefined);
  }

  declared(declaration: TS.VariableDeclaration, given: Value): void {
    const value = present(given);
    const { m } = this;
    for (const name of namesIn(m.ts, declaration.name)) {
      const binding = m.frame.index.bindings.get(name);
      const held = binding && findVariable(m, m.scope, binding)?.content;
      if (held?.kind === 'tensor') this.handles.find(held)?.names.push(name);
    }
    if (!(declaration.parent.flags & this.m.ts.NodeFlags.Using)) return;
    if (given.kind !== 'tensor' || !given.library.lifetimes?.isDisposable) return this.escaped(value);
    const resource = { handle: this.handles.of(given), declaration, activation: this.activations.at(-1)! };
    this.m.store.write(this.resources, [...this.resources.content, resource]);
  }

  private freeResources(ends: (resource: Resource) => boolean): void {
    const { content } = this.resources;
    if (!content.some(ends)) return;
    for (const { handle, declaration } of content.filter(ends))
      this.handles.free(handle, this.death('using', 'using', declaration));
    this.m.store.write(
      this.resources,
      content.filter((one) => !ends(one)),
    );
  }

  leftBlock(block: TS.Node): void {
    if (this.m.live) this.freeResources(({ declaration }) => declaration.parent.parent.parent === block);
  }

  private leave(activation: Activation, result: Value | undefined, exit?: TS.Node): void {
    const { ts, live } = this.m;
    if (!live) return;
    this.freeResources((resource) => resource.activation.time >= activation.time);
    this.uses.checkLate(false);
    if (!this.seeksLeaks) return;
    // Only an exception takes such a path.
    const isExceptional =
      exit && ts.findAncestor(exit, (node) => ts.isCatchClause(node) || (ts.isFunctionLike(node) && 'quit'));
    if (!isExceptional) this.losses.check(activation, result, exit);
    else for (const handle of this.handles.made) if (handle.birth!.time >= activation.since) this.forgive(handle);
  }

  private forgive(handle: Handle): void {
    const life = handle.life.content;
    if (life.kind === 'live' && !life.isConditional) this.handles.set(handle, { ...life, isConditional: true });
  }

  /** The current path ends a function or an iteration, at `exit` or by coming to its end. */
  leaving(target: Target, result: Value, exit: TS.Node | undefined): void {
    const { frame } = this.m;
    // What a `break` leaves behind is left once for the whole loop.
    const loop = frame.jumps.find(({ next }) => next === target);
    const isLeft = (activation: Activation): boolean =>
      activation.frame === frame && (loop ? activation.repeatedBy === loop.node : !activation.outer);
    const activation = loop || target === frame.exit ? this.activations.findLast(isLeft) : undefined;
    if (activation) this.leave(activation, result, exit);
  }

  private activate<T>(activation: Pick<Activation, 'repeatedBy' | 'outer'> & { since?: number }, run: () => T): T {
    const { frame, conditions } = this.m;
    const time = this.tick();
    this.activations.push({ ...activation, frame, time, since: activation.since ?? time, conditions });
    const result = run();
    this.activations.pop();
    return result;
  }

  inIteration(loop: JumpTargets, run: () => void): void {
    const since = this.loopStarts.get(loop) ?? this.tick();
    this.loopStarts.set(loop, since);
    this.activate({ repeatedBy: loop.node, outer: this.m.scope, since }, run);
  }

  /** Runs the current frame. */
  inCall<T>(application: Application | undefined, run: () => T): T {
    const { m } = this;
    const { frame, frames } = m;
    const isAgain = isAsync(m.ts, frame.unit) && frames.some((other) => other !== frame && other.unit === frame.unit);
    const repeatedBy = application?.repeats || isAgain ? frame.site : undefined;
    if (application) this.transfers.entered(application);
    const since = this.tick();
    const result = this.activate({ repeatedBy, outer: undefined }, run);
    const instance = m.ts.isClassLike(frame.unit) ? m.underConstruction.at(-1) : undefined;
    if (frame.site) this.handOut(instance ?? (result as Value | undefined), frame, since);
    return result;
  }

  /** What a call returns is its caller's to free. */
  private handOut(result: Value | undefined, { site }: Frame, since: number): void {
    const depth = this.m.frames.length;
    for (const handle of this.escapes.handlesIn(result)) {
      if (!handle.birth || handle.birth.time < since || handle.depth < depth) continue;
      handle.site = site;
      handle.depth = depth - 1;
    }
  }

  /** Runs the root. If it recurs, and has left a tensor where its next run may replace or miss it, that run follows. */
  runRoot(run: () => Value, recurs: 'never' | 'maybe' | 'surely'): void {
    const { m, handles, uses } = this;
    const { scope } = m;
    this.activate({ repeatedBy: undefined, outer: scope }, () => {
      this.inCall(undefined, run);
      if (recurs === 'never' || !m.live) return;
      m.scope = scope;
      // A button may be disabled once its handler has freed what that needs.
      if (recurs === 'maybe')
        for (const handle of [...uses.borrowed, ...handles.made]) if (handle.death) handles.release(handle);
      this.suspended();
      interfere(m);
      const isLeft = handles.made.some(({ life }) => life.content.kind === 'live');
      if (!isLeft && ![...uses.borrowed].some(({ death }) => death)) return;
      this.inCall(undefined, run);
      m.scope = scope;
      if (m.live) this.losses.check(this.activations[0]!, undefined);
    });
  }
}

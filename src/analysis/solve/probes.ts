// Follow a run that is made for the values that it leaves in places, or passes to a function.
import type TS from 'typescript';
import { listOf } from '../domain/values/arrays.js';
import { isNullish, present, UNDEFINED, unknown } from '../domain/values/make.js';
import { ownField } from '../domain/values/objects.js';
import { lastSeen, staleOf } from '../domain/values/stale.js';
import type { Value, Variable } from '../contract/value.js';
import type { Effect } from '../graph/effects.js';
import type { Place } from '../graph/place.js';
import { LIBRARY_BASE } from '../graph/places.js';
import type { Probe } from '../interpret/environment.js';
import { apply } from '../interpret/evaluate/calls.js';
import type { Machine } from '../interpret/machine.js';
import type { Arguments } from '../interpret/ops/run-op.js';
import { changeableIn } from '../interpret/sharing/changes.js';
import { snapshot } from '../interpret/sharing/snapshot.js';
import type { Binding } from '../syntax/file-index.js';
import { calleeName, contains, isAccess, isInvocation, outermost } from '../syntax/nodes.js';
import type { Approximation } from './approximation.js';

/** A loop may declare one variable many times. */
const MAX_TRACKED = 48;
const TOO_MANY = unknown('it is given too many values');

function isWithin(code: TS.Node, node: TS.Node): boolean {
  return contains(code, node) && code.getSourceFile() === node.getSourceFile();
}

/** The values that one place has where other code can see it. */
export class Trace {
  readonly snapshots: Value[] = [];
  readonly variables: Variable[] = [];
  /** Values that were stored in it, and may be changed through other names. */
  readonly held: Value[] = [];
  private readonly settled = new Set<Value>();

  record(m: Machine, view?: Variable): void {
    const tracked = [...this.variables, ...(view ? [view] : [])].map(({ content }) => content).concat(this.held);
    if (tracked.length > MAX_TRACKED) return void this.snapshots.push(TOO_MANY);
    for (const value of tracked) {
      const stale = staleOf(value);
      const own = stale && m.probe!.solves(stale.source.place as Place) ? stale.local : value;
      if (!own || this.settled.has(own)) continue;
      if (!('cell' in present(lastSeen(own) ?? own)) && !changeableIn(own)) this.settled.add(own);
      this.snapshots.push(snapshot(m, own));
    }
  }
}

export abstract class RunProbe implements Probe {
  /** A path was ended for using a value that the place does not have yet. */
  hasCutPath = false;
  /** A path was ended at an op that cannot work on any value that the place has so far. */
  hasFailed = false;
  private isRecording = false;

  /** @param isFirstRound Code that cannot work until another writer has run is left for the next round. */
  constructor(
    protected readonly m: Machine,
    protected readonly approximation: Approximation | undefined,
    private readonly isFirstRound: boolean,
  ) {
    m.probe = this;
  }

  solves(place: Place): boolean {
    return this.approximation?.covers(place) === true;
  }

  exposed(unit?: TS.Node): void {
    if (this.isRecording) return;
    this.isRecording = true;
    this.record(unit);
    this.isRecording = false;
  }

  protected abstract record(unit: TS.Node | undefined): void;

  declared(_binding: Binding, _variable: Variable): void {}
  wrote(_target: TS.Node, _value: Value): void {}
  called(_site: TS.Node, _callee: Value | undefined, _given: Arguments): void {}
  skipped(_node: TS.Node): void {}

  failed(): void {
    if (!this.approximation?.reads) return;
    this.exposed();
    this.hasFailed = true;
    this.m.live = false;
  }

  evaluated(node: TS.Node, value: Value): void {
    const { m } = this;
    const { ts } = m;
    if (!this.isFirstRound || !isNullish(present(value)) || !this.approximation?.reads) return;
    const { parent } = outermost(ts, node);
    const isUsed = isAccess(ts, parent)
      ? !ts.isOptionalChain(parent)
      : isInvocation(ts, parent) && m.project.callees.denotationOf(parent.expression)?.kind === 'library';
    if (!isUsed || !(isAccess(ts, node) || m.frame.index.bindings.has(node))) return;
    this.exposed();
    this.hasCutPath = true;
    m.live = false;
  }
}

/** Whether a variable of a running scope is within reach of other code. */
function isShared({ sharing }: Machine, binding: Binding): boolean {
  return [...sharing.captures.values()].some((captures) => captures.has(binding));
}

/** Follows one writer of a place. */
export class WriterProbe extends RunProbe {
  readonly trace = new Trace();
  /** Its effects that may have happened unseen. */
  readonly unseen = new Set<Effect>();
  hasMetUse = false;
  private readonly targets: ReadonlySet<TS.Node>;
  private readonly uses: ReadonlySet<TS.Node>;
  private isFinished = false;

  constructor(
    m: Machine,
    approximation: Approximation,
    isFirstRound: boolean,
    private readonly place: Place,
    private readonly effects: readonly Effect[],
  ) {
    super(m, approximation, isFirstRound);
    // A constructor may go on to change what that of its base has stored.
    const seen = m.ts.isClassLike(m.frame.unit) ? [...effects, ...place.writes()] : effects;
    this.targets = new Set(
      seen.filter(({ kind, path }) => kind === 'write' && path.length === 0).map(({ node }) => node),
    );
    this.uses = new Set(effects.map(({ use }) => use));
  }

  get view(): Variable | undefined {
    return [...this.m.sharing.views].find(([place]) => this.solves(place))?.[1];
  }

  private isVisibleTo(unit: TS.Node | undefined): boolean {
    const { m, place } = this;
    if (this.isFinished || unit) return this.isFinished || place.isUsedIn(unit!);
    if (place.home.kind === 'variable' && this.trace.variables.length > 0)
      return isShared(m, place.home.binding) || this.view !== undefined;
    const [instance] = m.underConstruction;
    return !instance?.mayBeSubclass || instance.cell.content.escaped === true;
  }

  protected record(unit: TS.Node | undefined): void {
    if (this.isVisibleTo(unit)) this.trace.record(this.m, this.view);
  }

  finish(): void {
    this.isFinished = true;
    this.exposed();
  }

  override declared(binding: Binding, variable: Variable): void {
    const { home } = this.place;
    if (home.kind === 'variable' && home.binding === binding) this.trace.variables.push(variable);
  }

  override wrote(target: TS.Node, value: Value): void {
    const isBase =
      this.place.name === LIBRARY_BASE &&
      value.kind === 'instance' &&
      !isAccess(this.m.ts, target) &&
      this.m.underConstruction.length === 1;
    if (isBase || this.targets.has(target)) this.trace.held.push(value);
  }

  override evaluated(node: TS.Node, value: Value): void {
    this.hasMetUse ||= this.uses.has(node);
    super.evaluated(node, value);
  }

  override skipped(node: TS.Node): void {
    if (isWithin(node, this.m.frames[0]!.unit)) return;
    for (const effect of this.effects) if (isWithin(node, effect.use)) this.unseen.add(effect);
  }
}

/** Follows all the variables of a function or file that other code uses, in one run. */
export class ScopeProbe extends RunProbe {
  readonly traces = new Map<Binding, Trace>();
  /** Those that the code still to run may change, each with the end of the last statement that does. */
  private readonly unfinished = new Map<Binding, number>();
  private position = 0;

  constructor(m: Machine) {
    super(m, undefined, false);
  }

  override declared(binding: Binding, variable: Variable): void {
    const { project, frames, ts } = this.m;
    const { unit } = frames[0]!;
    const place = project.places.variable(binding);
    if (
      !this.m.frame.inRoot ||
      project.callees.runningUnitOf(binding.name) !== unit ||
      ts.isFunctionDeclaration(binding.name.parent)
    )
      return;
    if (!project.places.isUsedOutside(binding)) return;
    if (!this.traces.has(binding)) this.traces.set(binding, new Trace());
    this.traces.get(binding)!.variables.push(variable);
    const effects = binding.writes.length > 0 || changeableIn(variable.content) ? place.effects() : [];
    const ends = effects
      .filter(({ isDirect, node }) => isDirect && isWithin(unit, node))
      .map(({ node }) => this.statementEnd(node));
    if (ends.length > 0) this.unfinished.set(binding, Math.max(...ends));
  }

  private statementEnd(node: TS.Node): number {
    const { ts } = this.m;
    const { unit } = this.m.frames[0]!;
    return (
      ts.findAncestor(node, ({ parent }) => parent === unit || (parent?.parent === unit && ts.isBlock(parent)))?.end ??
      unit.end
    );
  }

  finish(): void {
    this.unfinished.clear();
    for (const trace of this.traces.values()) trace.record(this.m);
  }

  override evaluated(node: TS.Node): void {
    if (this.m.frames.length === 1) this.position = node.pos;
  }

  protected record(unit: TS.Node | undefined): void {
    const { m } = this;
    for (const [binding, end] of this.unfinished) {
      if (this.position >= end) this.unfinished.delete(binding);
      else if (unit ? m.project.places.variable(binding).isUsedIn(unit) : isShared(m, binding))
        this.traces.get(binding)!.record(m);
    }
  }
}

/** Follows the values that one expression gives. */
export class ValueProbe extends RunProbe {
  readonly trace = new Trace();
  isIncomplete = false;

  constructor(
    m: Machine,
    approximation: Approximation | undefined,
    isFirstRound: boolean,
    private readonly expression: TS.Expression,
  ) {
    super(m, approximation, isFirstRound);
  }

  protected record(): void {
    this.trace.record(this.m);
  }

  override evaluated(node: TS.Node, value: Value): void {
    if (node === this.expression && this.m.live) {
      this.trace.held.push(value);
      this.exposed();
    }
    super.evaluated(node, value);
  }

  override skipped(node: TS.Node): void {
    this.isIncomplete ||= isWithin(node, this.expression) && !isWithin(node, this.m.frames[0]!.unit);
  }
}

/** Follows the calls of a function, or of a slot's setter, in one piece of code. */
export class CallProbe extends RunProbe {
  readonly trace = new Trace();
  /** The sites that were come to, whatever was called there. */
  readonly reached = new Set<TS.Node>();
  /** Those where it is known what, if anything, the function got. */
  readonly seen = new Set<TS.Node>();
  isIncomplete = false;
  private readonly kinds: ReadonlyMap<TS.Node, Effect['kind']>;

  /** @param stops The run is over at the first call. */
  constructor(
    m: Machine,
    approximation: Approximation | undefined,
    isFirstRound: boolean,
    private readonly place: Place,
    private readonly sites: readonly Effect[],
    private readonly stops: boolean,
  ) {
    super(m, approximation, isFirstRound);
    this.kinds = new Map(sites.map(({ node, kind }) => [node, kind]));
  }

  protected record(): void {
    this.trace.record(this.m);
  }

  private isTarget(callee: Value | undefined): boolean | undefined {
    const { home } = this.place;
    if (callee?.kind === 'native' && callee.sets) return callee.sets === this.place;
    // A setter calls the updater that it is given from the same site.
    if (home.kind === 'slot' && callee?.kind === 'closure') return false;
    if (home.kind !== 'arguments' || (callee?.kind !== 'closure' && callee?.kind !== 'class')) return undefined;
    return callee.node === home.unit || (callee.kind === 'class' ? undefined : false);
  }

  private contribution(site: TS.Node, { args, rest }: Arguments): Value {
    const { m } = this;
    const { home } = this.place;
    if (rest) return unknown('its arguments are spread from a list');
    if (home.kind !== 'slot')
      return listOf(
        m,
        args.map(({ value }) => value),
      );
    const first = args[0]?.value ?? UNDEFINED;
    if (home.attribute)
      return (first.kind === 'object' && ownField(m, first, home.attribute)) || unknown('its attribute is not known');
    // A setter calls a function, to get the next value from the last.
    const isUpdater = first.kind === 'closure' && !m.ts.isParameter(home.node);
    return isUpdater ? apply(m, first, { site, args: [{ value: unknown('it is the last state') }] }) : first;
  }

  /** In `loading.then(resolve)`, what a known promise calls is the target. */
  private isThenCallback(site: TS.Node): boolean {
    const { ts } = this.m;
    const { home } = this.place;
    const callback = ts.isCallExpression(site) && calleeName(ts, site.expression) === 'then' && site.arguments[0];
    const declaration = callback && this.m.frame.index.bindings.get(callback)?.name.parent;
    return home.kind === 'slot' && declaration === home.node;
  }

  override called(site: TS.Node, callee: Value | undefined, given: Arguments): void {
    const kind = this.kinds.get(site);
    const isTarget = kind && this.isTarget(callee && present(callee));
    if (!kind || !(isTarget ?? (kind === 'call' || (callee !== undefined && this.isThenCallback(site))))) return;
    this.reached.add(site);
    this.seen.add(site);
    this.trace.held.push(this.contribution(site, given));
    this.exposed();
    if (this.stops && kind === 'call') this.m.live = false;
  }

  override evaluated(node: TS.Node, value: Value): void {
    const kind = this.kinds.get(node);
    if (kind && (this.m.live || kind === 'lend')) this.reached.add(node);
    this.isIncomplete ||= kind === 'lend' && !this.seen.has(node) && !this.hasCutPath;
    super.evaluated(node, value);
  }

  override skipped(node: TS.Node): void {
    if (isWithin(node, this.m.frames[0]!.unit)) return;
    this.isIncomplete ||= this.sites.some((site) => isWithin(node, site.node));
  }
}

// What an op does to the tensors that it is given, and whether one of them is gone.
import type TS from 'typescript';
import type { Cell, TensorValue } from '../../contract/value.js';
import type { CellKind } from '../../domain/state/store.js';
import { constantHandling } from '../../graph/borrowing.js';
import { calleeName, isInlineCallback } from '../../syntax/nodes.js';
import type { Frame } from '../machine.js';
import type { OpSite } from '../ops/run-op.js';
import { isFloating } from '../sharing/deferral.js';
import type { Column, Taken } from './columns.js';
import { isOwned } from './contents.js';
import type { Death, Handle, Owned } from './handles.js';
import type { Tracker } from './tracker.js';

interface Use {
  readonly site: OpSite;
  readonly value: Owned;
  readonly handle: Handle;
  readonly operand: TS.Expression | undefined;
  readonly isReceiver: boolean;
  readonly frames: readonly Frame[];
  /** The undecided conditions that it lies behind. */
  readonly conditions: number;
}

/** An op that is given a tensor which is gone. */
export interface DeadUse extends Use {
  readonly death: Death;
  /** The outermost call that was handed the tensor when it was gone already. */
  readonly handedTo?: Frame | undefined;
  /** It comes first in the text, but runs only once the code that frees the tensor has. */
  readonly isLate?: true;
}

const ON_EVERY_PATH: CellKind<readonly Use[]> = { join: (_, a, b) => a.filter((use) => b.includes(use)) };

export class Uses {
  readonly dead: DeadUse[] = [];
  /** The tensors from outside the run that it has freed or consumed. */
  readonly borrowed = new Set<Handle>();
  /** Those that are made once the running code has come to an `await` or to its end. */
  private readonly late: Cell<readonly Use[]>;
  /** Those of the call that is being run ahead of its time. */
  private ahead: Use[] = [];

  constructor(private readonly tracker: Tracker) {
    this.late = tracker.m.store.cell(ON_EVERY_PATH, [], 0);
  }

  /** A module's constant is known as well as one that the run made, if all its uses show what they do with it. */
  private adopt(value: TensorValue): Handle | undefined {
    const { m, handles } = this.tracker;
    const { origin, library } = value;
    const handling =
      origin && m.topLevel?.node !== origin.getSourceFile() && constantHandling(m.project, library, origin);
    return handling ? handles.adopt(value, handling === 'shares') : undefined;
  }

  /** @param isHidden Nothing can be said of what the op does to this tensor. */
  take(site: OpSite, column: Column, operands: readonly Taken[], isHidden: (handle: Handle) => boolean): void {
    const { handles, m } = this.tracker;
    const { takes } = column;
    if (takes === 'inspects') return;
    if (takes === 'holds') return operands.forEach(({ value }) => this.tracker.escaped(value));
    const counts = site.library.lifetimes!.reference !== undefined;
    for (const operand of operands) {
      const { value, isReceiver, node } = operand;
      if (!isOwned(value) || (value.kind === 'instance' && !isReceiver)) continue;
      const isNamed = value.kind === 'tensor' && (counts || takes === 'frees') && node && m.ts.isIdentifier(node);
      const handle =
        handles.find(value) ?? ((isNamed && this.adopt(value)) || (takes === 'frees' && handles.of(value)));
      if (!handle) continue;
      if (value.library !== site.library || isHidden(handle)) handles.release(handle);
      else this.takeOne(site, column, operand, handle);
    }
  }

  private takeOne(site: OpSite, { takes, isLate, wantsUnique }: Column, operand: Taken, handle: Handle): void {
    const { handles, m } = this.tracker;
    const { reference } = site.library.lifetimes!;
    const { node, isReceiver, isOptional } = operand;
    const isPutOff = isLate === true && isFloating(m, site.node);
    const isCertain = operand.isCertain && !isPutOff;
    const life = handle.life.content;
    const death = (): Death => {
      if (!handle.birth) this.borrowed.add(handle);
      return {
        ...this.tracker.death(takes === 'frees' ? 'freed' : 'moved', site.name, site.node),
        operand: node,
        wantsUnique,
      };
    };
    if (takes === 'frees' && !reference) return this.free(handle, isCertain, death());
    if (takes === 'keeps') {
      if (isCertain && life.kind === 'live') handles.set(handle, { ...life, owner: undefined });
      else if (!handle.death) handles.release(handle);
      return;
    }
    for (const each of handle.candidates()) each.mayOutlive ||= each.mayBeFreed;
    const use = {
      site,
      value: operand.value as Owned,
      handle,
      operand: node,
      isReceiver,
      frames: m.frames.slice(),
      conditions: m.conditions,
    };
    if (handle.death) return isOptional ? undefined : this.check(use, handle.death);
    if (operand.isCertain && isPutOff && takes === 'borrows') m.store.write(this.late, [...this.late.content, use]);
    else if (isCertain && m.sharing.isAhead && m.sharing.deferrals.length === 1) this.ahead.push(use);

    if (takes === 'references') this.addReference(handle, isCertain);
    else if (takes !== 'borrows' && isCertain && life.kind === 'live') {
      const references = life.references - 1;
      const isOwn = node !== undefined && calleeName(m.ts, node) === reference;
      const taken = (isOwn && life.taken) || death();
      handles.set(handle, references > 0 ? { ...life, references, taken } : { kind: 'dead', death: taken });
    }
  }

  private free(handle: Handle, isCertain: boolean, death: Death): void {
    const { handles } = this.tracker;
    const candidates = handle.candidates();
    const weights = handles.weights.filter(({ model }) => candidates.has(model!));
    for (const each of [handle, ...weights]) {
      if (isCertain && (each === handle || each.model === handle)) handles.free(each, death);
      else handles.mayFree(each);
    }
  }

  private addReference(handle: Handle, isCertain: boolean): void {
    const { handles } = this.tracker;
    const life = handle.life.content;
    if (handle.parts.length + handle.wholes.length > 0 || !isCertain) handles.release(handle);
    if (isCertain && life.kind === 'live') handles.set(handle, { ...life, references: life.references + 1 });
  }

  private throws({ site, value, handle, isReceiver }: Use): boolean {
    if (value.kind === 'instance') return site.op.options.role === 'model-call';
    return isReceiver || !site.library.lifetimes!.outlivedByData || (!this.tracker.scopes.isTaped && handle.isDataGone);
  }

  private check(use: Use, death: Death): void {
    const { m, activations, handles } = this.tracker;
    // A call or an iteration that began since may test whether the tensor is still there.
    const later = activations.filter(({ time }) => time > death.time);
    const isGuarded = m.guards.isGuarded || (later[0] !== undefined && m.conditions > later[0].conditions);
    if (isGuarded || !this.throws(use)) return;
    const handedTo = later.find(
      ({ frame, outer }) =>
        !outer &&
        !isInlineCallback(m.ts, frame.unit) &&
        frame.args.some(({ value, node }) => value === use.value && node),
    )?.frame;
    this.dead.push({ ...use, death, handedTo });
    // The program stops here, so later uses say nothing new.
    handles.release(use.handle);
  }

  /** An op that fails anyway may never come to its operands. */
  retract(site: OpSite): void {
    while (this.dead.at(-1)?.site === site) this.dead.pop();
  }

  /** A call that was run ahead of its time is undone. Unless it is a generator's, what it used is used once this code waits. */
  deferred(isLazy: boolean): void {
    const { m } = this.tracker;
    if (m.sharing.deferrals.length > 0) return;
    const certain = this.ahead.filter(({ conditions }) => !isLazy && conditions <= m.conditions);
    this.ahead = [];
    if (certain.length > 0) m.store.write(this.late, [...this.late.content, ...certain]);
  }

  /** Checks the uses that are still to come. Once this code `waits`, they may be over. */
  checkLate(waits: boolean): void {
    const { content } = this.late;
    if (content.length === 0) return;
    const failing = content.filter((use) => use.handle.death && this.throws(use));
    for (const [index, use] of failing.entries())
      if (failing.findIndex(({ handle }) => handle === use.handle) === index)
        this.dead.push({ ...use, death: use.handle.death!, isLate: true });
    if (waits) this.tracker.m.store.write(this.late, []);
  }
}

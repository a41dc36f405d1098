// A value that is put in an outer variable or a field can be changed by the rest of the file, once that gets to run.
import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import type { Machine } from '../machine.js';
import { containerOf, contains, isAccess, isWriteTarget } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import { ON_EVERY_PATH } from '../../domain/state/join.js';
import type { Cell } from '../../domain/state/store.js';
import { present } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';
import { taintFromNowOn } from './later-uses.js';
import { canLoseMore } from './taint.js';

export interface Handout {
  readonly value: Value;
  readonly write: TS.Node;
  /** Those of the variable or field. */
  readonly uses: readonly TS.Node[];
  /** The statements after the write are run too. For a declaration that is worked out, they are not. */
  readonly runsOn: boolean;
  /** False on the paths where it has been handed out and its uses have not been weighed yet. */
  readonly isSettled: Cell<boolean>;
}

export function handOut(m: Machine, value: Value, write: TS.Node, uses: readonly TS.Node[]): void {
  if (!canLoseMore(value)) return;
  const isSettled = m.store.cell(ON_EVERY_PATH, true, 0);
  m.store.write(isSettled, false);
  m.handouts.push({ value, write, uses, runsOn: m.recorder !== undefined || m.frames.length > 1, isSettled });
}

export function settleHandout(m: Machine, { value, write, uses, runsOn, isSettled }: Handout): void {
  const { ts } = m;
  m.store.write(isSettled, true);
  if (uses.length > BUDGETS.aliasUses) return escape(m, value);
  const container = containerOf(ts, write);
  const block = ts.findAncestor(write, ts.isStatement)?.parent ?? write;
  for (const use of uses) {
    // What follows the write in its block meets, in any other run, the value of that run.
    const followsWrite = runsOn && use.pos >= write.end && contains(block, use) && containerOf(ts, use) === container;
    // Code that is merely handed a model, to show or save it, does not rebuild it while it is in use.
    const isOnlyHanded = present(value).kind === 'instance' && !isAccess(ts, use.parent);
    if (!followsWrite && !isOnlyHanded && !isWriteTarget(ts, use)) taintFromNowOn(m, value, use);
  }
}

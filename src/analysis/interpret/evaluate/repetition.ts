// Runs a loop's body one iteration at a time, or until what holds in every iteration is found.
import { add, atLeast, freshSize, type Size, subtract } from '../../../shape/index.js';
import { BUDGETS } from '../../budgets.js';
import { fork } from '../../domain/state/paths.js';
import type { Snapshot } from '../../domain/state/store.js';
import { present } from '../../domain/values/make.js';
import { staleOf } from '../../domain/values/stale.js';
import type { Value } from '../../contract/value.js';
import { readVariable } from '../sharing/views.js';
import { GeneralState, rehearse } from '../../domain/state/widening.js';
import type { Machine } from '../machine.js';
import { shouldUnroll } from '../policy.js';
import { type Progress, runBlock, type Stack } from './stacks.js';

export interface Idleness {
  /** The body may change a list or an object of which something is known. */
  readonly buildsData: boolean;
  /** Stands in for the whole loop. */
  skip(): void;
}

export interface Repetition {
  /** How often it runs. Without a count, `iterate` itself leaves the loop. */
  readonly count: Size | undefined;
  iterate(index: Size): void;
  /** Gives up whatever the body could change, without running it. */
  skipEffects(): void;
  /** Undefined unless nothing can be found in the body. */
  idleness?(): Idleness | undefined;
  /** Whether `count` has held good in the iterations so far. */
  countHolds?(): boolean;
}

/** Such a count, as `8 - length` is, may be below zero. */
function fallsWithItsSymbols(count: Size): boolean {
  return (
    typeof count !== 'number' && count.terms.every(({ coefficient, atoms }) => coefficient < 0 || atoms.length === 0)
  );
}

function runOnceForAll(m: Machine, loop: Repetition): void {
  loop.skipEffects();
  fork(m, [() => loop.iterate(freshSize()), () => {}]);
}

/** Runs a loop whose iterations are too many to run one by one, or unknown in number. */
export function widen(m: Machine, loop: Repetition): void {
  const isOpenEnded = Number(typeof loop.count !== 'number');
  m.budget.openEndedLoops += isOpenEnded;
  const idleness = loop.idleness?.();
  // A writer is run for the very data that it builds.
  const isWanted = m.budget.hasTensors || (m.purpose === 'values' && m.frame.inRoot);
  const getsOnePass = m.budget.isExhausted || m.unsure || (isOpenEnded && !isWanted);
  if (idleness && (getsOnePass || (isOpenEnded && !idleness.buildsData))) idleness.skip();
  else if (getsOnePass) runOnceForAll(m, loop);
  else findGeneralState(m, loop, !idleness && m.budget.hasTensors);
  m.budget.openEndedLoops -= isOpenEnded;
}

/** Reads the places whose lists an iteration is the first to read, so that all iterations change one list. Gives whether there were any. */
function readListsAhead(m: Machine, after: Snapshot | undefined): boolean {
  const isList = (value: unknown): boolean => value !== undefined && present(value as Value).kind === 'array';
  const views = [...m.sharing.views.values()].filter(
    (view) => staleOf(view.content) && isList(after?.contents.get(view)),
  );
  for (const view of views) readVariable(m, view);
  return views.length > 0;
}

function findGeneralState(m: Machine, loop: Repetition, mayFail: boolean): void {
  const { count } = loop;
  const runs = typeof count === 'number' && count >= 1;
  let state = new GeneralState(m);
  m.counters.push({ index: state.index, count: count ?? freshSize() });
  // Many faults first show in the second iteration, when something has grown.
  const hasSecond = typeof count === 'number' ? count > 1 : !!m.lifetimes || (count !== undefined && atLeast(count, 2));
  const second = mayFail && m.counters.length === 1 && hasSecond ? () => loop.iterate(1) : undefined;
  let after = rehearse(m, () => loop.iterate(0), second);
  if (readListsAhead(m, after)) {
    state = new GeneralState(m);
    m.counters.splice(-1, 1, { index: state.index, count: count ?? freshSize() });
    after = rehearse(m, () => loop.iterate(0));
  }
  let stable = !after;
  if (after) {
    state.guessTrends(after);
    state.absorb(after);
  }
  for (let pass = 0; !stable && pass < BUDGETS.wideningPasses && m.budget.left >= 0; pass++) {
    after = rehearse(m, () => {
      state.enter();
      loop.iterate(state.index);
    });
    stable = !after || [state.checkTrends(after), state.absorb(after)].every(Boolean);
  }
  m.counters.pop();

  if (!stable) return runOnceForAll(m, loop);
  const isCounted = loop.countHolds?.() ?? true;
  if (count === undefined || (runs && !after)) m.live = false;
  else if (runs && isCounted && m.budget.hasTensors && m.counters.length < 2) {
    // An index that goes one too far shows only in the last iteration.
    state.enter();
    m.facts.assumeEqual(state.index, count - 1);
    loop.iterate(count - 1);
  } else {
    if (runs) m.store.replay(after!);
    else state.enter();
    if (after && isCounted && !fallsWithItsSymbols(count))
      m.facts.assumeEqual(state.index, runs ? count - 1 : m.facts.asAxis(count));
  }
}

/** Runs a loop's body, and lets the recorder know that a place in it may see several values. */
export function looping<T>(m: Machine, run: () => T): T {
  const outer = m.conditionsAtLoop;
  m.conditionsAtLoop ??= m.conditions;
  m.loopDepth++;
  const result = run();
  m.loopDepth--;
  m.conditionsAtLoop = outer;
  return result;
}

/** Runs `iterate` for each index below `count`. */
export function repeat(m: Machine, count: Size, loop: Omit<Repetition, 'count'>, stack?: Stack): void {
  looping(m, () => {
    const start = m.budget.steps;
    let done = 0;
    let progress: Progress;
    for (; m.live && done !== count && (progress ?? shouldUnroll(m, done, count, m.budget.steps - start)); done++) {
      progress = runBlock(m, stack, { index: done, done, left: subtract(count, done + 1) }, () => loop.iterate(done));
      if (progress === 'settled') return;
    }
    if (!m.live || done === count) return;
    widen(m, { ...loop, count: subtract(count, done), iterate: (index) => loop.iterate(add(index, done)) });
  });
}

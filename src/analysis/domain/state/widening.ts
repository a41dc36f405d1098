import {
  add,
  freshSize,
  multiply,
  newestSymbolIn,
  nextSymbolId,
  same,
  type Size,
  subtract,
} from '../../../shape/index.js';
import { BUDGETS } from '../../budgets.js';
import type { Machine } from '../../interpret/machine.js';
import { MAX_ITEMS } from '../values/arrays.js';
import { number } from '../values/make.js';
import type { ArrayState, VariableState } from '../values/value.js';
import { fallsWithItsSymbols, mayStopAfterOne } from './bounds.js';
import { Coverage } from './covers.js';
import { ARRAY, joining, VARIABLE } from './join.js';
import { fork } from './paths.js';
import { isFact } from './size-facts.js';
import type { Cell, Snapshot } from './store.js';

export interface Idleness {
  /** The body may change a list or an object of which something is known. */
  readonly buildsData: boolean;
  /** Stands in for the whole loop. */
  passOver(): void;
}

export interface Repetition {
  /** How often it runs. Without a count, `iterate` itself leaves the loop. */
  readonly count: Size | undefined;
  iterate(index: Size): void;
  /** Forgets whatever the body could change, without running it. */
  forgetEffects(): void;
  /** Undefined unless nothing can be found in the body. */
  idleness?(): Idleness | undefined;
  /** Whether `count` has held good in the iterations so far. */
  countHolds?(): boolean;
}

/** A number or an array's length that each iteration changes by the same amount. */
interface Trend {
  readonly start: Size;
  readonly stride: Size;
}

function measure(cell: Cell<unknown>, content: unknown): Size | undefined {
  if (cell.kind === VARIABLE) {
    const { value } = content as VariableState;
    return value.kind === 'number' ? value.size : undefined;
  }
  const array = cell.kind === ARRAY ? (content as ArrayState) : undefined;
  return array?.items ? array.items.length : array?.escaped ? undefined : array?.length;
}

function withMeasure(cell: Cell<unknown>, content: unknown, size: Size): unknown {
  return cell.kind === VARIABLE
    ? { ...(content as VariableState), value: number(size) }
    : { ...(content as ArrayState), length: size };
}

/** What holds at the start of every iteration of a loop, found by running its body until nothing new shows. */
class GeneralState {
  readonly index = freshSize();
  private readonly floor = nextSymbolId();
  private readonly general = { contents: new Map<Cell<unknown>, unknown>(), time: Infinity };
  private readonly trends = new Map<Cell<unknown>, Trend>();
  private readonly freeSymbols: [from: number, to: number][] = [];

  constructor(private readonly m: Machine) {}

  /** Guesses from the first iteration. `absorb` drops each guess that a general iteration does not bear out. */
  guessTrends(after: Snapshot): void {
    for (const [cell, content] of after.contents) {
      const [start, next] = [measure(cell, cell.content), measure(cell, content)];
      const stride = start === undefined || next === undefined ? 0 : subtract(next, start);
      if (stride !== 0 && newestSymbolIn(stride) < this.floor) this.trends.set(cell, { start: start!, stride });
    }
  }

  checkTrends(after: Snapshot): boolean {
    const before = this.trends.size;
    for (const [cell, { start, stride }] of this.trends) {
      const next = measure(cell, after.contents.get(cell) ?? cell.content);
      const expected = this.m.facts.resolve(add(start, multiply(stride, add(this.index, 1))), after);
      if (next === undefined || !same(this.m.facts.resolve(next, after), expected)) this.trends.delete(cell);
    }
    return this.trends.size === before;
  }

  /** Widens to describe `after` too, and says whether it already did. */
  absorb(after: Snapshot): boolean {
    const { contents } = this.general;
    const from = nextSymbolId();
    let covered = true;
    joining(this.m, (base) => {
      const sides = { ...base, left: this.general, right: after };
      const coverage = new Coverage(sides, (id) => this.freeSymbols.some(([low, high]) => id >= low && id < high));
      const widened = [...after.contents]
        .filter(([cell]) => !isFact(cell))
        .map(([cell, next]) => {
          const current = contents.get(cell) ?? cell.content;
          covered &&= coverage.content(cell, current, next);
          return [cell, cell.kind.join(sides, current, next)] as const;
        });
      for (const [cell, content] of widened) contents.set(cell, content);
    });
    this.freeSymbols.push([from, nextSymbolId()]);
    return covered;
  }

  enter(): void {
    for (const [cell, content] of this.general.contents) {
      // A cell that escaped while widening must stay escaped.
      if ((cell.content as { escaped?: boolean }).escaped && !(content as { escaped?: boolean }).escaped) continue;
      const trend = measure(cell, content) === undefined ? undefined : this.trends.get(cell);
      this.m.store.write(
        cell,
        trend ? withMeasure(cell, content, add(trend.start, multiply(trend.stride, this.index))) : content,
      );
    }
  }
}

/** Runs `run` and undoes it. Gives what it wrote, unless it left the loop. */
function rehearse(m: Machine, run: () => void, andThen?: () => void): Snapshot | undefined {
  const mark = m.store.mark();
  run();
  const after = m.live ? m.store.snapshot(mark) : undefined;
  // Its own mark undoes what it does to the cells that `run` made, which `after` refers to.
  if (after?.contents.size && andThen) rehearse(m, andThen);
  m.store.rollback(mark);
  m.live = true;
  return after;
}

function runOnceForAll(m: Machine, loop: Repetition): void {
  loop.forgetEffects();
  fork(m, [() => loop.iterate(freshSize()), () => {}]);
}

/** Runs a loop whose iterations are too many to run one by one, or unknown in number. */
export function widen(m: Machine, loop: Repetition): void {
  const isOpenEnded = Number(typeof loop.count !== 'number');
  m.openEndedLoops += isOpenEnded;
  const idleness = loop.idleness?.();
  const getsOnePass = m.exhausted || m.unsure || (isOpenEnded && !m.hasTensors);
  if (idleness && (getsOnePass || (isOpenEnded && !idleness.buildsData))) idleness.passOver();
  else if (getsOnePass) runOnceForAll(m, loop);
  else findGeneralState(m, loop, !idleness && m.hasTensors);
  m.openEndedLoops -= isOpenEnded;
}

function findGeneralState(m: Machine, loop: Repetition, mayFail: boolean): void {
  const { count } = loop;
  const runs = typeof count === 'number' && count >= 1;
  const state = new GeneralState(m);
  m.counters.push({ index: state.index, count: count ?? freshSize() });
  // Many faults first show in the second iteration, when something has grown.
  const second =
    mayFail && m.counters.length === 1 && (count === undefined || !mayStopAfterOne(count))
      ? () => loop.iterate(1)
      : undefined;
  let after = rehearse(m, () => loop.iterate(0), second);
  let stable = !after;
  if (after) {
    state.guessTrends(after);
    state.absorb(after);
  }
  for (let pass = 0; !stable && pass < BUDGETS.wideningPasses && !m.overBudget; pass++) {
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
  else if (runs && isCounted && m.hasTensors && m.counters.length < 2) {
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
  const outer = m.doubtAtLoop;
  m.doubtAtLoop ??= m.doubt;
  m.loopDepth++;
  const result = run();
  m.loopDepth--;
  m.doubtAtLoop = outer;
  return result;
}

const FEW_ITERATIONS = 8;
const SMALL_BODY = 60;

/** Whether the next of `count` iterations should be run by itself, given the steps that those done have taken. */
export function worthUnrolling(m: Machine, done: number, count: Size | undefined, steps: number): boolean {
  if (m.exhausted) return false;
  // Summarising the loop that fills one row leaves the steps to keep the rows apart.
  if (m.loopDepth > 1 && typeof count === 'number' && count > FEW_ITERATIONS && done > 0 && steps < SMALL_BODY)
    return false;
  if (done >= BUDGETS.unrolledIterations || (typeof count === 'number' && count > BUDGETS.unrolledIterations)) {
    // A long loop is unrolled only if its body is small, as those that prepare data are.
    const projected = typeof count === 'number' ? (steps / Math.max(done, 1)) * count : steps;
    const isShortEnough = typeof count === 'number' ? count <= MAX_ITEMS : count === undefined;
    return isShortEnough && m.hasTensors && m.counters.length === 0 && projected <= BUDGETS.unrolledStepsOfLongLoop;
  }
  if (typeof count !== 'number') return count === undefined && steps <= BUDGETS.unrolledSteps;
  // The few iterations over a model's layers matter most, however long each is.
  if (count <= FEW_ITERATIONS && m.counters.length === 0) return true;
  return done === 0 || (steps / done) * count <= BUDGETS.unrolledSteps;
}

/** Runs `iterate` for each index below `count`. */
export function repeat(m: Machine, count: Size, loop: Omit<Repetition, 'count'>): void {
  looping(m, () => {
    const start = m.steps;
    let done = 0;
    for (; m.live && done !== count && worthUnrolling(m, done, count, m.steps - start); done++) loop.iterate(done);
    if (!m.live || done === count) return;
    widen(m, { ...loop, count: subtract(count, done), iterate: (index) => loop.iterate(add(index, done)) });
  });
}

import type TS from 'typescript';
import type { State } from './state.js';
import { UNDEFINED } from '../values/make.js';
import type { Cell, Value } from '../../contract/value.js';
import { joining, joinValues, type Sides } from './join.js';
import { contentIn, type Mark, type Snapshot } from './store.js';

/** Where a path ended: what it wrote, and what it gave. */
export interface PathEnd {
  readonly snapshot: Snapshot;
  readonly value: Value;
}

function joinEnds(base: Sides, a: PathEnd, b: PathEnd): PathEnd {
  const left = a.snapshot;
  const right = b.snapshot;
  const sides = { m: base.m, left, right, depth: 0, dropped: base.dropped };
  if (left.contents.size + right.contents.size === 0)
    return { snapshot: left.time > right.time ? left : right, value: joinValues(sides, a.value, b.value) };
  const { store } = base.m;
  const contents = new Map<Cell<unknown>, unknown>();
  const joinCell = (_: unknown, cell: Cell<unknown>): void => {
    if (contents.has(cell)) return;
    const first = contentIn(left, cell);
    const second = contentIn(right, cell);
    if (first === second || store.bornSince(cell, right.time)) contents.set(cell, first);
    else contents.set(cell, store.bornSince(cell, left.time) ? second : cell.kind.join(sides, first, second));
  };
  left.contents.forEach(joinCell);
  right.contents.forEach(joinCell);
  return { snapshot: { contents, time: Math.max(left.time, right.time) }, value: joinValues(sides, a.value, b.value) };
}

/** Continues from what all of `ends` agree on. The store must be back at their mark. With no ends, the path is dead. */
function continueFrom(m: State, ends: readonly PathEnd[]): Value {
  m.live = ends.length > 0;
  if (!m.live) return UNDEFINED;
  if (ends.length === 1) return (m.store.replay(ends[0]!.snapshot), ends[0]!.value);
  return joining(m, (sides) => {
    const { snapshot, value } = ends.reduce((a, b) => joinEnds(sides, a, b));
    m.store.replay(snapshot);
    return value;
  });
}

/** Runs each alternative from the current state, and continues from what those that complete agree on. */
export function fork(m: State, alternatives: readonly (() => Value | void)[]): Value {
  const mark = m.store.mark();
  const ends: PathEnd[] = [];
  for (let index = 0; index < alternatives.length; index++) {
    m.live = true;
    m.undecided++;
    const value = alternatives[index]!() ?? UNDEFINED;
    m.undecided--;
    if (m.live) ends.push({ snapshot: m.store.snapshot(mark), value });
    m.store.rollback(mark);
  }
  return continueFrom(m, ends);
}

/** Runs one alternative of a fork as the path that the code is written for, so that faults on it count. */
export function presuming<T>(m: State, run: () => T): T {
  m.undecided--;
  const result = run();
  m.undecided++;
  return result;
}

/** A place that paths jump to: the end of a function, a loop or a loop's body. */
export class Target {
  private readonly ends: PathEnd[] = [];
  private readonly mark: Mark;
  private readonly undecided: number;
  private readonly skipped: number;
  /** Jumps to it from a branch that was not decided. */
  private undecidedJumps = 0;
  private rollbacks = 0;

  constructor(private readonly m: State) {
    this.mark = m.store.mark();
    this.undecided = m.undecided;
    this.skipped = m.skipped;
  }

  get reached(): boolean {
    return this.ends.length > 0;
  }

  /** Whether a path has brought a value here of which nothing is known, so that nothing will be known of the result. */
  get hasUnknown(): boolean {
    return this.ends.some(({ value }) => value.kind === 'unknown');
  }

  jump(value: Value = UNDEFINED, statement?: TS.Node): void {
    const { m } = this;
    if (!m.live) return;
    m.lifetimes?.leaving(this, value, statement);
    this.ends.push({ snapshot: m.store.snapshot(this.mark, true), value });
    this.rollbacks = m.store.rollbacks;
    m.live = false;
    if (m.undecided > this.undecided || m.skipped > this.skipped) {
      this.undecidedJumps++;
      m.skipped++;
    }
  }

  /** Joins the current path, if it is live, with every path that jumped here. */
  arrive(value: Value = UNDEFINED): Value {
    const { m } = this;
    if (!this.reached) return (m.lifetimes?.leaving(this, value, undefined), value);
    this.jump(value);
    m.skipped -= this.undecidedJumps;
    // With one way here, and nothing undone since, the state is already that path's.
    if (this.ends.length === 1 && this.undecidedJumps === 0 && this.rollbacks === m.store.rollbacks) {
      m.live = true;
      return this.ends[0]!.value;
    }
    m.store.rollback(this.mark, true);
    return continueFrom(m, this.ends);
  }
}

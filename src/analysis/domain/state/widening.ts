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
import type { State } from './state.js';
import { number } from '../values/make.js';
import type { Cell, ArrayState, Value } from '../../contract/value.js';
import { Coverage } from './covers.js';
import { ARRAY, joining, VARIABLE } from './join.js';
import { isFact } from './size-facts.js';
import type { Snapshot } from './store.js';

/** A number or an array's length that each iteration changes by the same amount. */
interface Trend {
  readonly start: Size;
  readonly stride: Size;
}

function measure(cell: Cell<unknown>, content: unknown): Size | undefined {
  if (cell.kind === VARIABLE) {
    const value = content as Value;
    return value.kind === 'number' ? value.size : undefined;
  }
  const array = cell.kind === ARRAY ? (content as ArrayState) : undefined;
  return array?.items ? array.items.length : array?.escaped ? undefined : array?.length;
}

function withMeasure(cell: Cell<unknown>, content: unknown, size: Size): unknown {
  return cell.kind === VARIABLE ? number(size) : { ...(content as ArrayState), length: size };
}

/** What holds at the start of every iteration of a loop, found by running its body until nothing new shows. */
export class GeneralState {
  readonly index = freshSize();
  private readonly floor = nextSymbolId();
  private readonly general = { contents: new Map<Cell<unknown>, unknown>(), time: Infinity };
  private readonly trends = new Map<Cell<unknown>, Trend>();
  private readonly freeSymbols: [from: number, to: number][] = [];

  constructor(private readonly m: State) {}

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
      if (
        cell.kind !== VARIABLE &&
        (cell.content as { escaped?: boolean }).escaped &&
        !(content as { escaped?: boolean }).escaped
      )
        continue;
      const trend = measure(cell, content) === undefined ? undefined : this.trends.get(cell);
      this.m.store.write(
        cell,
        trend ? withMeasure(cell, content, add(trend.start, multiply(trend.stride, this.index))) : content,
      );
    }
  }
}

/** Runs `run` and undoes it. Gives what it wrote, unless it left the loop. */
export function rehearse(m: State, run: () => void, andThen?: () => void): Snapshot | undefined {
  const mark = m.store.mark();
  run();
  const after = m.live ? m.store.snapshot(mark) : undefined;
  // Its own mark undoes what it does to the cells that `run` made, which `after` refers to.
  if (after?.contents.size && andThen) rehearse(m, andThen);
  m.store.rollback(mark);
  m.live = true;
  return after;
}

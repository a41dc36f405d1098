import { same, type Size } from '../../../shape/index.js';
import type { State } from './state.js';
import type { Cell, Test } from '../../contract/value.js';
import type { CellKind } from './store.js';

type Pair = readonly [Size, Size];

const PAIRS: CellKind<readonly Pair[]> = { join: (_, a, b) => a.filter((pair) => b.includes(pair)) };
const MAX_PAIRS = 64;

/** The sizes that checks which throw have found equal on the current path. */
export class Checks {
  private readonly pairs: Cell<readonly Pair[]>;

  constructor(private readonly m: State) {
    this.pairs = m.store.cell(PAIRS, [], 0);
  }

  /** Notes that the program throws unless `test` has this outcome. */
  require(test: Test | undefined, outcome: boolean): void {
    if (test?.relation === 'not') this.require(test.test, !outcome);
    else if (outcome && test?.relation === 'and') for (const part of test.tests) this.require(part, true);
    else if (outcome && test?.relation === 'equal') {
      this.m.store.write(this.pairs, [...this.pairs.content.slice(-MAX_PAIRS), [test.left, test.right]]);
    }
  }

  /** Without `b`, whether `a` was found equal to anything. */
  has(a: Size, b?: Size): boolean {
    const equal = (first: Size, second: Size | undefined): boolean =>
      second === undefined || same(this.m.facts.resolve(first), this.m.facts.resolve(second));
    return this.pairs.content.some(
      ([left, right]) => (equal(left, a) && equal(right, b)) || (equal(left, b) && equal(right, a)),
    );
  }
}

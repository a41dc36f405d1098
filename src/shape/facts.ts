import { differs } from './compare.js';
import { fail } from './fault.js';
import { same, type Size } from './polynomial.js';

export type Shape = readonly Size[];

/** Hears what an op's success proves about symbols. */
export interface Facts {
  assumeEqual(a: Size, b: Size): void;
  /** The code means them to be equal, but the op's success does not prove it. */
  expectEqual?(a: Size, b: Size): void;
}

/** For callers that have only numbers, and so nothing to learn. */
export const NO_FACTS: Facts = { assumeEqual() {} };

/** The common value of two sizes that an op needs to be equal. `text` words the fault if they never are. */
export function unify(a: Size, b: Size, facts: Facts, text: () => string): Size {
  if (same(a, b)) return a;
  if (differs(a, b)) fail('shape', text());
  facts.assumeEqual(a, b);
  return typeof b === 'number' ? b : a;
}

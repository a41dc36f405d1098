import { atLeast, fromAtom, product, same, type Size, subtract, sum, termsOf } from '../../../shape/index.js';
import type { State } from './state.js';

/** Whether `a >= b` in every iteration of the loops that are being summarised. */
export function alwaysAtLeast(m: State, a: Size, b: Size): boolean {
  if (atLeast(a, b)) return true;
  // The difference is least where each index that it falls with is at its last value.
  const least = termsOf(subtract(a, b)).map(({ coefficient, atoms }) => {
    const factors = atoms.map((atom) => {
      const counter = m.counters.find(({ index }) => same(index, fromAtom(atom)));
      return !counter || !atoms.every(({ natural }) => natural)
        ? fromAtom(atom)
        : coefficient > 0
          ? 0
          : subtract(m.facts.resolve(counter.count), 1);
    });
    return product([coefficient, ...factors]);
  });
  return atLeast(sum(least), 0);
}

// A join forgets which of two small counts it had. Their bound keeps a loop from being tried past its last iteration.
import { type Atom, type Size, soleAtom } from '../../../shape/index.js';

/** Widening joins too, so a symbol may be here wrongly. It is used only to keep quiet. */
const atMostOne = new WeakSet<Atom>();

function isAtMostOne(size: Size): boolean {
  return typeof size === 'number' ? size <= 1 : size.atom !== undefined && atMostOne.has(size.atom);
}

/** Notes that a new symbol is no more than the greater of two sizes. */
export function boundedBy(symbol: Size, a: Size, b: Size): Size {
  if (isAtMostOne(a) && isAtMostOne(b)) atMostOne.add(soleAtom(symbol)!);
  return symbol;
}

/** Such a count, as `8 - length` is, is meant to be small, and may be below zero. */
export function fallsWithItsSymbols(count: Size): boolean {
  return (
    typeof count !== 'number' && count.terms.every(({ coefficient, atoms }) => coefficient < 0 || atoms.length === 0)
  );
}

export function mayStopAfterOne(count: Size): boolean {
  return isAtMostOne(count) || fallsWithItsSymbols(count);
}

// A join forgets which of two small counts it had. Their bound keeps a loop from being tried past its last iteration.
import { type Atom, type Size, soleAtom } from '../../shape/index.js';

/** Widening joins too, so a bound may be too low. It is used only to keep quiet. */
const bounds = new WeakMap<Atom, number>();

function boundOf(size: Size): number {
  return typeof size === 'number' ? size : ((size.atom && bounds.get(size.atom)) ?? Infinity);
}

/** Notes that a new symbol is no more than the greater of two sizes. */
export function boundedBy(symbol: Size, a: Size, b: Size): Size {
  const bound = Math.max(boundOf(a), boundOf(b));
  if (bound <= 1) bounds.set(soleAtom(symbol)!, bound);
  return symbol;
}

/** Such a count, as `8 - length` is, is meant to be small, and may be below zero. */
export function fallsWithItsSymbols(count: Size): boolean {
  return (
    typeof count !== 'number' && count.terms.every(({ coefficient, atoms }) => coefficient < 0 || atoms.length === 0)
  );
}

export function mayStopAfterOne(count: Size): boolean {
  return boundOf(count) <= 1 || fallsWithItsSymbols(count);
}

import { divideExactly, gcd, subtract } from './arithmetic.js';
import { fromAtom, isWhole, same, type Size, soleAtom, termsOf } from './polynomial.js';

// Each function here answers "for every value of the symbols?", so false means "not proven".

export function sameShape(a: readonly Size[], b: readonly Size[]): boolean {
  return a.length === b.length && a.every((size, axis) => same(size, b[axis]!));
}

function lowerBound(size: Size): number {
  if (typeof size === 'number') return size;
  let bound = 0;
  for (const { coefficient, atoms } of size.terms) {
    if (atoms.length === 0) bound = coefficient;
    else if (coefficient < 0 || !atoms.every((atom) => atom.natural)) return -Infinity;
  }
  return bound;
}

export function exceeds(a: Size, b: Size): boolean {
  // A lone symbol has no upper bound.
  if (soleAtom(b) && (typeof a === 'number' || soleAtom(a))) return false;
  return lowerBound(subtract(a, b)) > 0;
}

export function atLeast(a: Size, b: Size): boolean {
  if (same(a, b)) return true;
  if (typeof b !== 'number' && b.atom && (typeof a === 'number' || a.atom)) return false;
  return lowerBound(subtract(a, b)) >= 0;
}

/** Whether `size` leaves a remainder when divided by `divisor`. Zero asks whether `size` is never zero that way. */
export function neverDivisible(size: Size, divisor: number): boolean {
  if (typeof size === 'number') return size % divisor !== 0;
  if (!isWhole(size) || !Number.isInteger(divisor)) return false;
  const constant = size.terms.find((term) => term.atoms.length === 0)?.coefficient ?? 0;
  const step = size.terms.reduce((d, term) => (term.atoms.length > 0 ? gcd(d, term.coefficient) : d), divisor);
  return constant % step !== 0;
}

/** The common case, which needs no arithmetic. */
function couldBeAnySize(size: Size): boolean {
  return typeof size === 'number' ? size >= 0 && Number.isInteger(size) : size.atom !== undefined;
}

export function differs(a: Size, b: Size): boolean {
  if (typeof a === 'number' && typeof b === 'number') return a !== b;
  if (couldBeAnySize(a) && couldBeAnySize(b)) return false;
  const difference = subtract(a, b);
  if (typeof difference === 'number') return difference !== 0;
  // With no constant term, it is zero where all its symbols are.
  if (difference.terms.at(-1)!.atoms.length > 0) return false;
  return exceeds(a, b) || exceeds(b, a) || neverDivisible(difference, 0);
}

/**
 * Divides out the symbols that two element counts share: `784 * batch` and `768 * batch` give 784 and 768.
 * Such counts agree only when the tensor is empty, and a reshape that works for no real batch is a bug.
 */
export function cancelSharedSymbols(a: Size, b: Size): [Size, Size] {
  if (a === 0 || b === 0) return [a, b];
  for (const atom of termsOf(a)[0]!.atoms) {
    const [left, right] = [divideExactly(a, fromAtom(atom)), divideExactly(b, fromAtom(atom))];
    if (left !== undefined && right !== undefined) return cancelSharedSymbols(left, right);
  }
  return [a, b];
}

import { divide, product } from './arithmetic.js';
import { atLeast, cancelSharedSymbols, differs, exceeds, neverDivisible } from './compare.js';
import { type Facts, NO_FACTS, type Shape } from './facts.js';
import { fail } from './fault.js';
import { countOfValues, formatShape, formatSize } from './format.js';
import { freshSize, type Size, soleAtom, termsOf } from './polynomial.js';

/** Fails for a size that is negative or fractional. */
export function requireSizes(shape: Shape): Shape {
  const invalid = shape.find((size) => exceeds(0, size) || (typeof size === 'number' && !Number.isInteger(size)));
  if (invalid !== undefined) {
    fail('shape', `cannot use ${formatSize(invalid)} in ${formatShape(shape)}: a size is a whole number, 0 or more`);
  }
  return shape;
}

/** Fails unless `count` values fill `shape` exactly. */
export function requireCount(count: Size, shape: Shape, facts: Facts = NO_FACTS): Shape {
  const needed = product(requireSizes(shape));
  if (differs(...cancelSharedSymbols(count, needed))) {
    fail('shape', `cannot fill ${formatShape(shape)} (${countOfValues(needed)}) with ${countOfValues(count)}`);
  }
  facts.assumeEqual(count, needed);
  return shape;
}

/** A number that nothing is known about may be -1. One computed from sizes is taken to be a size. */
export function mayBeHole(size: Size): boolean {
  const atom = soleAtom(size);
  return atom !== undefined && !atom.operation && !atLeast(size, 0);
}

/** The shape that `target`, with at most one -1, gives to the values of `shape`. */
export function reshape(shape: Shape, target: Shape, facts: Facts = NO_FACTS): Shape {
  const count = product(shape);
  const refuse = (why: string): never =>
    fail('shape', `cannot reshape ${formatShape(shape)} (${countOfValues(count)}) to ${formatShape(target)}${why}`);

  const stated = target.filter((size) => size === -1);
  if (stated.length > 1) refuse(': only one size may be -1');
  const isHole = (size: Size): boolean => (stated.length > 0 ? size === -1 : mayBeHole(size));
  const holes = target.filter(isHole);
  requireSizes(target.map((size) => (isHole(size) ? 1 : size)));
  const given = product(target.filter((size) => !isHole(size)));
  const [have, need] = cancelSharedSymbols(count, given);

  if (holes.length === 0) {
    if (differs(have, need)) refuse(` (${countOfValues(given)})`);
    facts.assumeEqual(count, given);
    return target;
  }
  if (given === 0 && stated.length > 0) refuse(': -1 has no single value beside a size of 0');
  const [factor, ...addends] = termsOf(need);
  if (factor && addends.length === 0 && factor.atoms.every((atom) => atom.whole)) {
    if (neverDivisible(have, factor.coefficient)) refuse(`: ${formatSize(given)} does not divide ${formatSize(count)}`);
  }
  const fill = (): Size => (holes.length === 1 && given !== 0 ? divide(have, need) : freshSize());
  return target.map((size) => (isHole(size) ? fill() : size));
}

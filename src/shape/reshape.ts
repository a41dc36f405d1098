import { divide, product } from './arithmetic.js';
import { atLeast, cancelSharedSymbols, differs, exceeds, neverDivisible } from './compare.js';
import { type Facts, NO_FACTS, type Shape } from './facts.js';
import { fail } from './fault.js';
import { countOfValues, formatShape, formatSize, shapeWithCount } from './format.js';
import { worthOfNames } from './names.js';
import { type Atom, freshSize, type Size, soleAtom, standIn, termsOf } from './polynomial.js';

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
    fail('shape', `cannot fill ${shapeWithCount(shape, needed)} with ${countOfValues(count)}`);
  }
  facts.assumeEqual(count, needed);
  return shape;
}

/** A number that nothing is known about may be -1. One computed from sizes is taken to be a size. */
export function mayBeHole(size: Size): boolean {
  const atom = soleAtom(size);
  return atom !== undefined && !atom.operation && !atLeast(size, 0);
}

/** Whether `atom` multiplies or divides a size, which as -1 it would make negative. */
function scales(atom: Atom, size: Size): boolean {
  const [term, ...others] = termsOf(size);
  const isDivisor = ({ operation, operands }: Atom): boolean =>
    operation === 'floor' ? scales(atom, operands![0]!) : operation === 'divide' && scales(atom, operands![1]!);
  if (!term || others.length > 0 || term.coefficient < 0) return false;
  return term.atoms.some((factor) => factor.key === atom.key || isDivisor(factor));
}

/** Whether a size that was worked out says more than the name that the code gave for it. */
function isTelling(size: Size): boolean {
  if (soleAtom(size)?.operation === 'divide') return false;
  return worthOfNames(size) >= 2 || termsOf(size).some(({ coefficient }) => coefficient !== 1);
}

/** The shape that `target`, with at most one -1, gives to the values of `shape`. */
export function reshape(shape: Shape, target: Shape, facts: Facts = NO_FACTS): Shape {
  const count = product(shape);
  const refuse = (why: string, wanted: string = formatShape(target)): never =>
    fail('shape', `cannot reshape ${shapeWithCount(shape, count)} to ${wanted}${why}`);

  const stated = target.filter((size) => size === -1);
  if (stated.length > 1) refuse(': only one size may be -1');
  const known = [...shape, ...target.filter((size) => !mayBeHole(size))];
  const isHole = (size: Size): boolean =>
    stated.length > 0 ? size === -1 : mayBeHole(size) && !known.some((other) => scales(soleAtom(size)!, other));
  const holes = target.filter(isHole);
  requireSizes(target.map((size) => (isHole(size) ? 1 : size)));
  const given = product(target.filter((size) => !isHole(size)));
  const [have, need] = cancelSharedSymbols(count, given);

  if (holes.length === 0) {
    if (differs(have, need)) {
      const isUnnamed = formatSize(count) === '?' && typeof have === 'number' && typeof need === 'number';
      refuse(isUnnamed ? `: the known sizes multiply to ${have} and ${need}` : '', shapeWithCount(target, given));
    }
    facts.assumeEqual(count, given);
    return target;
  }
  if (given === 0 && stated.length > 0) refuse(': -1 has no single value beside a size of 0');
  const [factor, ...addends] = termsOf(need);
  if (factor && addends.length === 0 && factor.atoms.every((atom) => atom.whole)) {
    if (neverDivisible(have, factor.coefficient)) refuse(`: ${formatSize(need)} does not divide ${formatSize(have)}`);
  }
  const rest = holes.length === 1 && given !== 0 ? divide(have, need) : undefined;
  if (stated.length > 0) return target.map((size) => (isHole(size) ? (rest ?? freshSize()) : size));
  facts.expectEqual?.(count, product(target));
  const isPlain = rest !== undefined && isTelling(rest);
  return target.map((size) => (!isHole(size) ? size : isPlain ? rest : standIn(size)));
}

// Sizes as their author thinks of them. Nothing here is a proof: it serves messages, hints and warnings.
import { substitute } from './arithmetic.js';
import { type Atom, fromAtom, keyOf, newestSymbolIn, type Size, soleAtom, termsOf } from './polynomial.js';

/** How much a name tells a reader: from 0, for none, to 3, for a parameter or config field. */
export function worthOfName({ label, operands, meant }: Atom): number {
  if (label.setting !== undefined) return 3;
  if (label.isChosen) return 2;
  const parts = operands ?? (meant === undefined ? undefined : [meant]);
  return parts ? Math.min(...parts.map(worthOfNames)) : Number(label.text !== undefined);
}

/** That of the worst name in a size. */
export function worthOfNames(size: Size): number {
  return Math.min(3, ...termsOf(size).flatMap(({ atoms }) => atoms.map(worthOfName)));
}

function hasDivision(size: Size): boolean {
  return termsOf(size).some(({ atoms }) => atoms.some(({ operation }) => operation === 'divide'));
}

/**
 * What a size is meant to be: of two sizes that were broadcast together, the better named, and for one that might have
 * been -1, the number that the code gave, which is taken to be whole. An atom for which `keeps` holds stays as it is.
 */
export function nominal(size: Size, keeps?: (atom: Atom) => boolean): Size {
  return substitute(size, (atom) => {
    if (atom.meant === undefined && atom.operation === undefined) return undefined;
    if (keeps?.(atom)) return fromAtom(atom);
    if (atom.meant !== undefined) return nominal(atom.meant, keeps);
    if (atom.operation === 'divide') return undefined;
    if (atom.operation !== 'stretch')
      return hasDivision(atom.operands![0]!) ? undefined : nominal(atom.operands![0]!, keeps);
    const [a, b] = atom.operands!.map((operand) => nominal(operand, keeps)) as [Size, Size];
    return (worthOfNames(a) - worthOfNames(b) || newestSymbolIn(b) - newestSymbolIn(a)) > 0 ? a : b;
  });
}

/** A quotient with its common factors cancelled. A sum counts as one factor. */
export interface Ratio {
  readonly scale: number;
  readonly above: readonly Size[];
  readonly below: readonly Size[];
}

/** `a / b`, rounding aside: `kvHeads * (dim / heads)` over `dim` is `kvHeads` over `heads`. */
export function ratioOf(a: Size, b: Size): Ratio {
  const scales = [1, 1];
  const factors: Size[][] = [[], []];
  const collect = (size: Size, side: number): void => {
    const operands = soleAtom(size)?.operation === 'stretch' ? undefined : soleAtom(size)?.operands;
    if (operands) return operands.forEach((operand, index) => collect(operand, side ^ index));
    if (typeof size === 'number') scales[side]! *= size;
    else if (size.terms.length === 1 && !size.atom) {
      const { coefficient, atoms } = size.terms[0]!;
      for (const factor of [coefficient, ...atoms.map(fromAtom)]) collect(factor, side);
    } else {
      const twin = factors[1 - side]!.findIndex((other) => keyOf(other) === keyOf(size));
      if (twin < 0) factors[side]!.push(size);
      else factors[1 - side]!.splice(twin, 1);
    }
  };
  collect(a, 0);
  collect(b, 1);
  return { scale: scales[0]! / scales[1]!, above: factors[0]!, below: factors[1]! };
}

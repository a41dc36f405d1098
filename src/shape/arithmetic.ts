import {
  type Atom,
  fromAtom,
  fromTerms,
  isNatural,
  isWhole,
  keyOf,
  opaque,
  type Size,
  soleAtom,
  type Term,
  termsOf,
} from './polynomial.js';

export function add(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (a === 0 || b === 0) return a === 0 ? b : a;
  return fromTerms(termsOf(a).concat(termsOf(b)));
}

export function subtract(a: Size, b: Size): Size {
  if (typeof b === 'number') return add(a, -b);
  if (a === b) return 0;
  return fromTerms(termsOf(a).concat(b.terms.map(({ coefficient, atoms }) => ({ coefficient: -coefficient, atoms }))));
}

export function multiply(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a * b;
  if (a === 1 || b === 1) return a === 1 ? b : a;
  const terms: Term[] = [];
  for (const left of termsOf(a)) {
    for (const right of termsOf(b))
      terms.push({ coefficient: left.coefficient * right.coefficient, atoms: left.atoms.concat(right.atoms) });
  }
  return (terms.length === 1 ? undoDivision(terms[0]!) : undefined) ?? fromTerms(terms);
}

/** Turns `heads * (width / heads)` back into `width`. */
function undoDivision({ coefficient, atoms }: Term): Size | undefined {
  for (const [index, atom] of atoms.entries()) {
    if (atom.operation !== 'divide') continue;
    const [numerator, denominator] = atom.operands as [Size, Size];
    const rest = divideExactly(fromTerms([{ coefficient, atoms: atoms.toSpliced(index, 1) }]), denominator);
    if (rest !== undefined) return multiply(rest, numerator);
  }
  return undefined;
}

export function sum(sizes: readonly Size[]): Size {
  return sizes.reduce(add, 0);
}

export function product(sizes: readonly Size[]): Size {
  return sizes.reduce(multiply, 1);
}

function divideTerm(term: Term, divisor: Term): Term | undefined {
  if (term.coefficient % divisor.coefficient !== 0) return undefined;
  const atoms = [...term.atoms];
  for (const { key } of divisor.atoms) {
    const index = atoms.findIndex((atom) => atom.key === key);
    if (index < 0) return undefined;
    atoms.splice(index, 1);
  }
  return { coefficient: term.coefficient / divisor.coefficient, atoms };
}

/** `a / b` when that leaves no remainder for any value of the symbols. */
export function divideExactly(a: Size, b: Size): Size | undefined {
  const [divisor, ...others] = termsOf(b);
  if (!divisor) return undefined;
  const quotients = termsOf(a).map((term) => divideTerm(term, divisor));
  if (others.length === 0) return quotients.includes(undefined) ? undefined : fromTerms(quotients as Term[]);
  const candidates = quotients.filter((term) => term !== undefined).map((term) => fromTerms([term]));
  return candidates.find((candidate) => keyOf(multiply(candidate, b)) === keyOf(a));
}

/** JavaScript's `/`. */
export function divide(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a / b;
  const divisor = soleAtom(b);
  if (divisor?.operation === 'divide') return divide(multiply(a, divisor.operands![1]!), divisor.operands![0]!);
  return divideExactly(a, b) ?? opaque('divide', [a, b], { natural: false, whole: false });
}

function round(direction: 'floor' | 'ceil', size: Size): Size {
  if (typeof size === 'number') return Math[direction](size);
  if (isWhole(size)) return size;
  const atom = soleAtom(size);
  const natural = atom?.operation === 'divide' && atom.operands!.every(isNatural);
  return opaque(direction, [size], { natural, whole: true });
}

export function floor(size: Size): Size {
  return round('floor', size);
}

export function ceil(size: Size): Size {
  return round('ceil', size);
}

/** The size of an axis on which `a` and `b` were broadcast together: whichever is not 1. */
export function stretch(a: Size, b: Size): Size {
  if (a === 1) return b;
  if (b === 1 || typeof a === 'number' || keyOf(a) === keyOf(b)) return a;
  if (typeof b === 'number' || wasStretchedWith(b, a)) return b;
  if (wasStretchedWith(a, b)) return a;
  return opaque('stretch', a.key < b.key ? [a, b] : [b, a], { natural: true, whole: true });
}

function wasStretchedWith(size: Size, operand: Size): boolean {
  const atom = soleAtom(size);
  return atom?.operation === 'stretch' && atom.operands!.some((inner) => keyOf(inner) === keyOf(operand));
}

const OPERATIONS = { floor, ceil, divide, stretch } as const;

/** Rebuilds `size` with atoms replaced. It returns `size` itself when `replace` replaces none. */
export function substitute(size: Size, replace: (atom: Atom) => Size | undefined): Size {
  if (typeof size === 'number') return size;
  const sole = soleAtom(size);
  if (sole) return substituteAtom(sole, replace) ?? size;
  const replaced = size.terms.map((term) => term.atoms.map((atom) => substituteAtom(atom, replace)));
  if (replaced.every((atoms) => atoms.every((atom) => atom === undefined))) return size;
  return sum(
    size.terms.map(({ coefficient, atoms }, term) =>
      product([coefficient, ...atoms.map((atom, index) => replaced[term]![index] ?? fromAtom(atom))]),
    ),
  );
}

function substituteAtom(atom: Atom, replace: (atom: Atom) => Size | undefined): Size | undefined {
  const replacement = replace(atom);
  if (replacement !== undefined || !atom.operation) return replacement;
  const operands = atom.operands!.map((operand) => substitute(operand, replace));
  if (operands.every((operand, index) => operand === atom.operands![index])) return undefined;
  const rebuilt = OPERATIONS[atom.operation](operands[0]!, operands[1]!);
  const inner = soleAtom(rebuilt);
  return (inner && replace(inner)) ?? rebuilt;
}

import {
  type Atom,
  compareAtoms,
  compareTerms,
  fromAtom,
  fromOrderedTerms,
  fromTerms,
  isNatural,
  isWhole,
  keyOf,
  opaque,
  same,
  type Size,
  soleAtom,
  type Term,
  termsOf,
} from './polynomial.js';

/** `a + sign * b`. Both lists are in order, so one pass merges them. */
function merge(a: readonly Term[], b: readonly Term[], sign: 1 | -1): Size {
  const terms: Term[] = [];
  let next = 0;
  for (let index = 0; index < b.length; index++) {
    const term = b[index]!;
    let order = 1;
    while (next < a.length && (order = compareTerms(a[next]!, term)) < 0) terms.push(a[next++]!);
    const coefficient = sign * term.coefficient + (order === 0 ? a[next++]!.coefficient : 0);
    if (coefficient !== 0) terms.push(coefficient === term.coefficient ? term : { coefficient, atoms: term.atoms });
  }
  while (next < a.length) terms.push(a[next++]!);
  return fromOrderedTerms(terms);
}

export function add(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (a === 0 || b === 0) return a === 0 ? b : a;
  // Two halves make a whole.
  if (soleAtom(a)?.operation === 'divide' && same(a, b)) return multiply(2, a);
  return merge(termsOf(a), termsOf(b), 1);
}

export function subtract(a: Size, b: Size): Size {
  if (typeof b === 'number') return add(a, -b);
  return a === b ? 0 : merge(termsOf(a), b.terms, -1);
}

function multiplyTerms(left: Term, right: Term): Term {
  const coefficient = left.coefficient * right.coefficient;
  if (left.atoms.length === 0) return { coefficient, atoms: right.atoms };
  return {
    coefficient,
    atoms: right.atoms.length === 0 ? left.atoms : left.atoms.concat(right.atoms).sort(compareAtoms),
  };
}

export function multiply(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a * b;
  if (a === 1 || b === 1) return a === 1 ? b : a;
  const left = termsOf(a);
  const right = termsOf(b);
  if (left.length !== 1 || right.length !== 1)
    return fromTerms(left.flatMap((term) => right.map((other) => multiplyTerms(term, other))));
  const term = multiplyTerms(left[0]!, right[0]!);
  return undoDivision(term) ?? fromTerms([term]);
}

export function gcd(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : gcd(b, a % b);
}

/** Turns `heads * (width / heads)` back into `width`, and `2 * (width / (2 * heads))` into `width / heads`. */
function undoDivision({ coefficient, atoms }: Term): Size | undefined {
  for (let index = 0; index < atoms.length; index++) {
    const atom = atoms[index]!;
    if (atom.operation !== 'divide') continue;
    const [numerator, denominator] = atom.operands as [Size, Size];
    const others = fromTerms([{ coefficient, atoms: atoms.toSpliced(index, 1) }]);
    const rest = divideExactly(others, denominator);
    if (rest !== undefined) return multiply(rest, numerator);
    const [divisor, ...addends] = termsOf(denominator);
    if (!divisor || addends.length > 0 || ![coefficient, divisor.coefficient].every(Number.isInteger)) continue;
    const shared = divisor.atoms.find(({ key }) => atoms.some((other) => other.key === key));
    const factor = shared ? fromAtom(shared) : gcd(coefficient, divisor.coefficient);
    if (factor !== 1) return multiply(divide(others, factor), divide(numerator, divide(denominator, factor)));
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
  const atoms = term.atoms.slice();
  for (const { key } of divisor.atoms) {
    const index = atoms.findIndex((atom) => atom.key === key);
    if (index < 0) return undefined;
    atoms.splice(index, 1);
  }
  return { coefficient: term.coefficient / divisor.coefficient, atoms };
}

/** `a / b` when that leaves no remainder for any value of the symbols. */
export function divideExactly(a: Size, b: Size): Size | undefined {
  if (b === 0) return undefined;
  const divisors = termsOf(b);
  const quotients = termsOf(a).map((term) => divideTerm(term, divisors[0]!));
  if (divisors.length === 1) return quotients.includes(undefined) ? undefined : fromTerms(quotients as Term[]);
  const candidates = quotients.filter((term) => term !== undefined).map((term) => fromTerms([term]));
  return candidates.find((candidate) => same(multiply(candidate, b), a));
}

const isWholeOrSymbolic = (size: Size): boolean => typeof size !== 'number' || Number.isInteger(size);

/** JavaScript's `/`. */
export function divide(a: Size, b: Size): Size {
  if (typeof a === 'number' && typeof b === 'number') return a / b;
  const divisor = soleAtom(b);
  if (divisor?.operation === 'divide') return divide(multiply(a, divisor.operands![1]!), divisor.operands![0]!);
  const exact = divideExactly(a, b);
  if (exact !== undefined) return exact;
  // One form for `dim / heads / 2` and `dim / (2 * heads)`.
  const dividend = soleAtom(a);
  if (dividend?.operation === 'divide' && isWholeOrSymbolic(b) && isWholeOrSymbolic(dividend.operands![1]!))
    return divide(dividend.operands![0]!, multiply(dividend.operands![1]!, b));
  return opaque('divide', [a, b], { natural: false, whole: false });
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
  if (b === 1 || typeof a === 'number' || same(a, b)) return a;
  if (typeof b === 'number' || wasStretchedWith(b, a)) return b;
  if (wasStretchedWith(a, b)) return a;
  return opaque('stretch', keyOf(a) < keyOf(b) ? [a, b] : [b, a], { natural: true, whole: true });
}

function wasStretchedWith(size: Size, operand: Size): boolean {
  const atom = soleAtom(size);
  return atom?.operation === 'stretch' && atom.operands!.some((inner) => same(inner, operand));
}

const OPERATIONS = { floor, ceil, divide, stretch } as const;

/** Rebuilds `size` with atoms replaced. It returns `size` itself when `replace` replaces none. */
export function substitute(size: Size, replace: (atom: Atom) => Size | undefined): Size {
  if (typeof size === 'number') return size;
  const sole = soleAtom(size);
  if (sole) return substituteAtom(sole, replace) ?? size;
  let result: Size | undefined;
  for (let index = 0; index < size.terms.length; index++) {
    const term = size.terms[index]!;
    const replaced = substituteTerm(term, replace);
    if (replaced === undefined && result === undefined) continue;
    result = add(result ?? fromOrderedTerms(size.terms.slice(0, index)), replaced ?? fromOrderedTerms([term]));
  }
  return result ?? size;
}

function substituteTerm({ coefficient, atoms }: Term, replace: (atom: Atom) => Size | undefined): Size | undefined {
  let result: Size | undefined;
  for (let index = 0; index < atoms.length; index++) {
    const replaced = substituteAtom(atoms[index]!, replace);
    if (replaced === undefined && result === undefined) continue;
    result ??= fromOrderedTerms([{ coefficient, atoms: atoms.slice(0, index) }]);
    result = multiply(result, replaced ?? fromAtom(atoms[index]!));
  }
  return result;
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

/** What a symbol is called. It is shared by every atom with that symbol's key. */
export interface Label {
  text: string | undefined;
  /** The user's code chose `text`. Otherwise it is made up, as `x.shape[0]` is. */
  isChosen: boolean;
  /** The parameter or config field that states it, as opposed to a size that is read off data: `dim`, `cfg.dim`. */
  setting: string | undefined;
}

/** A quantity that sizes are built from: a symbol, or a term such as `floor(n / 2)` that is not expanded. */
export interface Atom {
  /** Equal keys mean equal values: a symbol's id, or the text of an operation. */
  readonly key: number | string;
  /** The newest symbol inside. */
  readonly id: number;
  /** True for axis sizes and lengths: whole, and never negative. */
  readonly natural: boolean;
  readonly whole: boolean;
  readonly operation: Operation | undefined;
  readonly operands: readonly Size[] | undefined;
  readonly label: Label;
  /** The size that the code asked for, which this one is unless that was -1. No proof rests on it. */
  readonly meant: Size | undefined;
}

export type Operation = 'floor' | 'ceil' | 'divide' | 'stretch';

export interface Term {
  readonly coefficient: number;
  /** Oldest first; empty for the constant term. */
  readonly atoms: readonly Atom[];
}

/** A sum of terms in normal form, with at least one atom. */
export interface Polynomial {
  readonly terms: readonly Term[];
  /** The atom that it consists of, if it is nothing more. Most sizes are that. */
  readonly atom: Atom | undefined;
}

export type Size = number | Polynomial;

const MAX_TERMS = 12;
const MAX_KEY_LENGTH = 600;
/** Symbols print at one length, so that keys sort by age, and their length does not depend on what ran before. */
const FIRST_KEY = 1e9;
const SYMBOL_KEY_LENGTH = 10;

let symbolCount = 0;

/** Symbols made from now on have an id of at least this. */
export function nextSymbolId(): number {
  return symbolCount;
}

export function fromAtom(atom: Atom): Polynomial {
  return { terms: [{ coefficient: 1, atoms: [atom] }], atom };
}

function symbol(natural: boolean, name: string | undefined, meant?: Size): Polynomial {
  const id = symbolCount++;
  return fromAtom({
    key: id,
    id,
    natural,
    whole: natural,
    operation: undefined,
    operands: undefined,
    label: { text: name, isChosen: false, setting: undefined },
    meant,
  });
}

/** An unknown axis size or length. */
export function freshSize(name?: string): Polynomial {
  return symbol(true, name);
}

/** An unknown number, which may be negative or fractional. */
export function freshNumber(name?: string): Polynomial {
  return symbol(false, name);
}

/** The axis that a number gives where -1 would mean "the rest". It is called the same, but not known to be equal. */
export function standIn(meant: Size): Polynomial {
  return symbol(true, undefined, meant);
}

function keyOfTerm({ coefficient, atoms }: Term): string {
  return `${coefficient}*${atoms.map(({ key }) => (typeof key === 'number' ? FIRST_KEY + key : key)).join('*')}`;
}

/** Equal for equal sizes. */
export function keyOf(size: Size): string {
  return typeof size === 'number' ? String(size) : size.terms.map(keyOfTerm).join('+');
}

/** Whether `size` has an atom in it, however deep. */
export function involves(size: Size, wanted: Atom): boolean {
  const isOrHas = ({ key, operands }: Atom): boolean =>
    key === wanted.key || (operands?.some((operand) => involves(operand, wanted)) ?? false);
  return typeof size !== 'number' && size.terms.some(({ atoms }) => atoms.some(isOrHas));
}

export function termsOf(size: Size): readonly Term[] {
  if (typeof size !== 'number') return size.terms;
  return size === 0 ? [] : [{ coefficient: size, atoms: [] }];
}

export function soleAtom(size: Size): Atom | undefined {
  return typeof size === 'number' ? undefined : size.atom;
}

export function newestSymbolIn(size: Size): number {
  if (typeof size === 'number') return -1;
  if (size.atom) return size.atom.id;
  let newest = -1;
  for (const { atoms } of size.terms) for (const { id } of atoms) newest = Math.max(newest, id);
  return newest;
}

export function isWhole(size: Size): boolean {
  if (typeof size === 'number') return Number.isInteger(size);
  return (
    size.atom?.whole ??
    size.terms.every((term) => Number.isInteger(term.coefficient) && term.atoms.every((atom) => atom.whole))
  );
}

/** Whether `size` is whole and not negative for every value of its symbols. */
export function isNatural(size: Size): boolean {
  if (typeof size === 'number') return size >= 0 && Number.isInteger(size);
  if (size.atom) return size.atom.natural && size.atom.whole;
  return isWhole(size) && size.terms.every((term) => term.coefficient > 0 && term.atoms.every((a) => a.natural));
}

/** Symbols by age, and then operations. */
export function compareAtoms({ key: a }: Atom, { key: b }: Atom): number {
  if (a === b) return 0;
  return (typeof a === typeof b ? a < b : typeof a === 'number') ? -1 : 1;
}

/** The order of the terms of a sum: by their atoms, with the constant last. */
export function compareTerms({ atoms: a }: Term, { atoms: b }: Term): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    if (a[index]!.key !== b[index]!.key) return compareAtoms(a[index]!, b[index]!);
  }
  return a.length === 0 || b.length === 0 ? b.length - a.length : a.length - b.length;
}

/** Whether two sizes are equal for every value of their symbols. */
export function same(a: Size, b: Size): boolean {
  if (a === b) return true;
  if (typeof a === 'number' || typeof b === 'number' || a.terms.length !== b.terms.length) return false;
  for (let index = 0; index < a.terms.length; index++) {
    const term = a.terms[index]!;
    if (term.coefficient !== b.terms[index]!.coefficient || compareTerms(term, b.terms[index]!) !== 0) return false;
  }
  return true;
}

/** The sum of terms that are in order, distinct and not zero. One too large to be useful becomes a fresh symbol. */
export function fromOrderedTerms(terms: readonly Term[]): Size {
  if (terms.length === 0) return 0;
  const first = terms[0]!;
  if (first.atoms.length === 0) return first.coefficient;
  let isExact = true;
  let length = 0;
  for (let index = 0; index < terms.length; index++) {
    const { coefficient, atoms } = terms[index]!;
    isExact &&= Number.isSafeInteger(coefficient);
    for (let at = 0; at < atoms.length; at++) {
      const { key } = atoms[at]!;
      length += typeof key === 'number' ? SYMBOL_KEY_LENGTH : key.length;
    }
  }
  const atom = terms.length === 1 && first.coefficient === 1 && first.atoms.length === 1 ? first.atoms[0] : undefined;
  const polynomial = { terms, atom };
  if (isExact && terms.length <= MAX_TERMS && length <= MAX_KEY_LENGTH) return polynomial;
  return isNatural(polynomial) ? freshSize() : freshNumber();
}

/** Brings a sum of terms into normal form. */
export function fromTerms(given: readonly Term[]): Size {
  if (given.length === 1) return given[0]!.coefficient === 0 ? 0 : fromOrderedTerms(given);
  const terms: Term[] = [];
  for (const term of given.toSorted(compareTerms)) {
    const like = terms.length > 0 && compareTerms(terms.at(-1)!, term) === 0 ? terms.pop() : undefined;
    const coefficient = term.coefficient + (like?.coefficient ?? 0);
    if (coefficient !== 0) terms.push({ coefficient, atoms: term.atoms });
  }
  return fromOrderedTerms(terms);
}

/** A term that is kept unexpanded. The same operation on the same operands gives an equal term. */
export function opaque(operation: Operation, operands: readonly Size[], traits: Pick<Atom, 'natural' | 'whole'>): Size {
  const key = `${operation}(${operands.map(keyOf).join(',')})`;
  if (key.length > MAX_KEY_LENGTH) return traits.natural ? freshSize() : freshNumber();
  const id = Math.max(...operands.map(newestSymbolIn));
  const { natural, whole } = traits;
  const label = { text: undefined, isChosen: false, setting: undefined };
  return fromAtom({ key, id, natural, whole, operation, operands, label, meant: undefined });
}

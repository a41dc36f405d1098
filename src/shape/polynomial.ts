/** A quantity that sizes are built from: a symbol, or a term such as `floor(n / 2)` that is not expanded. */
export interface Atom {
  /** Equal keys mean equal values. Keys sort by age, so a normal form does not depend on what was analysed before. */
  readonly key: string;
  /** The newest symbol inside. */
  readonly id: number;
  /** True for axis sizes and lengths: whole, and never negative. */
  readonly natural: boolean;
  readonly whole: boolean;
  readonly operation?: Operation;
  readonly operands?: readonly Size[];
  /** What to call a symbol. It is replaced when the user's code binds the value to a variable. */
  name?: string;
  namedByUser?: boolean;
}

export type Operation = 'floor' | 'ceil' | 'divide' | 'stretch';

export interface Term {
  readonly coefficient: number;
  /** Sorted by key; empty for the constant term. */
  readonly atoms: readonly Atom[];
}

/** A sum of terms in normal form, with at least one atom. */
export interface Polynomial {
  readonly key: string;
  readonly terms: readonly Term[];
}

export type Size = number | Polynomial;

const MAX_TERMS = 12;
const MAX_KEY_LENGTH = 600;

/** Keys of one length sort as their numbers do. */
const FIRST_KEY = 1e11;
let symbolCount = 0;

/** Symbols made from now on have an id of at least this. */
export function nextSymbolId(): number {
  return symbolCount;
}

export function fromAtom(atom: Atom): Polynomial {
  return { key: `1*${atom.key}`, terms: [{ coefficient: 1, atoms: [atom] }] };
}

function symbol(natural: boolean, name: string | undefined): Polynomial {
  const id = symbolCount++;
  return fromAtom({ key: String(FIRST_KEY + id), id, natural, whole: natural, name });
}

/** An unknown axis size or length. */
export function freshSize(name?: string): Polynomial {
  return symbol(true, name);
}

/** An unknown number, which may be negative or fractional. */
export function freshNumber(name?: string): Polynomial {
  return symbol(false, name);
}

export function keyOf(size: Size): string {
  return typeof size === 'number' ? String(size) : size.key;
}

export function termsOf(size: Size): readonly Term[] {
  if (typeof size !== 'number') return size.terms;
  return size === 0 ? [] : [{ coefficient: size, atoms: [] }];
}

/** The atom that `size` consists of, if it is nothing more. */
export function soleAtom(size: Size): Atom | undefined {
  if (typeof size === 'number' || size.terms.length !== 1) return undefined;
  const { coefficient, atoms } = size.terms[0]!;
  return coefficient === 1 && atoms.length === 1 ? atoms[0] : undefined;
}

export function newestSymbolIn(size: Size): number {
  let newest = -1;
  for (const { atoms } of termsOf(size)) for (const { id } of atoms) newest = Math.max(newest, id);
  return newest;
}

export function isWhole(size: Size): boolean {
  return termsOf(size).every((term) => Number.isInteger(term.coefficient) && term.atoms.every((atom) => atom.whole));
}

/** Whether `size` is whole and not negative for every value of its symbols. */
export function isNatural(size: Size): boolean {
  return isWhole(size) && termsOf(size).every((term) => term.coefficient > 0 && term.atoms.every((a) => a.natural));
}

/** Brings a sum of terms into normal form. One that is too large to be useful becomes a fresh symbol. */
export function fromTerms(terms: readonly Term[]): Size {
  const [only] = terms;
  if (
    terms.length === 1 &&
    only!.atoms.length === 1 &&
    only!.coefficient !== 0 &&
    Number.isSafeInteger(only!.coefficient)
  ) {
    return { key: `${only!.coefficient}*${only!.atoms[0]!.key}`, terms };
  }
  const merged = new Map<string, Term>();
  for (const term of terms) {
    const atoms = term.atoms.length > 1 ? term.atoms.toSorted((a, b) => (a.key < b.key ? -1 : 1)) : term.atoms;
    const key = atoms.length === 1 ? atoms[0]!.key : atoms.map((atom) => atom.key).join('*');
    merged.set(key, { coefficient: term.coefficient + (merged.get(key)?.coefficient ?? 0), atoms });
  }
  const entries = [...merged].filter(([, term]) => term.coefficient !== 0);
  if (entries.every(([key]) => key === '')) return entries[0]?.[1].coefficient ?? 0;

  entries.sort(([a], [b]) => (b === '' || (a !== '' && a < b) ? -1 : 1));
  const polynomial = {
    key: entries.map(([key, term]) => `${term.coefficient}*${key}`).join('+'),
    terms: entries.map(([, term]) => term),
  };
  const exact = polynomial.terms.every((term) => Number.isSafeInteger(term.coefficient));
  if (exact && entries.length <= MAX_TERMS && polynomial.key.length <= MAX_KEY_LENGTH) return polynomial;
  return isNatural(polynomial) ? freshSize() : freshNumber();
}

/** A term that is kept unexpanded. The same operation on the same operands gives an equal term. */
export function opaque(operation: Operation, operands: readonly Size[], traits: Pick<Atom, 'natural' | 'whole'>): Size {
  const key = `${operation}(${operands.map(keyOf).join(',')})`;
  if (key.length > MAX_KEY_LENGTH) return traits.natural ? freshSize() : freshNumber();
  return fromAtom({ key, id: Math.max(...operands.map(newestSymbolIn)), operation, operands, ...traits });
}

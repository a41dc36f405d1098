/** A quantity that sizes are built from: a symbol, or a term such as `floor(n / 2)` that is not expanded. */
export interface Atom {
  /** Equal keys mean equal values. Keys sort by age, so a normal form does not depend on what was analysed before. */
  readonly key: string;
  /** The newest symbol inside. */
  readonly id: number;
  /** True for axis sizes and lengths: whole, and never negative. */
  readonly natural: boolean;
  readonly whole: boolean;
  readonly operation: Operation | undefined;
  readonly operands: readonly Size[] | undefined;
  /** What to call a symbol. It is replaced when the user's code binds the value to a variable. */
  name: string | undefined;
  namedByUser: boolean;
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
  /** The atom that it consists of, if it is nothing more. Most sizes are that. */
  readonly atom: Atom | undefined;
}

export type Size = number | Polynomial;

const MAX_TERMS = 12;
const MAX_KEY_LENGTH = 600;

/** Keys of one length sort as their numbers do. A larger one would be no small integer, and slow to print. */
const FIRST_KEY = 1e9;
let symbolCount = 0;

/** Symbols made from now on have an id of at least this. */
export function nextSymbolId(): number {
  return symbolCount;
}

export function fromAtom(atom: Atom): Polynomial {
  return { key: `1*${atom.key}`, terms: [{ coefficient: 1, atoms: [atom] }], atom };
}

function symbol(natural: boolean, name: string | undefined): Polynomial {
  const id = symbolCount++;
  const key = `${FIRST_KEY + id}`;
  return fromAtom({
    key,
    id,
    natural,
    whole: natural,
    operation: undefined,
    operands: undefined,
    name,
    namedByUser: false,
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

export function keyOf(size: Size): string {
  return typeof size === 'number' ? String(size) : size.key;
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

function keyOfProduct(atoms: readonly Atom[]): string {
  if (atoms.length === 0) return '';
  return atoms.length === 1 ? atoms[0]!.key : atoms.map(({ key }) => key).join('*');
}

/** Sorted by their atoms, with like terms added up and the constant last. Some may have come to zero. */
function collect(given: readonly Term[]): Term[] {
  const terms: Term[] = [];
  for (let index = 0; index < given.length; index++) {
    let term = given[index]!;
    if (term.atoms.length > 1)
      term = { coefficient: term.coefficient, atoms: term.atoms.toSorted((a, b) => (a.key < b.key ? -1 : 1)) };
    const key = keyOfProduct(term.atoms);
    let place = terms.length;
    while (place > 0 && comesBefore(key, keyOfProduct(terms[place - 1]!.atoms))) place--;
    const earlier = place > 0 ? terms[place - 1] : undefined;
    if (earlier && keyOfProduct(earlier.atoms) === key)
      terms[place - 1] = { coefficient: earlier.coefficient + term.coefficient, atoms: term.atoms };
    else if (place === terms.length) terms.push(term);
    else terms.splice(place, 0, term);
  }
  return terms;
}

function comesBefore(key: string, other: string): boolean {
  return key !== '' && (other === '' || key < other);
}

/** Brings a sum of terms into normal form. One that is too large to be useful becomes a fresh symbol. */
export function fromTerms(given: readonly Term[]): Size {
  const terms = collect(given).filter(({ coefficient }) => coefficient !== 0);
  const first = terms[0];
  if (!first || first.atoms.length === 0) return first?.coefficient ?? 0;
  const key = terms.map(({ coefficient, atoms }) => `${coefficient}*${keyOfProduct(atoms)}`).join('+');
  const atom = terms.length === 1 && first.coefficient === 1 && first.atoms.length === 1 ? first.atoms[0] : undefined;
  const polynomial = { key, terms, atom };
  const exact = terms.every((term) => Number.isSafeInteger(term.coefficient));
  if (exact && terms.length <= MAX_TERMS && key.length <= MAX_KEY_LENGTH) return polynomial;
  return isNatural(polynomial) ? freshSize() : freshNumber();
}

/** A term that is kept unexpanded. The same operation on the same operands gives an equal term. */
export function opaque(operation: Operation, operands: readonly Size[], traits: Pick<Atom, 'natural' | 'whole'>): Size {
  const key = `${operation}(${operands.map(keyOf).join(',')})`;
  if (key.length > MAX_KEY_LENGTH) return traits.natural ? freshSize() : freshNumber();
  const id = Math.max(...operands.map(newestSymbolIn));
  const { natural, whole } = traits;
  return fromAtom({ key, id, natural, whole, operation, operands, name: undefined, namedByUser: false });
}

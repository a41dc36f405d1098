import type { Cell } from '../../contract/value.js';
import {
  type Atom,
  cancelSharedSymbols,
  divideExactly,
  fromAtom,
  fromTerms,
  involves,
  same,
  type Shape,
  type Size,
  soleAtom,
  substitute,
  subtract,
  type Term,
  worthOfName,
} from '../../../shape/index.js';
import { type CellKind, contentIn, type Snapshot, type Store } from './store.js';

const FACT: CellKind<Size | undefined> = {
  join({ m, left, right }, a, b) {
    if (a === undefined || b === undefined) return undefined;
    const value = m.facts.resolve(a, left);
    return same(value, m.facts.resolve(b, right)) ? value : undefined;
  },
};

export function isFact(cell: Cell<unknown>): boolean {
  return cell.kind === FACT;
}

/** Facts from different paths can define two symbols by each other. */
const MAX_FACT_CHAIN = 24;

/** Which of two symbols to express by the other: keep the one that says more, then the older. */
function byDispensability({ atoms: [a] }: Term, { atoms: [b] }: Term): number {
  const worth = (atom: Atom): number => (atom.operation ? 8 : 0) + (atom.natural ? 4 : 0) + worthOfName(atom);
  return worth(a!) - worth(b!) || b!.id - a!.id;
}

/** What is known of symbols on the current path, as substitutions. */
export class SizeFacts {
  private cells: Map<Atom['key'], Cell<Size | undefined>> | undefined;

  constructor(private readonly store: Store) {}

  /** `size` with every fact applied: those of the current path, or of a snapshot. */
  resolve(size: Size, path?: Snapshot, depth: number = 0): Size {
    if (typeof size === 'number' || !this.cells || depth > MAX_FACT_CHAIN) return size;
    const { atom } = size;
    if (atom && !atom.operation) return this.factAbout(atom, path, depth) ?? size;
    return this.resolveParts(size, path, depth);
  }

  private resolveParts(size: Size, path: Snapshot | undefined, depth: number): Size {
    return substitute(size, (atom) => this.factAbout(atom, path, depth));
  }

  private factAbout({ key, natural }: Atom, path: Snapshot | undefined, depth: number): Size | undefined {
    const cell = this.cells!.get(key);
    const value = cell && contentIn(path, cell);
    if (value === undefined) return undefined;
    if (soleAtom(value)?.key === key) return natural ? undefined : value;
    return this.resolve(value, path, depth + 1);
  }

  /** Remembers `a = b` if it can be solved for one atom. */
  assumeEqual(a: Size, b: Size): void {
    let left = this.resolve(a);
    let right = this.resolve(b);
    // A number that equals an axis is one, and may then lend the axis its name.
    if (soleAtom(left)?.natural) right = this.asAxis(right);
    else if (soleAtom(right)?.natural) left = this.asAxis(left);
    if (this.learnExactDivision(left, right)) return;
    const atom = soleAtom(left);
    if (atom && typeof right === 'number' && Number.isSafeInteger(right)) return this.remember(atom, right);
    const difference = subtract(left, right);
    if (typeof difference === 'number') return;
    for (const term of difference.terms.filter(({ atoms }) => atoms.length === 1).sort(byDispensability)) {
      const value = divideExactly(fromTerms(difference.terms.filter((other) => other !== term)), -term.coefficient);
      if (value === undefined || involves(value, term.atoms[0]!)) continue;
      return this.remember(term.atoms[0]!, value);
    }
  }

  /** `heads * floor(dim / heads) = dim`, as a reshape that succeeds shows, means that nothing was rounded. */
  private learnExactDivision(a: Size, b: Size): boolean {
    for (const side of [a, b]) {
      if (typeof side === 'number' || side.atom || side.terms.length > 1) continue;
      const rounded = side.terms[0]!.atoms.find(({ operation }) => operation === 'floor' || operation === 'ceil');
      if (!rounded) continue;
      const exact = rounded.operands![0]!;
      const unround = (size: Size): Size => substitute(size, ({ key }) => (key === rounded.key ? exact : undefined));
      const [left, right] = cancelSharedSymbols(a, b);
      if (same(left, right) || !same(unround(left), unround(right))) continue;
      this.remember(rounded, exact);
      return true;
    }
    return false;
  }

  private remember({ key }: Atom, value: Size): void {
    this.cells ??= new Map();
    if (!this.cells.has(key)) this.cells.set(key, this.store.cell(FACT, undefined, 0));
    this.store.write(this.cells.get(key)!, value === 0 ? 0 : value);
  }

  resolveAll(sizes: Shape, path?: Snapshot): Shape {
    let resolved: Size[] | undefined;
    for (let axis = 0; this.cells && axis < sizes.length; axis++) {
      const size = this.resolve(sizes[axis]!, path);
      if (size !== sizes[axis]) (resolved ??= sizes.slice())[axis] = size;
    }
    return resolved ?? sizes;
  }

  asAxes(sizes: Shape): Shape {
    const axes = sizes.slice();
    for (let axis = 0; axis < axes.length; axis++)
      if (typeof axes[axis] !== 'number') axes[axis] = this.asAxis(axes[axis]!);
    return axes;
  }

  /** A number that has become a tensor's size is whole and not negative from then on. */
  asAxis(size: Size): Size {
    const resolved = this.resolve(size);
    const atom = soleAtom(resolved);
    if (!atom || atom.natural || atom.operation) return resolved;
    // It keeps its key, so that a method's `cfg.dim` is the size of the weights that the constructor made from it.
    const axis = fromAtom({ ...atom, natural: true, whole: true });
    this.remember(atom, axis);
    return axis;
  }
}

// The sizes that a function can name before it has run a statement, for the pattern of an assertion.
import type TS from 'typescript';
import { fromAtom, same, type Size, termsOf } from '../../shape/index.js';
import type { SizeReference, SizeSpelling } from '../contract/result.js';
import { isOpen, type TensorShape } from '../contract/open-shape.js';
import { certainTensor, closeShape } from '../domain/values/tensors.js';
import type { Library } from '../contract/library.js';
import type { Value } from '../contract/value.js';
import { readMember } from '../interpret/evaluate/members.js';
import { selfAt } from '../interpret/evaluate/self.js';
import { readName } from '../interpret/evaluate/variables.js';
import type { Machine } from '../interpret/machine.js';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { lookUp, mentionsWithin } from '../syntax/file-index.js';
import { contains, thisContainerOf } from '../syntax/nodes.js';

export interface EntrySize extends SizeReference {
  readonly size: Size;
}

/** `this.attention.cfg.dim` is as far as a person would reach. */
const MAX_PATH = 4;
const IDENTIFIER = /^#?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** The axes of the tensor at `path`, counted from the first. */
export function axesAt(m: Machine, path: readonly string[], library: Library, stored: TensorShape): EntrySize[] {
  const shape = closeShape(m, stored);
  const member = library.tensor.properties.shape ? 'shape' : 'dims';
  return (isOpen(shape) ? shape.front : shape).map((size, axis) => ({ path: [...path, member], axis, size }));
}

/** A field that only constructors write has the same value at a method's end, where it is read, as at its entry. */
function isSteady({ ts, frame }: Machine, name: string): boolean {
  const writes = indexOf(ts, frame.unit.getSourceFile()).propertyWrites.get(name) ?? [];
  return IDENTIFIER.test(name) && writes.every((write) => ts.isConstructorDeclaration(thisContainerOf(ts, write)));
}

function fieldsOf(m: Machine, value: Value): Iterable<readonly [string, Value]> {
  if (value.kind === 'unknown') return value.views?.fields ?? [];
  if (value.kind !== 'object' || value.isMap) return [];
  if (!value.symbolic) return value.cell.content.fields;
  const { declarations, accesses, members } = m.project.classes.indexOf(value.class!.node);
  // Reading anything else could run a getter.
  const isField = (name: string): boolean =>
    declarations.has(name) ||
    (members.get(name) ?? []).some(m.ts.isPropertyDeclaration) ||
    (accesses.get(name) ?? []).some((access) => m.frame.index.propertyWrites.get(name)?.includes(access));
  const names = new Set([...declarations.keys(), ...accesses.keys()].filter((name) => name !== undefined));
  return [...names]
    .filter((name) => isField(name) && isSteady(m, name))
    .map((name) => [name, readMember(m, value, name)]);
}

function sizesIn(m: Machine, given: Value, path: readonly string[]): EntrySize[] {
  // It may not be set yet at the entry.
  if (given.kind === 'optional') return [];
  const value = certainTensor(given);
  if (value.kind === 'number') return [{ path, size: value.size }];
  if (value.kind === 'tensor') return axesAt(m, path, value.library, value.cell.content.shape);
  if (value.kind === 'unknown' && value.views?.number !== undefined) return [{ path, size: value.views.number }];
  if (path.length >= MAX_PATH) return [];
  return [...fieldsOf(m, value)]
    .filter(([name]) => isSteady(m, name) && (path.length === 1 || !name.startsWith('#')))
    .flatMap(([name, field]) => sizesIn(m, field, [...path, name]));
}

/** The class or outermost function around `fn`, whose text holds the names that `fn` has to do with. */
function surroundings(ts: typeof TS, fn: TS.Node): TS.Node {
  return ts.findAncestor(fn, ({ parent }) => ts.isSourceFile(parent))!;
}

/** The parameters and outer constants that the code around the function mentions, and that its body does not hide. */
function variablesAtEntry({ ts, frame }: Machine, fn: TS.FunctionLikeDeclaration): TS.Identifier[] {
  const bindings = new Set(mentionsWithin(frame.index, surroundings(ts, fn)).flatMap(({ binding }) => binding ?? []));
  return [...bindings]
    .filter(({ name, writes, isAmbient }) => writes.length === 0 && !isAmbient && name.end <= fn.body!.pos)
    .filter((binding) => lookUp(frame.index, binding.text, fn.body!) === binding)
    .filter(({ name }) => !ts.isFunctionDeclaration(name.parent) && !ts.isClassDeclaration(name.parent))
    .filter(({ name }) => !ts.isVariableDeclaration(name.parent) || !contains(name.parent, fn))
    .map(({ name }) => name);
}

/** The numbers that stand as they are in a list. */
const literalSizesIn = memoised((root: TS.Node, ts: typeof TS): ReadonlySet<number> => {
  const nodes = [root];
  for (const node of nodes) ts.forEachChild(node, (child) => void nodes.push(child));
  const literals = nodes.filter(ts.isNumericLiteral).filter(({ parent }) => ts.isArrayLiteralExpression(parent));
  return new Set(literals.map(({ text }) => Number(text)));
});

export class EntrySizes {
  private readonly sizes: readonly EntrySize[];
  private readonly literals: ReadonlySet<number>;

  constructor(
    private readonly m: Machine,
    fn: TS.FunctionLikeDeclaration,
    /** Its tensor parameters, which only later ones may refer to. */
    tensors: ReadonlySet<TS.Node>,
  ) {
    const { ts } = m;
    const self = selfAt(m, m.scope);
    this.sizes = [
      ...variablesAtEntry(m, fn)
        .filter((name) => !tensors.has(name))
        .flatMap((name) => sizesIn(m, readName(m, name), [name.text])),
      ...sizesIn(m, self, ['this']),
    ].sort((a, b) => a.path.length - b.path.length);
    this.literals = literalSizesIn(surroundings(ts, fn), ts);
  }

  private referencesTo(size: Size, earlier: readonly EntrySize[]): SizeReference[] {
    const equal = (list: readonly EntrySize[]): SizeReference[] =>
      list.filter((entry) => same(this.m.facts.resolve(entry.size), size)).map(({ path, axis }) => ({ path, axis }));
    const all = equal(this.sizes);
    const numbers = all.filter(({ axis }) => axis === undefined);
    if (typeof size !== 'number')
      return [...numbers, ...equal(earlier), ...all.filter(({ axis }) => axis !== undefined)];
    // A constant does not say where it came from, so it takes a name only if nothing else nearby has its value.
    const names = new Set(numbers.map(({ path }) => path.at(-1)!.toLowerCase().replaceAll('_', '')));
    return names.size === 1 && size > 1 && !this.literals.has(size) ? numbers : [];
  }

  /** @param earlier The axes of the parameters that come before the one in question. */
  spell(size: Size, earlier: readonly EntrySize[]): SizeSpelling[] {
    const spellings = this.referencesTo(size, earlier).map((reference) => ({ factor: 1, references: [reference] }));
    const [term, ...addends] = termsOf(size);
    if (typeof size === 'number' || size.atom || addends.length > 0 || term!.coefficient < 0) return spellings;
    const references = term!.atoms.flatMap((atom) => this.referencesTo(fromAtom(atom), earlier).slice(0, 1));
    if (references.length < term!.atoms.length) return spellings;
    // `this.heads * this.headDim` says more than `this.out.weight.shape[0]`.
    const at = spellings.findIndex(({ references: [only] }) => only!.axis !== undefined);
    return spellings.toSpliced(at < 0 ? spellings.length : at, 0, { factor: term!.coefficient, references });
  }
}

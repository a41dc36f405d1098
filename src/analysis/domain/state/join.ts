import { freshNumber, freshSize, isNatural, nextSymbolId, same, type Size } from '../../../shape/index.js';
import type { State } from './state.js';
import { computedSize, isNullish, number, optional, present, SOME_STRING, UNDEFINED, unknown } from '../values/make.js';
import { isOpen, leastRank, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { closeShape } from '../values/tensors.js';
import type {
  Cell,
  ArrayState,
  ArraySummary,
  HeapValue,
  InstanceState,
  ObjectState,
  StringValue,
  TensorState,
  Value,
  ClosureValue,
  Stale,
} from '../../contract/value.js';
import { isGeneric, scopeAround } from '../values/scopes.js';
import { sameSource, staled, staleOf } from '../values/stale.js';
import { escape, hasEscaped } from './escape.js';
import { type CellKind, contentIn, type Snapshot } from './store.js';
import { eitherFile, holding } from '../values/marks.js';
import { either, haveSameTexts, isVague } from '../values/texts.js';

/** The two paths that are being joined. A side without a snapshot is the current state. */
export interface Sides {
  readonly m: State;
  readonly left?: Snapshot;
  readonly right?: Snapshot;
  readonly depth: number;
  /** Values that the join lost sight of. They escape once it is written. */
  readonly dropped: Value[];
}

const MAX_DEPTH = 5;
const DIFFERS_BY_PATH = 'it differs from one path to another';

/** Runs a join, and lets what it dropped escape. `commit` writes the result first. */
export function joining<T>(m: State, join: (sides: Sides) => T): T {
  const sides: Sides = { m, left: undefined, right: undefined, depth: 0, dropped: [] };
  const result = join(sides);
  for (let index = 0; index < sides.dropped.length; index++) escape(m, sides.dropped[index]!);
  return result;
}

export function joinAll(m: State, values: readonly Value[]): Value | undefined {
  return values.length <= 1 ? values[0] : joining(m, (sides) => values.reduce((a, b) => joinValues(sides, a, b)));
}

function joinSizes({ m: { facts }, left, right }: Sides, a: Size, b: Size): Size {
  if (same(a, b)) return a;
  const onLeft = facts.resolve(a, left);
  const onRight = facts.resolve(b, right);
  if (same(onLeft, onRight)) return onLeft;
  if (same(facts.resolve(a, right), onRight)) return a;
  if (same(facts.resolve(b, left), onLeft)) return b;
  return isNatural(onLeft) && isNatural(onRight) ? freshSize() : freshNumber();
}

function joinShapes(sides: Sides, first: TensorShape, second: TensorShape): TensorShape {
  if (first === second) return first;
  const [a, b] = [closeShape(sides.m, first, sides.left), closeShape(sides.m, second, sides.right)];
  if (!isOpen(a) && !isOpen(b) && a.length === b.length) return a.map((size, axis) => joinSizes(sides, size, b[axis]!));
  const minRank = Math.min(...[a, b].map(leastRank));
  const end = (offset: number): Size[] =>
    Array.from({ length: minRank }, (_, axis) => joinSizes(sides, a.at(axis - offset)!, b.at(axis - offset)!));
  const reason = [a, b].find(isOpen)?.reason ?? 'its number of axes differs from one path to another';
  return new OpenShape(reason, { front: end(0), back: end(minRank) });
}

export function summarise(sides: Sides, state: ArrayState): ArraySummary {
  if (!state.items) return state;
  const floor = nextSymbolId();
  const element = state.items.length > 0 ? state.items.reduce((a, b) => joinValues(sides, a, b)) : undefined;
  return { length: state.items.length, element, floor };
}

export const ON_EVERY_PATH: CellKind<boolean> = { join: (_, a, b) => a && b };

export const VARIABLE: CellKind<Value> = { join: (sides, a, b) => joinValues(sides, a, b) };

export const TENSOR: CellKind<TensorState> = {
  join: (sides, a, b) => ({
    shape: joinShapes(sides, a.shape, b.shape),
    dtype: a.dtype === b.dtype ? a.dtype : undefined,
  }),
};

export const INSTANCE: CellKind<InstanceState> = {
  join(_, a, b) {
    const known = a.state !== undefined && b.state !== undefined;
    const state = a.state === b.state ? a.state : known ? a.type.join?.(a.state, b.state) : undefined;
    return { type: a.type, state, escaped: a.escaped || b.escaped };
  },
};

export const ARRAY: CellKind<ArrayState> = {
  join(sides, first, second) {
    if (first.items && first.items.length === second.items?.length) {
      return { items: first.items.map((item, index) => joinValues(sides, item, second.items![index]!)) };
    }
    const a = summarise({ ...sides, right: sides.left }, first);
    const b = summarise({ ...sides, left: sides.right }, second);
    const floor = Math.min(a.floor, b.floor);
    const element = a.element && b.element ? joinValues(sides, a.element, b.element) : (a.element ?? b.element);
    return { length: joinSizes(sides, a.length, b.length), element, floor, escaped: a.escaped || b.escaped };
  },
};

export const OBJECT: CellKind<ObjectState> = {
  join(sides, a, b) {
    const fields = new Map<string, Value>();
    const keepOneSided = (value: Value, name: string, other: ObjectState): void =>
      void (other.open || other.lost?.has(name)
        ? sides.dropped.push(value)
        : fields.set(name, joinValues(sides, value, other.rest ? optional(other.rest) : UNDEFINED)));
    a.fields.forEach((left, name) => {
      const right = b.fields.get(name);
      if (right) fields.set(name, joinValues(sides, left, right));
      else keepOneSided(left, name, b);
    });
    b.fields.forEach((right, name) => a.fields.has(name) || keepOneSided(right, name, a));
    const lost = a.lost === b.lost ? a.lost : new Set([...(a.lost ?? []), ...(b.lost ?? [])]);
    const open = a.open || b.open;
    const rest = a.rest && b.rest ? joinValues(sides, a.rest, b.rest) : (a.rest ?? b.rest);
    if (open && rest) sides.dropped.push(rest);
    return { fields, lost, rest: open ? undefined : rest, open, escaped: a.escaped || b.escaped };
  },
};

function joinCells<V extends HeapValue>(sides: Sides, a: V, b: V): V {
  const left = a.cell as Cell<unknown>;
  const right = b.cell as Cell<unknown>;
  const inner = { m: sides.m, left: sides.left, right: sides.right, depth: sides.depth + 1, dropped: sides.dropped };
  const content = left.kind.join(inner, contentIn(sides.left, left), contentIn(sides.right, right));
  const cell = sides.m.store.cell(left.kind, content);
  const merged = { ...a, cell };
  sides.m.lifetimes?.joined(sides, merged, a, b);
  if (a.kind === 'tensor' && !a.library.tensor.mutable) return merged;
  // Changes to an escaped value or a lost field are not tracked, so they would not reach the side that still is.
  if (hasEscaped(merged) || (a.kind === 'object' && (content as ObjectState).lost)) sides.dropped.push(a, b);
  if (merged.kind === 'object' && merged.class && hasEscaped(merged)) sides.m.escapedInstances.add(merged);
  if (sides.m.changing.has(left) || sides.m.changing.has(right)) sides.m.changing.add(cell);
  cell.aliases = [a, b];
  if (left.floor !== undefined || right.floor !== undefined)
    cell.floor = Math.min(left.floor ?? Infinity, right.floor ?? Infinity);
  (left.aliases ??= []).push(merged);
  (right.aliases ??= []).push(merged);
  return merged;
}

function joinStrings({ left }: Sides, a: StringValue, b: StringValue): Value {
  if (a.value !== undefined && a.value === b.value) return a;
  // A loop's general state has no time of its own. A string that grows in a loop must not keep it from settling.
  const isWidening = left?.time === Infinity;
  return isWidening && (isVague(a) || !haveSameTexts(a, b)) ? SOME_STRING : isWidening ? a : either(a, b);
}

/** Two closures of one function are that function, with its variables read as places. */
function joinClosures(sides: Sides, a: ClosureValue, b: ClosureValue): Value | undefined {
  if (a.boundThis !== b.boundThis) return undefined;
  if (a.scope === b.scope) return a;
  sides.dropped.push(a, b);
  return { ...a, scope: scopeAround(sides.m.ts, a.node), escaped: false };
}

/** Whichever of the two is stale, the result is. */
function joinStale(sides: Sides, { source }: Stale, a: Value, b: Value): Value {
  const [left, right] = [a, b].map((value) => {
    const stale = staleOf(value);
    return stale && sameSource(stale.source, source) ? stale.local : value;
  });
  return staled(left && right ? joinValues(sides, left, right) : (left ?? right), source);
}

function joinAlike(sides: Sides, a: Value, b: Value): Value | undefined {
  switch (a.kind) {
    case 'number':
      return b.kind === a.kind ? { kind: a.kind, size: joinSizes(sides, a.size, b.size) } : undefined;
    case 'unknown': {
      const [left, right] = [computedSize(a), computedSize(b)];
      return left !== undefined && right !== undefined && same(left, right) ? a : undefined;
    }
    case 'string':
      return b.kind === a.kind ? joinStrings(sides, a, b) : undefined;
    case 'boolean':
    case 'bigint':
      return b.kind !== a.kind ? undefined : a.value !== undefined && a.value === b.value ? a : { kind: a.kind };
    case 'tensor':
      return b.kind === a.kind && a.library === b.library ? joinCells(sides, a, b) : undefined;
    case 'array':
      return b.kind === a.kind && a.type === b.type ? holding(joinCells(sides, a, b), eitherFile(a, b)) : undefined;
    case 'object': {
      const alike =
        b.kind === a.kind && a.class?.node === b.class?.node && a.isMap === b.isMap && !a.symbolic && !b.symbolic;
      return alike ? joinCells(sides, a, b) : undefined;
    }
    case 'instance':
      return b.kind === a.kind && a.type === b.type ? joinCells(sides, a, b) : undefined;
    case 'promise':
      return b.kind === a.kind ? { kind: a.kind, value: joinValues(sides, a.value, b.value) } : undefined;
    case 'native': {
      // The packages of one library (for the CPU and the GPU, say) behave alike.
      const alike = b.kind === a.kind && a.library === b.library && a.name === b.name && a.op === b.op;
      return alike && a.sets === b.sets ? a : undefined;
    }
    case 'closure':
      return b.kind === a.kind && a.node === b.node ? joinClosures(sides, a, b) : undefined;
    case 'class':
      return b.kind === a.kind && a.node === b.node && isGeneric(a.scope) && isGeneric(b.scope) ? a : undefined;
    case 'module':
      return b.kind === a.kind && a.file === b.file ? a : undefined;
    case 'builtin':
      return b.kind === a.kind && a.path === b.path ? a : undefined;
    default:
      return undefined;
  }
}

/** Arithmetic on a number that is missing gives no size, unless it is null, which counts as 0. */
function orMissing(value: Value, missing: Value): Value {
  return optional(missing.kind === 'null' && present(value).kind === 'number' ? number() : value);
}

/** What both values agree on. */
export function joinValues(sides: Sides, a: Value, b: Value): Value {
  if (a === b) return a;
  const stale = staleOf(a) ?? staleOf(b);
  if (stale) return joinStale(sides, stale, a, b);
  if (isNullish(a)) return isNullish(b) ? (a.kind === b.kind ? a : { kind: 'optional', value: a }) : orMissing(b, a);
  if (isNullish(b)) return orMissing(a, b);
  if (a.kind === 'optional') return optional(joinValues(sides, a.value, b));
  if (b.kind === 'optional') return optional(joinValues(sides, a, b.value));
  const joined = sides.depth < MAX_DEPTH ? joinAlike(sides, a, b) : undefined;
  if (joined) return joined;
  sides.dropped.push(a, b);
  const isPrimitive = [a, b].every((one) => one.kind === 'number' || (one.kind === 'unknown' && one.isPrimitive));
  return unknown(
    a.kind === 'unknown' ? a.reason : b.kind === 'unknown' ? b.reason : DIFFERS_BY_PATH,
    undefined,
    isPrimitive,
  );
}

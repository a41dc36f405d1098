import {
  add,
  freshNumber,
  freshSize,
  isNatural,
  nextSymbolId,
  same,
  type Size,
  subtract,
} from '../../../shape/index.js';
import type { State } from '../state/state.js';
import { escape } from '../state/escape.js';
import { ARRAY, joinAll, joining, summarise } from '../state/join.js';
import { mutate } from '../state/mutate.js';
import { number, optional, present, UNDEFINED, unknown } from './make.js';
import { isOpen, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { renew, renewSize } from './renew.js';
import { closeShape } from './tensors.js';
import type { ArrayState, ArraySummary, ArrayValue, Value } from '../../contract/value.js';

/** A longer array keeps its length, and what its items have in common. */
export const MAX_ITEMS = 512;
/** A summary of known length is spelled out again up to this length. */
const MAX_SPELLED_OUT = 64;

export function makeArray(m: State, state: ArrayState, type: string | undefined): ArrayValue {
  const bounded = state.items && state.items.length > MAX_ITEMS ? summaryOf(m, state) : state;
  return { kind: 'array', type, cell: m.store.cell(ARRAY, bounded) };
}

export function listOf(m: State, items: readonly Value[]): ArrayValue {
  return makeArray(m, { items }, 'Array');
}

/** `length` numbers of which nothing is known. */
export function someNumbers(length: Size): ArraySummary {
  return { floor: nextSymbolId(), length, element: number(freshNumber()) };
}

export function someItems(reason: string, length: Size = freshSize()): ArraySummary {
  return { floor: nextSymbolId(), length, element: unknown(reason) };
}

export function sizesOf(shape: TensorShape): ArrayState {
  if (!isOpen(shape)) return { items: shape.map((size) => number(size)) };
  return { floor: nextSymbolId(), length: shape.rank, element: number(freshSize()), shapeOf: shape };
}

export function summaryOf(m: State, state: ArrayState): ArraySummary {
  return state.items ? joining(m, (sides) => summarise(sides, state)) : state;
}

/** What an array holds now, with every fact applied. */
export function stateOf(m: State, array: ArrayValue): ArrayState {
  const { content: state, floor } = array.cell;
  if (state.items) return floor === undefined ? state : { items: state.items.map((item) => renew(m, item, floor)) };
  if (state.escaped) return { ...state, length: freshSize() };
  if (state.shapeOf && floor === undefined) return sizesOf(closeShape(m, state.shapeOf));
  const length = renewSize(m, state.length, floor);
  return { length, element: state.element, floor: Math.min(state.floor, floor ?? Infinity) };
}

export function lengthOf(state: ArrayState): Size {
  return state.items ? state.items.length : state.length;
}

/** The values that an array's state holds: its items, or the one that stands for them. */
export function heldValues(state: ArrayState): readonly Value[] {
  return state.items ?? (state.element ? [state.element] : []);
}

/** Any one item. */
export function elementOf(m: State, state: ArrayState): Value {
  if (state.items?.length === 1) return state.items[0]!;
  const { element, floor } = summaryOf(m, state);
  return element ? renew(m, element, floor) : unknown('the array may be empty');
}

/** The items one by one, if there are few enough. */
export function itemsOf(m: State, state: ArrayState): readonly Value[] | undefined {
  if (state.items) return state.items;
  const { length } = state;
  if (typeof length !== 'number' || length > MAX_SPELLED_OUT) return undefined;
  return Array.from({ length }, () => elementOf(m, state));
}

function axisOf(m: State, shape: OpenShape, index: Size): Value | undefined {
  const fromBack = subtract(index, m.facts.resolve(shape.rank));
  const axis =
    typeof index === 'number' && index >= 0
      ? index
      : typeof fromBack === 'number' && fromBack < 0
        ? fromBack
        : undefined;
  if (axis === undefined || !Number.isInteger(axis) || Math.abs(axis) > MAX_SPELLED_OUT) return undefined;
  const size = number(shape.at(axis));
  return (axis < 0 ? -axis : axis + 1) <= shape.minRank ? size : optional(size);
}

export function itemAt(m: State, state: ArrayState, index: Size | undefined): Value {
  if (state.items && typeof index === 'number') return state.items[index] ?? UNDEFINED;
  const axis = !state.items && state.shapeOf && index !== undefined ? axisOf(m, state.shapeOf, index) : undefined;
  if (axis) return axis;
  const length = lengthOf(state);
  const inside = typeof index === 'number' && typeof length === 'number' && index < length;
  return inside ? elementOf(m, state) : optional(elementOf(m, state));
}

/** Keeps the two ends of a list of sizes that has a shape of unknown rank in it: `[...x.shape, 1]`. */
function concatSizes(parts: readonly ArrayState[]): OpenShape | undefined {
  const index = parts.findIndex((part) => !part.items);
  const { shapeOf: middle } = parts[index] as ArraySummary;
  const sizes = (list: readonly ArrayState[]): (Size | undefined)[] =>
    list.flatMap(
      (part) => part.items?.map(present).map((item) => (item.kind === 'number' ? item.size : undefined)) ?? [undefined],
    );
  const [before, after] = [sizes(parts.slice(0, index)), sizes(parts.slice(index + 1))];
  if (!middle || before.includes(undefined) || after.includes(undefined)) return undefined;
  if (before.length + after.length === 0) return middle;
  return new OpenShape(middle.reason, {
    front: [...(before as Size[]), ...middle.front.slice(0, middle.minRank)],
    back: [...middle.back.slice(0, middle.minRank).reverse(), ...(after as Size[])],
    minRank: before.length + middle.minRank + after.length,
  });
}

export function concatStates(m: State, parts: readonly ArrayState[]): ArrayState {
  if (parts.every((part) => part.items)) {
    const state = {
      items: parts.length === 1 ? parts[0]!.items! : ([] as Value[]).concat(...parts.map((part) => part.items!)),
    };
    return state.items.length > MAX_ITEMS ? summaryOf(m, state) : state;
  }
  const shape = concatSizes(parts);
  if (shape)
    return { ...(sizesOf(shape) as ArraySummary), element: number(allNatural(shape) ? freshSize() : freshNumber()) };
  const summaries = parts.map((part) => summaryOf(m, part));
  return {
    floor: Math.min(...summaries.map((part) => part.floor)),
    length: summaries.map((part) => part.length).reduce(add),
    element: joinAll(
      m,
      summaries.flatMap((part) => part.element ?? []),
    ),
  };
}

function allNatural(shape: OpenShape): boolean {
  return [...shape.front, ...shape.back].every(isNatural);
}

/** Replaces what an array holds. `added` is what the change puts into it. */
export function updateArray(m: State, array: ArrayValue, state: ArrayState, added: readonly Value[] = []): void {
  const { content } = array.cell;
  if (!content.items && content.escaped) return added.forEach((value) => escape(m, value));
  const isOneNumber = added.length === 1 && added[0]!.kind === 'number';
  mutate(m, array, state, isOneNumber && same(lengthOf(state), lengthOf(stateOf(m, array))));
}

/** The item at an index that is known to be in range. */
export function itemInside(m: State, state: ArrayState, index: Size): Value {
  return (typeof index === 'number' ? state.items?.[index] : undefined) ?? elementOf(m, state);
}

/** The item that a walk over `array`, which began at `start`, comes to. An earlier step may have replaced it. */
export function currentItem(m: State, array: Value, start: ArrayState, index: Size): Value {
  const now = array.kind === 'array' && array.cell.content !== start ? stateOf(m, array) : start;
  return itemInside(m, same(lengthOf(now), lengthOf(start)) ? now : start, index);
}

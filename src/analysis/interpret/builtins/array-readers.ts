// The methods that read an array and take no callback.
import {
  add,
  atLeast,
  exceeds,
  freshSize,
  multiply,
  nextSymbolId,
  same,
  type Size,
  subtract,
} from '../../../shape/index.js';
import { compare } from '../evaluate/comparisons.js';
import { keyOf, textsOf } from '../evaluate/literals.js';
import type { Machine } from '../machine.js';
import { alwaysAtLeast } from '../../domain/state/counters.js';
import { escape, isMutable } from '../../domain/state/escape.js';
import {
  concatStates,
  elementOf,
  itemAt,
  lengthOf,
  listOf,
  makeArray,
  someItems,
  someNumbers,
  stateOf,
  summaryOf,
} from '../../domain/values/arrays.js';
import { boolean, number, present, SOME_STRING, UNDEFINED } from '../../domain/values/make.js';
import { constantOf, sizeOf } from '../../domain/values/numbers.js';
import { OpenShape } from '../../contract/open-shape.js';
import { truthOf } from '../../domain/values/truth.js';
import type { ArrayState, ArrayValue, Value } from '../../contract/value.js';
import { argumentAt, type Method } from './builtin.js';
import { fileOf, holding } from '../../domain/values/marks.js';
import { concatenate } from '../../domain/values/texts.js';

/** Where a bound of `slice` falls, if it is known not to be clamped. */
function boundIn(m: Machine, length: Size, bound: Size): Size | undefined {
  if (typeof length === 'number' && typeof bound === 'number') {
    return Math.min(Math.max(Math.trunc(bound) + (bound <= -1 ? length : 0), 0), length);
  }
  const position = exceeds(0, bound) ? add(length, bound) : bound;
  return alwaysAtLeast(m, position, 0) && alwaysAtLeast(m, length, position) ? position : undefined;
}

function sliceShape(shape: OpenShape, start: number, dropped: number): OpenShape {
  const minRank = Math.max(shape.minRank - start - dropped, 0);
  const front = Array.from({ length: minRank }, (_, axis) => shape.at(start + axis));
  const back = Array.from({ length: minRank }, (_, axis) => shape.at(axis - minRank - dropped));
  return new OpenShape(shape.reason, { front, back });
}

export function sliceState(
  m: Machine,
  state: ArrayState,
  start: Size | undefined,
  end: Size | undefined | null = undefined,
): ArrayState {
  const length = lengthOf(state);
  if (start === 0 && end === undefined) return state.items ? state : { ...state, escaped: false };
  const from = start === undefined ? undefined : boundIn(m, length, start);
  const to = end === undefined ? length : end === null ? undefined : boundIn(m, length, end);
  if (state.items && typeof from === 'number' && typeof to === 'number') return { items: state.items.slice(from, to) };
  const { element, floor, shapeOf } = summaryOf(m, state);
  const last = end === undefined ? 0 : end === null ? undefined : exceeds(0, end) ? end : subtract(end, length);
  if (shapeOf && typeof start === 'number' && start >= 0 && typeof last === 'number' && last <= 0) {
    const sliced = sliceShape(shapeOf, start, -last);
    return { length: sliced.rank, shapeOf: sliced, element, floor };
  }
  const count = from === undefined || to === undefined ? undefined : subtract(to, from);
  const isEmpty = count !== undefined && atLeast(0, count);
  return { length: isEmpty ? 0 : count !== undefined && atLeast(count, 0) ? count : freshSize(), element, floor };
}

/** What a value adds to `concat` or `flat`: its items if it is an array, or else itself. */
function flattened(m: Machine, given: Value): ArrayState {
  const value = present(given);
  if (value.kind === 'array' && value.type === 'Array') return stateOf(m, value);
  const mayBeList = value.kind === 'unknown' ? !value.isPrimitive : value.kind === 'array' && value.type === undefined;
  if (!mayBeList) return { items: [given] };
  escape(m, value);
  return someItems('it may be an item of an unknown list');
}

export function flattenOnce(m: Machine, state: ArrayState): ArrayState {
  if (state.items)
    return concatStates(
      m,
      state.items.map((item) => flattened(m, item)),
    );
  const floor = nextSymbolId();
  const inner = summaryOf(m, flattened(m, elementOf(m, state)));
  const isUniform = same(inner.length, lengthOf(flattened(m, elementOf(m, state))));
  return {
    length: isUniform ? multiply(state.length, inner.length) : freshSize(),
    element: inner.element,
    floor: Math.min(floor, inner.floor),
  };
}

const MAX_FLAT_DEPTH = 6;

const slice: Method<ArrayValue> = (m, array, call) => {
  const [start, end] = [argumentAt(call, 0), argumentAt(call, 1)];
  const sizeIfSure = (value: Value): Size | undefined => (value.kind === 'optional' ? undefined : sizeOf(m, value));
  const state = sliceState(
    m,
    stateOf(m, array),
    start.kind === 'undefined' ? 0 : sizeIfSure(start),
    end.kind === 'undefined' ? undefined : (sizeIfSure(end) ?? null),
  );
  return makeArray(m, state, array.type);
};

function indexOf(m: Machine, array: ArrayValue, wanted: Value): number | undefined {
  const matches = stateOf(m, array).items?.map((item) => truthOf(m, compare(m, '===', item, wanted)));
  const first = matches?.findIndex((match) => match !== false);
  return first === undefined || (first >= 0 && !matches![first]) ? undefined : first;
}

const join: Method<ArrayValue> = (m, array, call) => {
  const { items } = stateOf(m, array);
  const separator = call.args.length === 0 ? ',' : keyOf(m, argumentAt(call, 0));
  if (!items || separator === undefined) return SOME_STRING;
  return concatenate(items.flatMap((item, index) => [[index > 0 ? separator : ''], textsOf(m, item)]));
};

const toString: Method<ArrayValue> = (m, array, call) => {
  if (array.type !== 'Buffer') return join(m, array, call);
  const { args } = call;
  const isUtf8 = args.length === 0 || (args.length === 1 && /^utf-?8$/i.test(keyOf(m, args[0]!.value) ?? ''));
  return isUtf8 ? holding({ kind: 'string' }, fileOf(array)) : SOME_STRING;
};

export const ARRAY_READERS: Readonly<Record<string, Method<ArrayValue>>> = {
  slice,
  subarray: slice,
  join,
  toString,
  at(m, array, call) {
    const state = stateOf(m, array);
    const given = sizeOf(m, argumentAt(call, 0));
    const index = typeof given === 'number' ? Math.trunc(given) + 0 : given;
    return itemAt(m, state, index !== undefined && exceeds(0, index) ? add(lengthOf(state), index) : index);
  },
  concat(m, array, { args, rest }) {
    const parts = [
      stateOf(m, array),
      ...args.map(({ value }) => flattened(m, value)),
      ...(rest ? [flattenOnce(m, rest)] : []),
    ];
    return makeArray(m, concatStates(m, parts), 'Array');
  },
  flat(m, array, call) {
    const depth = call.args.length === 0 ? 1 : constantOf(m, argumentAt(call, 0));
    if (depth === undefined) return undefined;
    let state = stateOf(m, array);
    for (let level = 0; level < Math.min(depth, MAX_FLAT_DEPTH); level++) state = flattenOnce(m, state);
    return makeArray(m, state, 'Array');
  },
  indexOf: (m, array, call) => number(call.args.length === 1 ? indexOf(m, array, argumentAt(call, 0)) : undefined),
  lastIndexOf: () => number(),
  includes(m, array, call) {
    const index = call.args.length === 1 ? indexOf(m, array, argumentAt(call, 0)) : undefined;
    return boolean(index === undefined ? undefined : index >= 0);
  },
  values: (m, array) => makeArray(m, sliceState(m, stateOf(m, array), 0), undefined),
  keys(m, array) {
    const length = lengthOf(stateOf(m, array));
    return makeArray(
      m,
      typeof length === 'number' && length <= 64
        ? { items: Array.from({ length }, (_, index) => number(index)) }
        : someNumbers(length),
      undefined,
    );
  },
  entries(m, array) {
    const state = stateOf(m, array);
    if (state.items)
      return listOf(
        m,
        state.items.map((item, index) => listOf(m, [number(index), item])),
      );
    return makeArray(
      m,
      { floor: nextSymbolId(), length: state.length, element: listOf(m, [number(freshSize()), elementOf(m, state)]) },
      undefined,
    );
  },
  toReversed(m, array) {
    const state = stateOf(m, array);
    return makeArray(
      m,
      state.items ? { items: state.items.toReversed() } : { ...state, shapeOf: undefined, escaped: false },
      array.type,
    );
  },
  toSorted(m, array, call) {
    escape(m, argumentAt(call, 0));
    const { length, element, floor } = summaryOf(m, stateOf(m, array));
    return makeArray(m, { length, element, floor }, array.type);
  },
  with(m, array, call) {
    const { items } = stateOf(m, array);
    const index = constantOf(m, argumentAt(call, 0));
    return index !== undefined && items?.at(index) ? listOf(m, items.with(index, argumentAt(call, 1))) : undefined;
  },
  // It copies numbers into a typed array, whose items are not tracked.
  set: (_, array) => (isMutable(array) ? undefined : UNDEFINED),
};

import { nextSymbolId, subtract } from '../../../shape/index.js';
import { valuesOf } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import type { Arguments } from '../ops/run-op.js';
import { escape, isMutable } from '../../domain/state/escape.js';
import { joinAll } from '../../domain/state/join.js';
import {
  concatStates,
  itemAt,
  itemsOf,
  lengthOf,
  listOf,
  makeArray,
  stateOf,
  summaryOf,
  updateArray,
} from '../../domain/values/arrays.js';
import { number } from '../../domain/values/make.js';
import { constantOf } from '../../domain/values/numbers.js';
import type { ArrayState, ArrayValue } from '../../contract/value.js';
import { sliceState } from './array-readers.js';
import { argumentAt, type Method } from './builtin.js';

export function argumentList(m: Machine, { args, rest }: Arguments, from: number = 0): ArrayState {
  const items = args.slice(from).map(({ value }) => value);
  return rest ? concatStates(m, [{ items }, rest]) : { items };
}

function insertion(atEnd: boolean): Method<ArrayValue> {
  return (m, array, call) => {
    const parts = [stateOf(m, array), argumentList(m, call)];
    const state = concatStates(m, atEnd ? parts : parts.reverse());
    updateArray(m, array, state, valuesOf(call));
    return number(lengthOf(state));
  };
}

function removal(atEnd: boolean): Method<ArrayValue> {
  return (m, array) => {
    const state = stateOf(m, array);
    const rest = atEnd ? sliceState(m, state, 0, -1) : sliceState(m, state, 1, undefined);
    const item = itemAt(m, state, atEnd ? subtract(lengthOf(state), 1) : 0);
    updateArray(m, array, rest);
    return item;
  };
}

export function shuffleArray(m: Machine, array: ArrayValue): void {
  const { length, element, floor } = summaryOf(m, stateOf(m, array));
  if (isMutable(array)) updateArray(m, array, { length, element, floor });
}

const shuffle: Method<ArrayValue> = (m, array, call) => {
  for (const value of valuesOf(call)) escape(m, value);
  shuffleArray(m, array);
  return array;
};

export const ARRAY_MUTATORS: Readonly<Record<string, Method<ArrayValue>>> = {
  push: insertion(true),
  unshift: insertion(false),
  pop: removal(true),
  shift: removal(false),
  sort: shuffle,
  copyWithin: shuffle,
  reverse(m, array, call) {
    const { items } = stateOf(m, array);
    if (!items) return shuffle(m, array, call);
    updateArray(m, array, { items: items.toReversed() });
    return array;
  },
  splice(m, array, call) {
    const items = isMutable(array) ? itemsOf(m, stateOf(m, array))?.slice() : undefined;
    const [start, count] = [
      constantOf(m, argumentAt(call, 0)),
      call.args.length > 1 ? constantOf(m, argumentAt(call, 1)) : Infinity,
    ];
    const added = argumentList(m, call, 2).items;
    const state = stateOf(m, array);
    if (!items && added?.length === 0 && start === 0 && count !== undefined && count >= 0 && isMutable(array)) {
      updateArray(m, array, sliceState(m, state, count, undefined));
      return makeArray(m, sliceState(m, state, 0, count), array.type);
    }
    if (!items || !added || start === undefined || count === undefined) return undefined;
    const removed = items.splice(start, count, ...added);
    updateArray(m, array, { items }, added);
    return listOf(m, removed);
  },
  fill(m, array, call) {
    if (!isMutable(array)) return array;
    const value = argumentAt(call, 0);
    const state = stateOf(m, array);
    const isWhole = call.args.length <= 1;
    array.prefilled ||= isWhole;
    const items = isWhole ? itemsOf(m, state)?.map(() => value) : undefined;
    const { element, length } = isWhole ? { element: undefined, length: lengthOf(state) } : summaryOf(m, state);
    const floor = nextSymbolId();
    updateArray(
      m,
      array,
      items ? { items } : { length, element: joinAll(m, element ? [element, value] : [value]), floor },
      [value],
    );
    return array;
  },
};

// The static functions of Array, Object and Promise, and Map.
import type TS from 'typescript';
import { nextSymbolId } from '../../../shape/index.js';
import { callUnknown } from '../evaluate/calls.js';
import { hasField, typeOf } from '../evaluate/comparisons.js';
import { iterate } from '../evaluate/iteration.js';
import { FieldSet, keyOf } from '../evaluate/literals.js';
import { readMember } from '../evaluate/members.js';
import type { Machine } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import { joinAll } from '../../domain/state/join.js';
import { mutate } from '../../domain/state/mutate.js';
import { itemInside, lengthOf, listOf, makeArray, someItems, stateOf } from '../../domain/values/arrays.js';
import {
  awaited,
  boolean,
  number,
  present,
  promise,
  SOME_BOOLEAN,
  SOME_STRING,
  string,
  UNDEFINED,
  unknown,
} from '../../domain/values/make.js';
import {
  anyField,
  loseField,
  makeObject,
  ownField,
  ownFields,
  setAnyField,
  setField,
} from '../../domain/values/objects.js';
import type { ArrayState, ObjectValue, Value } from '../../contract/value.js';
import { collect } from './array-callbacks.js';
import { argumentList } from './array-mutators.js';
import { argumentAt, type Builtin, type Method, nodeAt } from './builtin.js';
import { lengthFrom } from './typed-arrays.js';

/** The items of `Array.from(source, callback?)`. */
export function itemsFrom(...[m, call]: Parameters<Builtin>): ArrayState {
  const source = present(argumentAt(call, 0));
  const length = source.kind === 'object' && !source.isMap ? ownField(m, source, 'length') : undefined;
  const state = length
    ? { floor: nextSymbolId(), length: lengthFrom(m, length), element: UNDEFINED }
    : iterate(m, source, nodeAt(call, 0));
  if (call.args.length < 2) return state.items ? state : { ...state, escaped: false };
  return collect(m, lengthOf(state), argumentAt(call, 1), call, (index) => [
    itemInside(m, state, index),
    number(index),
  ]);
}

function listing(pick: (m: Machine, name: string, value: Value) => Value): Builtin {
  return (m, call) => {
    const source = present(argumentAt(call, 0));
    const fields = source.kind === 'object' && !source.isMap ? ownFields(m, source) : undefined;
    if (!fields || [...fields.values()].some(({ kind }) => kind === 'optional')) return undefined;

    return listOf(
      m,
      [...fields.keys()].map((name) => pick(m, name, readMember(m, source, name))),
    );
  };
}

const keys = listing((_, name) => string(name));

export const COLLECTION_FUNCTIONS: Readonly<Record<string, Builtin>> = {
  Array(m, call) {
    const first = argumentAt(call, 0);
    if (call.rest || call.args.length !== 1)
      return call.rest ? undefined : makeArray(m, argumentList(m, call), 'Array');
    if (sizeLike(first))
      return makeArray(m, { floor: nextSymbolId(), length: lengthFrom(m, first), element: undefined }, 'Array');
    return listOf(m, [first]);
  },
  'Array.from': (m, call) => makeArray(m, itemsFrom(m, call), 'Array'),
  'Array.of': (m, call) => makeArray(m, argumentList(m, call), 'Array'),
  'Array.isArray'(_, call) {
    const value = argumentAt(call, 0);
    if (value.kind === 'array') return boolean(value.type === undefined ? undefined : value.type === 'Array');
    return typeOf(value) === undefined ? SOME_BOOLEAN : boolean(false);
  },
  'Object.keys': (m, call) =>
    keys(m, call) ?? makeArray(m, { ...someItems('it is a key'), element: SOME_STRING }, 'Array'),
  'Object.values': listing((_m, _name, value) => value),
  'Object.entries': listing((m, name, value) => listOf(m, [string(name), value])),
  'Object.hasOwn': (m, call) => boolean(hasField(m, argumentAt(call, 0), argumentAt(call, 1))),
  'Object.freeze': (_, call) => argumentAt(call, 0),
  'Object.assign'(m, call) {
    const target = present(argumentAt(call, 0));
    if (target.kind !== 'object' || target.symbolic || call.rest) return undefined;
    const sources = new FieldSet(m);
    for (const { value } of call.args.slice(1)) sources.spread(value);
    const state = target.cell.content;
    if (sources.open) {
      mutate(m, target, { ...state, fields: new Map(), open: true });
      for (const field of state.fields.values()) escape(m, field);
    }
    for (const [name, value] of sources.fields) {
      if (value.kind === 'optional') loseField(m, target, name);
      setField(m, target, name, value);
    }
    return target;
  },
  Promise(m, call) {
    const executor = argumentAt(call, 0);
    const result = executor.kind === 'closure' ? resolvedBy(m, executor.node) : undefined;
    return result && (callUnknown(m, undefined, call), promise(result));
  },
  'Promise.resolve': (_, call) => promise(argumentAt(call, 0)),
  'Promise.all'(m, call) {
    const state = iterate(m, argumentAt(call, 0), nodeAt(call, 0));
    const settled = state.items
      ? { items: state.items.map(awaited) }
      : { ...state, element: state.element && awaited(state.element) };
    return promise(makeArray(m, settled, 'Array'));
  },
  'Promise.race'(m, call) {
    const { items } = iterate(m, argumentAt(call, 0), nodeAt(call, 0));
    return items?.length ? promise(joinAll(m, items.map(awaited))!) : undefined;
  },
  'Object.fromEntries'(m, call) {
    const fields = entriesOf(m, argumentAt(call, 0), keyOf);
    return fields && makeObject(m, { fields });
  },
  Map(m, call) {
    const fields = call.args.length === 0 ? new Map() : entriesOf(m, argumentAt(call, 0), entryName);
    return fields && makeObject(m, { fields }, { isMap: true });
  },
};

/** What a promise's executor resolves it with. That code runs whenever it likes. */
function resolvedBy(m: Machine, executor: TS.FunctionLikeDeclaration): Value | undefined {
  const [resolve] = executor.parameters;
  // A promise that can only be rejected, as one for a time limit is, adds nothing to a race.
  if (executor.parameters.length === 2 && m.project.flows.ofParameter(resolve!).length === 0) return UNDEFINED;
  const isWanted = resolve && (m.budget.hasTensors || m.purpose === 'values' || m.project.relevance.hasOwnOp(executor));
  const value = isWanted ? m.invariantAt({ place: m.project.places.resolution(resolve), path: [] }) : undefined;
  return value && awaited(value);
}

/** A list of pairs, if all their keys are known. */
function entriesOf(m: Machine, list: Value, nameOf: typeof keyOf): Map<string, Value> | undefined {
  const itemsIn = (value: Value): readonly Value[] | undefined =>
    value.kind === 'array' ? stateOf(m, value).items : undefined;
  const entries = itemsIn(list)
    ?.map(itemsIn)
    .map(([key, value = UNDEFINED] = []) => [key && nameOf(m, key), value] as const);
  return entries?.every(([name]) => name !== undefined) ? new Map(entries as [string, Value][]) : undefined;
}

function sizeLike(value: Value): boolean {
  return ['number', 'unknown'].includes(present(value).kind);
}

function entryName(m: Machine, key: Value): string | undefined {
  const name = keyOf(m, key);
  return name === undefined ? undefined : `${key.kind}:${name}`;
}

function entry(m: Machine, map: ObjectValue, key: Value): Value | undefined {
  const name = entryName(m, key);
  return name === undefined
    ? (anyField(m, map) ?? (ownFields(m, map)?.size === 0 ? UNDEFINED : undefined))
    : (ownField(m, map, name) ?? (map.cell.content.open ? unknown('it comes from a Map') : UNDEFINED));
}

export const MAP_METHODS: Readonly<Record<string, Method<ObjectValue>>> = {
  get: (m, map, call) => entry(m, map, argumentAt(call, 0)),
  values(m, map) {
    const entries = ownFields(m, map);
    return entries && [...entries.values()].every(({ kind }) => kind !== 'optional')
      ? listOf(m, [...entries.values()])
      : undefined;
  },
  has(m, map, call) {
    const value = entryName(m, argumentAt(call, 0)) === undefined ? undefined : entry(m, map, argumentAt(call, 0));
    return value && typeOf(value) ? boolean(value.kind !== 'undefined') : SOME_BOOLEAN;
  },
  set(m, map, call) {
    const name = entryName(m, argumentAt(call, 0));
    if (name === undefined) setAnyField(m, map, argumentAt(call, 1));
    else setField(m, map, name, argumentAt(call, 1));
    escape(m, argumentAt(call, 0));
    return map;
  },
};

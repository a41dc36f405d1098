import type { State } from '../state/state.js';
import { escape, ESCAPED } from '../state/escape.js';
import { joinAll, OBJECT } from '../state/join.js';
import { mutate } from '../state/mutate.js';
import { optional, unknown } from './make.js';
import { renew } from './renew.js';
import { refreshed, staleOf } from './stale.js';
import type { ObjectState, ObjectValue, Value } from '../../contract/value.js';

export function makeObject(
  m: State,
  state: ObjectState,
  traits?: Pick<ObjectValue, 'class' | 'isMap' | 'symbolic'>,
): ObjectValue {
  const cell = m.store.cell(OBJECT, state, traits?.symbolic ? 0 : undefined);
  return {
    kind: 'object',
    cell,
    class: traits?.class,
    isMap: traits?.isMap,
    symbolic: traits?.symbolic,
    mayBeSubclass: undefined,
  };
}

export function recordOf(m: State, fields: Readonly<Record<string, Value>>): ObjectValue {
  return makeObject(m, { fields: new Map(Object.entries(fields)) });
}

/** A field that the object itself is known to have. */
export function ownField(m: State, object: ObjectValue, name: string): Value | undefined {
  const { content, floor } = object.cell;
  if (content.lost?.has(name)) return unknown(ESCAPED);
  const stored = content.fields.get(name);
  if (!stored) return content.rest && optional(renew(m, content.rest, 0));
  if (floor !== undefined || !staleOf(stored)) return refreshed(m, renew(m, stored, floor));
  // Until other code runs again, each read gives the same value.
  const value = refreshed(m, stored);
  const now = object.cell.content;
  if (now.fields.get(name) === stored)
    m.store.write(object.cell, { ...now, fields: new Map(now.fields).set(name, value) });
  return value;
}

/** An object with more fields than this is not searched for what they have in common. */
const MAX_JOINED_FIELDS = 32;

/** What an object gives for a key that is not known, or is one of `names`. Undefined if nothing can be said. */
export function anyField(m: State, object: ObjectValue, names?: readonly string[]): Value | undefined {
  const { fields, open, lost, rest } = object.cell.content;
  const keys = names?.filter((name) => fields.has(name)) ?? [...fields.keys()];
  if (open || lost || object.class || keys.length > MAX_JOINED_FIELDS) return undefined;
  const values = [...keys.map((name) => ownField(m, object, name)!), ...(rest ? [renew(m, rest, 0)] : [])];
  const value = joinAll(m, values);
  return value && optional(value);
}

/** Every field, if the object is known to have no others. */
export function ownFields(m: State, object: ObjectValue): Map<string, Value> | undefined {
  const { fields, open, lost, rest } = object.cell.content;
  if (open || lost || rest) return undefined;
  // An object puts integer keys first, whatever order they were written in, and does not list private fields.
  const names = object.isMap ? [...fields.keys()] : Object.keys(Object.fromEntries(fields));
  const listed = object.class ? names.filter((name) => !name.startsWith('#')) : names;
  return new Map(listed.map((name) => [name, ownField(m, object, name)!]));
}

/** A larger object is a table of data, and copying it for each write would cost too much. */
const MAX_FIELDS = 256;

export function setField(m: State, object: ObjectValue, name: string, value: Value): void {
  const state = object.cell.content;
  if (state.fields.size > MAX_FIELDS) escape(m, object);
  if (state.lost?.has(name) || state.fields.size > MAX_FIELDS) return escape(m, value);
  // Only an instance's fields are still known once it has escaped, since their writers can be found by name.
  if (state.escaped && !object.class) return escape(m, value);
  mutate(m, object, { ...state, fields: new Map(state.fields).set(name, value) });
}

/** Stores a value under a key that is not known. */
export function setAnyField(m: State, object: ObjectValue, value: Value): void {
  const state = object.cell.content;
  if (state.open || state.lost || object.class || state.fields.size > MAX_JOINED_FIELDS) {
    for (const name of state.fields.keys()) loseField(m, object, name);
    return [object, value].forEach((lost) => escape(m, lost));
  }
  const either = (old: Value | undefined): Value => joinAll(m, old ? [old, value] : [value])!;
  const fields = new Map([...state.fields].map(([name, old]) => [name, either(old)]));
  mutate(m, object, { ...state, fields, rest: either(state.rest) });
}

/** Gives up one field for good, as code that is not followed may write it. */
export function loseField(m: State, object: ObjectValue, name: string): void {
  const state = object.cell.content;
  const old = state.fields.get(name);
  if (state.lost?.has(name)) return;
  const fields = new Map(state.fields);
  fields.delete(name);
  mutate(m, object, { ...state, fields, lost: new Set(state.lost).add(name) });
  if (old) escape(m, old);
}

import type TS from 'typescript';
import { isSetOnlyByConstruction, settleField } from '../../interpret/effects/fields.js';
import { taintAdded } from '../../interpret/effects/later-uses.js';
import type { Machine } from '../../interpret/machine.js';
import { escape, ESCAPED } from '../state/escape.js';
import { OBJECT } from '../state/join.js';
import { mutate } from '../state/mutate.js';
import { isNullish, unknown } from './make.js';
import { renew } from './renew.js';
import type { ObjectState, ObjectValue, Value } from './value.js';

export function makeObject(
  m: Machine,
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
    mayBeHeir: undefined,
  };
}

export function recordOf(m: Machine, fields: Readonly<Record<string, Value>>): ObjectValue {
  return makeObject(m, { fields: new Map(Object.entries(fields)) });
}

/** A field that the object itself is known to have. */
export function ownField(m: Machine, object: ObjectValue, name: string): Value | undefined {
  const { fields, lost } = object.cell.content;
  if (lost?.has(name)) return unknown(ESCAPED);
  const value = fields.get(name);
  return value && renew(m, value, object.cell.floor);
}

/** Every field, if the object is known to have no others. */
export function ownFields(m: Machine, object: ObjectValue): Map<string, Value> | undefined {
  const { fields, open, lost } = object.cell.content;
  if (open || lost) return undefined;
  // An object puts integer keys first, whatever order they were written in, and does not list private fields.
  const names = object.isMap ? [...fields.keys()] : Object.keys(Object.fromEntries(fields));
  const listed = object.class ? names.filter((name) => !name.startsWith('#')) : names;
  return new Map(listed.map((name) => [name, ownField(m, object, name)!]));
}

/** A larger object is a table of data, and copying it for each write would cost too much. */
const MAX_FIELDS = 256;

export function setField(m: Machine, object: ObjectValue, name: string, value: Value): void {
  const state = object.cell.content;
  if (state.fields.size > MAX_FIELDS) escape(m, object);
  if (state.lost?.has(name) || state.fields.size > MAX_FIELDS) return escape(m, value);
  if (state.escaped) {
    // It may be the `this` of the method being analysed, under another identity.
    if (object.class && !isSetOnlyByConstruction(m, object.class, name)) m.runUnknownCode();
    if (!settleField(m, object, name, value)) return;
  }
  const { fields, open, escaped, lost } = object.cell.content;
  mutate(m, object, { fields: new Map(fields).set(name, value), open, escaped, lost });
  taintAdded(m, object, [value]);
}

/** Gives up one field for good, as code that is not followed may write it. */
export function loseField(m: Machine, object: ObjectValue, name: string, write?: TS.Node): void {
  const state = object.cell.content;
  const old = state.fields.get(name);
  if (state.lost?.has(name) && (write || !state.lost.get(name))) return;
  const wasEmpty = !state.open && (!old || isNullish(old));
  const fields = new Map(state.fields);
  fields.delete(name);
  mutate(m, object, { ...state, fields, lost: new Map(state.lost).set(name, wasEmpty ? write : undefined) });
  if (old) escape(m, old);
}

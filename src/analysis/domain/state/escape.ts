import { freshSize, nextSymbolId } from '../../../shape/index.js';
import type { State } from './state.js';
import { heldValues } from '../values/arrays.js';
import { unknown } from '../values/make.js';
import { isGeneric } from '../values/scopes.js';
import { OpenShape } from '../../contract/open-shape.js';
import type {
  Cell,
  HeapValue,
  InstanceState,
  ObjectValue,
  ClassValue,
  ClosureValue,
  UnknownValue,
  Value,
} from '../../contract/value.js';

export const ESCAPED = 'code that is not followed may change it';

/** Whether anything that the analysis tracks of `value` can change. */
export function isMutable(value: Value): boolean {
  switch (value.kind) {
    case 'unknown':
    case 'object':
    case 'generator':
      return true;
    case 'closure':
      return !isGeneric(value.scope) || value.boundThis !== undefined;
    case 'class':
      return !isGeneric(value.scope) || (value.base !== undefined && isMutable(value.base));
    case 'array':
      return value.type === 'Array' || value.type === undefined;
    case 'tensor':
      return value.library.tensor.mutable === true;
    case 'instance':
      return value.type.mutable === true;
    case 'optional':
    case 'promise':
      return isMutable(value.value);
    case 'native':
      return value.captured?.some(isMutable) === true;
    default:
      return false;
  }
}

export function hasEscaped(value: Value): boolean {
  return 'cell' in value && (value.cell.content as { escaped?: boolean }).escaped === true;
}

/** A list that nothing is known of may have grown or shrunk. */
export function forgetLength({ views }: UnknownValue): void {
  if (!views) return;
  views.length = undefined;
  if (views.isList && !views.tensor) views.shape = undefined;
}

/** Two reads of an unknown value need not agree once it may have been changed. */
export function forgetViews(value: UnknownValue): void {
  const { views } = value;
  value.identity = undefined;
  value.isGiven = false;
  if (!views) return;
  const fields = views.fields;
  forgetLength(value);
  views.fields = undefined;
  if (views.tensor?.library.tensor.mutable) views.shape = views.tensor = views.typed = undefined;
  if (fields) for (const field of fields.values()) if (field.kind === 'unknown') forgetViews(field);
}

/** An item that is reached by an unknown index may be changed, and may be any of those that were read before. */
export function forgetItems({ views }: UnknownValue): void {
  views?.fields?.forEach((field, name) => field.kind === 'unknown' && /^\d/.test(name) && forgetViews(field));
}

function escapeCode(m: State, code: ClosureValue | ClassValue): void {
  if (code.escaped) return;
  code.escaped = true;
  m.escapedCode.push(code);
  const held = code.kind === 'closure' ? code.boundThis : code.base;
  if (held) escape(m, held);
}

function escapeObject(m: State, object: ObjectValue): void {
  const state = object.cell.content;
  // The fields of a method's `this` are places.
  if (object.symbolic || state.escaped) return;
  if (object.class) {
    m.store.write(object.cell, { ...state, open: true, escaped: true });
    m.escapedInstances.add(object);
    return escape(m, object.class);
  }
  m.store.write(object.cell, { fields: new Map(), open: true, escaped: true });
  for (const value of state.fields.values()) escape(m, value);
  if (state.rest) escape(m, state.rest);
}

export function weakened({ type, state }: InstanceState): InstanceState {
  return { type, state: state === undefined ? state : type.weaken?.(state), escaped: true };
}

/** Forgets what one heap value holds. */
export function havoc(m: State, value: HeapValue): void {
  if (!isMutable(value)) return;
  if (value.kind === 'object') escapeObject(m, value);
  else if (value.kind === 'instance') {
    if (!value.cell.content.escaped) m.store.write(value.cell, weakened(value.cell.content));
  } else if (value.kind === 'tensor')
    m.store.write(value.cell, { ...value.cell.content, shape: new OpenShape(ESCAPED) });
  else {
    const state = value.cell.content;
    if (!state.items && state.escaped) return;
    m.store.write(value.cell, { floor: nextSymbolId(), length: freshSize(), element: unknown(ESCAPED), escaped: true });
    for (const item of heldValues(state)) escape(m, item);
  }
}

/** The values that `value` was joined from or into, however indirectly. Any of them may be the same object. */
export function aliasesOf({ cell }: HeapValue): HeapValue[] {
  const cells = new Set<Cell<unknown>>([cell]);
  const aliases: HeapValue[] = [];
  const pending = cell.aliases?.slice() ?? [];
  for (let alias = pending.pop(); alias; alias = pending.pop()) {
    if (cells.has(alias.cell)) continue;
    cells.add(alias.cell);
    pending.push(...(alias.cell.aliases ?? []));
    aliases.push(alias);
  }
  return aliases;
}

/** Hands `value` to code that is not followed, which may keep it and change it at any time. */
export function escape(m: State, value: Value): void {
  m.lifetimes?.escaped(value);
  if (!isMutable(value)) return;
  switch (value.kind) {
    case 'unknown':
      return value.stale?.local ? escape(m, value.stale.local) : forgetViews(value);
    case 'optional':
    case 'promise':
      return escape(m, value.value);
    case 'generator':
      return escape(m, value.element);
    case 'closure':
    case 'class':
      return escapeCode(m, value);
    case 'native':
      return value.captured?.forEach((captured) => escape(m, captured));
    case 'array':
    case 'object':
    case 'tensor':
    case 'instance': {
      const before: unknown = value.cell.content;
      havoc(m, value);
      if (value.cell.aliases && value.cell.content !== before) for (const alias of aliasesOf(value)) havoc(m, alias);
    }
  }
}

import { freshSize, nextSymbolId } from '../../../shape/index.js';
import { exposeClass, exposeClosure } from '../../interpret/effects/exposure.js';
import { exposeFields, settleField } from '../../interpret/effects/fields.js';
import type { Machine } from '../../interpret/machine.js';
import { heldValues } from '../values/arrays.js';
import { unknown } from '../values/make.js';
import { OpenShape } from '../values/open-shape.js';
import type { HeapValue, InstanceState, ObjectValue, UnknownValue, Value } from '../values/value.js';
import type { Cell } from './store.js';

export const ESCAPED = 'code that is not followed may change it';

/** Whether anything that the analysis tracks of `value` can change. */
export function isMutable(value: Value): boolean {
  switch (value.kind) {
    case 'unknown':
    case 'object':
    case 'closure':
    case 'class':
    case 'generator':
      return true;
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
      return value.captured !== undefined;
    default:
      return false;
  }
}

export function hasEscaped(value: Value): boolean {
  return 'cell' in value && (value.cell.content as { escaped?: boolean }).escaped === true;
}

/** Two reads of an unknown value need not agree once it may have been changed. */
export function forgetViews(value: UnknownValue): void {
  const { views } = value;
  if (!views) return;
  const fields = views.fields;
  views.length = views.fields = undefined;
  if (views.tensor?.library.tensor.mutable) views.shape = views.tensor = views.typed = undefined;
  if (fields) for (const field of fields.values()) if (field.kind === 'unknown') forgetViews(field);
}

/** An item that is reached by an unknown index may be changed, and may be any of those that were read before. */
export function forgetItems({ views }: UnknownValue): void {
  views?.fields?.forEach((field, name) => field.kind === 'unknown' && /^\d/.test(name) && forgetViews(field));
}

function escapeObject(m: Machine, object: ObjectValue): void {
  const { fields, escaped, lost } = object.cell.content;
  if (object.symbolic) {
    exposeFields(m, object);
    return m.runUnknownCode();
  }
  if (escaped) return;
  const kept = new Map<string, Value>();
  m.store.write(object.cell, { fields: kept, open: true, escaped: true, lost });
  for (const [name, value] of fields) if (settleField(m, object, name, value)) kept.set(name, value);
  if (object.class) exposeClass(m, object.class);
}

export function weakened({ type, state }: InstanceState): InstanceState {
  return { type, state: state === undefined ? state : type.weaken?.(state), escaped: true };
}

/** Forgets what one heap value holds. */
export function blur(m: Machine, value: HeapValue): void {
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
export function escape(m: Machine, value: Value): void {
  if (!isMutable(value)) return;
  switch (value.kind) {
    case 'unknown':
      return forgetViews(value);
    case 'optional':
    case 'promise':
      return escape(m, value.value);
    case 'generator':
      return escape(m, value.element);
    case 'closure':
      return exposeClosure(m, value);
    case 'class':
      return exposeClass(m, value);
    case 'native':
      return value.captured?.forEach((captured) => escape(m, captured));
    case 'array':
    case 'object':
    case 'tensor':
    case 'instance': {
      const before: unknown = value.cell.content;
      blur(m, value);
      if (value.cell.aliases && value.cell.content !== before) for (const alias of aliasesOf(value)) blur(m, alias);
    }
  }
}

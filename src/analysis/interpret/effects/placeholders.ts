import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import { isNullish, present } from '../../domain/values/make.js';
import { constantOf } from '../../domain/values/numbers.js';
import { loseField } from '../../domain/values/objects.js';
import type { Value } from '../../domain/values/value.js';
import { selvesIn, taint } from './taint.js';

export function isPlaceholder(m: Machine, value: Value): boolean {
  if (value.kind === 'array') return value.cell.content.items?.length === 0;
  if (value.kind === 'object') return !value.class && value.cell.content.fields.size === 0;
  return isNullish(value) || constantOf(m, value) === 0;
}

const MAX_DEPTH = 4;

/**
 * Other files can change what a file exports: an empty or zero value is there to be replaced, and an object's methods
 * to be called. `follow` weighs what a method does to `this`.
 */
export function distrustPlaceholders(
  m: Machine,
  given: Value,
  follow: (value: Value, use: TS.Node) => void = (value, use) => taint(m, value, use),
  depth: number = 0,
): void {
  const value = present(given);
  if (
    isPlaceholder(m, value) ||
    value.kind === 'closure' ||
    (value.kind === 'object' && (value.class || depth > MAX_DEPTH))
  )
    return escape(m, value);
  if (value.kind !== 'object') return;
  for (const [name, field] of value.cell.content.fields) {
    for (const self of selvesIn(m, field)) follow(value, self);
    if (isPlaceholder(m, field)) loseField(m, value, name);
    else distrustPlaceholders(m, field, follow, depth + 1);
  }
}

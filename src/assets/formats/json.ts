// Checked access to parsed JSON of unknown form.
import type { Json, JsonObject, PortSize } from '../../analysis/index.js';
import { damaged, textOf } from '../bytes.js';
import { LIMITS, requireAtMost } from '../limits.js';

export function parseJson(bytes: Uint8Array): Json {
  try {
    return JSON.parse(textOf(bytes)) as Json;
  } catch {
    return damaged();
  }
}

export function isList(json: Json | undefined): json is readonly Json[] {
  return Array.isArray(json);
}

export function isObject(json: Json | undefined): json is JsonObject {
  return typeof json === 'object' && json !== null && !isList(json);
}

/** What lies at a path of names, if anything but null does. */
export function at(json: Json | undefined, ...names: string[]): Json | undefined {
  return names.reduce((owner, name) => (isObject(owner) ? (owner[name] ?? undefined) : undefined), json);
}

export function asList(json: Json | undefined): readonly Json[] {
  return isList(json) ? json : damaged();
}

export function asString(json: Json | undefined): string {
  return typeof json === 'string' ? json : damaged();
}

export function entriesOf(json: Json | undefined): [string, Json | undefined][] {
  return json === undefined ? [] : isObject(json) ? Object.entries(json) : damaged();
}

/** A list of sizes, in which null or a negative number is a free one. */
export function asShape(json: Json | undefined): PortSize[] {
  const sizes = asList(json);
  requireAtMost(sizes.length, LIMITS.axes, 'axes in a shape');
  return sizes.map((size) => {
    if (size !== null && !Number.isSafeInteger(size)) damaged();
    return typeof size === 'number' && size >= 0 ? size : null;
  });
}

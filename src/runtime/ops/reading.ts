import * as strict from '../../shape/strict/index.js';
import { collectIfGrown } from '../collection.js';
import type { DType, Nested, VecByDType } from '../types.js';
import { countOf, type Sizes, type View } from '../view.js';
import { contiguous } from './primitives.js';

// None of these is an async function: their checks throw at once, and `x` may be disposed as soon as they return.

/** The values as they are stored. */
export function download(x: View): Promise<Float32Array | Int32Array> {
  const bytes = x.shape.includes(0) ? Promise.resolve(new ArrayBuffer(0)) : x.storage.backend.read(contiguous(x));
  const values = bytes.then((buffer) => (x.dtype === 'float32' ? new Float32Array(buffer) : new Int32Array(buffer)));
  const collection = collectIfGrown(x.storage.backend);
  return collection ? values.finally(() => collection) : values;
}

export function toVec(x: View): Promise<VecByDType[DType]> {
  return download(x).then((values) => (x.dtype === 'bool' ? new Uint8Array(values) : values));
}

function nest<V>(values: readonly V[], [size, ...rest]: Sizes, start: number): Nested<V> {
  if (size === undefined) return values[start]!;
  if (rest.length === 0) return values.slice(start, start + size);
  return Array.from({ length: size }, (_, at) => nest(values, rest, start + at * countOf(rest)));
}

export function toArray(x: View): Promise<Nested<number | boolean>> {
  return download(x).then((values) =>
    nest<number | boolean>(x.dtype === 'bool' ? Array.from(values, Boolean) : Array.from(values), x.shape, 0),
  );
}

export function toScalar(x: View): Promise<number | boolean> {
  strict.requireSingleValue(x.shape);
  return download(x).then(([value]) => (x.dtype === 'bool' ? value === 1 : value!));
}

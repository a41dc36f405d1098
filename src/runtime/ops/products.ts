import * as strict from '../../shape/strict/index.js';
import { withTemporaries } from '../storage.js';
import { countOf, relabel, restride, type Sizes, slice, stretch, type View } from '../view.js';
import { dtypeOf, filled, map, mapInto, produce, reshaped } from './primitives.js';

/** The kernels sum in blocks, and add those up in turn. Past this depth that too would drift, so the halves are added. */
const MAX_DEPTH = 2 ** 16;

function multiplyInto(a: View, b: View, out: View): void {
  const { shape, storage } = out;
  const inner = b.shape[b.shape.length - 2]!;
  const columns = shape[shape.length - 1]!;
  if (inner > MAX_DEPTH) {
    const part = (from: number, depth: number): View =>
      multiply(slice(a, -1, from, depth), slice(b, -2, from, depth), shape);
    const half = inner >> 1;
    return withTemporaries(() => void mapInto('add', [part(0, half), part(half, inner - half)], out));
  }
  // One matrix on the right makes the whole batch a single, taller product.
  const rows = countOf(shape) / columns;
  const tall = countOf(b.shape) === inner * columns && restride(a, [rows, inner]);
  if (tall)
    storage.backend.matmul(
      tall,
      b.shape.length === 2 ? b : reshaped(b, [inner, columns]),
      relabel(out, [rows, columns]),
    );
  else storage.backend.matmul(stretch(a, shape.with(-1, inner)), stretch(b, shape.with(-2, inner)), out);
}

/** `a` times `b`, whose batch axes stretch to those of `shape`. */
export function multiply(a: View, b: View, shape: Sizes): View {
  const { backend } = a.storage;
  if (a.shape.at(-1) === 0) return filled(backend, a.dtype, shape, 0);
  return produce(backend, a.dtype, shape, (out) => multiplyInto(a, b, out));
}

export function matmul(a: View, b: View): View {
  dtypeOf('matmul', [a, b]);
  return multiply(a, b, strict.matmul(a.shape, b.shape) as Sizes);
}

export function linear(x: View, weight: View, bias: View | undefined): View {
  const dtype = dtypeOf('linear', [x, weight, bias]);
  const shape = strict.linear(x.shape, weight.shape, bias?.shape) as Sizes;
  const product = multiply(x, weight, shape);
  return bias ? map('add', [product, bias], dtype, shape) : product;
}

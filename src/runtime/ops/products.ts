import * as strict from '../../shape/strict/index.js';
import { numberArgument, optionsArgument } from '../arguments.js';
import type { DType } from '../types.js';
import { countOf, relabel, restride, type Sizes, stretch, type View } from '../view.js';
import { asRows, contiguous, filled, map, produce, reshaped } from './primitives.js';

/** The dtype of an op on these tensors, some of which may be left out. */
export function dtypeOf(op: strict.TypedOp, operands: readonly (View | undefined)[]): DType {
  return strict.resultDType(
    op,
    operands.flatMap((operand) => operand?.dtype ?? []),
  );
}

/** `a` times `b`, whose batch axes stretch to those of `shape`. */
export function multiply(a: View, b: View, shape: Sizes): View {
  const { backend } = a.storage;
  const [inner, columns] = b.shape.slice(-2) as [number, number];
  if (inner === 0) return filled(backend, a.dtype, shape, 0);
  return produce(backend, a.dtype, shape, (out) => {
    // One matrix on the right makes the whole batch a single, taller product.
    const rows = countOf(shape.slice(0, -1));
    const tall = countOf(b.shape.slice(0, -2)) === 1 && restride(a, [rows, inner]);
    if (tall) backend.matmul(tall, reshaped(b, [inner, columns]), relabel(out, [rows, columns]));
    else backend.matmul(stretch(a, shape.with(-1, inner)), stretch(b, shape.with(-2, inner)), out);
  });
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

export function layerNorm(x: View, gamma: View, beta: View, options: { readonly eps?: number } | undefined): View {
  const { backend } = x.storage;
  const eps = numberArgument('eps', optionsArgument(options, ['eps']).eps ?? 1e-5);
  const dtype = dtypeOf('layerNorm', [x, gamma, beta]);
  const shape = strict.layerNorm(x.shape, gamma.shape, beta.shape) as Sizes;
  return produce(backend, dtype, shape, (out) =>
    backend.layerNorm(asRows(x), contiguous(gamma), contiguous(beta), eps, out),
  );
}

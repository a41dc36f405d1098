import * as strict from '../../shape/strict/index.js';
import { type Backend, isView, type MapKernel, type Operand } from '../backend.js';
import type { DType } from '../types.js';
import { allocate, countOf, isContiguous, relabel, restride, type Sizes, stretch, type View } from '../view.js';

/** The dtype of an op on these tensors, some of which may be left out. */
export function dtypeOf(op: strict.TypedOp, operands: readonly (View | undefined)[]): DType {
  const dtypes: DType[] = [];
  for (const operand of operands) if (operand) dtypes.push(operand.dtype);
  return strict.resultDType(op, dtypes);
}

// The steps that ops are made of. They check nothing.

/** A new contiguous view, which `kernel` fills unless it is empty. */
export function produce(backend: Backend, dtype: DType, shape: Sizes, kernel: (out: View) => void): View {
  const out = allocate(backend, dtype, shape);
  if (!shape.includes(0)) kernel(out);
  return out;
}

export function upload(backend: Backend, dtype: DType, shape: Sizes, values: Float32Array | Int32Array): View {
  return produce(backend, dtype, shape, (out) => backend.write(values, out));
}

/** 0, 1, 2... in row-major order. */
export function positions(backend: Backend, shape: Sizes): View {
  return produce(backend, 'int32', shape, (out) => backend.sequence(out));
}

export function mapInto(kernel: MapKernel, inputs: readonly Operand[], out: View): View {
  if (out.shape.includes(0)) return out;
  const stretched = inputs.map((input) => (isView(input) ? stretch(input, out.shape) : input));
  out.storage.backend.map(kernel, stretched, out);
  return out;
}

/** At least one input is a view. */
export function map(kernel: MapKernel, inputs: readonly Operand[], dtype: DType, shape: Sizes): View {
  return mapInto(kernel, inputs, allocate(inputs.find(isView)!.storage.backend, dtype, shape));
}

export function filled(backend: Backend, dtype: DType, shape: Sizes, value: number): View {
  return mapInto('copy', [{ value, dtype }], allocate(backend, dtype, shape));
}

export function contiguous(x: View): View {
  return isContiguous(x) ? x : map('copy', [x], x.dtype, x.shape);
}

/** A view where possible, and otherwise a copy. */
export function reshaped(x: View, shape: Sizes): View {
  return restride(x, shape) ?? relabel(contiguous(x), shape);
}

/** Contiguous, as `[outer, length, inner]` with `axis` in the middle. */
export function aroundAxis(x: View, axis: number): View {
  const index = axis < 0 ? axis + x.shape.length : axis;
  return relabel(contiguous(x), [countOf(x.shape.slice(0, index)), x.shape[index]!, countOf(x.shape.slice(index + 1))]);
}

/** Contiguous, as `[rows, length]`. */
export function asRows(x: View): View {
  return relabel(contiguous(x), [countOf(x.shape.slice(0, -1)), x.shape[x.shape.length - 1]!]);
}

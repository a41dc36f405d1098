import type { Backend } from './backend.js';
import { Storage } from './storage.js';
import type { DType } from './types.js';

export type Sizes = readonly number[];

/** How the elements of a tensor lie in a storage. Strides and the offset count elements. */
export interface View<Memory = unknown> {
  readonly storage: Storage<Memory>;
  readonly dtype: DType;
  readonly shape: Sizes;
  readonly strides: Sizes;
  readonly offset: number;
}

// Each op calls these many times, and on small tensors they cost more than its kernel. So they use plain loops, and
// `laidOut` in place of a spread, which V8 runs many times slower.

export function laidOut<Memory>(x: View<Memory>, shape: Sizes, strides: Sizes, offset = x.offset): View<Memory> {
  return { storage: x.storage, dtype: x.dtype, shape, strides, offset };
}

export function countOf(shape: Sizes): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) count *= shape[axis]!;
  return count;
}

function contiguousStrides(shape: Sizes): number[] {
  const strides = new Array<number>(shape.length);
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]!) strides[axis] = stride;
  return strides;
}

export function allocate<Memory>(backend: Backend<Memory>, dtype: DType, shape: Sizes): View<Memory> {
  return { storage: new Storage(backend, countOf(shape)), dtype, shape, strides: contiguousStrides(shape), offset: 0 };
}

export function isContiguous({ shape, strides }: View): boolean {
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]!) {
    if (shape[axis] !== 1 && strides[axis] !== stride) return shape.includes(0);
  }
  return true;
}

/** A contiguous view under another shape with the same count. */
export function relabel<Memory>(x: View<Memory>, shape: Sizes): View<Memory> {
  return laidOut(x, shape, contiguousStrides(shape));
}

/** Repeats size-1 axes, and adds leading ones, without copying. */
export function stretch(x: View, shape: Sizes): View {
  if (x.shape === shape) return x;
  const added = shape.length - x.shape.length;
  const strides = new Array<number>(shape.length);
  for (let axis = 0; axis < shape.length; axis++) {
    strides[axis] = axis >= added && x.shape[axis - added] === shape[axis] ? x.strides[axis - added]! : 0;
  }
  return laidOut(x, shape, strides);
}

export function slice(x: View, axis: number, start: number, length: number): View {
  const index = axis < 0 ? axis + x.shape.length : axis;
  const shape = x.shape.slice();
  shape[index] = length;
  return laidOut(x, shape, x.strides, x.offset + start * x.strides[index]!);
}

export function reorder(x: View, axes: readonly number[]): View {
  const inOrder = (sizes: Sizes): Sizes => axes.map((axis) => sizes.at(axis)!);
  return laidOut(x, inOrder(x.shape), inOrder(x.strides));
}

function swapped(sizes: Sizes, a: number, b: number): Sizes {
  const result = sizes.slice();
  result[a] = sizes[b]!;
  result[b] = sizes[a]!;
  return result;
}

export function swap(x: View, a: number, b: number): View {
  const first = a < 0 ? a + x.shape.length : a;
  const second = b < 0 ? b + x.shape.length : b;
  return first === second ? x : laidOut(x, swapped(x.shape, first, second), swapped(x.strides, first, second));
}

/** An axis that several views walk together. */
export interface Axis {
  readonly size: number;
  /** One for each view. */
  readonly strides: Sizes;
}

/** The fewest axes that visit the same elements of every view in the same order. */
export function coalesce(shape: Sizes, stridesOfViews: readonly Sizes[]): Axis[] {
  const axes: Axis[] = [];
  for (let axis = 0; axis < shape.length; axis++) {
    const size = shape[axis]!;
    if (size === 1) continue;
    const outer = axes.length > 0 ? axes[axes.length - 1] : undefined;
    const strides = new Array<number>(stridesOfViews.length);
    let continues = outer !== undefined;
    for (let view = 0; view < strides.length; view++) {
      const all = stridesOfViews[view]!;
      strides[view] = axis < all.length ? all[axis]! : 0;
      continues &&= outer!.strides[view] === strides[view]! * size;
    }
    axes.push({ size: continues ? axes.pop()!.size * size : size, strides });
  }
  return axes;
}

/** `x` under another shape with the same count, if strides alone can express that. */
export function restride(x: View, shape: Sizes): View | undefined {
  if (isContiguous(x)) return relabel(x, shape);
  const runs = coalesce(x.shape, [x.strides]);
  const strides = shape.map(() => 0);
  let covered = 1;
  for (let axis = shape.length - 1; axis >= 0 && runs.length > 0; axis--) {
    const run = runs.at(-1)!;
    strides[axis] = run.strides[0]! * covered;
    covered *= shape[axis]!;
    if (run.size % covered !== 0) return undefined;
    if (covered < run.size) continue;
    runs.pop();
    covered = 1;
  }
  return laidOut(x, shape, strides);
}

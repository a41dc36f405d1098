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

export function countOf(shape: Sizes): number {
  return shape.reduce((count, size) => count * size, 1);
}

function contiguousStrides(shape: Sizes): number[] {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--) strides[axis - 1] = strides[axis]! * shape[axis]!;
  return strides;
}

export function allocate<Memory>(backend: Backend<Memory>, dtype: DType, shape: Sizes): View<Memory> {
  return { storage: new Storage(backend, countOf(shape)), dtype, shape, strides: contiguousStrides(shape), offset: 0 };
}

export function isContiguous({ shape, strides }: View): boolean {
  const wanted = contiguousStrides(shape);
  return shape.includes(0) || shape.every((size, axis) => size === 1 || strides[axis] === wanted[axis]);
}

/** A contiguous view under another shape with the same count. */
export function relabel<Memory>(x: View<Memory>, shape: Sizes): View<Memory> {
  return { ...x, shape, strides: contiguousStrides(shape) };
}

/** Repeats size-1 axes, and adds leading ones, without copying. */
export function stretch(x: View, shape: Sizes): View {
  const added = shape.length - x.shape.length;
  const strides = shape.map((size, axis) => (x.shape[axis - added] === size ? x.strides[axis - added]! : 0));
  return { ...x, shape, strides };
}

export function slice(x: View, axis: number, start: number, length: number): View {
  return { ...x, shape: x.shape.with(axis, length), offset: x.offset + start * x.strides.at(axis)! };
}

export function reorder(x: View, axes: readonly number[]): View {
  return { ...x, shape: axes.map((axis) => x.shape.at(axis)!), strides: axes.map((axis) => x.strides.at(axis)!) };
}

export function swap(x: View, a: number, b: number): View {
  const axes = [...x.shape.keys()];
  return reorder(x, axes.with(a, b).with(b, a));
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
  shape.forEach((size, axis) => {
    if (size === 1) return;
    const strides = stridesOfViews.map((all) => all[axis] ?? 0);
    const continues = axes.at(-1)?.strides.every((stride, view) => stride === strides[view]! * size);
    axes.push({ size: continues ? axes.pop()!.size * size : size, strides });
  });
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
  return { ...x, shape, strides };
}

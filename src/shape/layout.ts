import { add } from './arithmetic.js';
import { resolveAxes, resolveAxis } from './axes.js';
import { exceeds } from './compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from './facts.js';
import { fail } from './fault.js';
import { countOfAxes, formatShape, formatSize } from './format.js';
import type { Size } from './polynomial.js';
import { requireSizes } from './reshape.js';

export function insertAxis(shape: Shape, axis: number, size: Size = 1): Shape {
  return shape.toSpliced(resolveAxis(axis, shape.length + 1), 0, size);
}

/** Drops the given axes, which must have size 1. */
export function squeeze(shape: Shape, axes: readonly number[], facts: Facts = NO_FACTS): Shape {
  const dropped = resolveAxes(axes, shape.length);
  for (const axis of dropped) unify(shape[axis]!, 1, facts, () => `needs a size of 1 on axis ${axis}`);
  return shape.filter((_, axis) => !dropped.includes(axis));
}

export function permute(shape: Shape, axes: readonly number[]): Shape {
  if (axes.length !== shape.length) {
    fail('axis', `needs a tensor with ${countOfAxes(axes.length)} for the order ${formatShape(axes)}`);
  }
  const order = resolveAxes(axes, shape.length);
  if (new Set(order).size < order.length) fail('axis', `cannot use the order ${formatShape(axes)}: an axis repeats`);
  return order.map((axis) => shape[axis]!);
}

export function swapAxes(shape: Shape, a: number, b: number): Shape {
  const [first, second] = [resolveAxis(a, shape.length), resolveAxis(b, shape.length)];
  return shape.with(first, shape[second]!).with(second, shape[first]!);
}

/** Takes `length` entries of one axis from `start`, which counts from the front. */
export function narrow(shape: Shape, axis: number, start: Size, length: Size): Shape {
  const index = resolveAxis(axis, shape.length);
  const size = shape[index]!;
  if (exceeds(0, start) || exceeds(0, length) || exceeds(add(start, length), size)) {
    const range = `${formatSize(length)} from position ${formatSize(start)}`;
    fail('shape', `cannot take ${range} on axis ${index}, which has ${formatSize(size)}`);
  }
  return requireSizes(shape.with(index, length));
}

/** Replaces one axis by the axes of the indices that pick from it. */
export function gather(shape: Shape, indices: Shape, axis: number): Shape {
  return shape.toSpliced(resolveAxis(axis, shape.length), 1, ...indices);
}

/** Widens each axis by its `[before, after]` pair. */
export function pad(shape: Shape, widths: readonly (readonly [Size, Size])[]): Shape {
  if (widths.length !== shape.length) {
    fail('rank', `needs a tensor with ${countOfAxes(widths.length)}, one for each pair of widths`);
  }
  return requireSizes(shape.map((size, axis) => add(size, add(...widths[axis]!))));
}

import { ceil, subtract } from '../arithmetic.js';
import { exceeds } from '../compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import type { Size } from '../polynomial.js';
import { requireCount, requireSizes, reshape } from '../reshape.js';

/** `fromVec` and `fromSlice`: the shape that `count` values take. It may have one -1. */
export function fromData(count: Size, shape: Shape, facts: Facts = NO_FACTS): Shape {
  const mayHaveHole = shape.some((size) => size === -1 || typeof size !== 'number');
  return mayHaveHole ? reshape([count], shape, facts) : requireCount(count, shape, facts);
}

export function arange(start: Size, end: Size): Shape {
  if (exceeds(start, end)) fail('shape', `cannot count up from ${formatSize(start)} to ${formatSize(end)}`);
  return requireSizes([ceil(subtract(end, start))]);
}

/** `toScalar`. */
export function requireSingleValue(shape: Shape, facts: Facts = NO_FACTS): void {
  for (const size of shape) unify(size, 1, facts, () => 'needs a tensor with exactly one value');
}

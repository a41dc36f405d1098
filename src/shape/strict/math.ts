import { reduce, requireSameRank, resolveAxis } from '../axes.js';
import { broadcast } from '../broadcast.js';
import { exceeds } from '../compare.js';
import { type Facts, NO_FACTS, type Shape } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import { matmul as promotingMatmul } from '../matmul.js';
import type { Size } from '../polynomial.js';
import { requireAtLeast } from './operands.js';

export type Reduction = 'sum' | 'mean' | 'max' | 'min' | 'argmax';

/** Every binary op, `maskFill` and `where`: the shapes of the tensor operands, of which there is at least one. */
export function elementwise(shapes: readonly Shape[]): Shape {
  for (const shape of shapes) requireSameRank(shapes[0]!, shape);
  return shapes.reduce((common, shape) => broadcast(common, shape));
}

function requireCandidates(reduction: Reduction, sizes: Shape): void {
  if (reduction !== 'sum' && reduction !== 'mean' && sizes.includes(0)) fail('shape', 'cannot choose among no values');
}

/** `sum`, `mean`, `max` and `min`. */
export function reduceAll(reduction: Reduction, shape: Shape): Shape {
  requireCandidates(reduction, shape);
  return [1];
}

/** `sumDim`, `meanDim`, `maxDim`, `minDim` and `argmax`. */
export function reduceAxis(reduction: Reduction, shape: Shape, axis: number): Shape {
  requireCandidates(reduction, [shape[resolveAxis(axis, shape.length)]!]);
  return reduce(shape, [axis], true);
}

/** `softmax`, `logSoftmax` and `cumsum`. */
export function alongAxis(shape: Shape, axis: number): Shape {
  resolveAxis(axis, shape.length);
  return shape;
}

/** The shape of both the values and the indices. */
export function topk(shape: Shape, k: Size, axis: number): Shape {
  const size = shape[resolveAxis(axis, shape.length)]!;
  requireAtLeast('a k', k, 0);
  if (exceeds(k, size)) fail('shape', `cannot take the largest ${formatSize(k)} of ${formatSize(size)} values`);
  return shape.with(axis, k);
}

export function matmul(a: Shape, b: Shape, facts: Facts = NO_FACTS): Shape {
  requireSameRank(a, b);
  return promotingMatmul(a, b, facts);
}

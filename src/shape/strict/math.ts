import { reduce, requireSameRank, resolveAxis } from '../axes.js';
import { broadcast } from '../broadcast.js';
import { type Facts, NO_FACTS, type Shape } from '../facts.js';
import { fail } from '../fault.js';
import { matmul as promotingMatmul } from '../matmul.js';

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

/** `softmax` and `logSoftmax`. */
export function softmax(shape: Shape, axis: number): Shape {
  resolveAxis(axis, shape.length);
  return shape;
}

export function matmul(a: Shape, b: Shape, facts: Facts = NO_FACTS): Shape {
  requireSameRank(a, b);
  return promotingMatmul(a, b, facts);
}

import { add, divide, sum } from './arithmetic.js';
import { resolveAxis } from './axes.js';
import { neverDivisible } from './compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from './facts.js';
import { fail } from './fault.js';
import { formatShape, formatSize } from './format.js';
import { insertAxis } from './layout.js';
import type { Size } from './polynomial.js';
import { requireSizes } from './reshape.js';

function commonRank(shapes: readonly Shape[]): number {
  if (shapes.length === 0) fail('shape', 'needs at least one tensor');
  const rank = shapes[0]!.length;
  if (shapes.some((shape) => shape.length !== rank)) fail('rank', 'needs tensors with the same number of axes');
  return rank;
}

/** The one shape that all of `shapes` must have. */
export function unifyShapes(shapes: readonly Shape[], facts: Facts = NO_FACTS): Shape {
  commonRank(shapes);
  return shapes.reduce((common, shape) =>
    common.map((size, axis) => unify(size, shape[axis]!, facts, () => `needs equal sizes on axis ${axis}`)),
  );
}

export function concat(shapes: readonly Shape[], axis: number, facts: Facts = NO_FACTS): Shape {
  const joined = resolveAxis(axis, commonRank(shapes));
  return shapes.reduce((common, shape) =>
    common.map((size, index) =>
      index === joined
        ? add(size, shape[index]!)
        : unify(size, shape[index]!, facts, () => `needs equal sizes on axis ${index} to join along axis ${joined}`),
    ),
  );
}

export function stack(shapes: readonly Shape[], axis: number, facts: Facts = NO_FACTS): Shape {
  return insertAxis(unifyShapes(shapes, facts), axis, shapes.length);
}

/** The parts of one axis cut into the given sizes. */
export function split(shape: Shape, sizes: readonly Size[], axis: number, facts: Facts = NO_FACTS): Shape[] {
  const index = resolveAxis(axis, shape.length);
  const total = sum(requireSizes(sizes));
  unify(shape[index]!, total, facts, () => `needs ${formatSize(total)} on axis ${index} to cut ${formatShape(sizes)}`);
  return sizes.map((size) => shape.with(index, size));
}

/** The shape of each of `count` equal parts of one axis. */
export function splitEvenly(shape: Shape, count: Size, axis: number): Shape {
  const index = resolveAxis(axis, shape.length);
  if (typeof count === 'number' && neverDivisible(shape[index]!, count)) {
    fail('shape', `needs a multiple of ${count} on axis ${index}`);
  }
  return shape.with(index, divide(shape[index]!, count));
}

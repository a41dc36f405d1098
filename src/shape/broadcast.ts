import { stretch } from './arithmetic.js';
import { differs } from './compare.js';
import type { Shape } from './facts.js';
import { fail } from './fault.js';
import { formatShape, formatSize } from './format.js';

/** `shape` with leading axes of size 1, up to `rank`. */
export function promote(shape: Shape, rank: number): Shape {
  return shape.length >= rank ? shape : [...Array<number>(rank - shape.length).fill(1), ...shape];
}

/** Lines two shapes up at their last axes and stretches sizes of 1. Success proves no equality. */
export function broadcast(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  const right = promote(b, rank);
  return promote(a, rank).map((size, axis) => {
    const other = right[axis]!;
    if (differs(size, other) && differs(size, 1) && differs(other, 1)) {
      fail('shape', `needs sizes that are equal or 1 on axis ${axis} (${formatSize(size)} and ${formatSize(other)})`);
    }
    return stretch(size, other);
  });
}

/** Stretches `shape` to `target`, which does not stretch in return. */
export function broadcastTo(shape: Shape, target: Shape): Shape {
  if (shape.length > target.length) fail('rank', `cannot stretch to ${formatShape(target)}, which has fewer axes`);
  for (const [axis, size] of promote(shape, target.length).entries()) {
    if (differs(size, target[axis]!) && differs(size, 1)) {
      fail('shape', `cannot stretch ${formatShape(shape)} to ${formatShape(target)}: axis ${axis} is not 1`);
    }
  }
  return target;
}

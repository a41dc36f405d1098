import { add, subtract } from '../arithmetic.js';
import { requireRank, resolveAxis } from '../axes.js';
import { broadcastTo, promote } from '../broadcast.js';
import { atLeast, exceeds } from '../compare.js';
import { split as splitInto } from '../concat.js';
import { type Facts, NO_FACTS, type Shape } from '../facts.js';
import { fail } from '../fault.js';
import { countOfAxes, formatSize } from '../format.js';
import { gather as replaceAxis, narrow as narrowFromFront, pad as widen } from '../layout.js';
import { type Size, soleAtom, standIn } from '../polynomial.js';
import { requireSizes } from '../reshape.js';
import { requireWhole } from './operands.js';

// reshape, unsqueeze (insertAxis), squeeze, transpose (swapAxes), permute, cat (concat) and stack use the general rules.

export function unsqueezeTo(shape: Shape, rank: number): Shape {
  if (!Number.isInteger(rank) || rank < shape.length) {
    fail('rank', `cannot add axes to reach ${rank} from ${countOfAxes(shape.length)}`);
  }
  return promote(shape, rank);
}

/** A negative `start` counts from the back. */
export function narrow(shape: Shape, axis: number, start: Size, length: Size): Shape {
  const size = shape[resolveAxis(axis, shape.length)]!;
  requireWhole('the start', [start]);
  if (!exceeds(0, start)) return narrowFromFront(shape, axis, atLeast(start, 0) ? start : 0, length);
  return narrowFromFront(shape, axis, exceeds(0, add(size, start)) ? start : add(size, start), length);
}

/** `target` may add leading axes, and a -1 in it keeps the size of an axis that exists. */
export function expand(shape: Shape, target: Shape): Shape {
  const added = target.length - shape.length;
  const sizes = target.map((size, axis) => {
    if (axis < added) return size;
    if (size === -1) return shape[axis - added]!;
    const atom = soleAtom(size);
    return atom && !atom.operation && !atom.natural ? standIn(size) : size;
  });
  return broadcastTo(shape, requireSizes(sizes));
}

export function indexSelect(shape: Shape, indices: Shape, axis: number): Shape {
  requireRank(indices, 'indices', 1);
  return replaceAxis(shape, indices, axis);
}

export function gather(shape: Shape, indices: Shape, axis: number): Shape {
  requireRank(indices, 'indices', shape.length);
  const picked = resolveAxis(axis, shape.length);
  const wider = indices.findIndex((size, at) => at !== picked && exceeds(size, shape[at]!));
  if (wider >= 0) fail('shape', `needs indices that are no larger than the tensor on axis ${wider}`);
  return indices;
}

/** `tril` and `triu`. */
export function triangle(shape: Shape, diagonal: Size): Shape {
  requireRank(shape, 'a tensor', 2, Infinity);
  requireWhole('the diagonal', [diagonal]);
  return shape;
}

/**
 * `sizes` lists the parts, or is the size of every part but the last, which may be smaller.
 * The result is undefined where the number of parts rests on a symbol.
 */
export function split(shape: Shape, sizes: Shape | Size, axis: number, facts: Facts = NO_FACTS): Shape[] | undefined {
  if (Array.isArray(sizes)) return splitInto(shape, sizes, axis, facts);
  const size = shape[resolveAxis(axis, shape.length)]!;
  if (typeof sizes !== 'number') return undefined;
  if (!Number.isInteger(sizes) || sizes < 1) fail('shape', `cannot cut parts of ${sizes}`);
  if (typeof size !== 'number') return undefined;
  const count = Math.max(1, Math.ceil(size / sizes));
  const parts = Array.from({ length: count }, (_, part) => Math.min(sizes, size - part * sizes));
  return splitInto(shape, parts, axis, facts);
}

/** One `[before, after]` pair for each axis. A negative width crops. */
export function pad(shape: Shape, widths: readonly (readonly [Size, Size])[]): Shape {
  requireWhole('a width', widths.flat());
  const padded = widen(shape, widths);
  for (const [axis, pair] of widths.entries()) {
    const crop = pair.map((width) => subtract(0, width)).find((width) => exceeds(width, shape[axis]!));
    if (crop !== undefined) fail('shape', `cannot crop ${formatSize(crop)} from axis ${axis}`);
  }
  return padded;
}

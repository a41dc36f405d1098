import { type Arg, type Call, op } from '../../analysis/index.js';
import {
  add,
  atLeast,
  broadcast,
  countOfAxes,
  exceeds,
  fail,
  formatSize,
  freshSize,
  gather,
  product,
  requireSameRank,
  resolveAxis,
  type Shape,
  type Size,
  subtract,
} from '../../shape/index.js';
import { axisOf, shapeOf, sizesOf } from './arguments.js';
import { dtypeOf, requireIntegers } from './dtypes.js';
import { result, tracerOf, traitsOf } from './traits.js';

/** Where an index falls on an axis, if its sign is known. An axis is taken not to be empty, so `n - 1` is no -1. */
export function positionIn(size: Size, index: Size): Size | undefined {
  if (exceeds(0, index)) return add(size, index);
  return atLeast(index, -1) ? index : undefined;
}

/** Checks an array of indices into an axis of `size`, which jax-js does not do. */
export function checkIndices(call: Call, indices: Arg, size: Size): void {
  if (tracerOf(call) === 'jit') requireIntegers(call, indices, 'indices inside jit');
  if (indices.kind === 'tensor' && dtypeOf(indices) === 'bool') {
    call.fail('dtype', 'cannot select with a mask', {
      operands: [indices],
      advice: 'jax-js does not throw: it silently takes false and true for the indices 0 and 1. Use np.where.',
    });
  }
  const { range } = traitsOf(indices);
  if (!range) return;
  const [smallest, largest] = range;
  const stray = exceeds(0, smallest) ? smallest : exceeds(add(largest, 1), size) ? largest : undefined;
  if (stray === undefined) return;
  call.fail(
    'shape',
    `cannot use the index ${formatSize(stray)} in ${indices.label} on an axis of ${formatSize(size)}`,
    {
      operands: [],
      advice: 'jax-js does not check an array of indices, and silently gives wrong values.',
    },
  );
}

function checkedPosition(size: Size, index: Size, axis: number, last: Size): Size | undefined {
  const position = positionIn(size, index);
  if (position !== undefined && (exceeds(0, position) || exceeds(position, last))) {
    fail('shape', `cannot use position ${formatSize(index)} on axis ${axis}, which has ${formatSize(size)}`);
  }
  return position;
}

/** The length of `[]`, `[start]` or `[start, end]`. */
function rangeLength(call: Call, range: Arg, size: Size, axis: number): Size {
  const bounds = sizesOf(call, range);
  if (bounds.length > 2) fail('shape', `takes [start, end] with no step, not ${range.label}`);
  const [start, end] = [bounds[0] ?? 0, bounds[1] ?? size].map((index) => checkedPosition(size, index, axis, size));
  if (start === undefined || end === undefined) {
    const width = bounds.length === 2 ? subtract(bounds[1]!, bounds[0]!) : undefined;
    return typeof width === 'number' && width >= 0 ? width : freshSize();
  }
  if (exceeds(start, end)) fail('shape', `needs [start, end] in rising order on axis ${axis}, not ${range.label}`);
  return subtract(end, start);
}

const isNewAxis = (index: Arg): boolean => index.value.kind === 'null';

/** As in NumPy, the gathered axes stay in place only if no range lies between the arrays and numbers that index. */
function gatherAxes(kept: Shape, gathered: ReadonlyMap<number, Shape>, indices: readonly Arg[]): Shape {
  const advanced = indices.flatMap((index, at) => (index.kind === 'tensor' || index.kind === 'number' ? [at] : []));
  const adjacent = advanced.at(-1)! - advanced[0]! === advanced.length - 1;
  const others = kept.filter((_, axis) => !gathered.has(axis));
  return others.toSpliced(adjacent ? Math.min(...gathered.keys()) : 0, 0, ...[...gathered.values()].reduce(broadcast));
}

export const slice = op((call, x) => {
  const shape = x.shape();
  const indices = call.args.slice(1);
  const count = indices.filter((index) => !isNewAxis(index)).length;
  if (count > shape.length && indices.every((index) => index.kind !== 'unknown')) {
    const advice = 'Each argument indexes one axis; a range is written [start, end].';
    call.fail('rank', `needs an array with at least ${countOfAxes(count)}`, { operands: [x], advice });
  }
  const kept: Size[] = [];
  const gathered = new Map<number, Shape>();
  let axis = 0;
  for (const index of indices) {
    const size = shape[axis]!;
    if (isNewAxis(index)) kept.push(1);
    else if (index.kind === 'number') checkedPosition(size, index.size(), axis++, subtract(size, 1));
    else if (index.kind === 'array') kept.push(rangeLength(call, index, size, axis++));
    else if (index.kind === 'tensor') {
      checkIndices(call, index, size);
      gathered.set(kept.push(shape[axis++]!) - 1, index.shape());
    } else call.giveUp(`${index.label} may be an index or a range`);
  }
  kept.push(...shape.slice(axis));
  return result(call, gathered.size > 0 ? gatherAxes(kept, gathered, indices) : kept, dtypeOf(x));
});

export const indexing = {
  take: op((call, x, indices, axis) => {
    const shape = axis.kind === 'missing' ? [product(shapeOf(call, x))] : shapeOf(call, x);
    const index = axis.kind === 'missing' ? 0 : resolveAxis(axisOf(call, axis, 0), shape.length);
    checkIndices(call, indices, shape[index]!);
    return result(call, gather(shape, indices.shape(), index), dtypeOf(x));
  }),
  takeAlongAxis: op((call, x, indices, axis) => {
    const [shape, picks] = [x.shape(), indices.shape()];
    requireSameRank(shape, picks);
    const index = resolveAxis(axisOf(call, axis, -1), shape.length);
    checkIndices(call, indices, shape[index]!);
    return result(call, broadcast(shape.with(index, 1), picks), dtypeOf(x));
  }),
};

import { type Arg, type Call, type Op, op, type Value } from '../../analysis/index.js';
import {
  concat,
  fail,
  freshSize,
  insertAxis,
  multiply,
  product,
  requireRank,
  resolveAxis,
  type Shape,
  type Size,
  split,
  splitEvenly,
  stack,
  subtract,
} from '../../shape/index.js';
import { axisOf, failUnlisted, optionOf, shapeOf, sizeOf, sizesOf } from './arguments.js';
import { dtypeOf, promoted } from './dtypes.js';
import { positionIn } from './indexing.js';
import { type Dtype, result } from './traits.js';

/** Longer lists of equal parts are described by one item. */
const MAX_LISTED = 64;

interface Joint {
  readonly axis: number;
  /** The arrays get a new axis there. */
  readonly stacks?: boolean;
  /** Leading axes of size 1 that the result gains. */
  readonly leading?: number;
}

function joinedShape(call: Call, shapes: readonly Shape[], { axis, stacks }: Joint): Shape {
  return (stacks ? stack : concat)(shapes, axis, call.facts);
}

/** An op on a list of arrays. `choose` gets the number of axes of the first. */
function joining(choose: (call: Call, rank: number, axis: Arg) => Joint): Op {
  return op((call, list, axis) => {
    if (list.kind === 'tensor') failUnlisted(call, list, 'operands');
    const items = call.attempt(() => list.items());
    if (items?.length === 0) fail('shape', 'needs at least one array');
    const shapes = (items ?? [list.element()]).map((item) => shapeOf(call, item));
    const joint = choose(call, shapes[0]!.length, axis);
    let shape = joinedShape(call, shapes, joint);
    if (!items) {
      const index = resolveAxis(joint.axis, shape.length);
      const size = shape[index]!;
      shape = shape.with(index, typeof size === 'number' ? multiply(size, list.length()) : freshSize());
    }
    for (let added = 0; added < (joint.leading ?? 0); added++) shape = insertAxis(shape, 0);
    return result(call, shape, promoted(call, ...(items ?? [list.element()])));
  });
}

function equalParts(call: Call, count: Size, shape: Shape, dtype: Dtype): Value | Value[] {
  if (typeof count !== 'number' || count > MAX_LISTED) return call.array(count, result(call, shape, dtype));
  return Array.from({ length: count }, () => result(call, shape, dtype));
}

function cut(call: Call, x: Arg, shape: Shape, at: Arg, axis: number): Value | Value[] {
  const size = shape[resolveAxis(axis, shape.length)]!;
  if (at.kind !== 'array') {
    if (at.kind === 'unknown') call.giveUp(`${at.label} may be a count or a list`);
    const count = sizeOf(call, at);
    return equalParts(call, count, splitEvenly(shape, count, axis), dtypeOf(x));
  }
  const bounds = [0, ...sizesOf(call, at).map((index) => positionIn(size, index) ?? freshSize()), size];
  const sizes = bounds.slice(1).map((end, index) => subtract(end, bounds[index]!));
  const advice = `${at.label} must list rising positions to cut at, not the sizes of the parts.`;
  const parts = call.amend(
    () => split(shape, sizes, axis),
    () => ({ text: `cannot cut axis ${axis} there`, advice }),
  );
  return parts.map((part) => result(call, part, dtypeOf(x)));
}

function splitting(choose: (call: Call, shape: Shape, axis: Arg) => number): Op {
  return op(
    (call, x, at, axis) => {
      const shape = shapeOf(call, x);
      return cut(call, x, shape, at, choose(call, shape, axis));
    },
    { fallback: 'unknown' },
  );
}

export const unstack = op(
  (call, x, axis) => {
    const shape = shapeOf(call, x);
    requireRank(shape, 'an array', 1, Infinity);
    const index = resolveAxis(axisOf(call, axis, 0), shape.length);
    return equalParts(call, shape[index]!, shape.toSpliced(index, 1), dtypeOf(x));
  },
  { fallback: 'unknown' },
);

export const joins = {
  concatenate: joining((call, _, axis) => ({ axis: axisOf(call, axis, 0) })),
  stack: joining((call, _, axis) => ({ axis: axisOf(call, axis, 0), stacks: true })),
  hstack: joining((_, rank) => ({ axis: rank > 1 ? 1 : 0, stacks: rank === 0 })),
  vstack: joining((call, rank) => (rank === 0 ? call.giveUp('it stacks scalars') : { axis: 0, stacks: rank === 1 })),
  dstack: joining((_, rank) => ({ axis: Math.min(rank, 2), stacks: rank <= 2, leading: 2 - rank })),
  columnStack: joining((_, rank) => ({ axis: Math.min(rank, 1), stacks: rank <= 1, leading: 1 - rank })),
  append: op((call, x, values, axis) => {
    const shapes = [x, values].map((operand) => operand.shape());
    const parts = axis.kind === 'missing' ? shapes.map((shape) => [product(shape)]) : shapes;
    return result(call, concat(parts, axis.or(0).number(), call.facts), promoted(call, x, values));
  }),

  split: splitting((call, _, axis) => axisOf(call, axis, 0)),
  vsplit: splitting(() => 0),
  hsplit: splitting((_, shape) => (shape.length > 1 ? 1 : 0)),
  dsplit: splitting(() => 2),
  arraySplit: op(
    (call, x, at, axis) => {
      const shape = shapeOf(call, x);
      const index = resolveAxis(axisOf(call, axis, 0), shape.length);
      if (at.kind === 'array') return cut(call, x, shape, at, index);
      const [size, count] = [shape[index]!, at.number()];
      if (count > MAX_LISTED) call.giveUp('there are many parts');
      return Array.from({ length: count }, (_, part) => {
        const length = typeof size === 'number' ? Math.floor((size + count - 1 - part) / count) : freshSize();
        return result(call, shape.with(index, length), dtypeOf(x));
      });
    },
    { fallback: 'unknown' },
  ),
  unstack,
  meshgrid: op(
    (call, list, options) => {
      if (list.kind === 'tensor') failUnlisted(call, list, 'operands');
      const items = list.items();
      const sizes = items.map((item) => {
        const shape = shapeOf(call, item);
        requireRank(shape, 'arrays', 1);
        return shape[0]!;
      });
      const swaps = sizes.length > 1 && optionOf(call, options, 'indexing').or('xy').string() === 'xy';
      const shape = swaps ? [sizes[1]!, sizes[0]!, ...sizes.slice(2)] : sizes;
      return items.map((item) => result(call, shape, dtypeOf(item)));
    },
    { fallback: 'unknown' },
  ),
};

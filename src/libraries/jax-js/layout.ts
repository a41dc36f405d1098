import { type Arg, type Call, type Op, op, type Value } from '../../analysis/index.js';
import {
  add,
  broadcast,
  broadcastTo,
  differs,
  exceeds,
  fail,
  freshSize,
  multiply,
  pad,
  permute,
  product,
  promote,
  requireRank,
  requireSizes,
  reshape,
  resolveAxis,
  same,
  type Shape,
  type Size,
  squeeze,
  subtract,
  swapAxes,
} from '../../shape/index.js';
import { axesOf, axisOf, failUnlisted, shapeArgument, shapeOf, sizeOf, sizesOf } from './arguments.js';
import { dtypeOf } from './dtypes.js';
import { each } from './elementwise.js';
import { result } from './traits.js';

type Arrangement = (call: Call, shape: Shape, ...args: Arg[]) => Shape;

/** An op that keeps the dtype, and takes up to three more arguments. */
function arranging(arrange: Arrangement): Op {
  return op((call, x, a, b, c) => result(call, arrange(call, shapeOf(call, x), a, b, c), dtypeOf(x)));
}

/** The smaller of two sizes. */
export function smaller(a: Size, b: Size): Size {
  if (same(a, b) || exceeds(b, a)) return a;
  return exceeds(a, b) ? b : freshSize();
}

const reshapeOp = op((call, x, target, extra): Value => {
  if (target.kind === 'number' && extra.kind === 'number') {
    const harm = 'jax-js reads only the first, and does not throw if that fits.';
    failUnlisted(call, target, 'sizes', harm);
  }
  const sizes = target.kind === 'tensor' ? [sizeOf(call, target)] : sizesOf(call, target.asList());
  return result(call, reshape(shapeOf(call, x), sizes, call.facts), dtypeOf(x));
});

const transpose = arranging((call, shape, order) => {
  if (order.kind === 'missing') return shape.toReversed();
  if (order.kind !== 'number') return permute(shape, order.numbers());
  // A first axis of 0 reads as no order at all, which happens to be what `transpose(0, 1)` means for a matrix.
  const ignored = order.number() === 0;
  if (ignored && shape.length <= 2) return shape.toReversed();
  return failUnlisted(call, order, 'axes', ignored ? 'jax-js does not throw: it reverses all the axes.' : undefined);
});

const flatten = arranging((call, shape, start) => {
  const from = start.kind === 'number' && shape.length > 1 ? call.attempt(() => start.number()) : undefined;
  if (from !== undefined && from !== 0 && from !== -shape.length) {
    const advice = 'jax-js does not throw: it joins all the axes. Use reshape to keep some.';
    call.report('silent', `ignores the axis ${from}`, { advice });
  }
  return [product(shape)];
});

export const diagonalShape: Arrangement = (call, shape, offset, first, second) => {
  const shift = offset.or(0).number();
  const axes = axesOf(call, call.arg([axisOf(call, first, 0), axisOf(call, second, 1)]), shape.length);
  const [rows, columns] = (shift < 0 ? axes.toReversed() : axes).map((axis) => shape[axis]!) as [Size, Size];
  if (exceeds(Math.abs(shift) + 1, columns)) fail('shape', `has no diagonal at offset ${shift}`);
  return [...shape.filter((_, axis) => !axes.includes(axis)), smaller(rows, subtract(columns, Math.abs(shift)))];
};

function diag(call: Call, shape: Shape, offset: Arg): Shape {
  requireRank(shape, 'an array', 1, 2);
  if (shape.length === 2) return diagonalShape(call, shape, offset, call.arg(0), call.arg(1));
  const side = add(shape[0]!, Math.abs(offset.or(0).number()));
  return [side, side];
}

function padWidths(call: Call, rank: number, width: Arg): [Size, Size][] {
  const pair = (arg: Arg): [Size, Size] => {
    const sizes = requireSizes(sizesOf(call, arg));
    return sizes.length === 2 ? (sizes as [Size, Size]) : fail('shape', 'needs widths as [before, after] pairs');
  };
  const everywhere = (widths: [Size, Size]): [Size, Size][] => Array.from({ length: rank }, () => widths);
  if (width.kind === 'number') return everywhere(pair(call.arg([width.value, width.value])));
  if (width.kind === 'object') {
    const widths = everywhere([0, 0]);
    for (const key of width.keys()) widths[resolveAxis(Number(key), rank)] = pair(width.get(key));
    return widths;
  }
  const items = width.items();
  if (items.some((item) => item.kind === 'number')) return everywhere(pair(width));
  return items.length === 1 ? everywhere(pair(items[0]!)) : items.map(pair);
}

function checkingAxes(call: Call, shape: Shape, axis: Arg): Shape {
  axesOf(call, axis, shape.length);
  return shape;
}

const triangle = op((call, x) => {
  const shape = shapeOf(call, x);
  requireRank(shape, 'an array', 2, Infinity);
  return result(call, shape, dtypeOf(x));
});

export const layoutMethods = {
  ...each('flatten ravel', flatten),
  reshape: reshapeOp,
  transpose,
  diagonal: arranging(diagonalShape),
};

const matrixTranspose = arranging((_, shape) => {
  requireRank(shape, 'an array', 2, Infinity);
  return swapAxes(shape, -2, -1);
});

export const layout = {
  ...each('permuteDims transpose', transpose),
  ...each('tril triu', triangle),
  reshape: reshapeOp,
  ravel: flatten,
  matrixTranspose,
  diagonal: layoutMethods.diagonal,
  diag: arranging(diag),
  diagflat: arranging((call, shape, offset) => diag(call, [product(shape)], offset)),
  swapaxes: arranging((_, shape, a, b) => swapAxes(shape, a.number(), b.number())),
  moveaxis: arranging((_, shape, source, destination) => {
    const from = resolveAxis(source.number(), shape.length);
    return shape.toSpliced(from, 1).toSpliced(resolveAxis(destination.number(), shape.length), 0, shape[from]!);
  }),
  squeeze: arranging((call, shape, axis) => {
    if (axis.kind !== 'missing') return squeeze(shape, axis.asList().numbers(), call.facts);
    if (shape.some((size) => size !== 1 && !differs(size, 1))) call.giveUp('a size may be 1');
    return shape.filter((size) => size !== 1);
  }),
  expandDims: arranging((call, shape, axis) => {
    if (axis.kind === 'missing') fail('axis', 'needs an axis');
    const axes = axesOf(call, axis, shape.length + axis.asList().items().length);
    return axes.toSorted((a, b) => a - b).reduce((grown, index) => grown.toSpliced(index, 0, 1), shape);
  }),
  flip: arranging(checkingAxes),
  flipud: arranging((call, shape) => checkingAxes(call, shape, call.arg(0))),
  fliplr: arranging((call, shape) => checkingAxes(call, shape, call.arg(1))),
  roll: arranging((call, shape, _shift, axis) => checkingAxes(call, shape, axis)),
  rot90: arranging((call, shape, turns, plane) => {
    const [a, b, ...others] = axesOf(call, plane.or([0, 1]), shape.length);
    if (a === undefined || b === undefined || others.length > 0) fail('axis', 'needs two axes');
    return turns.or(1).number() % 2 === 0 ? shape : swapAxes(shape, a, b);
  }),
  pad: arranging((call, shape, width) => pad(shape, padWidths(call, shape.length, width))),
  repeat: arranging((call, shape, repeats, axis) => {
    const source = axis.kind === 'missing' ? [product(shape)] : shape;
    const index = resolveAxis(axisOf(call, axis, 0), source.length);
    return source.with(index, multiply(source[index]!, requireSizes([sizeOf(call, repeats)])[0]!));
  }),
  tile: arranging((call, shape, repeats) => {
    const counts = promote(requireSizes(sizesOf(call, repeats.asList())), shape.length);
    return promote(shape, counts.length).map((size, axis) => multiply(size, counts[axis]!));
  }),
  broadcastTo: arranging((call, shape, target) => broadcastTo(shape, shapeArgument(call, target))),
  broadcastShapes: op((call) => call.args.map((shape): Shape => shape.sizes()).reduce(broadcast, []), {
    fallback: 'unknown',
  }),
  broadcastArrays: op(
    (call) => {
      const shape = call.args.map((x) => shapeOf(call, x)).reduce(broadcast, []);
      return call.args.map((x) => result(call, shape, dtypeOf(x)));
    },
    { fallback: 'unknown' },
  ),
};

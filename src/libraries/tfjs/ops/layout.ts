import {
  type Arg,
  type Call,
  isOpen,
  op,
  type Op,
  OpenShape,
  type Ops,
  type TensorShape,
} from '../../../analysis/index.js';
import {
  add,
  broadcastTo,
  countOfAxes,
  differs,
  divide,
  exceeds,
  formatShape,
  formatSize,
  freshSize,
  insertAxis,
  mayBeHole,
  multiply,
  neverDivisible,
  pad,
  permute,
  product,
  requireSizes,
  reshape,
  resolveAxes,
  type Shape,
  type Size,
  squeeze,
  subtract,
} from '../../../shape/index.js';
import {
  openShapeIn,
  ranked,
  readAxes,
  readChoice,
  readPairs,
  readShape,
  readSize,
  readSizes,
  requireLength,
} from '../arguments.js';
import { type ShapeRule, tensorOp } from '../builders.js';
import { dtypeOf, numeric, only, readAs } from '../dtypes.js';

/** An op that moves values of any dtype. */
export const moves = (shape: ShapeRule): Op => tensorOp(dtypeOf, shape);

/** `[...x.shape, -1]` says nothing of its last size. */
function withoutHoles(shape: OpenShape): OpenShape {
  const isHole = (size: Size): boolean => size === -1 || mayBeHole(size);
  if (![...shape.front, ...shape.back].some(isHole)) return shape;
  const fill = (sizes: Shape): Size[] =>
    sizes.slice(0, shape.minRank).map((size) => (isHole(size) ? freshSize() : size));
  return new OpenShape(shape.reason, { front: fill(shape.front), back: fill(shape.back).reverse() });
}

export function reshaped(call: Call, x: Arg, sizes: Arg): TensorShape {
  const open = openShapeIn(call, sizes);
  if (open) return withoutHoles(open);
  const target = readSizes(call, sizes);
  return reshape(x.shape(), target, call.facts);
}

function squeezed(call: Call, x: Arg, axis: Arg): TensorShape {
  const axes = axis.kind === 'missing' ? [] : readAxes(axis);
  if (axes.length > 0) return squeeze(x.shape(), axes, call.facts);
  const shape = x.anyShape();
  const reason = 'squeeze drops any axis that happens to be 1';
  if (isOpen(shape)) return new OpenShape(reason);
  const kept = shape.filter((size) => size !== 1);
  const mayGo = (size: Size): boolean => !differs(size, 1);
  if (!kept.some(mayGo)) return kept;
  const [front, back] = [kept.slice(0, kept.findIndex(mayGo)), kept.slice(kept.findLastIndex(mayGo) + 1)];
  return new OpenShape(reason, { front, back, minRank: kept.filter((size) => !mayGo(size)).length });
}

function transposed(call: Call, x: Arg, order: Arg): Shape {
  if (order.kind === 'missing') return x.shape().toReversed();
  if (order.kind === 'number') {
    call.fail('axis', 'needs the order of all the axes in one array', { advice: 'It does not swap two axes.' });
  }
  const axes = order.numbers();
  if (axes.some((axis) => axis < 0)) call.fail('axis', `cannot use negative axes in the order ${formatShape(axes)}`);
  return permute(x.shape(), axes);
}

function reversed(call: Call, x: Arg, axis: Arg): TensorShape {
  const axes = axis.kind === 'missing' ? undefined : call.attempt(() => readAxes(axis));
  if (!axes) return x.anyShape();
  resolveAxes(axes, x.shape().length);
  return x.shape();
}

const reverseOfRank = (rank: number): Op =>
  tensorOp(numeric, (call, x, axis) => {
    const shape = ranked(call, x, 'a tensor', rank);
    if (rank > 1) reversed(call, x, axis);
    return shape;
  });

function tiled(call: Call, x: Arg, repeats: Arg): Shape {
  const counts = readSizes(call, repeats);
  const shape = x.shape();
  if (shape.length !== counts.length) {
    call.fail('rank', `needs a tensor with ${countOfAxes(counts.length)}, one for each of ${formatShape(counts)}`);
  }
  return requireSizes(shape.map((size, axis) => multiply(size, counts[axis]!)));
}

function padded(call: Call, x: Arg, widths: Arg): Shape {
  const pairs = readPairs(call, widths);
  return pad(ranked(call, x, 'a tensor', 1, Infinity), pairs);
}

const padOfRank = (rank: number): Op =>
  tensorOp(numeric, (call, x, widths) => {
    requireLength(call, widths, rank, 'pairs of widths');
    return padded(call, x, widths);
  });

function mirrorPadded(call: Call, x: Arg, widths: Arg, mode: Arg): Shape {
  const result = padded(call, x, widths);
  const skipsEdge = call.attempt(() => readChoice(call, mode.or(''), 'mode', 'reflect', 'symmetric')) === 'reflect';
  for (const [axis, pair] of readPairs(call, widths).entries()) {
    const room = subtract(x.shape()[axis]!, skipsEdge ? 1 : 0);
    if (pair.some((width) => exceeds(0, width) || exceeds(width, room))) {
      call.fail('shape', `can mirror only from 0 to ${formatSize(room)} on axis ${axis}, not ${formatShape(pair)}`);
    }
  }
  return result;
}

function divided(call: Call, size: Size, divisor: Size, axis: number): Size {
  if (typeof divisor === 'number' && neverDivisible(size, divisor)) {
    call.fail('shape', `needs a multiple of ${divisor} on axis ${axis}, not ${formatSize(size)}`);
  }
  return divide(size, divisor);
}

/** Reads the arguments that `batchToSpaceND` and `spaceToBatchND` share. `edges` has the sum of each pair. */
function readBlocks(call: Call, x: Arg, blockShape: Arg, pairs: Arg): { shape: Shape; blocks: Shape; edges: Shape } {
  const blocks = readSizes(call, blockShape);
  const shape = ranked(call, x, 'a tensor', blocks.length + 1, Infinity);
  requireLength(call, pairs, blocks.length, 'pairs, one for each size of the block');
  return { shape, blocks, edges: readPairs(call, pairs).map((pair) => add(...pair)) };
}

function batchToSpace(call: Call, x: Arg, blockShape: Arg, crops: Arg): Shape {
  const { shape, blocks, edges } = readBlocks(call, x, blockShape, crops);
  const space = blocks.map((block, index) => subtract(multiply(shape[index + 1]!, block), edges[index]!));
  return [divided(call, shape[0]!, product(blocks), 0), ...requireSizes(space), ...shape.slice(blocks.length + 1)];
}

function spaceToBatch(call: Call, x: Arg, blockShape: Arg, paddings: Arg): Shape {
  const { shape, blocks, edges } = readBlocks(call, x, blockShape, paddings);
  const space = blocks.map((block, index) => divided(call, add(shape[index + 1]!, edges[index]!), block, index + 1));
  return [multiply(shape[0]!, product(blocks)), ...space, ...shape.slice(blocks.length + 1)];
}

function depthToSpace(call: Call, x: Arg, blockSize: Arg, format: Arg): Shape {
  const depthAxis = readChoice(call, format, 'data format', 'NHWC', 'NCHW') === 'NHWC' ? 3 : 1;
  const block = readSize(call, blockSize, 'its block size', 2);
  return ranked(call, x, 'images', 4).map((size, axis) => {
    if (axis === 0) return size;
    return axis === depthAxis ? divided(call, size, multiply(block, block), axis) : multiply(size, block);
  });
}

function stretched(call: Call, x: Arg, sizes: Arg): TensorShape {
  const target = readShape(call, sizes);
  return isOpen(target) ? target : broadcastTo(x.shape(), target);
}

export const layout = {
  reshape: moves(reshaped),
  expandDims: moves((_call, x, axis) => insertAxis(x.shape(), axis.or(0).number())),
  squeeze: moves(squeezed),
  transpose: tensorOp(numeric, transposed),
  reverse: tensorOp(numeric, reversed),
  reverse1d: reverseOfRank(1),
  reverse2d: reverseOfRank(2),
  reverse3d: reverseOfRank(3),
  reverse4d: reverseOfRank(4),
  tile: moves(tiled),
  broadcastTo: tensorOp(numeric, stretched),
  broadcastArgs: op((call, a, b) => {
    const [left, right] = [a, b].map((sizes) => ranked(call, sizes, 'lists of sizes', 1)[0]!) as [Size, Size];
    const length = typeof left === 'number' && typeof right === 'number' ? Math.max(left, right) : freshSize();
    return call.tensor([length], readAs(call, a, 'int32') && readAs(call, b, 'int32'));
  }),
  pad: tensorOp(numeric, padded),
  pad1d: tensorOp(numeric, (call, x, widths) => pad(x.shape(), [readSizes(call, widths, 2) as [Size, Size]])),
  pad2d: padOfRank(2),
  pad3d: padOfRank(3),
  pad4d: padOfRank(4),
  mirrorPad: tensorOp(numeric, mirrorPadded),
  batchToSpaceND: tensorOp(numeric, batchToSpace),
  spaceToBatchND: tensorOp(numeric, spaceToBatch),
  depthToSpace: tensorOp(only('float32'), depthToSpace),
} satisfies Ops;

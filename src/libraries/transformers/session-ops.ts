import { type Arg, type Call, op, type Op, type Table } from '../../analysis/index.js';
import {
  atLeast,
  ceil,
  divide,
  freshSize,
  matmul,
  requireRank,
  requireSizes,
  resolveAxis,
  type Shape,
  type Size,
  subtract,
} from '../../shape/index.js';
import { multiplyMatrices } from '../common/matmul.js';
import { requireFloat32 } from './dtypes.js';
import { clampBound } from './indexing.js';
import { requireTensor } from './operands.js';

type Rule = (call: Call, x: Arg, a: Arg, b: Arg, c: Arg, d: Arg) => Shape;

/** An op that runs as a small ONNX model: it is asynchronous, and takes only float32. */
function sessionOp(rule: Rule): Op {
  return op(
    (call, x, a, b, c, d) => {
      requireTensor(call, x);
      requireFloat32(call, x);
      const shape = call.attempt(() => rule(call, x, a, b, c, d));
      return call.promise(call.tensor(shape, 'float32'));
    },
    { fallback: (call) => call.promise(call.tensor(undefined)) },
  );
}

/** As in NumPy, a vector is a row on the left and a column on the right. */
const product: Rule = (call, a, b) => {
  requireTensor(call, b);
  requireFloat32(call, b);
  requireRank(a.shape(), 'operands', 1, Infinity);
  requireRank(b.shape(), 'operands', 1, Infinity);
  const [left, right] = [a.shape(), b.shape()];
  if (left.length > 1 && right.length > 1) return multiplyMatrices(call, a, b);
  const result = matmul(left.length > 1 ? left : [1, ...left], right.length > 1 ? right : [...right, 1], call.facts);
  return [...result.slice(0, -2), ...left.slice(-2, -1), ...(right.length > 1 ? right.slice(-1) : [])];
};

const interpolate4d: Rule = (call, x, options) => {
  const shape = x.shape();
  requireRank(shape, 'an input', 4);
  const size = options.get('size');
  const sizes = size.kind === 'missing' || size.kind === 'number' ? [] : call.attempt(() => size.sizes());
  if (!sizes) return shape.map(() => freshSize());
  if (sizes.length < 2 || sizes.length > 4) call.fail('shape', 'needs a size of 2, 3 or 4 numbers', { operands: [] });
  return [...shape.slice(0, 4 - sizes.length), ...requireSizes(sizes)];
};

const rfft: Rule = (_call, x) => [...x.shape().map(() => freshSize()), 2];

function stridedLength(size: Size, start: Size, end: Size, step: Size): Size {
  const [from, to] = [clampBound(start, size), clampBound(end, size)];
  if (from === undefined || to === undefined || !atLeast(step, 1)) return freshSize();
  return atLeast(from, to) ? 0 : atLeast(to, from) ? ceil(divide(subtract(to, from), step)) : freshSize();
}

const slice: Rule = (call, x, starts, ends, axes, steps) => {
  const chosen = axes.numbers();
  const lists = [starts.sizes(), ends.sizes(), steps.or(chosen.map(() => 1)).sizes()];
  if (lists.some((list) => list.length !== chosen.length)) {
    call.fail('shape', 'needs as many starts, ends and steps as axes', { operands: [] });
  }
  return chosen.reduce<Shape>((shape, axis, entry) => {
    const index = resolveAxis(axis, shape.length);
    const [start, end, step] = lists.map((list) => list[entry]!) as [Size, Size, Size];
    return shape.with(index, stridedLength(shape[index]!, start, end, step));
  }, x.shape());
};

const topk = op(
  (call, x, k) => {
    requireTensor(call, x);
    requireFloat32(call, x);
    const shape = call.attempt(() => {
      requireRank(x.shape(), 'a tensor', 1, Infinity);
      const size = x.shape().at(-1)!;
      const kept = k.kind === 'unknown' ? undefined : clampBound(k.or(size).size(), size);
      return x.shape().with(-1, kept ?? freshSize());
    });
    return call.promise([call.tensor(shape, 'float32'), call.tensor(shape, 'int64')]);
  },
  { fallback: (call) => call.promise([call.tensor(undefined), call.tensor(undefined)]) },
);

export const sessionOps: Table = {
  matmul: sessionOp(product),
  interpolate_4d: sessionOp(interpolate4d),
  rfft: sessionOp(rfft),
  slice: sessionOp(slice),
  topk,
};

import { type Arg, type Call, isOpen, op, type Op, type Ops, type TensorShape } from '../../../analysis/index.js';
import {
  exceeds,
  formatSize,
  freshSize,
  product,
  reduce,
  resolveAxes,
  resolveAxis,
  type Shape,
} from '../../../shape/index.js';
import { ranked, readAxes, readSize, requireEqual } from '../arguments.js';
import { NO_TENSOR, promising, type ShapeRule, tensorOp } from '../builders.js';
import { counted, type DtypeRule, gives, numeric, only, promoted, upcast } from '../dtypes.js';
import { isNative } from '../differences.js';

function reduced(call: Call, x: Arg, axis: Arg, keepDims: Arg): TensorShape {
  const keeps = keepDims.or(false).flag();
  if (axis.kind === 'missing') {
    x.anyShape();
    return keeps ? x.shape().map(() => 1) : [];
  }
  const axes = readAxes(axis);
  const shape = x.shape();
  if (new Set(resolveAxes(axes, shape.length)).size < axes.length) call.giveUp('an axis is reduced twice');
  return reduce(shape, axes, keeps);
}

const reduction = (dtype: DtypeRule): Op => tensorOp(dtype, reduced);
const argReduction = tensorOp(gives('int32'), (_call, x, axis) => reduce(x.shape(), [axis.or(0).number()], false));

/** Keeps the shape of x, whose axis `check` may refuse. */
function along(defaultAxis: number, check: (call: Call, rank: number, axis: number) => void): ShapeRule {
  return (call, x, axis) => {
    const shape = x.anyShape();
    const index = call.attempt(() => axis.or(defaultAxis).number());
    if (index === undefined || (index === defaultAxis && isOpen(shape))) return shape;
    check(call, x.shape().length, index);
    return x.shape();
  };
}

const lastAxisOnly = along(-1, (call, rank, axis) => {
  if (resolveAxis(axis, rank) === rank - 1) return;
  const advice = 'Transpose that axis to the end first.';
  call.fail('axis', `works only on the last axis, not on axis ${axis}`, { advice });
});

const cumulative = tensorOp(
  counted,
  along(0, (call, rank, axis) => {
    const index = resolveAxis(axis, rank);
    if (axis >= 0 || isNative(call)) return;
    const advice = `TensorFlow.js does not throw, but gives a broken tensor. Pass ${index}.`;
    call.fail('axis', `cannot count axis ${axis} from the end`, { advice });
  }),
);

function norm(call: Call, x: Arg, order: Arg, axis: Arg, keepDims: Arg): TensorShape {
  if (axis.kind === 'missing') return reduced(call, x, axis, keepDims);
  const axes = readAxes(axis);
  if (x.shape().length === 0) return [];
  if (axes.length < 1 || axes.length > 2) call.fail('axis', 'needs one axis, or two for the norm of a matrix');
  // These norms of a matrix reduce one axis after the other, which goes wrong for any other order.
  const isStepwise = axes.length === 2 && order.kind !== 'missing' && order.kind !== 'string';
  if (isStepwise && !(0 <= axes[0]! && axes[0]! < axes[1]!)) call.giveUp('the axes of a matrix norm are out of order');
  return reduced(call, x, axis, keepDims);
}

/** All norms but the Euclidean one keep whole numbers whole. */
const dtypeOfNorm: DtypeRule = (call, x) => (numeric(call, x) === 'float32' ? 'float32' : undefined);

function topShape(call: Call, x: Arg, k: Arg): Shape {
  const shape = ranked(call, x, 'a tensor', 1, Infinity);
  const count = readSize(call, k.or(1), 'k');
  if (exceeds(count, shape.at(-1)!)) call.fail('shape', `cannot take the top ${formatSize(count)} of the last axis`);
  return shape.with(-1, count);
}

const topk = op((call, x, k) => {
  const dtype = numeric(call, x);
  const shape = call.attempt(() => topShape(call, x, k));
  return call.record({ values: call.tensor(shape, dtype), indices: call.tensor(shape, 'int32') });
}, NO_TENSOR);

function inTopK(call: Call, predictions: Arg, targets: Arg, k: Arg): Shape {
  const rows = ranked(call, predictions, 'predictions', 2, Infinity).slice(0, -1);
  readSize(call, k.or(1), 'k', 1);
  topShape(call, predictions, k);
  return ranked(call, targets, 'targets', rows.length).map((size, axis) =>
    requireEqual(call, size, rows[axis]!, `needs equal sizes on axis ${axis}`),
  );
}

const moments = op((call, x, axis, keepDims) => {
  numeric(call, x);
  const shape = call.attempt(() => reduced(call, x, axis, keepDims));
  return call.record({ mean: call.tensor(shape, 'float32'), variance: call.tensor(shape, 'float32') });
}, NO_TENSOR);

function multinomial(call: Call, logits: Arg, samples: Arg): Shape {
  const shape = ranked(call, logits, 'logits', 1, 2);
  if (exceeds(2, product(shape))) call.fail('shape', 'needs at least 2 outcomes');
  return shape.with(-1, readSize(call, samples, 'its number of samples'));
}

const searchSorted = tensorOp(gives('int32', promoted), (call, sequence, values) => {
  const rows = (arg: Arg): Shape => (arg.shape().length > 0 ? arg.shape() : call.giveUp('a scalar has no rows'));
  const [haystacks, needles] = [rows(sequence), rows(values)];
  const text = 'needs as many rows of values as of sorted sequences';
  return [requireEqual(call, product(haystacks.slice(0, -1)), product(needles.slice(0, -1)), text), needles.at(-1)!];
});

const unique = op((call, x, axis) => {
  const shape = ranked(call, x, 'a tensor', 1, Infinity);
  const index = resolveAxis(axis.or(0).number(), shape.length);
  const values = call.tensor(shape.with(index, freshSize()), x.dtype);
  return call.record({ values, indices: call.tensor([shape[index]!], 'int32') });
}, NO_TENSOR);

export const reductions = {
  sum: reduction(counted),
  prod: reduction(counted),
  mean: reduction(gives('float32')),
  max: reduction(numeric),
  min: reduction(numeric),
  all: reduction(only('bool')),
  any: reduction(only('bool')),
  logSumExp: reduction((call, x) => upcast(numeric(call, x), 'float32')),
  argMax: argReduction,
  argMin: argReduction,
  norm: tensorOp(dtypeOfNorm, norm),
  euclideanNorm: tensorOp(dtypeOfNorm, (call, x, axis, keepDims) => norm(call, x, call.arg(undefined), axis, keepDims)),
  moments,
  cumsum: cumulative,
  cumprod: cumulative,
  softmax: tensorOp(only('float32'), lastAxisOnly),
  logSoftmax: tensorOp(gives('float32'), lastAxisOnly),
  multinomial: tensorOp(gives('int32'), multinomial),
  topk,
  inTopKAsync: promising(tensorOp(gives('bool', promoted), inTopK)),
  searchSorted,
  lowerBound: searchSorted,
  upperBound: searchSorted,
  unique,
} satisfies Ops;

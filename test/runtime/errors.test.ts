import { describe, expect, it } from 'vitest';
import {
  attention,
  avgPool2d,
  batchNorm,
  conv1d,
  conv2d,
  convTranspose2d,
  cpu,
  groupNorm,
  interpolate,
  keep,
  layerNorm,
  linear,
  maxPool2d,
  ShapeError,
  Tensor,
} from '../../src/runtime/index.js';

const f = (...shape) => Tensor.ones(shape);
const i = (...shape) => Tensor.ones(shape, { dtype: 'int32' });
const b = (...shape) => Tensor.ones(shape, { dtype: 'bool' });

function disposed() {
  const tensor = f(2);
  tensor.dispose();
  return tensor;
}

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    expect(error.stack.match(/^\s+at .*/m)[0]).toContain('errors.test.ts');
    expect(error.stack).toContain(error.message);
    return error;
  }
  expect.unreachable();
}

const REFUSALS = {
  shape: [
    [() => f(5).reshape([2, 3]), 'reshape: cannot reshape [5] (5 values) to [2, 3] (6 values)'],
    [() => f(4, 3).matmul(f(4, 2)), 'matmul: needs equal inner sizes (got [4, 3] and [4, 2])'],
    [() => Tensor.fromVec([1, 2, 3, 4, 5], [2, 3]), 'fromVec: cannot fill [2, 3] (6 values) with 5 values'],
    [() => Tensor.fromSlice([1, 2, 3], 2), 'fromSlice: cannot fill [2] (2 values) with 3 values'],
    [() => Tensor.fromVec([1, 2, 3], [2, -1]), '2 does not divide 3'],
    [() => Tensor.fromVec([[1], [2]]), 'Tensor.from takes nested data'],
    [() => Tensor.from([[1, 2], [3]]), 'from: cannot use ragged data: data[1] has length 1'],
    [() => Tensor.from([[1], 2]), 'data[1] is not a list'],
    [() => Tensor.from([[1, [2]]]), 'data[0][1] is a list'],
    [() => Tensor.zeros([2, -1]), 'zeros: cannot use -1 in [2, -1]'],
    [() => Tensor.randn([1.5]), 'randn: cannot use 1.5'],
    [() => Tensor.full([NaN], 1), 'full: cannot use NaN'],
    [() => Tensor.arange(3, 1), 'arange: cannot count up from 3 to 1'],
    [() => f(2, 3).add(f(2, 2)), 'add: needs sizes that are equal or 1 on axis 1 (3 and 2) (got [2, 3] and [2, 2])'],
    [() => f(2, 0).maxDim(1), 'maxDim: cannot choose among no values'],
    [() => f(0).min(), 'min: cannot choose among no values'],
    [() => f(2).squeeze(0), 'squeeze: needs a size of 1 on axis 0'],
    [() => f(3).narrow(0, -4, 1), 'cannot take 1 from position -4'],
    [() => f(3).narrow(0, 0.5, 1), 'needs a whole number as the start'],
    [() => f(3).expand([-1, 3]), 'cannot use -1'],
    [() => f(3).expand([6]), 'cannot stretch [3] to [6]'],
    [() => f(3).split([1, 1], 0), 'split: needs 2 on axis 0'],
    [() => f(3).split(0, 0), 'cannot cut parts of 0'],
    [() => f(2).pad([[-3, 4]]), 'cannot crop 3 from axis 0'],
    [() => Tensor.cat([], 0), 'cat: needs at least one tensor'],
    [() => f(2).toScalar(), 'toScalar: needs a tensor with exactly one value (got [2])'],
    [() => f(4, 2).expectShape([3, '_']), 'expectShape: needs 3 on axis 0 to match [3, _] (got [4, 2])'],
    [() => linear(f(2, 3), f(3, 4), f(1)), 'linear: needs a bias of size 4 (got [2, 3], [3, 4] and [1])'],
    [() => layerNorm(f(2, 3), f(3), f(2)), 'needs a beta of size 3'],
    [() => conv2d(f(1, 3, 4, 4), f(2, 1, 2, 2)), 'the same number of channels'],
    [() => conv2d(f(1, 1, 2, 2), f(1, 1, 3, 3)), 'cannot fit a window of 3 in an axis of 2'],
    [() => conv2d(f(1, 1, 2, 2), f(1, 1, 1, 1), { stride: 0 }), 'cannot use a stride of 0'],
    [() => maxPool2d(f(1, 1, 4, 4), { size: 2, padding: 2 }), 'at most half the window'],
    [() => conv2d(f(1, 4, 2, 2), f(3, 2, 1, 1), { groups: 2 }), 'cannot cut 3 filters into 2 equal groups'],
    [() => conv2d(f(1, 4, 2, 2), f(4, 4, 1, 1), { groups: 4 }), 'as many channels (axis 1) in each group'],
    [() => conv1d(f(1, 1, 4), f(1, 1, 3), { dilation: 2 }), 'conv1d: cannot fit a window of 5 in an axis of 4'],
    [() => convTranspose2d(f(1, 1, 2, 2), f(1, 1, 2, 2), { outputPadding: 1 }), 'an output padding below the stride'],
    [() => groupNorm(f(1, 4), f(4), f(4), { groups: 3 }), 'cannot cut 4 channels into 3 equal groups'],
    [() => batchNorm(f(1, 4), f(4), f(3), f(4), f(4)), 'batchNorm: needs a variance of size 4'],
    [() => attention(f(1, 3, 2, 2), f(1, 2, 2, 2), f(1, 2, 2, 2)), 'cannot cut 3 heads of the queries into 2'],
    [() => f(3).topk(4), 'topk: cannot take the largest 4 of 3 values'],
    [() => f(2, 2).gather(i(3, 1), 1), 'no larger than the tensor on axis 0'],
    [() => f(2, 2).tril(0.5), 'needs a whole number as the diagonal'],
  ],
  rank: [
    [() => attention(...Array(3).fill(f(1, 1, 2, 2)), { mask: b(1, 2, 2) }), 'needs a mask of [queries, keys] or'],
    [() => f(2, 3).add(f(3)), 'add: needs the same number of axes on both sides (got [2, 3] and [3])'],
    [() => f(2, 3).div(f(2, 3).mean()), 'div: needs the same number of axes'],
    [() => f(2, 2).maskFill(b(2), 0), 'maskFill: needs the same number of axes'],
    [() => f(1, 2, 2).matmul(f(2, 2)), 'matmul: needs the same number of axes'],
    [() => f(2).matmul(f(2)), 'at least 2 axes'],
    [() => f(2).indexSelect(i(1, 1), 0), 'needs indices with 1 axis'],
    [() => f(2, 2).unsqueezeTo(1), 'cannot add axes to reach 1 from 2 axes'],
    [() => f(2, 2).pad([[1, 1]]), 'one for each pair of widths'],
    [() => linear(f(2, 3), f(3, 4), f(1, 4)), 'needs a bias with 1 axis'],
    [() => avgPool2d(f(4, 4), { size: 2 }), 'avgPool2d: needs an input with 4 axes'],
  ],
  axis: [
    [() => f(2, 3).sumDim(2), 'sumDim: cannot use axis 2'],
    [() => f(2, 3).softmax(), 'softmax: cannot use axis undefined'],
    [() => f(2).transpose(), 'transpose: cannot use axis -2'],
    [() => f(2, 3).permute([1, -1]), 'an axis repeats'],
    [() => Tensor.stack([f(2)], 2), 'stack: cannot use axis 2'],
  ],
  dtype: [
    [() => f(2).mul(b(2)), 'mul: needs operands of one dtype, not float32 and bool (got float32 [2] and bool [2])'],
    [() => i(2).softmax(0), 'softmax: needs float32, not int32'],
    [() => b(2).sum(), 'sum: needs float32 or int32, not bool'],
    [() => i(2).mul(0.5), 'mul: cannot hold 0.5 in int32'],
    [() => i(2).maskFill(b(2), -Infinity), 'cannot hold -Infinity in int32'],
    [() => f(2).where(1, 2), 'where: needs a bool mask'],
    [() => f(2).indexSelect(f(1), 0), 'needs int32 indices'],
    [() => Tensor.cat([f(1), i(1)], 0), 'cat: needs operands of one dtype'],
    [() => Tensor.fromVec([2 ** 31], { dtype: 'int32' }), 'cannot hold 2147483648 in int32'],
    [() => Tensor.from([true, 2]), 'cannot hold 2 in bool'],
    [() => Tensor.from(['1']), 'needs a number or a boolean, not string'],
    [() => Tensor.fromVec(new Array(2)), 'not undefined'],
    [() => Tensor.fromVec(BigInt64Array.of(1n)), 'not bigint'],
    [() => Tensor.zeros(1, { dtype: 'float64' }), 'needs one of float32, int32, bool, not float64'],
  ],
};

describe.for(Object.entries(REFUSALS))("a %s fault is a ShapeError at the caller's line", ([kind, refusals]) => {
  it.for(refusals)('$1', ([action, message]) => {
    const error = thrownBy(action);
    expect(error).toBeInstanceOf(ShapeError);
    expect(error).toMatchObject({ name: 'ShapeError', kind, message: expect.stringContaining(message) });
  });
});

const cyclic = [];
cyclic.push(cyclic);

it.for([
  [() => f(2).add([1, 2]), TypeError, 'add: needs a tensor, not an array'],
  [() => f(2).div(f(1).toScalar()), TypeError, 'div: needs a tensor, not a promise'],
  [() => f(2, 2).sum(1), TypeError, 'sum: takes no arguments; sumDim reduces one axis'],
  [() => f(2, 2, 2).meanDim(2, false), TypeError, 'meanDim: takes only (axis)'],
  [() => f(6).reshape(6, 1), TypeError, 'reshape: takes only (shape)'],
  [() => f(2).relu(true), TypeError, 'relu: takes no arguments'],
  [() => Tensor.zeros([2], {}, 'int32'), TypeError, 'zeros: takes only (shape, options)'],
  [() => linear(f(1), f(1, 1), f(1), 'relu'), TypeError, 'linear: takes only (x, weight, bias)'],
  [() => conv2d(f(1, 1, 1, 1), f(1, 1, 1, 1), {}, f(1)), TypeError, 'conv2d: takes nothing after its options'],
  [() => conv2d(f(1, 1, 1, 1), f(1, 1, 1, 1), { padding: 'same' }), TypeError, "a number as the padding, not 'same'"],
  [
    () => interpolate(f(1, 1, 1, 1), { size: 2, mode: 'cubic' }),
    TypeError,
    "needs 'nearest' or 'bilinear' as the mode",
  ],
  [() => interpolate(f(1, 1, 1, 1), { size: 1e9 }), RangeError, "past the cpu device's limit"],
  [() => attention(...Array(3).fill(f(1, 1, 1, 1)), { causal: 1 }), TypeError, 'needs true or false as causal'],
  [() => f(2).clamp(), TypeError, 'clamp: needs a min, a max or both'],
  [() => f(2).reshape(['2']), TypeError, "reshape: needs a number as each entry of the shape, not '2'"],
  [() => f(2).pad([1, 1]), TypeError, 'pad: needs a [before, after] pair for each axis, not 1'],
  [() => f(2).maskFill(b(2), f(2)), TypeError, 'maskFill: needs a number or a boolean to fill with, not a tensor'],
  [() => f(2).gelu({ approximate: true }), TypeError, "gelu: needs 'tanh' or 'none' as approximate, not true"],
  [() => Tensor.zeros(2, 3), TypeError, 'zeros: needs options ({ dtype, device }), not 3'],
  [() => Tensor.ones([2], { type: 'int32' }), TypeError, 'ones: has no option type, only dtype, device'],
  [
    () => Tensor.ones([2], { device: Promise.resolve(cpu) }),
    TypeError,
    'ones: needs a device (cpu, or await webgpu()), not a promise',
  ],
  [() => Tensor.from(cyclic), TypeError, 'from: cannot use data that contains itself'],
  [() => Tensor.cat(f(2), f(2)), TypeError, 'cat: needs an array as the tensors, not a tensor'],
  [() => maxPool2d(f(1, 1, 2, 2)), TypeError, 'maxPool2d: needs a number as the size, not undefined'],
  [() => keep(1), TypeError, 'keep: needs a tensor'],
  [() => f(1).expand([2 ** 40]), RangeError, 'expand: a view of 1099511627776 values is past the limit'],
  [() => f(2).add(disposed()), Error, 'add: cannot use a tensor that was disposed'],
  [() => disposed().toVec(), Error, 'toVec: cannot use a tensor that was disposed'],
])('names other bad input: $2', ([action, type, message]) => {
  const error = thrownBy(action);
  expect([error.constructor, error.message]).toEqual([type, expect.stringContaining(message)]);
});

it('cannot be built with new, or have its shape changed', () => {
  expect(() => new Tensor([1, 2])).toThrow('Build a tensor with Tensor.from');
  expect(() => f(2).shape.push(1)).toThrow(TypeError);
});

it('lets a further argument pass if it is undefined', () => {
  expect(f(2, 2).meanDim(0, undefined).shape).toEqual([1, 2]);
});

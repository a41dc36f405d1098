import { attention, layerNorm, maxPool2d, Tensor } from '../../../src/runtime/index.js';
import { expectValues, tabulate } from './expect.js';
import { BINARY, UNARY } from './reference.js';

const [MIN_INT, MAX_INT] = [-(2 ** 31), 2 ** 31 - 1];
const FLOATS = [NaN, Infinity, -Infinity, 0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 17, -17, 100, -100];
const INTS = [MIN_INT, MAX_INT, 0, 1, -1, 2, -2, 7, -7, 16777217];

async function expectEveryPair(values, dtype, device, tolerance) {
  const column = Tensor.fromVec(values, [values.length, 1], { dtype, device });
  for (const [op, formula] of Object.entries(BINARY)) {
    const expected = values.flatMap((a) => values.map((b) => formula(a, b, dtype)));
    await expectValues(column[op](column.transpose()), expected, { ...tolerance, what: op });
  }
}

export const specialValues = {
  async 'computes unary ops on NaN, infinities and extremes'(device) {
    const values = [...FLOATS, 88, 89, -87, -110, 1e-20, -1e-20];
    const x = Tensor.fromVec(values, { device });
    for (const [op, formula] of Object.entries(UNARY)) {
      await expectValues(x[op](), values.map(formula), {
        relative: 2e-5,
        absolute: { gelu: 1e-6, silu: 1e-35 }[op] ?? 1e-37,
        what: op,
      });
    }
  },

  async 'computes unary ops accurately'(device) {
    const values = tabulate(4001, (at) => Math.fround(Math.sinh((at - 2000) / 250)));
    const x = Tensor.fromVec(values, { device });
    for (const [op, formula] of Object.entries(UNARY)) {
      await expectValues(x[op](), values.map(formula), {
        relative: op === 'exp' ? 1e-5 : 2e-6,
        absolute: 1e-6,
        what: op,
      });
    }
  },

  async 'keeps the digits of a logarithm and a power near 1'(device) {
    const values = [0.999999, 1.000001, 0.99999, 1.00001, 0.9999].map(Math.fround);
    const x = Tensor.from(values, { device });
    await expectValues(x.log(), values.map(Math.log), { relative: 1e-6 });
    await expectValues(
      x.pow(100_000),
      values.map((value) => value ** 100_000),
      { relative: 1e-5 },
    );
  },

  async 'keeps the digits of a sine near its zeros, and at any size'(device) {
    const near = tabulate(200, (at) => (at * Math.PI) / 2);
    const values = [...near, ...tabulate(300, (at) => (-1.34) ** at)].map(Math.fround);
    const x = Tensor.from(values, { device });
    for (const op of ['sin', 'cos']) await expectValues(x[op](), values.map(UNARY[op]), { relative: 2e-6, what: op });
  },

  async 'clamps and ranks NaN and infinities as PyTorch does'(device) {
    const x = Tensor.from([1, NaN, -Infinity, Infinity, -0, 0, NaN], { device });
    await expectValues(x.clamp(0.5, 2), [1, NaN, 0.5, 2, 0.5, 0.5, NaN]);
    await expectValues(x.clamp(0), [1, NaN, 0, Infinity, 0, 0, NaN]);
    await expectValues(x.clamp(NaN, 1), Array(7).fill(NaN));
    await expectValues(x.topk(7).indices, [1, 6, 3, 0, 4, 5, 2]);
    await expectValues(x.narrow(0, 0, 4).reshape([2, 2]).tril(), [1, 0, -Infinity, Infinity]);
    await expectValues(Tensor.from([MIN_INT, MAX_INT, 0], { dtype: 'int32', device }).topk(3).indices, [1, 2, 0]);
  },

  async 'gives zeros for a query that sees no key'(device) {
    const x = Tensor.from([[[[1], [2]]]], { device });
    const mask = Tensor.from(
      [
        [-Infinity, -Infinity],
        [-Infinity, 0],
      ],
      { device },
    );
    for (const each of [mask, mask.equal(0)])
      await expectValues(attention(x, x, x, { mask: each }), [0, 2], { relative: 1e-6 });
  },

  'computes binary ops on NaN and infinities': (device) =>
    expectEveryPair(FLOATS, 'float32', device, { relative: 2e-5, absolute: 2e-38 }),

  'wraps int32 arithmetic, truncates its division, and divides by zero to 0': (device) =>
    expectEveryPair(INTS, 'int32', device),

  async 'casts towards zero, and saturates'(device) {
    const x = Tensor.from([NaN, Infinity, -Infinity, 3e9, -3e9, 1.9, -1.9, 0], { device });
    await expectValues(x.int(), [0, MAX_INT, MIN_INT, MAX_INT, MIN_INT, 1, -1, 0]);
    await expectValues(x.bool(), [1, 1, 1, 1, 1, 1, 1, 0]);
  },

  async 'carries NaN through reductions, and finds the first maximum'(device) {
    for (const length of [5, 300, 9000]) {
      const rows = [
        tabulate(length, (at) => (at >= length - 2 ? NaN : at)),
        tabulate(length, () => -Infinity),
        tabulate(length, (at) => (at >= 3 ? Infinity : 0)),
      ];
      const x = Tensor.from(rows, { device });
      for (const [tensor, axis] of [
        [x, 1],
        [x.transpose(), 0],
      ]) {
        await expectValues(tensor.maxDim(axis), [NaN, -Infinity, Infinity]);
        await expectValues(tensor.minDim(axis), [NaN, -Infinity, 0]);
        await expectValues(tensor.sumDim(axis), [NaN, -Infinity, Infinity]);
        await expectValues(tensor.argmax(axis), [length - 2, 0, 3]);
      }
      await expectValues(
        x.softmax(1),
        tabulate(3 * length, () => NaN),
      );
      await expectValues(
        x.logSoftmax(1),
        tabulate(3 * length, () => NaN),
      );
    }
    await expectValues(maxPool2d(Tensor.from([[[[-1, NaN, -3]]]], { device }), { size: 2, padding: 1 }), [-1, NaN]);
  },

  async 'gives masked entries a softmax of exactly 0'(device) {
    const x = Tensor.from([1000, 5, 1000], { device });
    const masked = x.maskFill(x.equal(5), -Infinity);
    await expectValues(masked.softmax(0), [0.5, 0, 0.5], { relative: 1e-6 });
    await expectValues(masked.logSoftmax(0), [-Math.LN2, -Infinity, -Math.LN2], { relative: 1e-6 });
  },

  async 'normalises values far from zero'(device) {
    const [gamma, beta] = [Tensor.ones(2, { device }), Tensor.zeros(2, { device })];
    await expectValues(layerNorm(Tensor.from([1e6 - 1, 1e6 + 1], { device }), gamma, beta, { eps: 3 }), [-0.5, 0.5], {
      relative: 1e-6,
    });
  },
};

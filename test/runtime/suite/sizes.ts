import {
  attention,
  avgPool2d,
  conv2d,
  groupNorm,
  interpolate,
  layerNorm,
  linear,
  Tensor,
} from '../../../src/runtime/index.js';
import { expectSame, expectValues, tabulate } from './expect.js';

export const sizes = {
  async 'handles empty tensors'(device) {
    const empty = Tensor.zeros([0, 3], { device });
    await expectValues(empty.add(1).softmax(0).maxDim(1), []);
    await expectValues(empty.sum(), [0]);
    await expectValues(empty.mean(), [NaN]);
    await expectValues(
      linear(empty.transpose(), Tensor.zeros([0, 1], { device }), Tensor.ones(1, { device })),
      [1, 1, 1],
    );
    await expectValues(Tensor.cat([empty, Tensor.ones([1, 3], { device })], 0), [1, 1, 1]);
    await expectValues(empty.cumsum(0).tril().topk(2).values, []);
    const [noChannels, bias] = [Tensor.zeros([1, 0, 1, 2], { device }), Tensor.from([7], { device })];
    await expectValues(conv2d(noChannels, noChannels.narrow(3, 0, 1), bias), [7, 7]);
    await expectValues(interpolate(noChannels, { size: 3 }), []);
    await expectValues(groupNorm(empty, ...tabulate(2, () => Tensor.ones(3, { device })), { groups: 3 }), []);
    expectSame((await Tensor.randn([2, 0], { device }).to(device)).shape, [2, 0]);
  },

  async 'handles more than 65,535 workgroups'(device) {
    const count = 65_536 * 64 + 77;
    using positions = Tensor.arange(0, count, { device });
    using picked = positions.indexSelect(positions, 0);
    using sums = picked.reshape([count, 1]).sumDim(1);
    expectSame(
      (await sums.toVec()).findIndex((value, at) => value !== at),
      -1,
    );
    // A last axis of 2 gives an elementwise thread only two values.
    using pairs = sums.add(Tensor.from([[0, 1]], { dtype: 'int32', device }));
    expectSame(
      (await pairs.toVec()).findIndex((value, at) => value !== (at >> 1) + (at & 1)),
      -1,
    );
    await expectValues(positions.argmax(0), [count - 1]);
  },

  async 'sums millions of floats without drift'(device) {
    using tenths = Tensor.full([1_000_003, 2], 0.1, { device });
    await expectValues(tenths.mean(), [0.1], { relative: 5e-6 });
    await expectValues(tenths.meanDim(0), [0.1, 0.1], { relative: 5e-6 });
    await expectValues(tenths.cumsum(0).narrow(0, -1, 1), [100_000.3, 100_000.3], { relative: 5e-6 });
  },

  async 'multiplies over a long inner axis without drift, in every layout'(device) {
    for (const [m, k, n] of [
      [1, 1_000_000, 1],
      [1, 200_000, 9],
      [9, 20_000, 9],
    ]) {
      const a = Tensor.full([m, k], 0.1, { device });
      for (const b of [Tensor.ones([k, n], { device }), Tensor.ones([n, k], { device }).transpose()]) {
        await expectValues(a.matmul(b), Array(m * n).fill(k / 10), { relative: 2e-5 });
      }
    }
  },

  async 'convolves over a long window, or many channels, without drift'(device) {
    for (const window of [
      [1, 1, 100_000],
      [1, 100_000, 1],
      [25_000, 2, 2],
    ]) {
      const [x, weight] = [Tensor.full([1, ...window], 0.1, { device }), Tensor.ones([2, ...window], { device })];
      await expectValues(conv2d(x, weight, Tensor.from([0, 5], { device })), [10_000, 10_005], { relative: 2e-5 });
    }
  },

  async 'finds the largest of a whole vocabulary'(device) {
    const count = 32_003;
    const x = Tensor.fromVec(
      tabulate(count, (at) => (at * 7919) % count),
      { device },
    );
    for (const k of [40, count])
      await expectValues(
        x.topk(k).values,
        tabulate(k, (at) => count - 1 - at),
      );
  },

  async 'attends over more tokens than it scores at once'(device) {
    const [queries, keys] = [1400, 1600];
    const v = Tensor.arange(0, keys, { dtype: 'float32', device }).reshape([1, 1, keys, 1]);
    const mask = v.transpose().greaterEqual(300);
    // Equal scores give the mean of the values that a query sees. The first hundred see none.
    const means = tabulate(queries, (at) => (at < 100 ? 0 : (300 + at + keys - queries) / 2));
    const result = attention(Tensor.zeros([1, 2, queries, 1], { device }), v, v, { causal: true, mask });
    await expectValues(result, [...means, ...means], { relative: 2e-5 });
  },

  async 'convolves over more channels and pixels than one block holds'(device) {
    const [channels, filters, side] = [130, 34, 14];
    const x = Tensor.arange(0, channels, { dtype: 'float32', device }).reshape([1, -1, 1, 1]);
    const bias = Tensor.arange(0, filters, { dtype: 'float32', device });
    const result = conv2d(x.expand([1, -1, side, side]), Tensor.ones([filters, channels, 3, 3], { device }), bias, {
      padding: 1,
    });
    const inside = (place) => (place % side === 0 || place % side === side - 1 ? 2 : 3);
    const sum = (channels * (channels - 1)) / 2;
    const value = (at) => Math.floor(at / side ** 2) + sum * inside(at) * inside(Math.floor(at / side));
    await expectValues(result, tabulate(result.size, value));
  },

  async 'keeps the memory of a loop that reads and never disposes bounded'(device) {
    // 16 MiB a step, 1 GiB in all. Uploads are the cheapest way to fill a software adapter.
    const values = new Float32Array(2 ** 22).fill(3);
    let [least, growth] = [Infinity, 0];
    for (let step = 0; step < 64; step++) {
      await expectValues(Tensor.fromVec(values, { device }).narrow(0, step, 1), [3]);
      least = Math.min(least, device.bytesInUse);
      growth = Math.max(growth, device.bytesInUse - least);
    }
    expectSame(growth < 2 ** 29, true, `a growth of ${growth} bytes`);
  },

  async 'reduces and normalises long rows and wide columns'(device) {
    const width = 20_011;
    const ramp = Tensor.arange(0, 3 * width, { device }).reshape([3, width]);
    await expectValues(
      ramp.sumDim(0),
      tabulate(width, (at) => 3 * (at + width)),
    );
    const first = ramp.narrow(0, 0, 1).float();
    const deviation = Math.sqrt((width ** 2 - 1) / 12);
    const normal = layerNorm(first, Tensor.ones(width, { device }), Tensor.zeros(width, { device }));
    await expectValues(
      normal,
      tabulate(width, (at) => (at - (width - 1) / 2) / deviation),
      { absolute: 1e-5 },
    );
    const weights = tabulate(width, (at) => Math.exp(at / 4096));
    const total = weights.reduce((a, b) => a + b);
    await expectValues(
      first.div(4096).softmax(1),
      weights.map((weight) => weight / total),
      { relative: 1e-5 },
    );
  },

  async 'multiplies matrices that end inside a tile and span several blocks'(device) {
    for (const [m, k, n] of [
      [67, 261, 131],
      [9, 5, 1031],
      [9, 2053, 11],
      [1, 2053, 70],
      [70, 2053, 2],
    ]) {
      const a = tabulate(m * k, (at) => ((at * 7) % 11) - 5);
      const b = tabulate(k * n, (at) => ((at * 5) % 13) - 6);
      const expected = tabulate(m * n, (at) => {
        let sum = 0;
        for (let step = 0; step < k; step++) sum += a[Math.floor(at / n) * k + step] * b[step * n + (at % n)];
        return sum;
      });
      const [left, right] = [Tensor.fromVec(a, [m, k], { device }), Tensor.fromVec(b, [k, n], { device })];
      await expectValues(left.matmul(right), expected);
      await expectValues(left.matmul(right.transpose().add(0).transpose()), expected);
      await expectValues(right.int().transpose().matmul(left.int().transpose()).transpose(), expected);
    }
  },

  async 'slides windows over images too large to unfold at once'(device) {
    const [side, span] = [150, 16];
    const rows = Tensor.arange(0, 2 * side, { device })
      .float()
      .reshape([2, 1, side, 1]);
    const images = rows.expand([2, 1, side, side]);
    const extent = side - span + 1;
    const means = tabulate(2 * extent, (row) => (row < extent ? row : row - extent + side) + (span - 1) / 2);
    const expected = means.flatMap((mean) => tabulate(extent, () => mean));
    await expectValues(avgPool2d(images, { size: span, stride: 1 }), expected);
    await expectValues(conv2d(images, Tensor.full([1, 1, span, span], span ** -2, { device })), expected);
  },
};

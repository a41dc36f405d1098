import { conv2d, cpu, linear, maxPool2d, scope, Tensor } from '../../../src/runtime/index.js';
import { expectFailure, expectSame, expectValues } from './expect.js';

async function expectTensor(tensor, dtype, nested) {
  expectSame([tensor.dtype, await tensor.toArray()], [dtype, nested]);
}

export const api = {
  async 'builds tensors with the default dtypes'(device) {
    const on = { device };
    await expectTensor(Tensor.fromVec([1, 2], on), 'float32', [1, 2]);
    await expectTensor(Tensor.fromVec(Int32Array.of(1, 2, 3, 4), [-1, 2], on), 'int32', [
      [1, 2],
      [3, 4],
    ]);
    await expectTensor(Tensor.fromVec(Uint8ClampedArray.of(255), 1, on), 'float32', [255]);
    await expectTensor(Tensor.fromSlice(Float32Array.of(1, 2, 3).subarray(1), on), 'float32', [2, 3]);
    await expectTensor(Tensor.from([[true], [false]], on), 'bool', [[true], [false]]);
    await expectTensor(Tensor.from([Int32Array.of(1), Int32Array.of(2)], on), 'int32', [[1], [2]]);
    await expectTensor(Tensor.from(3, on).add(1), 'float32', 4);
    await expectTensor(Tensor.from([[], []], on), 'float32', [[], []]);
    await expectTensor(Tensor.full([2], true, on), 'bool', [true, true]);
    await expectTensor(Tensor.ones(2, { dtype: 'int32', device }), 'int32', [1, 1]);
    await expectTensor(Tensor.arange(-1, 2, on), 'int32', [-1, 0, 1]);
    await expectTensor(Tensor.arange(0.5, 2, { dtype: 'float32', device }), 'float32', [0.5, 1.5]);
    const like = Tensor.zerosLike(Tensor.arange(0, 2, on));
    await expectTensor(like, 'int32', [0, 0]);
    expectSame(like.device === device, true);
  },

  async 'copies data in and out'(device) {
    const data = Float32Array.of(1, 2);
    const tensor = Tensor.fromSlice(data, { device });
    data.fill(0);
    (await tensor.toVec()).fill(0);
    await expectValues(tensor, [1, 2]);
  },

  async 'reads back typed arrays and scalars'(device) {
    const x = Tensor.from([2], { device });
    const vectors = await Promise.all([x.toVec(), x.int().toVec(), x.bool().toVec()]);
    expectSame(
      vectors.map((vector) => vector.constructor.name),
      ['Float32Array', 'Int32Array', 'Uint8Array'],
    );
    expectSame([await x.toScalar(), await x.bool().toScalar()], [2, true]);
  },

  'prints its values only where that takes no waiting'(device) {
    const values = device === cpu ? ': 1, 1' : '';
    expectSame(String(Tensor.ones(2, { device })), `Tensor(float32 [2] on ${device.name}${values})`);
  },

  async 'moves tensors between devices'(device) {
    const moved = await Tensor.from([[true, false]])
      .transpose()
      .to(device);
    const back = await moved.to(cpu);
    expectSame([moved.device === device, back.device === cpu, back !== moved], [true, true, true]);
    await expectTensor(back, 'bool', [[true], [false]]);
  },

  async 'draws the same normal values for a seed on each device'(device) {
    const draws = Tensor.randn([100, 400], { seed: 7, device });
    await expectValues(draws, await Tensor.randn([100, 400], { seed: 7 }).toVec(), { absolute: 1e-3 });
    await expectValues(draws.mean(), [0], { absolute: 0.02 });
    await expectValues(draws.pow(2).mean(), [1], { absolute: 0.03 });
    await expectValues(draws.abs().greater(1.96).float().mean(), [0.05], { absolute: 0.005 });
    await expectValues(draws.mul(Tensor.randn([100, 400], { seed: 8, device })).mean(), [0], { absolute: 0.02 });
    await expectValues(Tensor.randn(4, { device }).equal(Tensor.randn(4, { device })).min(), [false]);
  },

  async 'lays out as PyTorch does'(device) {
    const x = Tensor.arange(0, 6, { device }).reshape([2, 3]);
    await expectTensor(x.narrow(-1, -2, 2), 'int32', [
      [1, 2],
      [4, 5],
    ]);
    await expectTensor(x.narrow(0, 1, 1).expand([1, 2, -1]), 'int32', [
      [
        [3, 4, 5],
        [3, 4, 5],
      ],
    ]);
    await expectTensor(
      x.pad(
        [
          [0, 1],
          [-1, 1],
        ],
        9,
      ),
      'int32',
      [
        [1, 2, 9],
        [4, 5, 9],
        [9, 9, 9],
      ],
    );
    expectSame(x.unsqueezeTo(4).shape, [1, 1, 2, 3]);
    expectSame(await Promise.all(x.split(2, 1).map((part) => part.toArray())), [
      [
        [0, 1],
        [3, 4],
      ],
      [[2], [5]],
    ]);
    expectSame(
      x.split([0, 2], 0).map(({ shape }) => shape),
      [
        [0, 3],
        [2, 3],
      ],
    );
  },

  async 'makes views without copying'(device) {
    const x = Tensor.ones([4, 6], { device });
    const before = device.bytesInUse;
    const views = [x.transpose().reshape([2, 3, 4]), x.narrow(1, 1, 2).unsqueeze(1), x.expand([9, 4, 6]), x.float()];
    expectSame(device.bytesInUse, before);
    x.dispose();
    await expectValues(views[0].sum(), [24]);
  },

  async 'selects with numbers on either side'(device) {
    const mask = Tensor.from([true, false], { device });
    await expectTensor(mask.where(1, 2), 'float32', [1, 2]);
    await expectTensor(mask.where(false, true), 'bool', [false, true]);
    await expectTensor(mask.where(7, mask.int()), 'int32', [7, 0]);
    await expectTensor(mask.maximum(mask.equal(false)), 'bool', [true, true]);
  },

  async 'lets an optional argument be left out'(device) {
    const image = Tensor.ones([1, 1, 4, 4], { device });
    await expectValues(conv2d(image, Tensor.ones([1, 1, 2, 2], { device }), { stride: 2 }), [4, 4, 4, 4]);
    await expectValues(maxPool2d(image, { size: 2 }), [1, 1, 1, 1]);
    await expectTensor(linear(Tensor.ones([2], { device }), Tensor.ones([2, 1], { device })), 'float32', [2]);
  },

  async 'refuses an index out of range, in every result that rests on it and in no other'(device) {
    const table = Tensor.from([10, 20, 30], { device });
    const pick = (...indices) => table.indexSelect(Tensor.from(indices, { dtype: 'int32', device }), 0);
    const good = pick(2, 0);
    await Promise.all([
      expectFailure(() => pick(0, 3).toVec(), RangeError, /^indexSelect: index 3 is out of range .* size 3$/),
      expectFailure(
        () =>
          Tensor.cat([pick(-1).mul(0), table], 0)
            .sum()
            .to(cpu),
        RangeError,
        /index -1 is out/,
      ),
      expectFailure(
        () => table.gather(Tensor.arange(2, 4, { device }), 0).toVec(),
        RangeError,
        /^gather: index 3 is out/,
      ),
      expectValues(good, [30, 10]),
    ]);
    await expectValues(pick(1), [20]);
  },

  async 'reads the values as they were, though the tensor is disposed and its memory reused'(device) {
    // Small and large uploads take different paths.
    for (const size of [64, 50_000]) {
      const first = Tensor.full([size], 1, { device });
      const doubled = first.mul(2);
      const values = first.toVec();
      first.dispose();
      const second = Tensor.fromVec(new Float32Array(size).fill(5), { device });
      const tripled = second.mul(3);
      second.dispose();
      Tensor.fromVec(new Float32Array(size), { device });
      expectSame([(await values)[63], (await doubled.toVec())[63], (await tripled.toVec())[63]], [1, 2, 15]);
    }
  },

  async 'refuses a tensor past its limit, and goes on working'(device) {
    await expectFailure(() => Tensor.zeros([2 ** 20, 2 ** 20], { device }), RangeError, /^zeros: .* past the .* limit/);
    await expectValues(
      scope(() => Tensor.ones(2, { device }).sum()),
      [2],
    );
  },
};

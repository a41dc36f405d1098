import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { kernels } from '../../src/runtime/cpu/kernels.js';
import { cpu, keep, linear, scope, Tensor } from '../../src/runtime/index.js';

const isAlive = (tensor) => {
  try {
    tensor.float().dispose();
    return true;
  } catch {
    return false;
  }
};

it('frees a storage with its last view, and only once', () => {
  const before = cpu.bytesInUse;
  const x = Tensor.ones([2, 5]);
  {
    using view = x.transpose();
    x.dispose();
    x.dispose();
    expect([cpu.bytesInUse - before, isAlive(x), isAlive(view)]).toEqual([40, false, true]);
  }
  expect(cpu.bytesInUse).toBe(before);
});

it('keeps what a scope returns, however deep, and what is passed to keep', () => {
  const [outside, made] = [Tensor.ones(1), []];
  const fresh = () => made[made.push(outside.add(1)) - 1];
  scope(() => {
    const result = { list: [fresh()], map: new Map([['key', new Set([fresh()])]]), outside };
    keep(fresh());
    fresh();
    return Object.assign(result, { result });
  });
  expect([outside, ...made].map(isAlive)).toEqual([true, true, true, true, false]);
  for (const tensor of [outside, ...made]) tensor.dispose();
});

it("hands an inner scope's result to the outer one", () => {
  const before = cpu.bytesInUse;
  expect(scope(() => isAlive(scope(() => Tensor.ones(3))))).toBe(true);
  expect(cpu.bytesInUse).toBe(before);
});

it('frees everything when a scope or an op throws', () => {
  const before = cpu.bytesInUse;
  expect(() => scope(() => Tensor.ones([2, 2]).transpose().indexSelect(Tensor.arange(5, 6), 0))).toThrow(RangeError);
  expect(() => scope(async () => Tensor.ones(2))).toThrow('scope: needs a synchronous function');
  expect(cpu.bytesInUse).toBe(before);
});

it('stays flat over 10,000 steps', () => {
  using weight = Tensor.randn([64, 64], { seed: 1 });
  let state = Tensor.ones([8, 64]);
  const sizes = new Set();
  for (let step = 0; step < 10_000; step++) {
    using previous = state;
    state = scope(() =>
      linear(previous, weight)
        .add(Tensor.ones([1 + (step % 99), 64]).meanDim(0))
        .softmax(1),
    );
    if (step >= 100) sizes.add(`${cpu.bytesInUse} ${kernels().memory.buffer.byteLength}`);
  }
  state.dispose();
  expect(sizes.size).toBe(1);
});

it('frees a tensor that is collected, but not while a view of it lives', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const collectUntil = async (isDone) => {
    for (let round = 0; round < 20 && !isDone(); round++) {
      collect();
      await setImmediate();
    }
  };
  // What earlier tests left behind would otherwise be freed during this one.
  await collectUntil(() => false);
  const before = cpu.bytesInUse;
  const view = (() => Tensor.full([1000], 7).narrow(0, 0, 1))();
  (() => Tensor.ones([50_000]))();
  await collectUntil(() => cpu.bytesInUse <= before + 4000);
  expect([cpu.bytesInUse - before, await view.toScalar()]).toEqual([4000, 7]);
});

it('frees tiny tensors too in a loop that only reads', async () => {
  using one = Tensor.ones(1);
  const [before, steps] = [cpu.storagesInUse, 300_000];
  for (let step = 0; step < steps; step++) await one.add(step).toScalar();
  expect(cpu.storagesInUse - before).toBeLessThan(steps - 100_000);
});

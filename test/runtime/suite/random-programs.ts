import fc from 'fast-check';
import * as runtime from '../../../src/runtime/index.js';
import { expectSame, expectValues, tabulate } from './expect.js';
import { BINARY, countOf, REFERENCE, UNARY } from './reference.js';

const { Tensor, cpu } = runtime;
const SMALL = [1, 2, 3, 4, 5, 7, 0];
/** Around the widths of vectors, tiles and teams. */
const LARGE = [8, 9, 16, 17, 33, 63, 64, 65, 130, 259, 517];

/** What a case draws its choices from. */
function choices(random) {
  const between = (min, max) => random(() => fc.noBias(fc.integer({ min, max })));
  const pick = (items) => items[between(0, items.length - 1)];
  const shuffled = (items) =>
    items
      .map((item) => [between(0, 99), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  function shape(rank = between(1, 4)) {
    return shuffled(tabulate(rank, (axis) => pick(axis === 0 && between(0, 1) ? LARGE : SMALL)));
  }
  function value(shape, dtype = 'float32') {
    let state = between(1, 2 ** 20);
    const next = () => ((state = (state * 48271) % 2147483647) % 13) - 6;
    const data = tabulate(
      countOf(shape),
      () => ({ float32: next() / 2, int32: next(), bool: Number(next() > 0) })[dtype],
    );
    return { shape, dtype, data, order: shuffled([...shape.keys()]), margin: between(0, 1) };
  }
  const squashed = (sizes) => sizes.map((size) => (between(0, 3) === 0 ? 1 : size));
  const withAxis = (dtype, least = 0) => {
    const sizes = shape().map((size) => Math.max(size, least));
    return [value(sizes, dtype), between(0, sizes.length - 1)];
  };
  const numeric = () => pick(['float32', 'int32']);
  return {
    between,
    pick,
    shuffled,
    shape,
    value,
    squashed,
    withAxis,
    numeric,
    any: () => pick(['float32', 'int32', 'bool']),
  };
}

function windowOf({ between }) {
  const size = tabulate(2, () => between(1, 4));
  const image = [between(0, 2), between(1, 3), ...size.map((span) => span + between(0, 9))];
  return { image, size, stride: tabulate(2, () => between(1, 3)), padding: size.map((span) => between(0, span >> 1)) };
}

/** Each gives an op and its arguments. */
const CALLS = {
  unary: (c) => [c.pick(Object.keys(UNARY)), c.value(c.shape())],
  binary(c) {
    const [shape, dtype] = [c.shape(), c.numeric()];
    return [c.pick(Object.keys(BINARY)), c.value(c.squashed(shape), dtype), c.value(c.squashed(shape), dtype)];
  },
  where(c) {
    const [shape, dtype] = [c.shape(), c.any()];
    return ['where', ...['bool', dtype, dtype].map((each) => c.value(c.squashed(shape), each))];
  },
  sums: (c) => [c.pick(['sumDim', 'cumsum']), ...c.withAxis(c.numeric())],
  extremes: (c) => [c.pick(['maxDim', 'minDim', 'argmax']), ...c.withAxis(c.numeric(), 1)],
  'means and softmax': (c) => [c.pick(['meanDim', 'softmax', 'logSoftmax']), ...c.withAxis()],
  layerNorm(c) {
    const shape = c.shape();
    return ['layerNorm', c.value(shape), c.value(shape.slice(-1)), c.value(shape.slice(-1))];
  },
  rmsNorm(c) {
    const shape = c.shape();
    return ['rmsNorm', c.value(shape), c.value(shape.slice(-1))];
  },
  clamp: (c) => ['clamp', c.value(c.shape(), c.numeric()), ...c.shuffled([c.between(-2, 2), c.pick([1, undefined])])],
  triangles: (c) => [
    c.pick(['tril', 'triu']),
    c.value(c.shape(c.between(2, 3)), c.any()),
    c.pick([-9, -1, 0, 2, 2 ** 40]),
  ],
  topk(c) {
    const [x, axis] = c.withAxis(c.numeric());
    return ['topk', x, c.between(0, x.shape[axis]), axis];
  },
  gather(c) {
    const [x, axis] = c.withAxis(c.any(), 1);
    const indices = c.value(x.shape.map((size) => c.between(1, size)).with(axis, c.pick(SMALL)), 'int32');
    return ['gather', x, { ...indices, data: indices.data.map((value) => (value + 6) % x.shape[axis]) }, axis];
  },
  attention(c) {
    const [batch, shared, keys, width] = [c.between(1, 2), c.between(1, 2), c.pick([...SMALL, 17]), c.pick([1, 3, 9])];
    const q = c.value([batch, shared * c.between(1, 3), c.pick(SMALL), width]);
    const [k, v] = [width, c.pick([2, 8])].map((size) => c.value([c.pick([1, batch]), shared, keys, size]));
    return ['attention', q, k, v, { causal: c.pick([true, false]) }];
  },
  matmul(c) {
    const [m, k, n] = c.shuffled([
      c.pick([...SMALL, 9, 12]),
      c.pick([...SMALL, ...LARGE.slice(0, 5)]),
      c.pick([...SMALL, ...LARGE]),
    ]);
    const [batch, dtype] = [tabulate(c.between(0, 2), () => c.between(1, 2)), c.numeric()];
    return ['matmul', c.value([...c.squashed(batch), m, k], dtype), c.value([...c.squashed(batch), k, n], dtype)];
  },
  reshape(c) {
    const [first, second, ...rest] = c.shape(c.between(2, 4));
    const [from, to] = c.shuffled([
      [first, second, ...rest],
      c.pick([
        [first * second, ...rest],
        [second, 1, first, ...rest],
      ]),
    ]);
    return ['reshape', c.value(from, c.any()), to];
  },
  indexSelect(c) {
    const [x, axis] = c.withAxis(c.any(), 1);
    const data = tabulate(c.between(0, 6), () => c.between(0, x.shape[axis] - 1));
    return ['indexSelect', x, { ...c.value([data.length], 'int32'), data }, axis];
  },
  pad(c) {
    const shape = c.shape(c.between(1, 3));
    return ['pad', c.value(shape, c.any()), shape.map((size) => tabulate(2, () => c.between(size > 1 ? -1 : 0, 2))), 1];
  },
  joins(c) {
    const [x, axis] = c.withAxis(c.any());
    const op = c.pick(['cat', 'stack']);
    return [op, [x, c.value(op === 'cat' ? x.shape.with(axis, c.pick(SMALL)) : x.shape, x.dtype)], axis];
  },
  pools(c) {
    const { image, ...options } = windowOf(c);
    return [c.pick(['maxPool2d', 'avgPool2d']), c.value(image), options];
  },
  conv2d(c) {
    const { image, size, ...options } = windowOf(c);
    const [groups, dilation] = [c.between(1, 2), tabulate(2, () => c.between(1, 2))];
    const filters = groups * c.pick([1, 3, 9]);
    const x = c.value([
      image[0],
      groups * image[1],
      ...size.map((span, at) => image[at + 2] + (span - 1) * (dilation[at] - 1)),
    ]);
    return ['conv2d', x, c.value([filters, image[1], ...size]), c.value([filters]), { ...options, groups, dilation }];
  },
  convTranspose2d(c) {
    const { image, size, ...options } = windowOf(c);
    const filters = c.pick([1, 9]);
    return ['convTranspose2d', c.value(image), c.value([image[1], filters, ...size]), c.value([filters]), options];
  },
};

/** A strided view of the value, in a storage where NaN or a huge number surrounds it and would show any stray read. */
function place(argument, device) {
  if (Array.isArray(argument)) return argument.map((item) => place(item, device));
  if (!argument?.data) return argument;
  const { dtype, order, margin } = argument;
  const stored = REFERENCE.permute(argument, order);
  const padded = REFERENCE.pad(
    stored,
    order.map(() => [margin, margin]),
    { float32: NaN, int32: 1e9, bool: 1 }[dtype],
  );
  const whole = Tensor.fromVec(padded.data, padded.shape, { dtype, device });
  const inner = stored.shape.reduce((view, size, axis) => view.narrow(axis, margin, size), whole);
  return inner.permute(order.map((_, axis) => order.indexOf(axis)));
}

function run(op, args, device) {
  const placed = place(args, device);
  const result = runtime.scope(() => (runtime[op] ?? Tensor[op])?.(...placed) ?? placed[0][op](...placed.slice(1)));
  return result.indices ?? result;
}

async function checkCall([op, ...args], device) {
  const expected = REFERENCE[op](...args);
  const [result, onCpu] = [run(op, args, device), run(op, args, cpu)];
  const what = `${op}(${JSON.stringify(args, (key, value) => (key === 'data' ? undefined : value))})`;
  const tolerance = result.dtype === 'float32' ? { relative: 1e-5, absolute: 1e-5, what } : { what };
  expectSame([result.shape, result.dtype], [expected.shape, onCpu.dtype], what);
  await expectValues(result, expected.data, tolerance);
  await expectValues(result, await onCpu.toVec(), tolerance);
}

const [SEED, RUNS] = [
  Number(globalThis.process?.env.RUNTIME_SEED ?? 1),
  Number(globalThis.process?.env.RUNTIME_RUNS ?? 30),
];

export const randomPrograms = Object.fromEntries(
  Object.entries(CALLS).map(([name, draw]) => [
    `agrees with the definition and with the CPU on random strided input: ${name}`,
    (device) =>
      fc.assert(
        fc.asyncProperty(fc.gen(), (random) => checkCall(draw(choices(random)), device)),
        { seed: SEED, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true },
      ),
  ]),
);

// Every op by its definition, one element at a time in double precision. A value is `{ shape, dtype, data }`.
import { tabulate } from './expect.js';

/** By a series with only positive terms, which is exact to double precision. */
function erf(x) {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  let sum = x;
  for (let n = 1, term = x; n < 150; n++) sum += term *= (2 * x * x) / (2 * n + 1);
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}

export const UNARY = {
  neg: (x) => -x,
  relu: (x) => Math.max(x, 0),
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  silu: (x) => x / (1 + Math.exp(-x)),
  gelu: (x) => (x * (1 + erf(x / Math.SQRT2))) / 2,
  ...Object.fromEntries(['abs', 'exp', 'log', 'sqrt', 'sin', 'cos', 'tanh'].map((op) => [op, (x) => Math[op](x)])),
};

function intPower(base, exponent) {
  if (exponent < 0) return Math.abs(base) === 1 ? base ** (exponent & 1) : 0;
  return exponent === 0 ? 1 : Math.imul(intPower(Math.imul(base, base), exponent >> 1), exponent & 1 ? base : 1);
}

const typed = (float, int) => (a, b, dtype) => (dtype === 'int32' ? (int ?? float)(a, b) | 0 : float(a, b));

export const BINARY = {
  add: typed((a, b) => a + b),
  sub: typed((a, b) => a - b),
  mul: typed((a, b) => a * b, Math.imul),
  div: typed((a, b) => a / b),
  pow: typed((a, b) => (a === 1 || (a === -1 && Math.abs(b) === Infinity) ? 1 : a ** b), intPower),
  minimum: (a, b) => Math.min(a, b),
  maximum: (a, b) => Math.max(a, b),
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  greater: (a, b) => a > b,
  greaterEqual: (a, b) => a >= b,
  less: (a, b) => a < b,
  lessEqual: (a, b) => a <= b,
};

export const countOf = (shape) => shape.reduce((a, b) => a * b, 1);
const total = (values) => values.reduce((a, b) => a + b, 0);

/** An axis of size 1 stretches. */
const at = ({ shape, data }, index) =>
  data[shape.reduce((flat, size, axis) => flat * size + (size === 1 ? 0 : index[axis]), 0)];
const line = (x, index, axis) => tabulate(x.shape[axis], (step) => at(x, index.with(axis, step)));
const joint = (shapes) => shapes[0].map((_, axis) => shapes.find((shape) => shape[axis] !== 1)?.[axis] ?? 1);

function make(shape, value) {
  const indexOf = (flat) => shape.map((size, axis) => Math.floor(flat / countOf(shape.slice(axis + 1))) % size);
  return { shape, data: tabulate(countOf(shape), (flat) => value(indexOf(flat))) };
}

const zip = (operands, formula) =>
  make(joint(operands.map(({ shape }) => shape)), (index) => formula(...operands.map((x) => at(x, index))));
const reducing = (reduce) => (x, axis) => make(x.shape.with(axis, 1), (index) => reduce(line(x, index, axis)));

const alongLines =
  (formula) =>
  (x, axis, ...rest) => {
    const lines = reducing((values) => formula(values, ...rest))(x, axis);
    return make(x.shape, (index) => at(lines, index)[index[axis]]);
  };

function logSoftmax(values) {
  const logTotal = Math.log(total(values.map(Math.exp)));
  return values.map((value) => value - logTotal);
}

function normalize(values, gamma, beta) {
  const mean = total(values) / values.length;
  const deviation = Math.sqrt(total(values.map((value) => (value - mean) ** 2)) / values.length + 1e-5);
  return values.map((value, column) => ((value - mean) / deviation) * gamma.data[column] + beta.data[column]);
}

/** `combine` gets a function from a channel to the values in its window. */
function slide(x, channels, { size, stride, padding, dilation = [1, 1] }, fill, combine) {
  const extent = size.map(
    (span, axis) =>
      Math.floor((x.shape[axis + 2] + 2 * padding[axis] - (span - 1) * dilation[axis] - 1) / stride[axis]) + 1,
  );
  return make([x.shape[0], channels, ...extent], ([image, channel, ...pixel]) => {
    const window = (source) =>
      make(size, (offset) => {
        const place = offset.map((step, axis) => pixel[axis] * stride[axis] + step * dilation[axis] - padding[axis]);
        return place.every((step, axis) => step >= 0 && step < x.shape[axis + 2])
          ? at(x, [image, source, ...place])
          : fill;
      }).data;
    return combine(window, channel);
  });
}

export const REFERENCE = {
  ...Object.fromEntries(Object.entries(UNARY).map(([op, formula]) => [op, (x) => zip([x], formula)])),
  ...Object.fromEntries(
    Object.entries(BINARY).map(([op, formula]) => [op, (x, y) => zip([x, y], (a, b) => formula(a, b, x.dtype))]),
  ),
  where: (...operands) => zip(operands, (mask, a, b) => (mask ? a : b)),
  sumDim: reducing(total),
  meanDim: reducing((values) => total(values) / values.length),
  maxDim: reducing((values) => Math.max(...values)),
  minDim: reducing((values) => Math.min(...values)),
  argmax: reducing((values) => values.indexOf(Math.max(...values))),
  softmax: alongLines((values) => logSoftmax(values).map(Math.exp)),
  logSoftmax: alongLines(logSoftmax),
  cumsum: alongLines((values) => {
    let sum = 0;
    return values.map((value) => (sum += value));
  }),
  topk(x, k, axis) {
    const order = alongLines((values) => [...values.keys()].sort((a, b) => values[b] - values[a]))(x, axis);
    return make(x.shape.with(axis, k), (index) => at(order, index));
  },
  gather: (x, indices, axis) => make(indices.shape, (index) => at(x, index.with(axis, at(indices, index)))),
  clamp: (x, min, max) => zip([x], (value) => Math.min(Math.max(value, min ?? -Infinity), max ?? Infinity)),
  tril: (x, diagonal) => make(x.shape, (index) => (index.at(-1) - index.at(-2) <= diagonal ? at(x, index) : 0)),
  triu: (x, diagonal) => make(x.shape, (index) => (index.at(-1) - index.at(-2) >= diagonal ? at(x, index) : 0)),
  rmsNorm: (x, gamma) =>
    alongLines((values) => {
      const root = Math.sqrt(total(values.map((value) => value ** 2)) / values.length + 2 ** -23);
      return values.map((value, column) => (value / root) * gamma.data[column]);
    })(x, x.shape.length - 1),
  attention: (q, k, v, { causal }) =>
    make(q.shape.with(3, v.shape[3]), ([batch, head, query, column]) => {
      const shared = Math.floor((head * k.shape[1]) / q.shape[1]);
      const seen = causal ? Math.min(k.shape[2], query + 1 + Math.max(0, k.shape[2] - q.shape[2])) : k.shape[2];
      const asked = line(q, [batch, head, query, 0], 3);
      const scores = tabulate(seen, (key) => total(asked.map((value, c) => value * at(k, [batch, shared, key, c]))));
      const logs = logSoftmax(scores.map((score) => score / Math.sqrt(asked.length)));
      return total(logs.map((log, key) => Math.exp(log) * at(v, [batch, shared, key, column])));
    }),
  convTranspose2d(x, weight, bias, { stride, padding }) {
    const size = weight.shape.slice(2);
    const extent = size.map((span, axis) => (x.shape[axis + 2] - 1) * stride[axis] + span - 2 * padding[axis]);
    return make([x.shape[0], weight.shape[1], ...extent], ([image, filter, ...pixel]) => {
      const terms = make([x.shape[1], ...size], ([channel, ...tap]) => {
        const place = tap.map((step, axis) => (pixel[axis] + padding[axis] - step) / stride[axis]);
        const reaches = place.every((step, axis) => Number.isInteger(step) && step >= 0 && step < x.shape[axis + 2]);
        return reaches ? at(x, [image, channel, ...place]) * at(weight, [channel, filter, ...tap]) : 0;
      });
      return bias.data[filter] + total(terms.data);
    });
  },
  layerNorm: (x, gamma, beta) => alongLines(normalize)(x, x.shape.length - 1, gamma, beta),
  matmul: (a, b) =>
    make([...joint([a.shape.slice(0, -2), b.shape.slice(0, -2)]), a.shape.at(-2), b.shape.at(-1)], (index) =>
      total(tabulate(a.shape.at(-1), (k) => at(a, index.with(-1, k)) * at(b, index.with(-2, k)))),
    ),
  reshape: ({ data }, shape) => ({ shape, data }),
  permute: (x, axes) =>
    make(
      axes.map((axis) => x.shape[axis]),
      (index) =>
        at(
          x,
          axes.map((_, axis) => index[axes.indexOf(axis)]),
        ),
    ),
  indexSelect: (x, { data }, axis) =>
    make(x.shape.with(axis, data.length), (index) => at(x, index.with(axis, data[index[axis]]))),
  pad: (x, widths, fill) =>
    make(
      x.shape.map((size, axis) => size + total(widths[axis])),
      (index) => {
        const source = index.map((step, axis) => step - widths[axis][0]);
        return source.every((step, axis) => step >= 0 && step < x.shape[axis]) ? at(x, source) : fill;
      },
    ),
  cat: ([a, b], axis) =>
    make(a.shape.with(axis, a.shape[axis] + b.shape[axis]), (index) =>
      index[axis] < a.shape[axis] ? at(a, index) : at(b, index.with(axis, index[axis] - a.shape[axis])),
    ),
  stack: (parts, axis) =>
    make(parts[0].shape.toSpliced(axis, 0, parts.length), (index) => at(parts[index[axis]], index.toSpliced(axis, 1))),
  maxPool2d: (x, options) =>
    slide(x, x.shape[1], options, -Infinity, (window, channel) => Math.max(...window(channel))),
  avgPool2d: (x, options) =>
    slide(x, x.shape[1], options, 0, (window, channel) => total(window(channel)) / countOf(options.size)),
  conv2d: (x, weight, bias, options) =>
    slide(x, weight.shape[0], { ...options, size: weight.shape.slice(2) }, 0, (window, filter) => {
      const first = Math.floor((filter * options.groups) / weight.shape[0]) * weight.shape[1];
      const values = tabulate(weight.shape[1], (channel) => window(first + channel)).flat();
      return bias.data[filter] + total(values.map((value, k) => value * weight.data[filter * values.length + k]));
    }),
};

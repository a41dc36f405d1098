import { exceeds, fail, formatShape, product, reshape, type Size } from '../../../../shape/index.js';
import { conflicts, type Dims, formatDims, isSize } from '../dims.js';
import { requireAxes, unary } from '../rule.js';
import { readCount, readDims, refuseOption, type RuleReader, withBias } from './options.js';

const dense: RuleReader = (options, call) => {
  const units = readCount(call, options, 'units');
  return unary({
    minAxes: 2,
    pinned: [-1],
    float: 'casts',
    output: (input) => input.with(-1, units),
    weights: withBias(
      call,
      options,
      (input) => [[input.at(-1), units]],
      () => units,
    ),
  });
};

const flatten: RuleReader = () =>
  unary({
    minAxes: 3,
    output([batch, ...example]) {
      if (example.includes(null)) fail('shape', 'needs a fixed size on every axis after the batch');
      return [batch, example.every(isSize) ? product(example) : undefined];
    },
  });

const reshapeLayer: RuleReader = (options) => {
  const target = readDims(options.get('targetShape')).map((dim) => (isSize(dim) && exceeds(0, dim) ? null : dim));
  const sizes = target.map((dim): Size => dim ?? -1);
  return unary({
    minAxes: 1,
    output([batch, ...example], use) {
      // With any free size, the batch included, the library checks nothing until it runs.
      if (batch === null || example.includes(null)) return [batch, ...target];
      if (batch === undefined || !example.every(isSize)) return [batch, ...target.map((dim) => dim ?? undefined)];
      return [batch, ...reshape(example, sizes, use.facts)];
    },
  });
};

const permute: RuleReader = (options, call) => {
  const order = options.get('dims').numbers();
  if (!order.every((_, index) => order.includes(index + 1))) {
    const text = `needs dims to hold each of 1 to ${order.length} once, but gets ${formatShape(order)}`;
    call.fail('axis', text, { operands: [], advice: 'Axis 0 is the batch, and stays in place.' });
  }
  return unary({
    output(input) {
      requireAxes(input, order.length + 1, order.length + 1);
      return [input[0], ...order.map((axis) => input[axis])];
    },
  });
};

const repeatVector: RuleReader = (options) => {
  const count = options.get('n').size();
  return unary({ layout: ['batch', 'features'], output: (input) => input.toSpliced(1, 0, count) });
};

const embedding: RuleReader = (options, call) => {
  const [rows, width] = [readCount(call, options, 'inputDim'), readCount(call, options, 'outputDim')];
  const stated = options.get('inputLength');
  const lengths = stated.kind === 'missing' ? undefined : readDims(stated);
  const withLengths = ([batch, ...example]: Dims, wanted: Dims): Dims => {
    const text = `needs ${formatDims([null, ...wanted])} to match its inputLength`;
    if (example.length !== wanted.length) fail('rank', text);
    if (wanted.some((length, axis) => conflicts(length, example[axis]))) fail('shape', text);
    return [batch, ...wanted.map((length, axis) => length ?? example[axis])];
  };
  return unary({
    float: 'casts',
    output: (input) => [...(lengths ? withLengths(input, lengths) : input), width],
    weights: () => [[rows, width]],
  });
};

const categoryEncoding: RuleReader = (options, call) => {
  const tokens = options.get('numTokens').size();
  const mode = options.get('outputMode').or('multiHot').string();
  if (!['multiHot', 'count', 'oneHot'].includes(mode)) call.giveUp(`the mode ${mode} is not modelled`);
  return unary({
    output(input, { real }) {
      if (!real) return undefined;
      requireAxes(input, 0, 2);
      if (mode !== 'oneHot') return [...input.slice(0, -1), tokens];
      if (input.length === 2 && conflicts(input[1], 1)) fail('shape', 'needs one value for each example');
      if (input.length === 0 || (input.length === 1 && input[0] === 1)) return [tokens];
      return input.length === 2 || conflicts(input[0], 1) ? [input[0], tokens] : undefined;
    },
  });
};

const softmax: RuleReader = (options) => {
  const axes = options.get('axis').or(1).asList().numbers();
  return unary({
    float: axes.length === 1 ? 'demands' : undefined,
    output(input, { real }) {
      if (real && axes.length === 1 && axes[0] !== -1 && axes[0] !== input.length - 1) {
        fail('axis', `works only on the last axis, not on axis ${axes[0]} (pass axis: -1)`);
      }
      return input;
    },
  });
};

const inputLayer: RuleReader = (options, call) => {
  const given = ['inputShape', 'batchInputShape'].map((name) => options.get(name).kind);
  if (given.every((kind) => kind === 'missing') || given.every((kind) => kind === 'array')) {
    refuseOption(call, 'needs either inputShape or batchInputShape');
  }
  return unary({});
};

const elementwise: RuleReader = () => unary({});

export const coreLayers = {
  inputLayer,
  dense,
  flatten,
  reshape: reshapeLayer,
  permute,
  repeatVector,
  embedding,
  categoryEncoding,
  softmax,
  spatialDropout1d: () => unary({ layout: ['batch', 'steps', 'channels'] }),
  rescaling: () => unary({ float: 'casts' }),
  activation: elementwise,
  alphaDropout: elementwise,
  dropout: elementwise,
  elu: () => unary({ float: 'demands' }),
  gaussianDropout: elementwise,
  gaussianNoise: elementwise,
  leakyReLU: elementwise,
  masking: elementwise,
  reLU: elementwise,
  thresholdedReLU: elementwise,
} satisfies Record<string, RuleReader>;

import { type Arg, type Call, type Op, op, type Ops } from '../../analysis/index.js';
import { freshSize, requireRank, type Shape, type Size } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { dtypeOf, requireTensors, resultDType } from './operands.js';

function checkOperands(call: Call, name: strict.TypedOp, ...operands: Arg[]): string | undefined {
  requireTensors(call, ...operands);
  return resultDType(call, name, operands);
}

/** Checks the rank at once, so that the ranks of the next operand are tried only where this one can work. */
function shapeWithRank(operand: Arg, what: string, rank: number): Shape {
  const shape = operand.shape();
  requireRank(shape, what, rank);
  return shape;
}

/** An unknown value may be missing, so it proves nothing. */
function isGiven({ kind, optional }: Arg): boolean {
  return kind === 'tensor' && !optional;
}

function readBias(bias: Arg): Shape | undefined {
  return isGiven(bias) ? shapeWithRank(bias, 'a bias', 1) : undefined;
}

function readExtent(options: Arg, name: string, axes = 2): strict.Extent | undefined {
  const extent = options.get(name);
  if (extent.kind === 'missing') return undefined;
  if (extent.kind === 'unknown') return Array.from({ length: axes }, () => freshSize());
  return extent.kind === 'array' ? extent.sizes() : extent.size();
}

function readWindow(options: Arg, axes = 2): strict.SlideOptions {
  return { stride: readExtent(options, 'stride', axes), padding: readExtent(options, 'padding', axes) };
}

function readGroups(options: Arg): Size | undefined {
  const groups = options.get('groups');
  return groups.kind === 'missing' ? undefined : groups.kind === 'number' ? groups.size() : freshSize();
}

function required<T>(call: Call, name: string, option: T | undefined): T {
  return option ?? call.fail('shape', `needs the option ${name}`, { operands: [] });
}

const linear = op((call, x, weight, bias) => {
  const dtype = checkOperands(call, 'linear', x, weight, bias);
  const [matrix, vector] = [shapeWithRank(weight, 'a weight', 2), readBias(bias)];
  return call.tensor(strict.linear(x.shape(), matrix, vector, call.facts), dtype);
});

const norm = (name: strict.Norm): Op =>
  op((call, x, a, b, c, d) => {
    const names = strict.NORMS[name].vectors;
    const vectors = [a, b, c, d].slice(0, names.length);
    const dtype = checkOperands(call, name, x, ...vectors);
    const shapes = vectors.map((vector, at) => shapeWithRank(vector, names[at]!, 1));
    const groups = name === 'groupNorm' ? required(call, 'groups', readGroups(c)) : 1;
    return call.tensor(strict.norm(name, x.shape(), shapes, groups, call.facts), dtype);
  });

const attention = op((call, q, k, v, options) => {
  const dtype = checkOperands(call, 'attention', q, k, v);
  const mask = options.get('mask');
  requireTensors(call, mask);
  if (isGiven(mask)) strict.requireAttentionMask(dtypeOf(mask) ?? 'bool');
  const [queries, keys] = [shapeWithRank(q, 'queries', 4), shapeWithRank(k, 'keys', 4)];
  const values = shapeWithRank(v, 'values', 4);
  return call.tensor(
    strict.attention(queries, keys, values, isGiven(mask) ? mask.shape() : undefined, call.facts),
    dtype,
  );
});

const convolution = (name: 'conv1d' | 'conv2d' | 'convTranspose2d', axes: number): Op =>
  op((call, x, weight, third, fourth) => {
    const dtype = checkOperands(call, name, x, weight, third);
    const options = third.kind === 'object' || (third.kind === 'unknown' && fourth.kind === 'missing') ? third : fourth;
    const [images, filters] = [shapeWithRank(x, 'an input', axes + 2), shapeWithRank(weight, 'a weight', axes + 2)];
    const [bias, window] = [readBias(third), readWindow(options, axes)];
    if (name === 'convTranspose2d') {
      const outputPadding = readExtent(options, 'outputPadding');
      return call.tensor(
        strict.convTranspose2d(images, filters, bias, { ...window, outputPadding }, call.facts),
        dtype,
      );
    }
    const more = { dilation: readExtent(options, 'dilation', axes), groups: readGroups(options) };
    return call.tensor(strict.conv(axes, images, filters, bias, { ...window, ...more }, call.facts), dtype);
  });

const pool2d = (name: strict.TypedOp): Op =>
  op((call, x, options) => {
    const dtype = checkOperands(call, name, x);
    const size = required(call, 'size', readExtent(options, 'size'));
    return call.tensor(strict.pool2d(x.shape(), { size, ...readWindow(options) }), dtype);
  });

const interpolate = op((call, x, options) => {
  const dtype = checkOperands(call, 'interpolate', x);
  return call.tensor(strict.interpolate(x.shape(), required(call, 'size', readExtent(options, 'size'))), dtype);
});

export const layers: Ops = {
  linear,
  attention,
  layerNorm: norm('layerNorm'),
  rmsNorm: norm('rmsNorm'),
  groupNorm: norm('groupNorm'),
  batchNorm: norm('batchNorm'),
  conv1d: convolution('conv1d', 1),
  conv2d: convolution('conv2d', 2),
  convTranspose2d: convolution('convTranspose2d', 2),
  maxPool2d: pool2d('maxPool2d'),
  avgPool2d: pool2d('avgPool2d'),
  interpolate,
};

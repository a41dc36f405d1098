import { type Arg, type Call, type Op, op, type Table } from '../../analysis/index.js';
import { freshSize, requireRank, type Shape } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { requireTensors, resultDType } from './operands.js';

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
function readBias(bias: Arg): Shape | undefined {
  return bias.kind === 'tensor' && !bias.optional ? shapeWithRank(bias, 'a bias', 1) : undefined;
}

function readExtent(options: Arg, name: string): strict.Extent | undefined {
  const extent = options.get(name);
  if (extent.kind === 'missing') return undefined;
  if (extent.kind === 'unknown') return [freshSize(), freshSize()];
  return extent.kind === 'array' ? extent.sizes() : extent.size();
}

function readWindow(options: Arg): strict.ConvOptions {
  return { stride: readExtent(options, 'stride'), padding: readExtent(options, 'padding') };
}

const linear = op((call, x, weight, bias) => {
  const dtype = checkOperands(call, 'linear', x, weight, bias);
  const [matrix, vector] = [shapeWithRank(weight, 'a weight', 2), readBias(bias)];
  return call.tensor(strict.linear(x.shape(), matrix, vector, call.facts), dtype);
});

const layerNorm = op((call, x, gamma, beta) => {
  const dtype = checkOperands(call, 'layerNorm', x, gamma, beta);
  const [scale, shift] = [shapeWithRank(gamma, 'a gamma', 1), shapeWithRank(beta, 'a beta', 1)];
  return call.tensor(strict.layerNorm(x.shape(), scale, shift, call.facts), dtype);
});

const conv2d = op((call, x, weight, third, fourth) => {
  const dtype = checkOperands(call, 'conv2d', x, weight, third);
  const optionsFirst = third.kind === 'object' || (third.kind === 'unknown' && fourth.kind === 'missing');
  const [images, filters] = [shapeWithRank(x, 'an input', 4), shapeWithRank(weight, 'a weight', 4)];
  const window = readWindow(optionsFirst ? third : fourth);
  return call.tensor(strict.conv2d(images, filters, readBias(third), window, call.facts), dtype);
});

const pool2d = (name: strict.TypedOp): Op =>
  op((call, x, options) => {
    const dtype = checkOperands(call, name, x);
    const size = readExtent(options, 'size') ?? call.fail('shape', 'needs the option size', { operands: [] });
    return call.tensor(strict.pool2d(x.shape(), { size, ...readWindow(options) }), dtype);
  });

export const layers: Table = {
  linear,
  layerNorm,
  conv2d,
  maxPool2d: pool2d('maxPool2d'),
  avgPool2d: pool2d('avgPool2d'),
};

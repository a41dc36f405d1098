import { type Arg, type Call, isOpen, type Op, type Ops } from '../../../analysis/index.js';
import {
  broadcast,
  differs,
  formatSize,
  multiply,
  requireSizes,
  type Shape,
  type Size,
  unify,
} from '../../../shape/index.js';
import { ranked, readChoice, readSizes, requireEqual } from '../arguments.js';
import { tensorOp } from '../builders.js';
import { type DtypeRule, gives, numeric, promoted, readAs } from '../dtypes.js';
import { matMul } from './products.js';
import { type Images, type Motion, readImages, requireRoundable, requireStrideOrDilation, slide } from './windows.js';

const floats: DtypeRule = (call, x, filter) => readAs(call, x, 'float32') && readAs(call, filter, 'float32');

function requireChannels(call: Call, channels: Size, wanted: Size): Size {
  const text = (): string => `needs an input with ${formatSize(wanted)} channels for this filter`;
  return call.amend(
    () => unify(channels, wanted, call.facts, text),
    () => ({
      advice: `The input has ${formatSize(channels)}; channels are its last axis unless the format is 'NCHW'.`,
    }),
  );
}

function isChannelsFirst(call: Call, format: Arg): boolean {
  return readChoice(call, format, 'data format', 'NHWC', 'NCHW') === 'NCHW';
}

/** A filter is `[...window, in, out]`. A depthwise one makes `out` channels of each that comes in. */
function convolve(call: Call, images: Images, filter: Arg, motion: Motion, depthwise = false): Shape {
  const count = images.space.length;
  const sizes = ranked(call, filter, 'a filter', count + 2);
  const channels = requireChannels(call, images.channels, sizes.at(-2)!);
  requireStrideOrDilation(call, motion, count);
  const space = slide(call, images, () => sizes.slice(0, count), motion);
  return images.with(space, multiply(sizes.at(-1)!, depthwise ? channels : 1));
}

function conv1d(
  call: Call,
  x: Arg,
  filter: Arg,
  strides: Arg,
  pad: Arg,
  format: Arg,
  dilations: Arg,
  rounding: Arg,
): Shape {
  readChoice(call, format, 'data format', 'NWC');
  requireRoundable(call, pad, rounding);
  // Other paddings are applied to an axis that conv1d adds, and to its own in ways that differ by backend.
  const known = pad.kind === 'string' ? pad : call.arg(call.unknown('the padding is not a name'));
  return convolve(call, readImages(call, x, 1), filter, { strides, pad: known, dilations, rounding });
}

function conv2d(
  call: Call,
  x: Arg,
  filter: Arg,
  strides: Arg,
  pad: Arg,
  format: Arg,
  dilations: Arg,
  rounding: Arg,
): Shape {
  return convolve(call, readImages(call, x, 2, isChannelsFirst(call, format)), filter, {
    strides,
    pad,
    dilations,
    rounding,
  });
}

function conv3d(call: Call, x: Arg, filter: Arg, strides: Arg, pad: Arg, format: Arg, dilations: Arg): Shape {
  readChoice(call, format, 'data format', 'NDHWC');
  return convolve(call, readImages(call, x, 3), filter, { strides, pad, dilations });
}

function depthwise(
  call: Call,
  x: Arg,
  filter: Arg,
  strides: Arg,
  pad: Arg,
  format: Arg,
  dilations: Arg,
  rounding: Arg,
): Shape {
  if (isChannelsFirst(call, format)) call.giveUp('most backends ignore the data format of a depthwise convolution');
  return convolve(call, readImages(call, x, 2), filter, { strides, pad, dilations, rounding }, true);
}

function separable(
  call: Call,
  x: Arg,
  filter: Arg,
  pointwise: Arg,
  strides: Arg,
  pad: Arg,
  dilations: Arg,
  format: Arg,
): Shape {
  readChoice(call, format, 'data format', 'NHWC');
  const spread = convolve(call, readImages(call, x, 2), filter, { strides, pad, dilations }, true);
  const sizes = ranked(call, pointwise, 'a pointwise filter', 4);
  const text = `needs a pointwise filter that starts with [1, 1, ${formatSize(spread.at(-1)!)}]`;
  for (const [axis, size] of [1, 1, spread.at(-1)!].entries()) requireEqual(call, sizes[axis]!, size, text);
  return spread.with(-1, sizes[3]!);
}

/** A transposed convolution is told the shape of its result. Its filter is `[...window, out, in]`. */
const transposed = (count: number): Op =>
  tensorOp(gives('float32', promoted), (call, x, filter, outputShape, _strides, pad, rounding) => {
    if (count === 2) requireRoundable(call, pad, rounding);
    const { channels } = readImages(call, x, count);
    const sizes = ranked(call, filter, 'a filter', count + 2);
    requireChannels(call, channels, sizes.at(-1)!);
    const shape = requireSizes(readSizes(call, outputShape, x.shape().length));
    const text = `needs an output shape that ends in ${formatSize(sizes.at(-2)!)} for this filter`;
    return shape.with(-1, requireEqual(call, shape.at(-1)!, sizes.at(-2)!, text));
  });

function dilation2d(call: Call, x: Arg, filter: Arg, strides: Arg, pad: Arg, dilations: Arg, format: Arg): Shape {
  readChoice(call, format, 'data format', 'NHWC');
  const images = readImages(call, x, 2);
  const sizes = ranked(call, filter, 'a filter', 3);
  const channels = requireChannels(call, images.channels, sizes[2]!);
  return images.with(
    slide(call, images, () => sizes.slice(0, 2), { strides, pad, dilations }),
    channels,
  );
}

export const convolution = {
  conv1d: tensorOp(floats, conv1d),
  conv2d: tensorOp(floats, conv2d),
  conv3d: tensorOp(numeric, conv3d),
  depthwiseConv2d: tensorOp(floats, depthwise),
  separableConv2d: tensorOp(
    (call, x, filter, pointwise) => floats(call, x, filter) && readAs(call, pointwise, 'float32'),
    separable,
  ),
  conv2dTranspose: transposed(2),
  conv3dTranspose: transposed(3),
  dilation2d: tensorOp(numeric, dilation2d),
} satisfies Ops;

/** Adds the bias of a fused op, which is read along the channels. */
function withBias(call: Call, shape: Shape, options: Arg, channelsFirst = false): Shape {
  const bias = options.get('bias');
  if (bias.kind === 'missing' || bias.optional || isOpen(bias.anyShape())) return shape;
  if (!channelsFirst) return broadcast(shape, bias.shape()).slice(-shape.length);
  const [size = 1] = ranked(call, bias, 'a bias', 0, 1);
  if (differs(size, 1) && differs(size, shape.at(-3)!)) call.fail('shape', 'needs a bias for each output channel');
  return shape;
}

function fusedConvolution(model: typeof conv2d): Op {
  return tensorOp(
    (call, options) => floats(call, options.get('x'), options.get('filter')),
    (call, options) => {
      const [x, filter, format] = [options.get('x'), options.get('filter'), options.get('dataFormat')];
      const [strides, pad] = [options.get('strides'), options.get('pad')];
      const shape = model(
        call,
        x,
        filter,
        strides,
        pad,
        format,
        options.get('dilations'),
        options.get('dimRoundingMode'),
      );
      return withBias(call, shape, options, isChannelsFirst(call, format));
    },
  );
}

export const fused = {
  conv2d: fusedConvolution(conv2d),
  depthwiseConv2d: fusedConvolution(depthwise),
  matMul: tensorOp(
    (call, options) => (promoted(call, options.get('a'), options.get('b')) === 'float32' ? 'float32' : undefined),
    (call, options) => {
      const shape = matMul(
        call,
        options.get('a'),
        options.get('b'),
        options.get('transposeA'),
        options.get('transposeB'),
      );
      return withBias(call, shape, options);
    },
  ),
} satisfies Ops;

import { add, multiply, type Size } from '../../../../shape/index.js';
import { type Dim, type Dims, isSize, mapDim } from '../dims.js';
import { unary } from '../rule.js';
import { readCount, readOptional, type RuleReader, withBias } from './options.js';
import { ones, readFormat, readKernel, sliding, type Windows } from './spatial.js';

function times(a: Dim, b: Dim): Dim {
  return mapDim(a, (size) => mapDim(b, (factor) => multiply(size, factor)));
}

function convolution(count: number): RuleReader {
  return (options, call) => {
    const [kernel, filters] = [readKernel(call, options, count), readCount(call, options, 'filters')];
    const { layout, channelAxis, channelsFirst, resize } = readFormat(options, count);
    // The library's conv1d forgets to move the channels back to the front.
    const misplacesChannels = count === 1 && channelsFirst;
    return unary({
      layout,
      pinned: [channelAxis],
      float: count < 3 ? 'demands' : undefined,
      output: (input, use) =>
        use.real && misplacesChannels ? undefined : resize(input, sliding(kernel, use), { size: filters }),
      weights: withBias(
        call,
        options,
        (input) => [[...kernel.sizes, input[channelAxis], filters]],
        () => filters,
      ),
    });
  };
}

function widening({ sizes, strides, padding }: Windows): (input: Size, index: number) => Dim {
  return (input, index) => {
    const [size, stride] = [sizes[index], strides[index]];
    if (padding === undefined || !isSize(stride)) return undefined;
    if (padding === 'same') return multiply(input, stride);
    if (typeof size !== 'number' || typeof stride !== 'number') return undefined;
    return add(multiply(input, stride), Math.max(size - stride, 0));
  };
}

function transposed(count: number): RuleReader {
  return (options, call) => {
    const [kernel, filters] = [readKernel(call, options, count), readCount(call, options, 'filters')];
    const { layout, channelAxis, resize } = readFormat(options, count);
    return unary({
      layout,
      pinned: [channelAxis],
      output: (input) => resize(input, widening(kernel), { size: filters }),
      weights: withBias(
        call,
        options,
        (input) => [[...kernel.sizes, filters, input[channelAxis]]],
        () => filters,
      ),
    });
  };
}

const depthwiseConv2d: RuleReader = (options, call) => {
  // The library accepts a dilation here, and ignores it.
  const kernel = { ...readKernel(call, options, 2), dilations: ones(2) };
  const multiplier = readOptional(options.get('depthMultiplier').or(1));
  const { layout, channelAxis, resize } = readFormat(options, 2);
  const channels = (input: Dims): Dim => times(input[channelAxis], multiplier);
  const rule = unary({
    layout,
    pinned: [channelAxis],
    float: 'demands',
    output: (input, use) => resize(input, sliding(kernel, use), { size: channels(input) }),
    weights: withBias(call, options, (input) => [[...kernel.sizes, input[channelAxis], multiplier]], channels),
  });
  // Too many axes go unnoticed until the model runs.
  return {
    ...rule,
    outputs: (inputs, use) => (!use.real && inputs[0]!.length > 4 ? [undefined] : rule.outputs(inputs, use)),
  };
};

const separableConv2d: RuleReader = (options, call) => {
  const multiplier = readOptional(options.get('depthMultiplier').or(1));
  const { channelAxis, channelsFirst } = readFormat(options, 2);
  const [{ sizes }, filters] = [readKernel(call, options, 2), readCount(call, options, 'filters')];
  const kernels = (input: Dims): Dims[] => [
    [...sizes, input[channelAxis], multiplier],
    [1, 1, times(input[channelAxis], multiplier), filters],
  ];
  const { outputs, float } = convolution(2)(options, call);
  return {
    float,
    weights: withBias(call, options, kernels, () => filters),
    // With the channels first, the library adds the bias along the wrong axis.
    outputs: (inputs, use) => outputs(inputs, use).map((output) => (use.real && channelsFirst ? undefined : output)),
  };
};

export const convolutionLayers = {
  conv1d: convolution(1),
  conv2d: convolution(2),
  conv3d: convolution(3),
  conv2dTranspose: transposed(2),
  conv3dTranspose: transposed(3),
  depthwiseConv2d,
  separableConv2d,
};

import type { Arg, Call } from '../../../../analysis/index.js';
import { slideWindow, type Size, windowPositions } from '../../../../shape/index.js';
import { type Dim, type Dims, isSize, mapDim } from '../dims.js';
import type { Use } from '../rule.js';
import { readPerAxis } from './options.js';

const SPATIAL_AXES = [['steps'], ['height', 'width'], ['depth', 'height', 'width']];

/** Where a batch of signals, images or volumes keeps its channels. */
export interface Format {
  readonly channelsFirst: boolean;
  readonly layout: readonly string[];
  readonly channelAxis: number;
  /** Maps each spatial size of `input`, and replaces its channels if `channels` is given. */
  resize(input: Dims, spatial: (size: Size, index: number) => Dim, channels?: { readonly size: Dim }): Dims;
}

export function formatOf(count: number, channelsFirst: boolean): Format {
  const names = SPATIAL_AXES[count - 1]!;
  const channelAxis = channelsFirst ? 1 : count + 1;
  return {
    channelsFirst,
    channelAxis,
    layout: ['batch', ...names].toSpliced(channelAxis, 0, 'channels'),
    resize: (input, spatial, channels) =>
      input.map((dim, axis) => {
        if (axis === channelAxis) return channels ? channels.size : dim;
        return axis === 0 ? dim : mapDim(dim, (size) => spatial(size, axis - (channelsFirst ? 2 : 1)));
      }),
  };
}

export function readFormat(options: Arg, count: number): Format {
  return formatOf(count, options.get('dataFormat').or('channelsLast').string() === 'channelsFirst');
}

export interface Windows {
  readonly sizes: Dims;
  readonly strides: Dims;
  readonly dilations: Dims;
  /** Undefined if it is not known. */
  readonly padding: string | undefined;
}

export function ones(count: number): Dims {
  return Array<Dim>(count).fill(1);
}

export function readPadding(call: Call, options: Arg): string | undefined {
  return call.attempt(() => options.get('padding').or('valid').string());
}

export function readKernel(call: Call, options: Arg, count: number): Windows {
  return {
    sizes: readPerAxis(call, options, 'kernelSize', count),
    strides: readPerAxis(call, options, 'strides', count, ones(count)),
    dilations: readPerAxis(call, options, 'dilationRate', count, ones(count)),
    padding: readPadding(call, options),
  };
}

/** Slides `windows` along a spatial axis. A graph may be built with a window that does not fit; running it fails. */
export function sliding(
  { sizes, strides, dilations, padding }: Windows,
  use: Use,
): (input: Size, index: number) => Dim {
  return (input, index) => {
    const [size, stride, dilation] = [sizes[index], strides[index], dilations[index]];
    if (padding === undefined || !isSize(stride)) return undefined;
    if (padding === 'same') return windowPositions(input, { size: 1, stride, padding });
    if (!isSize(size) || !isSize(dilation)) return undefined;
    return (use.real ? slideWindow : windowPositions)(input, { size, stride, dilation });
  };
}

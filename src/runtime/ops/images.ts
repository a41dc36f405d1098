import * as strict from '../../shape/strict/index.js';
import { numberArgument, numberOrNumbers, optionsArgument } from '../arguments.js';
import { withTemporaries } from '../storage.js';
import { allocate, countOf, relabel, type Sizes, slice, type View } from '../view.js';
import { pad } from './layout.js';
import { contiguous, map, mapInto, reshaped } from './primitives.js';
import { dtypeOf, multiply } from './products.js';
import { reduceMiddle } from './reductions.js';

/** Unfolded windows are many times the size of their image, so they are made this many elements at a time. */
const SLAB_ELEMENTS = 2 ** 22;

/** A strided view `[batch, channels, windowHeight, windowWidth, outHeight, outWidth]` of the padded images. */
function unfold(x: View, { size, stride, padding }: strict.ImageWindow<number>, outShape: Sizes, fill: number): View {
  const widths = [0, 0, ...padding].map((width) => [width, width] as const);
  const padded = padding.some((width) => width > 0) ? pad(x, widths, fill) : x;
  const steps = stride.map((step, axis) => step * padded.strides[axis + 2]!);
  return {
    ...padded,
    shape: [...x.shape.slice(0, 2), ...size, ...outShape.slice(2)],
    strides: [...padded.strides, ...steps],
  };
}

type WindowOp = (windows: View, shape: Sizes) => View;

function fillInSlabs(windows: View, out: View, compute: WindowOp): void {
  const [windowAxis, outAxis] = out.shape[0]! > 1 ? [0, 0] : [4, 2];
  const size = out.shape[outAxis]!;
  if (size <= 1 || countOf(windows.shape) <= SLAB_ELEMENTS) {
    withTemporaries(() => mapInto('copy', [compute(windows, out.shape)], out));
    return;
  }
  const half = size >> 1;
  fillInSlabs(slice(windows, windowAxis, 0, half), slice(out, outAxis, 0, half), compute);
  fillInSlabs(slice(windows, windowAxis, half, size - half), slice(out, outAxis, half, size - half), compute);
}

function overWindows(windows: View, shape: Sizes, compute: WindowOp): View {
  if (countOf(windows.shape) <= SLAB_ELEMENTS) return compute(windows, shape);
  const out = allocate(windows.storage.backend, windows.dtype, shape);
  fillInSlabs(windows, out, compute);
  return out;
}

function extents({ stride, padding }: strict.ConvOptions<number>): strict.ConvOptions<number> {
  return {
    stride: stride === undefined ? undefined : numberOrNumbers('the stride', stride),
    padding: padding === undefined ? undefined : numberOrNumbers('the padding', padding),
  };
}

export function conv2d(
  x: View,
  weight: View,
  bias: View | undefined,
  given: strict.ConvOptions<number> | undefined,
): View {
  const options = extents(optionsArgument(given, ['stride', 'padding']));
  const dtype = dtypeOf('conv2d', [x, weight, bias]);
  const shape = strict.conv2d(x.shape, weight.shape, bias?.shape, options) as Sizes;
  const [channels, inner] = [shape[1]!, countOf(weight.shape.slice(1))];
  const filters = reshaped(weight, [channels, inner]);
  const windows = unfold(x, strict.convWindow(weight.shape.slice(2), options), shape, 0);
  const result = overWindows(windows, shape, (slab, slabShape) => {
    const [batch, pixels] = [slabShape[0]!, countOf(slabShape.slice(2))];
    return relabel(multiply(filters, reshaped(slab, [batch, inner, pixels]), [batch, channels, pixels]), slabShape);
  });
  return bias ? map('add', [result, reshaped(bias, [channels, 1, 1])], dtype, shape) : result;
}

export function pool2d(op: 'maxPool2d' | 'avgPool2d', x: View, given: strict.PoolOptions<number>): View {
  const { size, ...rest } = optionsArgument(given, ['size', 'stride', 'padding']);
  const options = {
    size: typeof size === 'object' ? numberOrNumbers('the size', size) : numberArgument('the size', size),
    ...extents(rest),
  };
  dtypeOf(op, [x]);
  const shape = strict.pool2d(x.shape, options) as Sizes;
  const windows = unfold(x, strict.poolWindow(options), shape, op === 'maxPool2d' ? -Infinity : 0);
  return overWindows(windows, shape, (slab, slabShape) => {
    const grouped = [0, 2, 4].map((axis) => countOf(slab.shape.slice(axis, axis + 2)));
    return reduceMiddle(op === 'maxPool2d' ? 'max' : 'mean', relabel(contiguous(slab), grouped), slabShape);
  });
}

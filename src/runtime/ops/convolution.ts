import * as strict from '../../shape/strict/index.js';
import { extentOptions, numberArgument, optionsArgument } from '../arguments.js';
import type { Convolution } from '../backend.js';
import { withTemporaries } from '../storage.js';
import { allocate, laidOut, relabel, type Sizes, slice, swap, type View } from '../view.js';
import { contiguous, dtypeOf, mapInto, produce, reshaped } from './primitives.js';

type Options = strict.ConvOptions<number>;

/** Images that hold only the bias. */
function blank(x: View, bias: View | undefined, shape: Sizes): View {
  const fill = bias ? reshaped(bias, [shape[1]!, 1, 1]) : { value: 0, dtype: x.dtype };
  return mapInto('copy', [fill], allocate(x.storage.backend, x.dtype, shape));
}

function convolve(x: View, weight: View, bias: View | undefined, how: Convolution, shape: Sizes): View {
  const { backend } = x.storage;
  if (x.shape[1] === 0) return blank(x, bias, shape);
  return produce(backend, x.dtype, shape, (out) =>
    backend.convolve(contiguous(x), contiguous(weight), bias && contiguous(bias), how, out),
  );
}

function check(op: 'conv1d' | 'conv2d', x: View, weight: View, bias?: View, given?: Options): [Sizes, Convolution] {
  const axes = op === 'conv1d' ? 1 : 2;
  const options = extentOptions(optionsArgument(given, ['stride', 'padding', 'dilation', 'groups']));
  const groups = numberArgument('groups', options.groups ?? 1);
  dtypeOf(op, [x, weight, bias]);
  const shape = strict.conv(axes, x.shape, weight.shape, bias?.shape, options) as Sizes;
  const { stride, padding, dilation } = strict.convWindow(weight.shape.slice(2), options, axes);
  return [shape, { stride, padding, dilation, groups }];
}

export function conv2d(x: View, weight: View, bias: View | undefined, options: Options | undefined): View {
  const [shape, how] = check('conv2d', x, weight, bias, options);
  return convolve(x, weight, bias, how, shape);
}

/** A sequence is an image with one row. */
export function conv1d(x: View, weight: View, bias: View | undefined, options: Options | undefined): View {
  const [shape, { stride, padding, dilation, groups }] = check('conv1d', x, weight, bias, options);
  const asImage = (view: View): View => reshaped(view, view.shape.toSpliced(2, 0, 1));
  const how = { stride: [1, ...stride], padding: [0, ...padding], dilation: [1, ...dilation], groups };
  return relabel(convolve(asImage(x), asImage(weight), bias, how, shape.toSpliced(2, 0, 1)), shape);
}

/** Every `step`th entry of an axis, from `start` on. */
function every(x: View, axis: number, start: number, step: number): View {
  const part = slice(x, axis, start, Math.ceil((x.shape[axis]! - start) / step));
  return laidOut(part, part.shape, x.strides.with(axis, x.strides[axis]! * step));
}

/** Only a copy may read this: no other kernel takes a negative stride. */
function reversed(x: View, axis: number): View {
  const stride = x.strides[axis]!;
  return laidOut(x, x.shape, x.strides.with(axis, -stride), x.offset + (x.shape[axis]! - 1) * stride);
}

export function convTranspose2d(
  x: View,
  weight: View,
  bias: View | undefined,
  given: strict.TransposedOptions<number> | undefined,
): View {
  const options = extentOptions(optionsArgument(given, ['stride', 'padding', 'outputPadding']));
  dtypeOf('convTranspose2d', [x, weight, bias]);
  const shape = strict.convTranspose2d(x.shape, weight.shape, bias?.shape, options) as Sizes;
  const { size, stride, padding } = strict.convWindow(weight.shape.slice(2), options);
  const uncropped = blank(x, bias, [shape[0]!, shape[1]!, ...padding.map((width, at) => shape[at + 2]! + 2 * width)]);
  const images = contiguous(x);
  // The pixels whose places leave the same remainders by the stride meet the same taps, as in a plain convolution.
  for (let row = 0; row < Math.min(stride[0]!, size[0]!); row++) {
    for (let column = 0; column < Math.min(stride[1]!, size[1]!); column++) {
      const phase = (view: View): View => every(every(view, 2, row, stride[0]!), 3, column, stride[1]!);
      const taps = reversed(reversed(phase(swap(weight, 0, 1)), 2), 3);
      const margins = taps.shape.slice(2).map((count) => count - 1);
      const how = { stride: [1, 1], padding: margins, dilation: [1, 1], groups: 1 };
      const reached = [shape[0]!, shape[1]!, ...margins.map((margin, at) => x.shape[at + 2]! + margin)];
      withTemporaries(() =>
        mapInto('copy', [convolve(images, taps, bias, how, reached)], { ...phase(uncropped), shape: reached }),
      );
    }
  }
  return contiguous(slice(slice(uncropped, 2, padding[0]!, shape[2]!), 3, padding[1]!, shape[3]!));
}

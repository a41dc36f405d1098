import * as strict from '../../shape/strict/index.js';
import { choiceArgument, extentOptions, numberOrNumbers, optionsArgument } from '../arguments.js';
import { withTemporaries } from '../storage.js';
import { allocate, countOf, relabel, type Sizes, slice, type View } from '../view.js';
import { pad } from './layout.js';
import { contiguous, dtypeOf, map, mapInto, upload } from './primitives.js';
import { reduceMiddle } from './reductions.js';
import { indexSelect } from './selection.js';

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

export function pool2d(op: 'maxPool2d' | 'avgPool2d', x: View, given: strict.PoolOptions<number>): View {
  const { size, ...rest } = optionsArgument(given, ['size', 'stride', 'padding']);
  const options = { size: numberOrNumbers('the size', size!), ...extentOptions(rest) };
  dtypeOf(op, [x]);
  const shape = strict.pool2d(x.shape, options) as Sizes;
  const windows = unfold(x, strict.poolWindow(options), shape, op === 'maxPool2d' ? -Infinity : 0);
  return overWindows(windows, shape, (slab, slabShape) => {
    const grouped = [0, 2, 4].map((axis) => countOf(slab.shape.slice(axis, axis + 2)));
    return reduceMiddle(op === 'maxPool2d' ? 'max' : 'mean', relabel(contiguous(slab), grouped), slabShape);
  });
}

type Mode = 'nearest' | 'bilinear';

/** Places are worked out in float32, as in PyTorch, since the rounding decides which pixel is nearest. */
function resizeAxis(x: View, axis: number, size: number, mode: Mode): View {
  const { storage, dtype } = x;
  const last = x.shape[axis]! - 1;
  if (size === last + 1) return x;
  const scale = Math.fround((last + 1) / size);
  const places = Float32Array.from({ length: size }, (_, at) =>
    mode === 'nearest' ? at * scale : Math.max(0, (at + 0.5) * scale - 0.5),
  );
  const neighbours = (step: number): View => {
    const indices = Int32Array.from(places, (place) => Math.min(Math.floor(place) + step, last));
    return indexSelect(x, upload(storage.backend, 'int32', [size], indices), axis);
  };
  if (mode === 'nearest') return neighbours(0);
  const shares = (share: (place: number) => number): View =>
    upload(storage.backend, dtype, axis === 2 ? [size, 1] : [size], places.map(share));
  const shape = x.shape.with(axis, size);
  const before = map('mul', [neighbours(0), shares((place) => 1 - (place % 1))], dtype, shape);
  return map('mulAdd', [neighbours(1), shares((place) => place % 1), before], dtype, shape);
}

export function interpolate(x: View, options: { readonly size: strict.Extent<number>; readonly mode?: Mode }): View {
  const { size, mode = 'nearest' } = optionsArgument(options, ['size', 'mode']);
  choiceArgument('the mode', mode, ['nearest', 'bilinear']);
  const dtype = dtypeOf('interpolate', [x]);
  const shape = strict.interpolate(x.shape, numberOrNumbers('the size', size!)) as Sizes;
  // This comes first, so that a size past the device's limit is refused before its places are listed.
  const out = allocate(x.storage.backend, dtype, shape);
  if (shape.includes(0)) return out;
  // Resizing first the axis that grows least keeps the step between no larger than the input or the result.
  const axes = shape[2]! / x.shape[2]! < shape[3]! / x.shape[3]! ? [2, 3] : [3, 2];
  return mapInto('copy', [axes.reduce((image, axis) => resizeAxis(image, axis, shape[axis]!, mode), x)], out);
}

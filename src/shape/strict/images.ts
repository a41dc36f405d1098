import { add, multiply, subtract } from '../arithmetic.js';
import { requireRank } from '../axes.js';
import { atLeast, exceeds } from '../compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import type { Size } from '../polynomial.js';
import { slideWindow } from '../window.js';
import { requireAtLeast, requireGroups, requireVector } from './operands.js';

/** One value for every spatial axis, or one for each. */
export type Extent<T extends Size = Size> = T | readonly T[];

export interface SlideOptions<T extends Size = Size> {
  readonly stride?: Extent<T> | undefined;
  readonly padding?: Extent<T> | undefined;
}

export interface ConvOptions<T extends Size = Size> extends SlideOptions<T> {
  readonly dilation?: Extent<T> | undefined;
  readonly groups?: T | undefined;
}

export interface TransposedOptions<T extends Size = Size> extends SlideOptions<T> {
  readonly outputPadding?: Extent<T> | undefined;
}

export interface PoolOptions<T extends Size = Size> extends SlideOptions<T> {
  readonly size: Extent<T>;
}

/** A sliding window with its defaults filled in. Each list has an entry for each spatial axis. */
export interface ImageWindow<T extends Size = Size> {
  readonly size: readonly (T | number)[];
  readonly stride: readonly (T | number)[];
  /** The padding of one end. */
  readonly padding: readonly (T | number)[];
  readonly dilation: readonly (T | number)[];
}

function perAxis<T extends Size>(what: string, extent: Extent<T>, least: number, axes = 2): readonly T[] {
  const values: readonly T[] = Array.isArray(extent) ? extent : Array<T>(axes).fill(extent as T);
  if (values.length !== axes) fail('shape', `needs a number${axes === 2 ? ' or [height, width]' : ''} as ${what}`);
  for (const value of values) requireAtLeast(what, value, least);
  return values;
}

export function convWindow<T extends Size>(size: Extent<T>, options: ConvOptions<T>, axes = 2): ImageWindow<T> {
  return {
    size: perAxis('a window size', size, 1, axes),
    stride: perAxis<T | number>('a stride', options.stride ?? 1, 1, axes),
    padding: perAxis<T | number>('a padding', options.padding ?? 0, 0, axes),
    dilation: perAxis<T | number>('a dilation', options.dilation ?? 1, 1, axes),
  };
}

export function poolWindow<T extends Size>({ size, stride = size, padding }: PoolOptions<T>): ImageWindow<T> {
  const window = convWindow(size, { stride, padding });
  if (window.padding.some((width, axis) => exceeds(multiply(width, 2), window.size[axis]!))) {
    fail('shape', 'needs a padding of at most half the window');
  }
  return window;
}

function spatialSizes(x: Shape): Shape {
  if (x.slice(2).includes(0)) fail('shape', 'needs an input with at least one position');
  return x.slice(2);
}

function slide(x: Shape, { size, stride, padding, dilation }: ImageWindow): Shape {
  return spatialSizes(x).map((input, axis) =>
    slideWindow(input, {
      size: size[axis]!,
      stride: stride[axis]!,
      dilation: dilation[axis]!,
      padding: multiply(padding[axis]!, 2),
    }),
  );
}

/** `conv1d` and `conv2d`, which have so many spatial `axes`. */
export function conv(
  axes: number,
  x: Shape,
  weight: Shape,
  bias: Shape | undefined,
  options: ConvOptions,
  facts: Facts = NO_FACTS,
): Shape {
  const { groups = 1 } = options;
  requireRank(x, 'an input', axes + 2);
  requireRank(weight, 'a weight', axes + 2);
  requireGroups(weight[0]!, 'filters', groups);
  unify(x[1]!, multiply(weight[1]!, groups), facts, () =>
    groups === 1
      ? 'needs the same number of channels (axis 1) in the input and the weight'
      : 'needs as many channels (axis 1) in each group of the input as in the weight',
  );
  const channels = bias ? requireVector(bias, 'a bias', weight[0]!, facts) : weight[0]!;
  return [x[0]!, channels, ...slide(x, convWindow(weight.slice(2), options, axes))];
}

export function convTranspose2d(
  x: Shape,
  weight: Shape,
  bias: Shape | undefined,
  options: TransposedOptions,
  facts: Facts = NO_FACTS,
): Shape {
  requireRank(x, 'an input', 4);
  requireRank(weight, 'a weight', 4);
  unify(x[1]!, weight[0]!, facts, () => 'needs as many channels on axis 1 of the input as on axis 0 of the weight');
  const channels = bias ? requireVector(bias, 'a bias', weight[1]!, facts) : weight[1]!;
  const { size, stride, padding } = convWindow(weight.slice(2), options);
  const extra = perAxis('an output padding', options.outputPadding ?? 0, 0);
  const sizes = spatialSizes(x).map((input, axis) => {
    if (atLeast(extra[axis]!, stride[axis]!)) fail('shape', 'needs an output padding below the stride');
    const reach = add(add(multiply(subtract(input, 1), stride[axis]!), size[axis]!), extra[axis]!);
    const output = subtract(reach, multiply(padding[axis]!, 2));
    if (exceeds(1, output)) {
      fail('shape', `cannot crop a padding of ${formatSize(padding[axis]!)} from each end of ${formatSize(reach)}`);
    }
    return output;
  });
  return [x[0]!, channels, ...sizes];
}

/** `maxPool2d` and `avgPool2d`. */
export function pool2d(x: Shape, options: PoolOptions): Shape {
  requireRank(x, 'an input', 4);
  return [x[0]!, x[1]!, ...slide(x, poolWindow(options))];
}

export function interpolate(x: Shape, size: Extent): Shape {
  requireRank(x, 'an input', 4);
  spatialSizes(x);
  return [x[0]!, x[1]!, ...perAxis('a size', size, 1)];
}

import { multiply } from '../arithmetic.js';
import { requireRank } from '../axes.js';
import { exceeds } from '../compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import type { Size } from '../polynomial.js';
import { slideWindow } from '../window.js';

/** One value for both image axes, or `[height, width]`. */
export type Extent<T extends Size = Size> = T | readonly T[];

export interface ConvOptions<T extends Size = Size> {
  readonly stride?: Extent<T> | undefined;
  readonly padding?: Extent<T> | undefined;
}

export interface PoolOptions<T extends Size = Size> extends ConvOptions<T> {
  readonly size: Extent<T>;
}

/** A sliding window with its defaults filled in. Each list is `[height, width]`. */
export interface ImageWindow<T extends Size = Size> {
  readonly size: readonly (T | number)[];
  readonly stride: readonly (T | number)[];
  /** The padding of one end. */
  readonly padding: readonly (T | number)[];
}

function perAxis<T extends Size>(what: string, extent: Extent<T>, least: number): readonly T[] {
  const values: readonly T[] = Array.isArray(extent) ? extent : [extent, extent];
  if (values.length !== 2) fail('shape', `needs a number or [height, width] as the ${what}`);
  const invalid = values.find(
    (value) => (typeof value === 'number' && !Number.isInteger(value)) || exceeds(least, value),
  );
  if (invalid !== undefined) {
    fail('shape', `cannot use a ${what} of ${formatSize(invalid)}: it is a whole number, ${least} or more`);
  }
  return values;
}

export function convWindow<T extends Size>(size: Extent<T>, options: ConvOptions<T>): ImageWindow<T> {
  return {
    size: perAxis('window size', size, 1),
    stride: perAxis<T | number>('stride', options.stride ?? 1, 1),
    padding: perAxis<T | number>('padding', options.padding ?? 0, 0),
  };
}

export function poolWindow<T extends Size>({ size, stride = size, padding }: PoolOptions<T>): ImageWindow<T> {
  const window = convWindow(size, { stride, padding });
  if (window.padding.some((width, axis) => exceeds(multiply(width, 2), window.size[axis]!))) {
    fail('shape', 'needs a padding of at most half the window');
  }
  return window;
}

function slide(x: Shape, { size, stride, padding }: ImageWindow): Shape {
  if (x.slice(2).includes(0)) fail('shape', 'needs images with at least one pixel');
  return [0, 1].map((axis) =>
    slideWindow(x[axis + 2]!, { size: size[axis]!, stride: stride[axis]!, padding: multiply(padding[axis]!, 2) }),
  );
}

function requireVector(vector: Shape, what: string, size: Size, facts: Facts): Size {
  requireRank(vector, what, 1);
  return unify(size, vector[0]!, facts, () => `needs ${what} of size ${formatSize(size)}`);
}

export function linear(x: Shape, weight: Shape, bias: Shape | undefined, facts: Facts = NO_FACTS): Shape {
  requireRank(x, 'an input', 1, Infinity);
  requireRank(weight, 'a weight', 2);
  unify(x.at(-1)!, weight[0]!, facts, () => 'needs equal inner sizes');
  return x.with(-1, bias ? requireVector(bias, 'a bias', weight[1]!, facts) : weight[1]!);
}

export function layerNorm(x: Shape, gamma: Shape, beta: Shape, facts: Facts = NO_FACTS): Shape {
  requireRank(x, 'an input', 1, Infinity);
  const width = requireVector(gamma, 'a gamma', x.at(-1)!, facts);
  return x.with(-1, requireVector(beta, 'a beta', width, facts));
}

export function conv2d(
  x: Shape,
  weight: Shape,
  bias: Shape | undefined,
  options: ConvOptions,
  facts: Facts = NO_FACTS,
): Shape {
  requireRank(x, 'an input', 4);
  requireRank(weight, 'a weight', 4);
  unify(x[1]!, weight[1]!, facts, () => 'needs the same number of channels (axis 1) in the input and the weight');
  const channels = bias ? requireVector(bias, 'a bias', weight[0]!, facts) : weight[0]!;
  return [x[0]!, channels, ...slide(x, convWindow(weight.slice(2), options))];
}

/** `maxPool2d` and `avgPool2d`. */
export function pool2d(x: Shape, options: PoolOptions): Shape {
  requireRank(x, 'an input', 4);
  return [x[0]!, x[1]!, ...slide(x, poolWindow(options))];
}

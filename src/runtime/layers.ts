import { isOptions } from './arguments.js';
import { call } from './call.js';
import * as images from './ops/images.js';
import * as products from './ops/products.js';
import { Tensor } from './tensor.js';

/** One value for both image axes, or one for each. */
type Extent = number | readonly [height: number, width: number];

interface ConvOptions {
  readonly stride?: Extent;
  readonly padding?: Extent;
}

interface PoolOptions extends ConvOptions {
  readonly size: Extent;
}

/** `x` times `weight`, which is `[in, out]`, over the last axis, plus `bias`. */
export function linear<R extends number>(x: Tensor<R>, weight: Tensor<2>, bias?: Tensor<1>): Tensor<R> {
  return call(
    linear,
    'linear',
    (use) => new Tensor(products.linear(use(x), use(weight), bias === undefined ? undefined : use(bias))),
  );
}

/** Normalises the last axis, then scales by `gamma` and shifts by `beta`. `eps` defaults to 1e-5. */
export function layerNorm<R extends number>(
  x: Tensor<R>,
  gamma: Tensor<1>,
  beta: Tensor<1>,
  options?: { readonly eps?: number },
): Tensor<R> {
  return call(layerNorm, 'layerNorm', (use) => new Tensor(products.layerNorm(use(x), use(gamma), use(beta), options)));
}

/** `x` is `[batch, in, height, width]` and `weight` is `[out, in, height, width]`. */
export function conv2d(x: Tensor<4>, weight: Tensor<4>, options?: ConvOptions): Tensor<4>;
export function conv2d(x: Tensor<4>, weight: Tensor<4>, bias: Tensor<1> | undefined, options?: ConvOptions): Tensor<4>;
export function conv2d(
  x: Tensor<4>,
  weight: Tensor<4>,
  third?: Tensor<1> | ConvOptions,
  fourth?: ConvOptions,
): Tensor<4> {
  const [bias, options] = isOptions(third) ? [undefined, third as ConvOptions] : [third, fourth];
  return call(
    conv2d,
    'conv2d',
    (use) => new Tensor(images.conv2d(use(x), use(weight), bias === undefined ? undefined : use(bias), options)),
  );
}

/** `x` is `[batch, channels, height, width]`. `stride` defaults to `size`. */
export function maxPool2d(x: Tensor<4>, options: PoolOptions): Tensor<4> {
  return call(maxPool2d, 'maxPool2d', (use) => new Tensor(images.pool2d('maxPool2d', use(x), options)));
}

/** As `maxPool2d`. Padding counts as zeros in the mean. */
export function avgPool2d(x: Tensor<4>, options: PoolOptions): Tensor<4> {
  return call(avgPool2d, 'avgPool2d', (use) => new Tensor(images.pool2d('avgPool2d', use(x), options)));
}

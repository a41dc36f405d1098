import { beforeOptions, optionsArgument } from './arguments.js';
import { op, use, useOptional } from './call.js';
import { attend } from './ops/attention.js';
import * as convolution from './ops/convolution.js';
import * as images from './ops/images.js';
import * as norms from './ops/norms.js';
import * as products from './ops/products.js';
import { Tensor } from './tensor.js';
import type { View } from './view.js';

/** One value for both image axes, or one for each. */
type Extent = number | readonly [height: number, width: number];

interface SlideOptions<E = Extent> {
  readonly stride?: E;
  readonly padding?: E;
}

interface ConvOptions<E = Extent> extends SlideOptions<E> {
  readonly dilation?: E;
  /** Cuts the channels and the filters into so many separate convolutions. One for each channel is depthwise. */
  readonly groups?: number;
}

interface TransposedOptions extends SlideOptions {
  /** Added to the far end of each axis of the result. */
  readonly outputPadding?: Extent;
}

interface PoolOptions extends SlideOptions {
  readonly size: Extent;
}

interface NormOptions {
  readonly eps?: number;
}

interface AttentionOptions {
  /** A query sees no later key. With more keys than queries, their ends line up, as a cache needs. */
  readonly causal?: boolean;
  /** `[queries, keys]` or `[batch, heads, queries, keys]`. True lets a query see a key; floats are added to the scores. */
  readonly mask?: Tensor<2 | 4, 'bool' | 'float32'> | undefined;
}

interface Convolution<R extends number, Options> {
  (x: Tensor<R>, weight: Tensor<R>, options?: Options): Tensor<R>;
  (x: Tensor<R>, weight: Tensor<R>, bias: Tensor<1> | undefined, options?: Options): Tensor<R>;
}

function withOptionalBias<R extends number, Options>(
  name: 'conv1d' | 'conv2d' | 'convTranspose2d',
  compute: (x: View, weight: View, bias: View | undefined, options: Options | undefined) => View,
): Convolution<R, Options> {
  return op(name, (x: Tensor<R>, weight: Tensor<R>, third?: Tensor<1> | Options, fourth?: Options) => {
    const [bias, options] = beforeOptions<Tensor<1>, Options>(third, fourth);
    return new Tensor<R>(compute(use(x), use(weight), useOptional(bias), options));
  });
}

/** `x` times `weight`, which is `[in, out]`, over the last axis, plus `bias`. */
export const linear = op(
  'linear',
  <R extends number>(x: Tensor<R>, weight: Tensor<2>, bias?: Tensor<1>): Tensor<R> =>
    new Tensor(products.linear(use(x), use(weight), useOptional(bias))),
);

/** `softmax(q kᵀ / sqrt(width)) v` on `[batch, heads, tokens, width]`. `k` and `v` may have fewer heads than `q`. */
export const attention = op(
  'attention',
  (q: Tensor<4>, k: Tensor<4>, v: Tensor<4>, options?: AttentionOptions): Tensor<4> => {
    const { causal, mask } = optionsArgument(options, ['causal', 'mask']);
    return new Tensor(attend(use(q), use(k), use(v), useOptional(mask), causal));
  },
);

/** Normalises the last axis, then scales by `gamma` and shifts by `beta`. `eps` defaults to 1e-5. */
export const layerNorm = op(
  'layerNorm',
  <R extends number>(x: Tensor<R>, gamma: Tensor<1>, beta: Tensor<1>, options?: NormOptions): Tensor<R> =>
    new Tensor(norms.layerNorm(use(x), use(gamma), use(beta), options)),
);

/** Divides the last axis by its root mean square, then scales by `gamma`. `eps` defaults to `2 ** -23`. */
export const rmsNorm = op(
  'rmsNorm',
  <R extends number>(x: Tensor<R>, gamma: Tensor<1>, options?: NormOptions): Tensor<R> =>
    new Tensor(norms.rmsNorm(use(x), use(gamma), options)),
);

/** Normalises each group of channels of `[batch, channels, ...]`, then scales and shifts each channel. */
export const groupNorm = op(
  'groupNorm',
  <R extends number>(
    x: Tensor<R>,
    gamma: Tensor<1>,
    beta: Tensor<1>,
    options: NormOptions & { readonly groups: number },
  ): Tensor<R> => new Tensor(norms.groupNorm(use(x), use(gamma), use(beta), options)),
);

/** Normalises each channel of `[batch, channels, ...]` with stored statistics, then scales and shifts it. */
export const batchNorm = op(
  'batchNorm',
  <R extends number>(
    x: Tensor<R>,
    mean: Tensor<1>,
    variance: Tensor<1>,
    gamma: Tensor<1>,
    beta: Tensor<1>,
    options?: NormOptions,
  ): Tensor<R> => new Tensor(norms.batchNorm(use(x), use(mean), use(variance), use(gamma), use(beta), options)),
);

/** `x` is `[batch, in, length]` and `weight` is `[out, in / groups, length]`. */
export const conv1d = withOptionalBias<3, ConvOptions<number>>('conv1d', convolution.conv1d);

/** `x` is `[batch, in, height, width]` and `weight` is `[out, in / groups, height, width]`. */
export const conv2d = withOptionalBias<4, ConvOptions>('conv2d', convolution.conv2d);

/** `x` is `[batch, in, height, width]` and `weight` is `[in, out, height, width]`. */
export const convTranspose2d = withOptionalBias<4, TransposedOptions>('convTranspose2d', convolution.convTranspose2d);

/** `x` is `[batch, channels, height, width]`. `stride` defaults to `size`. */
export const maxPool2d = op(
  'maxPool2d',
  (x: Tensor<4>, options: PoolOptions): Tensor<4> => new Tensor(images.pool2d('maxPool2d', use(x), options)),
);

/** As `maxPool2d`. Padding counts as zeros in the mean. */
export const avgPool2d = op(
  'avgPool2d',
  (x: Tensor<4>, options: PoolOptions): Tensor<4> => new Tensor(images.pool2d('avgPool2d', use(x), options)),
);

/** Resizes `[batch, channels, height, width]`. `mode` defaults to `'nearest'`; `'bilinear'` does not align corners. */
export const interpolate = op(
  'interpolate',
  (x: Tensor<4>, options: { readonly size: Extent; readonly mode?: 'nearest' | 'bilinear' }): Tensor<4> =>
    new Tensor(images.interpolate(use(x), options)),
);

import fc from 'fast-check';
import { operand, size, sizes } from '../../../support/oracle.js';

const int = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const pick = <T>(...values: T[]) => fc.noBias(fc.constantFrom(...values));
const maybe = <T>(value: fc.Arbitrary<T>) => fc.noBias(fc.option(value, { nil: undefined, freq: 2 }));
const list = (item: fc.Arbitrary<unknown>, minLength: number, maxLength = minLength) =>
  fc.noBias(fc.array(item, { minLength, maxLength })).map((items) => `[${items.join(', ')}]`);
const count = int(1, 3).map(size);
const perAxis = (axes: number, max: number) => fc.oneof(int(1, max), list(int(1, max), axes));
const padding = maybe(pick("'same'", "'valid'"));
const dataFormat = maybe(pick("'channelsFirst'", "'channelsLast'"));
const flag = maybe(pick(true, false));

/** A call of a layer's factory. `§` stands where an `inputShape` can go. */
export interface LayerCase {
  readonly code: string;
  /** The number of axes that suits it, the batch included. */
  readonly rank: number;
}

function layer(kinds: string, ranks: number[], options: Record<string, fc.Arbitrary<unknown>> = {}) {
  return fc
    .tuple(pick(...kinds.split(' ')), pick(...ranks), fc.record(options))
    .map(([kind, rank, values]): LayerCase => {
      const fields = Object.entries(values).flatMap(([name, value]) =>
        value === undefined ? [] : `${name}: ${value}`,
      );
      return { code: `tf.layers.${kind}({ §${fields.join(', ')} })`, rank };
    });
}

export const plain = (code: string) => code.replaceAll('§', '');

const kernel = (axes: number) => ({ kernelSize: perAxis(axes, 3), padding, useBias: flag });
const strided = (axes: number) => ({ ...kernel(axes), strides: maybe(perAxis(axes, 3)) });
const pool = (axes: number) => ({ poolSize: maybe(perAxis(axes, 3)), strides: maybe(perAxis(axes, 3)), padding });
const margins = fc.oneof(int(0, 2), list(int(0, 2), 2), list(list(int(0, 2), 2), 2));
const cell = fc
  .tuple(pick('lstmCell', 'gruCell', 'simpleRNNCell'), count)
  .map(([kind, units]) => `tf.layers.${kind}({ units: ${units} })`);
const returns = { returnSequences: flag, returnState: pick(undefined, undefined, true) };
const recurrent = layer('lstm gru simpleRNN', [3], { units: count, useBias: flag, ...returns });
const inner = (cases: fc.Arbitrary<LayerCase>) => cases.map(({ code }) => plain(code));
const dense = layer('dense', [2, 3], { units: count, useBias: flag });
const ANY = [2, 3, 4];

export const layers = fc.noBias(
  fc.oneof(
    dense,
    dense,
    layer('flatten', [3, 4]),
    layer('reshape', ANY, { targetShape: list(pick(-1, 1, 2, 3, 4, 6), 1, 3) }),
    layer('permute', [3], { dims: list(int(0, 2), 2) }),
    layer('permute', [4], { dims: pick('[3, 1, 2]', '[2, 1, 3]') }),
    layer('repeatVector', [2], { n: count }),
    layer('embedding', [2], { inputDim: count, outputDim: count, inputLength: maybe(int(1, 5)) }),
    layer('softmax', ANY, { axis: maybe(int(-1, 2)) }),
    layer('dropout alphaDropout gaussianDropout spatialDropout1d', [3], { rate: pick(0.5) }),
    layer('elu reLU leakyReLU thresholdedReLU masking gaussianNoise activation', ANY),
    layer('rescaling', ANY, { scale: pick(2) }),
    layer('prelu', ANY, { sharedAxes: maybe(pick('[1]')) }),
    layer('batchNormalization layerNormalization', ANY, { axis: maybe(pick(-1, 1, 2, 3)), center: flag }),
    layer('conv1d', [3], { filters: count, ...strided(1) }),
    layer('conv1d', [3], { filters: count, ...kernel(1), dilationRate: int(1, 2) }),
    layer('conv2d conv2dTranspose', [4], { filters: count, ...strided(2), dataFormat }),
    layer('conv2d separableConv2d depthwiseConv2d', [4], { filters: count, ...kernel(2), dilationRate: perAxis(2, 2) }),
    layer('separableConv2d depthwiseConv2d', [4], { filters: count, ...strided(2), depthMultiplier: maybe(count) }),
    layer('conv3d conv3dTranspose', [5], { filters: count, ...strided(3), dataFormat }),
    layer('maxPooling1d averagePooling1d maxPool1d avgPool1d', [3], pool(1)),
    layer('maxPooling2d averagePooling2d maxPool2d avgPool2d', [4], { ...pool(2), dataFormat }),
    layer('maxPooling3d averagePooling3d', [5], { ...pool(3), dataFormat }),
    layer('globalMaxPooling1d globalAveragePooling1d', [3]),
    layer('globalMaxPooling2d globalAveragePooling2d', [4], { dataFormat }),
    layer('zeroPadding2d', [4], { padding: maybe(margins), dataFormat }),
    layer('cropping2D', [4], { cropping: pick('0', '[[1, 0], [0, 1]]', '[[0, 0], [1, 0]]'), dataFormat }),
    layer('upSampling2d', [4], { size: maybe(list(int(1, 3), 2)), dataFormat }),
    recurrent,
    layer('rnn', [3], { cell: fc.oneof(cell, list(cell, 1, 3)), ...returns }),
    layer('convLstm2d', [5], { filters: count, kernelSize: perAxis(2, 2), padding, ...returns }),
    layer('bidirectional', [3], { layer: inner(recurrent), mergeMode: maybe(pick("'concat'", "'sum'", 'null')) }),
    layer('timeDistributed', [3, 4], { layer: inner(dense) }),
    layer('timeDistributed', [5], { layer: inner(layer('conv2d', [4], { filters: count, ...kernel(2) })) }),
  ),
);

export const preprocessingLayers = fc.oneof(
  layer('resizing centerCrop', [3, 4], { height: count, width: count }),
  layer('categoryEncoding', [1, 2], { numTokens: int(2, 4), outputMode: maybe(pick("'oneHot'", "'count'")) }),
);

export const mergeLayers = fc.oneof(
  layer('add average maximum minimum multiply', ANY),
  layer('concatenate', ANY, { axis: maybe(pick(-1, 1, 2)) }),
  layer('dot', [2, 3], { axes: pick(1, -1, '[1, 1]', '[-1, 1]', '[-1, -1]') }),
);

/** Mostly a shape with `rank` axes, and sometimes one with an axis more or fewer. */
export const shapeNear = (rank: number) =>
  pick(0, 0, 0, 0, 0, 0, 1, -1).chain((extra) => {
    const length = Math.max(1, rank + extra);
    return fc.noBias(fc.array(int(1, 5), { minLength: length, maxLength: length }));
  });

/** Mostly `shape` itself, and sometimes one with a size changed or an axis dropped. */
export const variantOf = (shape: number[]) =>
  fc.tuple(int(0, 7), int(0, Math.max(0, shape.length - 1)), int(1, 4)).map(([change, axis, value]) => {
    return change < 2 ? shape.with(axis, value) : change === 2 && shape.length > 1 ? shape.toSpliced(axis, 1) : shape;
  });

/** An `inputShape` for batches of `shape`, with some sizes left free. */
export const declaredFor = (shape: number[]) =>
  fc
    .tuple(...shape.slice(1).map((value) => pick(...Array(7).fill(size(value)), 'null')))
    .map((dims) => `[${dims.join(', ')}]`);

export const zeros = (shape: number[], dtype = 'float32') => operand(`tf.zeros(${sizes(shape)}, '${dtype}')`);

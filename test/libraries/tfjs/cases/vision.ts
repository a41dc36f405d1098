import { size, sizes } from '../../../support/oracle.js';
import { type Cases, type Dice, json, tensor, zeros } from '../dice.js';

/** A batch, or a single item, with `count` spatial axes. */
const images = (d: Dice, count: number, channels: number, dtype = d.dtype('float32')) =>
  tensor(d.near([...d.pick([], [d.int(1, 2)]), ...d.list(count, () => d.int(3, 6)), channels]), dtype);
const steps = (d: Dice, count: number) => d.pick(1, 1, size(2), sizes(d.list(count, () => d.int(1, 3))));
const named = (d: Dice) => json(d.mostly(d.pick('same', 'valid'), 'SAME'));
const padding = (d: Dice) => d.pick(named(d), named(d), d.int(0, 2), '[[0, 0], [1, 2], [0, 1], [0, 0]]');
const rounding = (d: Dice) => d.pick(undefined, undefined, undefined, "'floor'", "'round'", "'ceil'");

/** Only in three dimensions is an empty result intended. */
const isEmptyVolume = (code: string, error?: string) => code.includes('3d(') && error === 'garbage: it is empty';

export const visionCases: Cases = {
  convolutions: [
    (d) => {
      const [channels, out] = [d.int(1, 3), d.int(1, 3)];
      const filter = (count: number) =>
        tensor(d.near([...d.list(count, () => d.int(1, 3)), channels, out]), d.dtype('float32'));
      const dilations = (count: number) => d.pick(undefined, steps(d, count));
      const first = tensor([2, channels, 5, 4]);
      const pointwise = tensor(d.near([1, 1, channels * out, 2]));
      return d.pick(
        d.call(
          'conv1d',
          images(d, 1, channels),
          filter(1),
          size(d.int(1, 2)),
          named(d),
          undefined,
          d.pick(undefined, 2),
        ),
        d.call(
          'conv2d',
          images(d, 2, channels),
          filter(2),
          steps(d, 2),
          padding(d),
          undefined,
          dilations(2),
          rounding(d),
        ),
        d.call('conv2d', first, filter(2), steps(d, 2), d.pick(named(d), '[[0, 0], [0, 0], [1, 2], [0, 1]]'), "'NCHW'"),
        d.call('conv3d', images(d, 3, channels), filter(3), steps(d, 3), named(d), undefined, dilations(3)),
        d.call('depthwiseConv2d', images(d, 2, channels), filter(2), steps(d, 2), padding(d), undefined, dilations(2)),
        d.call('separableConv2d', images(d, 2, channels), filter(2), pointwise, steps(d, 2), named(d), dilations(2)),
        d.call(
          'dilation2d',
          images(d, 2, channels),
          tensor(d.near([2, 2, channels])),
          steps(d, 2),
          named(d),
          dilations(2),
        ),
      );
    },
    { runs: 300, nonEmpty: true, skip: isEmptyVolume },
  ],
  'transposed convolutions': [
    (d) => {
      const count = d.pick(2, 3);
      const [batch, space] = [d.pick([], [2]), d.list(count, () => 2)];
      const [x, filter] = [tensor(d.near([...batch, ...space, 3])), tensor(d.near([...space, 2, 3]))];
      return d.call(
        `conv${count}dTranspose`,
        x,
        filter,
        sizes(d.near([...batch, ...space.map(() => 4), 2])),
        2,
        "'same'",
        rounding(d),
      );
    },
  ],
  'fused ops': [
    (d) => {
      const channels = d.int(1, 3);
      const bias = (count: number) => d.pick(undefined, tensor(d.mostly([count], [], [count + 4])));
      const convolution = (name: string, count: number) =>
        `tf.fused.${name}({ x: ${images(d, 2, channels)}, filter: ${tensor(d.near([2, 2, channels, 2]))}, strides: ${steps(d, 2)}, pad: ${named(d)}, bias: ${bias(count)}, activation: 'relu' })`;
      return d.pick(
        convolution('conv2d', 2),
        convolution('depthwiseConv2d', 2 * channels),
        `tf.fused.matMul({ a: ${tensor(d.near([2, 3]))}, b: ${tensor([3, 3])}, transposeA: ${d.mostly(false, true)}, bias: ${bias(3)} })`,
      );
    },
    { runs: 80, nonEmpty: true },
  ],
  pools: [
    (d) => {
      const [window, type] = [d.pick(size(2), sizes([3, 2])), d.pick('max', 'avg')];
      const pad = d.pick(named(d), d.int(0, 1));
      return d.pick(
        d.call(`${type}Pool`, images(d, 2, 2), window, steps(d, 2), padding(d), rounding(d)),
        d.call(`${type}Pool3d`, images(d, 3, 2), d.pick(2, '[1, 2, 3]'), steps(d, 3), pad, rounding(d)),
        d.call(
          'pool',
          images(d, 2, 2),
          window,
          json(type),
          d.pick("'valid'", 0),
          d.pick(undefined, 2),
          d.pick(undefined, 2),
        ),
        d.call('pool', images(d, 2, 2), window, json(type), pad, undefined, steps(d, 2)),
        `${d.call('maxPoolWithArgmax', tensor([1, 4, 5, 2]), window, steps(d, 2), named(d))}.${d.pick('result', 'indexes')}`,
      );
    },
    { runs: 200, nonEmpty: true, skip: isEmptyVolume },
  ],
  normalizations: [
    (d) => {
      const shape = d.shape(1, 4);
      const statistic = () => tensor(d.mostly(shape.slice(-1), shape, [1], []));
      const name = d.pick('batchNorm', `batchNorm${d.int(2, 4)}d`);
      return d.pick(
        d.call(
          name,
          tensor(shape),
          statistic(),
          statistic(),
          d.pick(undefined, statistic()),
          d.pick(undefined, statistic()),
        ),
        d.call('localResponseNormalization', tensor(shape)),
      );
    },
    { runs: 80 },
  ],
  'image ops': [
    (d) => {
      const [picture, batch] = [
        images(d, 2, d.pick(1, 3), d.dtype()),
        tensor(d.near([2, 3, 4, 3]), d.dtype('float32')),
      ];
      const to = sizes(d.near([d.int(1, 4), 2]));
      return d.pick(
        d.call(`image.${d.pick('resizeBilinear', 'resizeNearestNeighbor')}`, picture, d.mostly(to, '3, 3')),
        d.call(
          'image.cropAndResize',
          batch,
          zeros(d.near([2, 4]), d.dtype('float32')),
          zeros(d.near([2]), d.dtype('int32')),
          to,
        ),
        d.call(`image.${d.pick('flipLeftRight', 'rotateWithOffset')}`, batch, 1),
        d.call(
          'image.transform',
          batch,
          tensor(d.near([d.int(1, 2), 8])),
          "'nearest'",
          "'constant'",
          0,
          d.pick(undefined, to),
        ),
        d.call(`image.${d.pick('grayscaleToRGB', 'rgbToGrayscale', 'threshold')}`, picture),
      );
    },
    { runs: 200 },
  ],
  'suppressions of boxes': [
    (d) => {
      const [name, field] = d.pick(
        ['', ''],
        ['WithScore', d.pick('.selectedIndices', '.selectedScores')],
        ['Padded', d.pick('.selectedIndices', '.validOutputs')],
      );
      const operands = [tensor(d.near([3, 4]), d.dtype('float32')), tensor(d.near([3]))];
      return `(await tf.image.nonMaxSuppression${name}${d.pick('', 'Async')}(${operands}, 2))${field}`;
    },
    { partial: true },
  ],
  pixels: [
    (d) => {
      const [height, width] = [d.int(1, 3), d.int(1, 3)];
      const data = `new ${d.mostly('Uint8Array', 'Uint8ClampedArray')}(${size(height * width * 4)})`;
      const pixels = d.mostly(`{ data: ${data}, width: ${size(width)}, height: ${size(height)} }`, tensor([2, 2, 3]));
      return d.pick(
        `await tf.browser.fromPixels${d.pick('', 'Async')}(${pixels}, ${d.pick(undefined, 1, 3, 4, 5)})`,
        `tf.tensor(await tf.browser.toPixels(${zeros(d.near([height, width, d.int(1, 4)]), d.dtype())}))`,
      );
    },
  ],
};

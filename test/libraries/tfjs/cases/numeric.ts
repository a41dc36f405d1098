import { size } from '../../../support/oracle.js';
import { type Cases, json, tensor } from '../dice.js';

const LOSSES = ['absoluteDifference', 'meanSquaredError', 'hingeLoss'];
const TUNED_LOSSES = ['huberLoss', 'logLoss', 'sigmoidCrossEntropy', 'softmaxCrossEntropy'];

/** The library then gives wrong values, which a comparison of shapes cannot see. */
function sumsOneOperandFirst(code: string) {
  const [, a, b, output] = code.match(/"(\w+), ?(\w+)->(\w*)"/) ?? [];
  const firstSummed = a && [...a, ...b!].find((label) => !output!.includes(label));
  return Boolean(firstSummed) && a!.includes(firstSummed!) !== b!.includes(firstSummed!);
}

export const numericCases: Cases = {
  products: [
    (d) => {
      const [batch, [rows, inner, columns]] = [d.shape(0, 2), d.shape(3, 3) as [number, number, number]];
      const [flipsA, flipsB] = [d.mostly(undefined, true, false), d.mostly(undefined, true)];
      const a = tensor(d.near([...batch, ...(flipsA ? [inner, rows] : [rows, inner])]), d.dtype());
      const b = tensor(d.near([...d.pick(batch, []), ...(flipsB ? [columns, inner] : [inner, columns])]), d.dtype());
      const vector = tensor(d.near([inner]), d.dtype());
      return d.pick(
        d.call('matMul', a, b, flipsA, flipsB),
        d.call('matMul', a, b, flipsA, flipsB),
        d.call('dot', d.pick(a, vector), d.pick(b, vector)),
        d.call('outerProduct', vector, tensor(d.near([columns]))),
      );
    },
    // The CPU backend cannot stretch both operands' batch axes at once.
    { runs: 200, mayMiss: /^garbage/ },
  ],
  'einsum equations': [
    (d) => {
      const sizeOf = Object.fromEntries([...'ijkl'].map((label) => [label, d.int(1, 3)]));
      const term = () =>
        d
          .order(4)
          .slice(0, d.int(0, 3))
          .map((index) => 'ijkl'[index]!);
      const terms = d.list(d.mostly(d.int(1, 2), 3), () => d.mostly(term(), ['i', 'i']));
      const output = [...new Set(terms.flat())].filter(() => d.pick(true, true, false)).join('');
      const equation = `${terms.map((labels) => labels.join('')).join(d.pick(',', ', '))}${d.mostly(`->${output}`, '', '->z', '->->')}`;
      const operands = terms.map((labels) =>
        tensor(labels.map((label) => d.mostly(sizeOf[label]!, sizeOf[label]!, 4))),
      );
      return `tf.einsum(${json(d.mostly(equation, equation, `...${equation}`))}, ${operands.slice(d.mostly(0, 0, 1))})`;
    },
    { runs: 150, skip: (code, error) => !error && sumsOneOperandFirst(code) },
  ],
  'linear algebra': [
    (d) => {
      const [shape, length] = [d.shape(1, 3, 3), d.int(1, 3)];
      return d.pick(
        d.call(
          'linalg.bandPart',
          tensor(shape, d.dtype()),
          d.int(-1, 3),
          d.pick(d.int(-1, 3), tensor([], d.dtype('int32'))),
        ),
        d.call('linalg.gramSchmidt', tensor(d.shape(2, 2))),
        `tf.linalg.gramSchmidt([${d.list(d.int(1, 3), () => tensor([d.mostly(length, 4)]))}])[0]`,
        `${d.call('linalg.qr', tensor(d.pick(d.shape(1, 2), [2, 2, 2], [2, 2, 3])), d.pick(undefined, true))}[${d.int(0, 1)}]`,
      );
    },
    { runs: 100 },
  ],
  'recurrent cells': [
    (d) => {
      const [data, state] = [tensor(d.near([2, 3])), tensor([2, 2])];
      const weights = `1, ${tensor([d.mostly(5, 4), d.mostly(8, 6)])}, ${tensor([d.mostly(8, 1, 3)])}`;
      return d.pick(
        `tf.basicLSTMCell(${weights}, ${data}, ${state}, ${tensor(d.near([2, 2]))})[${d.int(0, 1)}]`,
        `tf.multiRNNCell([(x, c, h) => tf.basicLSTMCell(${weights}, x, c, h)], ${data}, [${state}], [${state}])[1][0]`,
      );
    },
  ],
  losses: [
    (d) => {
      const shape = d.shape(1, 3);
      const [labels, predictions] = [tensor(shape), tensor(d.near(shape))];
      const weights = d.pick(undefined, 2, tensor(d.stretching(shape)));
      const reduction = d.pick(
        undefined,
        'tf.Reduction.NONE',
        'tf.Reduction.NONE',
        'tf.Reduction.MEAN',
        'tf.Reduction.SUM',
      );
      return d.pick(
        d.call(`losses.${d.pick(...LOSSES)}`, labels, predictions, weights, reduction),
        d.call(`losses.${d.pick(...TUNED_LOSSES)}`, labels, predictions, weights, undefined, reduction),
        d.call('losses.cosineDistance', labels, predictions, d.axis(shape.length), weights, reduction),
        d.call('losses.computeWeightedLoss', labels, weights, reduction),
      );
    },
    { runs: 150 },
  ],
  'signals and spectra': [
    (d) => {
      const shape = d.shape(1, 4);
      const complex = tensor(shape, d.mostly('complex64', 'float32'));
      const [signal, frame, step] = [tensor([d.int(1, 9)]), size(d.int(2, 5)), size(d.int(1, 3))];
      return d.pick(
        d.call(d.pick('fft', 'ifft', 'irfft', 'spectral.fft', 'real', 'imag', 'abs'), complex),
        d.call(d.pick('add', 'mul'), complex, 2),
        d.call('rfft', tensor(shape, d.dtype('float32')), d.pick(undefined, size(d.int(2, 6)))),
        d.call('signal.frame', signal, frame, step, d.pick(undefined, true)),
        d.call('signal.stft', tensor([d.int(5, 9)]), frame, step, d.pick(undefined, size(8))),
        d.call(d.pick('signal.hannWindow', 'signal.hammingWindow', 'cosineWindow'), frame, 0.5, 0.5),
      );
    },
    { runs: 150 },
  ],
};

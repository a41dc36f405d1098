import * as tf from '@tensorflow/tfjs';
import { describe, expect, it } from 'vitest';
import { layersApi } from '../../../../src/libraries/tfjs/layers/index.js';
import { expectProgram } from '../../../support/analyse.js';
import { lint, suggested, TF } from '../../../support/lint.js';

const check = (code: string) => expectProgram(TF + code, { fileName: 'main.js' });

/** Statements that make `model`, from four features to three classes. */
const classifier = (loss = 'categoricalCrossentropy') => `
  const model = tf.sequential();
  model.add(tf.layers.dense({ inputShape: [4], units: 3 }));
  model.compile({ optimizer: 'sgd', loss: '${loss}' });`;

it('lists every layer and metric of the library', () => {
  const missing = (name: 'layers' | 'metrics') =>
    Object.keys(tf[name]).filter((key) => !(key in (layersApi[name] as object)));
  expect(missing('layers').sort()).toEqual(['Layer', 'RNN', 'RNNCell', 'convLstm2dCell']);
  expect(missing('metrics')).toEqual([]);
});

describe('a missing axis', () => {
  const digits = `${TF}const model = tf.sequential({ layers: [
    tf.layers.flatten({ inputShape: [28, 28, 1] })] });\n`;

  it('is named in plain words, with the line that declared the input', () => {
    const [{ ruleId, message }] = lint(`${digits}model.predict(tf.zeros([28, 28, 1]));`);
    expect(ruleId).toBe('tensor/no-shape-mismatch');
    expect(message).toMatch(/\[null, 28, 28, 1\] \(declared on line 3\).*\[28, 28, 1\].*The batch axis is missing/);
  });

  it.each([
    ['model.predict(tf.zeros([28, 28, 1]));', 'model.predict(tf.zeros([28, 28, 1]).expandDims(0));'],
    ['model.predict(tf.zeros([5, 28, 28]));', 'model.predict(tf.zeros([5, 28, 28]).expandDims(3));'],
    [
      'tf.layers.dense({ units: 2 }).apply(tf.ones([3]));',
      'tf.layers.dense({ units: 2 }).apply(tf.ones([3]).expandDims(0));',
    ],
  ])('is suggested for %s', (line, repaired) => {
    expect(suggested(digits + line)).toEqual([repaired]);
  });
});

describe('building', () => {
  it('refuses options that cannot work', () => {
    check(`
      export const a = () => tf.layers.dense({ unit: 3 }); // error: shape needs the option units
      export const b = () => tf.layers.dense({ units: 5 / 2 }); // error: shape 2.5
      export const c = () => tf.layers.conv2d({ filters: 8, kernelSize: [3, 3, 3] }); // error: shape kernelSize
      export const d = () => tf.layers.permute({ dims: [0, 2, 1] }); // error: axis
      export const e = () => tf.input({ inputShape: [3] }); // error: shape either shape or batchShape
      export const f = () => tf.sequential().add(tf.layers.dense({ units: 1 })); // error: shape needs an inputShape`);
  });

  it('explains the usual mistakes', () => {
    check(`
      export function batchInInputShape() {
        const layer = tf.layers.conv2d({ inputShape: [null, 28, 28, 1], filters: 8, kernelSize: 3 });
        tf.sequential().add(layer); // error: rank describes one example
      }
      export function stackedRecurrent() {
        const model = tf.sequential({ layers: [tf.layers.lstm({ units: 4, inputShape: [9, 2] })] });
        model.add(tf.layers.lstm({ units: 4 })); // error: rank returnSequences
      }
      export function tooDeep() {
        const model = tf.sequential({ layers: [tf.layers.maxPooling2d({ inputShape: [4, 4, 1] })] });
        model.add(tf.layers.conv2d({ filters: 1, kernelSize: 5 })); // error: shape negative size
      }
      export function lateReshape() {
        const model = tf.sequential({ layers: [tf.layers.reshape({ inputShape: [5], targetShape: [2, 3] })] });
        model.predict(tf.ones([1, 5])); // error: shape the reshape layer (line 16)
      }`);
  });

  it('ignores an inputShape on a later layer', () => {
    check(`${classifier()}
      model.add(tf.layers.dense({ inputShape: [99], units: 2 }));
      const y = model.predict(tf.ones([5, 4])); // shape: [5, 2]
      model.pop();
      const z = model.predict(tf.ones([5, 4])); // shape: [5, 3]`);
  });

  it('keeps what layers added in a loop or a branch agree on', () => {
    check(`
      export function build(widths, wide) {
        const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [4], units: 8 })] });
        for (const units of widths) model.add(tf.layers.dense({ units }));
        if (wide) model.add(tf.layers.dense({ units: 64 }));
        const hidden = model.predict(tf.ones([5, 4])); // shape: [5, ?]
        model.add(tf.layers.dense({ units: 2 }));
        const y = model.predict(tf.ones([5, 4])); // shape: [5, 2]
        model.predict(tf.ones([5, 3])); // error: shape
      }`);
  });

  it('knows nothing of loaded models and custom layers', () => {
    check(`
      class Twice extends tf.layers.Layer {}
      export async function f(url) {
        const loaded = await tf.loadLayersModel(url);
        loaded.predict(tf.ones([3])).matMul(tf.ones([7, 7]));
        const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [4], units: 8 }), new Twice()] });
        model.predict(tf.ones([5, 4])).matMul(tf.ones([7, 7]));
        model.add(tf.layers.flatten());
        model.add(tf.layers.dense({ units: 2 }));
        const y = model.predict(tf.ones([5, 4])); // shape: [?, 2]
        model.predict(tf.ones([5, 3])); // error: shape
      }`);
  });

  it('takes a size that may be null for a free one', () => {
    check(`
      export function f(steps) {
        const model = tf.sequential({ layers: [tf.layers.lstm({ inputShape: [steps, 2], units: 3 })] });
        model.predict(tf.ones([1, 5, 2]));
        model.predict(tf.ones([1, 7, 2]));
      }`);
  });
});

describe('the state of a model', () => {
  it('outlasts methods that change no shape', () => {
    check(`${classifier()}
      model.summary();
      model.trainable = true;
      await model.fit(tf.ones([5, 4]), tf.ones([5, 3]), { callbacks: { onEpochEnd: (epoch) => console.log(epoch) } });
      await model.save('file://model');
      const y = model.predict(tf.ones([5, 4])); // shape: [5, 3]
      const kernel = model.getWeights()[0]; // shape: [4, 3]
      model.dispose();`);
  });

  it('keeps only the input once unknown code has had the model', () => {
    check(`${classifier()}
      globalThis.inspect(model);
      model.predict(tf.ones([5, 4])).matMul(tf.ones([7, 7]));
      await model.fit(tf.ones([5, 4]), tf.ones([5, 7]));
      model.predict(tf.ones([5, 3])); // error: shape`);
  });

  it('is seen by a function that is analysed alone', () => {
    check(`${classifier()}
      export const guess = () => model.predict(tf.ones([4])); // error: shape batch axis is missing
      export class Head {
        layer = tf.layers.dense({ units: 2 });
        run() {
          const y = this.layer.apply(tf.ones([5, 4])); // shape: [5, 2]
          this.layer.apply(tf.ones([5, 3])); // error: shape made its weights for a size of 4
        }
      }`);
  });

  it('gives its layers and their outputs', () => {
    check(`
      const model = tf.sequential({
        layers: [tf.layers.dense({ inputShape: [4], units: 8, name: 'hidden' }), tf.layers.dense({ units: 2 })],
      });
      const byName = tf.model({ inputs: model.inputs, outputs: model.getLayer('hidden').output });
      const a = byName.predict(tf.ones([5, 4])); // shape: [5, 8]
      const byIndex = tf.model({ inputs: model.input, outputs: [model.layers[0].output, model.outputs[0]] });
      const b = byIndex.predict(tf.ones([5, 4]))[1]; // shape: [5, 2]
      const c = tf.zeros(model.outputShape.slice(1)); // shape: [2]
      const stacked = tf.sequential({ layers: [byName, tf.layers.dense({ units: 6 })] });
      const d = stacked.predict(tf.ones([5, 4])); // shape: [5, 6]
      model.layers.pop();
      const cut = tf.model({ inputs: model.inputs, outputs: model.layers.at(-1).output });
      cut.predict(tf.ones([5, 4])).matMul(tf.ones([8, 1]));`);
  });
});

describe('data', () => {
  it('may be a vector where the model has one feature', () => {
    check(`
      const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [1], units: 1 })] });
      model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
      const loss = model.evaluate(tf.ones([5]), tf.ones([5])); // shape: []
      const y = model.predict(tf.ones([5])); // shape: [5, 1]
      model.predictOnBatch(tf.ones([5])); // error: shape`);
  });

  it.each([
    ['fit(tf.ones([5, 4]), tf.ones([5]))', 'rank apply oneHot'],
    ['fit(tf.ones([5, 4]), tf.ones([5, 2]))', 'shape the output of the dense layer on line 4'],
    ['fit(tf.ones([5, 4]), tf.ones([6, 3]))', 'shape same number of examples'],
    ['fit(tf.ones([5, 4]), tf.ones([5, 3]), { validationData: [tf.ones([2, 4])] })', 'shape a pair'],
    ['fit([[1, 2, 3, 4]], [[0, 1, 0]])', 'dtype plain JavaScript data'],
    ['fit([tf.ones([1, 4]), tf.ones([1, 4])], tf.ones([2, 3]))', 'shape one input tensor'],
    ["predict(tf.tensor([['1', '2', '3', '4']]))", 'dtype needs numbers'],
    ['setWeights([tf.ones([3, 4]), tf.ones([3])])', 'shape [4, 3], [3]'],
    ['layers[0].setWeights([tf.ones([3]), tf.ones([4, 3])])', 'shape [4, 3], [3]'],
  ])('is refused in %s', (call, error) => {
    check(`${classifier()}\nmodel.${call}; // error: ${error}`);
  });

  it('must be float32 class numbers for the sparse loss', () => {
    check(`${classifier('sparseCategoricalCrossentropy')}
      await model.fit(tf.ones([5, 4]), tf.ones([5]));
      await model.fit(tf.ones([5, 4]), tf.ones([5, 3])); // error: shape For one-hot targets
      await model.fit(tf.ones([5, 4]), tf.ones([5], 'int32')); // error: dtype`);
  });

  it('goes to several inputs and outputs by position or by name', () => {
    check(`
      const [text, tags] = [tf.input({ shape: [7], name: 'text' }), tf.input({ shape: [2], name: 'tags' })];
      const joined = tf.layers.concatenate().apply([text, tags]);
      const outputs = [tf.layers.dense({ units: 3, name: 'topic' }).apply(joined), tf.layers.dense({ units: 1, name: 'rank' }).apply(joined)];
      const model = tf.model({ inputs: [text, tags], outputs });
      model.compile({ optimizer: 'sgd', loss: { topic: 'sparseCategoricalCrossentropy', rank: 'meanSquaredError' } });
      const x = { tags: tf.ones([5, 2]), text: tf.ones([5, 7]) };
      await model.fit(x, [tf.ones([5]), tf.ones([5])]);
      await model.fit(x, { topic: tf.ones([5]), rank: tf.ones([5, 2]) }); // error: shape
      model.predict(x.text); // error: shape 2 input tensors
      model.predict([x.tags, x.text]); // error: shape
      model.compile({ optimizer: 'sgd', loss: ['meanSquaredError'] }); // error: shape one loss for each output`);
  });

  it('from a dataset must be batched, and keeps a vector of targets as it is', () => {
    check(`
      const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [2], units: 1 })] });
      model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
      const rows = tf.data.array([{ x: [1, 2], y: 3 }]);
      await model.fitDataset(rows.map(({ x, y }) => ({ xs: x, ys: [y] })).batch(8), { epochs: 1 });
      await model.fitDataset(rows.map(({ x, y }) => ({ xs: x, ys: y })).batch(1), { epochs: 1 });
      await model.fitDataset(rows.map(({ x, y }) => ({ xs: x, ys: y })).batch(8), { epochs: 1 }); // error: accidental-broadcast
      await model.fitDataset(rows.map(({ x, y }) => ({ xs: tf.tensor(x), ys: tf.tensor([y]) })), { epochs: 1 }); // error: rank call batch()`);
  });

  it('is checked against a model that an exported function or a method compiles', () => {
    check(`
      const model = tf.sequential();
      model.add(tf.layers.dense({ inputShape: [4], units: 3 }));
      export async function train() {
        model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
        await model.fit(tf.ones([8, 4]), tf.ones([8, 3]));
        await model.fit(tf.ones([8, 4]), tf.ones([8, 2])); // error: shape
      }
      export class Trainer {
        constructor() {
          this.model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [4], units: 3 })] });
        }
        async train() {
          this.model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
          await this.model.fit(tf.ones([8, 4]), tf.ones([8, 2])); // error: shape
        }
      }`);
  });

  it('does not rest on a loss that other code may have replaced', () => {
    check(`${classifier()}
      export const useLabels = () => model.compile({ optimizer: 'sgd', loss: 'sparseCategoricalCrossentropy' });
      export const train = () => model.fit(tf.ones([8, 4]), tf.ones([8]));`);
  });

  it('comes in whole batches for a stateful layer', () => {
    check(`
      const model = tf.sequential({ layers: [tf.layers.lstm({ units: 2, batchInputShape: [4, 3, 1], stateful: true })] });
      const y = model.predict(tf.ones([8, 3, 1]), { batchSize: 4 }); // shape: [8, 2]
      model.predict(tf.ones([1, 3, 1])); // error: shape batches of exactly 4
      tf.sequential().add(tf.layers.gru({ units: 2, inputShape: [3, 1], stateful: true })); // error: shape fixed batch size`);
  });

  it('must suit initial states and initial weights', () => {
    check(`
      const steps = tf.input({ shape: [null, 6] });
      const [, h, c] = tf.layers.lstm({ units: 8, returnState: true }).apply(steps);
      const decoded = tf.layers.lstm({ units: 8, returnSequences: true }).apply(steps, { initialState: [h, c] });
      const y = tf.model({ inputs: steps, outputs: decoded }).predict(tf.ones([2, 9, 6])); // shape: [2, 9, 8]
      tf.layers.lstm({ units: 4 }).apply(steps, { initialState: [h, c] }); // error: shape initial states
      const table = tf.layers.embedding({ inputDim: 10, outputDim: 4, weights: [tf.ones([9, 4])] });
      tf.sequential().add(table); // error: shape needs the weights [10, 4]`);
  });
});

import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { beforeAll, describe, it, vi } from 'vitest';
import { expectAgreement, type Subject } from '../../../support/oracle.js';
import {
  declaredFor,
  layers,
  mergeLayers,
  plain,
  preprocessingLayers,
  shapeNear,
  variantOf,
  zeros,
} from './generators.js';

const subject: Subject = {
  imports: "import * as tf from '@tensorflow/tfjs';",
  scope: { tf },
  tensorType: 'tf.Tensor',
  observe(result: tf.Tensor) {
    // A window that does not fit leaves no values, or a negative size, without an error.
    if (result.shape.some((size) => size <= 0)) throw new Error('the result is empty');
    return result;
  },
};

beforeAll(async () => {
  // The library warns of each unusual layer.
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  await tf.setBackend('cpu');
});

/** The last result, where a layer gives several. */
const last = (code: string) => `[${code}].flat().at(-1)`;
const withInput = (cases: typeof layers) =>
  cases
    .chain(({ code, rank }) => shapeNear(rank).map((shape) => ({ code, shape, rank })))
    // These take a wrong number of axes without a word, and the analysis then claims nothing.
    .filter(({ code, shape, rank }) => !/timeDistributed.*conv|depthwise/.test(code) || shape.length === rank);

/** Layers with an input that they can take. */
const working = withInput(layers).filter(({ code, shape }) => {
  try {
    return (
      subject.observe(
        new Function('tf', `return ${last(`${plain(code)}.apply(tf.zeros([${shape}]))`)}`.replace(/[⟨⟩]/g, ''))(tf),
      ) !== undefined
    );
  } catch {
    return false;
  }
});
const block = (body: string) => `await (async () => { ${body} })()`;

describe('a layer agrees with the library', () => {
  it('on a tensor', () =>
    expectAgreement(
      subject,
      withInput(fc.oneof({ arbitrary: layers, weight: 12 }, preprocessingLayers)).map(({ code, shape }) =>
        last(`${plain(code)}.apply(${zeros(shape)})`),
      ),
      { runs: 300 },
    ));

  it('on an int32 tensor', () =>
    expectAgreement(
      subject,
      withInput(layers).map(({ code, shape }) => last(`${plain(code)}.apply(${zeros(shape, 'int32')})`)),
      { runs: 100, partial: true },
    ));

  it('on a symbolic tensor', () =>
    expectAgreement(
      subject,
      withInput(layers).chain(({ code, shape }) =>
        declaredFor(shape).map((declared) => {
          const output = last(`${plain(code)}.apply(tf.input({ shape: ${declared} }))`);
          return `tf.zeros(${output}.shape.map((size) => size ?? 7))`;
        }),
      ),
      { runs: 300, mayMiss: /is empty/, skip: (code) => /cropping.*null/.test(code) },
    ));

  it('when it is used again', () =>
    expectAgreement(
      subject,
      working.chain(({ code, shape }) =>
        variantOf(shape).map((other) =>
          block(
            `const layer = ${plain(code)}; layer.apply(${zeros(shape)}); return ${last(`layer.apply(${zeros(other)})`)};`,
          ),
        ),
      ),
      { runs: 150, mayMiss: /time_distributed.*expected shape/ },
    ));

  it('on its weights', () =>
    expectAgreement(
      subject,
      fc
        .tuple(working, fc.nat(2))
        .map(([{ code, shape }, index]) =>
          block(
            `const layer = ${plain(code)}; layer.apply(${zeros(shape)}); return layer.getWeights()[${index}] ?? tf.scalar(0);`,
          ),
        ),
      { runs: 100, partial: true },
    ));

  it('when it merges tensors', () =>
    expectAgreement(
      subject,
      withInput(mergeLayers).chain(({ code, shape }) =>
        variantOf(shape).map((other) => `${plain(code)}.apply([${zeros(shape)}, ${zeros(other)}])`),
      ),
      { runs: 100, skip: (code) => code.includes('dot') && /zeros\(\[\d\]/.test(code) },
    ));
});

describe('a model agrees with the library', () => {
  const stack = withInput(layers).chain(({ code, shape }) =>
    fc.tuple(declaredFor(shape), fc.array(layers, { maxLength: 2 }), variantOf(shape)).map(([declared, more, fed]) => {
      const all = [code.replace('§', `inputShape: ${declared}, `), ...more.map((layer) => layer.code)];
      return { model: `tf.sequential({ layers: [${plain(all.join(', '))}] })`, fed };
    }),
  );
  const skip = (code: string) =>
    (/cropping/.test(code) && /null/.test(code)) || /\), tf.layers.timeDistributed.*conv/.test(code);

  it('when a stack of layers predicts', () =>
    expectAgreement(
      subject,
      fc
        .tuple(stack, fc.constantFrom('predict', 'predictOnBatch'))
        .map(([{ model, fed }, method]) => `${model}.${method}(${zeros(fed)})`),
      { runs: 400, skip },
    ));

  it('when it is nested in another', () =>
    expectAgreement(
      subject,
      stack.map(({ model, fed }) =>
        block(
          `const x = tf.input({ shape: [${fed.slice(1)}] }); return tf.model({ inputs: x, outputs: ${model}.apply(x) }).predict(${zeros(fed)});`,
        ),
      ),
      { runs: 100, skip },
    ));

  it('when it merges two inputs', () =>
    expectAgreement(
      subject,
      withInput(mergeLayers)
        .filter(({ shape }) => shape.length > 1)
        .chain(({ code, shape }) =>
          variantOf(shape).chain((other) =>
            fc
              .tuple(declaredFor(shape), declaredFor(other))
              .map(([a, b]) =>
                block(
                  `const inputs = [tf.input({ shape: ${a} }), tf.input({ shape: ${b} })]; ` +
                    `return tf.model({ inputs, outputs: ${plain(code)}.apply(inputs) }).predict([${zeros(shape)}, ${zeros(other)}]);`,
                ),
              ),
          ),
        ),
      { runs: 150 },
    ));

  const losses = fc.constantFrom(
    "'meanSquaredError'",
    "'meanAbsoluteError'",
    "'binaryCrossentropy'",
    "'categoricalCrossentropy'",
    "'sparseCategoricalCrossentropy'",
    'tf.metrics.meanSquaredError',
  );
  const training = fc
    .tuple(fc.constantFrom(2, 2, 3).chain(shapeNear), fc.integer({ min: 1, max: 3 }), losses)
    .filter(([shape]) => shape.length > 1)
    .chain(([shape, units, loss]) => {
      const targets = shape.with(-1, loss.includes('sparse') ? 1 : units);
      const dtype = fc.constantFrom('float32', 'float32', 'int32', 'bool');
      const metrics = fc.constantFrom('', ", metrics: ['accuracy']");
      return fc
        .tuple(declaredFor(shape), variantOf(shape), variantOf(targets), dtype, metrics)
        .map(([declared, x, y, type, more]) => ({
          setUp:
            `const model = tf.sequential(); model.add(tf.layers.dense({ units: ${units}, inputShape: ${declared} })); ` +
            `model.compile({ optimizer: 'sgd', loss: ${loss}${more} });`,
          good: `${zeros(shape)}, ${zeros(targets)}`,
          data: `${zeros(x)}, ${zeros(y, type)}`,
        }));
    });
  // What a custom loss does with sizes that the model leaves free is not known.
  const skipCustom = (code: string) => /null.*tf\.metrics/.test(code);

  it('when it is evaluated', () =>
    expectAgreement(
      subject,
      training.map(({ setUp, data }) => block(`${setUp} return ${last(`model.evaluate(${data})`)};`)),
      { runs: 150, skip: skipCustom },
    ));

  const item = (shape: number[]) =>
    fc.constantFrom(`tf.zeros([${shape}])`, JSON.stringify(tf.zeros(shape).arraySync()));
  const sources = (xs: string, ys: string) =>
    fc.constantFrom(
      `tf.data.array([{ xs: ${xs}, ys: ${ys} }, { xs: ${xs}, ys: ${ys} }])`,
      `tf.data.generator(function* () { for (let i = 0; i < 2; i++) yield { xs: ${xs}, ys: ${ys} }; })`,
      `tf.data.zip({ xs: tf.data.array([${xs}, ${xs}]), ys: tf.data.array([${ys}, ${ys}]) })`,
      `tf.data.array([1, 2]).map(() => ({ xs: ${xs}, ys: ${ys} })).shuffle(2)`,
    );

  it('when it reads a dataset', () =>
    expectAgreement(
      subject,
      fc
        .tuple(variantOf([5]).chain(item), variantOf([3]).chain(item))
        .chain(([xs, ys]) => fc.tuple(sources(xs, ys), fc.constantFrom('.batch(2)', '.batch(2).take(1)', '')))
        .chain(([source, batching]) =>
          fc
            .tuple(
              fc.constantFrom('meanSquaredError', 'binaryCrossentropy'),
              fc.constantFrom('fitDataset', 'evaluateDataset'),
            )
            .map(([loss, method]) =>
              block(
                'const model = tf.sequential({ layers: [tf.layers.dense({ units: 3, inputShape: [5] })] }); ' +
                  `model.compile({ optimizer: 'sgd', loss: '${loss}' }); ` +
                  `await model.${method}(${source}${batching}, { epochs: 1, verbose: 0 }); return tf.scalar(0);`,
              ),
            ),
        ),
      { runs: 80 },
    ));

  it('when it is trained', () =>
    expectAgreement(
      subject,
      training.chain(({ setUp, good, data }) =>
        fc
          .constantFrom(
            `fit(${data}, { verbose: 0 })`,
            `trainOnBatch(${data})`,
            `fit(${good}, { verbose: 0, validationData: [${data}] })`,
          )
          .map((call) => block(`${setUp} await model.${call}; return tf.scalar(0);`)),
      ),
      { runs: 150, skip: skipCustom },
    ));
});

it('tf.metrics agrees with the library', () =>
  expectAgreement(
    subject,
    fc
      .tuple(fc.constantFrom(...Object.keys(tf.metrics)), shapeNear(2))
      .chain(([name, shape]) =>
        variantOf(shape).map((other) => `tf.metrics.${name}(${zeros(other)}, ${zeros(shape)})`),
      ),
    { runs: 200 },
  ));

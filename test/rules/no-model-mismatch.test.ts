// The models are those of test/virtual/tensor-signatures.json.
import { describe, expect, it } from 'vitest';
import { expectBeside } from '../assets/support.js';
import { changedLines, lint, TF } from '../support/lint.js';
import { classifier, denseModel, graphModel, port } from '../support/model-files.js';

const ORT = "import * as ort from 'onnxruntime-web';\n";
const session = (url: string) => `${ORT}const session = await ort.InferenceSession.create('${url}');\n`;
const RESNET = session('/resnet.onnx');
const DIGITS = `${TF}const model = await tf.loadGraphModel('/digits/model.json');\n`;
const image = (dims: string) => `new ort.Tensor('float32', new Float32Array(150528), [${dims}])`;
const IMAGE = `const x = ${image('1, 3, 224, 224')};\n`;

/** Each message, and the lines that its suggestions change. A suggestion must leave no report. */
function gallery(...programs: string[]) {
  return programs
    .flatMap((code) => {
      const [{ ruleId, message, fix, suggestions }, ...others] = lint(code);
      expect([ruleId, fix, others]).toEqual(['tensor/no-model-mismatch', undefined, []]);
      for (const { output } of suggestions) expect(lint(output), output).toEqual([]);
      return [message, ...suggestions.map(({ output }) => `  => ${changedLines(code, output).join(' ')}`)];
    })
    .join('\n');
}

it('names the cause for ONNX Runtime', () => {
  expect(
    gallery(
      `${RESNET}await session.run({ images: ${image('3, 224, 224')} });`,
      `${RESNET}await session.run({ images: ${image('1, 224, 224, 3')} });`,
      `${RESNET}await session.run({ images: new ort.Tensor('uint8', new Uint8Array(150528), [1, 3, 224, 224]) });`,
      `${RESNET}${IMAGE}await session.run({ input: x });`,
      `${RESNET}${IMAGE}await session.run({ images: x }, ['output']);`,
      `${RESNET}${IMAGE}const { output } = await session.run({ images: x });\nconsole.log(output.data);`,
      `${RESNET}${IMAGE}console.log(session.run({ images: x }).logits);`,
      `${ORT}await ort.InferenceSession.create(new URL('/resnet.onnx', location.href));`,
    ),
  ).toMatchInlineSnapshot(`
    "run needs [batch, 3, 224, 224] for the input 'images' of /resnet.onnx, but images is [3, 224, 224]. The batch axis is missing: a model takes a batch of examples.
      => await session.run({ images: new ort.Tensor('float32', new Float32Array(150528), [1, 3, 224, 224]) });
    run needs [batch, 3, 224, 224] for the input 'images' of /resnet.onnx, but images is [1, 224, 224, 3]. The model wants channels first. Reorder the values: new dims alone would scramble the image.
    run needs float32 for the input 'images' of /resnet.onnx, but images is uint8. Nothing is cast: make it with new Tensor('float32', ...) from a Float32Array.
    run gets 'input', which is not an input of /resnet.onnx, and does not get 'images'. Did you mean 'images'?
      => await session.run({ images: x });
    run asks for 'output', which is not an output of /resnet.onnx. Did you mean 'logits'?
      => await session.run({ images: x }, ['logits']);
    This run of /resnet.onnx gives no output called 'output', so this is undefined. Did you mean 'logits'?
      => const { logits: output } = await session.run({ images: x });
    run gives a promise of the outputs, and a promise has no 'logits'. An await is missing.
      => console.log((await session.run({ images: x })).logits);
    create needs a string or bytes, but the first argument is a URL object.
      => await ort.InferenceSession.create(new URL('/resnet.onnx', location.href).href);"
  `);
});

it('names the cause for TensorFlow.js', () => {
  expect(
    gallery(
      `${DIGITS}model.predict(tf.zeros([28, 28, 1]));`,
      `${DIGITS}model.predict(tf.zeros([1, 28, 28]));`,
      `${DIGITS}model.predict(tf.zeros([1, 1, 28, 28]));`,
      `${DIGITS}model.predict(tf.zeros([1, 28, 28, 3]));`,
      `${DIGITS}model.predict(tf.zeros([1, 32, 32, 1]));`,
      `${DIGITS}model.predict(tf.zeros([1, 28, 28, 1], 'int32'));`,
      `${DIGITS}model.summary();`,
      `${TF}await tf.loadLayersModel('/digits/model.json');`,
    ),
  ).toMatchInlineSnapshot(`
    "predict needs [?, 28, 28, 1] for the input 'image' of /digits/model.json, but tf.zeros([28, 28, 1]) is [28, 28, 1]. The batch axis is missing: a model takes a batch of examples. Add it with expandDims(0).
      => model.predict(tf.zeros([28, 28, 1]).expandDims(0));
    predict needs [?, 28, 28, 1] for the input 'image' of /digits/model.json, but tf.zeros([1, 28, 28]) is [1, 28, 28]. The last axis, of size 1, is missing. Add it with expandDims(-1).
      => model.predict(tf.zeros([1, 28, 28]).expandDims(3));
    predict needs [?, 28, 28, 1] for the input 'image' of /digits/model.json, but tf.zeros([1, 1, 28, 28]) is [1, 1, 28, 28]. The model wants channels last.
      => model.predict(tf.zeros([1, 1, 28, 28]).transpose([0, 2, 3, 1]));
    predict needs [?, 28, 28, 1] for the input 'image' of /digits/model.json, but tf.zeros([1, 28, 28, 3]) is [1, 28, 28, 3]. The model wants greyscale pixels, not RGB.
    predict needs [?, 28, 28, 1] for the input 'image' of /digits/model.json, but tf.zeros([1, 32, 32, 1]) is [1, 32, 32, 1]. The model wants images of 28 by 28.
    predict needs float32 for the input 'image' of /digits/model.json, but the first argument is int32.
      => model.predict(tf.zeros([1, 28, 28, 1], 'int32').cast('float32'));
    summary is a method of layers models, which a graph model lacks. A graph model can only be run.
    loadLayersModel needs a layers model, but /digits/model.json is a graph model. Load it with loadGraphModel.
      => await tf.loadGraphModel('/digits/model.json');"
  `);
});

it("writes a model's names into code as text", () => {
  expect(
    gallery(
      `${session('/odd.onnx')}${IMAGE}await session.run({ x });`,
      `${session('/odd.onnx')}export const read = async (feeds) => (await session.run(feeds)).output.data;`,
    ),
  ).toMatchInlineSnapshot(`
    "run gets 'x', which is not an input of /odd.onnx, and does not get 'a"'\`\${b}\\u{a}</script>'. Did you mean 'a"'\`\${b}\\u{a}</script>'?
      => await session.run({ "a\\"'\`\${b}\\n\\u003c/script>": x });
    This run of /odd.onnx gives no output called 'output', so this is undefined. Did you mean 'output:0'?
      => export const read = async (feeds) => (await session.run(feeds))['output:0'].data;"
  `);
});

describe('is silent', () => {
  it.each([
    `${RESNET}${IMAGE}await session.run({ [session.inputNames[0]]: x });`,
    `${RESNET}${IMAGE}const all = await session.run({ images: x });\nconsole.log(all.output ?? all.logits);`,
    `${RESNET}${IMAGE}export const run = (more) => session.run({ ...more }).then(console.log);`,
    `${session('/unknown.onnx')}${IMAGE}await session.run({ anything: x });`,
  ])('on %s', (code) => expect(lint(code)).toEqual([]));
});

it('knows what any model refuses, and what it gives', () => {
  expectBeside(
    {},
    `${TF}${ORT}export async function graph(url: string) {
  (await tf.loadGraphModel(url)).predict(new Float32Array(4)); // error: model a typed array
}
export async function layers(url: string) {
  (await tf.loadLayersModel(url)).predict([[1, 2]]); // error: model a plain array
}
export async function named(url: string) {
  (await tf.loadLayersModel(url)).predict({ x: tf.ones([1, 2]) }); // error: model is an object
}
export async function listed(url: string) {
  (await ort.InferenceSession.create(url)).run([new ort.Tensor([true])]); // error: model needs an object
}
export function early(url: string) {
  tf.loadGraphModel(url).predict(tf.ones([1])); // error: model An await is missing
}`,
  );
});

it('checks only the inputs of a model whose layers would run without end', () => {
  const input = { class_name: 'InputLayer', name: 'in', config: { batch_input_shape: [null, 4] } };
  // Each model applies the one within it six times over.
  const wrap = (inner: object) => {
    const links = [['in', 0, 0], ...[1, 2, 3, 4, 5].map((use) => ['inner', use, 0])];
    const layers = [input, { ...inner, name: 'inner', inbound_nodes: links.map((link) => [link]) }];
    return { class_name: 'Model', config: { layers, input_layers: [['in', 0, 0]], output_layers: [['inner', 6, 0]] } };
  };
  const modelTopology = Array(14)
    .fill(0)
    .reduce(wrap, JSON.parse(denseModel([4], 4)).modelTopology.model_config);
  expectBeside(
    { 'public/deep.json': JSON.stringify({ modelTopology }) },
    `${TF}const model = await tf.loadLayersModel('/deep.json');
model.predict(tf.ones([1, 4]));
model.predict(tf.ones([1, 5])); // error: model`,
  );
});

it("gives a model's own properties their values, and checks training", () => {
  expectBeside(
    {
      'public/dense/model.json': denseModel([4], 8, 3),
      'public/net.onnx': classifier(['batch', 3, 8, 6]),
      'public/graph.json': graphModel({ inputs: [port('x', [null, 6, 5, 3])], outputs: [port('y')] }),
    },
    `${TF}${ORT}export async function describe() {
  const { inputMetadata, outputNames } = await ort.InferenceSession.create('/net.onnx');
  tf.zeros([outputNames.length, ...inputMetadata[0].shape.slice(1)]); // shape: [1, 3, 8, 6]
}
export function build(inputDim: any) {
  tf.sequential({ layers: [tf.layers.dense({ inputDim, units: 1 })] }).predict(tf.ones([2, 2, 2, 2])); // error: rank
}
export async function warmUp() {
  const graph = await tf.loadGraphModel('/graph.json');
  tf.zeros(graph.inputs[0].shape.slice(1)); // shape: [6, 5, 3]
}
export async function train() {
  const model = await tf.loadLayersModel('/dense/model.json');
  tf.zeros([model.inputs[0].shape[1]]); // shape: [4]
  tf.zeros([model.outputNames[0] === 'dense_1' ? 1 : 2, model.inputNames.length]); // shape: [1, 1]
  model.predict(tf.ones([2, 4])); // shape: [2, 3]
  model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
  await model.fit(tf.ones([2, 4]), tf.ones([2, 3]));
  model.evaluate(tf.ones([2, 4]), tf.ones([2, 5])); // error: model public/dense/model.json
}
export async function reshaped() {
  const model = await tf.loadLayersModel('/dense/model.json');
  model.predict(tf.ones([1, 4])).reshape([4]); // error: shape
}`,
  );
});

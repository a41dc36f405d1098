import { expect, it } from 'vitest';
import { expectReported, lint, run, suggested, TF } from '../support/lint.js';

const ASSERT = "import { assertShape } from 'eslint-plugin-tensor/runtime';\n";

it('gives both shapes and where each came from', () => {
  expect(lint(`${TF}const x = tf.ones([4, 3]);\nconst w = tf.ones([4, 2]);\nx.matMul(w).reshape([7]);`)).toMatchObject([
    {
      ruleId: 'tensor/no-shape-mismatch',
      underlined: 'matMul',
      message: 'matMul needs equal inner sizes, but x is [4, 3] (line 2) and w is [4, 2] (line 3).',
    },
  ]);
});

it.each([
  ['[4, 3]', '[2, 3]', 'a.matMul(b)', [expect.stringMatching(/^a\.matMul\(b\.transpose\(/)]],
  ['[4, 3]', '[4, 2]', 'a.matMul(b)', [expect.stringMatching(/^a\.transpose\(.*\.matMul\(b\)/)]],
  ['[5, 4, 3]', '[5, 2, 3]', 'a.matMul(b)', [expect.stringMatching(/^a\.matMul\(b\.transpose\(/)]],
  ['[4, 3]', '[5, 2]', 'a.matMul(b)', []],
  ['[4, 3]', '[4]', 'a.div(b)', ['a.div(b.expandDims(1))']],
])('suggests what makes %s and %s fit in %s', async (a, b, expression, repairs) => {
  const code = `${TF}const a = tf.ones(${a}), b = tf.ones(${b});\n${expression}`;
  expect(suggested(code)).toEqual(repairs);
  await expect(run(code)).rejects.toThrow();
  for (const { output } of lint(code)[0].suggestions) await run(output);
});

it('reports a contradicted assertion, and learns from the others', () => {
  const messages = expectReported(`${TF}${ASSERT}
    export const size = () => assertShape(tf.ones([4, 2]), [3, 2]); // reported
    export const rank = () => assertShape(tf.ones([4, 2]), ['_']); // reported
    export const ends = () => assertShape(tf.ones([4, 5, 2]), [4, '...', 3]); // reported
    export const named = () => assertShape(tf.ones([4]), ['batch' as '_']); // reported
    export const fine = () => [assertShape(tf.ones([4, 2]), [4, '...', 2]), assertShape({ shape: [1] }, [1])];
    export function twice(x: tf.Tensor) {
      assertShape(x, ['...', 3]);
      assertShape(x, ['_', 4]); // reported
    }
    export function learnt(x: tf.Tensor) {
      const [rows] = assertShape(x, ['_', 3]);
      return x.reshape([rows, 4]); // reported
    }`);
  expect(messages.map(({ ruleId }) => ruleId)).toEqual(Array(6).fill('tensor/no-shape-mismatch'));
  expect(messages[0].message).toMatch(/^assertShape expects \[3, 2\], with 3 on axis 0, but .* is \[4, 2\]/);
});

it("names an op in another file at the caller's line, with no repair", () => {
  const files = { 'project.ts': `${TF}export const project = (x: tf.Tensor, w: tf.Tensor) => x.matMul(w);` };
  const code = `${TF}import { project } from './project.js';\nproject(tf.ones([4, 3]), tf.ones([2, 3]));`;
  expect(lint(code, { files })).toMatchObject([
    { line: 3, message: expect.stringContaining('project.ts:2'), suggestions: [] },
  ]);
});

it('spares a throw that a test expects', () => {
  expectReported(`${TF}import assert from 'node:assert';
    assert.throws(() => tf.ones([2]).reshape([3]));
    assert.doesNotThrow(() => tf.ones([2]).reshape([3])); // reported`);
});

it.each([
  ['fit', '3', 'model.fit(tf.ones([2, 4]), tf.tensor1d([0, 2]))'],
  ['fit, with a number of classes that is not known', 'classes', 'model.fit(tf.ones([2, 4]), tf.tensor1d([0, 2]))'],
  [
    'a generator of batches',
    '3',
    'model.fitDataset(tf.data.generator(function* () { yield { xs: tf.ones([1, 4]), ys: tf.tensor1d([2]) }; }), { epochs: 1 })',
  ],
  [
    'a generator of examples',
    'classes',
    'model.fitDataset(tf.data.generator(function* () { yield { xs: [1, 2, 3, 4], ys: [2] }; }).batch(2), { epochs: 1 })',
  ],
])('asks for oneHot where a categorical loss gets class numbers from %s', (_, units, training) => {
  const messages = lint(`${TF}export function train(classes: number) {
    const model = tf.sequential({ layers: [tf.layers.dense({ units: ${units}, inputShape: [4] })] });
    model.compile({ optimizer: 'sgd', loss: 'categoricalCrossentropy' });
    return ${training};
  }`);
  expect(messages).toMatchObject([{ message: expect.stringContaining('apply oneHot') }]);
});

it("checks a dataset's pictures of unknown rank at the rank that the model takes", () => {
  const program = (side: number) => `${TF}export function train(picture: tf.Tensor3D | tf.Tensor4D) {
    const layers = [tf.layers.flatten({ inputShape: [8, 8, 3] }), tf.layers.dense({ units: 1 })];
    const model = tf.sequential({ layers });
    model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
    const xs = tf.image.resizeBilinear(picture, [${side}, ${side}]);
    return model.fitDataset(tf.data.array([{ xs, ys: [1] }]).batch(2), { epochs: 1 });
  }`;
  expect(lint(program(8))).toEqual([]);
  expect(lint(program(16))).toMatchObject([{ ruleId: 'tensor/no-shape-mismatch' }]);
});

it("reports a model's own contradiction in its file, and not in the caller's", () => {
  const model = `${TF}export class Mlp {
    w: tf.Tensor;
    constructor(dim: number) { this.w = tf.ones([2, dim]); }
    run(x: tf.Tensor) { return x.matMul(this.w).matMul(this.w); }
  }`;
  const main = `${TF}import { Mlp } from './model.js';\nnew Mlp(5).run(tf.ones([1, 2]));`;
  expect(lint(main, { files: { 'model.ts': model } })).toEqual([]);
  expect(lint(model, { fileName: 'model.ts', files: { 'main.ts': main } })).toMatchObject([
    { line: 5, message: expect.stringContaining('The sizes come from main.ts:3.') },
  ]);
});

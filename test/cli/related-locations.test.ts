import { expect, it } from 'vitest';
import { project } from './support.js';

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";
const FILES = {
  'layer.ts': `${TF}export const project = (x: tf.Tensor) => tf.matMul(x, tf.ones([4, 2]));\n`,
  'main.ts': `${TF}import { project } from './layer.js';\nproject(tf.ones([1, 3]));\n`,
};

it('marks the op of a fault that shows at a caller, in each format that can', async () => {
  const { run } = project(FILES);
  expect((await run()).stdout).toMatch(/^main\.ts:3:1 .*\n {2}layer\.ts:2:45 {2}It fails here\.\n/);

  const [message] = JSON.parse((await run('--format', 'json')).stdout).flatMap(({ messages }) => messages);
  expect(message.relatedLocations).toMatchObject([
    { filePath: expect.stringMatching(/layer\.ts$/), line: 2, column: 45, endLine: 2, endColumn: 51 },
  ]);

  const [result] = JSON.parse((await run('--format', 'sarif')).stdout).runs[0].results;
  expect(result.relatedLocations).toMatchObject([
    { physicalLocation: { artifactLocation: { uri: 'layer.ts' }, region: { startLine: 2, startColumn: 45 } } },
  ]);
});

const MODEL = {
  'model.ts': `${TF}export class Mlp {
  w: tf.Tensor;
  constructor(dim: number) { this.w = tf.ones([2, dim]); }
  run(x: tf.Tensor) { return tf.matMul(tf.matMul(x, this.w), this.w); }
}\n`,
  'main.ts': `${TF}import { Mlp } from './model.js';\nnew Mlp(5).run(tf.ones([1, 2]));\n`,
};

it("puts a contradiction of a model's own on the op, and marks the caller", async () => {
  const { stdout } = await project(MODEL).run();
  expect(stdout).toMatch(/^model\.ts:5:33 .*\[1, 5\].*\[2, 5\] \(model\.ts:4\).*\n {2}main\.ts:3:12 {2}The sizes come/);
  expect(stdout).toContain('1 error');
});

it("keeps it at the caller if the model's file is not checked", async () => {
  expect((await project(MODEL).run('main.ts')).stdout).toMatch(/^main\.ts:3:12 .*This call fails at model\.ts:5/);
});

import { expect, it } from 'vitest';
import { project } from './support.js';

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";

it('shows what plain JavaScript is called with, and keeps that apart in JSON', async () => {
  const { run } = project({ 'a.js': `${TF}function first(x) {\n  return x;\n}\nfirst(tf.ones([2, 3]));\n` });
  expect((await run('shapes', 'a.js')).stdout).toContain('// x: [2, 3] float32 (as called)');
  const [parameter] = JSON.parse((await run('shapes', '--json', 'a.js')).stdout).tensors;
  expect(parameter).toMatchObject({ name: 'x', shape: null, asCalled: { shape: [2, 3], dtype: 'float32' } });
});

it('shows nothing of callers that agree on nothing', async () => {
  const code = `${TF}const twice = (x) => tf.mul(x, 2);\ntwice(tf.ones([2, 3]));\ntwice(JSON.parse(location.hash));\n`;
  expect((await project({ 'a.js': code }).run('shapes', 'a.js')).stdout).not.toContain('as called');
});

it('tells methods of one name apart', async () => {
  const code = `${TF}class Block {
  forward(inner: tf.Tensor) { return tf.relu(inner); }
}
class Model {
  blocks: Block[] = [new Block()];
  forward(ids: tf.Tensor) { return this.blocks.map((block) => block.forward(tf.ones([4, 8]))); }
}
export const run = (model: Model) => model.forward(tf.ones([4]));\n`;
  expect((await project({ 'a.ts': code }).run('shapes', 'a.ts')).stdout).toContain('inner: [4, 8] float32 (as called)');
});

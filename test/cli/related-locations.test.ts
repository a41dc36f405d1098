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

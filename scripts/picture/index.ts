// npm run docs:picture
// Draws docs/editor.svg from what a real tsserver and a real ESLint say of the program below.
import fs from 'node:fs';
import path from 'node:path';
import { ESLint } from 'eslint';
import plugin from '../../src/index.js';
import { installPackage } from '../../test/support/installed.js';
import { EDITOR_PLUGIN, startServer } from '../../test/support/tsserver.js';
import { drawEditor } from './draw.js';

const NAME = 'digits.js';
const PROGRAM = `import * as tf from '@tensorflow/tfjs';

const filters = tf.randomNormal([5, 5, 1, 8]);
const weights = tf.randomNormal([1568, 10]);

export function classify(pixels, batch) {
  const images = tf.tensor4d(pixels, [batch, 28, 28, 1]);
  const features = images.conv2d(filters, 1, 'valid').relu();
  const pooled = features.maxPool(2, 2, 'valid');
  const flat = pooled.reshape([batch, -1]);
  return flat.matMul(weights).softmax();
}`;

const installation = installPackage();
const server = startServer(installation.dir);
try {
  const cwd = installation.project({ [NAME]: PROGRAM }, { plugins: [EDITOR_PLUGIN] });
  const file = path.join(cwd, NAME);
  await server.open(file);
  const hints = await server.hints(file);
  const overrideConfig = [plugin.configs.setup, plugin.configs.recommended];
  const [result] = await new ESLint({ cwd, overrideConfigFile: true, overrideConfig }).lintFiles(NAME);
  const picture = drawEditor({ name: NAME, source: PROGRAM, hints, messages: result!.messages });
  fs.writeFileSync(new URL('../../docs/editor.svg', import.meta.url), picture);
} finally {
  await server.stop();
  installation.remove();
}

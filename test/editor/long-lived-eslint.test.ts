import path from 'node:path';
import v8 from 'node:v8';
import vm from 'node:vm';
import { ESLint } from 'eslint';
import { expect, it } from 'vitest';
import plugin from '../../src/index.js';
import { lintedFiles } from '../../src/plugin/linted-file.js';
import { project } from '../cli/support.js';

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";
const weightsWith = (rows: number) => `${TF}export const weights = () => tf.ones([${rows}, 2]);\n`;
const mainWith = (columns: number) =>
  `${TF}import { weights } from './weights.js';\nconst y = tf.matMul(tf.ones([4, ${columns}]), weights());\n`;

/** One ESLint instance that is given unsaved text again and again, as by an editor's extension. */
function openEditor() {
  const { dir } = project({
    'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "lib": ["es2020"], "types": [] } }',
    'main.ts': mainWith(3),
    'weights.ts': weightsWith(3),
  });
  const held: WeakRef<object>[] = [];
  const watch = (context) => ({
    Program() {
      const [{ analysis, services }] = lintedFiles(context, {})!;
      held.push(new WeakRef(analysis), new WeakRef(services.program));
    },
  });
  const eslint = new ESLint({
    cwd: dir,
    overrideConfigFile: true,
    overrideConfig: [
      plugin.configs.setup,
      plugin.configs.strict,
      {
        languageOptions: { parserOptions: { tsconfigRootDir: dir, disallowAutomaticSingleRunInference: true } },
        plugins: { test: { rules: { watch: { create: watch } } } },
        rules: { 'test/watch': 'error' },
      },
    ],
  });
  const lint = async (name: string, text: string) =>
    (await eslint.lintText(text, { filePath: path.join(dir, name) }))[0].messages;
  return { lint, held };
}

async function settledHeap() {
  // A WeakRef holds its target until the current job ends.
  await new Promise(setImmediate);
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

it('follows each edit, to the file or to what it imports, and keeps nothing of old ones', async () => {
  const { lint, held } = openEditor();
  const faultsWith = async (columns: number) => (await lint('main.ts', mainWith(columns))).map(({ ruleId }) => ruleId);

  async function editBothFiles(from: number, to: number) {
    for (let size = from; size < to; size++) {
      await lint('weights.ts', weightsWith(size));
      expect(await faultsWith(size - 1)).toEqual(['tensor/no-shape-mismatch']);
      expect(await faultsWith(size)).toEqual([]);
    }
  }

  await editBothFiles(4, 14);
  const typed = 'const z = tf.reshape(y, [2, 4]); // shape: [2, 5]';
  for (let length = 1; length < typed.length; length++) {
    const messages = await lint('main.ts', mainWith(13) + typed.slice(0, length));
    const isHalfTyped = ({ fatal, message }) =>
      (fatal && message.startsWith('Parsing error')) || message.includes('cannot be read');
    expect(
      messages.filter((message) => !isHalfTyped(message)),
      typed.slice(0, length),
    ).toEqual([]);
  }
  expect(await lint('main.ts', mainWith(13) + typed)).toMatchObject([
    { message: expect.stringContaining('is [2, 4]') },
  ]);

  const warm = await settledHeap();
  await editBothFiles(14, 64);
  const growth = (await settledHeap()) - warm;
  // TypeScript itself keeps the last programs. One leaked program is several megabytes.
  expect(new Set(held.flatMap((reference) => reference.deref() ?? [])).size).toBeLessThanOrEqual(6);
  expect(growth).toBeLessThan(10e6);
});

import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ESLint } from 'eslint';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import plugin from '../../src/index.js';
import { root } from '../support/folders.js';
import { installPackage } from '../support/installed.js';

const TF = "import * as tf from '@tensorflow/tfjs';\n";
const fixture = (name: string) => fs.readFileSync(path.join(root, 'fixtures', name), 'utf8');

/** Files that share helpers, state, symbols and an import cycle, so that a cache filled by one could sway another. */
const FILES = {
  'shared.ts': `${TF}import { DEPTH } from './cycle.js';
export const WIDTH = 8;
export const rows = Number(JSON.parse('1'));
export const table = tf.ones([rows, WIDTH]);
export const sizes = [2, 3];
export const project = (x: tf.Tensor) => x.matMul(tf.ones([WIDTH, DEPTH]));
export function burn(depth: number): number {
  return depth === 0 ? 1 : burn(depth - 1) + burn(depth - 1) + burn(depth - 1);
}
`,
  'cycle.ts': `${TF}import { project, WIDTH } from './shared.js';
export const DEPTH = 4;
export const f = () => project(tf.ones([2, WIDTH + 1]));
`,
  'names.ts': `${TF}import { rows as count, table } from './shared.js';
const height = count;
export const f = (n: number) => tf.concat([tf.ones([n, 8]), table, tf.ones([height, 8])]); // shape: ?
`,
  'other-names.ts': `${TF}import { table } from './shared.js';
const [length] = table.shape;
export const g = () => table.matMul(tf.ones([7, length]));
`,
  'writer.ts': `${TF}import { sizes } from './shared.js';\nsizes.push(4);\ntf.ones(sizes); // shape: ?\n`,
  'reader.ts': `${TF}import { sizes } from './shared.js';\ntf.ones(sizes); // shape: ?\n`,
  'budget.ts': `${TF}import { burn, project } from './shared.js';
export const small = () => project(tf.ones([1, burn(2)]));
export const large = () => project(tf.ones([1, burn(14)]));
`,
  'digits.js': fixture('example/digits.js'),
  'sentiment.ts': fixture('example/sentiment.ts'),
  'gpt.ts': fixture('models/tfjs/gpt.ts').replace(/shape: \[.*\]/g, 'shape: ?'),
};
const NAMES = Object.keys(FILES);
const CONFIG =
  "import tensor from 'eslint-plugin-tensor';\nexport default [tensor.configs.setup, tensor.configs.strict];\n";

const byName = (results) =>
  Object.fromEntries(results.map(({ filePath, messages }) => [path.basename(filePath), messages]));

let installation: ReturnType<typeof installPackage>;
let expected: Record<string, unknown[]>;

/** Lints in a new project, so with a new program, and one file at a time, since ESLint reads files concurrently. */
async function lintInOrder(names: string[]) {
  const cwd = installation.project(FILES);
  const overrideConfig = [plugin.configs.setup, plugin.configs.strict];
  const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig });
  const results = [];
  for (const name of names) results.push(...(await eslint.lintFiles(name)));
  return JSON.parse(JSON.stringify(byName(results)));
}

beforeAll(async () => {
  installation = installPackage();
  expected = await lintInOrder(NAMES);
});

afterAll(() => installation.remove());

it('has findings to compare', () => {
  expect(NAMES.filter((name) => expected[name].length === 0)).toEqual(['shared.ts']);
  expect(JSON.stringify(expected)).not.toMatch(/"fatal"|internalError/);
});

it('gives the same results in any file order', async () => {
  const shuffles = fc.sample(fc.shuffledSubarray(NAMES, { minLength: NAMES.length }), { seed: 7, numRuns: 2 });
  for (const order of [NAMES.toReversed(), ...shuffles])
    expect(await lintInOrder(order), order.join()).toEqual(expected);
});

it('gives the same results under --concurrency', () => {
  const cwd = installation.project({ ...FILES, 'eslint.config.mjs': CONFIG });
  const eslint = path.join(root, 'node_modules/eslint/bin/eslint.js');
  const args = [eslint, '--concurrency', '2', '--format', 'json', ...NAMES];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
  expect(status, stderr).toBe(1);
  expect(byName(JSON.parse(stdout))).toEqual(expected);
});

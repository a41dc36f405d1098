import { expect } from 'vitest';
import { project } from '../cli/support.js';

export type Application = Record<string, string>;

/** Builds a model that takes three values. */
const CREATE = `import * as tf from '@tensorflow/tfjs';
export function create(inputs = 3) {
  const model = tf.sequential();
  model.add(tf.layers.dense({ units: 1, inputShape: [inputs] }));
  return model;
}`;

export const IMPORTS = "import * as tf from '@tensorflow/tfjs'; import { create } from './create.js';";

/**
 * Lints applications side by side, each with a `create.js`. Exactly the lines that have `/* fails *\/` are reported,
 * and nothing is once their `tf.zeros([1, 2])` has three values.
 */
export async function expectApplications(applications: Record<string, Application>) {
  const files: Application = {};
  const expected: string[] = [];
  for (const [title, application] of Object.entries(applications)) {
    const own = { 'package.json': '{}', 'create.js': CREATE, ...application };
    const hasTwin = Object.values(own).some((text) => text.includes('tf.zeros([1, 2])) /* fails */'));
    for (const [name, text] of Object.entries(own)) {
      files[`${title}/${name}`] = text;
      if (hasTwin) files[`${title} mended/${name}`] = text.replaceAll('tf.zeros([1, 2])', 'tf.zeros([1, 3])');
      text
        .split('\n')
        .forEach((line, at) => line.includes('/* fails */') && expected.push(`${title}/${name}:${at + 1}`));
    }
  }
  const { stdout, stderr } = await project(files, { bare: true }).run('--format', 'json');
  expect(stderr).not.toMatch(/bug of its own|Skipped|not checked, since/);
  const found = JSON.parse(stdout).flatMap(({ filePath, messages }) =>
    messages
      .filter(({ severity }) => severity === 2)
      .map(
        ({ line }) =>
          `${Object.keys(files).find((name) => filePath.replaceAll('\\', '/').endsWith(`/${name}`))}:${line}`,
      ),
  );
  expect(found.sort()).toEqual(expected.sort());
}

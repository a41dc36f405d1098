import fs from 'node:fs';
import path from 'node:path';
import { main } from '../../src/cli/main.js';
import { root, temporaryFolder, writeFiles } from '../support/folders.js';

const TFJS = "import * as tf from '@tensorflow/tfjs-core';\n";
const RUNTIME = "import { Tensor } from 'eslint-plugin-tensor/runtime';\n";

export const programs = {
  clean: `${TFJS}export const y = tf.matMul(tf.ones([2, 3]), tf.ones([3, 4]));\n`,
  /** An error at 2:21 with no fix. */
  mismatch: `${TFJS}export const y = tf.matMul(tf.ones([2, 3]), tf.ones([4, 5]));\n`,
  warning: `${TFJS}export const y = tf.sub(tf.ones([4]), tf.ones([4, 1]));\n`,
  strictOnly: `${TFJS}export const y = tf.add(tf.ones([2, 3]), tf.ones([3]));\n`,
  fixable: `${RUNTIME}const b = Tensor.ones([3]);\nexport const y = Tensor.ones([2, 3]).add(b);\n`,
  fixed: `${RUNTIME}const b = Tensor.ones([3]);\nexport const y = Tensor.ones([2, 3]).add(b.unsqueeze());\n`,
};

/** A project with TensorFlow.js and the runtime installed, unless `bare`. */
export function project(files: Record<string, string | Buffer>, { bare = false } = {}) {
  const dir = temporaryFolder();
  writeFiles(dir, files);
  const link = (target: string, name: string) => fs.symlinkSync(target, path.join(dir, name), 'junction');
  if (!bare) {
    const manifest = { name: 'eslint-plugin-tensor', type: 'module', exports: { './runtime': './runtime/index.ts' } };
    writeFiles(dir, { 'node_modules/eslint-plugin-tensor/package.json': JSON.stringify(manifest) });
    link(path.join(root, 'src/runtime'), 'node_modules/eslint-plugin-tensor/runtime');
    link(path.join(root, 'node_modules/@tensorflow'), 'node_modules/@tensorflow');
  }
  return {
    dir,
    link,
    read: (name: string) => fs.readFileSync(path.join(dir, name), 'utf8'),
    run: (...args: string[]) => run(args, { cwd: dir }),
    /** Each finding as `file:line rule`. */
    async findings(...args: string[]) {
      const { stdout } = await run(['--format', 'json', ...args], { cwd: dir });
      return JSON.parse(stdout).flatMap(({ filePath, messages }) =>
        messages.map(({ line, ruleId }) => `${path.relative(dir, filePath)}:${line} ${ruleId}`),
      );
    },
  };
}

export function output(terminal?: { colors: boolean }) {
  return {
    text: '',
    write(text: string) {
      this.text += text;
    },
    ...(terminal && { isTTY: true, columns: 80, hasColors: () => terminal.colors }),
  };
}

export async function run(args: string[], { cwd = root, env = {}, terminal = undefined as { colors: boolean } } = {}) {
  const [stdout, stderr] = [output(terminal), output(terminal)];
  const status = await main(args, { cwd, env, stdout, stderr });
  return { status, stdout: stdout.text, stderr: stderr.text };
}

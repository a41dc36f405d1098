import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { installPackage } from '../support/installed.js';
import { EDITOR_PLUGIN, startServer } from '../support/tsserver.js';

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";

const MODEL = `${TF}export class Model {
  private readonly weights = tf.ones([784, 10]);
  private last?: tf.Tensor;
  run(batch: number, extra: tf.Tensor) {
    /** One picture a row. */
    const images = tf.zeros([batch, 28, 28]);
    let h: tf.Tensor = tf.reshape(images, [batch, -1]);
    h = tf.matMul(h, this.weights);
    const [left, right] = tf.split(h, 2, 1);
    const labels = tf.argMax(left, 1);
    const mystery = tf.relu(extra);
    const count = batch + 1;
    this.last = right;
    return { labels, mystery, count };
  }
}
`;

let installation: ReturnType<typeof installPackage>;
let server: ReturnType<typeof startServer>;

beforeAll(() => {
  installation = installPackage();
  server = startServer(installation.dir, { log: true });
});

afterAll(async () => {
  await server.stop();
  installation.remove();
});

/** Opens the first of the files, in a project that has the plugin. */
async function open(files: Record<string, string>, config = {}) {
  const folder = installation.project(files, { plugins: [{ ...EDITOR_PLUGIN, ...config }] });
  const file = path.join(folder, Object.keys(files)[0]);
  await server.open(file);
  return file;
}

/** Each hint, with the word that it follows. */
async function hintsIn(file: string, text: string) {
  const lines = text.replace(/^\uFEFF/, '').split(/\r?\n/);
  return (await server.hints(file)).map(({ position: { line, offset }, text: hint }) => {
    const [word] = /[\p{L}\w.]*$/u.exec(lines[line - 1].slice(0, offset - 1))!;
    return `${word} ${hint}`;
  });
}

const hintTexts = async (file: string) => (await server.hints(file)).map(({ text }) => text);

it('shows what the callers agree on, marked as such, where a function alone knows less', async () => {
  const layer = `${TF}export function scale(x: tf.Tensor, rows: number) {
  const doubled = tf.mul(x, 2);
  const own = tf.ones([rows, 2]);
  return [doubled, own];
}\n`;
  const main = `${TF}import { scale } from './layer.js';\nscale(tf.ones([2, 64]), 3);\nscale(tf.ones([5, 64]), 3);\n`;
  const file = await open({ 'layer.ts': layer, 'main.ts': main });
  expect(await hintsIn(file, layer)).toEqual([
    'tf.Tensor [?, 64] as called',
    'doubled [?, 64] as called',
    'own [rows, 2]',
  ]);
  const { displayString } = await server.ask('quickinfo', { file, line: 3, offset: 9 });
  expect(displayString).toMatch(/\/\/ shape: \[\.\.\.\].*\/\/ shape as called: \[\?, 64\] float32$/s);
});

describe('in a model', () => {
  let file: string;
  beforeAll(async () => void (file = await open({ 'model.ts': MODEL })));

  function hover(snippet: string) {
    const before = MODEL.slice(0, MODEL.indexOf(snippet)).split('\n');
    return server.ask('quickinfo', { file, line: before.length, offset: before.at(-1)!.length + 1 });
  }

  it('hints at each tensor variable whose shape is known, with the names of its sizes', async () => {
    expect(await hintsIn(file, MODEL)).toEqual([
      'weights [784, 10]',
      'images [batch, 28, 28]',
      'tf.Tensor [batch, 784]',
      'h [batch, 10]',
      'left [batch, 5]',
      'right [batch, 5]',
      'labels [batch]',
      'this.last [batch, 5]',
    ]);
  });

  it('hints only within the span that is asked for', async () => {
    const hints = await server.hints(file, MODEL.indexOf('const labels'), 'const labels = tf'.length);
    expect(hints).toEqual([
      { text: '[batch]', kind: 'Type', position: { line: 11, offset: 17 }, whitespaceBefore: true },
    ]);
  });

  it("keeps the editor's own hints", async () => {
    await server.ask('configure', { preferences: { includeInlayVariableTypeHints: true } });
    const hints = await server.hints(file, MODEL.indexOf('const labels'));
    await server.ask('configure', { preferences: { includeInlayVariableTypeHints: false } });
    expect(hints.map(({ text }) => text)).toEqual(['[batch]', ': number', '[batch, 5]']);
  });

  it('adds the shape and dtype to the hover text, and keeps the rest', async () => {
    const { displayString, documentation } = await hover('images =');
    expect(displayString).toMatch(/^const images: .*Tensor<.*>\n\/\/ shape: \[batch, 28, 28\] float32$/);
    expect(documentation).toBe('One picture a row.');
  });

  it.each([
    ['labels =', '// shape: [batch] int32'],
    ['h, this', '// shape: [batch, 784] float32'],
    ['h = tf.matMul', '// shape: [batch, 10] float32'],
    ['weights =', '// shape: [784, 10] float32'],
    ['weights);', '// shape: [784, 10] float32'],
    ['last = right', '// shape: [batch, 5] float32'],
    ['labels, mystery', '// shape: [batch] int32'],
    ['argMax', '// result: [batch] int32'],
  ])('on hover at "%s" shows %s', async (snippet, line) => {
    expect((await hover(snippet)).displayString.split('\n').at(-1)).toBe(line);
  });

  it('says why a shape is unknown', async () => {
    expect((await hover('mystery =')).displayString).toMatch(
      /shape: \[\.\.\.\].*\n.*unknown, because extra is a parameter/,
    );
  });

  it('adds nothing to what is no tensor', async () => {
    expect((await hover('count =')).displayString).toBe('const count: number');
  });
});

it('follows unsaved edits, in the file and in one that it imports, through half-typed code', async () => {
  const file = await open({
    'main.ts': `${TF}import { WIDTH } from './config.js';\nconst x = tf.ones([2, WIDTH]);\n`,
    'config.ts': 'export const WIDTH = 3;\n',
  });
  expect(await hintTexts(file)).toEqual(['[2, 3]']);

  await server.edit(file, { line: 3, offset: 20, length: 1 }, '64');
  expect(await hintTexts(file)).toEqual(['[64, 3]']);

  await server.open(path.join(path.dirname(file), 'config.ts'), 'export const WIDTH = 7;\n');
  expect(await hintTexts(file)).toEqual(['[64, 7]']);

  for (const [index, character] of [...'const y = tf.transpose(x);'].entries()) {
    await server.edit(file, { line: 4, offset: index + 1 }, character);
    expect((await hintTexts(file))[0]).toBe('[64, 7]');
  }
  expect(await hintTexts(file)).toEqual(['[64, 7]', '[7, 64]']);
  expect(fs.readFileSync(server.logFile, 'utf8')).not.toContain('eslint-plugin-tensor: ');
});

it('places hints in JavaScript with a byte order mark, CRLF and non-ASCII names', async () => {
  const text = "\uFEFFconst tf = require('@tensorflow/tfjs-core');\r\n/* 😀 */\tconst größe = tf.ones([2, 3]);\r\n";
  expect(await hintsIn(await open({ 'größe.cjs': text }), text)).toEqual(['größe [2, 3]']);
});

it('takes the settings that the rules take', async () => {
  const file = await open({ 'page.js': 'const x = tf.ones([2, 3]);\n' }, { globals: { tf: 'tfjs' } });
  expect(await hintTexts(file)).toEqual(['[2, 3]']);
});

it('logs a failure of its own, and leaves the answers of the server as they were', async () => {
  const file = await open({ 'main.ts': `${TF}const x = tf.ones([2]);\n` }, { globals: { tf: 'tensorflow' } });
  expect(await server.hints(file)).toEqual([]);
  expect((await server.ask('quickinfo', { file, line: 2, offset: 7 })).displayString).toMatch(/^const x: [^\n]*$/);
  expect(fs.readFileSync(server.logFile, 'utf8')).toMatch(/eslint-plugin-tensor: .*main\.ts.*must be one of .*tfjs/);
});

it('imports no TypeScript, so it can only use that of the server', () => {
  const pending = new Set([path.join(installation.dir, 'node_modules/eslint-plugin-tensor/dist/src/editor/index.js')]);
  const imports = /^(?:import|export)\b[^\n]*?from '([^']+)'|\brequire\('([^']+)'\)/gm;
  for (const file of pending) {
    for (const [, imported, required] of fs.readFileSync(file, 'utf8').matchAll(imports)) {
      const specifier = imported ?? required;
      expect(specifier, file).not.toMatch(/typescript$|^ts-morph|eslint/);
      if (specifier.startsWith('.')) pending.add(path.resolve(path.dirname(file), specifier));
    }
  }
  expect(pending.size).toBeGreaterThan(20);
});

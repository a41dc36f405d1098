import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { TensorLinter } from '../../src/cli/lint/linter.js';
import { save } from '../../src/cli/save.js';
import * as shapeComments from '../../src/shape-comment/parse.js';
import { root, temporaryFolder, writeFiles } from '../support/folders.js';
import { programs, project } from './support.js';

/** It needs no types, so a test with it is quick. */
const BUG = 'tf.zeros([2]).add(tf.zeros([3]));\n';
const IMPORT = "import * as tf from 'https://esm.sh/@tensorflow/tfjs';";
const FIXABLE = `${IMPORT} export const half = (tf.ones([2]) / 2).mean();\n`;
const FIXED = `${IMPORT} export const half = tf.ones([2]).div(2).mean();\n`;
const bare = (files: Record<string, string>) => project(files, { bare: true });

afterEach(() => void vi.restoreAllMocks());

describe('saving', () => {
  test("keeps a file's mode, and a link to it", () => {
    const dir = temporaryFolder();
    const [file, link] = ['a.js', 'link.js'].map((name) => path.join(dir, name));
    fs.writeFileSync(file, 'old', { mode: 0o750 });
    fs.symlinkSync(file, link);
    save(link, 'new', 'old');
    expect([fs.readFileSync(file, 'utf8'), fs.statSync(file).mode & 0o777]).toEqual(['new', 0o750]);
    expect(fs.lstatSync(link).isSymbolicLink()).toBe(true);
  });

  test('leaves the file whole, and nothing else, when only part of it can be written', () => {
    const dir = temporaryFolder();
    const file = path.join(dir, 'a.js');
    writeFiles(dir, { 'a.js': 'old' });
    const code = "(await import('./src/cli/save.ts')).save(process.env.FILE, 'x'.repeat(2 ** 21), 'old')";
    const script = 'ulimit -f 1024; "$0" --import tsx --input-type=module --eval "$1"';
    const env = { ...process.env, FILE: file };
    const { stderr } = spawnSync('sh', ['-c', script, process.execPath, code], { cwd: root, env, encoding: 'utf8' });
    expect(stderr).toContain('it could not be written (EFBIG');
    expect([fs.readdirSync(dir), fs.readFileSync(file, 'utf8')]).toEqual([['a.js'], 'old']);
  });

  test.each(['check', 'fix'] as const)('--fix keeps an edit made during the %s, and goes on', async (step) => {
    const { dir, run, read } = bare({ 'a.js': FIXABLE, 'b.js': FIXABLE });
    const original = TensorLinter.prototype[step];
    vi.spyOn(TensorLinter.prototype, step).mockImplementationOnce(function (...args) {
      fs.appendFileSync(path.join(dir, 'a.js'), '// saved\n');
      return original.apply(this, args);
    });
    const { status, stdout, stderr } = await run('--fix');
    expect(read('a.js')).toBe(`${FIXABLE}// saved\n`);
    expect(read('b.js')).toBe(FIXED);
    expect(stderr).toBe('note: Did not fix a.js: it changed during the run.\n');
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^a\.js:1:[^]*Fixed 1 file/)]);
  });

  test('annotate names a file that it cannot write, and goes on', async () => {
    const code = `${programs.fixable.split('\n')[0]}\nfunction forward(x) {\n  return x.relu();\n}\nforward(Tensor.ones([2]));\n`;
    const { run, read } = project({ 'a.js': code, 'b.js': code });
    vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
      throw new Error('EIO: i/o error, rename');
    });
    const { stderr } = await run('annotate', '--write');
    expect(stderr).toMatch(/Did not annotate a\.js: it could not be written \(EIO.*\nAnnotated 1 function in 1 file/);
    expect([read('a.js'), read('b.js')]).toEqual([code, expect.stringContaining('assertShape(x')]);
  });
});

describe('the rest is checked, with a note', () => {
  test.each([
    ['tsconfig.json', '{\n"compilerOptions": { "strict" true } }', /tsconfig\.json:2: /],
    ['tsconfig.json', '[', /tsconfig\.json/],
    ['tsconfig.json', '{ "extends": "expo/tsconfig.base" }', /expo\/tsconfig\.base/],
    ['jsconfig.json', '{ "extends": "./.svelte-kit/tsconfig.json" }', / '\.\/\.svelte-kit\/tsconfig\.json'/],
    ['jsconfig.json', '{ "compilerOptions": { "lib": ["es2099"] } }', /--lib/],
    ['jsconfig.json', '{ "references": [{ "path": "./gone" }] }', /reference to \.\/gone is missing/],
    ['stream.ts', Buffer.from([0x47, 0x40, 0, 0x10, 0xff, 0xff]), /stream\.ts: it is not text/],
    ['view.js', '// @flow\nexport opaque type Id = {| a: ?string |};', /view\.js: .*Flow/],
    ['deep.js', `x = ${'['.repeat(5000)}${']'.repeat(5000)};`, /deep\.js: it is nested too deeply/],
    ['deep.js', `x = 1${' + 1'.repeat(20_000)};`, /deep\.js: it is nested too deeply/],
    ['deep.js', `x = a${'.b()'.repeat(20_000)};`, /deep\.js: it is nested too deeply/],
  ])('around an odd %s (%#)', async (name, text, note) => {
    const { status, stdout, stderr } = await bare({ [name]: text, 'a.js': `import './deep.js';\n${BUG}` }).run();
    expect([status, stdout]).toEqual([1, expect.stringMatching(/^a\.js:2:.*no-shape-mismatch\n\n1 error/)]);
    expect(stderr).toMatch(note);
  });

  test('around a file in which a rule throws', async () => {
    vi.spyOn(shapeComments, 'parseShapeComment').mockImplementation(() => {
      throw new Error('broken');
    });
    const { stdout, stderr } = await bare({ 'a.js': 'tf.ones([1]); // shape: [1]', 'b.js': BUG }).run();
    expect(stdout).toMatch(/^b\.js:1:.*\n\n1 error/);
    expect(stderr).toMatch(/^note: a\.js:1: .*a bug of its own.*broken\n$/);
  });

  test('but a run that can check nothing exits 2', async () => {
    const { status, stderr } = await bare({ 'deep.js': '['.repeat(20_000) }).run();
    expect([status, stderr]).toEqual([2, expect.stringMatching(/nested too deeply.*\ntensor-lint: no file could be/)]);
  });
});

test.each<Record<string, string>>([
  ...[
    ...['', 'null', '[]', '\uFEFF{}', '{ "extends": "./tsconfig.json" }', '{ "extends": [1, null] }'],
    ...['{ "include": "src", "files": [null] }', '{ "compilerOptions": null }', '{ "files": ["gone.ts"] }'],
    ...['{ "references": [{}, null, { "path": 1 }] }', '{ "references": [{ "path": "." }] }'],
  ].map((config) => ({ 'tsconfig.json': config })),
  ...[
    ...['"paths": { "*": "src" }', '"paths": { "*": [1, null] }', '"paths": { "*": null }', '"paths": []'],
    ...['"noResolve": true', '"noLib": true', '"types": ["gone", 1]', '"typeRoots": [null]', '"rootDirs": [null]'],
    ...['"target": "es3", "module": "amd", "outFile": "a.js"', '"module": "none"', '"moduleResolution": "classic"'],
    ...['"module": "nodenext"', '"composite": true, "rootDir": "gone"'],
  ].map((options) => ({ 'tsconfig.json': `{ "compilerOptions": { ${options} } }` })),
  { 'tsconfig.json': '{ "references": [{ "path": "./lib" }] }', 'lib/tsconfig.json': '{ "references": [null] ' },
  { 'tsconfig.json/a': '', 'folder.js/a': '' },
  ...['{', 'null', '{ "type": 1, "imports": 1, "dependencies": { "@tensorflow/tfjs": 1 } }'].map((manifest) => ({
    'package.json': manifest,
  })),
  { 'line\nbreak #%.js': '', '.gitignore': '\\\n[\n!\n' },
  ...['html', 'vue', 'svelte'].map((kind) => ({ [`deep.${kind}`]: `<template>${'<b>'.repeat(20_000)}tf.ones` })),
])('imports are still followed beside odd files (%#)', async (files) => {
  const { findings } = bare({
    ...files,
    'sizes.ts': 'export const SIZE = 3;',
    'a.ts': `${IMPORT} import 'react'; import { SIZE } from './sizes';\ntf.zeros([2]).add(tf.zeros([SIZE]));`,
  });
  expect(await findings()).toEqual(['a.ts:2 tensor/no-shape-mismatch']);
});

test('what can be read of a config is used', async () => {
  const { findings } = bare({
    'tsconfig.json': '{ "extends": "gone", "compilerOptions": { "paths": { "#sizes": ["./sizes.ts"] } } }',
    'sizes.ts': 'export const SIZE = 3;',
    'a.ts': "import { SIZE } from '#sizes';\ntf.zeros([2]).add(tf.zeros([SIZE]));",
  });
  expect(await findings()).toEqual(['a.ts:2 tensor/no-shape-mismatch']);
});

test('odd but valid code is checked, and gets no other report', async () => {
  const { findings } = project({
    'A.JS': BUG,
    'deep.js': `x = a${'.b()'.repeat(390)};\nx = 1${' + 1'.repeat(1000)};\n${BUG}`,
    'page.html': `<script>\n<!-- hide\n${BUG}--></script><script>x = \`\n<!-- a -->\`;\n${BUG}</script>`,
    'sloppy.js':
      "var reset = '\\033[0m', mode = 0755;\nwith (Math) max(08, 1);\n<!-- old\ntf.zeros([010]).add(tf.zeros([8]));\n" +
      BUG,
    'type.ts':
      "import type { Tensor2D } from '@tensorflow/tfjs-core';\ntype P = {\n  x: Tensor2D; // shape: [n, 3]\n};\n",
  });
  expect(await findings()).toEqual(
    ['A.JS:1', 'deep.js:3', 'page.html:3', 'page.html:6', 'sloppy.js:5'].map((at) => `${at} tensor/no-shape-mismatch`),
  );
});

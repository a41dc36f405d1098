import { describe, expect, test } from 'vitest';
import { Source } from '../../src/sources/source.js';
import { project } from './support.js';

const MISMATCH = 'tensor/no-shape-mismatch';
const BUG = 'tf.zeros([2]).add(tf.zeros([3]));';
const IMPORT = "import * as tf from '@tensorflow/tfjs';";
const CDN = 'https://cdn.jsdelivr.net/npm/@tensorflow/tfjs';
const TAG = `<script src="${CDN}"></script>`;
const bare = (files: Record<string, string>) => project(files, { bare: true });
const asWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

/** Each holds some code on its third line, after text whose bytes, code points and UTF-16 units all differ in number. */
const HOLDERS: Record<string, (code: string) => string> = {
  'a.html': (code) => `<!doctype html>${TAG}\n<p>a / 2</p>\n<b>é😀</b><script>${code}</script>\n`,
  'A.HTM': (code) => `<p>é😀</p>\n<script type="module">${IMPORT}\n\t${code}\n</script>`,
  'options.vue': (code) => `<template><p>é😀 {{ a / 2 }}</p></template>\n<script>${IMPORT}\n${code}\n</script>\n`,
  'setup.vue': (code) =>
    `<script lang="ts">${IMPORT}</script>\n<template>é😀</template><script setup lang="ts">let n: number;\n${code}</script>`,
  'a.svelte': (code) => `<p>é😀 {1 / 2}</p>\n<script lang="ts">${IMPORT} let n: number;\n  ${code}\n</script>\n`,
  'b.svelte': (code) =>
    `<script module>${IMPORT}</script>\n<style lang="scss">$a: 1;</style>\n<script>${code}</script>`,
  'styled.svelte': (code) =>
    `<!-- <style> --><script>${IMPORT}\nconst css = '<style>';\n${code}</script><style lang="scss">$a: 1;</style>`,
  'pug.svelte': (code) =>
    `<svelte:head>${TAG}</svelte:head><template lang="pug">p é😀 {a b}</template>\n<script>${IMPORT}\n${code}</script>`,
};

describe.each([
  ['as written', (text: string) => text],
  ['with CRLF and a byte order mark', asWindows],
])('%s', (_, saved) => {
  const filesWith = (code: string) =>
    Object.fromEntries(Object.entries(HOLDERS).map(([name, holder]) => [name, saved(holder(code))]));

  test('a finding has its exact place', async () => {
    const { run } = bare(filesWith(BUG));
    const results = JSON.parse((await run('--format', 'json')).stdout);
    expect(results).toHaveLength(Object.keys(HOLDERS).length);
    const [github, sarif] = [await run('--format', 'github'), await run('--format', 'sarif')];
    for (const [name, holder] of Object.entries(HOLDERS)) {
      const column = holder(BUG).split('\n')[2].indexOf('add') + 1;
      expect(results.find(({ filePath }) => filePath.endsWith(name)).messages, name).toMatchObject([
        { ruleId: MISMATCH, line: 3, column, endLine: 3, endColumn: column + 3 },
      ]);
      expect(github.stdout).toContain(`file=${name},line=3,endLine=3,col=${column},endColumn=${column + 3},`);
      expect(JSON.parse(sarif.stdout).runs[0].results.map(({ locations }) => locations[0])).toContainEqual({
        physicalLocation: {
          artifactLocation: { uri: name },
          region: { startLine: 3, startColumn: column, endLine: 3, endColumn: column + 3 },
        },
      });
    }
  });

  test('--fix changes only the code', async () => {
    const { run, read } = bare(filesWith('const x = tf.ones([2]); // shape: ?\n'));
    expect(await run('--fix')).toMatchObject({ status: 0 });
    const expected = filesWith('const x = tf.ones([2]); // shape: [2]\n');
    for (const name of Object.keys(HOLDERS)) expect(read(name)).toBe(expected[name]);
  });

  test('shapes gives the place of each tensor', async () => {
    const code = 'const grid = tf.ones([2, 3]);';
    const { run } = bare(filesWith(code));
    for (const [name, holder] of Object.entries(HOLDERS)) {
      const column = holder(code).split('\n')[2].indexOf('grid') + 1;
      const { tensors } = JSON.parse((await run('shapes', '--json', name)).stdout);
      expect(tensors, name).toMatchObject([{ name: 'grid', line: 3, column, shape: [2, 3] }]);
    }
  });
});

test('a classic script gets no import, and a module does', async () => {
  const forward = '/** @param {tf.Tensor} x */\nfunction forward(x) {\n  return tf.transpose(x, [1, 0]);\n}\n';
  const classic = `${TAG}<script>\n${forward}</script>`;
  const { run, read } = project({
    'classic.html': classic,
    'loads.html': `${TAG}<script src="loaded.js"></script>`,
    'loaded.js': forward,
    'module.vue': `<script lang="ts">\n${IMPORT}\n${forward.replace('(x)', '(x: tf.Tensor)')}</script>`,
  });
  await run('--fix', '--preset', 'strict', '--runtime-module', '#checks');
  expect([read('classic.html'), read('loaded.js')]).toEqual([classic, forward]);
  expect(read('module.vue')).toMatch(/^<script lang="ts">\n(import .*\n)*import \{ assertShape \} from '#checks';\n/);
});

test('await is not suggested at the top of a classic script', async () => {
  const code = 'tf.ones([2]).data()[0];';
  const { run } = bare({ 'a.html': `${TAG}<script>${code}</script><script type="module">${IMPORT}${code}</script>` });
  const [{ messages }] = JSON.parse((await run('--format', 'json')).stdout);
  expect(messages.map(({ suggestions = [] }) => suggestions.length)).toEqual([0, 1]);
});

test('inert scripts are left alone', async () => {
  const inert = ['text/template', 'application/json', 'x-shader/x-vertex'].map((type) => `<script type="${type}">`);
  const page = [
    TAG,
    ...[...inert, '<script nomodule>', '<script src="gone.js">'].map((tag) => `${tag}${BUG} {{ % </script>`),
    `<!-- <script>${BUG}</script> --><template><script>${BUG}</script></template><textarea><script>${BUG}</script></textarea>`,
  ];
  expect(await bare({ 'a.html': page.join('\n') }).run()).toMatchObject({ status: 0, stderr: '' });
});

test('a script that does not parse gives a note, and costs only itself', async () => {
  const { run } = bare({
    'a.html': `${TAG}\n<script>const n = <%= size %>;</script>\n<script>${BUG}</script>`,
    'b.svelte': `<script>${IMPORT}\nconst = 1;</script>`,
    'c.vue': `<script setup>${IMPORT}\nconst = 1;</script>`,
  });
  const { stdout, stderr } = await run();
  expect(stdout).toMatch(/^a\.html:3:.*\n\n1 error/);
  expect(stderr.match(/\S+:\d(?=: .*does not parse)/g)).toEqual(['a.html:2', 'b.svelte:2', 'c.vue:2']);
});

test('markup that does not parse may write any name in it, and no other', () => {
  const { markup } = new Source('a.svelte', '<script>let size = 2, depth = 3;</script><input bind:value={size}>{#if}');
  const written = markup.uses.filter(({ kind }) => kind === 'assign').map(({ name }) => name);
  expect(written).toContain('size');
  expect(written).not.toContain('depth');
});

test('a disable comment works in a script, and not as text in markup', async () => {
  const comment = `// eslint-disable-next-line ${MISMATCH}`;
  const page = `${TAG}<script>${comment}\n${BUG}</script>\n<p>${comment}\n<script>${BUG}</script>`;
  expect(await bare({ 'a.html': page }).findings()).toEqual([`a.html:4 ${MISMATCH}`]);
});

describe('the library and its version', () => {
  /** An error from version 3 on. */
  const FLOOR = "tf.floor(tf.tensor1d([1], 'int32'));";
  const vendored = (version: string) => `/*! tfjs v${version} */${'function a(b){return b+1}'.repeat(5000)}`;
  const importMap = (url: string) => `<script type="importmap">{ "imports": { "engine": "${url}" } }</script>`;

  test.each<[string, (version: string) => Record<string, string>]>([
    [
      'a script tag',
      (v) => ({ 'a.html': `<script src="${CDN}@${v}/dist/tf.min.js"></script><script>${FLOOR}</script>` }),
    ],
    [
      'the tag of the page that loads a file',
      (v) => ({ 'a.html': `<script src="${CDN}@${v}"></script><script src="js/a.js"></script>`, 'js/a.js': FLOOR }),
    ],
    [
      'a cdnjs URL',
      (v) => ({
        'a.html': `<script src="//cdnjs.cloudflare.com/ajax/libs/tensorflow/${v}/tf.min.js"></script><script>${FLOOR}</script>`,
      }),
    ],
    [
      'a vendored copy',
      (v) => ({
        'a.html': `<script src="lib/tf.min.js"></script><script>${FLOOR}</script>`,
        'lib/tf.min.js': vendored(v),
      }),
    ],
    [
      'an import map',
      (v) => ({
        'a.html': `${importMap(`${CDN}@${v}/+esm`)}<script type="module" src="a.js"></script>`,
        'a.js': `import * as tf from 'engine';\n${FLOOR}`,
      }),
    ],
    [
      'an import of a URL',
      (v) => ({ 'a.js': `import * as tf from 'https://esm.sh/@tensorflow/tfjs@${v}';\n${FLOOR}` }),
    ],
    ['importScripts', (v) => ({ 'worker.js': `importScripts('${CDN}@${v}/dist/tf.min.js');\n${FLOOR}` })],
  ])('come from %s', async (_, filesFor) => {
    const [recent, old] = [await bare(filesFor('4.22.0')).run(), await bare(filesFor('2.8.6')).run()];
    expect(recent.stdout).toMatch(/no-dtype-mismatch\n\n1 error/);
    expect(recent.stderr).not.toContain('Install');
    expect(old.status).toBe(0);
  });
});

test("a global that a page's own script declares is no library", async () => {
  const { findings } = bare({
    'a.html': '<script src="own.js"></script><script src="use.js"></script>',
    'own.js': 'var tf = { zeros: () => ({ add() {} }) };',
    'use.js': BUG,
  });
  expect(await findings()).toEqual([]);
});

test('calls are followed from a component into the files that it imports by an alias', async () => {
  const { findings } = bare({
    'package.json': '{}',
    'src/lib/net.js': `${IMPORT}\nexport const project = (x) => x.matMul(tf.ones([3, 2]));`,
    'src/A.vue': `<script setup>${IMPORT}\nimport { project } from '@/lib/net';\nproject(tf.ones([1, 4]));</script>`,
    'src/B.svelte': `<script>${IMPORT}\nimport { project } from '$lib/net';\nproject(tf.ones([1, 4]));</script>`,
  });
  expect(await findings()).toEqual([`src/A.vue:3 ${MISMATCH}`, `src/B.svelte:3 ${MISMATCH}`]);
});

test.each([
  ['no type is asked for', ''],
  ['a type is', '/** @param {import("@tensorflow/tfjs").Tensor} x */ function id(x) { return x.relu(); }'],
])('messages and notes name a page by its own name, where %s', async (_, extra) => {
  const { run } = bare({
    'index.html': `${TAG}<script>${extra}
      function project(x) { return x.matMul(tf.ones([3, 2])); }
      tf.loadLayersModel('gone/model.json');</script>
      <script src="main.js"></script>`,
    'main.js': 'project(tf.ones([1, 4]));',
  });
  const { stdout, stderr } = await run();
  expect(stdout).toMatch(/^main\.js:1:.*\bindex\.html:2\b.*\n {2}index\.html:2:/);
  expect(stderr).toMatch(/^note: index\.html:3: /m);
});

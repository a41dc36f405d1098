// The plugin under the parsers and processors that projects use, on files on disk.
import path from 'node:path';
import * as typescriptParser from '@typescript-eslint/parser';
import { ESLint, type Linter } from 'eslint';
import svelteParser from 'svelte-eslint-parser';
import { describe, expect, test } from 'vitest';
import vueParser from 'vue-eslint-parser';
import plugin from '../../src/index.js';
import { project } from '../cli/support.js';

const { setup, html, recommended } = plugin.configs;
const IMPORT = "import * as tf from '@tensorflow/tfjs-core';";
const BUG = 'tf.add(tf.zeros([2]), tf.zeros([3]));';
const tagOf = (version: string) => `<script src="https://unpkg.com/@tensorflow/tfjs@${version}"></script>`;

async function lint(files: Record<string, string>, configs: (dir: string) => Linter.Config[], fix = false) {
  const { dir } = project(files);
  const overrideConfig = [...configs(dir), recommended];
  const results = await new ESLint({ cwd: dir, overrideConfigFile: true, overrideConfig, fix }).lintFiles('.');
  return Object.fromEntries(results.map((result) => [path.relative(dir, result.filePath), result]));
}

const typed = (dir: string) => ({
  projectService: true,
  tsconfigRootDir: dir,
  extraFileExtensions: ['.vue', '.svelte'],
});
const component = (parser: object, withTypes: boolean) => (dir: string) => [
  {
    files: ['**/*.{vue,svelte}'],
    languageOptions: { parser, parserOptions: { parser: typescriptParser, ...(withTypes && typed(dir)) } },
  },
];
const vue = (code: string) =>
  `<template>\n  <p>é😀 {{ 1 / 2 }}</p>\n</template>\n<script setup lang="ts">${IMPORT}\n${code}\n</script>\n`;
const svelte = (code: string) => `<p>é😀\n\n{1 / 2}</p>\n<script lang="ts">${IMPORT}\n${code}\n</script>\n`;
const page = (code: string) => `<p>é😀\n\n1 / 2</p>${tagOf('4')}\n<script>\n${code}\n</script>\n`;

describe.each([
  ['vue-eslint-parser', 'A.vue', vue, component(vueParser, false)],
  ['vue-eslint-parser with types', 'A.vue', vue, component(vueParser, true)],
  ['svelte-eslint-parser', 'A.svelte', svelte, component(svelteParser, false)],
  ['svelte-eslint-parser with types', 'A.svelte', svelte, component(svelteParser, true)],
  ['tensor/html', 'a.html', page, () => [html]],
])('%s', (_, name, holder, configs) => {
  const filesWith = (code: string) => ({
    'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "types": [], "lib": ["es2020"] } }',
    [name]: `\uFEFF${holder(code).replaceAll('\n', '\r\n')}`,
  });

  test('gives exact places, and obeys disable comments', async () => {
    const results = await lint(filesWith(`${BUG}\n${BUG} // eslint-disable-line tensor/no-shape-mismatch`), configs);
    expect(results[name].messages).toMatchObject([
      { ruleId: 'tensor/no-shape-mismatch', line: 5, column: 4, endLine: 5, endColumn: 7 },
    ]);
  });

  test('fixes only the code', async () => {
    const results = await lint(filesWith('const x = tf.ones([2]); // shape: ?'), configs, true);
    expect(results[name]).toMatchObject({
      messages: [],
      output: filesWith('const x = tf.ones([2]); // shape: [2]')[name],
    });
  });
});

test('a script is read with the page that loads it, and needs no types', async () => {
  const floor = "tf.floor(tf.tensor1d([1], 'int32'));";
  const files = {
    'old.html': `${tagOf('2.8.6')}<script src="old.js"></script>`,
    'old.js': floor,
    'new.html': `${tagOf('4.22.0')}<script src="new.js"></script>`,
    'new.js': floor,
  };
  const results = await lint(files, () => []);
  expect(results['old.js'].messages).toEqual([]);
  expect(results['new.js'].messages).toMatchObject([{ ruleId: 'tensor/no-dtype-mismatch' }]);
});

test('tensor/setup passes over the code blocks of Markdown', async () => {
  const processor = { preprocess: () => [{ text: 'export {};', filename: '0.js' }], postprocess: (all) => all.flat() };
  const results = await lint({ 'README.md': '', 'jsconfig.json': '{}' }, () => [
    { files: ['**/*.md'], processor },
    setup,
  ]);
  expect(results['README.md'].messages).toEqual([]);
});

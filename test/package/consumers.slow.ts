import { expect, inject, test } from 'vitest';
import { root } from '../support/folders.js';
import { BUGGY, CALLER, consumer, recipe, weightsWith, workspace } from './support.js';

const typescriptProject = {
  'eslint.config.mjs': recipe('setup.md', '// eslint.config.mjs'),
  'tsconfig.json': '{ "compilerOptions": { "module": "nodenext", "strict": true, "skipLibCheck": true } }',
  'src/model.ts': BUGGY,
};
const javascriptProject = { 'eslint.config.cjs': recipe('setup.md', '// eslint.config.cjs'), 'jsconfig.json': '{}' };

test('publint and attw find nothing wrong with the tarball', () => {
  const { sh } = workspace();
  const tool = (name: string) => `"${root}/node_modules/.bin/${name}" "${inject('tarball')}"`;
  expect(sh(`${tool('publint')} --strict`)).toContain('All good');
  sh(`${tool('attw')} --profile esm-only`);
});

test.each([
  ['eslint@9', 'typescript@5.4'],
  ['eslint@9', 'typescript@5.9'],
  ['eslint@10', 'typescript@6.0'],
])('%s with %s', (...packages) => {
  const { sh, write } = consumer(packages.join(' '), typescriptProject);
  expect(sh('npx --no-install eslint src', 1)).toContain('tensor/no-rank-mismatch');
  expect(sh('npx --no-install tensor-lint', 1)).toMatch(/^src\/model\.ts:2:31 .*tensor\/no-rank-mismatch$/m);
  expect(sh('npx --no-install tensor-lint shapes src/model.ts')).not.toContain('note:');
  expect(sh('npx --no-install tensor-lint --fix')).toContain('Fixed 1 file');
  sh('npx --no-install eslint src && npx --no-install tsc --noEmit');

  sh('rm -r eslint.config.mjs tsconfig.json src');
  write({ ...javascriptProject, 'model.js': BUGGY });
  expect(sh('npx --no-install eslint', 1)).toContain('tensor/no-rank-mismatch');
  expect(sh('npx --no-install tensor-lint', 1)).not.toContain('note:');
});

/** Filling in a shape comment needs the parser as well as the compiler. */
const COMMENTED = `${BUGGY}export const ones = Tensor.ones([4]); // shape: ?\n`;

test("Vite's template takes the command as it is, and ESLint with the alias", () => {
  const { sh, write, read } = workspace();
  sh('npm pack --silent create-vite@9.4.1 && tar xzf create-vite-*.tgz --strip-components 2 package/template-react-ts');
  write({ 'src/model.ts': COMMENTED, 'eslint.config.mjs': typescriptProject['eslint.config.mjs'] });
  sh(`npm install -D "${inject('tarball')}"`);
  expect(read('node_modules/typescript/package.json')).toMatch(/"version": "7\./);
  expect(sh('npx --no-install tensor-lint --fix')).not.toContain('note:');
  expect(read('src/model.ts')).toMatch(/unsqueeze[^]*shape: \[4\]/);

  write({ 'src/model.ts': BUGGY });
  const alias = recipe('setup.md', '# TypeScript 7').split('\n')[1];
  expect(sh('npx --no-install eslint src', 2)).toContain(alias);
  sh(alias);
  expect(sh('npx --no-install tsc --version')).toMatch(/^Version 7/);
  expect(sh('npx --no-install eslint src', 1)).toContain('tensor/no-rank-mismatch');
});

test('the command works beside an old ESLint and TypeScript', () => {
  const { sh, read } = consumer('eslint@8 typescript@4.9', { 'model.js': COMMENTED });
  expect(sh('npx --no-install tensor-lint --fix')).not.toContain('note:');
  expect(read('model.js')).toMatch(/unsqueeze[^]*shape: \[4\]/);
});

test("the rules use the parser's TypeScript, where a workspace gives it another", () => {
  const { sh } = consumer('typescript@6.0', {
    'app/package.json': '{ "private": true, "type": "module" }',
    'app/eslint.config.mjs': recipe('setup.md', '// eslint.config.mjs, with typed linting already'),
    'app/tsconfig.json': typescriptProject['tsconfig.json'],
    'app/model.ts': BUGGY,
  });
  sh('cd app && npm install -D eslint@9 typescript@5.8 typescript-eslint');
  expect(sh('cd app && npx --no-install eslint model.ts', 1)).toContain('tensor/no-rank-mismatch');
});

test('project references', () => {
  const { sh } = consumer('', {
    'eslint.config.mjs': typescriptProject['eslint.config.mjs'],
    'tsconfig.json': recipe('setup.md', '// tsconfig.json, with references'),
    'tsconfig.app.json': '{ "include": ["src"], "compilerOptions": { "module": "nodenext", "allowJs": true } }',
    'tsconfig.node.json': '{ "include": ["vite.config.ts"] }',
    'src/model.ts': BUGGY,
  });
  expect(sh('npx --no-install eslint src', 1)).toContain('tensor/no-rank-mismatch');
});

test('pages and components, in the command and in ESLint', () => {
  const files = {
    'A.vue': `<template><p>é {{ 1 / 2 }}</p></template>\n<script setup lang="ts">\n${BUGGY}</script>\n`,
    'B.svelte': `<p>é {1 / 2}</p>\n<script lang="ts">\n${BUGGY}</script>\n`,
    'c.html': `<p>é 1 / 2</p>\n<script type="module">\n${BUGGY}</script>\n`,
  };
  const { sh, write, read } = consumer('');
  const expectRepairs = (linter: string) => {
    write(files);
    const names = Object.keys(files).join(' ');
    expect(sh(`npx --no-install ${linter} ${names}`, 1).match(/\b4:31 .*no-rank-mismatch/g)).toHaveLength(3);
    sh(`npx --no-install ${linter} --fix ${names}`);
    for (const [name, text] of Object.entries(files))
      expect(read(name)).toBe(text.replace('3]));', '3]).unsqueeze());'));
  };
  expectRepairs('tensor-lint');

  sh('npm install -D vue-eslint-parser svelte-eslint-parser svelte typescript-eslint');
  write({ 'eslint.config.mjs': recipe('pages.md', '// eslint.config.mjs') });
  expectRepairs('eslint');
});

test('the package alone is enough for each command', () => {
  const { sh } = consumer('', {
    'model.js': BUGGY,
    'layer.js': `import { Tensor } from 'eslint-plugin-tensor/runtime';
function forward(x) {
  return x.relu();
}
forward(Tensor.ones([2, 64]));
forward(Tensor.ones([5, 64]));
`,
  });
  expect(sh('npx --no-install tensor-lint annotate layer.js')).toContain("assertShape(x, ['_', 64]");
  sh('npx --no-install tensor-lint --fix');
  expect(sh('npx --no-install tensor-lint shapes model.js')).toContain('y: [2, 3] float32');
  expect(sh('node model.js')).toBe('18\n');
});

test('bulk suppressions let old errors pass and stop new ones', () => {
  const { sh, write } = consumer('', { ...javascriptProject, 'old.js': BUGGY });
  sh('npx --no-install eslint --suppress-all && npx --no-install eslint');
  write({ 'new.js': BUGGY });
  expect(sh('npx --no-install eslint', 1)).not.toContain('old.js');
  sh('npx --no-install tensor-lint --fix');
  expect(sh('npx --no-install eslint', 2)).toContain('--prune-suppressions');
  sh('npx --no-install eslint --prune-suppressions && npx --no-install eslint');
});

test('--cache misses a caller that a helper breaks, as the manual warns', () => {
  const { sh, write } = consumer('', { ...javascriptProject, 'caller.js': CALLER, 'weights.js': weightsWith(3) });
  sh('npx --no-install eslint --cache');
  write({ 'weights.js': weightsWith(40) });
  sh('npx --no-install eslint --cache');
  expect(sh('npx --no-install eslint', 1)).toContain('caller.js');
});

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

test('TypeScript 7 is refused in one line, which gives the alias that works', () => {
  const { sh } = consumer('typescript@7 eslint --legacy-peer-deps', typescriptProject);
  const alias = recipe('setup.md', '# TypeScript 7').split('\n')[1];
  const refusal = sh('npx --no-install tensor-lint', 2);
  expect(refusal).toMatch(/^tensor-lint: TypeScript 7.*\n$/);
  expect(refusal).toContain(alias);

  sh(alias);
  expect(sh('npx --no-install tsc --version')).toMatch(/^Version 7/);
  expect(sh('npx --no-install tensor-lint', 1)).toContain('tensor/no-rank-mismatch');
  expect(sh('npx --no-install eslint src', 1)).toContain('tensor/no-rank-mismatch');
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

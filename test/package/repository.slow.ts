// These start from the last commit, not from the working tree.
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { root } from '../support/folders.js';
import { BUGGY, workspace } from './support.js';

test('it installs from a git URL', () => {
  const { sh } = workspace({ 'package.json': '{ "private": true }', 'model.mjs': BUGGY });
  sh(`npm install -D "git+${pathToFileURL(root)}"`);
  expect(sh('npx --no-install tensor-lint', 1)).toContain('tensor/no-rank-mismatch');
});

test('npm start sets up a fresh clone, shows the example and lints a path', () => {
  const { sh } = workspace({ 'mine/model.mjs': BUGGY, 'mine/tsconfig.json': '{}' });
  sh(`git clone --quiet "${root}" clone`);

  const demonstration = sh('cd clone && npm start');
  expect(demonstration).toContain('tensor/no-shape-mismatch');
  expect(demonstration).toContain('tensor/no-model-mismatch');
  expect(demonstration).toMatch(/^\+.*this\.bias\.unsqueeze\(\)/m);
  expect(demonstration).not.toMatch(/note:|npm warn/);

  const own = sh('cd mine && npm start --prefix ../clone -- model.mjs', 1);
  expect(own).toMatch(/^model\.mjs:2:31 /m);
  expect(own).not.toContain('Installing');

  expect(sh('cd clone && npm pack --silent')).toMatch(/^eslint-plugin-tensor-.*\.tgz$/m);
  expect(sh('cd clone && git status --porcelain')).toBe('');
});

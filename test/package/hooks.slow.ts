import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../support/folders.js';
import { BUGGY, CALLER, consumer, recipe, weightsWith, workspace } from './support.js';

const INIT = 'git init --quiet && git config user.name test && git config user.email test@example.invalid';
const COMMIT = 'git add --all && git commit --quiet --message change';

/** A repository whose first commit holds a helper and its caller, in working order. */
function repository() {
  const project = consumer('', { '.gitignore': 'node_modules\n', 'caller.js': CALLER, 'weights.js': weightsWith(3) });
  project.sh(`${INIT} && ${COMMIT}`);
  return { ...project, commits: () => Number(project.sh('git rev-list --count HEAD')) };
}

/** The manual's config, pointing at a repository that holds the working tree's hook definitions. */
function preCommitConfig() {
  const name = '.pre-commit-hooks.yaml';
  const { dir, sh } = workspace({ [name]: fs.readFileSync(path.join(root, name), 'utf8') });
  return recipe('hooks-and-ci.md', '# .pre-commit-config.yaml')
    .replace('URL-OF-THIS-REPOSITORY', JSON.stringify(dir))
    .replace('TAG-OR-COMMIT', JSON.stringify(sh(`${INIT} && ${COMMIT} && git rev-parse HEAD`).trim()));
}

test('pre-commit', () => {
  const { sh, write, commits } = repository();
  const config = preCommitConfig();
  write({ '.pre-commit-config.yaml': config, 'my modèle.js': BUGGY });
  sh('pre-commit install');
  expect(sh(COMMIT, 1)).toMatch(/my modèle\.js:2:31 .*tensor\/no-rank-mismatch/);

  write({ '.pre-commit-config.yaml': `${config}        args: [--fix]\n` });
  expect(sh(COMMIT, 1)).toContain('files were modified by this hook');
  expect(commits()).toBe(1);
  expect(sh(COMMIT)).toContain('Passed');
  expect(sh('git show "HEAD:my modèle.js"')).toContain('.unsqueeze()');

  write({ 'weights.js': weightsWith(4) });
  expect(sh('git add --all && pre-commit run', 1)).toMatch(/caller\.js:3:.*tensor\/no-shape-mismatch/);
  write({ '.pre-commit-config.yaml': config.replace('id: tensor-lint', 'id: tensor-lint-project') });
  expect(sh(COMMIT, 1)).toMatch(/caller\.js:3:.*tensor\/no-shape-mismatch/);
  write({ 'caller.js': CALLER.replace('[2, 3]', '[2, 4]') });
  sh(COMMIT);
  expect(commits()).toBe(3);

  write({ '.pre-commit-config.yaml': config, 'App.vue': `<script setup>\n${BUGGY}</script>\n` });
  expect(sh(COMMIT, 1)).toMatch(/App\.vue:3:31 /);
});

test('lint-staged with husky', () => {
  const { sh, write, commits } = repository();
  sh(recipe('hooks-and-ci.md', '# Once').replace('-D husky lint-staged', '-D husky@9 lint-staged@16'));
  write({
    'lint-staged.config.mjs': recipe('hooks-and-ci.md', '// lint-staged.config.mjs'),
    'my modèle.js': BUGGY,
    'README.md': 'No code.',
    'caller.js': CALLER.replace('[2, 3]', '[2, 5]'),
  });
  expect(sh(COMMIT, 1)).toMatch(/caller\.js:3:.*tensor\/no-shape-mismatch/);
  expect(commits()).toBe(1);

  write({ 'caller.js': CALLER });
  sh(COMMIT);
  expect(sh('git show "HEAD:my modèle.js"')).toContain('.unsqueeze()');

  write({ 'weights.js': weightsWith(4) });
  expect(sh(COMMIT, 1)).toMatch(/caller\.js:3:.*tensor\/no-shape-mismatch/);
  expect(commits()).toBe(2);
});

// ROBUSTNESS_SCALE=10 reads ten times as much code and cuts each fixture at ten times as many places.
import fs from 'node:fs';
import path from 'node:path';
import * as parser from '@typescript-eslint/parser';
import { Linter } from 'eslint';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { analyse } from '../../src/analysis/index.js';
import { shapeHints } from '../../src/editor/hints.js';
import plugin from '../../src/index.js';
import { hosts } from '../../src/hosts/index.js';
import { libraries } from '../../src/libraries/index.js';
import { passOf } from '../../src/plugin/linted-file.js';
import { root } from '../support/folders.js';
import { lint, STRICT } from '../support/lint.js';
import { createProgram, VIRTUAL_DIR } from '../support/program.js';

const SCALE = Number(process.env.ROBUSTNESS_SCALE ?? 1);
const LINES = 25_000 * SCALE;
const CUTS = 12 * SCALE;

/** Classes, generators, prototypes, CommonJS and bundles, all from packages that the lockfile pins. */
const TENSOR_FREE = [
  'commander/lib/*.js',
  'diff/libesm/**/*.js',
  'picomatch/lib/*.js',
  'eslint/lib/linter/**/*.js',
  'acorn/dist/acorn.mjs',
  'eslint/lib/**/*.js',
  'fast-check/lib/*.js',
  '@typescript-eslint/*/dist/**/*.js',
];

/** Copies, since code inside node_modules is not followed. */
function tensorFreeFiles() {
  const cwd = path.join(root, 'node_modules');
  const files: Record<string, string> = {};
  let lines = 0;
  for (const name of new Set(TENSOR_FREE.flatMap((glob) => globSync(glob, { cwd }).sort()))) {
    if (lines >= LINES) break;
    const text = fs.readFileSync(path.join(cwd, name), 'utf8');
    files[`free/${name}`] = text;
    lines += text.split('\n').length;
  }
  expect(lines).toBeGreaterThanOrEqual(25_000);
  return files;
}

it('has nothing to say of code without tensors, even when made to analyse it', () => {
  const files = tensorFreeFiles();
  const program = createProgram(files);
  const linter = new Linter({ cwd: VIRTUAL_DIR });
  const force = { create: (context) => ((passOf(context).force = true), {}) };
  const config = [
    plugin.configs.strict,
    { files: ['**/*.{js,mjs}'], languageOptions: { parser, parserOptions: { programs: [program] } } },
  ];
  const forced = [...config, { plugins: { test: { rules: { force } } }, rules: { 'test/force': 'error' } }];
  for (const [name, text] of Object.entries(files)) {
    const options = { filename: path.join(VIRTUAL_DIR, name), allowInlineConfig: false };
    expect.soft(linter.verify(text, config, options), name).toEqual([]);
    expect.soft(linter.verify(text, forced, options), name).toEqual([]);
  }
});

const fixtures = globSync('fixtures/**/*.{js,ts}', { cwd: root }).sort();
const sampled = fixtures.filter(
  (name, index) => /models|example/.test(name) || index % Math.ceil(fixtures.length / (10 * SCALE)) === 0,
);

/** Adds the brackets that a truncated text leaves open, as an editor does while one types. */
function closed(text: string) {
  const closers: string[] = [];
  for (const character of text.replace(/\/\/.*|\/\*[^]*?\*\/|'.*?'/g, '')) {
    if ('([{'.includes(character)) closers.push(')]}'['([{'.indexOf(character)]);
    else if (character === closers.at(-1)) closers.pop();
  }
  return `${text}\n${closers.reverse().join('')}`;
}

it.each(sampled)('survives truncated copies of %s', (name) => {
  const text = fs.readFileSync(path.join(root, name), 'utf8');
  const fileName = `cut${path.extname(name)}`;
  for (let cut = 1; cut <= CUTS; cut++) {
    const truncated = text.slice(0, Math.floor((text.length * cut) / (CUTS + 1)));
    // ESLint stops at a syntax error, but the editor plugin gets whatever TypeScript recovered.
    for (const code of [truncated, closed(truncated)]) {
      const program = createProgram({ [fileName]: code });
      const file = program.getSourceFile(path.join(VIRTUAL_DIR, fileName))!;
      const analysis = analyse({ ts, program, file, libraries, hosts, settings: {}, force: true });
      expect(
        analysis.interruptions.flatMap(({ error }) => error ?? []),
        code,
      ).toEqual([]);
      shapeHints(ts, file, analysis, { start: 0, length: code.length });
    }
    const messages = lint(closed(truncated), { fileName, rules: STRICT, mayFail: true });
    expect(
      messages.filter(({ messageId }) => messageId === 'internalError'),
      truncated,
    ).toEqual([]);
  }
});

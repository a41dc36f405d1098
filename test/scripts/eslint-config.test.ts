import fs from 'node:fs';
import path from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { describe, expect, it } from 'vitest';
import { root } from '../support/folders.js';

// The project's own config. Without types, the linted files need not exist.
const eslint = new ESLint({ cwd: root, overrideConfig: tseslint.configs.disableTypeChecked });

async function reportsOf(prefix: string, filePath: string, code: string) {
  const [{ messages, fatalErrorCount }] = await eslint.lintText(code, { filePath });
  expect(fatalErrorCount).toBe(0);
  return messages.map(({ ruleId }) => ruleId!).filter((id) => id.startsWith(prefix));
}

describe('the direction of imports', () => {
  it.each([
    ['src/shape/a.ts', `import type { Value } from '../analysis/index.js';`],
    ['src/runtime/a.ts', `export * from '../libraries/index.js';`],
    ['src/runtime/webgpu/a.ts', `await import('node:fs');`],
    ['src/analysis/a.ts', `import { libraries } from '../libraries/index.js';`],
    ['src/analysis/a.ts', `import type { Rule } from 'eslint';`],
    ['src/analysis/a.ts', `import ts from 'typescript';`],
    ['src/analysis/a.ts', `import { type Node } from 'typescript';`],
    ['src/analysis/ops/a.ts', `import { ts } from '../../plugin/typescript.js';`],
    ['src/libraries/tfjs/a.ts', `import { escape } from '../../analysis/state/escape.js';`],
    ['src/libraries/tfjs/a.ts', `type Arg = import('../../analysis/contract/call.js').Arg;`],
    ['src/editor/a.ts', `import { ts } from '../plugin/typescript.js';`],
    ['src/cli/a.ts', `import { Project } from 'ts-morph';`],
    ['rules/a.ts', `createRequire(import.meta.url)('ts-morph');`],
    ['rules/a.ts', `import { main } from '../src/cli/main.js';`],
    ['src/new-part/a.ts', `export {};`],
  ])('is broken in %s by %s', async (file, code) => {
    expect(await reportsOf('project/', file, code)).toEqual(['project/import-direction']);
  });

  it.each([
    ['src/runtime/ops/a.ts', `import * as strict from '../../shape/strict/index.js';`],
    ['src/analysis/ops/a.ts', `import type TS from 'typescript'; import { memo } from '../memo.js';`],
    ['src/libraries/tfjs/a.ts', `import { op } from '../../analysis/index.js';`],
    ['src/cli/annotate/a.ts', `import { Project } from 'ts-morph';`],
  ])('is kept in %s by %s', async (file, code) => {
    expect(await reportsOf('project/', file, code)).toEqual([]);
  });
});

it.each(fs.readdirSync(path.join(root, 'rules')))('eslint-plugin-eslint-plugin sees a rule in %s', async (name) => {
  const file = path.join(root, 'rules', name);
  const spoiled = fs.readFileSync(file, 'utf8').replace(/type: '(problem|suggestion)'/, `type: 'other'`);
  expect(await reportsOf('eslint-plugin/', file, spoiled)).toEqual(['eslint-plugin/require-meta-type']);
});

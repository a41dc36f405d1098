// The set-ups of docs/editors.md, each with the tsserver that an editor would start.
import fs from 'node:fs';
import path from 'node:path';
import { expect, inject, test } from 'vitest';
import { root } from '../support/folders.js';
import { startServer } from '../support/tsserver.js';
import { recipe, workspace } from './support.js';

const MANUAL = fs.readFileSync(path.join(root, 'docs/editors.md'), 'utf8');
const CONFIG = recipe('editors.md', '// tsconfig.json');
const ALIAS = recipe('setup.md', '# TypeScript 7').split('\n')[1].replace('npm install -D ', '');
const PNPM = 'npx --yes pnpm@10';
const SOURCE =
  "import { Tensor } from 'eslint-plugin-tensor/runtime';\nexport const x = Tensor.ones([2, 3]).transpose();\n";

function project(files: Record<string, string> = { 'tsconfig.json': CONFIG }) {
  return workspace({ 'package.json': '{ "private": true, "type": "module" }', 'src/main.ts': SOURCE, ...files });
}

async function expectHints(dir: string, tsdk: string, source = 'src/main.ts') {
  expect(MANUAL).toContain(`\`${tsdk}\``);
  const server = startServer(dir, { tsdk });
  try {
    const file = path.join(dir, source);
    await server.open(file);
    expect(await server.hints(file)).toMatchObject([{ text: '[3, 2]' }]);
    expect((await server.ask('quickinfo', { file, line: 2, offset: 14 })).displayString).toContain('[3, 2] float32');
  } finally {
    await server.stop();
  }
}

test("Vite's template, whose tsconfig.json only has references", async () => {
  const { dir, sh } = project({
    'tsconfig.json': JSON.stringify({
      files: [],
      references: [{ path: './tsconfig.app.json' }, { path: './tsconfig.node.json' }],
    }),
    'tsconfig.app.json': CONFIG.replace(/}\s*$/, ', "include": ["src"] }'),
    'tsconfig.node.json': '{ "include": ["vite.config.ts"] }',
    'vite.config.ts': 'export default {};\n',
  });
  sh(`npm install -D typescript@6 "${inject('tarball')}"`);
  await expectHints(dir, 'node_modules/typescript/lib');
});

test.each([
  ['the TypeScript 7 alias', `npm install -D ${ALIAS}`, 'node_modules/@typescript/old/lib'],
  ['pnpm', `${PNPM} add -D typescript@6`, 'node_modules/typescript/lib'],
  ['pnpm and the alias', `${PNPM} add -D ${ALIAS}`, 'node_modules/.pnpm/node_modules/@typescript/old/lib'],
])('%s', async (_, install, tsdk) => {
  const { dir, sh } = project();
  sh(`${install} "${inject('tarball')}"`);
  await expectHints(dir, tsdk);
});

test('a pnpm workspace, with the package installed at its root', async () => {
  const { dir, sh } = project({
    'pnpm-workspace.yaml': 'packages: [app]\n',
    'app/package.json': '{ "name": "app", "type": "module" }',
    'app/tsconfig.json': CONFIG,
    'app/main.ts': SOURCE,
  });
  sh(`${PNPM} add -D -w typescript@6 "${inject('tarball')}"`);
  await expectHints(dir, 'node_modules/typescript/lib', 'app/main.ts');
});

// Builds dist/ for `npm pack` and for installs from a git URL. `npm run build` also checks the types.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ensureInstalled, root } from './install.js';

ensureInstalled(['typescript', '@types/node', 'esbuild']);

// Otherwise the output of a source file that has since been deleted would be packed.
fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });

// Tools read the tarball's name from the standard output of `npm pack`.
const stdio = ['ignore', process.stderr, process.stderr];
const { status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { cwd: root, stdio });
if (status !== 0) process.exit(status ?? 1);

// Node takes about 0.2 s to load the plugin's modules one by one, on every run of ESLint, and 0.03 s for one file.
const { build } = await import('esbuild');
const plugin = path.join(root, 'dist/src/index.js');
await build({
  entryPoints: [plugin],
  outfile: plugin,
  allowOverwrite: true,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});

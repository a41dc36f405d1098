// Builds dist/ for `npm pack` and for installs from a git URL. `npm run build` also checks the types.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ensureInstalled, root } from './install.js';

ensureInstalled(['@types/node', 'esbuild']);

// Otherwise the output of a source file that has since been deleted would be packed.
fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });

// Tools read the tarball's name from the standard output of `npm pack`.
const stdio = ['ignore', process.stderr, process.stderr];
const { status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { cwd: root, stdio });
if (status !== 0) process.exit(status ?? 1);

// Node takes about 0.2 s to load the modules one by one, on every run, and 0.03 s for a few bundled files.
// The entries share their chunks, so that the command and the plugin hold one copy of the analysis and its caches.
const { build } = await import('esbuild');
const outdir = path.join(root, 'dist/src');
const { outputFiles } = await build({
  entryPoints: ['index.js', 'cli/bin.js', 'editor/index.js'].map((entry) => path.join(outdir, entry)),
  outdir,
  chunkNames: 'chunks/[name]-[hash]',
  write: false,
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  define: { BUNDLED_PARSER: JSON.stringify('dist/parser.cjs') },
});

// The runtime stays in modules, with those that it imports, so that bundlers can leave out what is not used.
const dist = path.join(root, 'dist');
for (const name of fs.readdirSync(dist, { recursive: true }))
  if (name.endsWith('.js') && !/^src[\\/](runtime|shape)[\\/]/.test(name)) fs.rmSync(path.join(dist, name));
for (const { path: file, contents } of outputFiles) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

const { bundleParser } = await import('./bundle-parser.js');
await bundleParser();

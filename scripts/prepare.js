// Builds dist/ for `npm pack` and for installs from a git URL. `npm run build` also checks the types.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ensureInstalled, root } from './install.js';

ensureInstalled(['typescript', '@types/node']);

// Otherwise the output of a source file that has since been deleted would be packed.
fs.rmSync(path.join(root, 'dist'), { recursive: true, force: true });

// Tools read the tarball's name from the standard output of `npm pack`.
const stdio = ['ignore', process.stderr, process.stderr];
const { status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '--noCheck'], { cwd: root, stdio });
process.exitCode = status ?? 1;

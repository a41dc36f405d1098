import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { newFolder, root, writeFiles } from './folders.js';

const COMPILER_OPTIONS = {
  target: 'es2023',
  lib: ['es2023', 'esnext.disposable'],
  module: 'preserve',
  moduleDetection: 'force',
  strict: true,
  allowJs: true,
  skipLibCheck: true,
  noEmit: true,
  types: [],
};

/** A temporary folder in which a fresh build of this package is installed, for code that runs in another process. */
export function installPackage() {
  const dir = newFolder();
  const installed = path.join(dir, 'node_modules/eslint-plugin-tensor');
  const tsc = path.join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '--noCheck', '--outDir', path.join(installed, 'dist')], { cwd: root });
  for (const name of ['package.json', 'editor']) {
    fs.cpSync(path.join(root, name), path.join(installed, name), { recursive: true });
  }
  for (const name of fs.readdirSync(path.join(root, 'node_modules')).filter((entry) => !entry.startsWith('.'))) {
    fs.symlinkSync(path.join(root, 'node_modules', name), path.join(dir, 'node_modules', name), 'junction');
  }
  return {
    dir,
    /** Writes a project with a tsconfig.json into a folder of its own, and gives that folder. */
    project(files: Record<string, string>, compilerOptions = {}) {
      const folder = fs.mkdtempSync(path.join(dir, 'project-'));
      const tsconfig = JSON.stringify({ compilerOptions: { ...COMPILER_OPTIONS, ...compilerOptions } });
      writeFiles(folder, { 'tsconfig.json': tsconfig, ...files });
      return folder;
    },
    remove: () => fs.rmSync(dir, { recursive: true }),
  };
}

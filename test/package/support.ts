import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, inject } from 'vitest';
import { root, temporaryFolder, writeFiles } from '../support/folders.js';

const RUNTIME = "import { Tensor } from 'eslint-plugin-tensor/runtime';\n";

/** `--fix` repairs it, and it then prints 18. */
export const BUGGY = `${RUNTIME}const y = Tensor.ones([2, 3]).add(Tensor.from([1, 2, 3]));
y.sum().toScalar().then((sum) => console.log(String(sum)));
`;

/** The caller works only with `weightsWith(3)`. */
export const CALLER = `${RUNTIME}import { weights } from './weights.js';\nTensor.ones([2, 3]).matmul(weights());\n`;
export const weightsWith = (rows: number) => `${RUNTIME}export const weights = () => Tensor.ones([${rows}, 2]);\n`;

/** The code block of a page in docs/ that starts with this comment, so that the tests run what the manual says. */
export function recipe(page: string, comment: string) {
  const blocks = [...fs.readFileSync(path.join(root, 'docs', page), 'utf8').matchAll(/^```\w+\n(.*?)^```/gms)];
  return blocks.map(([, code]) => code).find((code) => code.startsWith(`${comment}\n`))!;
}

/** An empty folder, and a shell in it that knows nothing of the npm script or the git hook running these tests. */
export function workspace(files: Record<string, string> = {}) {
  const dir = temporaryFolder();
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_|GIT_|GITHUB_|INIT_CWD)/.test(name)),
  );
  env.PATH = process.env
    .PATH!.split(path.delimiter)
    .filter((entry) => !entry.includes('node_modules'))
    .join(path.delimiter);
  env.PRE_COMMIT_HOME = temporaryFolder();
  writeFiles(dir, files);
  return {
    dir,
    write: (more: Record<string, string>) => writeFiles(dir, more),
    read: (name: string) => fs.readFileSync(path.join(dir, name), 'utf8'),
    /** Runs a command, checks its exit status and gives all that it printed. */
    sh(command: string, status = 0) {
      const result = spawnSync('sh', ['-ec', command], { cwd: dir, env, encoding: 'utf8' });
      const output = result.stdout + result.stderr;
      expect(result.status, `${command}\n${output}`).toBe(status);
      return output;
    },
  };
}

/** A project that has installed the tarball, along with `packages`. */
export function consumer(packages: string, files: Record<string, string> = {}) {
  const project = workspace({ 'package.json': '{ "private": true, "type": "module" }', ...files });
  project.sh(`npm install -D "${inject('tarball')}" ${packages}`);
  return project;
}

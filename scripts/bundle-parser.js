// Builds dist/parser.cjs. src/plugin/estree.ts says why there is one.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { root } from './install.js';

export async function bundleParser() {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: ['@typescript-eslint/parser'],
    outfile: 'dist/parser.cjs',
    bundle: true,
    external: ['typescript'],
    platform: 'node',
    metafile: true,
    logLevel: 'error',
  });
  const packages = Object.keys(metafile.inputs).map((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)[0]);
  const licences = [...new Set(packages)].sort().map((folder) => {
    const name = fs.readdirSync(path.join(root, folder)).find((file) => /^licen[cs]e/i.test(file));
    return `${folder.replace(/.*node_modules\//, '')}\n\n${fs.readFileSync(path.join(root, folder, name), 'utf8')}`;
  });
  fs.writeFileSync(path.join(root, 'dist/parser.LICENSES.txt'), licences.join('\n\n'));
}

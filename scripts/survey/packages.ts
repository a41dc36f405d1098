import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { lint, Tally } from './lint.js';

/** Each ships its sources: in a folder, or in a source map under a prefix. */
const PACKAGES: Record<string, { folder: string } | { map: string; prefix: string }> = {
  '@huggingface/transformers@4.3.2': { folder: 'src' },
  '@tensorflow-models/body-pix@2.2.1': { folder: 'dist' },
  '@tensorflow-models/posenet@2.2.2': { map: 'dist/posenet.js.map', prefix: '../src/' },
  '@tensorflow/tfjs-layers@4.22.0': { map: 'dist/tf-layers.fesm.js.map', prefix: '../../../../tfjs-layers/src/' },
  '@vladmandic/human@3.3.6': { folder: 'src' },
  'gliner@0.0.19': { folder: 'src' },
  'hidden-markov-model-tf@4.0.0': { folder: 'lib' },
};
const BUNDLES_AND_TESTS = ['**/*.{min,esm,umd}.*', '**/*[._]test.*'];
/** Human imports its own bundle of TensorFlow.js. */
const ALIASES = ['--module', 'dist/tfjs.esm.js=tfjs'];

function unpack(spec: string, scratch: string): string {
  const cwd = fs.mkdtempSync(path.join(scratch, 'package-'));
  const options = { cwd, encoding: 'utf8' } as const;
  execFileSync(
    'tar',
    ['xzf', execFileSync('npm', ['pack', '--silent', '--ignore-scripts', spec], options).trim()],
    options,
  );
  const where = PACKAGES[spec]!;
  const dir = path.join(cwd, 'sources');
  if ('folder' in where) {
    fs.renameSync(path.join(cwd, 'package', where.folder), dir);
    return dir;
  }
  const map = JSON.parse(fs.readFileSync(path.join(cwd, 'package', where.map), 'utf8')) as Record<string, string[]>;
  for (const [index, name] of map.sources!.entries()) {
    const file = path.join(dir, name.slice(where.prefix.length));
    const text = map.sourcesContent![index];
    if (!name.startsWith(where.prefix) || !file.startsWith(dir + path.sep) || !text) continue;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }
  return dir;
}

export function surveyPackages(scratch: string): void {
  const tally = new Tally();
  let lines = 0;
  for (const spec of Object.keys(PACKAGES)) {
    const dir = unpack(spec, scratch);
    const { files, messages } = lint(dir, [...ALIASES, ...BUNDLES_AND_TESTS.flatMap((glob) => ['--ignore', glob])]);
    tally.add(spec, messages);
    for (const file of files) lines += fs.readFileSync(path.join(dir, file), 'utf8').split('\n').length;
  }
  console.log(`${Object.keys(PACKAGES).length} packages, ${lines} lines: ${tally}.`);
}

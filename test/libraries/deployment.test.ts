import path from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/index.js';
import { hosts } from '../../src/hosts/index.js';
import { libraries } from '../../src/libraries/index.js';
import { temporaryFolder, writeFiles } from '../support/folders.js';

/** The kinds of what is found in `src/main.js` of a project on disk. */
function kindsFound(files: Record<string, string>) {
  const dir = temporaryFolder();
  writeFiles(dir, files);
  const sources = Object.keys(files).filter((name) => name.endsWith('.js'));
  const program = ts.createProgram(
    sources.map((name) => path.join(dir, name)),
    { allowJs: true, noLib: true, types: [] },
  );
  const file = program.getSourceFile(path.join(dir, 'src/main.js'));
  return analyse({ ts, program, file, libraries, hosts, settings: {} }).findings.map(({ kind }) => kind);
}

const asking = (dependencies: object) => ({ 'package.json': JSON.stringify({ dependencies }) });
const installed = (version: string) => ({ 'node_modules/@tensorflow/tfjs/package.json': JSON.stringify({ version }) });
const tfjs = (range: string) => asking({ '@tensorflow/tfjs': range });
const main = (code: string, from = '@tensorflow/tfjs') => ({
  'src/main.js': `import * as tf from '${from}';\n${code}`,
});

describe('the version', () => {
  // It throws from 3.10 on.
  const code = "tf.ones([2], 'int32').floor();";

  it.each([
    ['nothing says', {}, true],
    ['an old one is pinned', tfjs('2.8.6'), false],
    ['the range allows an old one', tfjs('^3.0.0'), false],
    ['the range allows only new ones', tfjs('^3.21.0'), true],
    ['a tag is asked for', tfjs('latest'), true],
    ['an alias is asked for', tfjs('npm:@tensorflow/tfjs@1.7.4'), false],
    ['a new one in the range is installed', { ...tfjs('^3.0.0'), ...installed('3.21.0') }, true],
    ['the installed one is out of the range', { ...tfjs('^2.0.0'), ...installed('4.22.0') }, false],
    ['an old one is installed, but not asked for', installed('2.8.6'), false],
    ['only the root of a workspace asks', { ...tfjs('1.7.4'), 'src/package.json': '{}' }, false],
    ['another of its packages is asked for', asking({ '@tensorflow/tfjs-node': '~1.7.0' }), false],
    ['the manifest has a BOM', { 'package.json': `\uFEFF${tfjs('2.8.6')['package.json']}` }, false],
    ['the manifest is damaged', { 'package.json': '{"dependencies": 7, ' }, true],
    ['a URL pins one', { ...tfjs('4.22.0'), ...main(code, 'https://esm.sh/@tensorflow/tfjs@2.8.6') }, false],
    ['another file pins one', { 'a.js': "import 'https://cdn.jsdelivr.net/npm/@tensorflow/tfjs@2/+esm';" }, false],
    ['a comment names one', { 'a.js': "// import 'npm:@tensorflow/tfjs@2';" }, true],
  ])('where %s', (_, files, throws) => {
    expect(kindsFound({ ...main(code), ...files })).toEqual(throws ? ['dtype'] : []);
  });

  it('is 2 for the older name of Transformers.js', () => {
    const code = "const t = new tf.Tensor('float32', new Float32Array(6), [2, 3]); t.dims = [2, 4];";
    expect(kindsFound(main(code, '@xenova/transformers'))).toEqual([]);
    expect(kindsFound(main(code, '@huggingface/transformers'))).toEqual(['shape']);
  });
});

describe('a backend', () => {
  const files = main('tf.ones([2]).floorDiv(2).sqrt();');
  const wasm = '@tensorflow/tfjs-backend-wasm';

  it('counts wherever the project has it', () => {
    expect(kindsFound(files)).toEqual(['dtype']);
    expect(kindsFound({ ...files, ...asking({ [wasm]: '4' }) })).toEqual([]);
    expect(kindsFound({ ...files, 'setup.js': `require('${wasm}');` })).toEqual([]);
  });

  it('does not count in another package', () => {
    expect(kindsFound({ ...files, 'demo/package.json': '{}', 'demo/a.js': `import '${wasm}';` })).toEqual(['dtype']);
  });

  it('decides whether an index out of range surely throws', () => {
    const gather = main('tf.ones([2]).gather([2]);');
    expect(kindsFound(gather)).toEqual(['silent']);
    expect(kindsFound({ ...gather, 'server.js': "import '@tensorflow/tfjs-node';" })).toEqual(['shape']);
  });
});

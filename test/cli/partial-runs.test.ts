// The command does as little as it can. These check that it finds what it would by doing everything.
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { TensorLinter } from '../../src/cli/lint/linter.js';
import { listSources } from '../../src/sources/listing.js';
import { ImportGraph } from '../../src/sources/project/graph.js';
import { ProgramBuilder } from '../../src/sources/project/program.js';
import { Project } from '../../src/sources/project/project.js';
import { programs, project } from './support.js';

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";
const BAD_PRODUCT = 'tf.matMul(tf.ones([2, 3]), tf.ones([4, 5]));\n';
const TAG = '<script src="https://cdn.jsdelivr.net/npm/@tensorflow/tfjs"></script>';

const APPLICATION = {
  'app/tsconfig.json': JSON.stringify({
    compilerOptions: {
      module: 'preserve',
      allowJs: true,
      types: [],
      lib: ['es2020'],
      paths: { '#lib/*': ['../lib/*'] },
    },
  }),
  'app/plain.ts': 'export const sum = (a: number, b: number) => a + b;\n',
  'app/broken.ts': 'export const = 1;\n',
  'app/barrel.ts': "export * as ops from '#lib/ops';\n",
  'app/indirect.ts': "import { ops } from './barrel';\nops.project(ops.row(4));\n",
  'app/disabled.ts': `${TF}// eslint-disable-next-line tensor/no-shape-mismatch\n${BAD_PRODUCT}${BAD_PRODUCT}`,
  'app/directive.ts': '/* eslint tensor/no-shape-mismatch: 7 */\nexport {};\n',
  'app/ambient.d.ts': "declare const engine: typeof import('@tensorflow/tfjs-core');\n",
  'app/typed-global.ts': 'export const y = engine.matMul(engine.ones([2, 3]), engine.ones([4, 5]));\n',
  'app/binding.ts':
    'declare class Grid { static fromVec(data: number[], shape: number[]): Grid; shape: number[] }\n' +
    'export const grid = (data: number[]) => Grid.fromVec(data, [2, 3]);\n',
  'app/reader.ts': `${TF}import { sizes } from '#lib/sizes';\nexport const f = () => tf.reshape(tf.ones([6]), [sizes.width]);\n`,
  'app/writer.ts': "import { widen } from '#lib/widen';\nwiden(6);\n",
  'app/given.js': 'export const flatten = (x) => x.reshape([5]);\n',
  'app/giver.js': `${TF}import { flatten } from './given.js';\nflatten(tf.ones([2, 3]));\n`,
  'app/lazy.js':
    "export async function f() {\n  const t = await import('@tensorflow/tfjs-core');\n  t.reshape(t.ones([2]), [3]);\n}\n",
  'lib/ops.ts': `${TF}export const row = (n: number) => tf.ones([1, n]);\nexport const project = (x: tf.Tensor) => tf.matMul(x, tf.ones([3, 2]));\n`,
  'lib/sizes.ts': 'export const sizes = { width: 5 };\n',
  'lib/widen.ts': "import { sizes } from './sizes';\nexport const widen = (n: number) => (sizes.width = n);\n",
  'site/index.html': `${TAG}<script src="net.js"></script><script src="main.js"></script>`,
  'site/net.js':
    'const weights = tf.ones([3, 2]);\nfunction project(n) {\n  return tf.ones([1, n]).matMul(weights);\n}\n',
  'site/old.js': "import 'https://esm.sh/@tensorflow/tfjs@2.8.6';\n",
  'site/floor.js': "tf.floor(tf.tensor1d([1], 'int32'));\n",
  'site/main.js': 'project(4);\n',
  'site/Board.vue': "<script setup>\nimport { project, row } from '../lib/ops';\nproject(row(5));\n</script>\n",
};

afterEach(() => void vi.restoreAllMocks());

test('the whole project, and each file alone, gets the messages of a run that leaves nothing out', async () => {
  const { dir, run } = project(APPLICATION);
  const results = async (...paths: string[]) =>
    JSON.parse((await run('--format', 'json', ...paths)).stdout).map(({ filePath, messages }) => ({
      filePath,
      messages,
    }));
  const whole = await results();
  const alone = [];
  for (const { filePath } of whole) alone.push(...(await results(filePath)));

  vi.spyOn(Project.prototype, 'mayHaveTensors').mockReturnValue(true);
  vi.spyOn(ImportGraph.prototype, 'connectedTo').mockImplementation(() => new Set(listSources(dir, dir).files));
  const { build } = ProgramBuilder.prototype;
  vi.spyOn(ProgramBuilder.prototype, 'build').mockImplementation(function (files) {
    const { typed } = build.call(this, files);
    return { program: typed(), typed };
  });
  const full = await results();
  expect(whole).toEqual(full);
  expect(alone).toEqual(full);
  const reported = full.filter(({ messages }) => messages.length > 0).map(({ filePath }) => path.basename(filePath));
  expect(reported).toEqual(
    expect.arrayContaining(
      'binding.ts broken.ts directive.ts disabled.ts giver.js indirect.ts lazy.js Board.vue'.split(' '),
    ),
  );
});

test('a file that cannot reach a tensor gets no program, and is not given to ESLint', async () => {
  const [build, check] = [vi.spyOn(ProgramBuilder.prototype, 'build'), vi.spyOn(TensorLinter.prototype, 'check')];
  const { dir, run } = project({ 'a.js': "import './b.js';", 'b.js': 'export {};', 'model.js': programs.clean });
  await run('a.js');
  expect(build).not.toHaveBeenCalled();
  await run();
  expect(build.mock.calls.map(([files]) => [...files])).toEqual([[path.join(dir, 'model.js')]]);
  expect(check).toHaveBeenCalledOnce();
});

test.each([
  ['no type is asked for', 'tf.ones([2, 3]).reshape([5]);', false],
  ['a parameter is a tensor by its type', 'export const f = (x: tf.Tensor) => x.reshape([2, 3]).reshape([5]);', true],
])('declarations are read only if needed: %s', async (_, code, isNeeded) => {
  const { build } = ProgramBuilder.prototype;
  let isTyped = false;
  vi.spyOn(ProgramBuilder.prototype, 'build').mockImplementation(function (files) {
    const { program, typed } = build.call(this, files);
    expect(program.getSourceFiles().map(({ text }) => text)).toEqual(['export {}', TF + code]);
    return { program, typed: () => ((isTyped = true), typed()) };
  });
  expect(await project({ 'a.ts': TF + code }).findings()).toEqual(['a.ts:2 tensor/no-shape-mismatch']);
  expect(isTyped).toBe(isNeeded);
});

test('packages that import one file share its syntax tree, and each gets its own findings', async () => {
  const config = (target: string) => JSON.stringify({ compilerOptions: { module: 'preserve', types: [], target } });
  const user = (width: number) => `import { project, row } from '../lib/ops';\nproject(row(${width}));\n`;
  const build = vi.spyOn(ProgramBuilder.prototype, 'build');
  const { dir, findings } = project({
    'lib/ops.ts': APPLICATION['lib/ops.ts'],
    'a/tsconfig.json': config('es2022'),
    'a/main.ts': user(3),
    'b/tsconfig.json': config('es2022'),
    'b/main.ts': user(4),
    'c/tsconfig.json': config('es2017'),
    'c/main.ts': user(3),
  });
  expect(await findings('a', 'b', 'c')).toEqual(['b/main.ts:2 tensor/no-shape-mismatch']);
  const [a, b, c] = build.mock.results.map(({ value }) => value.program.getSourceFile(path.join(dir, 'lib/ops.ts')));
  expect([a === b, b === c]).toEqual([true, false]);
});

describe('--related', () => {
  const loader = (url: string) => `import * as ort from 'onnxruntime-web';\nort.InferenceSession.create(${url});\n`;
  const files = {
    'package.json': '{}',
    'size.js': 'export const SIZE = 3;\n',
    'weights.js': `${TF}import { SIZE } from './size.js';\nexport const weights = () => tf.ones([SIZE, 2]);\n`,
    'View.vue': "<script setup>import { weights } from './weights.js';</script>",
    'menu.js': "import { SIZE } from './size.js';\n",
    'page/index.html': `${TAG}<script src="a.js"></script><script src="b.js"></script>`,
    'page/a.js': 'var size = 3;',
    'page/b.js': 'tf.ones([size]);',
    'named.js': loader("'models/net.onnx'"),
    'computed.js': loader('`models/${name}.onnx`'),
    'remote.js': loader("'https://example.com/latest'"),
    'models/net.onnx': '',
    'other/package.json': '{}',
    'other/a.js': programs.clean,
    'notes.json': '{}',
  };

  test.each([
    [['size.js'], ['View.vue', 'size.js', 'weights.js']],
    [['View.vue'], ['View.vue', 'weights.js']],
    [['menu.js'], ['menu.js']],
    [['page/a.js'], ['page/a.js', 'page/b.js', 'page/index.html']],
    [['models/net.onnx'], ['computed.js', 'named.js']],
    [
      ['models/net.onnx', '--model', 'https://example.com/latest=models/net.onnx'],
      expect.arrayContaining(['remote.js']),
    ],
    [['other/package.json'], ['other/a.js']],
    [['notes.json'], []],
    [['models'], []],
  ])('%j has %j checked', async (args, expected) => {
    const { dir, run } = project(files, { bare: true });
    const { stdout } = await run('--related', '--format', 'json', ...args);
    expect(JSON.parse(stdout).map(({ filePath }) => path.relative(dir, filePath))).toEqual(expected);
  });

  test('reaches the importers in another package', async () => {
    const { findings } = project(APPLICATION);
    expect(await findings('--related', 'lib/ops.ts')).toEqual(
      ['app/indirect.ts:2', 'site/Board.vue:3'].map((at) => `${at} tensor/no-shape-mismatch`),
    );
  });

  test('repairs only the named files, since a hook commits no others', async () => {
    const importer = `import './a.js';\n${programs.fixable}`;
    const { run, read } = project({ 'a.js': programs.fixable, 'b.js': importer });
    expect((await run('--related', '--fix', 'a.js')).stdout).toMatch(/^b\.js:4/);
    expect([read('a.js'), read('b.js')]).toEqual([programs.fixed, importer]);
  });
});

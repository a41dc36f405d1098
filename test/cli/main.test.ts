import fs from 'node:fs';
import path from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test } from 'vitest';
import { root } from '../support/folders.js';
import { programs, project, run } from './support.js';

const MISMATCH = 'tensor/no-shape-mismatch';
const TFJS = "import * as tf from '@tensorflow/tfjs-core';\n";
const BAD_PRODUCT = 'tf.matMul(tf.ones([2, 3]), tf.ones([4, 5]));\n';
const PROJECT_HELPER = `${TFJS}export const project = (x) => tf.matMul(x, tf.ones([3, 2]));\n`;
const callerOf = (specifier: string) => `${TFJS}import { project } from '${specifier}';\nproject(tf.ones([2, 4]));\n`;

describe('exit codes', () => {
  test('0 and the coverage for clean code', async () => {
    expect(await project({ 'a.js': programs.clean, 'b.js': '' }).run()).toEqual({
      status: 0,
      stdout: 'Checked 2 files: 3 tensor ops seen, 100% of results with a known shape.\n',
      stderr: '',
    });
  });

  test('1 for an error', async () => {
    const { status, stdout } = await project({ 'a.js': programs.mismatch }).run();
    expect(status).toBe(1);
    expect(stdout).toMatch(/^a\.js:2:21 {2}error {2}.*\[2, 3\].*\[4, 5\].*tensor\/no-shape-mismatch\n/);
    expect(stdout).toMatch(/3 tensor ops seen, 66% of results with a known shape\.\n$/);
  });

  test('1 for warnings only past --max-warnings', async () => {
    const { run } = project({ 'a.js': programs.warning });
    expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('0 errors, 1 warning') });
    expect(await run('--max-warnings', '1')).toMatchObject({ status: 0 });
    expect(await run('--max-warnings', '0')).toMatchObject({ status: 1, stdout: expect.stringContaining('Too many') });
  });

  test.each([
    [['missing.ts'], /no such file or folder: missing\.ts/],
    [['a.js', 'src/**/*.ts'], /match src\/\*\*\/\*\.ts/],
    [['docs'], /no JavaScript, .* files in docs/],
    [['--fxi'], /unknown option '--fxi'.*--fix/],
    [['--format', 'xml'], /stylish, json, github, sarif/],
    [['--preset', 'all'], /recommended, strict/],
    [['--max-warnings', 'few'], /whole number/],
    [['--max-warnings'], /argument missing/],
    [['--global', 'tf=torch'], /one of runtime, tfjs/],
    [['--module', 'tfjs'], /one of runtime, tfjs/],
    [['--runtime-module', ''], /empty/],
    [['--rule', 'no-such=off'], /there is no rule no-such/],
    [['--fix', '--diff'], /--diff.*--fix/],
    [['--diff', '--format', 'json'], /--diff cannot go with --format json/],
    [['--fix', 'shapes', 'a.js'], /--fix stands before "shapes"/],
    [['shapes'], /missing required argument 'file'/],
    [['shapes', 'missing.js'], /no such file: missing\.js/],
    [['shapes', 'docs'], /docs is not a JavaScript, .* file/],
    [['annotate', 'missing.js'], /missing\.js/],
    [['--model', 'net.onnx'], /then a file/],
  ])('2 and one line for %j', async (args, message) => {
    const files = { 'a.js': '', 'docs/a.md': '' };
    const { status, stdout, stderr } = await project(files, { bare: true }).run(...args);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
    expect(stderr).toMatch(/^tensor-lint: .*\n$/);
    expect(stderr).toMatch(message);
  });
});

test('--version gives that of the package', async () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  expect(await run(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test('the manual has every flag of --help, and no other', async () => {
  const helps = await Promise.all([[], ['shapes'], ['annotate']].map((command) => run([...command, '--help'])));
  const flagsIn = (text: string) => new Set(text.match(/--[a-z][a-z-]*/g));
  const manual = fs.readFileSync(path.join(root, 'docs/command.md'), 'utf8');
  expect(flagsIn(manual)).toEqual(flagsIn(helps.map(({ stdout }) => stdout).join()));
});

describe('rules', () => {
  test('follow --preset and --rule', async () => {
    const { findings, run } = project({ 'a.js': programs.strictOnly });
    expect(await findings()).toEqual([]);
    expect(await findings('--preset', 'strict')).toEqual(['a.js:2 tensor/no-rank-mismatch']);
    expect(await findings('--preset', 'strict', '--rule', 'no-rank-mismatch=off')).toEqual([]);
    const { stdout } = await run('--preset', 'strict', '--rule', 'tensor/no-rank-mismatch=warn');
    expect(stdout).toContain('0 errors, 1 warning');
  });

  test("obey disable comments, and pass over those for the project's own set-up", async () => {
    const code = `/* eslint-env node */ /* eslint quotes: [2, "double"], react/x: 2 */ ${TFJS}
// eslint-disable-next-line ${MISMATCH}, import/no-cycle -- on purpose
${BAD_PRODUCT}// eslint-disable-next-line @typescript-eslint/no-unused-vars, tensor/no-dim-confusion
${BAD_PRODUCT}`;
    const { findings, read } = project({ 'a.js': code, 'eslint.config.js': 'throw new Error();' });
    expect(await findings('--fix')).toEqual([`a.js:6 ${MISMATCH}`]);
    expect(read('a.js')).toBe(code);
  });

  test('take library settings as flags', async () => {
    const { findings } = project({
      'global.js': BAD_PRODUCT.replaceAll('tf.', 'engine.'),
      'module.js': `import * as tf from './vendor/tf.js';\n${BAD_PRODUCT}`,
    });
    expect(await findings('--global', 'engine=tfjs', '--module', './vendor/tf.js=tfjs')).toEqual([
      `global.js:1 ${MISMATCH}`,
      `module.js:2 ${MISMATCH}`,
    ]);
  });
});

describe('projects', () => {
  test('need no config, whatever the kind of file', async () => {
    const { findings } = project({
      'a.cjs': `const tf = require('@tensorflow/tfjs-core');\n${BAD_PRODUCT}return;`,
      'b.jsx': `${programs.mismatch}export const view = <p>{y}</p>;`,
      'c.mts': `#!/usr/bin/env node\n${programs.mismatch}`,
      'd.js': Buffer.from(`\uFEFF${programs.mismatch}`, 'utf16le'),
      'helper.js': PROJECT_HELPER,
      'main.js': callerOf('./helper'),
    });
    const places = ['a.cjs:2', 'b.jsx:2', 'c.mts:3', 'd.js:2', 'main.js:3'];
    expect(await findings()).toEqual(places.map((place) => `${place} ${MISMATCH}`));
  });

  test("use each package's own tsconfig, also for files that it leaves out", async () => {
    const config = (target: string) =>
      JSON.stringify({ include: ['src'], compilerOptions: { module: 'preserve', paths: { '@helper': [target] } } });
    const { findings } = project({
      'a/tsconfig.json': config('./src/narrow.js'),
      'a/src/narrow.js': PROJECT_HELPER,
      'a/src/main.ts': callerOf('@helper'),
      'a/scripts/stray.js': callerOf('@helper'),
      'b/tsconfig.json': config('./src/wide.ts'),
      'b/src/wide.ts': PROJECT_HELPER.replace('[3, 2]', '[4, 2]'),
      'b/src/main.ts': callerOf('@helper'),
    });
    expect(await findings()).toEqual([`a/scripts/stray.js:3 ${MISMATCH}`, `a/src/main.ts:3 ${MISMATCH}`]);
  });

  test('follow references, into packages that are not built', async () => {
    const { findings, link } = project({
      'tsconfig.json': '{ "files": [], "references": [{ "path": "./tsconfig.app.json" }, { "path": "./lib" }] }',
      'tsconfig.app.json':
        '{ "include": ["app"], "compilerOptions": { "module": "preserve" }, "references": [{ "path": "./lib" }] }',
      'app/main.ts': callerOf('lib'),
      'lib/package.json': '{ "name": "lib", "types": "dist/index.d.ts" }',
      'lib/tsconfig.json': '{ "compilerOptions": { "composite": true, "rootDir": "src", "outDir": "dist" } }',
      'lib/src/index.ts': PROJECT_HELPER,
    });
    link('../lib', 'node_modules/lib');
    expect(await findings('app')).toEqual([`app/main.ts:3 ${MISMATCH}`]);
  });

  test('may lie outside the working folder', async () => {
    const { dir } = project({ 'here/a.js': '', 'there/b.js': programs.mismatch });
    const { stdout } = await run(['../there'], { cwd: path.join(dir, 'here') });
    expect(stdout).toMatch(/^\.\.\/there\/b\.js:2:21/);
  });

  test('are still checked around a file that does not parse', async () => {
    const { status, stdout } = await project({ 'a.js': '\n)', 'b.js': programs.mismatch }).run();
    expect(status).toBe(1);
    expect(stdout).toMatch(/^a\.js:2:1 {2}error {2}Parsing error: .*\nb\.js:2:21 /);
  });
});

describe('silence is explained', () => {
  test('when a library is not installed', async () => {
    const { stderr } = await project({ 'a.js': programs.clean, 'b.js': programs.clean }, { bare: true }).run();
    expect(stderr).toMatch(/^note: Cannot resolve .*'@tensorflow\/tfjs-core' \(imported by a\.js and 1 more\).*\n$/);
  });

  test("but a library's file that a bundler gives as text has no types to miss", async () => {
    const code = `import types from '@tensorflow/tfjs-core/dist/index.d.ts?raw';\n${programs.clean}`;
    expect((await project({ 'a.js': code }).run()).stderr).toBe('');
  });

  test('when every file is skipped, as in a commit of one bundle', async () => {
    expect(await project({ 'a.min.js': '' }).run('a.min.js')).toEqual({
      status: 0,
      stdout: 'Checked 0 files: no tensor ops seen.\n',
      stderr: 'note: Skipped a.min.js: it is minified.\n',
    });
  });

  test('beside a document, not in it', async () => {
    const { stdout, stderr } = await project({ 'a.js': programs.clean, 'a.min.js': '' }).run('--format', 'json');
    expect(JSON.parse(stdout)).toMatchObject([{ coverage: { ops: 3, tensors: 3, knownShapes: 3 } }]);
    expect(stderr).toMatch(/^note: Skipped.*\nChecked 1 file/);
  });
});

test('a terminal sees progress, which is then cleared', async () => {
  const { dir } = project({ 'a.js': '', 'b.js': '' });
  const { stderr } = await run([], { cwd: dir, terminal: { colors: false } });
  expect(stderr.split('\r\x1b[K').slice(-2)).toEqual(['[1/2] Checking b.js', '']);
});

describe('--fix', () => {
  const forward = (body: string) => `import { Tensor, assertShape } from 'eslint-plugin-tensor/runtime';
export function forward(x: Tensor<2>) {
${body}\treturn x.matmul(Tensor.ones([3, 2]));
}
`;
  const asWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

  test('repairs files and reports what is left', async () => {
    const { run, read } = project({ 'a.js': programs.fixable, 'b.js': programs.mismatch });
    const { status, stdout } = await run('--fix');
    expect(read('a.js')).toBe(programs.fixed);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^b\.js:2.*\n\n1 error, 0 warnings\.\n\nFixed 1 file\.\n/);
  });

  test('keeps line endings, tabs, a byte order mark and a hashbang', async () => {
    const hashbang = '#!/usr/bin/env node\n';
    const { run, read } = project({ 'a.ts': asWindows(forward('')), 'b.js': hashbang + programs.fixable });
    expect(await run('--fix')).toMatchObject({ status: 0 });
    expect(read('a.ts')).toBe(asWindows(forward("\tassertShape(x, ['_', 3], 'x');\n")));
    expect(read('b.js')).toBe(hashbang + programs.fixed);
  });

  test('goes on to faults that a repair uncovers', async () => {
    const { run, read } = project({ 'a.js': programs.fixable.replace('.add(b)', '.add(b).mul(b).sub(b)') });
    expect(await run('--fix')).toMatchObject({ status: 0 });
    expect(read('a.js')).toContain('.add(b.unsqueeze()).mul(b.unsqueeze()).sub(b.unsqueeze())');
  });

  test('imports assertions from --runtime-module', async () => {
    const { run, read } = project({
      'a.ts': `${TFJS}export function forward(x: tf.Tensor) {\n  return tf.transpose(x, [1, 0]);\n}\n`,
    });
    await run('--fix', '--runtime-module', '#checks');
    expect(read('a.ts')).toContain("import { assertShape } from '#checks';");
  });

  test('leaves a file that is not UTF-8 as it is', async () => {
    const latin1 = Buffer.from(`// café\n${programs.fixable}`, 'latin1');
    const { dir, run } = project({ 'a.js': latin1 });
    expect(await run('--fix')).toMatchObject({ status: 1, stderr: expect.stringContaining('a.js: it is not UTF-8') });
    expect(fs.readFileSync(path.join(dir, 'a.js'))).toEqual(latin1);
  });

  test('is previewed by --diff', async () => {
    const { run, read } = project({ 'a.js': programs.fixable });
    const { status, stdout } = await run('--diff');
    expect(status).toBe(1);
    expect(read('a.js')).toBe(programs.fixable);
    expect(applyPatch(programs.fixable, stdout.slice(stdout.indexOf('--- a/a.js')))).toBe(programs.fixed);
  });
});

describe('shapes', () => {
  const code = `${TFJS}export function embed(batch: number, noise: tf.Tensor) {
  const x = tf.zeros([batch, 28, 28]);
  const flat = tf.reshape(x, [batch, -1]);
  console.log(
    tf.argMax(flat, 1),
  );
  return tf.relu(noise);
}
`;

  test('prints the source with each tensor beside it', async () => {
    const { status, stdout } = await project({ 'a.ts': code.replaceAll('\n', '\r\n') }).run('shapes', 'a.ts');
    const lines = stdout.split('\n');
    expect(status).toBe(0);
    expect(lines).toHaveLength(10);
    expect(lines[1]).toMatch(/\/\/ noise: \[\.\.\.\] \(noise is a parameter\)$/);
    expect(lines[2]).toMatch(/^3 {4}const x = .*; +\/\/ x: \[batch, 28, 28\] float32$/);
    expect(lines[5]).toMatch(/\/\/ argMax\(\): \[batch\] int32$/);
    expect(lines[7]).toMatch(/\/\/ return: \[\.\.\.\].* \(noise is a parameter\)$/);
  });

  test('gives the same as data', async () => {
    const { tensors, interruptions } = JSON.parse(
      (await project({ 'a.ts': code }).run('shapes', 'a.ts', '--json')).stdout,
    );
    expect(interruptions).toEqual([]);
    expect(tensors[0]).toMatchObject({ name: 'noise', shape: null, dtype: null, reason: 'noise is a parameter' });
    expect(tensors[2]).toEqual({
      ...{ line: 4, column: 9, name: 'flat', library: 'tfjs' },
      ...{ shape: ['batch', 784], text: '[batch, 784]', dtype: 'float32', reason: null },
    });
  });

  test('says where the budget ran out, as does a lint run', async () => {
    const calls = (callee: string) => Array.from({ length: 30 }, (_, i) => `x = ${callee}(x, ${i});`).join(' ');
    const helpers = [1, 2, 3, 4].map((i) => `function f${i}(x) { ${calls(`f${i - 1}`)} return x; }\n`);
    const heavy = `${TFJS}export const g = () => f4(tf.ones([1]));\nconst f0 = (x) => tf.pad(x, [[0, 1]]);\n`;
    const { run } = project({ 'a.js': heavy + helpers.join(''), 'b.js': heavy + helpers.join('') });
    expect((await run('shapes', 'a.js')).stdout).toMatch(/^2 .*ran out of steps/m);
    expect(JSON.parse((await run('shapes', '--json', 'a.js')).stdout).interruptions).toContainEqual(
      expect.objectContaining({ line: 2, cause: 'budget' }),
    );
    expect((await run()).stderr).toMatch(/^note: .*stopped early in \d+ functions of a\.js, b\.js;.*\n$/);
  });

  test('says why it shows nothing', async () => {
    const { stderr } = await project({ 'a.js': `${TFJS}const = ;` }, { bare: true }).run('shapes', 'a.js');
    expect(stderr).toMatch(/Cannot resolve.*\n.*a\.js:2 does not parse.*\n.*No tensors were seen/);
  });
});

test('the example has the bugs that it is there to show', async () => {
  const { stdout } = await run(['fixtures/example']);
  expect(
    [...stdout.matchAll(/^fixtures\/example\/(\S+:\d+):.* tensor\/(\S+)$/gm)].map(([, at, rule]) => `${at} ${rule}`),
  ).toEqual([
    'digits.js:24 no-shape-mismatch',
    'digits.js:31 no-accidental-broadcast',
    'moods.js:10 no-model-mismatch',
    'sentiment.ts:13 require-shape-assertion',
    'sentiment.ts:15 no-rank-mismatch',
    'sentiment.ts:24 no-multidim-from-vec',
    'sentiment.ts:30 no-dtype-mismatch',
  ]);
});

import fs from 'node:fs';
import path from 'node:path';
import { applyPatch } from 'diff';
import { expect, it } from 'vitest';
import { run as execute, typeErrors } from '../../support/lint.js';
import { project } from '../support.js';

const TF = "import * as tf from '@tensorflow/tfjs-core';\n";
const TFJS = "import * as tf from '@tensorflow/tfjs';\n";
const REQUIRE = "const tf = require('@tensorflow/tfjs-core');\n";
const IMPORT = "import { assertShape } from 'eslint-plugin-tensor/runtime';\n";
const FORWARD = 'function forward(x: tf.Tensor) {\n  return tf.relu(x);\n}\n';
const LAYER = `${TF}export ${FORWARD}`;
const MAIN = `${TF}import { forward } from './layer.js';\nforward(tf.ones([2, 64]));\nforward(tf.ones([5, 64]));\n`;
const ANNOTATED = `${TF}${IMPORT}export function forward(x: tf.Tensor) {\n  assertShape(x, ['_', 64], 'x');\n  return tf.relu(x);\n}\n`;

const layerClass = (name: string, heritage = '') => `class ${name} ${heritage} {
  forward(x: tf.Tensor) {
    return tf.relu(x);
  }
}\n`;

/** Each asserted name with its pattern, in source order. */
const assertionsIn = (code: string) =>
  [...code.matchAll(/assertShape\((\w+), (\[.*?\])/g)].map(([, name, pattern]) => `${name} ${pattern}`);

it('prints a diff, writes it with --write, and then has nothing to do', async () => {
  const { run, read } = project({ 'layer.ts': LAYER, 'main.ts': MAIN });
  const preview = await run('annotate');
  expect(preview.status).toBe(0);
  expect(applyPatch(LAYER, preview.stdout)).toBe(ANNOTATED);
  expect(preview.stderr).toContain('Would annotate 1 function in 1 file.');
  expect(preview.stderr).toContain('Callers outside this project were not seen.');
  expect(read('layer.ts')).toBe(LAYER);

  expect(await run('annotate', '--write')).toMatchObject({ status: 0, stdout: '' });
  expect([read('layer.ts'), read('main.ts')]).toEqual([ANNOTATED, MAIN]);

  const again = await run('annotate', '--write');
  expect(again.stderr).toMatch(/layer.ts:3: left x of forward alone: .*asserted.\nNothing to annotate.\n$/);
  expect(read('layer.ts')).toBe(ANNOTATED);
});

it('counts callers in files that were not named, and under other configs', async () => {
  const { run, read } = project({
    'src/tsconfig.json': '{ "compilerOptions": { "module": "preserve" } }',
    'src/layer.ts': LAYER,
    'src/main.ts': `${MAIN}export const other = { ${FORWARD.replace('function ', '')} };\nother.forward(tf.ones([1]));\n`,
    'tools/try.js': `${TF}import { forward as step } from '../src/layer.js';\nstep(tf.ones([1, 3, 64]));\n`,
  });
  await run('annotate', '--write', 'src/layer.ts');
  expect(assertionsIn(read('src/layer.ts'))).toEqual(["x ['...', 64]"]);
  expect(assertionsIn(read('src/main.ts'))).toEqual([]);
});

it('carries shapes down a chain of layers in one run, and the program still compiles and runs', async () => {
  const code = `${TFJS}class Inner {
  forward(x: tf.Tensor) {
    return x.sum();
  }
}
class Outer {
  private readonly inner = new Inner();
  forward(x: tf.Tensor, scale: number) {
    return this.inner.forward(x.transpose().mul(scale));
  }
}
const predict = ({ pixels }: { pixels: tf.Tensor }) => new Outer().forward(pixels, 2);
console.log(predict({ pixels: tf.ones([2, 3]) }).arraySync(), predict({ pixels: tf.ones([4, 3]) }).arraySync());
`;
  const { run, read } = project({ 'main.ts': code });
  await run('annotate', '--write');
  const annotated = read('main.ts');
  expect(assertionsIn(annotated)).toEqual(["x ['_', '_']", "x ['_', 3]", "pixels ['_', 3]"]);
  expect(typeErrors(annotated)).toEqual([]);
  expect(await execute(annotated)).toEqual([12, 24]);
  expect(await run('annotate')).toMatchObject({ stdout: '' });
});

it('names the sizes that the body demands, ties parameters, and pins no batch', async () => {
  const code = `${TFJS}class Head {
  private readonly w: tf.Tensor2D;
  constructor(readonly dim: number) {
    this.w = tf.ones([dim, 2]);
  }
  forward(x: tf.Tensor, extra: tf.Tensor, same: tf.Tensor2D) {
    return [tf.concat([x, this.w.transpose()], 0), tf.concat([x, extra], 1), same.relu()];
  }
}
const head = new Head(Number(JSON.parse('8')));
console.log(head.forward(tf.ones([32, 8]), tf.ones([32, 5]), tf.ones([32, head.dim])).map((part) => part.shape));
`;
  const { run, read } = project({ 'main.ts': code });
  const { stderr } = await run('annotate', '--write');
  const annotated = read('main.ts');
  expect(annotated).toContain(
    "    const [rows] = assertShape(x, ['_', this.dim], 'x');\n    assertShape(extra, [rows, 5], 'extra');\n    return",
  );
  expect(stderr).toContain('left same of forward alone: its type already says all');
  expect(typeErrors(annotated)).toEqual([]);
  expect(await execute(annotated)).toEqual(await execute(code));
});

it('finds the callers that reach a function by any route', async () => {
  const body = '(x) {\n  return tf.relu(x);\n}\n';
  type Cases = Record<string, [code: string, ...assertions: string[]]>;
  const structural: Cases = {
    'interface.ts': [
      `${TF}${layerClass('A')}new A().forward(tf.ones([2, 3]));
export const use = (layer: { forward(x: tf.Tensor): tf.Tensor }) => layer.forward(tf.ones([4, 3]));`,
      "x ['_', 3]",
    ],
  };
  const routes: Cases = {
    'base.ts': [
      `${TF}abstract class Base { private id = 1; abstract forward(x: tf.Tensor): tf.Tensor; }
${layerClass('A', 'extends Base')}new A().forward(tf.ones([2, 3]));
export const use = (layer: Base) => layer.forward(tf.ones([4, 3]));`,
      "x ['_', 3]",
    ],
    'apart.ts': [
      `${TF}${layerClass('A')}${layerClass('B')}const b = new B();\nnew A().forward(tf.ones([1, 2]));\nb['forward'](tf.ones([1, 3]));`,
      "x ['_', 2]",
      "x ['_', 3]",
    ],
    'default.js': [`${TF}export default function forward${body}forward(tf.ones([1]));`, "x ['_']"],
    'default-caller.js': [`${TF}import run from './default.js';\nrun(tf.ones([2]));`],
    'lazy.js': [`${TF}export function forward${body}forward(tf.ones([1]));`, "x ['_']"],
    'lazy-caller.js': [`${TF}const { forward: run } = await import('./lazy.js');\nrun(tf.ones([2]));`],
    'object.cjs': [`${REQUIRE}function forward${body}forward(tf.ones([1]));\nmodule.exports = { forward };`, "x ['_']"],
    'object-caller.cjs': [`${REQUIRE}const { forward } = require('./object.cjs');\nforward(tf.ones([2]));`],
    'member.cjs': [`${REQUIRE}exports.forward = function ${body}exports.forward(tf.ones([1]));`, "x ['_']"],
    'member-caller.cjs': [`${REQUIRE}require('./member.cjs').forward(tf.ones([2]));`],
    'whole.cjs': [`${REQUIRE}function forward${body}forward(tf.ones([1]));\nmodule.exports = forward;`, "x ['_']"],
    'whole-caller.cjs': [`${REQUIRE}const run = require('./whole.cjs');\nrun(tf.ones([2]));`],
    'no-import.js': ['export function predict(x) {\n  return x.relu();\n}\n', "x ['_', 7]"],
    'no-import-caller.js': [`${TF}import * as model from './no-import.js';\nmodel.predict(tf.ones([1, 7]));`],
  };
  const alike: Cases = {
    'alike.ts': [
      `${TF}${layerClass('A')}${layerClass('B')}new B().forward(tf.ones([2, 5]));
for (const layer of [new A(), new B()]) layer.forward(tf.ones([4, 3]));`,
      "x ['_', 3]",
      "x ['_', '_']",
    ],
  };
  const untyped: Cases = {
    'untyped.js': [
      `${TF}class A { forward${body} }\nnew A().forward(tf.ones([2]));\nexport const use = (layer) => layer.forward(tf.ones([4]));`,
      "x ['_']",
    ],
  };
  // A call that may reach any method named forward needs a project of its own.
  for (const group of [structural, routes, alike, untyped]) {
    const { run, read } = project(Object.fromEntries(Object.entries(group).map(([name, [code]]) => [name, code])));
    const { stderr } = await run('annotate', '--write');
    for (const [name, [, ...expected]] of Object.entries(group))
      expect.soft(assertionsIn(read(name)), name + stderr).toEqual(expected);
  }
});

it('says why it leaves each function alone', async () => {
  const cases = {
    'uncalled.ts': [LAYER, 'nothing in the project calls it'],
    'passed.ts': [
      `${TF}${FORWARD}forward(tf.ones([2]));\n[tf.ones([3])].map(forward);`,
      'it is used as a value at passed.ts:6',
    ],
    'stored.ts': [
      `${TF}${FORWARD}forward(tf.ones([2]));\nexport const steps = { forward };`,
      'it is used as a value at stored.ts:6',
    ],
    'unknown.ts': [
      `${TF}${FORWARD}forward(tf.ones([2]));\nexport const f = (t: tf.Tensor) => forward(t);`,
      'the shape passed at unknown.ts:6 is unknown, because t is a parameter',
    ],
    'differing.ts': [
      `${TF}${FORWARD}forward(tf.ones([2]));\nforward(tf.ones([3, 4]));`,
      'its callers agree on nothing: [2] at differing.ts:5, [3, 4] at differing.ts:6',
    ],
    'data.js': [
      `${TF}${FORWARD.replace(': tf.Tensor', '')}forward(tf.ones([2]));\nforward([1, 2]);`,
      'the call at data.js:6 is not known to pass a tensor',
    ],
    'spread.js': [
      `${TF}function forward(n, x) { return tf.relu(x); }\nforward(...[1, 2], tf.ones([2]));`,
      'the call at spread.js:3 is not known to pass a tensor',
    ],
    'optional.ts': [
      `${TF}function forward(x?: tf.Tensor) { return x && tf.relu(x); }\nforward(tf.ones([2]));`,
      'its type allows other values than a tensor',
    ],
    'layer.ts': [
      `${TFJS}class L extends tf.layers.Layer { call(x: tf.Tensor) { return x.relu(); } }\nnew L().call(tf.ones([2]));`,
      'a library may call it',
    ],
    'broken.ts': [`${TF}${FORWARD}forward(tf.ones([2]));\nconst = ;`, 'its file has syntax errors'],
    'latin.ts': [Buffer.from(`${TF}${FORWARD}forward(tf.ones([2])); // é`, 'latin1'), 'its file is not UTF-8'],
  } as const;
  const { run, dir } = project({
    'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "strict": true, "allowJs": true } }',
    ...Object.fromEntries(Object.entries(cases).map(([name, [code]]) => [name, code])),
  });
  const { status, stderr } = await run('annotate', '--write');
  expect(status).toBe(0);
  for (const [name, [code, reason]] of Object.entries(cases)) {
    expect
      .soft(
        stderr.split('\n').find((line) => line.startsWith(`${name}:2: left x of `)),
        name,
      )
      .toContain(reason);
    expect.soft(fs.readFileSync(path.join(dir, name)), name).toEqual(Buffer.from(code));
  }
});

it('keeps a byte order mark, CRLF, tabs and quotes, and numbers lines as they are on disk', async () => {
  const restyle = (code: string) =>
    `\uFEFF${code}`.replaceAll('\n', '\r\n').replaceAll('  ', '\t').replaceAll("'", '"').replaceAll(';', '');
  const rest = `export ${FORWARD.replace('forward', 'predict')}forward(tf.ones([2, 64]));\nforward(tf.ones([5, 64]));\n`;
  const { run, read } = project({ 'größe.ts': restyle(LAYER + rest) });
  const flags = ['--runtime-module', './shapes.js'];
  expect((await run('annotate', ...flags)).stderr).toContain('größe.ts:5: left x of predict');
  expect((await run('annotate', '--write', ...flags)).stderr).toContain('größe.ts:7: left x of predict');
  expect(read('größe.ts')).toBe(restyle(ANNOTATED.replace('eslint-plugin-tensor/runtime', './shapes.js') + rest));
});

import { expect, it } from 'vitest';
import { expectProgram } from '../support/analyse.js';
import { expectJs, expectTs, IMPORT } from './support.js';

const HEAD = `${IMPORT}
export const WIDTH = 3;
export const CONFIG = { classes: 2 };
export const weights = tf.zeros([WIDTH, CONFIG.classes]);
export function project(x: tf.Tensor) {
  return x.matMul(weights);
}
export default class Head {
  constructor(private readonly units: number) {}
  make() {
    return tf.zeros([this.units]);
  }
}`;

it('follows constants, functions and classes into other modules', () => {
  expectTs(
    `
    import Head, { CONFIG, project, weights, WIDTH as INPUTS } from './head.js';
    import * as head from './head.js';
    weights; // shape: [3, 2]
    tf.zeros([INPUTS, CONFIG.classes]); // shape: [3, 2]
    head.project(tf.zeros([5, 3])); // shape: [5, 2]
    new Head(7).make(); // shape: [7]
    project(tf.zeros([5, 4])); // error: shape head.ts:6
    `,
    { files: { 'head.ts': HEAD } },
  );
});

it('follows barrels, from a file that imports no library itself', () => {
  expectProgram(
    `
    import { apply, weights } from './model/index.js';
    apply(weights.transpose()); // shape: [2, 2]
    apply(weights); // error: shape head.ts:6
    `,
    {
      files: {
        'model/head.ts': HEAD,
        'model/index.ts': "export * from './head.js'; export { project as apply } from './head.js';",
      },
    },
  );
});

it.for([
  ['module.exports = { project, WIDTH };', "const { project, WIDTH } = require('./head.js');"],
  ['exports.project = project; module.exports.WIDTH = WIDTH;', "const { project, WIDTH } = require('./head');"],
  ['module.exports = project;', "const project = require('./head.js'), WIDTH = 3;"],
  ['module.exports = { project, WIDTH };', "import { project, WIDTH } from './head.js';"],
])('follows CommonJS: %s %s', ([exporting, importing]) => {
  const head = `const tf = require('@tensorflow/tfjs');
    const WIDTH = 3;
    const project = (x) => tf.matMul(x, tf.zeros([WIDTH, 2]));
    ${exporting}`;
  expectProgram(
    `const tf = require('@tensorflow/tfjs'); ${importing}
    project(tf.zeros([5, WIDTH])); // shape: [5, 2]
    project(tf.zeros([5, 4])); // error: shape head.js:3
    `,
    { fileName: 'main.js', files: { 'head.js': head } },
  );
});

it('does not fold what the other module changes', () => {
  const state = `
    export let size = 0;
    export const config = { size: 0 };
    export const labels = ['none'];
    export function load(next) {
      size = config.size = next;
      labels.push('other');
    }`;
  expectJs(
    `
    import { config, labels, size } from './state.js';
    export function f() {
      tf.zeros([size]).reshape([2, 2]);
      tf.zeros([config.size]).reshape([2, 2]);
      tf.zeros([labels.length]).reshape([2, 2]);
    }
    `,
    { files: { 'state.js': state } },
  );
});

it('does not fold an imported object that this module changes', () => {
  expectTs(
    `
    import { CONFIG } from './head.js';
    export function configure() {
      CONFIG.classes = 4;
    }
    export function f() {
      tf.zeros([CONFIG.classes]).reshape([2, 2]);
    }
    `,
    { files: { 'head.ts': HEAD } },
  );
});

it('leaves a fault of the other module to that module', () => {
  const broken = `${IMPORT} export const broken = () => tf.zeros([2]).reshape([3]);`;
  expect(
    expectTs("import { broken } from './broken.js'; broken();", { files: { 'broken.ts': broken } }).findings,
  ).toEqual([]);
});

it('ends on cycles and on modules that are missing', () => {
  const other = "import { A } from './main.js'; export * from './main.js'; export const B = A; export const C = 4;";
  expectTs(
    `
    import { B, C, absent } from './other.js';
    import { gone } from './gone.js';
    export * from './other.js';
    export const A = B;
    tf.zeros([A, absent, gone]).reshape([5]);
    tf.zeros([C]); // shape: [4]
    `,
    { files: { 'other.ts': other } },
  );
});

// A function is analysed only if its text can lead to an op. Here the fault is always in one that names no library.
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { analyseSource, expectProgram } from '../support/analyse.js';
import { expectJs, IMPORT } from './support.js';

const GRID = 'tf.tensor2d(values, [2, 2])';
const MAKER = `class Maker { make(values) { return ${GRID}; } }`;
const FAULT = '([1, 2, 3]); // error: shape';

describe('within a file, relevance follows', () => {
  it.for([
    ['a chain of calls', `const a = (values) => ${GRID}; function b(v) { return a(v); } const c = (v) => b(v);`, 'c'],
    [
      'a cycle of calls',
      `function a(v) { return v.length > 5 ? a(v.slice(1)) : b(v); } function b(values) { if (values.length > 9) a(values); return ${GRID}; }`,
      'a',
    ],
    ['an alias', `function a(values) { return ${GRID}; } const b = a;`, 'b'],
    ['an alias of the op itself', 'const { tensor2d } = tf; const a = (values) => tensor2d(values, [2, 2]);', 'a'],
    ['a function in a table', `function a(values) { return ${GRID}; } const table = { a };`, 'table.a'],
    [
      'a function in a table, by a common name',
      `function get(values) { return ${GRID}; } const table = { get };`,
      'table.get',
    ],
    ['a function in a list', `function a(values) { return ${GRID}; } const list = [a];`, 'list[0]'],
    ['a method of an object', `const table = { a(values) { return ${GRID}; } };`, 'table.a'],
    ['a bound function', `function a(values) { return ${GRID}; } const b = a.bind(null);`, 'b'],
    [
      'a function that is returned',
      `function outer() { function inner(values) { return ${GRID}; } return inner; }`,
      'outer()',
    ],
    ['a function that is passed', `function a(values) { return ${GRID}; } const pass = (f) => f;`, 'pass(a)'],
    ['a new instance', MAKER, 'new Maker().make'],
    ['a shared instance', `${MAKER} const maker = new Maker();`, 'maker.make'],
    ['an instance from a factory', `${MAKER} function create() { return new Maker(); }`, 'create().make'],
    ['an inherited method', `${MAKER} class Heir extends Maker {}`, 'new Heir().make'],
    ['a method with a common name', `class Maker { add(values) { return ${GRID}; } }`, 'new Maker().add'],
    ['a static method', `class Maker { static make(values) { return ${GRID}; } }`, 'Maker.make'],
    [
      'an inherited static method',
      `class Maker { static make(values) { return ${GRID}; } } class Heir extends Maker {}`,
      'Heir.make',
    ],
    [
      'a static factory',
      `class Maker { static create() { return new this(); } make(values) { return ${GRID}; } }`,
      'Maker.create().make',
    ],
    ['a constructor', `class Grid { constructor(values) { this.x = ${GRID}; } }`, 'new Grid'],
    [
      'an inherited constructor',
      `class Grid { constructor(values) { this.x = ${GRID}; } } class Heir extends Grid {}`,
      'new Heir',
    ],
    [
      'a class in a variable',
      `class Grid { constructor(values) { this.x = ${GRID}; } } const Other = Grid;`,
      'new Other',
    ],
    [
      'a class in a table',
      `class Grid { constructor(values) { this.x = ${GRID}; } } const table = { Grid };`,
      'new table.Grid',
    ],
    [
      'a mixin',
      `const mix = (Base) => class extends Base { make(values) { return ${GRID}; } }; class Plain {} class Heir extends mix(Plain) {}`,
      'new Heir().make',
    ],
    [
      'a base that calls its heir',
      `class Base { run(v) { return this.make(v); } } class Heir extends Base { make(values) { return ${GRID}; } }`,
      'new Heir().run',
    ],
    [
      'a constructor that calls its heir',
      `class Base { constructor(v) { this.make(v); } } class Heir extends Base { make(values) { ${GRID}; } }`,
      'new Heir',
    ],
    [
      'an instance that a helper calls',
      `${MAKER} const use = (maker, v) => maker.make(v); const run = (v) => use(new Maker(), v);`,
      'run',
    ],
    [
      'an instance that is passed on twice',
      `${MAKER} const use = (maker, v) => maker.make(v); const relay = (maker, v) => use(maker, v); const run = (v) => relay(new Maker(), v);`,
      'run',
    ],
    [
      'an instance in a destructured parameter',
      `${MAKER} const use = ({ maker }, v) => maker.make(v); const run = (v) => use({ maker: new Maker() }, v);`,
      'run',
    ],
    [
      'an instance that another keeps',
      `${MAKER} class User { constructor(maker) { this.maker = maker; } use(v) { return this.maker.make(v); } }`,
      'new User(new Maker()).use',
    ],
  ])('%s', ([, declarations, callee]) => {
    expectJs(`
      ${declarations}
      export function main() {
        ${callee}${FAULT}
      }
    `);
    expectJs(`
      ${declarations}
      ${callee}${FAULT}
    `);
  });

  it.for([
    ['a method', `make(values) { return ${GRID}; }`, 'this.make'],
    ['a private method', `#make(values) { return ${GRID}; }`, 'this.#make'],
    ['an arrow in a field', `make = (values) => ${GRID};`, 'this.make'],
    ['an instance in a field', 'constructor() { super(); this.maker = new Maker(); }', 'this.maker.make'],
    [
      'a destructured field',
      'maker = new Maker(); run(v) { const { maker } = this; return maker.make(v); }',
      'this.run',
    ],
    [
      'an alias of this',
      `make(values) { return ${GRID}; } run(v) { const self = this; return self.make(v); }`,
      'this.run',
    ],
    ['an inherited method', '', 'this.inherited'],
    ['super', '', 'super.inherited'],
  ])('%s of a class', ([, members, callee]) => {
    expectJs(`
      ${MAKER}
      class Base { inherited(values) { return ${GRID}; } }
      export class Main extends Base {
        ${members}
        main() {
          ${callee}${FAULT}
        }
      }
    `);
  });

  it.for([
    ['a constant', 'const weights = tf.zeros([2]);', 'weights'],
    ['a variable that is set later', 'let weights; export function init() { weights = tf.zeros([2]); }', 'weights'],
    ['a field of a constant', 'const state = { weights: tf.zeros([2]) };', 'state.weights'],
    [
      'a field that is set later',
      'const state = { weights: null }; export function init() { state.weights = tf.zeros([2]); }',
      'state.weights',
    ],
    ['an item that is pushed', 'const list = []; list.push(tf.zeros([2]));', 'list[0]'],
    ['a result', 'const make = () => tf.zeros([2]);', 'make()'],
    ['a field of an instance', 'class Layer { weights = tf.zeros([2]); }', 'new Layer().weights'],
    ['a getter', 'class Layer { get weights() { return tf.zeros([2]); } }', 'new Layer().weights'],
    ['a static field', 'class Layer { static weights = tf.zeros([2]); }', 'Layer.weights'],
  ])('a tensor in %s', ([, declarations, tensor]) => {
    expectJs(`
      ${declarations}
      export function main() {
        return ${tensor} * 2; // error: operator
      }
    `);
  });

  it('a model that one place makes and another fills', () => {
    expectJs(`
      const model = tf.sequential();
      model.add(tf.layers.dense({ units: 2, inputShape: [3] }));
      const input = () => tf.zeros([1, 4]);
      export function main() {
        model.predict(input()); // error: shape
      }
    `);
  });
});

describe('across files, relevance follows', () => {
  const esm = `${IMPORT} export function make(values) { return ${GRID}; } export default make; export ${MAKER}`;
  const cjs = (exports: string) =>
    `const tf = require('@tensorflow/tfjs'); function make(values) { return ${GRID}; } ${MAKER} ${exports}`;

  it.for([
    ['a named import', esm, "import { make } from './grid.js';", 'make'],
    ['a default import', esm, "import other from './grid.js';", 'other'],
    ['a namespace', esm, "import * as grid from './grid.js';", 'grid.make'],
    ['a destructured namespace', esm, "import * as grid from './grid.js'; const { make } = grid;", 'make'],
    ['a class in a namespace', esm, "import * as grid from './grid.js';", 'new grid.Maker().make'],
    ['an imported base', esm, "import * as grid from './grid.js'; class Heir extends grid.Maker {}", 'new Heir().make'],
    ['stars in a cycle', esm, "import { make } from './barrel.js';", 'make'],
    ['a renamed export', esm, "import { renamed } from './barrel.js';", 'renamed'],
    ['an exported namespace', esm, "import { all } from './barrel.js';", 'all.make'],
    ['a dynamic import', esm, '', "(await import('./grid.js')).make"],
    ['an awaited import', esm, "const { make } = await import('./grid.js');", 'make'],
    ['a destructured require', cjs('module.exports = { make };'), "const { make } = require('./grid.js');", 'make'],
    ['a whole require', cjs('module.exports = make;'), "const other = require('./grid.js');", 'other'],
    ['a required class', cjs('module.exports = Maker;'), "const Other = require('./grid.js');", 'new Other().make'],
    [
      'a required base',
      cjs('module.exports = Maker;'),
      "const Other = require('./grid.js'); class Heir extends Other { run(v) { return this.make(v); } }",
      'new Heir().run',
    ],
    ['an inline require', cjs('exports.make = make;'), '', "require('./grid.js').make"],
    [
      'compiled TypeScript',
      cjs('exports.make = void 0; exports.make = make;'),
      "const grid_1 = require('./grid.js');",
      '(0, grid_1.make)',
    ],
  ])('%s', ([, grid, imports, callee]) => {
    const files = {
      'grid.js': grid,
      'barrel.js':
        "export * from './loop.js'; export { make as renamed } from './grid.js'; export * as all from './grid.js';",
      'loop.js': "export * from './barrel.js'; export * from './grid.js';",
    };
    expectProgram(
      `${imports}
      export async function main() {
        ${callee}${FAULT}
      }`,
      { fileName: 'main.js', files },
    );
  });
});

it('leaves out the functions that cannot lead to an op', () => {
  const analysis = analyseSource(
    `${IMPORT} ${MAKER}
    function plain(list) { return list.slice(1).map((item) => Math.max(item, 0)); }
    function ready() { return tf.ready(); }
    function create() { return new Maker(); }
    function isMaker(value) { return value instanceof Maker && value.check(); }
    function use() { return create().make(plain([])); }`,
    { fileName: 'main.js' },
  );
  const names = analysis.functions().map(({ name }) => name && ts.isIdentifier(name) && name.text);
  expect(names).toEqual(['make', 'use']);
});

// Each program works, but only because of code other than the function that has the op.
import { describe, it } from 'vitest';
import { expectJs, IMPORT } from './support.js';

const USE = (size: string) => `export const run = () => tf.zeros([${size}]).reshape([6]);`;

describe('another file', () => {
  it.for([
    ['assigns a field', "import { config } from './main.js'; config.size = 6;"],
    ['assigns it through the namespace', "import * as main from './main.js'; main.config.size = 6;"],
    ['merges into the object', "import { config } from './main.js'; Object.assign(config, load());"],
    ['writes a computed key', "import { config } from './main.js'; for (const k in saved) config[k] = saved[k];"],
    ['hands it to a package', "import { config } from './main.js'; import { bind } from 'gui'; bind(config);"],
    ['hands it to a helper', "import { config } from './main.js'; const set = (c) => { c.size = 6; }; set(config);"],
    ['keeps an alias', "import { config } from './main.js'; const all = { config }; all.config.size = 6;"],
    ['imports it late', "import('./main.js').then(({ config }) => { config.size = 6; });"],
    ['awaits the import', "const { config } = await import('./main.js'); config.size = 6;"],
    ['requires it', "require('./main.js').config.size = 6;"],
    ['imports it through a barrel', "import { settings } from './barrel.js'; settings.size = 6;"],
  ])('%s', ([, other]) => {
    for (const size of [-1, 1, 4])
      expectJs(`export const config = { size: ${size} }; ${USE('config.size')}`, {
        files: { 'other.js': other, 'barrel.js': "export { config as settings } from './main.js';" },
      });
  });

  it('leaves it alone, so that the fault stands', () => {
    expectJs(`export const config = { size: 4, name: '' };\n${USE('config.size')} // error: shape`, {
      files: { 'other.js': "import { config } from './main.js'; config.name = 'a'; console.log(config);" },
    });
  });

  it.for([
    ['overrides a method', 'export class Big extends Net { size() { return 6; } }'],
    ['overrides a field', 'export class Big extends Net { width = 6; }'],
    ['overrides it in a class expression', 'export const Big = class extends Net { size() { return 6; } };'],
    [
      'applies a mixin',
      'const Wide = (Base) => class extends Base { size() { return 6; } }; export default Wide(Net);',
    ],
    ['patches the prototype', 'Net.prototype.size = () => 6;'],
    ['merges into the prototype', 'Object.assign(Net.prototype, { size: () => 6 });'],
    ['spies on the prototype', "import { vi } from 'vitest'; vi.spyOn(Net.prototype, 'size').mockReturnValue(6);"],
    ['sets a field of an instance', 'const net = new Net(); net.width = 6;'],
    ['sets a field of what it is given', 'export function widen(net) { net.width = 6; } widen(new Net());'],
  ])('%s', ([, other]) => {
    expectJs(
      `export class Net {
        width = 4;
        size() { return this.width; }
        run() { return tf.zeros([this.size()]).reshape([6]); }
      }`,
      { files: { 'other.js': `import { Net } from './main.js'; ${other}` } },
    );
  });

  it('changes a live binding', () => {
    expectJs(`import { size } from './state.js'; ${USE('size')}`, {
      files: { 'state.js': 'export let size = 1; export function resize(to) { size = to; }' },
    });
  });

  it('adds a layer to a model', () => {
    expectJs(
      `export const model = tf.sequential({ layers: [tf.layers.dense({ units: 4, inputShape: [2] })] });
      export const run = () => model.predict(tf.zeros([1, 2])).reshape([6]);`,
      {
        files: { 'head.js': `${IMPORT} import { model } from './main.js'; model.add(tf.layers.dense({ units: 6 }));` },
      },
    );
  });
});

it.for([
  ["export const run = () => (MODE === 'cnn' ? cnn() : mlp());"],
  ["export function run() { if (MODE !== 'cnn') return mlp(); return cnn(); }"],
  ["export function run() { switch (MODE) { case 'cnn': return cnn(); default: return mlp(); } }"],
  ['export const run = () => ({ cnn, mlp })[MODE]();'],
])('does not blame a function that the constants never lead to: %s', ([choice]) => {
  expectJs(`
    const MODE = 'mlp', SIZE = 6;
    function cnn() { return tf.zeros([SIZE]).reshape([2, 2]); }
    function mlp() { return tf.zeros([SIZE]).reshape([3, 2]); }
    ${choice}`);
});

it.for([
  ['a loop that may run once', 'let x = tf.zeros([6]); for (const _ of allowed) x = x.reshape([6]).slice(1);'],
  [
    'a try that stops halfway',
    'const sizes = [6]; try { load(); sizes.push(2); load(); } catch { return tf.zeros(sizes).reshape([6]); }',
  ],
  [
    'a half-built object',
    'class A { constructor() { this.n = 6; this.check(); this.n = 4; } check() { tf.zeros([this.n]).reshape([6]); } } new A();',
  ],
  [
    'a generator',
    'let n = 4; function* g() { yield tf.zeros([n]).reshape([6]); } const steps = g(); n = 6; steps.next();',
  ],
  [
    'concurrent callbacks',
    'let n = 4; await Promise.all([1, 2].map(async () => { n++; await load(); tf.zeros([n]).reshape([6]); }));',
  ],
])('is quiet on %s', ([, body]) => {
  expectJs(`export async function run(allowed) { ${body} }`);
});

describe('behind a guard that is not modelled', () => {
  const guarded = (guard: string, comment = '') => `
    import { isEqual, isMultiple } from 'helpers';
    const N = 4, MODE = 'four', SIZES = new Set([6, 12]);
    export function run(keys) {
      const x = tf.zeros([N]);
      if (${guard}) x.reshape([6]);${comment}
    }`;

  it.for([
    'SIZES.has(N)',
    'SIZES.has(x.size)',
    '/^six/.test(MODE)',
    'MODE.match(/six/)',
    'isMultiple(N, 6)',
    'isEqual(x.shape, [6])',
    'x instanceof tf.Variable',
  ])('there is no error if known values decide it: %s', (guard) => void expectJs(guarded(guard)));

  it.for(["keys.has('Enter')", 'Math.random() < 0.5', "confirm('Run?')", 'isMultiple(keys, 6)'])(
    'the error stands if an input does: %s',
    (guard) => void expectJs(guarded(guard, ' // error: shape')),
  );
});

it.for([
  [
    'a store through a list that holds a named object',
    `const sizes = [4], box = { list: [] }, boxes = [box];
    onload = () => { boxes[0].list = sizes; box.list[0] = 6; };
    export const run = () => tf.zeros(sizes).reshape([6]);`,
  ],
  [
    "a subclass's constructor that reads a field before it changes it",
    `class Base { constructor() { this.a = 6; this.b = 4; } run() { return tf.zeros([this.b]).reshape([6]); } }
    export class Sub extends Base { constructor() { super(); this.b = this.a; this.a = 4; } }`,
  ],
  [
    "a subclass's constructor that fills its base's list",
    `class Base { constructor() { this.xs = [4]; } run() { return tf.zeros(this.xs).reshape([12]); } }
    export class Sub extends Base { constructor(reset) { super(); this.xs.push(3); if (reset) this.xs = [4]; } }`,
  ],
  [
    'a loop of a constructor that is not run',
    `class Text { constructor(text) { this.seen = []; for (let i = 0; i < text.length; i++) this.seen.push(text[i]); } }
    const load = (text) => text && new Text(text), data = load(location.hash);
    export const run = () => tf.zeros([data.seen.length]).reshape([6]);`,
  ],
])('sees %s', ([, code]) => void expectJs(code));

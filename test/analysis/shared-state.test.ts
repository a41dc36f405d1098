import { describe, it } from 'vitest';
import { expectJs, expectTs, IMPORT } from './support.js';

const BUILD = `function build(units = 3) {
  return tf.sequential({ layers: [tf.layers.dense({ units, inputShape: [4] })] });
}`;
const FILES = { 'build.js': `${IMPORT} export ${BUILD}` };

/** `set` gives `model` its values, and a function that nothing calls reads it. */
function expectFollowed(set: string, model: string, files = {}) {
  expectJs(
    `import { build } from './build.js'; ${set}
    export function fits() {
      return ${model}.predict(tf.zeros([2, 4])); // shape: [2, 3]
    }
    export function fails() {
      ${model}.predict(tf.zeros([2, 5])); // error: shape
    }`,
    { files: { ...FILES, ...files } },
  );
}

describe('a model is followed through', () => {
  it.for([
    ['an async init', 'let m; export async function init() { await tf.ready(); m = build(); }', 'm'],
    ['two writers', 'let m = build(); export function reset() { m.dispose(); m = null; m = build(); }', 'm'],
    ['a then', 'let m; tf.ready().then(() => build()).then((built) => { m = built; });', 'm'],
    ['??=', 'let m; const get = () => (m ??= build());', 'get()'],
    ['a getter of a cache', 'let m; function get() { if (!m) m = build(); return m; }', 'get()'],
    ['a state object', 'const app = { m: null, busy: false }; onload = () => { app.m = build(); };', 'app.m'],
    ['a nested state object', 'const app = { nets: {} }; onload = () => { app.nets.a = build(); };', 'app.nets.a'],
    ['a global', 'export function init() { window.m = build(); }', 'window.m'],
    ['a map', 'const all = new Map(); export function add(name) { all.set(name, build()); }', "all.get('a')"],
    ['an object of models', 'const all = {}; export function add(name) { all[name] = build(); }', 'all[location.hash]'],
    ['a list of models', 'const all = []; export function add() { all.push(build()); }', 'all[0]'],
    ['a static', 'class Net { static m; static init() { Net.m = build(); } }', 'Net.m'],
    ['a singleton', 'class Net { init() { this.m = build(); } } const net = new Net(); net.init();', 'net.m'],
    ['a timer', 'let m; setTimeout(() => { m = build(); }, 10);', 'm'],
    ['a listener', "let m; button.addEventListener('click', async () => { m = await build(); });", 'm'],
    ['a message', "let m; self.onmessage = ({ data }) => { if (data.type === 'load') m = build(); };", 'm'],
    [
      'a function that fills it in',
      'const m = tf.sequential(); export function fill() { m.add(tf.layers.dense({ units: 3, inputShape: [4] })); }',
      'm',
    ],
  ])('%s', ([, set, model]) => expectFollowed(set, model));

  it.for([
    ['a live binding', 'export let m; export function init() { m = build(); }', 'm'],
    ['a state object', 'export const m = {}; export function init() { m.net = build(); }', 'm.net'],
    ['an instance', 'class Net { async load() { this.net = build(); } } export const m = new Net();', 'm.net'],
  ])('%s of another file', ([, state, model]) =>
    expectFollowed("import { m } from './state.js';", model, {
      'state.js': `import { build } from './build.js'; ${state}`,
    }),
  );

  it('an object that a third file fills', () =>
    expectFollowed("import { app } from './state.js';", 'app.m', {
      'state.js': 'export const app = { m: null };',
      'init.js': "import { app } from './state.js'; import { build } from './build.js'; app.m = build();",
    }));

  it('a setter', () => {
    expectJs(`${BUILD}
      let model;
      function set(next) { model = next; }
      set(build());
      onload = () => set(build());
      export function run() {
        model.predict(tf.zeros([1, 5])); // error: shape
      }`);
  });

  it('a field with several writes', () => {
    expectTs(`${BUILD}
      export class Agent {
        private model: tf.Sequential | null = null;
        async init() { await tf.ready(); this.model = build(); }
        reset() { this.model?.dispose(); this.model = build(); }
        act() {
          this.model!.predict(tf.zeros([1, 5])); // error: shape
        }
      }`);
  });

  it('a class that is written with prototype', () => {
    expectJs(`${BUILD}
      function Agent() { this.model = null; }
      Agent.prototype.init = function () { this.model = build(); };
      Agent.prototype.act = function () {
        this.model.predict(tf.zeros([1, 5])); // error: shape
      };
      export default Agent;`);
  });

  it('a subclass of Sequential', () => {
    expectJs(`
      export class Net extends tf.Sequential {
        constructor() { super(); this.add(tf.layers.dense({ units: 3, inputShape: [4] })); }
        act() {
          this.predict(tf.zeros([1, 5])); // error: shape
        }
      }
      export function run() {
        return new Net().predict(tf.zeros([2, 4])); // shape: [2, 3]
      }`);
  });
});

it('checks what a generator gives to fitDataset', () => {
  expectJs(`${BUILD}
    const model = build();
    model.compile({ loss: 'meanSquaredError', optimizer: 'sgd' });
    function* batches() { for (let i = 0; i < 9; i++) yield { xs: tf.zeros([8, 5]), ys: tf.zeros([8, 3]) }; }
    export async function train() {
      await model.fitDataset(tf.data.generator(batches), { epochs: 1 }); // error: shape
    }`);
});

it('knows the rows of a list that a handler fills, but not how many there are', () => {
  expectJs(`${BUILD}
    const model = build();
    let points = [];
    canvas.addEventListener('click', (event) => points.push([event.x, event.y]));
    clear.onclick = () => { points = []; };
    export function show() {
      tf.tensor2d(points).reshape([7, 2]);
    }
    export function predict() {
      model.predict(tf.tensor2d(points)); // error: shape
    }`);
});

it('knows a size that is set later', () => {
  expectJs(`
    let side;
    export function init() { side = 28; }
    export function blank(axis) {
      tf.zeros([side, side]); // shape: [28, 28]
      tf.eye(2, side); // shape: [2, ?]
    }`);
});

it('keeps only what all the writers agree on', () => {
  expectJs(`${BUILD}
    let model = build(3);
    export function grow() { model = build(5); }
    export function run() {
      return model.predict(tf.zeros([2, 4])); // shape: [2, ?]
    }`);
});

it('ends on a variable that is set from a callback to what it was', () => {
  expectJs(`
    export function last(parts) {
      let previous = null;
      parts.forEach((part) => { if (previous == null) begin(part); previous = part; });
      return tf.zeros([2]); // shape: [2]
    }`);
});

it.for([1, 6, 7, 8, 9, 10, 11, 40])('finds a fault behind %i layers', (depth) => {
  const layers = 'model.add(tf.layers.dense({ units: 8 }));'.repeat(depth);
  expectJs(`
    let model;
    function make() {
      const model = tf.sequential();
      model.add(tf.layers.dense({ units: 8, inputShape: [4] })); ${layers}
      return model;
    }
    function wrapped() { return make(); }
    export function init() { model = wrapped(); }
    export function run() {
      model.predict(tf.zeros([2, 4])).reshape([2, 9]); // error: shape
    }`);
});

it('ends on variables of one scope that are aliases of one another', () => {
  expectJs(`
    export function run(host) {
      let first = { n: 1 }, second = first;
      const items = [{ n: 3 }, first];
      host.keep(() => { [first.n, second.n] = [2, 3]; items[0].n ||= 4; });
      host.wait();
      for (const key in items[1]) first[key] = 1;
      for (const key in first) items[0][key] = 0;
      host.runKept();
      tf.zeros([first.n, second.n, items[0].n, 2]); // shape: [?, ?, ?, 2]
    }`);
});

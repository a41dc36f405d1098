// In each program a size starts as one thing and is 4 by the time it is read, so no reshape fails.
import { describe, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

const needsFour = (size: string) => `tf.zeros([4]).reshape([${size}]);`;

describe('a variable or property', () => {
  it.each([
    [
      'state.xs.length',
      'const state = {}; function load(into) { into.xs = []; into.xs.push(1, 2, 3, 4); } load(state);',
    ],
    ['samples.length', 'export const samples = [];'],
    ['samples.length', 'const samples = []; export { samples };'],
    ['state.count', 'export const state = { count: 0 };'],
    ['store.xs.length', 'export const store = { xs: [0], add(x) { this.xs.push(x); } };'],
    ['a.length', 'let a, b; a = b = []; b.push(1, 2, 3, 4);'],
    ['ids.length', 'const ids = [1]; tokenizer.pad(ids); class Tokenizer { pad(list) { list.push(0, 0, 0); } }'],
    ['ids.length', 'const ids = [1], seen = new Set(); seen.add(ids); for (const list of seen) list.push(0, 0, 0);'],
    [
      'rows[0].length',
      'const rows = [[1]]; export const pad = () => rows.forEach((_, i, all) => (all[i] = [1, 2, 3, 4]));',
    ],
    ['rows[0].length', 'const rows = [[1]]; export const pad = () => Array.from(rows, (row) => row.push(0, 0, 0));'],
    ['rows[0].length', 'const rows = [[1]]; let row; export function pad() { for (row of rows) row.push(0, 0, 0); }'],
    ['ids.length', 'const ids = [1, 2, 3, 4]; ids.push(read());'],
    ['Data.xs.length', 'class Data { static xs = [0]; } for (let i = 0; i < 3; i++) Data.xs.push(i);'],
    ['Data.size', 'class Data { static size = 1; static load(saved) { Object.assign(this, saved); } }'],
    ['(await ready).length', 'const ready = Promise.resolve([1]); ready.then((list) => list.push(2, 3, 4));'],
  ])('is not trusted for %s after: %s', (size, code) => {
    expectJs(`${code}\nexport async function read() { ${needsFour(size)} }`);
  });

  it('is filled in by the statements after its one write', () => {
    expectJs(`
      const state = {};
      export function load() { state.xs = []; for (let i = 0; i < 4; i++) state.xs.push(i); }
      export function train() {
        tf.tensor1d(state.xs); // shape: [4]
      }
    `);
  });

  it('has its own sizes in each object that one function fills', () => {
    expectJs(`
      const train = { x: null }, test = { x: null };
      function load(split, count) { split.x = tf.zeros([count, 2]); }
      load(train, 4);
      load(test, 3);
      export const all = () => tf.concat([train.x, test.x]).reshape([7, 2]);
    `);
  });

  it('has no one length if it is a loaded list that grows', () => {
    expectJs(`
      const words = loadWords();
      const blank = words.length;
      words.push('_');
      export const score = () => tf.zeros([1, words.length]).matMul(tf.zeros([blank + 1, 2]));
      export class Vocabulary {
        constructor(known) { this.known = known; this.table = tf.zeros([known.length + 1, 2]); }
        add(word) { this.known.push(word); }
        embed() { return tf.zeros([1, this.known.length]).matMul(this.table); }
      }
    `);
  });
});

describe('a field', () => {
  it.each([
    ['this.size', 'Object.assign(new Net(), saved);'],
    ['this.size', 'const net = new Net(); net[key] = 4;'],
    ['this.size', "const net = new Net(); gui.add(net, 'size');"],
    ['this.size', 'function restore(target) { Object.assign(target, saved); } restore(new Net());'],
    ['this.size', 'class Saved extends Net { constructor() { super(); Object.assign(this, saved); } }'],
    ['this.depth', 'class Deep extends Net { layers() { return 4; } }'],
    ['this.layers()', 'const net = new Net(); net.layers = () => 4;'],
    ['this.data.xs.length', 'export function fill({ data }) { data.xs.push(0, 0, 0); }'],
  ])('is not trusted for %s after: %s', (size, code) => {
    expectJs(`
      class Net {
        constructor() { this.size = 1; this.depth = this.layers(); this.data = { xs: [0] }; }
        layers() { return 1; }
        read() { ${needsFour(size)} }
      }
      ${code}
    `);
  });

  it.each([
    ['this.xs.length', 'load() { const xs = (this.xs = []); xs.push(1, 2, 3, 4); }'],
    ['this.state.size', 'state = { size: 1 }; mount() { this.setState({ size: 4 }); }'],
    ['this.stats.rows.length', 'stats = { rows: [] };'],
    ['this.xs.length', 'xs = [0]; add(split, x) { this[split].push(x); }'],
  ])('is not trusted for %s beside: %s', (size, members) => {
    expectJs(`export class Data { ${members} read() { ${needsFour(size)} } }`);
  });

  it.each([
    "console.log(new Net(), 'created');",
    "gui.add(new Net(), 'speed');",
    'Object.assign(new Net(), { speed: 2 });',
    'export function save(tensor) { const { shape } = tensor; return shape; }',
    'class Server extends Net { onMessage({ type }) { this[type](); } }',
  ])('is still trusted after: %s', (code) => {
    expectJs(`
      class Net {
        shape = [2, 3];
        read() {
          tf.zeros(this.shape); // shape: [2, 3]
        }
      }
      ${code}
    `);
  });

  it('may be changed by an abstract method', () => {
    expectTs(`
      export abstract class Trainer {
        protected sizes = [1];
        protected abstract extend(): void;
        declared() { this.extend(); ${needsFour('this.sizes.length')} }
      }
      export abstract class Builder {
        protected sizes!: number[];
        protected abstract extend(): void;
        assigned() { this.sizes = [1]; this.extend(); ${needsFour('this.sizes.length')} }
      }
    `);
  });

  it('may be given or replaced by a decorator or a spy', () => {
    expectTs(`
      declare const inject: any, resized: any, spyOn: any;
      class Service {
        @inject size!: number;
        @resized width() { return 1; }
        height() { return 1; }
      }
      const service = new Service();
      ${needsFour('service.size')}
      ${needsFour('service.width()')}
      spyOn(service, 'height');
      ${needsFour('service.height()')}
    `);
  });

  it('is changed later by a generator or an async method that nothing waits for', () => {
    expectJs(`
      class Stream {
        seen = [];
        rows = [1, 2, 3, 4];
        *read() { for (let i = 0; i < 4; i++) { this.seen.push(i); yield i; } }
        async flush() { await tf.nextFrame(); this.rows = []; }
      }
      const first = new Stream(), second = new Stream();
      for (const item of first.read()) console.log(item);
      ${needsFour('first.seen.length')}
      void second.flush();
      ${needsFour('second.rows.length')}
    `);
  });

  it('may be a static of a subclass, or come from a patched prototype', () => {
    expectJs(`
      class Base { static size = 1; static read() { ${needsFour('this.size')} } }
      class Wide extends Base { static size = 4; }
      class Patched { read() { ${needsFour('this.size')} } }
      Patched.prototype.size = 4;
      new Patched().read();
    `);
  });
});

describe('an import', () => {
  it('may export itself again from a method', () => {
    const files = { 'config.cjs': 'module.exports = { size: 4, init() { module.exports.current = this; } };' };
    expectJs("\ntf.zeros([require('./config.cjs').size]); // shape: [?]", { files });
  });

  it("is not changed by a write to another object's field of that name", () => {
    const code = `import { sizes } from './sizes.js';
      export const grow = (other) => other.sizes.push(1);
      tf.zeros(sizes); // shape: [2, 3]`;
    expectJs(code, { files: { 'sizes.js': 'export const sizes = [2, 3];' } });
  });

  it.each([
    ['config.size', 'const config = (module.exports = { size: 1 }); config.size = 4;', ''],
    ['config.size', 'module.exports = { size: 1 }; Object.assign(module.exports, overrides);', ''],
    ['config.size', 'exports.size = 1; exports.resize = function (size) { this.size = size; };', ''],
    ['config.labels.length', "exports.labels = ['a']; exports.add = (label) => exports.labels.push(label);", ''],
    ['config.size', 'exports.size = 1;', 'config.size = 4;'],
    ['config.model.size', 'exports.model = { size: 1 };', 'config.model.size = 4;'],
    ['config.Model.size', 'exports.Model = class { static size = 1; };', 'config.Model.size = 4;'],
  ])('is not trusted for %s from: %s %s', (size, config, change) => {
    const code = `const config = require('./config.cjs'); ${change}\nexport function read() { ${needsFour(size)} }`;
    expectJs(code, { files: { 'config.cjs': config } });
  });
});

it.each([
  'rows.forEach((row) => row.push(1));',
  'for (const row of rows) row.push(1);',
  'for (let i = 0; i < rows.length; i++) rows[i].push(1);',
])('forgets the length of a row of an unknown list after: %s', (addBias) => {
  expectJs(`
    export function predict(rows) {
      const features = rows[0].length;
      ${addBias}
      return tf.zeros([1, rows[0].length]).matMul(tf.zeros([features + 1, 1]));
    }
  `);
});

it("sees writes to a namespace's exports, and past a this parameter", () => {
  expectTs(`
    namespace Config {
      export let size = 1;
      export const labels = ['a'];
      export const read = () => { ${needsFour('size')} ${needsFour('labels.length')} };
    }
    export function configure() { Config.size = 4; Config.labels.push('b', 'c', 'd'); }
    function pad(this: void, list: number[]) { list.push(0, 0, 0); }
    const ids = [1];
    export const prepare = () => pad(ids);
    export const read = () => { ${needsFour('ids.length')} };
  `);
});

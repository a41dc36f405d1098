// Corners of JavaScript's semantics, with the real engine as the oracle.
import { describe, it } from 'vitest';
import { expectJs } from './support.js';

it.each([
  '[2, 3][2] > 1 ? 1 : 2',
  '[2, 3][2] <= 1 ? 1 : 2',
  'null >= 0 ? 1 : 2',
  'Number.isFinite(Infinity) ? 1 : 2',
  'isNaN(3) ? 1 : 2',
  'parseInt(2.5)',
  '~[1].indexOf(2) ? 1 : 2',
  "'filters' in { units: 1 } ? 1 : 2",
  "({ units: 1 }).hasOwnProperty('units') ? 1 : 2",
  "Object.hasOwn({}, 'units') ? 1 : 2",
  "'int32'.startsWith('float') ? 1 : 2",
  "JSON.stringify([2, 3]) === '[2,3]' ? 1 : 2",
  'String([2, 3]) === `${[2, 3]}` ? 1 : 2',
  '[1].find((n) => n > 1) ? 1 : 2',
  '[-1, 4].findIndex((n) => n < 0) === -1 ? 1 : 2',
  '((list) => (list === list ? 1 : 2))([])',
  '[2, 4, 8].at(1.5)',
  '[2, 4, 8].slice(-0.5).length',
  '(() => { for (const key in { 10: 0, 2: 0 }) return key.length; })()',
  'Object.values(new (class { #id = 1; x = 1; })()).length',
  '((sizes) => (sizes.forEach((n, i) => i < 2 && (sizes[i + 1] *= n)), sizes[2]))([2, 3, 4])',
])('computes %s as JavaScript does', (size) => {
  expectJs(`\ntf.zeros([${size}]); // shape: [${new Function(`return ${size}`)()}]`);
});

it('does not count the holes of a list', () => {
  expectJs(`
    const byId = [], found = [];
    byId[2] = 7;
    byId.forEach((item) => found.push(item));
    tf.tensor2d(found, [1, 1]);
  `);
});

it('takes null for zero in arithmetic', () => {
  expectJs(`
    export function mask(hasCache) {
      let past = null;
      if (hasCache) past = 3;
      const ones = tf.ones([past + 1]);
      return hasCache ? ones : ones.reshape([1]);
    }
  `);
});

it('minds a finally that runs after a return', () => {
  expectJs(`
    let size = 2;
    function resize() { try { size = 3; return; } finally { size = 4; } }
    resize();
    tf.ones([size]).reshape([2, 2]);
  `);
});

describe('a loop of unknown length', () => {
  it.each([
    'for (const layer of pool ? [1] : [])',
    'for (const layer of [1].filter(() => pool))',
    'for (let rank = 3; rank > pool; rank--)',
  ])('may stop after one iteration: %s', (head) => {
    expectJs(`export function build(pool) { let x = tf.ones([1, 4, 4]); ${head} x = x.squeeze([0]); }`);
  });

  it('pads a list only if it is short', () => {
    expectJs(`
      export function encode(text) {
        const ids = Array.from(text);
        for (let i = ids.length; i < 8; i++) ids.push(0);
        return tf.zeros([2]), tf.tensor1d(ids).reshape([-1, 16]);
      }
    `);
  });
});

describe('a generator', () => {
  it('may be left before it fails', () => {
    expectJs(`
      function* halves(x) { while (true) { yield x; x = tf.split(x, 2)[0]; } }
      for (const level of halves(tf.ones([8]))) if (level.size <= 2) break;
      export function* pyramid() { for (let x = tf.ones([8]); ; x = tf.split(x, 2)[0]) yield x; }
    `);
  });

  it('is still checked in each iteration of a loop that ends by itself', () => {
    expectJs(`
      export function* generate() {
        let keys = tf.zeros([1, 16]);
        for (let i = 0; i < 4; i++) {
          keys = tf.concat([keys, tf.zeros([1, 16])]);
          yield tf.matMul(tf.zeros([1, 2]), keys); // error: shape
        }
      }
    `);
  });

  it('may change a list that it yields, or is given', () => {
    expectJs(`
      function* windows(values) {
        const window = [];
        for (const value of values) {
          window.push(value);
          if (window.length === 3) { yield window; window.shift(); }
        }
      }
      for (const window of windows([1, 2, 3, 4])) tf.tensor2d(window, [3, 1]);
      function* padded(ids) { ids.push(0); yield ids; }
      for (const ids of padded([1])) tf.tensor2d(ids, [2, 1]);
    `);
  });
});

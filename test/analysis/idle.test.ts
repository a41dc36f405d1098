// Code that is passed over must still be taken to have run, and must hide no fault.
import { it } from 'vitest';
import { expectJs } from './support.js';

it('forgets what a loop without ops changes', () => {
  expectJs(`
    export function main(items, host) {
      let count = 1, late = 1;
      const kept = 3;
      var last = 1;
      for (const item of items) {
        count++;
        var last = kept;
        host.later(() => late++);
      }
      late = 1;
      host.run();
      tf.zeros([count, last, late, kept]); // shape: [count, last, late, 3]
    }
  `);
});

it('forgets what such a loop does to the fields of a method', () => {
  expectJs(`
    export class Rows {
      fill(items) {
        this.rows = [1];
        this.copy(items);
        return tf.tensor(this.rows).reshape([2, 2]);
      }
      copy(items) { ${'items.check(); '.repeat(150)} for (const item of items) this.rows.push(item); }
    }
  `);
});

it('still follows a loop without ops that builds data', () => {
  expectJs(`
    export function main(items) {
      tf.scalar(1);
      const rows = [];
      for (const item of items) rows.push([item.x, item.y, 1]);
      tf.tensor2d(rows).matMul(tf.zeros([2, 1])); // error: shape
    }
  `);
});

it.for([
  ['a variable', 'total += x;'],
  ['an item', 'total += list[0];'],
  ['a field', 'total += state.x;'],
])('runs a loop after the last op if it has a tensor in %s', ([, statement]) => {
  expectJs(`
    export function main(n) {
      const x = tf.scalar(1), list = [x], state = { x };
      let total = 0;
      for (let i = 0; i < n; i++) {
        ${statement} // error: operator
      }
    }
  `);
});

it('finds a fault in the wording of an error', () => {
  expectJs(`
    export function main(bad) {
      const x = tf.zeros([2]);
      if (bad) throw new Error(\`The first is \${x[0]}.\`); // error: operator
    }
  `);
});

it('forgets what a call changes after an early return of something unknown', () => {
  expectJs(`
    function grow(sizes, cache) {
      if (cache.has) return cache.value;
      sizes.push(2);
    }
    export function main(cache) {
      const sizes = [3];
      grow(sizes, cache);
      tf.zeros(sizes).matMul(tf.zeros([2, 2]));
      tf.zeros(sizes); // shape: [...]
    }
  `);
});

it('keeps the length of a long table of records', () => {
  expectJs(`
    const anchors = [${'{ x: 1, y: 2 }, '.repeat(600)}];
    tf.tensor2d(anchors.map(({ x, y }) => [x, y])); // shape: [600, 2]
  `);
});

it('forgets the arguments that such a loop reaches by way of `arguments`', () => {
  expectJs(`
    function grow(sizes, n) {
      for (var i = 0; i < n; i++) arguments[0].push(2);
    }
    export function main(n) {
      const sizes = [3];
      grow(sizes, n);
      tf.zeros(sizes).matMul(tf.zeros([2, 2]));
    }
  `);
});

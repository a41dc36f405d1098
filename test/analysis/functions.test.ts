import { describe, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

describe('calls', () => {
  it('bind rest, spread and default arguments', () => {
    expectJs(`
      const make = (rows, columns = rows * 2, ...more) => tf.zeros([rows, columns, ...more]);
      make(2); // shape: [2, 4]
      make(...[2, 3], 4, 5); // shape: [2, 3, 4, 5]
      make.call(null, 1); // shape: [1, 2]
      make.apply(null, [1, 3]); // shape: [1, 3]
      make.bind(null, 3)(1).reshape([3]);
      export const forward = (args) => make(2, ...args).reshape([6]);
    `);
  });

  it('reach a function declared further down', () => {
    expectJs(`
      later(); // shape: [2]
      function later() {
        return tf.zeros([2]);
      }
    `);
  });

  it('keep what the returns agree on', () => {
    expectJs(`
      function either(flag) {
        if (flag) return tf.zeros([2, 3]);
        return tf.zeros([4, 3]);
      }
      either(true); // shape: [2, 3]
      export function f(flag) {
        either(flag); // shape: [?, 3]
      }
    `);
  });

  it('follow a short recursion, and give up on an open one', () => {
    expectJs(`
      const nest = (x, times) => (times === 0 ? x : nest(x.expandDims(0), times - 1));
      nest(tf.zeros([3]), 2); // shape: [1, 1, 3]
      export const deep = (times) => nest(tf.zeros([3]), times).sum(5);
    `);
  });
});

describe('closures', () => {
  it('each have their own captured variables', () => {
    expectJs(`
      function counter(count) {
        return () => tf.zeros([++count]);
      }
      const [first, second] = [counter(0), counter(10)];
      first();
      first(); // shape: [2]
      second(); // shape: [11]
    `);
  });

  it('see a variable as it is when they run', () => {
    expectJs(`
      let size = 2;
      const make = () => tf.zeros([size]);
      size = 3;
      make(); // shape: [3]
    `);
  });

  it('compose', () => {
    expectJs(`
      const dense = (inputs, units) => (x) => tf.matMul(x, tf.zeros([inputs, units]));
      const chain = (...steps) => (x) => steps.reduce((y, step) => step(y), x);
      chain(dense(3, 4), dense(4, 2))(tf.zeros([5, 3])); // shape: [5, 2]
      chain(dense(3, 4), dense(5, 2))(tf.zeros([5, 3])); // error: shape
    `);
  });

  it('are reported in place inside tidy and minimize', () => {
    expectTs(`
      const weights = tf.variable(tf.zeros([3, 1]));
      tf.tidy(() => {
        tf.zeros([5, 2]).matMul(weights); // error: shape
      });
      tf.train.sgd(0.1).minimize(() => {
        return tf.zeros([5, 4]).matMul(weights).mean(); // error: shape
      });
    `);
  });

  it('are analysed even if nothing is seen to call them', () => {
    expectJs(`
      export function mount(button) {
        const weights = tf.zeros([3, 1]);
        button.addEventListener('click', () => {
          tf.zeros([5, 2]).matMul(weights); // error: shape
        });
      }
    `);
  });
});

describe('generators', () => {
  it('give what they yield', () => {
    expectJs(`
      function* frames() {
        yield tf.zeros([2, 3]);
        yield* [tf.zeros([4, 3])];
      }
      for (const frame of frames()) {
        frame.sum(0); // shape: [3]
      }
    `);
  });

  it('do not run ahead of their reader', () => {
    expectJs(`
      const state = { size: 4 };
      function* steps() {
        yield 1;
        state.size = 3;
      }
      for (const step of steps()) tf.zeros([state.size]).reshape([2, 2]);
    `);
  });
});

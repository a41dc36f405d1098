import { describe, it } from 'vitest';
import { expectJs } from './support.js';

describe('a short, known loop', () => {
  it('is unrolled in each of its forms', () => {
    expectJs(`
      const shape = [];
      for (let i = 1; i < 3; i++) shape.push(i);
      for (const size of [3, 4]) shape.push(size);
      for (const [index] of ['a'].entries()) shape.push(index + 5);
      while (shape.length < 6) shape.push(6);
      do shape.push(7);
      while (false);
      tf.zeros(shape); // shape: [1, 2, 3, 4, 5, 6, 7]
    `);
  });

  it('honours break, continue and labels', () => {
    expectJs(`
      let count = 0;
      rows: for (let row = 0; row < 4; row++) {
        for (let column = 0; column < 4; column++) {
          if (column > row) continue rows;
          if (row === 3) break rows;
          count++;
        }
      }
      tf.zeros([count]); // shape: [6]
    `);
  });

  it('shows a fault of a later iteration, once', () => {
    expectJs(`
      let x = tf.zeros([1, 4]);
      for (let layer = 0; layer < 3; layer++) {
        x = x.matMul(tf.zeros([4, 8])); // error: shape
      }
    `);
  });

  it('reaches items that are added on the way', () => {
    expectJs(`
      const queue = [1];
      for (const item of queue) if (queue.length < 4) queue.push(item);
      tf.tensor(queue, [4]); // shape: [4]
    `);
  });

  it('gives each iteration its own variable', () => {
    expectJs(`
      const makers = [];
      for (let i = 1; i < 3; i++) makers.push(() => tf.zeros([i]));
      makers[0](); // shape: [1]
    `);
  });
});

describe('any other loop', () => {
  it('counts what it pushes', () => {
    expectJs(`
      const grid = [];
      for (let y = 0; y < 40; y++) for (let x = 0; x < 50; x++) grid.push([x, y]);
      tf.tensor2d(grid); // shape: [2000, 2]
      const steps = [];
      for (let i = 0; i <= 100; i += 3) steps.push(i);
      tf.tensor(steps); // shape: [34]
    `);
  });

  it.for([
    'for (let i = 0; i < 100; i++) { if (i % 2) continue; xs.push(i); }',
    'for (let i = 0; i < 100; i++) xs.push(i++);',
    'for (let i = 0; i < 100; i++) { if (i === 50) break; xs.push(i); }',
    'for (let i = 50; i--; ) xs.push(i);',
    'for (let x = 0; x < 0.995; x += 0.02) xs.push(x);',
    'for (let x = 0; x < 4.9; x += 0.1) xs.push(x);',
    'for (let i = 0; i < 50; i++) xs[i] = i;',
    'while (xs.length < 50) xs.push(0);',
  ])('does not miscount %s', (loop) => {
    expectJs(`
      const xs = [];
      ${loop}
      tf.tensor(xs, [50]); // shape: [50]
    `);
  });

  it('keeps what no iteration changes', () => {
    expectJs(`
      export function f(records) {
        const rows = [];
        let state = tf.zeros([1, 4]);
        for (const record of records) {
          if (!record.valid) continue;
          rows.push([record.a / 2, record.b / 2]);
          state = state.matMul(tf.zeros([4, 4])).tanh();
        }
        state; // shape: [1, 4]
        tf.tensor2d(rows); // shape: [?, 2]
      }
    `);
  });

  it('does not take its first pass for all of them', () => {
    expectJs(`
      export function f(records) {
        let batch;
        let seen = 0;
        for (const record of records) {
          batch = batch ? batch.concat(tf.zeros([1, 3])) : tf.zeros([1, 3]);
          if (record.last) tf.zeros([seen]).reshape([2, 2]);
          seen++;
        }
        batch.reshape([4, 3]);
      }
    `);
  });

  it('may not run at all', () => {
    expectJs(`
      export function f(records) {
        let x = tf.zeros([4]);
        for (const record of records) x = tf.zeros([3]);
        x.reshape([2, 2]);
      }
    `);
  });

  it('reports what fails in every iteration', () => {
    expectJs(`
      export async function f() {
        while (true) {
          tf.zeros([3]).reshape([2, 2]); // error: shape
          await tf.nextFrame();
        }
      }
    `);
  });
});

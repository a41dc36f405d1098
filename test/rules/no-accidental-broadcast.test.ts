import { expect, it } from 'vitest';
import { expectReported, JAX, lint, run, TF } from '../support/lint.js';

it('reports a column that meets a vector of its own length', () => {
  expectReported(`${TF}export function losses(n: number, m: number) {
    const column = tf.ones([n, 4]).matMul(tf.ones([4, 1])), vector = tf.zeros([n]);
    column.sub(vector); // reported
    tf.equal(vector, column); // reported
    tf.ones([n, 2, 2]).reshape([n, 4]).sum(1, true).sub(vector); // reported
    column.sub(tf.zeros([m]));
    column.sub(tf.zeros([1]));
    column.sub(tf.zeros([1, n]));
    tf.ones([n, n]).sub(vector);
    tf.ones([1, 1]).sub(tf.ones([1]));
  }`);
});

it('is quiet where the axes were arranged for an outer product', () => {
  expectReported(`${TF}const v = tf.range(0, 8);
    const column = v.expandDims(1);
    column.sub(v);
    v.reshape([-1, 1]).toFloat().mul(v);
    tf.greaterEqual(v, tf.expandDims(v, -1));`);
  expectReported(
    `${JAX}const v = np.arange(8);\nv.ref.slice([], null).sub(v.ref);\nnp.ones([8, 1]).sub(v); // reported`,
  );
});

it('suggests both ways to pair the values', async () => {
  const code = `${TF}const column = tf.ones([3, 1]), vector = tf.zeros([3]);\nconsole.log(column.sub(vector).shape);`;
  const [{ ruleId, message, fix, suggestions }] = lint(code);
  expect([ruleId, fix]).toEqual(['tensor/no-accidental-broadcast', undefined]);
  expect(message).toContain('the result is [3, 3]');
  expect(await run(code)).toEqual([[3, 3]]);
  expect(await Promise.all(suggestions.map(({ output }) => run(output)))).toEqual([[[3, 1]], [[3]]]);
});

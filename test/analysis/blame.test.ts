import { expect, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

it('reports at the op when its function always fails, and not at the callers', () => {
  expectTs(`
    function broken(batch: number) {
      return tf.zeros([batch, 3]).matMul(tf.zeros([4, 2])); // error: shape
    }
    const outer = () => broken(1);
    broken(2);
    outer();
  `);
});

it('reports at the innermost call that brings the bad value, and names the op', () => {
  const { findings } = expectTs(`
    const project = (x: tf.Tensor) => x.matMul(tf.zeros([4, 2]));
    const forward = (x: tf.Tensor) => project(x.relu());
    function run() {
      return forward(tf.zeros([1, 3])); // error: shape main.ts:2
    }
    run();
  `);
  expect(findings).toMatchObject([{ atCaller: true, repairs: [] }]);
});

it('reports each bad call, and no good one', () => {
  expectTs(`
    const project = (x: tf.Tensor) => x.matMul(tf.zeros([4, 2]));
    project(tf.zeros([1, 3])); // error: shape
    project(tf.zeros([1, 4])); // shape: [1, 2]
    project(tf.zeros([1, 5])); // error: shape
  `);
});

it('reports a fault once, knows nothing of its result, and goes on', () => {
  expectTs(`
    const wrong = tf.zeros([2, 3]).matMul(tf.zeros([2, 3])); // error: shape
    wrong.reshape([7]);
    wrong.sum(4);
    tf.zeros([2]).sum(1); // error: axis
  `);
});

it('underlines the name of the method', () => {
  const { findings, file } = expectTs('tf.zeros([3]).relu().reshape([2, 2]).relu(); // error: shape');
  expect(file.text.slice(findings[0].span.start, findings[0].span.end)).toBe('reshape');
});

it('says where each shape came from', () => {
  expectTs(`
    const x = tf.zeros([4, 3]);
    const w = tf.zeros([4, 2]);
    x.matMul(w); // error: shape x is [4, 3] (line 2) and w is [4, 2] (line 3)
  `);
});

it("infers inside a function nothing from one caller's arguments", () => {
  expectTs(`
    function make(rows: number) {
      return tf.zeros([rows, 2]); // shape: [rows, 2]
    }
    make(5); // shape: [5, 2]
  `);
});

it('is quiet on an error that is kept for a check, but not on one that is only logged', () => {
  expectJs(`
    const fail = async (x) => x.reshape([3]);
    export async function main(assert) {
      let error;
      try { tf.zeros([4]).reshape([3]); } catch (thrown) { error = thrown; }
      const rejection = await fail(tf.zeros([4])).catch((thrown) => thrown);
      const fallback = await fail(tf.zeros([4])).catch(() => fail(tf.zeros([3])));
      const pending = fail(tf.zeros([4]));
      await assert.rejects(pending);
      await fail(tf.zeros([4])).catch((thrown) => console.error(thrown)); // error: shape
      fail(tf.zeros([4])).catch(() => process.exit(1)); // error: shape
    }
  `);
});

const MLP = `
  export class Mlp {
    up: tf.Tensor;
    down: tf.Tensor;
    constructor(dim: number, hidden: number) {
      this.up = tf.ones([dim, hidden]);
      this.down = tf.ones([hidden, DOWN]);
    }
    run(x: tf.Tensor) {
      return x.add(x.matMul(this.up).matMul(this.down).matMul(tf.ones([4, 4])));
    }
    score(values: number[]) {
      return this.run(tf.tensor2d([values]));
    }
  }`;

it('reports on the op where a caller supplies only sizes, and the weights contradict each other', () => {
  const sized = MLP.replace('DOWN', 'hidden').replace(
    '4])));',
    '4]))); // error: shape The sizes come from main.ts:16',
  );
  const { findings } = expectTs(`${sized}
    new Mlp(4, 16).run(tf.ones([1, 4]));
    new Mlp(4, 32).run(tf.ones([1, 4]));
  `);
  expect(findings).toMatchObject([{ atCaller: false, related: [{ message: 'The sizes come from this call.' }] }]);
});

it('leaves the report with a caller that passes a model a wrong tensor, or wrong data', () => {
  expectTs(`${MLP.replace('DOWN', 'dim')}
    const input = () => tf.ones([1, 5]);
    new Mlp(4, 16).run(tf.ones([1, 5])); // error: shape main.ts:10
    new Mlp(4, 16).run(input()); // error: shape main.ts:10
    new Mlp(4, 16).score([1, 2, 3]); // error: shape main.ts:10
  `);
});

it('turns a warning of two names into an error where a caller gives them two values', () => {
  expectTs(`
    function attend(tokens: number, width: number) {
      const q = tf.ones([tokens, width]);
      return q.matMul(q); // error: shape The sizes come from main.ts:6
    }
    attend(4, 8);
  `);
});

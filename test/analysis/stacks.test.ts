import { describe, expect, it } from 'vitest';
import { expectTs } from './support.js';

const MODEL = `
  class Block {
    up: tf.Tensor;
    down: tf.Tensor;
    constructor(input: number, output: number) {
      this.up = tf.ones([input, 64]);
      this.down = tf.ones([64, output]);
    }
    run(x: tf.Tensor, cache: { keys?: tf.Tensor } = {}) {
      cache.keys = cache.keys ? cache.keys.concat(x, 0) : x.clone();
      return x.matMul(this.up)${'.relu().add(1)'.repeat(10)}.matMul(this.down);
    }
  }`;

const LOOPS = {
  forEach: 'blocks.forEach((block, i) => { x = block.run(x, caches[i]); });',
  for: 'for (let i = 0; i < blocks.length; i++) x = blocks[i].run(x, caches[i]);',
  reduce: 'x = blocks.reduce((y, block, i) => block.run(y, caches[i]), x);',
};

describe.each(Object.entries(LOOPS))('a stack that is run by %s', (_, loop) => {
  it.each([3, 40, 200])('is followed exactly at a depth of %i, within the budget', (depth) => {
    const { interruptions } = expectTs(`${MODEL}
      const blocks = Array.from({ length: ${depth} }, () => new Block(8, 8));
      const caches = blocks.map(() => ({}));
      let x = tf.ones([5, 8]);
      ${loop}
      x = tf.ones([1, 8]);
      ${loop}
      caches[0].keys; // shape: [6, 8]
      caches[${depth - 1}].keys; // shape: [6, 8]
      x.matMul(tf.ones([7, 2])); // error: shape
    `);
    expect(interruptions).toEqual([]);
  });

  it('is not cut short where a later block differs', () => {
    expectTs(`${MODEL}
      const blocks = [new Block(8, 8), new Block(8, 8), new Block(8, 8), new Block(8, 3)];
      const caches = [{}, {}, {}, {}];
      let x = tf.ones([5, 8]);
      ${loop}
      x; // shape: [5, 3]
    `);
  });
});

it('runs every iteration that goes by its index, or leaves something for the next', () => {
  expectTs(`${MODEL}
    const blocks = [new Block(8, 8), new Block(8, 8), new Block(8, 8), new Block(8, 8)];
    let x = tf.ones([5, 8]);
    blocks.forEach((block, i) => { x = i === 3 ? block.run(x).sum(1) : block.run(x); });
    x; // shape: [5]
    const shared = {};
    for (const block of blocks) block.run(tf.ones([5, 8]), shared);
    shared.keys; // shape: [20, 8]
    const outputs = [];
    for (const block of blocks) outputs.push(block.run(tf.ones([5, 8])));
    tf.stack(outputs); // shape: [4, 5, 8]
  `);
});

it('fills a list by the index of each block', () => {
  expectTs(`${MODEL}
    const blocks = Array.from({ length: 50 }, () => new Block(8, 8));
    const outputs = [];
    let i = 0;
    for (; i < 50; i++) outputs[i] = blocks[i].run(tf.ones([5, 8]));
    tf.stack(outputs).tile([1, i, 1]); // shape: [50, 250, 8]
  `);
});

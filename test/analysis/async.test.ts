import { it } from 'vitest';
import { expectJs } from './support.js';

it('follows values through await, then and Promise.all', () => {
  expectJs(`
    const load = async (size) => tf.zeros([size]);
    await load(2); // shape: [2]
    load(2); // shape: none
    await load(2).then((x) => x.expandDims(0)).finally(() => {}); // shape: [1, 2]
    const [, second] = await Promise.all([load(2), Promise.resolve(tf.ones([3]))]);
    second; // shape: [3]
    load(2).then((x) => x.reshape([3])); // error: shape
  `);
});

it('knows the length of what is read back', () => {
  expectJs(`
    const x = tf.zeros([2, 3]);
    tf.tensor(await x.data()); // shape: [6]
    tf.tensor(await x.array()); // shape: [2, 3]
  `);
});

it('allows for the value that a catch handler gives', () => {
  expectJs(`
    async function load(url) {
      await fetch(url);
      return tf.zeros([3]);
    }
    (await load('a').catch(() => tf.zeros([4]))).reshape([2, 2]);
    (await load('b').then((x) => x, () => tf.zeros([4]))).reshape([2, 2]);
  `);
});

it('keeps private variables across an await, and forgets shared ones', () => {
  expectJs(`
    export async function f(image) {
      let width = 0;
      let channels = 3;
      await new Promise((resolve) => {
        image.onload = () => resolve((width = image.width));
      });
      tf.zeros([width]).reshape([2, 2]);
      tf.zeros([channels]); // shape: [3]
    }
  `);
});

it('runs the rest of an unawaited call after its caller', () => {
  expectJs(`
    let size = 3;
    const rows = [];
    async function train() {
      await tf.ready();
      tf.zeros([size]).reshape([2, 2]);
      tf.tensor2d(rows, [1, 2]);
    }
    train();
    size = 4;
    rows.push([1, 2]);
    class Game {
      size = 3;
      constructor() {
        this.start();
        this.size = 4;
      }
      async start() {
        await tf.ready();
        tf.zeros([this.size]).reshape([2, 2]);
      }
    }
    new Game();
  `);
});

it('runs a then callback after the code that follows it', () => {
  expectJs(`
    export function reads() {
      let size = 3;
      Promise.resolve().then(() => tf.zeros([size]).reshape([2, 2]));
      size = 4;
    }
    export async function stores() {
      const state = { size: 3 };
      const later = async () => tf.zeros([await 1, state.size]).reshape([2, 2]);
      const pending = later();
      state.size = 4;
      await pending;
    }
    export function writes() {
      let size = 4;
      Promise.resolve().then(() => (size = 3));
      tf.zeros([size]).reshape([2, 2]);
    }
  `);
});

it('still reports in an unawaited call what no later code can change', () => {
  expectJs(`
    async function train(x) {
      await tf.ready();
      x.reshape([2, 2]);
    }
    train(tf.zeros([3])); // error: shape
  `);
});

it('follows what the executor of a promise resolves', () => {
  expectJs(`
    const load = (image) =>
      new Promise((resolve) => {
        image.onload = () => resolve(tf.browser.fromPixels(image).resizeBilinear([28, 28]));
      });
    await load(new Image()); // shape: [28, 28, 3]
    const handedOn = new Promise((resolve) => (cached ? resolve(tf.zeros([3])) : later(resolve)));
    (await handedOn).reshape([2, 2]);
    const collected = new Promise((resolve) => {
      const rows = [1];
      stream.on('end', () => resolve(rows)).on('data', (row) => rows.push(row));
    });
    tf.tensor(await collected, [2, 2]);
  `);
});

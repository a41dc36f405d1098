import { expect, it } from 'vitest';
import { expectJs } from './support.js';

const MODEL = `
  const model = tf.sequential({ layers: [tf.layers.flatten({ inputShape: [4, 4, 3] }), tf.layers.dense({ units: 3 })] });
  model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });`;

it('follows a helper that prepares data before any op has run', () => {
  expectJs(`
    function prepare(image) {
      const pixels = new Float32Array(8 * 8);
      for (let i = 0; i < pixels.length; i++) pixels[i] = (image[4 * i] + image[4 * i + 1] + image[4 * i + 2]) / 3;
      return [pixels, image.width];
    }
    const wrap = (pixels) => tf.tensor2d(pixels, [9, 9]);
    export function main(image) {
      const [pixels] = prepare(image);
      return wrap(pixels); // error: shape
    }
  `);
});

it('knows a list that a loop is the first to touch, and the classes that a long helper gives', () => {
  expectJs(`
    const labels = [];
    function classOf(name) { ${[...'abcdefgh'].map((letter, i) => `if (name.includes('${letter}')) return ${i};`).join(' ')} }
    export function add(names) { for (const name of names) labels.push(classOf(name)); }
    export const encode = () => tf.oneHot(labels, 10).sum(2); // error: axis
  `);
});

it('knows what a callback resolves a promise with, and blames the operand that is wrong at every rank', () => {
  const { findings } = expectJs(`${MODEL}
    const load = () => new Promise((resolve) => {
      list((files) => {
        const labels = [];
        files.forEach((file) => labels.push(file.length));
        resolve([tf.relu(files.pixels), tf.ones([labels.length, 3, 3])]);
      });
    });
    export async function train() {
      const [xs, ys] = await load();
      await model.fit(xs, ys); // error: rank
    }
  `);
  expect(findings[0].message).toContain('needs targets');
});

it('follows the calls of a generator that skips some files', () => {
  expectJs(`${MODEL}
    function read(file) {
      const image = tf.node ? tf.browser.fromPixels(file) : tf.browser.fromPixels(file.preview);
      return tf.image.resizeBilinear(image, [5, 5]).toFloat().div(tf.scalar(255));
    }
    function* examples() {
      for (let i = 0; i < folders.length; i++) {
        const files = list(folders[i]);
        for (let j = 0; j < files.length; j++) {
          if (!files[j].endsWith('.jpg')) continue;
          yield { xs: read(files[j]), ys: tf.ones([3]) };
        }
      }
    }
    model.fitDataset(tf.data.generator(examples).batch(2), { epochs: 1 }); // error: shape
  `);
});

it('follows a long function that makes the tensors which a listener uses', () => {
  expectJs(`
    function encode(labels) {
      let total = 0;
      ${'total += labels[0] * labels[1] + labels[2];'.repeat(30)}
      return tf.oneHot(tf.tensor1d(labels, 'int32'), 3);
    }
    export function main() {
      const ys = encode([0, 1, 2]);
      button.addEventListener('click', () => ys.add(tf.ones([2]))); // error: shape
    }
  `);
});

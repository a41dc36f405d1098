import { describe, it } from 'vitest';
import { expectJs } from './support.js';

describe('a list that is filled where it is declared', () => {
  it('is filled once by a loop that fills another too', () => {
    expectJs(`
      const xs = [], ys = [];
      for (let i = 0; i < 4; i++) { xs.push(i); ys.push(2 * i); }
      export function train() {
        tf.tensor2d(xs, [4, 1]); // shape: [4, 1]
        tf.tensor2d(ys, [8, 1]); // error: shape with 4 values
      }
    `);
  });

  it('is filled past a line of logging', () => {
    expectJs(`
      const sizes = [2];
      console.log('building');
      sizes.push(3);
      export function build() {
        tf.zeros(sizes); // shape: [2, 3]
      }
    `);
  });

  it('is filled once by a loop over another list', () => {
    expectJs(`
      const words = ['a', 'bc'], lengths = [];
      for (const word of words) lengths.push(word.length);
      export const encode = () => {
        tf.zeros([lengths.length, words.length]); // shape: [2, 2]
      };
    `);
  });

  it.each(['sizes.length', 'count()'])('is not taken to be full when %s is read halfway', (reading) => {
    expectJs(`
      const sizes = [1];
      function count() { return sizes.length; }
      const halfway = ${reading};
      sizes.push(2);
      export const build = () => tf.zeros([halfway]).reshape([1]);
    `);
  });

  it('is given up when its loop stores it in another list that is changed later', () => {
    expectJs(`
      const sizes = [1, 2], rows = [];
      for (let i = 0; i < 3; i++) rows.push(sizes);
      export const trim = () => rows[0].pop();
      export const build = () => tf.tensor1d(sizes).reshape([1]);
    `);
  });

  it('is kept when it is only added to a tensor', () => {
    expectJs(`
      const means = [1, 2, 3];
      export const centre = (image) => image.add(means);
      export function build() {
        tf.tensor1d(means); // shape: [3]
      }
    `);
  });

  it('is given up when its loop stores it in a variable that is changed later', () => {
    expectJs(`
      const sizes = [1, 2];
      let rows;
      for (let i = 0; i < 3; i++) rows = new Array(2).fill(sizes);
      rows[0].pop();
      export const build = () => tf.tensor1d(sizes).reshape([1]);
    `);
  });
});

describe('a value that a function stores outside itself', () => {
  it('is given up once code that could change it may have run', () => {
    expectJs(`
      let samples;
      export function record(sample) { samples.push(sample); }
      export async function train(done) {
        samples = [0];
        tf.zeros([samples.length]); // shape: [1]
        await done;
        tf.zeros([samples.length]); // shape: [?]
      }
    `);
  });

  it('is given up in a field too', () => {
    expectJs(`
      export class Recorder {
        record(sample) { this.samples.push(sample); }
        async train(done) {
          this.samples = [0];
          await done;
          tf.zeros([this.samples.length]); // shape: [?]
        }
      }
    `);
  });

  it('is kept if it is a model that other code only returns or shows', () => {
    expectJs(`
      let model;
      export const getModel = () => model;
      export async function main(ready) {
        model = tf.sequential({ layers: [tf.layers.dense({ units: 2, inputShape: [3] })] });
        tfvis.show.modelSummary({ name: 'Model' }, model);
        await ready;
        model.predict(tf.zeros([1, 3])); // shape: [1, 2]
      }
    `);
  });

  it('is kept if only the statements that build it change it', () => {
    expectJs(`
      let model;
      function build() {
        model = tf.sequential();
        model.add(tf.layers.dense({ units: 2, inputShape: [3] }));
      }
      export async function main(ready) {
        build();
        await ready;
        model.predict(tf.zeros([1, 3])); // shape: [1, 2]
      }
    `);
  });
});

it('gives up what is put into an object after a callback that changes it was handed out', () => {
  expectJs(`
    export async function main(socket, done) {
      const state = { rows: [] };
      socket.on('data', (row) => state.rows.push(row));
      state.rows = [0];
      await done;
      tf.zeros([state.rows.length]); // shape: [state.rows.length]
    }
  `);
});

it("gives up the variables that a factory's closures write", () => {
  expectJs(`
    function makeVocabulary() {
      let size = 1;
      return { add: () => size++, size: () => size };
    }
    const vocabulary = makeVocabulary();
    export const learn = () => vocabulary.add();
    export function embed() {
      tf.zeros([vocabulary.size()]); // shape: [size]
    }
  `);
});

it('sees changes made by way of Object.entries', () => {
  expectJs(`
    const layers = { first: { units: 1 } };
    export function widen() { for (const [, layer] of Object.entries(layers)) layer.units++; }
    export const build = () => tf.zeros([layers.first.units]).reshape([2]);
  `);
});

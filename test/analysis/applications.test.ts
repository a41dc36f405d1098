// Mistakes as applications make them: far from the op, and across handlers, helpers and data preparation.
import { it } from 'vitest';
import { expectJs } from './support.js';

const CREATE = `
  function create(inputs) {
    const model = tf.sequential();
    model.add(tf.layers.dense({ units: 1, inputShape: [inputs] }));
    model.compile({ loss: 'meanSquaredError', optimizer: 'sgd' });
    return model;
  }`;

/** Each program gives a model COUNT inputs and then two values: a fault at 3, and none at 2. */
it.for([
  [
    'a module variable that one function sets',
    `let model;
    window.onload = () => { model = create(COUNT); };
    button.onclick = (event) => model.predict(tf.tensor2d([[event.x, event.y]])); FAULT`,
  ],
  [
    'a module variable that two functions set',
    `let model;
    export function init() { model = create(COUNT); }
    export function reset() { model.dispose(); model = create(COUNT); }
    export const guess = () => model.predict(tf.zeros([1, 2])); FAULT`,
  ],
  [
    'a variable that is never declared',
    `function setup() {
      model = create(COUNT);
      model.predict(tf.zeros([1, 2])); FAULT
    }`,
  ],
  [
    'a method of an object literal',
    `const brain = { model: create(COUNT), think(inputs) { return this.model.predict(tf.tensor2d([inputs])); } };
    export const tick = (bird) => brain.think([bird.x, bird.y]); FAULT`,
  ],
  [
    'a model made on first use',
    `let model = null;
    function getModel() { if (!model) model = create(COUNT); return model; }
    export const guess = () => getModel().predict(tf.zeros([1, 2])); FAULT`,
  ],
  [
    'a field of a state object',
    `const state = { model: null, count: 0 };
    export function init() { state.model = create(COUNT); }
    export function guess() { state.count++; state.model.predict(tf.zeros([1, 2])); } FAULT`,
  ],
  [
    'a request handler',
    `const model = create(COUNT);
    app.post('/', ({ body: { a, b } }, response) => response.json(model.predict(tf.tensor2d([[a, b]])).arraySync())); FAULT`,
  ],
  [
    'the callback after training',
    `const model = create(COUNT);
    model.fit(tf.zeros([5, COUNT]), tf.zeros([5, 1])).then(() => model.predict(tf.zeros([1, 2]))); FAULT`,
  ],
  [
    'fetched records',
    `const load = async () => (await (await fetch('cars.json')).json()).map((car) => ({ hp: car.a, kg: car.b }));
    const toInputs = (cars) => tf.tidy(() => tf.tensor2d(cars.map((car) => [car.hp, car.kg]), [cars.length, 2]));
    const train = (model, inputs) => model.fit(inputs, tf.zeros([inputs.shape[0], 1]));
    document.addEventListener('DOMContentLoaded', async () => train(create(COUNT), toInputs(await load()))); FAULT`,
  ],
  [
    'rows pushed by forEach',
    `export function guess(records) {
      const rows = [];
      records.forEach((record) => rows.push([record.a / 255, record.b / 255]));
      create(COUNT).predict(tf.tensor2d(rows)); FAULT
    }`,
  ],
  [
    'a bag of words',
    `const WORDS = ['yes', 'no'];
    export function guess(text) {
      const bag = new Array(WORDS.length).fill(0);
      for (const word of text.split(' ')) if (WORDS.includes(word)) bag[WORDS.indexOf(word)] = 1;
      create(COUNT).predict(tf.tensor2d([bag])); FAULT
    }`,
  ],
  [
    'an animation loop',
    `class Agent {
      constructor(inputs) { this.model = create(inputs); }
      act(state) { return this.model.predict(tf.tensor2d([state])); }
    }
    const agent = new Agent(COUNT);
    function frame() { agent.act([bird.y, pipe.x]); requestAnimationFrame(frame); } FAULT`,
  ],
  [
    'a job handed to a function that names no tensor',
    `async function run(job) {
      console.log('starting', job.name);
      const started = Date.now();
      const history = await job.model.fit(job.data.x, job.data.y, { epochs: job.epochs });
      return { history, elapsed: Date.now() - started };
    }
    await run({ name: 'a', model: create(COUNT), data: { x: tf.zeros([5, 2]), y: tf.zeros([5, 1]) } }); FAULT`,
  ],
  [
    'a memoised model',
    `import { useMemo } from 'react';
    export function useGuess() {
      const model = useMemo(() => create(COUNT), []);
      return () => model.predict(tf.zeros([1, 2])); FAULT
    }`,
  ],
])('finds a wrong number of inputs through %s', ([, program]) => {
  expectJs(CREATE + program.replaceAll('COUNT', '3').replace('FAULT', '// error: shape'));
  expectJs(CREATE + program.replaceAll('COUNT', '2').replace('FAULT', ''));
});

it('is quiet once another model may take the place of the one it saw', () => {
  expectJs(`${CREATE}
    let model = create(3);
    export async function load() {
      model = await tf.loadLayersModel('model.json');
    }
    export const guess = () => model.predict(tf.zeros([1, 2]));
  `);
});

it('is quiet on a memoised object, which outlives the call', () => {
  expectJs(`
    import { useMemo } from 'react';
    export function useBoard() {
      const board = useMemo(() => ({ size: 0 }), []);
      board.size++;
      return tf.zeros([board.size]).reshape([2, 2]);
    }
  `);
});

it('is quiet on a cache that grows as a model decodes', () => {
  expectJs(`
    class Attention {
      keys = undefined;
      forward(x) {
        const past = this.keys?.shape[1] ?? 0;
        const steps = x.shape[1];
        this.keys = this.keys ? tf.concat([this.keys, x], 1) : x;
        const scores = x.matMul(this.keys, false, true).mul(tf.ones([1, steps, past + steps]));
        return scores.softmax().matMul(this.keys);
      }
    }
    const layers = Array.from({ length: 40 }, () => new Attention());
    let x = tf.zeros([1, 5, 8]);
    for (let step = 0; step < 50; step++) {
      for (const layer of layers) x = layer.forward(x);
      x = x.slice([0, x.shape[1] - 1, 0], [1, 1, 8]);
    }
  `);
});

import { describe, it } from 'vitest';
import { expectJs } from './support.js';

const STATE = 'let size = 3; const config = { size: 3, inner: { size: 3 } }; const list = [1, 2, 3];';
const ALL_SIZES = 'tf.zeros([size, config.size, config.inner.size, list.length]); // shape: [3, 3, 3, 3]';

const CHANGES = [
  ['config.size', 'outside(config);'],
  ['config.size', 'outside.config = config;'],
  ['config.size', 'outside({ wrapped: [config] });'],
  ['config.size', 'new outside.Panel(config);'],
  ['config.size', 'outside(() => config);'],
  ['config.size', "Reflect.set(config, 'size', 4);"],
  ['config.size', "Object.defineProperty(config, 'size', { value: 4 });"],
  ['config.size', 'for (const key in outside) config[key] = outside[key];'],
  ['config.inner.size', 'outside({ ...config });'],
  ['config.inner.size', 'outside(() => { const { inner } = config; inner.size = 4; });'],
  ['list.length', 'outside(list);'],
  ['list.length', 'outside.forEach((item) => list.push(item));'],
  ['list.length', 'outside(() => { list[3] = 4; });'],
  ['size', 'outside(() => size++);'],
  ['size', 'outside({ onEnd() { size = 4; } });'],
  ['size', "'a'.replace(/a/, () => size++);"],
];

const READS = [
  'outside(size, config.size, list.length);',
  'console.log(config, list, JSON.stringify(config));',
  'outside([...list]); outside(list.slice());',
  'outside(() => size + config.inner.size + list[0]);',
  'tf.tensor(list);',
];

describe('within a function', () => {
  it.for(CHANGES)('%s is unknown after %s', ([size, change]) => {
    expectJs(`export function f(outside) { ${STATE} ${change} tf.zeros([${size}]).reshape([2, 2]); }`);
  });

  it.for(READS)('nothing is lost by %s', (read) => {
    expectJs(`export function f(outside) { ${STATE} ${read} ${ALL_SIZES}\n}`);
  });
});

describe('from another function', () => {
  const program = (other, use) =>
    `${STATE} export function other(outside) { ${other} } export function f() { ${use}\n}`;

  it.for(CHANGES)('%s is unknown beside %s', ([size, change]) => {
    expectJs(program(change, `tf.zeros([${size}]).reshape([2, 2]);`));
  });

  it.for(READS)('nothing is lost by %s', (read) => {
    expectJs(program(read, ALL_SIZES));
  });
});

it('allows that unknown code keeps an object and changes it later', () => {
  expectJs(`
    export function f(outside) {
      const config = { size: 4 };
      outside.keep(config);
      config.size = 3;
      outside.update();
      tf.zeros([config.size]).reshape([2, 2]);
    }
  `);
});

it('keeps the shape of a tensor that cannot change', () => {
  expectJs(`
    export function f(outside) {
      const x = tf.zeros([3]);
      outside(x);
      x; // shape: [3]
    }
  `);
});

it('loses a list that Object.assign puts into another object', () => {
  expectJs(`
    const list = [1, 2, 3];
    export const share = (outside) => void Object.assign(outside, { list });
    export const square = () => tf.tensor(list, [2, 2]);
  `);
});

it('allows that another script changes a number that is never declared', () => {
  expectJs(`
    size = 3;
    resize();
    tf.zeros([size]).reshape([2, 2]);
  `);
});

it('gives up a list that is joined with one that has escaped', () => {
  expectJs(`
    export function main(flag, host) {
      const sizes = [2, 3], other = [];
      host.keep(other);
      (flag ? other : sizes).reverse();
      tf.zeros(sizes).matMul(tf.zeros([2, 1]));
    }
  `);
});

it('gives up an object that may be assigned unknown fields', () => {
  expectJs(`
    export function main(flag, host) {
      const config = { size: 3 };
      Object.assign(flag ? config : { size: 3 }, host.options);
      tf.zeros([config.size]).reshape([2, 2]);
    }
  `);
});

it('lets a handler in JSX run at any time', () => {
  expectJs(
    `
    export async function main(render, done) {
      let size = 1;
      render(<button onClick={() => size++} />);
      size = 2;
      await done;
      tf.zeros([size]).reshape([3]);
    }
  `,
    { fileName: 'main.jsx' },
  );
});

import { expect, it } from 'vitest';
import { expectJs } from './support.js';

const repeat = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

const EXPONENTIAL_CALLS = `
  ${repeat(30, (i) => `const f${i} = (y) => f${i + 1}(f${i + 1}(f${i + 1}(y)));`)}
  const f30 = (y) => y.relu();
  x = f0(x);`;

it.for([
  ['an endless loop', 'for (;;) x = x.expandDims(0);'],
  ['a billion iterations', 'for (let i = 0; i < 1e9; i++) x = x.concat(x);'],
  ['nested loops', `${repeat(12, (i) => `for (let i${i} = 0; i${i} < 30; i${i}++)`)} x = x.relu();`],
  ['endless recursion', 'const ping = (y) => pong(y.relu()), pong = (y) => ping(ping(y)); ping(x);'],
  ['exponential calls', EXPONENTIAL_CALLS],
  ['many branches', repeat(300, (i) => `if (flags[${i}]) x = x.concat(tf.zeros([${i}]));`)],
  ['a doubling array', `let xs = [1]; ${repeat(60, () => 'xs = [...xs, ...xs];')} tf.tensor(xs);`],
  ['a huge array', 'tf.tensor(Array.from({ length: 1e9 }, () => new Array(1e9).fill(0)));'],
  ['a growing polynomial', `let n = flags.length; ${repeat(60, () => 'n = n * n + n + 1;')} tf.zeros([n]);`],
  ['a long chain', `x${'.relu()'.repeat(400)};`],
  ['cyclic data', 'const a = { x }, list = [a]; a.self = a; list.push(list); tf.tensor(list); flags.keep(a);'],
  ['an endless generator', 'function* all() { while (true) yield* all(); } tf.stack([...all()]);'],
])('ends on %s, which hides no fault in the next function', ([, trap]) => {
  expectJs(`
    export function trap(flags) {
      let x = tf.zeros([2]);
      ${trap}
    }
    export function next() {
      tf.zeros([3]).reshape([2, 2]); // error: shape
    }
  `);
});

it('says which function ran out of steps, and still checks its own later lines', () => {
  const { interruptions } = expectJs(`
    export function trap() {
      let x = tf.zeros([2]);
      ${EXPONENTIAL_CALLS}
      tf.zeros([3]).reshape([2, 2]); // error: shape
    }
    export const fine = () => tf.zeros([2]);
  `);
  const names = interruptions.map(({ node }) => node.name?.text);
  expect(names).toContain('trap');
  expect(interruptions.some(({ node }) => node.getText().startsWith('() =>'))).toBe(false);
});

it('forgets what a call that it could not afford would have changed', () => {
  expectJs(`
    export function trap() {
      let x = tf.zeros([2]);
      let size = 3;
      const grow = () => size++;
      ${EXPONENTIAL_CALLS}
      grow();
      tf.zeros([size]).reshape([2, 2]);
    }
  `);
});

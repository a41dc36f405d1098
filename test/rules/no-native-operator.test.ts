import { describe, expect, it } from 'vitest';
import { changedLines, expectReported, fixed, JAX, lint, run, RUNTIME, suggested, TF } from '../support/lint.js';

const js = { fileName: 'main.js' };
const program = (body: string) => `${TF}const a = tf.tensor1d([2, 4]), b = tf.tensor1d([1, 2]);\n${body}`;

describe('arithmetic that is used as a tensor', () => {
  it.each([
    ['a + b', 'a.add(b)', [3, 6]],
    ['a ** 2', 'a.pow(2)', [4, 16]],
    ['-a', 'a.neg()', [-2, -4]],
    ['3 * a', 'a.mul(3)', [6, 12]],
    ['1 - a', 'tf.sub(1, a)', [-1, -3]],
    ['8 / a', 'tf.div(8, a)', [4, 2]],
    ['a * b - b / 2', 'a.mul(b).sub(b.div(2))', [1.5, 7]],
    ['await a / b', '(await a).div(b)', [2, 2]],
    ['a /* left */ - b', 'a.sub(b /* left */)', [1, 2]],
  ])('fixes %s', async (before, after, values) => {
    const use = (expression: string) => program(`const y = ${expression};\nconsole.log(y.arraySync());`);
    expect(fixed(use(before), js)).toBe(use(after));
    expect(await run(use(after))).toEqual([values]);
  });

  it.each([
    ['let y = a; y *= b; y.print();', 'let y = a; y = y.mul(b); y.print();'],
    [
      'let y = a; for (const _ of [1, 2]) { y.print(); y += 1; }',
      'let y = a; for (const _ of [1, 2]) { y.print(); y = y.add(1); }',
    ],
    ['tf.concat([a * 2, b]);', 'tf.concat([a.mul(2), b]);'],
    ['const show = (t) => t.print(); show(-a);', 'const show = (t) => t.print(); show(a.neg());'],
    ['(a * 2).print();', 'a.mul(2).print();'],
    ['tf.relu(a - b);', 'tf.relu(a.sub(b));'],
    ['b.mul(a / 2);', 'b.mul(a.div(2));'],
    ['tf.tidy(() => a * b).print();', 'tf.tidy(() => a.mul(b)).print();'],
    ['function half() { return a / 2; } half().sum();', 'function half() { return a.div(2); } half().sum();'],
  ])('follows the result in %s', (before, after) => {
    expect(fixed(program(before), js)).toBe(program(after));
  });

  it('repairs an operator and then the ranks that it uncovers', async () => {
    const code = `${RUNTIME}const x = Tensor.ones([1, 2]), w = Tensor.ones([2, 3]), b = Tensor.from([1, 2, 3]);
      console.log(await (x.matmul(w) + b).toArray());`;
    const output = fixed(code, js);
    expect(output).toContain('x.matmul(w).add(b.unsqueeze())');
    expect(await run(output)).toEqual([[[3, 4, 5]]]);
  });

  it('subtracts from a number on the runtime', async () => {
    const output = fixed(`${RUNTIME}const y = 1 - Tensor.from([1, 3]);\nconsole.log(await y.toArray());`, js);
    expect(await run(output)).toEqual([[0, -2]]);
  });

  it('keeps a jax-js array alive that is read again', async () => {
    const code = `${JAX}const x = np.array([2, 3]), z = np.array([1, 1]);\nconst y = x * x;\nconst w = y + z;\nconsole.log(w.js(), z.js());`;
    const output = fixed(code, js);
    expect(changedLines(code, output)).toEqual(['const y = x.ref.mul(x);', 'const w = y.add(z.ref);']);
    expect(await run(output)).toEqual([
      [5, 10],
      [1, 1],
    ]);
  });
});

describe('suggestions', () => {
  it.each([
    ['console.log(a.sum() / 2);', 'console.log(a.sum().div(2));'],
    ['(a.sum() * 100).toFixed(1);', 'a.sum().mul(100).toFixed(1);'],
    ['tf.scalar(a.sum() * 2);', 'tf.scalar(a.sum().mul(2));'],
    ['if (a.sum() < 2) a.print();', 'if (a.sum().dataSync()[0] < 2) a.print();'],
    ['(1 > a).print();', 'a.less(1).print();'],
    ['console.log(a.data()[0]);', 'console.log((await a.data())[0]);'],
  ])('are all that %s gets', (before, after) => {
    expect(suggested(program(before), js)).toEqual([after]);
  });

  it('give no mask to a condition, which would always hold', () => {
    expect(suggested(program('if (a < b) a.print();'), js)).toEqual([]);
  });

  it('do not await in a function that is not async', () => {
    expect(suggested(program('export const first = () => a.data()[0];'), js)).toEqual([]);
  });

  it('do not evaluate an assignment target twice', () => {
    const code = program('const list = [a]; let i = 0;\nlist[i++] += b;');
    expect(lint(code, js).flatMap(({ fix, suggestions }) => fix ?? suggestions)).toEqual([]);
  });
});

it('underlines the operator', () => {
  expect(lint(program('console.log(a * 2);'), js)).toMatchObject([
    { underlined: '*', message: 'a is a tensor, so * gives NaN. Use mul().' },
  ]);
});

it('leaves logging, identity and numbers alone', () => {
  expectReported(
    program(`console.log('a: ' + a, a + ' and ' + b, \`\${a}\`, a === b, a.size * 2, a.dataSync()[0] + 1);
      export const describe = (label) => label + a;
      console.log(a[0]); // reported`),
    js,
  );
});

it('allows arithmetic on a jax-js scalar', () => {
  expectReported(`${JAX}np.ones([2]).sum() * 2;\nnp.ones([2]) * 2; // reported`, js);
});

it('repairs an operator on the tensors of a global that no import explains', () => {
  const messages = lint('const half = (tf.ones([2]) / 2).mean();', { fileName: 'main.js' });
  const texts = messages.flatMap(({ fix, suggestions }) => [fix?.text, ...suggestions.map(({ output }) => output)]);
  expect(texts.join()).toContain('div(');
});

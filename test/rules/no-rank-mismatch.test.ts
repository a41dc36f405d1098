import { describe, expect, it } from 'vitest';
import {
  changedLines,
  expectReported,
  fixed,
  JAX,
  lint,
  run,
  RUNTIME,
  suggested,
  TF,
  typeErrors,
} from '../support/lint.js';

const forbid = { rules: { 'tensor/no-rank-mismatch': ['error', { promotion: 'forbid' }] } } as const;

const program = (a: number[], b: number[], expression: string) =>
  `${RUNTIME}const a = Tensor.ones([${a}]);\nconst b = Tensor.ones([${b}]);\nconsole.log(\n${expression}\n.shape);`;

describe('on the runtime', () => {
  it('underlines the method, and gives both shapes with their lines', () => {
    const [message, ...others] = lint(program([4, 3], [3], 'a.relu().add(b).relu().add(b.unsqueeze())'));
    expect(others).toEqual([]);
    expect(message).toMatchObject({ ruleId: 'tensor/no-rank-mismatch', underlined: 'add' });
    expect(message.message).toMatch(/\[4, 3\].*b is \[3\] \(line 3\).*make b \[1, 3\]\.$/);
  });

  it.each([
    [[4, 3], [3], 'a.add(b)', 'a.add(b.unsqueeze())', [4, 3]],
    [[4, 3], [3], 'b.mul(a)', 'b.unsqueeze().mul(a)', [4, 3]],
    [[1, 3], [3], 'a.add(b)', 'a.add(b.unsqueeze())', [1, 3]],
    [[3, 3], [3], 'a.matmul(a).add(b)', 'a.matmul(a).add(b.unsqueeze())', [3, 3]],
    [[4, 1], [1], 'a.div(b)', 'a.div(b.unsqueeze())', [4, 1]],
    [[2, 4, 3], [3], 'a.sub(b)', 'a.sub(b.unsqueezeTo(3))', [2, 4, 3]],
    [[2, 4, 3], [3, 5], 'a.matmul(b)', 'a.matmul(b.unsqueeze())', [2, 4, 5]],
    [[3], [3, 5], 'a.matmul(b)', 'a.unsqueeze().matmul(b)', [1, 5]],
    [[4, 3], [3], 'a.add(Date.now() ? b : b)', 'a.add((Date.now() ? b : b).unsqueeze())', [4, 3]],
    [[4, 3], [3], 'a.add(await Promise.resolve(b))', 'a.add((await Promise.resolve(b)).unsqueeze())', [4, 3]],
  ])('fixes %j with %j in %s', async (a, b, before, after, shape) => {
    const output = fixed(program(a, b, before));
    expect(output).toBe(program(a, b, after));
    expect(typeErrors(output)).toEqual([]);
    expect(await run(output)).toEqual([shape]);
  });

  it.each([
    ['leading cannot fit', [4, 3], [4], 'a.div(b)', ['a.div(b.unsqueeze(1))']],
    ['trailing fits too', [3, 3], [3], 'a.div(b)', ['a.div(b.unsqueeze())', 'a.div(b.unsqueeze(1))']],
    ['both would stretch', [4, 1], [4], 'a.sub(b)', ['a.sub(b.unsqueeze(1))', 'a.sub(b.unsqueeze())']],
    ['only an outer product fits', [4, 1], [5], 'a.sub(b)', ['a.sub(b.unsqueeze())']],
    ['channels are in the middle', [2, 3, 4, 5], [3], 'a.mul(b)', ['a.mul(b.unsqueeze().unsqueeze(2).unsqueeze(2))']],
    ['a mask skips an axis', [2, 3, 4], [2, 4], 'a.mul(b)', ['a.mul(b.unsqueeze(1))']],
    [
      'a product is scaled',
      [3, 3],
      [3],
      'a.matmul(a).mul(b)',
      ['a.matmul(a).mul(b.unsqueeze())', 'a.matmul(a).mul(b.unsqueeze(1))'],
    ],
    [
      'a batch fits twice',
      [2, 2, 4, 3],
      [2, 3, 5],
      'a.matmul(b)',
      ['a.matmul(b.unsqueeze())', 'a.matmul(b.unsqueeze(1))'],
    ],
    ['nothing fits', [4, 3], [5], 'a.sub(b)', []],
    ['a vector is on the right of a product', [4, 3], [3], 'a.matmul(b)', ['a.matmul(b.unsqueeze(1))']],
  ])('only suggests where %s', async (_, a, b, expression, repairs) => {
    expect(suggested(program(a, b, expression))).toEqual(repairs);
    for (const repair of repairs) expect(await run(program(a, b, repair))).toHaveLength(1);
  });

  it('names every placement where sizes are unknown, and fixes none', () => {
    const code = `${RUNTIME}export function f(images: Tensor<3>, scale: Tensor<1>) {
      const [C] = scale.shape;
      return images.mul(scale);
    }`;
    expect(suggested(code)).toHaveLength(3);
    expect(lint(code)[0].message).toContain('make scale [1, 1, C], [1, C, 1] or [C, 1, 1], whichever is meant.');
  });

  it("does not edit a function for one caller's arguments", () => {
    const code = `${RUNTIME}const add = (a: Tensor, b: Tensor) => a.add(b);
      add(Tensor.ones([4, 3]), Tensor.ones([3])); // reported`;
    expect(expectReported(code)[0].message).toContain('main.ts:2');
    expect(fixed(code)).toBe(code);
  });

  it('does not fix a place that also runs with equal ranks', () => {
    const code = `${RUNTIME}for (const b of [Tensor.ones([1, 3]), Tensor.ones([3])]) Tensor.ones([4, 3]).add(b);`;
    expect(fixed(code)).toBe(code);
  });

  it('accepts numbers, equal ranks and unknown values', () => {
    expectReported(`${RUNTIME}export function f(a: Tensor<2>, b: Tensor<2>, c: Tensor, d: any) {
      return [a.add(1), a.add(b), a.add(c), a.add(d)];
    }`);
  });
});

describe('promotion', () => {
  const tidy = (expression: string) => `${TF}const a = tf.ones([4, 3]), b = tf.range(0, 3);
    console.log(tf.tidy(() =>\n${expression}\n).arraySync());`;

  it('is allowed by default', () => {
    expect(lint(tidy('a.add(b)'))).toEqual([]);
  });

  it.each([
    ['a.add(b)', 'a.add(b.expandDims(0))'],
    ['tf.mul(b, a)', 'tf.mul(b.expandDims(0), a)'],
    ['a.div([1, 2, 3])', 'a.div([[1, 2, 3]])'],
    ['tf.ones([2, 5, 4]).matMul(a)', 'tf.ones([2, 5, 4]).matMul(a.expandDims(0))'],
  ])('is made explicit in %s, with the same values', async (before, after) => {
    expect(fixed(tidy(before), forbid)).toBe(tidy(after));
    expect(await run(tidy(after))).toEqual(await run(tidy(before)));
  });

  it('is reported, with no repair, where an operand has more axes but not a known number', () => {
    const code = `${TF}export const dense = (x: tf.Tensor) => x.matMul(tf.ones([4, 3])).add(tf.ones([3]));`;
    expect(lint(code, forbid)).toMatchObject([{ underlined: 'add', suggestions: [] }]);
    expect(fixed(code, forbid)).toBe(code);
  });

  it('spares numbers and scalars', () => {
    expect(lint(tidy('a.add(1).div(a.max())'), forbid)).toEqual([]);
  });

  it('only suggests a new TensorFlow.js tensor outside tidy', () => {
    expect(suggested(`${TF}const b = tf.ones([3]);\ntf.ones([4, 3]).add(b);`, forbid)).toEqual([
      'tf.ones([4, 3]).add(b.expandDims(0));',
    ]);
  });

  it('wraps a jax-js operand in place, so that it is still moved once', async () => {
    const code = `${JAX}const b = np.array([1, 2, 3]);\nconsole.log(np.ones([2, 3]).add(b.ref).js(), b.js());`;
    const output = fixed(code, forbid);
    expect(changedLines(code, output)).toEqual([
      'console.log(np.ones([2, 3]).add(np.expandDims(b.ref, 0)).js(), b.js());',
    ]);
    expect(await run(output)).toEqual(await run(code));
  });

  it('does not use a shadowed np', async () => {
    const code = `${JAX}const a = np.ones([2, 3]), b = np.ones([3]);\n{ const np = 0; console.log(a.add(b).js(), np); }`;
    expect(await run(fixed(code, forbid))).toEqual(await run(code));
  });
});

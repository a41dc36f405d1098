import { expect, it } from 'vitest';
import { fixed, lint, run, RUNTIME, suggested, TF, typeErrors } from '../support/lint.js';

const program = (
  expression: string,
) => `${RUNTIME}const x = Tensor.from([0.5, 2]), keep = Tensor.from([true, false]), n = Tensor.arange(0, 2);
  console.log(await\n${expression}\n.toArray());`;

it.each([
  ['x.mul(keep)', 'x.mul(keep.float())', [0.5, 0]],
  ['keep.mul(x)', 'keep.float().mul(x)', [0.5, 0]],
  ['n.add(keep)', 'n.add(keep.int())', [1, 1]],
])('fixes %s, which loses nothing', async (before, after, values) => {
  expect(lint(program(before))).toMatchObject([{ ruleId: 'tensor/no-dtype-mismatch' }]);
  expect(fixed(program(before))).toBe(program(after));
  expect(typeErrors(program(after))).toEqual([]);
  expect(await run(program(after))).toEqual([values]);
});

it('only suggests a cast that may change a value', () => {
  expect(suggested(program('x.mul(n)'))).toContain('x.mul(n.float())');
});

it("writes a cast with the file's quotes", () => {
  const code = `${TF.replaceAll("'", '"')}tf.gather(tf.ones([3]), tf.tensor1d([0]));`;
  expect(suggested(code).join()).not.toContain("'");
});

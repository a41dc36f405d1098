import { expect, it } from 'vitest';
import { expectReported, lint } from '../support/lint.js';

const rules = { 'tensor/no-dim-confusion': 'warn' } as const;
const code = `import { Tensor, assertShape } from 'eslint-plugin-tensor/runtime';
  export function product(x: Tensor<2>) {
    const [batch, width] = assertShape(x, ['_', '_']);
    return x.matmul(x); // reported
  }
  export function sum(x: Tensor<2>) {
    const [batch, time] = assertShape(x, ['_', '_']);
    return x.add(x.transpose()); // reported
  }
  export function tied(x: Tensor<2>, w: Tensor<2>, b: Tensor<2>) {
    const [, width] = assertShape(x, ['_', '_']);
    const [, out] = assertShape(w, [width, '_']);
    assertShape(b, [1, out]);
    return x.matmul(w).add(b);
  }
  export function unasserted(x: Tensor<2>, y: Tensor<2>) {
    assertShape(x, ['_', '_']);
    return x.add(y).matmul(y);
  }`;

it('reports two separately asserted sizes that must be equal', () => {
  const messages = expectReported(code, { rules });
  expect(messages.map(({ message }) => message)).toEqual([
    expect.stringMatching(/width.*batch|batch.*width/),
    expect.stringMatching(/^add works only if time \(asserted on line 7\) equals batch/),
  ]);
});

it('is not recommended', () => {
  expect(lint(code)).toEqual([]);
});

import { expect, it } from 'vitest';
import { expectReported, RUNTIME } from '../support/lint.js';

it('reports an axis or permutation that the tensor lacks', () => {
  const messages = expectReported(`${RUNTIME}const x = Tensor.ones([2, 3]);
    export const fine = (any: Tensor, axis: number) => [x.sumDim(-2), x.sumDim(axis), any.sumDim(3)];
    export const high = () => x.sumDim(2); // reported
    export const low = () => x.softmax(-3); // reported
    export const repeated = () => x.permute([0, 0]); // reported`);
  expect(messages.map(({ ruleId, underlined }) => `${ruleId} ${underlined}`)).toEqual(
    ['sumDim', 'softmax', 'permute'].map((name) => `tensor/no-invalid-axis ${name}`),
  );
});

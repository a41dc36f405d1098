import { inspect } from 'node:util';
import { expect, it } from 'vitest';
import { Tensor } from '../../src/runtime/index.js';

it.for([
  [Tensor.from([0.1, 1 / 3, NaN, -Infinity, 1e-30]), 'float32 [5] on cpu: 0.1, 0.33333334, NaN, -Infinity, 1e-30'],
  [Tensor.arange(0, 6).reshape([2, 3]).transpose().narrow(0, 1, 2), 'int32 [2, 2] on cpu: 1, 4, 2, 5'],
  [Tensor.ones(1).expand([2 ** 15, 2 ** 15]), 'float32 [32768, 32768] on cpu: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, ...'],
  [Tensor.from(true), 'bool [] on cpu: true'],
  [Tensor.zeros([0, 3]), 'float32 [0, 3] on cpu'],
])('shows %s', ([tensor, text]) => {
  expect([String(tensor), inspect([tensor], { breakLength: Infinity })]).toEqual([
    `Tensor(${text})`,
    `[ Tensor(${text}) ]`,
  ]);
});

it('shows that a tensor is disposed', () => {
  const tensor = Tensor.ones(2);
  tensor.dispose();
  expect(inspect(tensor)).toBe('Tensor(float32 [2] on cpu, disposed)');
});

import recorded from '../../../fixtures/vectors/pytorch.json' with { type: 'json' };
import * as runtime from '../../../src/runtime/index.js';
import { expectFailure, expectSame, expectValues } from './expect.js';

const { Tensor, ShapeError } = runtime;

function run({ op, call, inputs, args }, device) {
  const [first, ...rest] = inputs.map(({ data, shape, dtype }) => Tensor.fromVec(data, shape, { dtype, device }));
  if (call === 'method') return first[op](...rest, ...args);
  return call === 'list' ? Tensor[op]([first, ...rest], ...args) : runtime[op](first, ...rest, ...args);
}

export const pytorch = {
  async 'gives the results that PyTorch gives'(device) {
    for (const vector of recorded.vectors.filter(({ expect }) => expect !== 'throws')) {
      const { dtype, shape, data } = vector.expect;
      const result = run(vector, device);
      expectSame([result.dtype, result.shape, result.device === device], [dtype, shape, true], vector.op);
      await expectValues(result, data, { relative: 2e-5, absolute: 2e-5, what: vector.op });
    }
  },

  async 'refuses what PyTorch refuses'(device) {
    for (const vector of recorded.vectors.filter(({ expect }) => expect === 'throws')) {
      await expectFailure(() => run(vector, device), ShapeError, new RegExp(`^${vector.op}: `));
    }
  },
};

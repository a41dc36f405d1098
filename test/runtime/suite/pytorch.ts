import layers from '../../../fixtures/vectors/pytorch-layers.json' with { type: 'json' };
import basics from '../../../fixtures/vectors/pytorch.json' with { type: 'json' };
import * as runtime from '../../../src/runtime/index.js';
import { expectFailure, expectSame, expectValues } from './expect.js';

const { Tensor, ShapeError } = runtime;

const VECTORS = [...basics.vectors, ...layers.vectors];

function run({ op, call, inputs, args: given, part }, device) {
  const build = ({ data, shape, dtype }) => Tensor.fromVec(data, shape, { dtype, device });
  const [first, ...rest] = inputs.map(build);
  const args = given.map((arg) => (arg?.mask ? { ...arg, mask: build(arg.mask) } : arg));
  if (call === 'list') return Tensor[op]([first, ...rest], ...args);
  const result = call === 'method' ? first[op](...rest, ...args) : runtime[op](first, ...rest, ...args);
  return part ? result[part] : result;
}

export const pytorch = {
  async 'gives the results that PyTorch gives'(device) {
    for (const vector of VECTORS.filter(({ expect }) => expect !== 'throws')) {
      const { dtype, shape, data } = vector.expect;
      const result = run(vector, device);
      expectSame([result.dtype, result.shape, result.device === device], [dtype, shape, true], vector.op);
      await expectValues(result, data, { relative: 2e-5, absolute: 2e-5, what: vector.op });
    }
  },

  async 'refuses what PyTorch refuses'(device) {
    for (const vector of VECTORS.filter(({ expect }) => expect === 'throws')) {
      await expectFailure(() => run(vector, device), ShapeError, new RegExp(`^${vector.op}: `));
    }
  },
};

import { type Arg, type Call, op, type Op, type Table, type TensorShape } from '../../analysis/index.js';
import { construct } from '../onnxruntime/construct.js';
import { readDims } from '../onnxruntime/dims.js';
import { requireTensor } from './operands.js';

const FILL_DTYPES: Partial<Record<Arg['kind'], string>> = { number: 'float32', bigint: 'int64', boolean: 'bool' };

type ShapeReader = (call: Call, source: Arg) => TensorShape | undefined;

const given: ShapeReader = (call, dims) => call.attempt(() => readDims(call, dims));

const like: ShapeReader = (call, tensor) => {
  requireTensor(call, tensor);
  return call.attempt(() => tensor.anyShape());
};

/** Without a `dtype`, the fill value chooses it. */
function filled(read: ShapeReader, dtype?: string): Op {
  return op((call, source, value) => {
    if (!dtype && (value.kind === 'missing' || value.kind === 'string' || value.kind === 'tensor')) {
      call.fail('dtype', 'needs a number, a bigint or a boolean to fill with', { operands: [] });
    }
    return call.tensor(read(call, source), dtype ?? FILL_DTYPES[value.kind]);
  });
}

export const creation: Table = {
  Tensor: op(
    (call, first, second, third) => {
      if (first.library?.id !== 'onnxruntime') return construct(call, first, second, third);
      const wrapper = call.tensor(first.anyShape(), first.dtype);
      // The two share their dims, so the wrapper can change the shape of what it wraps.
      call.reshapeInPlace(first, undefined);
      return wrapper;
    },
    { mutates: true },
  ),
  full: filled(given),
  full_like: filled(like),
  ones: filled(given, 'int64'),
  ones_like: filled(like, 'int64'),
  zeros: filled(given, 'int64'),
  zeros_like: filled(like, 'int64'),
  rand: filled(given, 'float32'),
  randn: filled(given, 'float32'),
};

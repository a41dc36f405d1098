import { type Arg, type Call, isOpen, op, type Op, type Ops, type Value } from '../../analysis/index.js';
import { freshSize, product, requireCount, type Size } from '../../shape/index.js';
import { absent } from '../common/absent.js';
import { readDims } from './dims.js';
import { isPacked, scalarOf, STORAGE } from './dtypes.js';

// What is here holds for the tensors of Transformers.js too, which wrap those of ONNX Runtime.

/** The number of values in a tensor. */
export function countOf(tensor: Arg): Size {
  const shape = tensor.anyShape();
  return isOpen(shape) ? freshSize() : product(shape);
}

export function dataOf(call: Call, tensor: Arg): Value {
  const { dtype } = tensor;
  // The class of float16 data depends on the JavaScript engine.
  const arrayType = dtype === undefined || dtype === 'float16' ? undefined : STORAGE[dtype]?.[0];
  return call.array(isPacked(dtype) ? freshSize() : countOf(tensor), scalarOf(call, dtype), arrayType ?? null);
}

export const dispose: Op = op(() => undefined, { role: 'inert', fallback: 'unknown' });

export const properties: Ops = {
  dims: op((call, x) => call.shapeArray(x), { fallback: 'unknown' }),
  type: op((_call, x) => x.dtype ?? { kind: 'string' }),
  size: op((_call, x) => countOf(x), { fallback: 'unknown' }),
  data: op(dataOf, { fallback: 'unknown' }),
  shape: absent('dims'),
  dtype: absent('type'),
  rank: absent('dims.length'),
  length: absent('size'),
};

export function forgetShape(call: Call): Value {
  const tensor = call.args[0]!;
  call.reshapeInPlace(tensor, undefined);
  return tensor.value;
}

/** @param replacesData This version lets `data` be assigned too, so the two need not agree in between. */
export function setDims(replacesData: (call: Call) => boolean): Op {
  return op(
    (call, x, dims) => {
      const shape = readDims(call, dims);
      if (!replacesData(call)) {
        const advice = `${call.library.title} does not check this, so later reads would fail silently.`;
        call.amend(
          () => requireCount(countOf(x), shape),
          () => ({ operands: [], advice }),
        );
      }
      call.reshapeInPlace(x, shape);
      return undefined;
    },
    { fallback: forgetShape, mutates: true },
  );
}

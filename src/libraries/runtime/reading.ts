import { type Arg, type Call, isOpen, type Literal, type Op, op, type Ops, type Value } from '../../analysis/index.js';
import { freshNumber, freshSize, product, type Size } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { dtypeOf } from './operands.js';

const VECTOR_TYPES = { float32: 'Float32Array', int32: 'Int32Array', bool: 'Uint8Array' };

function countOf(x: Arg): Size {
  const shape = x.anyShape();
  return isOpen(shape) ? freshSize() : product(shape);
}

function isNumeric({ dtype }: Arg): boolean {
  return dtype === 'float32' || dtype === 'int32';
}

/** `read` gives undefined where it cannot tell what kind of values come back. */
function readBack(read: (call: Call, x: Arg) => Value | Literal): Op {
  const opaque = (call: Call): Value => call.unknown('it holds the values of a tensor');
  return op((call, x) => call.promise(read(call, x) ?? opaque(call)), {
    role: 'read-back',
    fallback: (call) => call.promise(opaque(call)),
  });
}

export const reading: Ops = {
  toVec: readBack((call, x) => {
    const dtype = dtypeOf(x);
    return dtype && call.array(countOf(x), undefined, VECTOR_TYPES[dtype]);
  }),
  toArray: readBack((call, x) => (isNumeric(x) ? call.nested(x.anyShape()) : undefined)),
  toScalar: readBack((call, x) => {
    strict.requireSingleValue(x.shape(), call.facts);
    return isNumeric(x) ? freshNumber() : undefined;
  }),
  to: op((call, x) => call.promise(x.value)),
  toString: op((call) => call.unknown('it describes a tensor'), { role: 'inert' }),
  dispose: op(() => undefined, { role: 'inert' }),
};

export const properties: Ops = {
  shape: op((call, x) => call.shapeArray(x)),
  rank: op((call, x) => call.rank(x)),
  size: op((_, x) => countOf(x)),
  dtype: op((call, x) => x.dtype ?? call.unknown(`the dtype of ${x.label} is not known`)),
};

import {
  type Arg,
  type Call,
  type InstanceType,
  isOpen,
  type Model,
  op,
  type Op,
  type Ops,
  type TensorShape,
  type Value,
} from '../../../analysis/index.js';
import {
  atLeast,
  countOfAxes,
  exceeds,
  formatShape,
  formatSize,
  freshSize,
  multiply,
  product,
  requireCount,
  type Size,
} from '../../../shape/index.js';
import { readShape } from '../arguments.js';
import { NO_TENSOR } from '../builders.js';
import { dtypeOption, REAL_DTYPES } from '../dtypes.js';

interface BufferState {
  readonly shape: TensorShape | undefined;
  readonly dtype: string | undefined;
}

const ARRAY_TYPES: Readonly<Record<string, string>> = {
  float32: 'Float32Array',
  complex64: 'Float32Array',
  int32: 'Int32Array',
  bool: 'Uint8Array',
  string: 'Array',
};

function countValues({ shape }: BufferState): Size {
  return !shape || isOpen(shape) ? freshSize() : product(shape);
}

/** The flat values of a tensor or buffer. */
export function flatValues(call: Call, state: BufferState): Value {
  const { dtype } = state;
  const length = multiply(countValues(state), dtype === 'complex64' ? 2 : 1);
  const values = call.array(length, dtype === 'string' ? { kind: 'string' } : undefined, ARRAY_TYPES[dtype ?? '']);
  // The class of the array tells the dtype of a tensor made from it, so it must not default to Array.
  return dtype === undefined && values.kind === 'array' ? { ...values, type: undefined } : values;
}

function checkLocation(call: Call, { shape }: BufferState, location: Arg, writes: boolean): void {
  const indexes = call.attempt(() => location.items());
  if (!shape || isOpen(shape) || !indexes) return;
  const what = `a buffer of shape ${formatShape(shape)}`;
  // No index at all stands for 0, and too few are read as a position in the flat values.
  const count = Math.max(indexes.length, 1);
  if (writes ? count !== shape.length : count > Math.max(shape.length, 1)) {
    const advice = writes ? 'The value comes first, then one index for each axis.' : undefined;
    call.fail('rank', `cannot use ${indexes.length} indexes in ${what}, which has ${countOfAxes(shape.length)}`, {
      advice,
    });
  }
  for (const [axis, size] of shape.slice(0, indexes.length).entries()) {
    const index = indexes[axis]!.kind === 'number' ? indexes[axis]!.size() : undefined;
    // Published code writes at -1 for the last column, which lands on that of the row before.
    const mayWrap = writes && axis > 0;
    if (index !== undefined && ((exceeds(0, index) && !mayWrap) || atLeast(index, size))) {
      const advice = writes ? 'TensorFlow.js does not throw, but writes elsewhere or nowhere.' : undefined;
      call.fail('shape', `cannot use the index ${formatSize(index)} on axis ${axis} of ${what}`, { advice });
    }
  }
}

function member(read: (call: Call, state: BufferState) => ReturnType<Model>): Op {
  const model: Model = (call, self) => read(call, self.state(bufferType) ?? { shape: undefined, dtype: undefined });
  return op(model, { ...NO_TENSOR, variadic: true });
}

const asTensor = (call: Call, { shape, dtype }: BufferState): Value => call.tensor(shape, dtype);

const bufferType: InstanceType<BufferState> = {
  name: 'TensorBuffer',
  methods: {
    set: member((call, state) => void checkLocation(call, state, call.rest(2), true)),
    get: member((call, state) => {
      checkLocation(call, state, call.rest(1), false);
      return call.unknown('it is read from a buffer');
    }),
    toTensor: member(asTensor),
  },
  properties: {
    shape: member((call, state) => call.shapeArray(call.arg(asTensor(call, state)))),
    rank: member((call, state) => call.rank(call.arg(asTensor(call, state)))),
    size: member((_call, state) => countValues(state)),
    dtype: member((call, { dtype }) => dtype ?? call.unknown('the dtype is not known')),
    values: member(flatValues),
  },
};

export const bufferOf = (call: Call, state: BufferState): Value => call.instance(bufferType, state);

const buffer = op((call, sizes, dtypeName, values) => {
  const dtype = dtypeOption(call, dtypeName, 'float32', [...REAL_DTYPES, 'string']);
  const shape = call.attempt(() => readShape(call, sizes));
  if (shape && !isOpen(shape) && values.kind === 'array') requireCount(values.length(), shape, call.facts);
  return bufferOf(call, { shape, dtype });
}, NO_TENSOR);

export const buffers = { buffer, TensorBuffer: buffer } satisfies Ops;

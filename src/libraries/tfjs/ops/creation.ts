import {
  type Arg,
  type Call,
  isOpen,
  type NestedData,
  op,
  type Op,
  type Ops,
  type TensorShape,
  type Value,
} from '../../../analysis/index.js';
import {
  atLeast,
  ceil,
  countOfAxes,
  differs,
  divide,
  formatShape,
  formatSize,
  freshSize,
  product,
  requireCount,
  requireSizes,
  type Shape,
  type Size,
  subtract,
} from '../../../shape/index.js';
import { readShape, readSize, readSizes, sameShape } from '../arguments.js';
import { tensorOf, tensorOp, unchanged } from '../builders.js';
import {
  dtypeOf,
  dtypeOption,
  type DtypeRule,
  madeOfPlainValues,
  numeric,
  REAL_DTYPES,
  requireTensor,
} from '../dtypes.js';

const DATA_DTYPES = [...REAL_DTYPES, 'string'];

function dtypeOfData(call: Call, values: Arg, option: Arg): string | undefined {
  if (values.kind === 'tensor') {
    const advice = 'Use it as it is, or call reshape, cast or clone.';
    call.fail('dtype', `needs plain data, but ${values.label} is already a tensor`, { operands: [], advice });
  }
  // An object may hold a WebGL texture or a WebGPU buffer.
  const isOnDevice =
    values.kind === 'object' && ['texture', 'buffer'].some((key) => values.get(key).kind !== 'missing');
  const inferred = isOnDevice ? 'float32' : dtypeOf(call, values);
  const dtype = dtypeOption(call, option, inferred, DATA_DTYPES);
  if (dtype === 'string' && (inferred === 'float32' || inferred === 'bool') && values.data().leaf) {
    call.fail('dtype', `cannot make strings of ${values.label}, which is ${inferred}`, { operands: [] });
  }
  return dtype;
}

function readData(call: Call, values: Arg, dtype: string | undefined): NestedData | undefined {
  const data = call.attempt(() => values.data());
  // As a string, an array of bytes is one value.
  if (dtype === 'string' && data?.leaf !== 'string' && data?.count !== 0) return undefined;
  if (data?.ragged) {
    const advice = 'TensorFlow.js does not check this: it takes the shape from the first row, and the rest shift.';
    call.fail('shape', `needs rows of equal length, but those of ${values.label} differ`, { operands: [], advice });
  }
  return data;
}

/** Data fills a shape if it is nested as the shape's first axes are, with the rest flat. */
function fitData(call: Call, data: TensorShape, shape: Shape): void {
  if (!isOpen(data)) requireCount(product(data), shape, call.facts);
  const nesting = isOpen(data) ? data.front.slice(0, data.minRank) : data;
  for (const [axis, size] of nesting.entries()) {
    const mayBeFlat = axis === nesting.length - 1 && !(isOpen(data) && differs(size, product(shape.slice(axis))));
    if (!mayBeFlat && differs(size, shape[axis] ?? -1)) {
      const found = isOpen(data)
        ? `has ${formatSize(size)} items on axis ${axis}`
        : `is nested as ${formatShape(data)}`;
      call.fail('shape', `cannot fill ${formatShape(shape)} with data that ${found}`, { operands: [] });
    }
  }
}

/** The shape that `tensor2d` and its kin make. */
function shapeOfRank(call: Call, rank: number, values: Arg, data: TensorShape | undefined, shape: Arg): Shape {
  const depth = data && !isOpen(data) ? data.length : undefined;
  const isTooDeep = data !== undefined && isOpen(data) && data.minRank > rank;
  if (isTooDeep || (depth !== undefined && depth !== rank && (depth !== 1 || shape.kind === 'missing'))) {
    const found = depth === undefined ? 'more' : `${depth}`;
    const advice = depth === 1 ? 'Flat data needs a shape as the second argument.' : undefined;
    const text = `needs data with ${countOfAxes(rank)}, but ${values.label} has ${found}`;
    call.fail('rank', text, { operands: [], advice });
  }
  if (shape.kind === 'missing') {
    return data && !isOpen(data) ? data : Array.from({ length: rank }, (_, axis) => data?.at(axis) ?? freshSize());
  }
  // An unknown argument may be missing, and so may not be what gives the shape.
  if (shape.kind === 'unknown') return Array.from({ length: rank }, () => freshSize());
  const sizes = requireSizes(readSizes(call, shape, rank));
  if (data) fitData(call, data, sizes);
  return sizes;
}

function fromData(call: Call, values: Arg, shape: Arg, option: Arg, rank?: number): Value {
  const dtype = dtypeOfData(call, values, option);
  const data = readData(call, values, dtype)?.shape;
  return tensorOf(call, dtype, () => {
    if (rank !== undefined) return shapeOfRank(call, rank, values, data, shape);
    if (shape.kind === 'missing') return data ?? call.giveUp(`${values.label} is not known`);
    const sizes = readShape(call, shape);
    if (data && !isOpen(sizes)) fitData(call, data, sizes);
    return sizes;
  });
}

const withRank = (rank: number): Op => op((call, values, shape, dtype) => fromData(call, values, shape, dtype, rank));

const tensor1d = op((call, values, dtype) => {
  const result = fromData(call, values, call.arg(undefined), dtype, 1);
  if (values.arrayType === 'Array' && dtype.kind === 'missing') madeOfPlainValues.add(result);
  return result;
});

const scalar = op((call, value, option) => {
  const dtype = dtypeOfData(call, value, option);
  const mayBeEncodedString =
    value.arrayType !== 'Array' && option.kind !== 'missing' && (dtype ?? 'string') === 'string';
  if (value.kind === 'array' && !mayBeEncodedString) {
    call.fail('rank', `needs a single value, but ${value.label} is an array`, { advice: 'Use tensor or tensor1d.' });
  }
  return call.tensor([], dtype);
});

/** An op whose first argument is a shape, and whose argument number `index` is a dtype. */
function filled(index: number, allowed = REAL_DTYPES): Op {
  return tensorOp(
    (call, _shape, second, third, fourth) => dtypeOption(call, [second, third, fourth][index - 1]!, 'float32', allowed),
    readShape,
  );
}

const dtypeOfFill: DtypeRule = (call, _shape, value, dtype) =>
  dtypeOption(call, dtype, dtypeOf(call, value), DATA_DTYPES);

function eye(call: Call, rows: Arg, columns: Arg, batch: Arg): Shape {
  const height = readSize(call, rows, 'its number of rows');
  const width = readSize(call, columns.or(height), 'its number of columns');
  if (batch.kind === 'missing') return [height, width];
  const leading = requireSizes(readSizes(call, batch));
  if (leading.length < 1 || leading.length > 3) call.fail('rank', 'needs a batch shape with 1 to 3 axes');
  return [...leading, height, width];
}

function rangeLength(start: Size, stop: Size, step: Size): Size {
  if (typeof start === 'number' && typeof stop === 'number' && typeof step === 'number') {
    // A step of 1 turns round to count down.
    const isEmpty = (start < stop && step < 0) || (stop < start && step > 1);
    return isEmpty ? 0 : Math.abs(Math.ceil((stop - start) / step));
  }
  const countsUp = typeof step === 'number' && step > 0 && (start === 0 || atLeast(stop, start));
  return countsUp ? ceil(divide(subtract(stop, start), step)) : freshSize();
}

function range(call: Call, start: Arg, stop: Arg, step: Arg): Shape {
  if (stop.kind === 'missing') {
    call.fail('shape', 'needs both a start and a stop', { advice: 'With one argument it gives an empty tensor.' });
  }
  const stride = step.kind === 'unknown' ? undefined : call.attempt(() => step.or(1).size());
  if (stride === 0) call.fail('shape', 'cannot use a step of 0');
  return [(stride && call.attempt(() => rangeLength(start.size(), stop.size(), stride))) ?? freshSize()];
}

const NUMBER_DTYPES = ['float32', 'int32'];

const tensorClass = op((call) => call.tensor(undefined));

export const creation = {
  // Only the library calls these constructors, but code tests for them with instanceof.
  Tensor: tensorClass,
  Variable: tensorClass,

  tensor: op((call, values, shape, dtype) => fromData(call, values, shape, dtype)),
  scalar,
  tensor1d,
  tensor2d: withRank(2),
  tensor3d: withRank(3),
  tensor4d: withRank(4),
  tensor5d: withRank(5),
  tensor6d: withRank(6),

  zeros: filled(1, [...REAL_DTYPES, 'complex64']),
  ones: filled(1, [...REAL_DTYPES, 'complex64']),
  fill: tensorOp(dtypeOfFill, readShape),
  zerosLike: tensorOp(numeric, unchanged),
  onesLike: tensorOp(numeric, unchanged),
  clone: tensorOp(dtypeOf, unchanged),
  variable: tensorOp(
    (call, x, _trainable, _name, dtype) => dtypeOption(call, dtype, requireTensor(call, x)),
    unchanged,
  ),
  complex: tensorOp(
    () => 'complex64',
    (call, real, imaginary) => sameShape(call, real, imaginary),
  ),
  eye: tensorOp((call, _rows, _columns, _batch, dtype) => dtypeOption(call, dtype, 'float32', REAL_DTYPES), eye),
  diag: tensorOp(numeric, (_call, x) => [...x.shape(), ...x.shape()]),
  range: tensorOp((call, _start, _stop, _step, dtype) => dtypeOption(call, dtype, 'float32'), range),
  linspace: op((call, _start, _stop, count) => call.tensor([readSize(call, count, 'its count', 1)], 'float32')),

  rand: tensorOp((call, _shape, next, dtype) => {
    call.invoke(next, [], 'repeated');
    return dtypeOption(call, dtype, 'float32', REAL_DTYPES);
  }, readShape),
  randomNormal: filled(3, NUMBER_DTYPES),
  truncatedNormal: filled(3, NUMBER_DTYPES),
  randomStandardNormal: filled(1, NUMBER_DTYPES),
  randomGamma: filled(3, NUMBER_DTYPES),
  randomUniform: filled(3),
  randomUniformInt: tensorOp(() => 'int32', readShape),
} satisfies Ops;

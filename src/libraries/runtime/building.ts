import { type Arg, type Call, type NestedData, op, type Table } from '../../analysis/index.js';
import { fail, requireSizes, type Shape, subtract } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { checkFlatData } from '../common/flat-data.js';
import { dtypeOf, requireTensors, requireValue } from './operands.js';

type DType = strict.DType;

/** The dtype that a constructor's options ask for, or else `fallback`. */
function chosenDType(call: Call, options: Arg, fallback: DType | undefined): DType | undefined {
  const dtype = options.get('dtype');
  return dtype.kind === 'missing' ? fallback : call.attempt(() => strict.namedDType(dtype.string()));
}

function dtypeOfData({ leaf, arrayType, count }: NestedData): DType | undefined {
  if (arrayType === 'Int32Array') return 'int32';
  if (count === 0) return arrayType === undefined ? undefined : 'float32';
  if (leaf === 'boolean') return 'bool';
  return leaf === 'number' && arrayType !== undefined ? 'float32' : undefined;
}

function dtypeOfValue({ kind }: Arg): DType | undefined {
  return kind === 'boolean' ? 'bool' : kind === 'number' ? 'float32' : undefined;
}

function requireValues(call: Call, data: Arg, dtype: DType): void {
  if (data.kind !== 'array') return requireValue(call, data, dtype);
  for (const item of call.attempt(() => data.items()) ?? []) requireValues(call, item, dtype);
}

/** The dtype of a tensor made of `data`, which must suit it. */
function dataDType(call: Call, data: Arg, options: Arg): DType | undefined {
  const described = data.kind === 'array' ? call.attempt(() => data.data()) : undefined;
  const leaf = described?.count === 0 ? undefined : described?.leaf;
  if (leaf === 'string' || leaf === 'bigint' || leaf === 'tensor') {
    call.fail('dtype', `needs numbers or booleans, but ${data.label} holds ${leaf}s`, { operands: [] });
  }
  const dtype = chosenDType(call, options, described ? dtypeOfData(described) : dtypeOfValue(data));
  // A typed array has already rounded what it was given.
  if (dtype !== undefined && dtype !== 'float32' && (described?.arrayType ?? 'Array') === 'Array') {
    requireValues(call, data, dtype);
  }
  return dtype;
}

const fromFlat = op((call, data, second, third) => {
  const optionsFirst = second.kind === 'object' || (second.kind === 'unknown' && third.kind === 'missing');
  const dtype = dataDType(call, data, optionsFirst ? second : third);
  if (data.kind === 'array' && call.attempt(() => data.element().kind) === 'array') {
    call.fail('shape', 'needs flat data', { operands: [], advice: 'Tensor.from takes nested data.' });
  }
  const oneAxis = second.kind === 'missing' || second.kind === 'object';
  const shape = call.attempt(() =>
    oneAxis ? [data.length()] : checkFlatData(call, data, second, { checksLength: true }),
  );
  return call.tensor(shape, dtype);
});

const from = op((call, data, options) => {
  const dtype = dataDType(call, data, options);
  const described = call.attempt(() => data.data());
  if (described?.ragged) fail('shape', `cannot use ragged data: the lists in ${data.label} differ in length or depth`);
  return call.tensor(described?.shape, dtype);
});

function readShape(call: Call, shape: Arg): Shape | undefined {
  return call.attempt(() => requireSizes(shape.asList().sizes()));
}

const constant = op((call, shape, options) =>
  call.tensor(readShape(call, shape), chosenDType(call, options, 'float32')),
);

const full = op((call, shape, value, options) => {
  const dtype = chosenDType(call, options, dtypeOfValue(value));
  requireValue(call, value, dtype);
  return call.tensor(readShape(call, shape), dtype);
});

const arange = op((call, start, end, options) => {
  const dtype = chosenDType(call, options, 'int32');
  if (dtype) strict.resultDType('arange', [dtype]);
  for (const bound of [start, end]) requireValue(call, bound, dtype);
  const shape = strict.arange(start.size(), end.size());
  // Bounds that are not whole throw for int32, so nothing is rounded.
  return call.tensor(dtype === 'int32' ? [subtract(end.size(), start.size())] : shape, dtype);
});

const randn = op((call, shape, options) => {
  const dtype = strict.resultDType('randn', [chosenDType(call, options, 'float32') ?? 'float32']);
  return call.tensor(readShape(call, shape), dtype);
});

const zerosLike = op((call, like, options) => {
  requireTensors(call, like);
  return call.tensor(like.anyShape(), chosenDType(call, options, dtypeOf(like)));
});

export const constructors: Table = {
  fromVec: fromFlat,
  fromSlice: fromFlat,
  from,
  zeros: constant,
  ones: constant,
  full,
  arange,
  randn,
  zerosLike,
};

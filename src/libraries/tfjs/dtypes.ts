import type { Arg, Call, Value } from '../../analysis/index.js';
import { differs } from '../../shape/index.js';
import { castRepair } from '../common/repairs.js';

/** Checks the dtypes of an op's arguments, and gives that of its result. */
export type DtypeRule = (call: Call, ...args: Arg[]) => string | undefined;

/** Each holds the values of those before it. */
const NUMERIC_DTYPES = ['bool', 'int32', 'float32', 'complex64'];
const DTYPES = [...NUMERIC_DTYPES, 'string'];
export const REAL_DTYPES = ['float32', 'int32', 'bool'];

const DTYPE_OF_TYPED_ARRAY: Readonly<Record<string, string>> = {
  Float32Array: 'float32',
  Int32Array: 'int32',
  Uint8Array: 'int32',
  Uint8ClampedArray: 'int32',
  Buffer: 'int32',
};
const DTYPE_OF_PRIMITIVE: Readonly<Record<string, string>> = { number: 'float32', boolean: 'bool', string: 'string' };

/** Tensors whose dtype may be unknown, but is not int32: no item of a plain array is read as that. */
export const madeOfPlainValues = new WeakSet<Value>();

const orList = (words: readonly string[]): string => words.join(', ').replace(/, (?!.*, )/, ' or ');

function refuse(call: Call, arg: Arg, what: string, advice: string): never {
  return call.fail('dtype', `cannot take ${arg.label}, which ${what}`, { operands: [], advice });
}

function dtypeOfArray(call: Call, array: Arg): string | undefined {
  const { shape, leaf, count, arrayType: innermost } = array.data();
  const arrayType = array.arrayType === 'Array' ? innermost : array.arrayType;
  if (leaf === 'tensor') refuse(call, array, 'is a list of tensors', 'Pick one, or join them with stack or concat.');
  if (arrayType === undefined) return leaf === 'number' ? undefined : DTYPE_OF_PRIMITIVE[leaf ?? ''];
  if (arrayType === 'Array') return count === 0 ? 'float32' : DTYPE_OF_PRIMITIVE[leaf ?? ''];
  if (Object.hasOwn(DTYPE_OF_TYPED_ARRAY, arrayType)) return DTYPE_OF_TYPED_ARRAY[arrayType];
  // A row of another class counts as one value, which it may be.
  if (array.arrayType === 'Array' && !differs(shape.at(-1)!, 1))
    call.giveUp(`${array.label} has rows that are no arrays`);
  const advice = 'Copy the values into a Float32Array or an Int32Array.';
  return refuse(call, array, `holds its values in a ${arrayType}`, advice);
}

/** The dtype of a tensor, or the one that plain data is given. It fails for what cannot become a tensor. */
export function dtypeOf(call: Call, arg: Arg): string | undefined {
  const { value } = arg;
  if (arg.kind === 'tensor') return arg.dtype;
  if (arg.kind === 'array') return dtypeOfArray(call, arg);
  if (arg.kind === 'promise') {
    call.fail('operator', `cannot take ${arg.label}, which is a promise`, { operands: [], advice: 'Await it first.' });
  }
  if (value.kind === 'instance') {
    refuse(call, arg, `is a ${value.type.name}`, 'It needs a tensor that holds values.');
  }
  if (arg.kind === 'object' && call.attempt(() => arg.keys()) && arg.get('dataSync').kind === 'missing') {
    refuse(call, arg, 'is an object and not a tensor', 'Pass the field that holds the tensor.');
  }
  return DTYPE_OF_PRIMITIVE[arg.kind];
}

/** As `dtypeOf`, for an op that takes no plain data. */
export function requireTensor(call: Call, arg: Arg): string | undefined {
  if (arg.kind === 'number' || arg.kind === 'array') refuse(call, arg, 'is plain data', 'Make a tensor of it first.');
  return dtypeOf(call, arg);
}

/** As `dtypeOf`, for an op that refuses strings. */
export function numeric(call: Call, arg: Arg): string | undefined {
  const dtype = dtypeOf(call, arg);
  if (dtype === 'string') refuse(call, arg, 'holds strings', 'Convert them to numbers first.');
  return dtype;
}

/** For an op that converts nothing, not even plain data. The first of `allowed` is the one to cast to. */
export function requireDtype(call: Call, arg: Arg, ...allowed: [string, ...string[]]): string | undefined {
  const dtype = dtypeOf(call, arg);
  if (dtype === undefined && allowed.join() === 'int32' && madeOfPlainValues.has(arg.value)) {
    const text = `needs int32 values, but ${arg.label} is made of a plain array, whose numbers become float32`;
    call.fail('dtype', text, {
      operands: [],
      advice: "Pass 'int32' to tensor1d.",
      repairs: [castRepair(call, arg, 'int32')],
    });
  }
  if (dtype === undefined) return allowed.length === 1 ? allowed[0] : undefined;
  if (allowed.includes(dtype)) return dtype;
  return call.fail('dtype', `needs ${orList(allowed)} values, but ${arg.label} is ${dtype}`, {
    operands: [],
    repairs: dtype === 'string' || allowed[0] === 'string' ? [] : [castRepair(call, arg, allowed[0])],
  });
}

/** For an op that reads plain numbers as `dtype`, but casts no tensor. */
export function readAs(call: Call, arg: Arg, dtype: string): string {
  if (arg.kind === 'tensor' || dtype === 'string') requireDtype(call, arg, dtype);
  else numeric(call, arg);
  return dtype;
}

/** The one dtype that all of `operands` must have. */
export function sameDtype(call: Call, operands: readonly Arg[], read = dtypeOf): string | undefined {
  const common = operands.map((operand) => read(call, operand)).find((dtype) => dtype !== undefined);
  if (common !== undefined) for (const operand of operands) requireDtype(call, operand, common);
  return common;
}

/** The narrowest dtype that holds both. Beside float32, an unknown dtype is taken not to be complex. */
export function upcast(a: string | undefined, b: string | undefined): string | undefined {
  const widest = NUMERIC_DTYPES.findLast((dtype) => dtype === a || dtype === b);
  return (a === undefined || b === undefined) && widest !== 'float32' && widest !== 'complex64' ? undefined : widest;
}

/** A `dtype` argument. It is `fallback` if left out, and undefined if unknown. */
export function dtypeOption(call: Call, arg: Arg, fallback: string | undefined, allowed = DTYPES): string | undefined {
  if (arg.kind === 'missing') return fallback;
  const name = arg.kind === 'string' ? call.attempt(() => arg.string()) : undefined;
  const isMisplaced = arg.kind === 'array' || (arg.kind === 'number' && call.attempt(() => arg.flag()));
  if (isMisplaced || (name && !allowed.includes(name))) {
    const names = orList(allowed.map((dtype) => `'${dtype}'`));
    call.fail('dtype', `needs ${names} as its dtype, not ${name ? `'${name}'` : arg.label}`, { operands: [] });
  }
  return name || undefined;
}

export const only =
  (dtype: string): DtypeRule =>
  (call, x) =>
    readAs(call, x, dtype);

/** The result has `dtype`, whatever passes `check` on the first two arguments. */
export const gives =
  (dtype: string, check: DtypeRule = numeric): DtypeRule =>
  (call, a, b) => {
    check(call, a, b);
    return dtype;
  };

/** Booleans count as int32. */
export const counted: DtypeRule = (call, x) => upcast(numeric(call, x), 'int32');

export const promoted: DtypeRule = (call, a, b) => upcast(numeric(call, a), numeric(call, b));

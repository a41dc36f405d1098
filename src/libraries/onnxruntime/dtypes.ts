import type { Arg, Call, Value } from '../../analysis/index.js';
import { freshNumber } from '../../shape/index.js';

/** The classes that may hold each dtype's values. The first is the usual one. */
export const STORAGE: Readonly<Record<string, readonly string[]>> = {
  float32: ['Float32Array'],
  float64: ['Float64Array'],
  int8: ['Int8Array'],
  int16: ['Int16Array'],
  int32: ['Int32Array'],
  int64: ['BigInt64Array'],
  uint8: ['Uint8Array', 'Uint8ClampedArray', 'Buffer'],
  uint16: ['Uint16Array'],
  uint32: ['Uint32Array'],
  uint64: ['BigUint64Array'],
  float16: ['Uint16Array', 'Float16Array'],
  bool: ['Uint8Array', 'Buffer'],
  int4: ['Uint8Array', 'Buffer'],
  uint4: ['Uint8Array', 'Buffer'],
  string: ['Array'],
};

/** The dtype whose values a typed array plainly holds. */
export function dtypeStoredIn(arrayType: string): string | undefined {
  return Object.keys(STORAGE).find((dtype) => dtype !== 'string' && STORAGE[dtype]!.includes(arrayType));
}

export function holdsBigInts(dtype: string | undefined): boolean {
  return dtype === 'int64' || dtype === 'uint64';
}

/** Two values share each byte. */
export function isPacked(dtype: string | undefined): boolean {
  return dtype === 'int4' || dtype === 'uint4';
}

export function bitsOf(dtype: string): number {
  return Number(/\d+$/.exec(dtype)?.[0] ?? 8);
}

/** The least and greatest value that the storage of an integer or bool dtype can hold. */
export function integerRange(dtype: string | undefined): readonly [number, number] | undefined {
  if (dtype === undefined || !/int|bool/.test(dtype)) return undefined;
  const span = 2 ** bitsOf(dtype);
  return dtype.startsWith('int') ? [-span / 2, span / 2 - 1] : [0, span - 1];
}

/** The dtype that an argument names, if that is known. */
export function readDtype(call: Call, type: Arg): string | undefined {
  const name = call.attempt(() => type.string());
  if (name === undefined || Object.hasOwn(STORAGE, name)) return name;
  return call.fail('dtype', `has no dtype called ${JSON.stringify(name)}`, {
    operands: [],
    advice: `The dtypes are ${Object.keys(STORAGE).join(', ')}.`,
  });
}

/** One of a tensor's values, as JavaScript sees it. */
export function scalarOf(call: Call, dtype: string | undefined): Value {
  if (dtype === undefined) return call.unknown('the dtype of the tensor is not known');
  if (dtype === 'string') return { kind: 'string' };
  return holdsBigInts(dtype) ? { kind: 'bigint' } : { kind: 'number', size: freshNumber() };
}

// Typed arrays and buffers. Only their class and length are tracked; an ArrayBuffer's length is its bytes.
import { divideExactly, freshSize, multiply, nextSymbolId, type Size, subtract } from '../../../shape/index.js';
import { ownMember } from '../../contract/library.js';
import type { Application } from '../evaluate/calls.js';
import { iterate } from '../evaluate/iteration.js';
import type { Machine } from '../machine.js';
import { lengthOf, makeArray, someNumbers, stateOf } from '../../domain/values/arrays.js';
import { number, present, SOME_STRING } from '../../domain/values/make.js';
import { sizeOf } from '../../domain/values/numbers.js';
import { recordOf } from '../../domain/values/objects.js';
import type { ArrayValue, Value } from '../../contract/value.js';
import { argumentAt, nodeAt } from './builtin.js';
import { pictures } from './pictures.js';
import { fileOf, holding } from '../../domain/values/marks.js';

const BYTES_PER_ITEM: Readonly<Record<string, number>> = {
  Int8Array: 1,
  Uint8Array: 1,
  Uint8ClampedArray: 1,
  Buffer: 1,
  Int16Array: 2,
  Uint16Array: 2,
  Float16Array: 2,
  Int32Array: 4,
  Uint32Array: 4,
  Float32Array: 4,
  Float64Array: 8,
  BigInt64Array: 8,
  BigUint64Array: 8,
};

/** The typed arrays that are known to span the whole of their buffer. Any other may be a view of part of one. */
const wholeViews = new WeakSet<ArrayValue>();

export function isTypedArray(name: string): boolean {
  return Object.hasOwn(BYTES_PER_ITEM, name);
}

export function makeTypedArray(m: Machine, type: string, length: Size): ArrayValue {
  const state = type.startsWith('Big')
    ? { floor: nextSymbolId(), length, element: { kind: 'bigint' } as const }
    : someNumbers(length);
  const array = makeArray(m, state, type);
  // Such an array holds a picture's pixels, in a buffer of its own.
  if (type === 'Uint8ClampedArray') wholeViews.add(array);
  return array;
}

export function makeImageData(m: Machine, width: Size, height: Size): Value {
  const data = makeTypedArray(m, 'Uint8ClampedArray', multiply(multiply(width, height), 4));
  return recordOf(m, { width: number(width), height: number(height), data, colorSpace: SOME_STRING });
}

/** A number as the length of a new array. */
export function lengthFrom(m: Machine, value: Value): Size {
  const size = sizeOf(m, value);
  if (typeof size === 'number') return size >= 0 && Number.isFinite(size) ? Math.trunc(size) : freshSize();
  return size === undefined ? freshSize() : m.facts.asAxis(size);
}

function lengthOfView(m: Machine, type: string, buffer: ArrayValue, call: Application): Size | undefined {
  const offset = call.args.length > 1 ? sizeOf(m, argumentAt(call, 1)) : 0;
  return offset === undefined
    ? undefined
    : divideExactly(subtract(lengthOf(stateOf(m, buffer)), offset), BYTES_PER_ITEM[type]!);
}

/** `new Float32Array(...)`: a number is the length, an array is copied, a buffer is viewed. */
export function constructTypedArray(m: Machine, type: string, call: Application): Value {
  const source = present(argumentAt(call, 0));
  const length = (): Size | undefined => {
    if (call.rest) return undefined;
    if (call.args.length > 2)
      return argumentAt(call, 2).kind === 'number' ? lengthFrom(m, argumentAt(call, 2)) : undefined;
    if (source.kind === 'undefined') return 0;
    // An unknown value may be a length or a list, unless it has been used as a number.
    if (source.kind === 'number' || (source.kind === 'unknown' && source.views?.number !== undefined))
      return lengthFrom(m, source);
    if (source.kind === 'unknown') return undefined;
    return source.kind === 'array' && source.type === 'ArrayBuffer'
      ? lengthOfView(m, type, source, call)
      : lengthOf(iterate(m, source, nodeAt(call, 0)));
  };
  const isWholeFile = BYTES_PER_ITEM[type] === 1 && call.args.length === 1 && source.kind === 'array';
  const array = makeTypedArray(m, type, length() ?? freshSize());
  // Node's Buffers share a pool.
  if (type !== 'Buffer' && call.args.length === 1 && !call.rest) wholeViews.add(array);
  else wholeViews.delete(array);
  if (isWholeFile && pictures.has(source)) pictures.set(array, pictures.get(source)!);
  return holding(array, isWholeFile ? fileOf(source) : undefined);
}

export function typedArrayMember(m: Machine, array: ArrayValue, name: string): Value | undefined {
  const bytes = array.type === 'ArrayBuffer' ? 1 : ownMember(BYTES_PER_ITEM, array.type ?? '');
  if (!bytes) return undefined;
  if (name === 'byteLength') return number(multiply(lengthOf(stateOf(m, array)), bytes));
  if (name === 'BYTES_PER_ELEMENT') return number(bytes);
  if (name !== 'buffer') return undefined;
  const size = wholeViews.has(array) ? multiply(lengthOf(stateOf(m, array)), bytes) : freshSize();
  return holding(makeArray(m, someNumbers(size), 'ArrayBuffer'), fileOf(array));
}

import { type Arg, type Call, isOpen, type Repair } from '../../analysis/index.js';
import { differs } from '../../shape/index.js';
import { bitsOf, dtypeStoredIn, holdsBigInts, integerRange, isPacked, STORAGE } from './dtypes.js';
import { fixIf, suggestChain, suggestText, suggestWrap } from '../common/suggestions.js';

/** Fails unless `data` can hold a tensor's values at all. */
function requireArray(call: Call, data: Arg): void {
  const refuse = (what: string, advice: string, repair?: Repair): never =>
    call.fail('dtype', `needs an array of values, but ${data.label} is ${what}`, {
      operands: [],
      advice,
      repairs: [repair],
    });
  if (data.typed().kind === 'tensor') {
    refuse('a tensor', 'Pass its data.', suggestChain('Pass its data.', data, '.data'));
  }
  if (data.kind === 'promise') refuse('a promise', 'Await it first.');
  if (data.kind === 'number' || data.kind === 'bigint' || data.kind === 'boolean' || data.kind === 'string') {
    refuse(`a ${data.kind}`, 'Put it in an array.', suggestWrap('Put it in an array.', data, '[', ']'));
  }
  if (/ArrayBuffer$|^DataView$/.test(data.arrayType ?? '')) refuse('raw bytes', 'Wrap it in a typed array.');
}

/** Rows of one value each happen to work, as JavaScript turns `[1]` into 1. */
export function hasRows(call: Call, data: Arg): boolean {
  const row = data.arrayType === 'Array' ? call.attempt(() => data.element()) : undefined;
  return row?.kind === 'array' && (differs(row.length(), 1) || hasRows(call, row));
}

export function suggestFlat(data: Arg): Repair | undefined {
  const title = 'Flatten the data.';
  // `flat` leaves typed arrays as they are.
  if (data.element().arrayType !== 'Array') return suggestChain(title, data, '.flatMap((row) => Array.from(row))');
  const { shape } = data.data();
  const depth = (isOpen(shape) ? shape.minRank : shape.length) - 1;
  return suggestChain(title, data, depth > 1 ? `.flat(${depth})` : '.flat()');
}

function suggestConversion(data: Arg, dtype: string, fromBigInts: boolean): Repair | undefined {
  // These dtypes keep encoded bits, which no plain conversion gives.
  if (dtype === 'float16' || dtype === 'string' || isPacked(dtype)) return undefined;
  const storage = STORAGE[dtype]![0]!;
  const convert = holdsBigInts(dtype) === fromBigInts ? '' : fromBigInts ? ', Number' : ', BigInt';
  return suggestWrap(`Convert the data to ${storage}.`, data, `${storage}.from(`, `${convert})`);
}

function refuseTypedArray(call: Call, type: Arg, dtype: string, data: Arg, arrayType: string): never {
  const held = dtypeStoredIn(arrayType);
  // Bytes may be the encoding of wider values, so only wider integers plainly mean themselves.
  const lossless = dtype === 'int64' && integerRange(held) !== undefined && [16, 32].includes(bitsOf(held!));
  const [storage] = STORAGE[dtype]!;
  return call.fail('dtype', `needs ${storage} data for ${dtype}, but ${data.label} is of class ${arrayType}`, {
    operands: [],
    advice: dtype === 'float16' ? 'It holds the bits of each half-precision value; Float16Array works too.' : undefined,
    repairs: [
      fixIf(lossless, suggestConversion(data, dtype, holdsBigInts(held))),
      held === undefined ? undefined : suggestText(`Use the dtype ${held}.`, type, `'${held}'`),
    ],
  });
}

function requireStorableItems(call: Call, dtype: string, data: Arg): void {
  const range = integerRange(dtype);
  if (!range) return;
  for (const item of call.attempt(() => data.items()) ?? []) {
    const value = item.kind === 'number' ? call.attempt(() => item.number()) : undefined;
    if (value === undefined || (Number.isInteger(value) && range[0] <= value && value <= range[1])) continue;
    const text = `cannot store ${value} as ${dtype}`;
    if (holdsBigInts(dtype) && !Number.isInteger(value)) call.fail('dtype', text, { operands: [] });
    return call.report('silent', text, {
      operands: [],
      advice: `${call.library.title} silently stores another value.`,
    });
  }
}

function requirePlainValues(call: Call, dtype: string, data: Arg): void {
  if (isPacked(dtype)) {
    call.fail('dtype', `needs a Uint8Array for ${dtype}, with two values in each byte`, { operands: [] });
  }
  if (hasRows(call, data)) {
    call.fail('shape', `needs flat data, but ${data.label} is a list of rows`, {
      operands: [],
      advice: `${call.library.title} does not flatten it: it counts the rows, and if that count fits, each silently becomes one meaningless value.`,
      repairs: [call.attempt(() => suggestFlat(data))],
    });
  }
  const item = call.attempt(() => data.element().kind);
  if (item === 'bigint' && !holdsBigInts(dtype) && dtype !== 'string') {
    call.fail('dtype', `cannot store the bigints of ${data.label} as ${dtype}`, {
      operands: [],
      repairs: [suggestConversion(data, dtype, true)],
    });
  }
  requireStorableItems(call, dtype, data);
}

/** Fails unless `data` suits `dtype`, which `type` names. */
export function requireData(call: Call, type: Arg, dtype: string | undefined, data: Arg): void {
  requireArray(call, data);
  const { arrayType } = data;
  if (dtype === undefined || arrayType === undefined) return;
  if (arrayType === 'Array') requirePlainValues(call, dtype, data);
  else if (!STORAGE[dtype]!.includes(arrayType)) refuseTypedArray(call, type, dtype, data, arrayType);
}

/** The dtype of data that comes without one. */
export function inferDtype(call: Call, data: Arg): string | undefined {
  requireArray(call, data);
  const refuse = (what: string, dtype: string): never =>
    call.fail('dtype', `cannot tell the dtype of ${data.label}, which is ${what}`, {
      operands: [],
      advice: 'Name the dtype as the first argument.',
      repairs: [suggestWrap(`Name the dtype ${dtype}.`, data, `'${dtype}', `, '')],
    });
  if (data.arrayType === 'Buffer') refuse('a Buffer', 'uint8');
  if (data.arrayType !== 'Array') return data.arrayType && dtypeStoredIn(data.arrayType);
  if (data.length() === 0) refuse('an empty array', 'float32');
  const item = call.attempt(() => data.element().kind);
  if (item === 'number' || item === 'array') refuse(`a plain array of ${item}s`, 'float32');
  if (item === 'bigint') refuse('a plain array of bigints', 'int64');
  return item === 'boolean' ? 'bool' : item === 'string' ? 'string' : undefined;
}

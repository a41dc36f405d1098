import type { Arg, Call } from '../../analysis/index.js';
import { castRepair } from '../common/repairs.js';
import { type Dtype, traitsOf, WEAK } from './traits.js';

/** Gives an op's dtype from its operands, and fails for a dtype that the op refuses or garbles. */
export type Typing = (call: Call, ...operands: Arg[]) => Dtype;

/** In the order of promotion. */
export const DTYPES: readonly string[] = ['bool', 'uint32', 'int32', 'float16', 'float32', 'float64'];

export function dtypeOf(operand: Arg): Dtype {
  if (operand.kind === 'number' || traitsOf(operand).weak) return WEAK;
  return operand.kind === 'boolean' ? 'bool' : operand.dtype;
}

export const isFloat = (dtype: Dtype): boolean => dtype === WEAK || dtype?.startsWith('float') === true;

/** Whether it is known to be bool or an integer type. */
export const isWholeType = (dtype: Dtype): dtype is string => dtype !== undefined && !isFloat(dtype);

/** The name that `.dtype` gives. */
export const nameOf = (dtype: Dtype): string | undefined => (dtype === WEAK ? 'float32' : dtype);

function promoteTypes(a: Dtype, b: Dtype): Dtype {
  if (a === undefined || b === undefined) return undefined;
  if (a === b) return a;
  if (a === WEAK || b === WEAK) return promoteTypes(a === WEAK ? b : a, 'uint32');
  return DTYPES.indexOf(a) > DTYPES.indexOf(b) ? a : b;
}

/** The dtype that an argument names. */
export function namedDtype(call: Call, dtype: Arg): Dtype {
  const name = call.attempt(() => dtype.string());
  if (name === undefined || DTYPES.includes(name)) return name;
  return call.fail('dtype', `cannot use the dtype ${JSON.stringify(name)}`, {
    operands: [],
    advice: `jax-js has ${DTYPES.join(', ')}.`,
  });
}

/** The dtype after `astype`. A weak array cast to another dtype stays weak outside `jit`, but not inside. */
export function castTo(operand: Arg, dtype: Dtype): Dtype {
  if (dtypeOf(operand) !== WEAK) return dtype;
  return dtype === 'float32' ? WEAK : undefined;
}

const CAST_FIRST = 'Cast it first, with astype(np.float32).';

/** Fails because of an operand that casting to float32 would mend. `harm` says what jax-js does if it does not throw. */
export function failForFloats(call: Call, operand: Arg, text: string, harm?: string): never {
  return call.fail('dtype', text, {
    operands: [operand],
    advice: harm ? `jax-js does not throw: ${harm}. ${CAST_FIRST}` : CAST_FIRST,
    repairs: [castRepair(call, operand, 'float32')],
  });
}

/** The same, where jax-js only cuts a fraction off, which a program might want. */
export function reportTruncation(call: Call, operand: Arg, text: string, harm: string): void {
  call.report('silent', text, {
    operands: [operand],
    advice: `jax-js does not throw: ${harm}. ${CAST_FIRST}`,
    repairs: [castRepair(call, operand, 'float32')],
  });
}

export function requireFloats(call: Call, operand: Arg): void {
  if (isWholeType(dtypeOf(operand))) failForFloats(call, operand, 'needs floats');
}

/** Refuses floats where only whole numbers work. `what` names the operand: `labels`, `indices`. */
export function requireIntegers(call: Call, operand: Arg, what: string): void {
  if (operand.kind !== 'tensor' || !isFloat(dtypeOf(operand))) return;
  call.fail('dtype', `needs integer ${what}`, {
    operands: [operand],
    advice: 'np.array makes float32 even of whole numbers, unless it is given { dtype: np.int32 }.',
    repairs: [castRepair(call, operand, 'int32')],
  });
}

export function requireMask(call: Call, mask: Arg): void {
  const dtype = dtypeOf(mask);
  if (mask.kind !== 'tensor' || dtype === undefined || dtype === 'bool') return;
  call.fail('dtype', 'needs a bool mask', {
    operands: [mask],
    advice: 'Compare it with a number, or cast it with astype(np.bool).',
    repairs: [castRepair(call, mask, 'bool')],
  });
}

/** The value of an operand that is a known, finite JavaScript number. */
export function constantOf(call: Call, operand: Arg): number | undefined {
  const value = operand.kind === 'number' ? call.attempt(() => operand.number()) : undefined;
  return Number.isFinite(value) ? value : undefined;
}

export const promoted: Typing = (_, ...operands) => operands.map(dtypeOf).reduce(promoteTypes);

/** Promotion, for an op that computes with its numbers: one that does not fit the array's dtype is garbled. */
export const arithmetic: Typing = (call, ...operands) => {
  const dtype = promoted(call, ...operands);
  const array = operands.find((operand) => operand.kind === 'tensor' && isWholeType(dtypeOf(operand)));
  if (!array || !isWholeType(dtype)) return dtype;
  for (const value of operands.map((operand) => constantOf(call, operand))) {
    if (value === undefined || (Number.isInteger(value) && (value >= 0 || dtype === 'int32'))) continue;
    const used = value < 0 && dtype !== 'int32' ? 0 : Math.trunc(value);
    const harm = `a number takes the array's dtype, here ${dtype}, so it silently becomes ${used}`;
    reportTruncation(call, array, `needs floats to work with ${value}`, harm);
  }
  return dtype;
};

export const kept: Typing = (_, x) => dtypeOf(x);

export const floatsOnly: Typing = (call, x) => {
  requireFloats(call, x);
  return dtypeOf(x);
};

/** For an op that casts whole numbers to float32 itself. */
export const floated: Typing = (_, x) => (isWholeType(dtypeOf(x)) ? 'float32' : dtypeOf(x));

/** For an op that mixes its operand with a whole JavaScript number. */
export const withNumber: Typing = (_, x) => promoteTypes(dtypeOf(x), WEAK);

export const always =
  (dtype: Dtype): Typing =>
  () =>
    dtype;

import { fail } from '../fault.js';

export type DType = 'float32' | 'int32' | 'bool';

const FLOAT = ['float32'] as const;
const NUMERIC = ['float32', 'int32'] as const;
const ANY = ['float32', 'int32', 'bool'] as const;

interface DTypeRule {
  readonly takes: readonly DType[];
  /** Left out where the result has the operands' dtype. */
  readonly gives?: DType;
}

const float: DTypeRule = { takes: FLOAT };
const numeric: DTypeRule = { takes: NUMERIC };
const any: DTypeRule = { takes: ANY };
const comparison: DTypeRule = { takes: ANY, gives: 'bool' };

/** Ops that are not listed only move values, and take any dtype. */
export const DTYPE_RULES = {
  add: numeric,
  sub: numeric,
  mul: numeric,
  div: numeric,
  pow: numeric,
  minimum: any,
  maximum: any,
  equal: comparison,
  notEqual: comparison,
  greater: comparison,
  greaterEqual: comparison,
  less: comparison,
  lessEqual: comparison,
  neg: numeric,
  abs: numeric,
  relu: numeric,
  exp: float,
  log: float,
  sqrt: float,
  sin: float,
  cos: float,
  tanh: float,
  sigmoid: float,
  silu: float,
  gelu: float,
  clamp: numeric,
  float: { takes: ANY, gives: 'float32' },
  int: { takes: ANY, gives: 'int32' },
  bool: comparison,
  sum: numeric,
  sumDim: numeric,
  mean: float,
  meanDim: float,
  max: any,
  maxDim: any,
  min: any,
  minDim: any,
  argmax: { takes: NUMERIC, gives: 'int32' },
  cumsum: numeric,
  topk: numeric,
  softmax: float,
  logSoftmax: float,
  matmul: numeric,
  linear: float,
  layerNorm: float,
  rmsNorm: float,
  groupNorm: float,
  batchNorm: float,
  attention: float,
  conv1d: float,
  conv2d: float,
  convTranspose2d: float,
  interpolate: float,
  maxPool2d: float,
  avgPool2d: float,
  arange: numeric,
  randn: float,
} as const satisfies Record<string, DTypeRule>;

export type TypedOp = keyof typeof DTYPE_RULES;

/** Fails unless `name`, from a `dtype` option, is a dtype. */
export function namedDType(name: unknown): DType {
  return ANY.find((dtype) => dtype === name) ?? fail('dtype', `needs one of ${ANY.join(', ')}, not ${String(name)}`);
}

/** The one dtype that all operands must have. There must be at least one. */
export function commonDType(dtypes: readonly DType[]): DType {
  const other = dtypes.find((dtype) => dtype !== dtypes[0]);
  if (other) fail('dtype', `needs operands of one dtype, not ${dtypes[0]} and ${other}`);
  return dtypes[0]!;
}

/** The dtype that `op` gives for tensor operands of these dtypes. */
export function resultDType(op: TypedOp, dtypes: readonly DType[]): DType {
  const { takes, gives }: DTypeRule = DTYPE_RULES[op];
  const dtype = commonDType(dtypes);
  if (!takes.includes(dtype)) fail('dtype', `needs ${takes.join(' or ')}, not ${dtype}`);
  return gives ?? dtype;
}

/** For the mask of `maskFill` and the receiver of `where`. */
export function requireMask(dtype: DType): void {
  if (dtype !== 'bool') fail('dtype', `needs a bool mask, not ${dtype}`);
}

/** The mask of `attention` either selects scores or is added to them. */
export function requireAttentionMask(dtype: DType): void {
  if (dtype === 'int32') fail('dtype', 'needs a bool or float32 mask, not int32');
}

export function requireIndices(dtype: DType): void {
  if (dtype !== 'int32') fail('dtype', `needs int32 indices, not ${dtype}`);
}

/** The dtype that a value gives to a tensor when nothing else decides it. */
export function defaultDType(value: unknown): DType {
  return typeof value === 'boolean' ? 'bool' : 'float32';
}

/** Fails unless `dtype` can hold `value`, an operand or an entry of data. Booleans count as 0 and 1. */
export function requireValue(value: unknown, dtype: DType): number {
  if (typeof value === 'boolean') return Number(value);
  if (typeof value !== 'number') {
    fail(
      'dtype',
      `needs a number or a boolean, not ${value === null ? 'null' : Array.isArray(value) ? 'an array' : typeof value}`,
    );
  }
  if (dtype === 'int32' ? value !== (value | 0) : dtype === 'bool' && value !== 0 && value !== 1) {
    fail('dtype', `cannot hold ${value} in ${dtype}`);
  }
  return value;
}

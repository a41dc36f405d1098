import { type Arg, type Call, op, type Op, type Ops, type TensorShape } from '../../../analysis/index.js';
import { broadcast, type Shape } from '../../../shape/index.js';
import { broadcastOperands } from '../../common/elementwise.js';
import { readSizes, sameShape } from '../arguments.js';
import { type ShapeRule, tensorOf, tensorOp, unchanged } from '../builders.js';
import {
  dtypeOf,
  dtypeOption,
  type DtypeRule,
  gives,
  numeric,
  only,
  promoted,
  readAs,
  requireDtype,
  sameDtype,
  upcast,
} from '../dtypes.js';
import { traitsAt } from '../source.js';

const broadcasts: ShapeRule = (call, a, b) => broadcastOperands(call, a, b);
const unary = (dtype: DtypeRule): Op => tensorOp(dtype, unchanged);
const binary = (dtype: DtypeRule): Op => tensorOp(dtype, broadcasts);

const anyNumber = unary(numeric);
const floatOnly = unary(only('float32'));
const toFloat = unary(gives('float32'));
const test = unary(gives('bool'));
const partOfComplex = unary((call, x) => requireDtype(call, x, 'complex64') && 'float32');

const arithmetic = binary(promoted);
/** The only arithmetic that takes complex values, so the only place where float32 may not be the widest dtype. */
const complexArithmetic = binary((call, a, b) => {
  const dtypes = [numeric(call, a), numeric(call, b)] as const;
  const mayBeComplex = dtypes.includes(undefined) && !dtypes.includes('complex64') && traitsAt(call).usesComplex;
  return mayBeComplex ? undefined : upcast(...dtypes);
});
const extremum = binary((call, a, b) => upcast(promoted(call, a, b), 'int32'));
const logical = binary((call, a, b) => readAs(call, a, 'bool') && readAs(call, b, 'bool'));
const comparison = binary((call, a, b) => {
  if (dtypeOf(call, a) === 'string' || dtypeOf(call, b) === 'string') sameDtype(call, [a, b]);
  return 'bool';
});

/** Strings and numbers do not convert. */
export function castTo(call: Call, x: Arg, dtype: string | undefined): string | undefined {
  numeric(call, x);
  if (dtype === 'string') call.fail('dtype', 'cannot make strings', { operands: [] });
  return dtype;
}

function dropout(call: Call, x: Arg, rate: Arg, noiseShape: Arg): TensorShape {
  if (noiseShape.kind === 'missing' || call.attempt(() => rate.size()) === 0) return x.anyShape();
  // A null stands for the size that x has on that axis.
  const noise: Shape = readSizes(call, call.arg(noiseShape.items().map((size) => size.or(1).value)));
  return broadcast(x.shape(), noise);
}

const addN = op((call, tensors) => {
  if (tensors.kind === 'tensor') call.fail('rank', 'needs its tensors in one array', { operands: [] });
  const items = call.attempt(() => tensors.items()) ?? [tensors.element()];
  return tensorOf(call, sameDtype(call, items, numeric), () => sameShape(call, ...items));
});

export const elementwise = {
  abs: unary((call, x) => (numeric(call, x) === 'complex64' ? 'float32' : numeric(call, x))),
  acos: anyNumber,
  acosh: anyNumber,
  asin: anyNumber,
  asinh: anyNumber,
  atan: anyNumber,
  atanh: anyNumber,
  ceil: floatOnly,
  clipByValue: anyNumber,
  cos: floatOnly,
  cosh: floatOnly,
  elu: floatOnly,
  erf: unary((call, x) => upcast(requireDtype(call, x, 'float32', 'int32'), 'float32')),
  exp: toFloat,
  expm1: anyNumber,
  floor: floatOnly,
  imag: partOfComplex,
  isFinite: test,
  isInf: test,
  isNaN: test,
  leakyRelu: toFloat,
  log: floatOnly,
  log1p: anyNumber,
  logSigmoid: anyNumber,
  logicalNot: unary(only('bool')),
  neg: anyNumber,
  real: partOfComplex,
  reciprocal: anyNumber,
  relu: anyNumber,
  relu6: anyNumber,
  round: anyNumber,
  rsqrt: floatOnly,
  selu: anyNumber,
  sigmoid: floatOnly,
  sign: anyNumber,
  sin: floatOnly,
  sinh: anyNumber,
  softplus: anyNumber,
  sqrt: floatOnly,
  square: anyNumber,
  step: anyNumber,
  tan: floatOnly,
  tanh: floatOnly,
  cast: unary((call, x, dtype) => castTo(call, x, dtypeOption(call, dtype, undefined))),
  dropout: tensorOp((call, x) => requireDtype(call, x, 'float32'), dropout),

  add: complexArithmetic,
  sub: complexArithmetic,
  mul: complexArithmetic,
  div: arithmetic,
  divNoNan: arithmetic,
  floorDiv: binary(gives('int32', promoted)),
  mod: arithmetic,
  pow: arithmetic,
  atan2: arithmetic,
  squaredDifference: arithmetic,
  maximum: extremum,
  minimum: extremum,
  prelu: binary(gives('float32', promoted)),
  equal: comparison,
  notEqual: comparison,
  greater: comparison,
  greaterEqual: comparison,
  less: comparison,
  lessEqual: comparison,
  logicalAnd: logical,
  logicalOr: logical,
  logicalXor: logical,
  bitwiseAnd: tensorOp(
    (call, a, b) => requireDtype(call, a, 'int32') && requireDtype(call, b, 'int32'),
    (call, a, b) => sameShape(call, a, b),
  ),

  addN,
  where: tensorOp(
    (call, condition, a, b) => readAs(call, condition, 'bool') && promoted(call, a, b),
    (call, condition, a, b) => broadcastOperands(call, condition, a, b),
  ),
  movingAverage: tensorOp(
    (call, average, x) => upcast(sameDtype(call, [average, x], numeric), 'float32'),
    (call, average, x, decay) => broadcast(sameShape(call, average, x), decay.shape()),
  ),
} satisfies Ops;

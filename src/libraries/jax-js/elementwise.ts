import { type Arg, type Call, type Op, op } from '../../analysis/index.js';
import { broadcastOperands } from '../common/elementwise.js';
import { flooredQuotient, quotient, trueQuotient } from './division.js';
import {
  always,
  arithmetic,
  castTo,
  constantOf,
  dtypeOf,
  failForFloats,
  reportTruncation,
  floated,
  floatsOnly,
  isFloat,
  isWholeType,
  kept,
  namedDtype,
  promoted,
  requireFloats,
  requireIntegers,
  requireMask,
  type Typing,
  withNumber,
} from './dtypes.js';
import { result, WEAK } from './traits.js';

export const unary = (typing: Typing): Op => op((call, x) => result(call, x.anyShape(), typing(call, x)));

function binary(typing: Typing): Op {
  return op((call, x, y) => {
    const dtype = typing(call, x, y);
    return result(call, broadcastOperands(call, x, y), dtype);
  });
}

/** The same model under each of several names. */
export function each(names: string, model: Op): Record<string, Op> {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, model]));
}

/** For an op that scales its operand by a fraction. */
export const scaled: Typing = (call, x) => {
  if (!isWholeType(dtypeOf(x))) return dtypeOf(x);
  reportTruncation(call, x, 'needs floats', 'it silently computes with whole numbers');
  return undefined;
};

function requireSigned(call: Call, x: Arg): void {
  if (x.kind !== 'tensor' || dtypeOf(x) !== 'bool') return;
  failForFloats(call, x, 'needs numbers to negate', 'it silently takes a negated bool for 0');
}

const negation: Typing = (call, x) => {
  requireSigned(call, x);
  return dtypeOf(x);
};

/** jax-js negates `y` on its own, and only then casts it. */
const difference: Typing = (call, x, y) => {
  requireSigned(call, y);
  const dtype = arithmetic(call, x, y);
  const amount = constantOf(call, y);
  if (dtype === 'uint32' && amount !== undefined && amount > 0) {
    failForFloats(call, x, `needs a signed dtype to take away ${amount}`, 'it silently takes away nothing');
  }
  return dtype;
};

/** A number is cut to the dtype of the array first. With this `harmlessSign`, that leaves the answers as they were. */
const comparison =
  (harmlessSign: number): Typing =>
  (call, x, y) => {
    const sign = Math.sign(constantOf(call, y) ?? -(constantOf(call, x) ?? NaN));
    if (sign !== harmlessSign && dtypeOf(x) !== 'bool' && dtypeOf(y) !== 'bool') arithmetic(call, x, y);
    return 'bool';
  };

/** A weak operand stays weak through its cast to bool, and then lifts the result to uint32. */
const logical: Typing = (_, x, y) => ([x, y].some((operand) => dtypeOf(operand) === WEAK) ? undefined : 'bool');

/** For an op that needs its operands to promote to a float. */
const floatPair: Typing = (call, x, y) => {
  const dtype = promoted(call, x, y);
  if (isWholeType(dtype)) requireFloats(call, isWholeType(dtypeOf(x)) ? x : y);
  return dtype;
};

const power: Typing = (call, x, y) => {
  requireFloats(call, x);
  return floatPair(call, x, y);
};

const bitwise: Typing = (call, ...operands) => {
  const dtype = promoted(call, ...operands);
  if (isFloat(dtype)) for (const operand of operands) requireIntegers(call, operand, 'or bool operands');
  return dtype;
};

const shifted: Typing = (call, x, y) => bitwise(call, x, y) && (dtypeOf(x) === WEAK ? undefined : dtypeOf(x));

/** For whole numbers, these give zeros of the operand's own dtype. */
const floatTest: Typing = (_, x) => (isFloat(dtypeOf(x)) ? 'bool' : dtypeOf(x));

const astype = op((call, x, dtype) => result(call, x.anyShape(), castTo(x, namedDtype(call, dtype))));

export const view = op((call, x, dtype) =>
  result(call, x.anyShape(), dtype.kind === 'missing' ? dtypeOf(x) : castTo(x, namedDtype(call, dtype))),
);

const comparisons = {
  ...each('equal notEqual', binary(comparison(0))),
  ...each('greater lessEqual', binary(comparison(1))),
  ...each('less greaterEqual', binary(comparison(-1))),
};

export const elementwiseMethods = {
  ...comparisons,
  ...each('add mul mod', binary(arithmetic)),
  sub: binary(difference),
  div: binary(quotient),
  neg: unary(negation),
  astype,
  view,
};

export const elementwise = {
  ...each(
    `acos acosh arccos arccosh arcsin arcsinh arctan arctanh asin asinh atan atanh cbrt ceil cos cosh exp exp2 floor
     log log10 log2 nanToNum reciprocal sin sinc sinh sqrt tan tanh`,
    unary(floatsOnly),
  ),
  ...each('abs absolute around rint round trunc', unary(withNumber)),
  ...each('deg2rad degrees rad2deg radians', unary(scaled)),
  ...each('expm1 log1p', unary(floated)),
  ...each('isfinite isinf isnan isneginf isposinf', unary(floatTest)),
  ...each('logicalNot signbit', unary(always('bool'))),
  ...each('positive square', unary(kept)),
  ...each('bitwiseInvert bitwiseNot invert', unary(bitwise)),
  bitwiseCount: unary((call, x) => bitwise(call, x) && 'int32'),
  negative: unary(negation),
  sign: unary(always(WEAK)),
  astype,

  ...comparisons,
  ...each('add fmax fmin fmod maximum minimum multiply remainder', binary(arithmetic)),
  ...each('arctan2 atan2 hypot logaddexp logaddexp2', binary(floatPair)),
  ...each('bitwiseAnd bitwiseOr bitwiseXor', binary(bitwise)),
  ...each('bitwiseLeftShift bitwiseRightShift leftShift rightShift', binary(shifted)),
  ...each('copysign floatPower heaviside ldexp', binary(always(undefined))),
  ...each('divide trueDivide', binary(trueQuotient)),
  ...each('logicalAnd logicalOr', binary(logical)),
  ...each('pow power', binary(power)),
  logicalXor: binary(always('bool')),
  floorDivide: binary(flooredQuotient),
  subtract: binary(difference),

  where: op((call, condition, x, y) => {
    requireMask(call, condition);
    const dtype = arithmetic(call, x, y);
    return result(call, broadcastOperands(call, condition, x, y), dtype);
  }),
  clip: op((call, x, min, max) => {
    const operands = [x, max, min].filter((operand) => operand.kind !== 'missing');
    const dtype = arithmetic(call, ...operands);
    return result(call, broadcastOperands(call, ...operands), dtype);
  }),
};

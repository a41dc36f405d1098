import type TS from 'typescript';
import { type Arg, type Call, calleeName } from '../../analysis/index.js';
import { suggestion } from '../common/repairs.js';
import {
  arithmetic,
  constantOf,
  dtypeOf,
  failForFloats,
  isFloat,
  isWholeType,
  promoted,
  requireFloats,
  type Typing,
} from './dtypes.js';
import type { Dtype } from './traits.js';

/** jax-js rounds a quotient toward zero unless the dividend is a float. `isMeant` says that this call asks for that. */
function divide(call: Call, x: Arg, y: Arg, isMeant: boolean): Dtype {
  if (isFloat(dtypeOf(x))) requireFloats(call, y);
  if (!isWholeType(dtypeOf(x))) return promoted(call, x, y);
  const dtype = arithmetic(call, x, y);
  if (isMeant || constantOf(call, y) === 1) return dtype;
  const cast = call.library.spelling.cast?.(call, x, 'float32');
  call.report('silent', 'needs floats to give a fraction', {
    operands: [x],
    advice:
      'jax-js does not throw: it silently rounds the quotient toward zero. Cast with astype(np.float32), ' +
      'or give np.floorDivide two integer arrays if the rounding is meant.',
    repairs: [cast && suggestion('Divide as float32.', cast)],
  });
  return dtype;
}

/** Pixels over 255 leave only zeros and ones, unless they were first scaled up, as in fixed-point blending. */
function normalisesPixels(call: Call, x: Arg, y: Arg): boolean {
  const { ts } = call;
  const multiplies = (node: TS.Node): boolean =>
    (ts.isCallExpression(node) && /^mul(tiply)?$/.test(calleeName(ts, node.expression) ?? '')) ||
    ts.forEachChild(node, multiplies) === true;
  return constantOf(call, y) === 255 && x.node !== undefined && !multiplies(x.node);
}

/** `x.div(y)` is how integers are divided, so rounding is a fault only where a fraction is plainly wanted. */
export const quotient: Typing = (call, x, y) =>
  divide(call, x, y, !isFloat(promoted(call, x, y)) && !normalisesPixels(call, x, y));

/** `np.divide` promises a fraction, but casts only if neither operand is a float, and it counts a number as one. */
export const trueQuotient: Typing = (call, x, y) => {
  const [dividend, divisor] = [dtypeOf(x), dtypeOf(y)];
  if (dividend === undefined || divisor === undefined) return undefined;
  return isWholeType(dividend) && isWholeType(divisor) ? 'float32' : divide(call, x, y, false);
};

export const flooredQuotient: Typing = (call, x, y) => {
  if (isFloat(dtypeOf(x))) requireFloats(call, y);
  const dtype = promoted(call, x, y);
  if (isFloat(dtypeOf(y)) && isWholeType(dtype)) failForFloats(call, x, 'needs floats beside a JavaScript number');
  return dtype;
};

import type TS from 'typescript';
import type { Arg, Call } from '../../analysis/index.js';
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

const TAKES_DIVISOR_BACK = new Set(['mod', 'fmod', 'remainder', 'mul', 'multiply']);
const TAKES_WHOLE_NUMBERS = new Set(['slice', 'take', 'takeAlongAxis', 'oneHot', 'equal', 'mod', 'remainder']);

/** Whether the function around a division shows that it is meant to round: by a remainder, or an index made of it. */
function looksDeliberate({ ts, node }: Call, divisor: Arg): boolean {
  const textOf = (expression: TS.Node | undefined): string | undefined => expression?.getText().replace(/\.ref$/, '');
  const quotient = textOf(ts.isVariableDeclaration(node.parent) ? node.parent.name : node);
  const showsIntent = (use: TS.Node): boolean => {
    if (!ts.isCallExpression(use) || !ts.isPropertyAccessExpression(use.expression)) return false;
    const { name, expression } = use.expression;
    const operands = [expression, ...use.arguments].map(textOf);
    if (TAKES_DIVISOR_BACK.has(name.text) && operands.at(-1) === textOf(divisor.node)) return true;
    return TAKES_WHOLE_NUMBERS.has(name.text) && operands.slice(name.text === 'slice' ? 1 : 0).includes(quotient);
  };
  const search = (within: TS.Node): boolean => showsIntent(within) || ts.forEachChild(within, search) === true;
  return search(ts.findAncestor(node, ts.isFunctionLike) ?? node.getSourceFile());
}

/** The dtype of `x.div(y)`, which rounds toward zero unless `x` is a float. */
const divideOrRound = (mayRound: (call: Call, divisor: Arg) => boolean): Typing => {
  return (call, x, y) => {
    if (isFloat(dtypeOf(x))) requireFloats(call, y);
    if (!isWholeType(dtypeOf(x))) return promoted(call, x, y);
    const dtype = arithmetic(call, x, y);
    if (constantOf(call, y) === 1 || mayRound(call, y)) return dtype;
    const casts = [x, y].filter((operand) => isWholeType(dtypeOf(operand)));
    const rewrites = casts.flatMap((operand) => call.library.spelling.cast?.(call, operand, 'float32') ?? []);
    return call.fail('dtype', 'needs floats to give a fraction', {
      operands: casts,
      advice:
        'jax-js does not throw: it silently rounds the quotient toward zero. Cast with astype(np.float32), ' +
        'or give np.floorDivide two integer arrays if the rounding is meant.',
      repairs: rewrites.length === casts.length ? [suggestion('Divide as float32.', { kind: 'all', rewrites })] : [],
    });
  };
};

export const quotient = divideOrRound(looksDeliberate);

/** `np.divide` casts to float32 only if neither operand is a float, and it counts a number as one. */
export const trueQuotient: Typing = (call, x, y) => {
  const [dividend, divisor] = [dtypeOf(x), dtypeOf(y)];
  if (dividend === undefined || divisor === undefined) return undefined;
  return isWholeType(dividend) && isWholeType(divisor) ? 'float32' : divideOrRound(() => false)(call, x, y);
};

export const flooredQuotient: Typing = (call, x, y) => {
  if (isFloat(dtypeOf(x))) requireFloats(call, y);
  const dtype = promoted(call, x, y);
  if (isFloat(dtypeOf(y)) && isWholeType(dtype)) failForFloats(call, x, 'needs floats beside a JavaScript number');
  return dtype;
};

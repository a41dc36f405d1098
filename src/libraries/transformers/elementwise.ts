import { type Arg, type Call, op, type Ops } from '../../analysis/index.js';
import { differs, freshSize } from '../../shape/index.js';
import { holdsBigInts, integerRange, readDtype, scalarOf } from '../onnxruntime/dtypes.js';
import { countOf, dataOf } from '../onnxruntime/members.js';
import { suggestChain, suggestText, suggestWrap } from '../common/suggestions.js';
import { refuseBigInts, requireFloat, suggestFloat } from './dtypes.js';

type Check = (call: Call, x: Arg, a: Arg, b: Arg) => void;

/** JavaScript turns an array of one number into that number, except that `+` joins it on as text. */
function isList(call: Call, operand: Arg): boolean {
  return operand.kind === 'array' && (call.name.startsWith('add') || differs(operand.length(), 1));
}

function requireNumber(call: Call, argument: Arg, outcome = 'NaN (or 0, in an integer dtype)'): void {
  const operand = argument.typed();
  if (operand.kind !== 'tensor' && !isList(call, operand)) return;
  const isTensor = operand.kind === 'tensor';
  const single = isTensor && countOf(operand) === 1;
  call.fail('rank', `takes only a number, and ${operand.label} is ${isTensor ? 'a tensor' : 'an array'}`, {
    operands: [],
    advice:
      `Transformers.js does not combine two tensors: it would silently give ${outcome} everywhere. ` +
      (single ? 'Read the value with item().' : 'Use map, or a loop over data.'),
    repairs: [single ? suggestChain('Read its value with item().', operand, '.item()') : undefined],
  });
}

/**
 * Adding a fraction loses it. Scaling with rounding is how whole numbers are divided, so it is garbage only where it
 * leaves next to nothing of any value that the dtype can hold: bytes over 255 or 127.5, 16-bit samples over 32768.
 */
function losesValues(name: string, dtype: string, operand: number): boolean {
  if (!Number.isFinite(operand) || operand === 0) return false;
  if (!/^(mul|div)/.test(name)) return !Number.isInteger(operand);
  // The reciprocal of a reciprocal may be off in its last digit.
  const divisor = Math.fround(Math.abs(name.startsWith('div') ? operand : 1 / operand));
  const largest = integerRange(dtype)![1];
  return divisor > 1 && divisor >= (Number.isInteger(divisor) ? largest : largest / 2);
}

const arithmetic: Check = (call, x, operand) => {
  requireNumber(call, operand);
  const { dtype } = x;
  if (dtype === undefined) return;
  if (operand.kind === 'bigint' && !holdsBigInts(dtype)) {
    call.fail('dtype', `cannot mix the bigint ${operand.label} with numbers`, {
      operands: [x],
      repairs: [suggestWrap('Convert it to a number.', operand, 'Number(', ')')],
    });
  }
  if (operand.kind !== 'number') return;
  const value = call.attempt(() => operand.number());
  const isLiteral = operand.node !== undefined && /^-?\d+$/.test(operand.node.getText());
  refuseBigInts(call, x, isLiteral ? suggestText('Use a bigint.', operand, `${value}n`) : undefined);
  if (value !== undefined && integerRange(dtype) && losesValues(call.name, dtype, value)) {
    call.report('silent', `needs a floating-point tensor to compute with ${operand.label}`, {
      operands: [x],
      advice: "Transformers.js would silently cut each result to a whole number. Convert it with to('float32').",
      repairs: [suggestFloat(call, x)],
    });
  }
};

const clamp: Check = (call, x, min, max) => {
  refuseBigInts(call, x);
  for (const bound of [min, max]) requireNumber(call, bound);
  if (min.value.kind !== 'undefined' && max.value.kind !== 'undefined') return;
  call.fail('dtype', 'needs both bounds', {
    operands: [],
    advice: 'Transformers.js would silently give NaN everywhere. Pass Infinity or -Infinity for an open end.',
    repairs: [
      call.args.length === 2 ? suggestWrap('Pass Infinity as the upper bound.', min, '', ', Infinity') : undefined,
    ],
  });
};

const map: Check = (call, x, callback) => {
  call.invoke(callback, [scalarOf(call, x.dtype), freshSize(), dataOf(call, x)], 'repeated');
};

/** An op that changes only values, in both forms: `name` works on a copy, and `name_` on the receiver. */
function valueOps(name: string, check: Check): Ops {
  return {
    [name]: op((call, x, a, b) => {
      check(call, x, a, b);
      return call.tensor(x.anyShape(), x.dtype);
    }),
    [`${name}_`]: op((call, x, a, b) => {
      check(call, x, a, b);
      return x.value;
    }),
  };
}

const compare = op((call, x, operand) => {
  requireNumber(call, operand, 'false');
  return call.tensor(x.anyShape(), 'bool');
});

export const elementwise: Ops = {
  ...valueOps('add', arithmetic),
  ...valueOps('sub', arithmetic),
  ...valueOps('mul', arithmetic),
  ...valueOps('div', arithmetic),
  ...valueOps('remainder', (call, _x, divisor) => requireNumber(call, divisor)),
  ...valueOps('neg', () => {}),
  ...valueOps('round', (call, x) => refuseBigInts(call, x)),
  ...valueOps('sigmoid', requireFloat),
  ...valueOps('clamp', clamp),
  ...valueOps('map', map),
  gt: compare,
  lt: compare,
  clone: op((call, x) => call.tensor(x.anyShape(), x.dtype)),
  to: op((call, x, type) => {
    const dtype = readDtype(call, type);
    return dtype !== undefined && dtype === x.dtype ? x.value : call.tensor(x.anyShape(), dtype);
  }),
};

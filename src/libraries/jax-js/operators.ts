import { op } from '../../analysis/index.js';
import { USUAL_METHODS } from '../common/operator-repairs.js';
import { nativeOperator, type NativeOperatorOptions } from '../common/operators.js';
import { hasAxes } from './arguments.js';
import { traitsOf } from './traits.js';

const options: NativeOperatorOptions = {
  methods: { ...USUAL_METHODS, '%': 'mod' },
  functions: { '-': ['numpy', 'subtract'], '/': ['numpy', 'divide'], '**': ['numpy', 'power'] },
  keepAlive: '.ref',
  indexAdvice: 'It silently gives undefined. Use slice(), or read the values back with js().',
};

const onArrays = nativeOperator({ ...options, coercesScalars: true, outcome: 'throws, as it has axes' });
const onTracers = nativeOperator({
  ...options,
  outcome: 'silently gives NaN, false or a junk string: inside jit, grad or vmap even a scalar holds no value',
});

export const operator = op(
  (call, left, right) => {
    if (call.args.some((arg) => traitsOf(arg).tracedBy)) return onTracers.model(call, left, right);
    const array = call.args.find(hasAxes);
    if (array && call.name.startsWith('+') && call.args.some((arg) => arg.kind === 'string')) {
      call.fail('operator', `${array.label} is a tensor with axes, so joining it to a string throws`, {
        verbatim: true,
        operands: [],
        advice: 'Use toString() for its shape, or js() for its values.',
      });
    }
    return onArrays.model(call, left, right);
  },
  { fallback: 'unknown' },
);

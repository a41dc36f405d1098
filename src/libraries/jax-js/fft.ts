import { type Arg, type Call, type Op, op, type Value } from '../../analysis/index.js';
import {
  add,
  divide,
  floor,
  multiply,
  requireSizes,
  type Shape,
  type Size,
  subtract,
  unifyShapes,
} from '../../shape/index.js';
import { axesOf, sizeOf } from './arguments.js';
import { floatsOnly } from './dtypes.js';
import { each } from './elementwise.js';
import { layout } from './layout.js';
import { type Dtype, newArray, result } from './traits.js';

// A complex array is a pair of real ones: `{ real, imag }`.

const halfSpectrum = (length: Size): Size => add(floor(divide(length, 2)), 1);

function pairShape(call: Call, pair: Arg): Shape {
  if (pair.kind === 'tensor') {
    const advice = 'Use rfft for a real signal.';
    call.fail('dtype', `needs a complex pair { real, imag }, but ${pair.label} is one array`, { operands: [], advice });
  }
  return unifyShapes([pair.get('real').shape(), pair.get('imag').shape()], call.facts);
}

function complex(call: Call, shape: Shape, dtype: Dtype): Value {
  return call.record({ real: result(call, shape, dtype), imag: result(call, shape, dtype) });
}

/** Resizes the last of the transformed axes. */
function transformed(call: Call, shape: Shape, axes: Arg, resize: (length: Size) => Size): Shape {
  const last = axesOf(call, axes, shape.length).at(-1);
  return last === undefined ? shape : shape.with(last, resize(shape[last]!));
}

/** The four transforms over one set of default axes. */
function family(suffix: string, defaults: number | number[] | null): Record<string, Op> {
  const model = (run: (call: Call, input: Arg, axes: Arg) => Value): Op =>
    op((call, input, axes) => run(call, input, axes.or(defaults)), { fallback: 'unknown' });
  return {
    ...each(
      `fft${suffix} ifft${suffix}`,
      model((call, pair, axes) => {
        const shape = transformed(call, pairShape(call, pair), axes, (length) => length);
        return complex(call, shape, floatsOnly(call, pair.get('real')));
      }),
    ),
    [`rfft${suffix}`]: model((call, x, axes) =>
      complex(call, transformed(call, x.shape(), axes, halfSpectrum), floatsOnly(call, x)),
    ),
    [`irfft${suffix}`]: model((call, pair, axes) => {
      const shape = transformed(call, pairShape(call, pair), axes, (length) => multiply(subtract(length, 1), 2));
      return result(call, shape, floatsOnly(call, pair.get('real')));
    }),
  };
}

export const fft = {
  ...family('', -1),
  ...family('2', [-2, -1]),
  ...family('n', null),
  ...each('fftshift ifftshift', layout.flip),
  fftfreq: op((call, length) => newArray(call, requireSizes([sizeOf(call, length)]), 'float32')),
  rfftfreq: op((call, length) => newArray(call, requireSizes([halfSpectrum(sizeOf(call, length))]), 'float32')),
};

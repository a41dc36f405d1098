import { type Arg, type Call, isOpen, op, type Value } from '../../analysis/index.js';
import {
  add,
  countOfAxes,
  exceeds,
  fail,
  formatSize,
  freshSize,
  multiply,
  neverDivisible,
  requireRank,
  requireSameRank,
  requireSizes,
  resolveAxis,
  type Shape,
  type Size,
  slideWindow,
  subtract,
  sum,
  unify,
  windowSpan,
} from '../../shape/index.js';
import { axisOf, failUnlisted, optionOf, sizeOf, sizesOf } from './arguments.js';
import { dtypeOf, floatsOnly, kept, promoted } from './dtypes.js';
import { each, unary, view } from './elementwise.js';
import { laxLinalg } from './linalg.js';
import { generalDot } from './products.js';
import { newArray, result } from './traits.js';

const LAYOUT = 'The input is [batch, channels, ...space] and the kernel [out, in, ...space].';

/** One size for each of `count` axes; ones if the list is missing. */
function perAxis(call: Call, list: Arg, count: number, what: string): Size[] {
  if (list.kind === 'missing') return Array<Size>(count).fill(1);
  if (list.kind === 'number') failUnlisted(call, list, what);
  const sizes = sizesOf(call, list);
  if (sizes.length !== count) fail('rank', `needs ${count} ${what}, one for each axis that it slides along`);
  return sizes;
}

/** The padding of both ends of each axis together. */
function paddings(padding: Arg, count: number): (Size | 'same')[] {
  if (padding.kind === 'string')
    return Array<0 | 'same'>(count).fill(padding.string().toUpperCase() === 'VALID' ? 0 : 'same');
  const pairs = padding.or(Array(count).fill([0, 0])).items();
  if (pairs.length !== count || pairs.some((pair) => pair.kind === 'number')) {
    fail('rank', `needs ${count} pairs of padding, one for each axis that it slides along`);
  }
  return pairs.map((pair) => sum(pair.sizes()));
}

/** Checks the batch and channel axes, and gives them for the output, followed by what `slide` makes of the others. */
function convolved(
  call: Call,
  x: Arg,
  kernel: Arg,
  options: Arg,
  slide: (space: Shape, window: Shape) => Shape,
): Value {
  const swapped = optionOf(call, options, 'transposeKernel').or(false).flag();
  const groups = sizeOf(call, optionOf(call, options, 'featureGroupCount').or(1));
  const convolve = (): Shape => {
    const input = x.shape();
    requireRank(input, 'an input', 2, Infinity);
    const filter = kernel.shape();
    requireSameRank(input, filter);
    const [outputs, inputs] = swapped ? [filter[1]!, filter[0]!] : [filter[0]!, filter[1]!];
    const channels = multiply(inputs, groups);
    unify(input[1]!, channels, call.facts, () => `needs ${formatSize(channels)} channels on axis 1 of its input`);
    if (typeof groups === 'number' && neverDivisible(outputs, groups)) {
      fail('shape', `needs a multiple of ${groups} output channels, for its groups`);
    }
    return [input[0]!, outputs, ...slide(input.slice(2), filter.slice(2))];
  };
  return result(
    call,
    call.amend(convolve, () => ({ advice: LAYOUT })),
    promoted(call, x, kernel),
  );
}

function conv(call: Call, [x, kernel, strides, padding]: readonly [Arg, Arg, Arg, Arg], options: Arg): Value {
  return convolved(call, x, kernel, options, (space, window) => {
    const steps = perAxis(call, strides, space.length, 'strides');
    const spread = perAxis(call, optionOf(call, options, 'lhsDilation'), space.length, 'dilations');
    const dilations = perAxis(call, optionOf(call, options, 'rhsDilation'), space.length, 'dilations');
    const pads = call.attempt(() => paddings(padding, space.length));
    return space.map((size, axis) => {
      if (!pads) return freshSize();
      const input = windowSpan({ size, dilation: spread[axis] });
      return slideWindow(input, {
        size: window[axis]!,
        stride: steps[axis],
        dilation: dilations[axis],
        padding: pads[axis],
      });
    });
  });
}

const convTranspose = op((call, x, kernel, strides, padding, options) =>
  convolved(call, x, kernel, options, (space, window) => {
    const steps = perAxis(call, strides, space.length, 'strides');
    const dilations = perAxis(call, optionOf(call, options, 'rhsDilation'), space.length, 'dilations');
    const pads = paddings(padding, space.length);
    return space.map((size, axis) => {
      const [stride, pad] = [steps[axis]!, pads[axis]!];
      if (pad === 'same') return multiply(size, stride);
      const span = windowSpan({ size: window[axis]!, dilation: dilations[axis] });
      const start = multiply(subtract(size, 1), stride);
      if (padding.kind !== 'string') return requireSizes([subtract(add(start, span), pad)])[0]!;
      return typeof span === 'number' && typeof stride === 'number' ? add(start, Math.max(span, stride)) : freshSize();
    });
  }),
);

const reduceWindow = op((call, x, reducer, windowArg, strides) => {
  const shape = x.anyShape();
  const window = call.attempt(() => sizesOf(call, windowArg));
  const patch = newArray(call, window, dtypeOf(x), { tracedBy: 'reduceWindow' });
  const reduced = call.arg(call.invoke(reducer, [patch]));
  const own = reduced.kind === 'tensor' ? reduced.anyShape() : undefined;
  if (!window || isOpen(shape)) return result(call, undefined, dtypeOf(reduced));
  const leading = shape.length - window.length;
  if (leading < 0) {
    call.fail('rank', `needs an array with at least ${countOfAxes(window.length)} for its window`, { operands: [x] });
  }
  const steps = perAxis(call, strides, window.length, 'strides');
  const space = call.amend(
    () => window.map((size, axis) => slideWindow(shape[leading + axis]!, { size, stride: steps[axis] })),
    () => ({
      operands: [x],
      advice: 'The window covers the last axes. jax-js may not throw, and then gives no values.',
    }),
  );
  const pooled = own && !isOpen(own) ? [...shape.slice(0, leading), ...space, ...own] : undefined;
  return result(call, pooled, dtypeOf(reduced));
});

export const lax = {
  ...each('erf erfc', unary(floatsOnly)),
  stopGradient: unary(kept),
  bitcastConvertType: view,
  dot: generalDot,
  conv: op((call, x, kernel, strides, padding) => conv(call, [x, kernel, strides, padding], call.arg(undefined))),
  convGeneralDilated: op((call, x, kernel, strides, padding, options) =>
    conv(call, [x, kernel, strides, padding], options),
  ),
  convWithGeneralPadding: op((call, x, kernel, strides, padding, lhs, rhs) => {
    const options = call.record({ lhsDilation: lhs.value, rhsDilation: rhs.value });
    return conv(call, [x, kernel, strides, padding], call.arg(options));
  }),
  convTranspose,
  reduceWindow,
  topK: op(
    (call, x, count, axis) => {
      const shape = x.shape();
      const index = resolveAxis(axisOf(call, axis, -1), shape.length);
      const [k] = requireSizes([sizeOf(call, count)]) as [Size];
      if (exceeds(k, shape[index]!)) fail('shape', `needs at least ${formatSize(k)} on axis ${index}`);
      return [dtypeOf(x), 'int32'].map((dtype) => result(call, shape.with(index, k), dtype));
    },
    { fallback: 'unknown' },
  ),
  linalg: laxLinalg,
};

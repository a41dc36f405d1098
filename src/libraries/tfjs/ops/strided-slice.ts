import type { Arg, Call } from '../../../analysis/index.js';
import {
  add,
  atLeast,
  ceil,
  divide,
  exceeds,
  formatSize,
  freshSize,
  type Shape,
  type Size,
  subtract,
} from '../../../shape/index.js';
import { readSizes } from '../arguments.js';
import { tensorOp } from '../builders.js';
import { dtypeOf } from '../dtypes.js';

/** As Python's `begin:end:stride`. An end that is undefined reaches as far as it can. */
interface Range {
  readonly begin: Size | undefined;
  readonly end: Size | undefined;
  readonly stride: number;
}

function rangeLength(size: Size, { begin, end, stride }: Range): Size {
  const [low, high] = stride > 0 ? [0, size] : [-1, subtract(size, 1)];
  const clamp = (index: Size): Size | undefined => {
    if (!atLeast(index, 0) && !exceeds(0, index)) return undefined;
    const position = exceeds(0, index) ? add(size, index) : index;
    if (atLeast(low, position)) return low;
    if (atLeast(position, high)) return high;
    return atLeast(position, low) && atLeast(high, position) ? position : undefined;
  };
  const [first, last] = stride > 0 ? [low, high] : [high, low];
  const [from, to] = [begin === undefined ? first : clamp(begin), end === undefined ? last : clamp(end)];
  if (from === undefined || to === undefined) return freshSize();
  const span = stride > 0 ? subtract(to, from) : subtract(from, to);
  if (atLeast(0, span)) return 0;
  return atLeast(span, 0) ? ceil(divide(span, Math.abs(stride))) : freshSize();
}

function shapeOfStridedSlice(
  call: Call,
  x: Arg,
  begin: Arg,
  end: Arg,
  strides: Arg,
  beginMask: Arg,
  endMask: Arg,
  ellipsisMask: Arg,
  newAxisMask: Arg,
  shrinkMask: Arg,
): Shape {
  const [begins, ends] = [readSizes(call, begin), readSizes(call, end)];
  const steps = strides.kind === 'missing' ? begins.map(() => 1) : strides.numbers();
  if (begins.length < steps.length || ends.length < steps.length) call.giveUp('the lists differ in length');
  const has = (mask: Arg, index: number): boolean => ((mask.or(0).number() >> index) & 1) === 1;
  const ellipses = ellipsisMask.or(0).number();
  if ((ellipses & (ellipses - 1)) !== 0) call.fail('axis', 'can take only one ellipsis');

  const remaining = [...x.shape()];
  const takesAxis = steps.map((_, index) => !has(ellipsisMask, index) && !has(newAxisMask, index));
  const spare = remaining.length - takesAxis.filter(Boolean).length;
  if (spare < 0) call.fail('rank', 'needs an axis for each of its ranges');
  const result = steps.flatMap((stride, index) => {
    if (has(ellipsisMask, index)) return remaining.splice(0, spare);
    if (!takesAxis[index]) return [1];
    const [size, start] = [remaining.shift()!, begins[index]!];
    if (stride === 0 || (stride < 0 && has(shrinkMask, index))) call.fail('shape', `cannot use a stride of ${stride}`);
    if (!has(shrinkMask, index)) {
      const range = {
        begin: has(beginMask, index) ? undefined : start,
        end: has(endMask, index) ? undefined : ends[index],
        stride,
      };
      return [rangeLength(size, range)];
    }
    if (atLeast(start, size) || exceeds(0, add(start, size))) {
      call.fail('shape', `cannot take position ${formatSize(start)} of an axis of ${formatSize(size)}`);
    }
    return [];
  });
  return [...result, ...remaining];
}

export const stridedSlice = tensorOp(dtypeOf, shapeOfStridedSlice);

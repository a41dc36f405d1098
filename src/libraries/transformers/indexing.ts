import { type Arg, type Call, isOpen, op, type Op, type Value } from '../../analysis/index.js';
import {
  add,
  atLeast,
  countOfAxes,
  differs,
  exceeds,
  formatSize,
  freshSize,
  multiply,
  requireRank,
  type Size,
  subtract,
} from '../../shape/index.js';
import { scalarOf } from '../onnxruntime/dtypes.js';
import { derive } from './operands.js';
import { mayBeVersion2 } from './versions.js';

function requireIndex(call: Call, index: Size, size: Size, axis: number): void {
  if (atLeast(index, size) || exceeds(multiply(index, -1), size)) {
    call.fail('shape', `cannot take position ${formatSize(index)} on axis ${axis}, which has ${formatSize(size)}`);
  }
}

/** Where a bound of a range falls on an axis, if that is known. It counts from the end if negative, and is clamped. */
export function clampBound(bound: Size, size: Size): Size | undefined {
  const position = exceeds(0, bound) ? add(size, bound) : atLeast(bound, 0) ? bound : undefined;
  if (position === undefined) return undefined;
  if (atLeast(0, position)) return 0;
  if (atLeast(position, size)) return size;
  return atLeast(position, 0) && atLeast(size, position) ? position : undefined;
}

function rangeLength(call: Call, range: Arg, size: Size, axis: number): Size {
  if (differs(range.length(), 2)) {
    call.fail('shape', `needs a [start, end] pair for a range, which ${range.label} is not`, { operands: [] });
  }
  const [start, end] = range.items() as [Arg, Arg];
  // Version 2 takes a negative start as 0.
  const mayBeNegative = [start, end].some((bound) => !atLeast(bound.or(0).size(), 0));
  if (mayBeNegative && mayBeVersion2(call)) return freshSize();
  const [from, to] = [clampBound(start.or(0).size(), size), clampBound(end.or(size).size(), size)];
  if (from === undefined || to === undefined) return freshSize();
  if (exceeds(from, to)) {
    call.fail('shape', `cannot take a range from ${formatSize(from)} back to ${formatSize(to)} on axis ${axis}`, {
      advice: 'A range is [start, end], not a start and a length.',
    });
  }
  return subtract(to, from);
}

/** A number drops its axis, a pair takes a range, and null takes all. */
export const slice: Op = derive(
  (call, x) => {
    const selectors = call.rest(1).items();
    const shape = x.shape();
    const used = selectors.findLastIndex(({ kind }) => kind !== 'missing' && kind !== 'unknown') + 1;
    requireRank(shape, 'a tensor', 1, Infinity);
    if (used > shape.length) {
      call.report('silent', `has arguments for ${countOfAxes(used)}`, {
        advice: 'Transformers.js would silently ignore the rest. A range on one axis is written [start, end].',
      });
    }
    return shape.flatMap((size, axis) => {
      const selector = selectors[axis];
      if (!selector || selector.kind === 'missing') return [size];
      if (selector.kind === 'array') return [rangeLength(call, selector, size, axis)];
      if (selector.kind !== 'number') call.giveUp(`${selector.label} may be a position or a range`);
      requireIndex(call, selector.size(), size, axis);
      return [];
    });
  },
  { variadic: true },
);

/** `t[i]`, which is a tensor even where `t` has one axis. */
export function takeRow(call: Call, x: Arg, index: Arg): Value {
  const shape = call.attempt(() => {
    const [size, ...rest] = x.shape();
    if (size === undefined) return call.fail('rank', 'needs a tensor with at least 1 axis');
    requireIndex(call, index.size(), size, 0);
    return rest;
  });
  return call.tensor(shape, x.dtype);
}

/** Yields rows, but plain values where there is one axis. */
export const iterate: Op = op(
  (call, x) => {
    const shape = x.anyShape();
    if (isOpen(shape)) return call.array(shape.at(0), call.unknown(shape.reason));
    const [length = 1, ...rest] = shape;
    return call.array(length, rest.length === 0 ? scalarOf(call, x.dtype) : call.tensor(rest, x.dtype));
  },
  { fallback: 'unknown' },
);

import * as shapes from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import {
  listArgument,
  numberArgument,
  numberOrNumbers,
  numbersArgument,
  refuseArgument,
  shapeArgument,
} from '../arguments.js';
import type { ShapePattern } from '../assert-shape.js';
import type { ShapeLike } from '../types.js';
import { allocate, countOf, reorder, type Sizes, slice, stretch, swap, type View } from '../view.js';
import { filled, mapInto, reshaped } from './primitives.js';

export type Widths = readonly (readonly [before: number, after: number])[];

export function expectShape(x: View, pattern: ShapePattern): View {
  const slots = listArgument('the pattern', pattern);
  for (const slot of slots) if (typeof slot !== 'string') numberArgument('a slot', slot);
  strict.matchPattern(x.shape, slots);
  return x;
}

export function reshape(x: View, shape: ShapeLike): View {
  const sizes = shapeArgument(shape);
  // The rule has much to do for symbols, and sizes that fit as they stand need none of it.
  const fits = countOf(sizes) === countOf(x.shape) && sizes.every((size) => size > 0 && Number.isInteger(size));
  return reshaped(x, fits ? sizes : (shapes.reshape(x.shape, sizes) as Sizes));
}

export function unsqueeze(x: View, axis: number): View {
  return reshaped(x, shapes.insertAxis(x.shape, axis) as Sizes);
}

export function unsqueezeTo(x: View, rank: number): View {
  return reshaped(x, strict.unsqueezeTo(x.shape, rank) as Sizes);
}

export function squeeze(x: View, axis: number): View {
  return reshaped(x, shapes.squeeze(x.shape, [axis]) as Sizes);
}

export function transpose(x: View, a: number, b: number): View {
  shapes.swapAxes(x.shape, a, b);
  return swap(x, a, b);
}

export function permute(x: View, axes: readonly number[]): View {
  shapes.permute(x.shape, numbersArgument('the order', axes));
  return reorder(x, axes);
}

export function narrow(x: View, axis: number, start: number, length: number): View {
  const shape = strict.narrow(
    x.shape,
    axis,
    numberArgument('the start', start),
    numberArgument('the length', length),
  ) as Sizes;
  return slice(x, axis, start < 0 ? start + x.shape.at(axis)! : start, shape.at(axis)!);
}

export function expand(x: View, shape: ShapeLike): View {
  const sizes = strict.expand(x.shape, shapeArgument(shape)) as Sizes;
  // No memory limit stops a view, and the kernels count in 32 bits.
  if (countOf(sizes) >= 2 ** 31)
    throw new RangeError(`a view of ${countOf(sizes)} values is past the limit of 2 ** 31 - 1`);
  return stretch(x, sizes);
}

function cut(x: View, parts: readonly Sizes[], axis: number): View[] {
  let end = 0;
  return parts.map((part) => {
    const start = end;
    end += part.at(axis)!;
    return slice(x, axis, start, end - start);
  });
}

export function split(x: View, sizes: ShapeLike, axis: number): View[] {
  return cut(x, strict.split(x.shape, numberOrNumbers('the sizes', sizes), axis) as Sizes[], axis);
}

export function pad(x: View, widths: Widths, value: number | boolean): View {
  const pairs = listArgument('the widths', widths).map((pair) => {
    if (pair?.length !== 2) refuseArgument('a [before, after] pair for each axis', pair);
    return numbersArgument('a pair of widths', pair) as [number, number];
  });
  const shape = strict.pad(x.shape, pairs) as Sizes;
  const out = filled(x.storage.backend, x.dtype, shape, strict.requireValue(value, x.dtype));
  let [source, target] = [x, out];
  for (const [axis, [before, after]] of pairs.entries()) {
    const kept = Math.max(0, x.shape[axis]! + Math.min(before, 0) + Math.min(after, 0));
    source = slice(source, axis, Math.max(-before, 0), kept);
    target = slice(target, axis, Math.max(before, 0), kept);
  }
  mapInto('copy', [source], target);
  return out;
}

export function cat(parts: readonly View[], axis: number): View {
  const partShapes = parts.map(({ shape }) => shape);
  const shape = shapes.concat(partShapes, axis) as Sizes;
  const out = allocate(parts[0]!.storage.backend, strict.commonDType(parts.map(({ dtype }) => dtype)), shape);
  cut(out, partShapes, axis).forEach((target, at) => mapInto('copy', [parts[at]!], target));
  return out;
}

export function stack(parts: readonly View[], axis: number): View {
  shapes.stack(
    parts.map(({ shape }) => shape),
    axis,
  );
  return cat(
    parts.map((part) => unsqueeze(part, axis)),
    axis,
  );
}

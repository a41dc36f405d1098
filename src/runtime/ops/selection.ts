import * as strict from '../../shape/strict/index.js';
import { numberArgument } from '../arguments.js';
import { countOf, laidOut, type Sizes, slice, swap, type View } from '../view.js';
import { aroundAxis, asRows, contiguous, map, positions, produce } from './primitives.js';

type Picking = 'indexSelect' | 'gather';

/** `picks` is `[outer, count, inner]` around `axis`. */
function pick(op: Picking, x: View, picks: View, axis: number, shape: Sizes): View {
  const { backend } = x.storage;
  return produce(backend, x.dtype, shape, (out) => {
    if (x.shape.at(axis) === 0) throw new RangeError('every index is out of range for an axis of size 0');
    backend.gather(op, aroundAxis(x, axis), picks, out);
  });
}

export function indexSelect(x: View, indices: View, axis: number): View {
  strict.requireIndices(indices.dtype);
  const shape = strict.indexSelect(x.shape, indices.shape, axis) as Sizes;
  const index = axis < 0 ? axis + shape.length : axis;
  const around = [countOf(shape.slice(0, index)), shape[index]!, countOf(shape.slice(index + 1))];
  return pick('indexSelect', x, laidOut(contiguous(indices), around, [0, 1, 0]), axis, shape);
}

export function gather(x: View, indices: View, axis: number): View {
  strict.requireIndices(indices.dtype);
  const shape = strict.gather(x.shape, indices.shape, axis) as Sizes;
  const reached = laidOut(x, shape.with(axis, x.shape.at(axis)!), x.strides);
  return pick('gather', reached, aroundAxis(indices, axis), axis, shape);
}

export function topk(x: View, k: number, axis: number): { values: View; indices: View } {
  const { backend } = x.storage;
  strict.resultDType('topk', [x.dtype]);
  const count = strict.topk(x.shape, numberArgument('k', k), axis).at(axis) as number;
  const rows = contiguous(swap(x, axis, -1));
  const { shape } = slice(rows, -1, 0, count);
  const indices = produce(backend, 'int32', shape, (out) => backend.topk(asRows(rows), asRows(out)));
  return { values: swap(gather(rows, indices, -1), axis, -1), indices: swap(indices, axis, -1) };
}

/** Keeps the lower or upper triangle of the last two axes, and puts `fill` elsewhere. */
export function triangle(op: 'tril' | 'triu', x: View, diagonal: number, fill = 0): View {
  const { backend } = x.storage;
  strict.triangle(x.shape, numberArgument('the diagonal', diagonal));
  const [rows, columns] = x.shape.slice(-2) as [number, number];
  const shift = { value: Math.min(Math.max(diagonal, -rows), columns), dtype: 'int32' } as const;
  const edges = map('add', [positions(backend, [rows, 1]), shift], 'int32', [rows, 1]);
  const comparison = op === 'tril' ? 'lessEqual' : 'greaterEqual';
  const kept = map(comparison, [positions(backend, [columns]), edges], 'bool', [rows, columns]);
  return map('where', [kept, x, { value: fill, dtype: x.dtype }], x.dtype, x.shape);
}

import * as strict from '../../shape/strict/index.js';
import { countOf, relabel, type Sizes, swap, type View } from '../view.js';
import { aroundAxis, asRows, contiguous, filled, map, produce } from './primitives.js';

/** Reduces the middle axis of contiguous `[outer, length, inner]`, and gives the result `shape`. */
export function reduceMiddle(reduction: strict.Reduction, x: View, shape: Sizes): View {
  const { backend } = x.storage;
  const length = x.shape[1]!;
  if (reduction === 'mean') {
    return map('div', [reduceMiddle('sum', x, shape), { value: length, dtype: x.dtype }], x.dtype, shape);
  }
  const dtype = strict.resultDType(reduction, [x.dtype]);
  if (length === 0) return filled(backend, dtype, shape, 0);
  return produce(backend, dtype, shape, (out) => backend.reduce(reduction, x, out));
}

export function reduceAll(reduction: strict.Reduction, x: View): View {
  strict.resultDType(reduction, [x.dtype]);
  const shape = strict.reduceAll(reduction, x.shape) as Sizes;
  return reduceMiddle(reduction, relabel(contiguous(x), [1, countOf(x.shape), 1]), shape);
}

export function reduceAxis(reduction: strict.Reduction, x: View, axis: number): View {
  strict.resultDType(reduction, [x.dtype]);
  const shape = strict.reduceAxis(reduction, x.shape, axis) as Sizes;
  return reduceMiddle(reduction, aroundAxis(x, axis), shape);
}

export function softmax(op: 'softmax' | 'logSoftmax', x: View, axis: number): View {
  const { backend } = x.storage;
  const dtype = strict.resultDType(op, [x.dtype]);
  strict.alongAxis(x.shape, axis);
  const moved = swap(x, axis, -1);
  const result = produce(backend, dtype, moved.shape, (out) =>
    backend.softmax(asRows(moved), op === 'logSoftmax', out),
  );
  return swap(result, axis, -1);
}

export function cumsum(x: View, axis: number): View {
  const { backend } = x.storage;
  const dtype = strict.resultDType('cumsum', [x.dtype]);
  return produce(backend, dtype, strict.alongAxis(x.shape, axis) as Sizes, (out) =>
    backend.cumsum(aroundAxis(x, axis), out),
  );
}

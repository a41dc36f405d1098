import { differs, freshSize, multiply, same, type Size, sum } from '../../../shape/index.js';
import type { NestedData } from '../../contract/call.js';
import type { Machine } from '../machine.js';
import { elementOf, lengthOf, stateOf } from '../../domain/values/arrays.js';
import { present, viewsOf } from '../../domain/values/make.js';
import { isOpen, leastRank, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { closeShape, shapeOf, shapeView } from '../../domain/values/tensors.js';
import type { ArrayValue, Value } from '../../contract/value.js';

const MAX_DEPTH = 8;

function unreadable(shape: TensorShape, leaf?: 'tensor'): NestedData {
  return { shape, ragged: false, count: undefined, leaf, arrayType: undefined };
}

function conflict(a: TensorShape, b: TensorShape): boolean {
  if ((!isOpen(a) && a.length < leastRank(b)) || (!isOpen(b) && b.length < leastRank(a))) return true;
  return Array.from({ length: Math.min(leastRank(a), leastRank(b)) }).some((_, axis) =>
    differs(a.at(axis)!, b.at(axis)!),
  );
}

function prepend(length: Size, inner: TensorShape): TensorShape {
  if (!isOpen(inner)) return [length, ...inner];
  const { front, back, minRank, reason } = inner;
  return new OpenShape(reason, { front: [length, ...front.slice(0, minRank)], back: back.slice(0, minRank).reverse() });
}

/** Reads numbers, or arrays of them nested to any depth, as a tensor's values. */
export function readNestedData(m: Machine, given: Value, depth: number = 0): NestedData {
  const value = present(given);
  const { kind } = value;
  if (kind === 'number' || kind === 'bigint' || kind === 'string' || kind === 'boolean') {
    return { shape: [], ragged: false, count: 1, leaf: kind, arrayType: undefined };
  }
  if (value.kind === 'tensor')
    return unreadable(depth === 0 ? shapeOf(m, value) : new OpenShape('its items are tensors'), 'tensor');
  if (value.kind === 'unknown') {
    if (!value.views?.tensor) viewsOf(value).isList = true;
    const isComputed = value.views?.number !== undefined && !value.views.shape;
    return isComputed ? { ...unreadable([]), count: 1 } : unreadable(closeShape(m, shapeView(value)));
  }
  if (value.kind !== 'array' || value.type === 'ArrayBuffer' || depth > MAX_DEPTH)
    return unreadable(new OpenShape('it is not an array of numbers'));

  return readList(m, value, depth);
}

function readList(m: Machine, value: ArrayValue, depth: number): NestedData {
  const state = stateOf(m, value);
  const length = lengthOf(state);
  if (length === 0) return { ...unreadable([0]), count: 0, arrayType: value.type };
  const parts = (state.items ?? [elementOf(m, state)]).map((item) => readNestedData(m, item, depth + 1));
  const [first] = parts as [NestedData];
  const agree = <K extends 'leaf' | 'arrayType'>(key: K): NestedData[K] =>
    parts.every((part) => part[key] === first[key]) ? first[key] : undefined;
  // In a list that has a number in it, an unknown item is a number too, or the data is broken anyway.
  const isFlat = parts.some(({ shape }) => !isOpen(shape) && shape.length === 0);
  const counts = parts.map(
    ({ count, shape }) => count ?? (isFlat && isOpen(shape) && shape.minRank === 0 ? 1 : undefined),
  );
  const isUniform = (): boolean =>
    same(first.count!, readNestedData(m, elementOf(m, state), depth + 1).count ?? freshSize());
  return {
    shape: prepend(length, isFlat && isOpen(first.shape) && first.shape.minRank === 0 ? [] : first.shape),
    ragged: parts.some((part) => part.ragged || conflict(first.shape, part.shape)),
    count: counts.includes(undefined)
      ? undefined
      : state.items
        ? sum(counts as Size[])
        : isUniform()
          ? multiply(length, first.count!)
          : undefined,
    leaf: agree('leaf'),
    arrayType: isFlat ? value.type : agree('arrayType'),
  };
}

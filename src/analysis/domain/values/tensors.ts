import type TS from 'typescript';
import { freshSize, type Shape, type Size } from '../../../shape/index.js';
import type { Library } from '../../contract/library.js';
import type { State } from '../state/state.js';
import { TENSOR } from '../state/join.js';
import type { Snapshot } from '../state/store.js';
import { viewsOf } from './make.js';
import { isOpen, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import type { TensorState, TensorValue, UnknownValue, Value } from '../../contract/value.js';

export function makeTensor(m: State, library: Library, state: TensorState, origin?: TS.Node): TensorValue {
  return { kind: 'tensor', library, cell: m.store.cell(TENSOR, state), origin };
}

/** The sizes of an open shape if it had `rank` axes. One axis has a symbol from each end; a known size wins. */
export function sizesAtRank(m: State, shape: OpenShape, rank: number, path?: Snapshot): Shape {
  const sizes = new Array<Size>(rank);
  for (let axis = 0; axis < rank; axis++) {
    const front = m.facts.resolve(shape.at(axis), path);
    const back = rank - 1 - axis < shape.back.length ? m.facts.resolve(shape.back[rank - 1 - axis]!, path) : front;
    sizes[axis] = typeof back === 'number' ? back : front;
  }
  return sizes;
}

const MAX_RANK = 32;

/** A shape with every fact applied, which closes an open shape whose rank has been learned. */
export function closeShape(m: State, shape: TensorShape, path?: Snapshot): TensorShape {
  if (!isOpen(shape)) return m.facts.resolveAll(shape, path);
  const rank = m.facts.resolve(shape.rank, path);
  return typeof rank === 'number' && rank >= 0 && rank <= MAX_RANK ? sizesAtRank(m, shape, rank, path) : shape;
}

/** The tensor that a value is by its type, or else the value. */
export function certainTensor(given: Value): Value {
  const value = given.kind === 'optional' ? given.value : given;
  return value.kind === 'unknown' && value.views?.typed?.content ? value.views.tensor! : value;
}

export function shapeOf(m: State, tensor: TensorValue): TensorShape {
  return closeShape(m, tensor.cell.content.shape);
}

const isKnown = (size: Size): boolean => typeof size === 'number' || size.atom?.label.setting !== undefined;

/** Whether a value is a layer, a model, or a tensor with a size that an op could refuse: a number or a setting. */
export function hasKnownSize(m: State, given: Value): boolean {
  const value = certainTensor(given);
  if (value.kind !== 'tensor') return value.kind === 'instance';
  const shape = shapeOf(m, value);
  return (isOpen(shape) ? m.facts.resolveAll(shape.back) : shape).some(isKnown);
}

export function rankOf(m: State, shape: TensorShape): Size {
  return isOpen(shape) ? m.facts.resolve(shape.rank) : shape.length;
}

/** A shape of unknown sizes that are named after the variable that holds the tensor. */
export function symbolicShape(rank: number, owner: string | undefined): Shape {
  return Array.from({ length: rank }, (_, axis) => freshSize(owner && `${owner}.shape[${axis}]`));
}

/** The shape that an unknown value has if it is a tensor or nested data. */
export function shapeView(value: UnknownValue): TensorShape {
  return (viewsOf(value).shape ??= new OpenShape(value.reason, { owner: value.name }));
}

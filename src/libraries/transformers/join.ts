import { type Arg, type Call, type Repair, op, type Op, type Table } from '../../analysis/index.js';
import {
  concat,
  freshSize,
  insertAxis,
  multiply,
  product,
  resolveAxis,
  same,
  type Shape,
  type Size,
  stack,
} from '../../shape/index.js';
import { holdsBigInts, integerRange } from '../onnxruntime/dtypes.js';
import { suggestChain } from '../common/suggestions.js';
import { requireTensor } from './operands.js';

interface Join {
  each(call: Call, shapes: readonly Shape[], axis: number): Shape;
  /** For `count` tensors that are all like `shape`. */
  alike(shape: Shape, count: Size, axis: number): Shape;
}

/** The result has the dtype of the first tensor. */
function requireDtypes(call: Call, [first, ...others]: readonly Arg[]): void {
  if (first?.dtype === undefined) return;
  for (const other of others) {
    if (other.dtype === undefined) continue;
    const throws = holdsBigInts(first.dtype) !== holdsBigInts(other.dtype);
    if (!throws && !(integerRange(first.dtype) && other.dtype.startsWith('float'))) continue;
    const text = 'needs tensors of one dtype';
    const operands = [first, other];
    const convert = (tensor: Arg, dtype: string): Repair | undefined =>
      suggestChain(`Convert ${tensor.label} to ${dtype}.`, tensor, `.to('${dtype}')`);
    if (throws)
      call.fail('dtype', text, { operands, repairs: [convert(first, other.dtype), convert(other, first.dtype)] });
    const advice = 'Transformers.js would silently cut the fractions to whole numbers.';
    call.report('silent', text, { operands, advice, repairs: [convert(first, other.dtype)] });
  }
}

/** On axis 0 the values are just appended, so a tensor with more or fewer axes fits if its rows are as long. */
function asRowsOf(first: Shape, shape: Shape): Shape {
  const [rows, ...row] = shape;
  const fits = rows === 0 || (shape.length !== first.length && same(product(row), product(first.slice(1))));
  return rows !== undefined && fits ? [rows, ...first.slice(1)] : shape;
}

function join({ each, alike }: Join): Op {
  return op((call, list, axis) => {
    if (list.kind === 'tensor') call.fail('shape', 'takes its tensors in one array', { operands: [] });
    const tensors = call.attempt(() => list.items());
    for (const tensor of tensors ?? [list.element()]) requireTensor(call, tensor);
    requireDtypes(call, tensors ?? []);
    const shape = call.attempt(() => {
      const index = axis.or(0).number();
      if (!tensors) return alike(list.element().shape(), list.length(), index);
      const shapes = tensors.map((tensor) => tensor.shape());
      return call.amend(
        () => each(call, shapes, index),
        ({ kind }) =>
          kind === 'axis' ? {} : { advice: 'Transformers.js does not check this, and may silently misplace values.' },
      );
    });
    return call.tensor(shape, (tensors?.[0] ?? list.element()).dtype);
  });
}

export const joins: Table = {
  cat: join({
    each: (call, shapes, axis) =>
      concat(axis === 0 ? shapes.map((shape) => asRowsOf(shapes[0]!, shape)) : shapes, axis, call.facts),
    alike(shape, count, axis) {
      const index = resolveAxis(axis, shape.length);
      const size = shape[index]!;
      // A symbol may stand for another size in each tensor.
      return shape.with(index, typeof size === 'number' ? multiply(size, count) : freshSize());
    },
  }),
  stack: join({
    each: (call, shapes, axis) => stack(shapes, axis, call.facts),
    alike: (shape, count, axis) => insertAxis(shape, axis, count),
  }),
};

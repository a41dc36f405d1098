import { type Arg, type Call, type Op, op, type Ops, type Table } from '../../analysis/index.js';
import * as shapes from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { assertPattern } from '../common/assertion.js';
import { commonDType, dtypeOf, requireIndices, requireTensors, requireValue } from './operands.js';

type Shape = shapes.Shape;

/** An op that moves the values of `x`, and so keeps its dtype even where its shape cannot be told. */
function view(shapeOf: (call: Call, x: Arg, a: Arg, b: Arg, c: Arg) => Shape): Op {
  return op((call, x, a, b, c) => call.tensor(shapeOf(call, x, a, b, c), x.dtype), {
    fallback: (call) => call.tensor(undefined, call.args[0]!.dtype),
  });
}

function requiredAxis(axis: Arg): number {
  return axis.kind === 'missing' ? shapes.fail('axis', 'needs an axis') : axis.number();
}

const split = op(
  (call, x, sizesArg, axisArg) => {
    const [shape, axis] = [x.shape(), axisArg.or(0).number()];
    if (sizesArg.kind === 'unknown') call.giveUp(`${sizesArg.label} is not known`);
    const sizes = sizesArg.kind === 'array' ? sizesArg.sizes() : sizesArg.size();
    const parts = strict.split(shape, sizes, axis, call.facts);
    if (parts) return parts.map((part) => call.tensor(part, x.dtype));
    const count = shapes.divideExactly(shape.at(axis)!, sizesArg.size());
    if (count === undefined || count === 0) return call.array(shapes.freshSize(), call.tensor(undefined, x.dtype));
    return call.array(count, call.tensor(shape.with(axis, sizesArg.size()), x.dtype));
  },
  { fallback: 'unknown' },
);

function readPair(call: Call, pair: Arg): [shapes.Size, shapes.Size] {
  const widths = pair.asList().sizes();
  if (widths.length !== 2) call.fail('shape', 'needs a [before, after] pair for each axis', { operands: [] });
  return [widths[0]!, widths[1]!];
}

const triangle = view((_, x, diagonal) => strict.triangle(x.shape(), diagonal.or(0).size()));

export const layout: Ops = {
  expectShape: op(
    (call, x, pattern) => {
      assertPattern(call, x, pattern);
      return x.value;
    },
    { role: 'assertion', fallback: (call) => call.args[0]!.value },
  ),
  reshape: view((call, x, shape) => shapes.reshape(x.shape(), shape.asList().sizes(), call.facts)),
  unsqueeze: view((_, x, axis) => shapes.insertAxis(x.shape(), axis.or(0).number())),
  unsqueezeTo: view((_, x, rank) => strict.unsqueezeTo(x.shape(), rank.number())),
  squeeze: view((call, x, axis) => shapes.squeeze(x.shape(), [requiredAxis(axis)], call.facts)),
  transpose: view((_, x, a, b) => shapes.swapAxes(x.shape(), a.or(-2).number(), b.or(-1).number())),
  permute: view((_, x, axes) => shapes.permute(x.shape(), axes.numbers())),
  narrow: view((_, x, axis, start, length) =>
    strict.narrow(x.shape(), requiredAxis(axis), start.size(), length.size()),
  ),
  expand: view((_, x, shape) => strict.expand(x.shape(), shape.asList().sizes())),
  indexSelect: view((call, x, indices, axis) => {
    requireIndices(call, indices);
    const picks = indices.shape();
    shapes.requireRank(picks, 'indices', 1);
    return strict.indexSelect(x.shape(), picks, requiredAxis(axis));
  }),
  gather: view((call, x, indices, axis) => {
    requireIndices(call, indices);
    return strict.gather(x.shape(), indices.shape(), requiredAxis(axis));
  }),
  tril: triangle,
  triu: triangle,
  pad: view((call, x, widths, value) => {
    requireValue(call, value, dtypeOf(x), [x]);
    return strict.pad(
      x.shape(),
      widths.items().map((pair) => readPair(call, pair)),
    );
  }),
  split,
};

/** `cat` and `stack`, given the shapes of a known list, or the shape of each of `count` items. */
function joining(
  joinAll: (parts: Shape[], axis: number, facts: shapes.Facts) => Shape,
  joinAlike: (part: Shape, axis: number, count: shapes.Size) => Shape,
): Op {
  return op((call, list, axisArg) => {
    const known = call.attempt(() => list.items());
    const tensors = known ?? [list.element()];
    requireTensors(call, ...tensors);
    const dtype = commonDType(call, tensors);
    const parts: Shape[] = [];
    for (const tensor of tensors) {
      parts.push(tensor.shape());
      if (parts.at(-1)!.length !== parts[0]!.length) shapes.fail('rank', 'needs tensors with the same number of axes');
    }
    const axis = axisArg.or(0).number();
    return call.tensor(known ? joinAll(parts, axis, call.facts) : joinAlike(parts[0]!, axis, list.length()), dtype);
  });
}

export const joins: Table = {
  cat: joining(shapes.concat, (part, axis, count) => {
    const size = part[shapes.resolveAxis(axis, part.length)]!;
    return part.with(axis, typeof size === 'number' ? shapes.multiply(size, count) : shapes.freshSize());
  }),
  stack: joining(shapes.stack, shapes.insertAxis),
};

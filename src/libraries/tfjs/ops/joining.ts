import { type Arg, type Call, isOpen, op, type Ops, type TensorShape, type Value } from '../../../analysis/index.js';
import {
  concat,
  exceeds,
  freshSize,
  insertAxis,
  multiply,
  product,
  resolveAxis,
  type Shape,
  type Size,
  stack,
} from '../../../shape/index.js';
import { countOf, requireList, sameRankShapes } from '../arguments.js';
import { NO_TENSOR, tensorOf } from '../builders.js';
import { dtypeOf, sameDtype } from '../dtypes.js';

/** The tensors to join: every one of them, or else one that stands for `count`. */
type Parts =
  { readonly items: readonly Arg[] } | { readonly sample: Arg; readonly count: Size; readonly alike: boolean };

function readParts(call: Call, tensors: Arg): Parts {
  requireList(call, tensors, 'tensors');
  const items = call.attempt(() => tensors.items());
  if (items?.length === 0) call.fail('shape', 'needs at least one tensor');
  return items ? { items } : { sample: tensors.element(), count: tensors.length(), alike: true };
}

/** A method joins its receiver with one tensor or a list. */
function readMethodParts(call: Call, first: Arg, others: Arg): Parts {
  const items = others.kind === 'tensor' ? [others] : call.attempt(() => others.items());
  return items ? { items: [first, ...items] } : { sample: first, count: freshSize(), alike: false };
}

function dtypeOfConcat(call: Call, items: readonly Arg[]): string | undefined {
  const dtypes = items.map((item) => dtypeOf(call, item));
  if (dtypes[0] === 'complex64' || dtypes.every((dtype) => dtype === dtypes[0])) return sameDtype(call, items);
  // The result has the dtype of the first tensor that is not empty.
  const shape = items[0]!.anyShape();
  return !isOpen(shape) && exceeds(product(shape), 0) ? dtypes[0] : undefined;
}

function concatSample(call: Call, parts: Extract<Parts, { sample: Arg }>, axis: number): Shape {
  const shape = parts.sample.shape();
  // A single tensor is returned as it is, whatever the axis.
  if ((axis >= shape.length || axis < -shape.length) && !exceeds(parts.count, 1))
    call.giveUp('the list may hold one tensor');
  const size = shape[resolveAxis(axis, shape.length)]!;
  return shape.with(axis, parts.alike && typeof size === 'number' ? multiply(size, parts.count) : freshSize());
}

function isEmpty(item: Arg): boolean {
  const shape = item.anyShape();
  return !isOpen(shape) && shape.includes(0);
}

function concatenate(call: Call, parts: Parts, axis: Arg): Value {
  if ('sample' in parts) {
    const dtype = parts.alike ? dtypeOf(call, parts.sample) : undefined;
    return tensorOf(call, dtype, () => concatSample(call, parts, axis.or(0).number()));
  }
  const { items } = parts;
  return tensorOf(call, dtypeOfConcat(call, items), (): TensorShape => {
    if (items.length === 1) return items[0]!.anyShape();
    if (items.some(isEmpty) && call.deployment.mayPrecede('3.21.0')) call.giveUp('older versions skip empty tensors');
    const index = axis.or(0).number();
    return concat(sameRankShapes(items), index, call.facts);
  });
}

function stacked(call: Call, parts: Parts, axis: Arg): Value {
  return tensorOf(call, sameDtype(call, 'sample' in parts ? [parts.sample] : parts.items), () => {
    const index = axis.or(0).number();
    if ('sample' in parts) return insertAxis(parts.sample.shape(), index, parts.count);
    return stack(sameRankShapes(parts.items), index, call.facts);
  });
}

// The spellings with a rank check none.
const concatOp = op((call, tensors, axis) => concatenate(call, readParts(call, tensors), axis));

const meshgrid = op((call, x, y, options) => {
  const indexing = options.get('indexing').or('xy').string();
  const dtype = (arg: Arg): string | undefined => (arg.kind === 'array' ? 'float32' : arg.dtype);
  if (x.kind === 'missing') return [];
  if (y.kind === 'missing') return [call.tensor(x.anyShape(), dtype(x))];
  if (y.kind === 'unknown') call.giveUp(`${y.label} may be missing`);
  const shape = [countOf(x), countOf(y)];
  return [x, y].map((arg) => call.tensor(indexing === 'ij' ? shape : shape.toReversed(), dtype(arg)));
}, NO_TENSOR);

export const joining = {
  concat: concatOp,
  concat1d: op((call, tensors) => concatenate(call, readParts(call, tensors), call.arg(0))),
  concat2d: concatOp,
  concat3d: concatOp,
  concat4d: concatOp,
  stack: op((call, tensors, axis) => stacked(call, readParts(call, tensors), axis)),
  meshgrid,
} satisfies Ops;

export const joiningMethods = {
  concat: op((call, x, others, axis) => concatenate(call, readMethodParts(call, x, others), axis)),
  stack: op((call, x, others, axis) => stacked(call, readMethodParts(call, x, others), axis)),
} satisfies Ops;

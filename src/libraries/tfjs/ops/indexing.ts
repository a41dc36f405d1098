import { type Arg, type Call, op, type Ops } from '../../../analysis/index.js';
import {
  atLeast,
  differs,
  exceeds,
  formatShape,
  formatSize,
  freshSize,
  requireSizes,
  resolveAxis,
  type Shape,
  type Size,
} from '../../../shape/index.js';
import { countOf, ranked, readSize, readSizes, requireEqual } from '../arguments.js';
import { promising, tensorOp } from '../builders.js';
import { isNative } from '../differences.js';
import {
  dtypeOf,
  dtypeOption,
  type DtypeRule,
  gives,
  numeric,
  only,
  promoted,
  readAs,
  requireDtype,
  sameDtype,
} from '../dtypes.js';

/** The first argument gives the dtype, and the second holds indices. */
const indexed =
  (read: DtypeRule): DtypeRule =>
  (call, x, indices) =>
    readAs(call, indices, 'int32') && read(call, x);

/** Fails unless `actual` is `wanted`. `what` names the operand that has it: `updates`. */
function requireShape(call: Call, actual: Shape, wanted: Shape, what: string): void {
  const text = `needs ${what} of shape ${formatShape(wanted)}`;
  if (actual.length !== wanted.length) call.fail('rank', text);
  for (const [axis, size] of actual.entries()) requireEqual(call, size, wanted[axis]!, text);
}

function requireInRange(call: Call, indices: Arg, size: Size): void {
  if (indices.kind !== 'number' && indices.kind !== 'array') return;
  const items = call.attempt(() => indices.asList().items()) ?? [];
  for (const index of items.filter((item) => item.kind === 'number').map((item) => item.size())) {
    if (atLeast(-1, index) || atLeast(index, size)) {
      const text = `cannot take position ${formatSize(index)} of an axis of ${formatSize(size)}`;
      const advice = exceeds(0, index) ? 'Indices do not count from the end.' : undefined;
      if (isNative(call)) call.fail('shape', text, { advice });
      const outcome = 'Depending on the backend and the version, it throws or silently gives 0 or NaN.';
      return call.report('silent', text, { advice: advice ? `${advice} ${outcome}` : outcome });
    }
  }
}

function gather(call: Call, x: Arg, indices: Arg, axis: Arg, batchDims: Arg): Shape {
  const shape = x.shape();
  const index = resolveAxis(axis.or(0).number(), shape.length);
  requireInRange(call, indices, shape[index]!);
  const picks = indices.shape();
  const given = batchDims.or(0).number();
  const shared = given < 0 ? given + picks.length : given;
  if (shared < 0 || shared > picks.length || shared > index) {
    call.fail('axis', `cannot share ${given} batch axes: they must come before axis ${index}, and be in the indices`);
  }
  for (const [batchAxis, size] of picks.slice(0, shared).entries()) {
    requireEqual(call, shape[batchAxis]!, size, `needs equal sizes on the batch axis ${batchAxis}`);
  }
  return shape.toSpliced(index, 1, ...picks.slice(shared));
}

/** How many axes of `shape` a list of coordinates picks from. */
function depthOf(call: Call, length: Size, shape: Shape): number {
  if (typeof length !== 'number') call.giveUp('the length of the coordinates is not known');
  if (length > shape.length) call.fail('rank', `cannot use ${length} coordinates in ${formatShape(shape)}`);
  return length;
}

function gatherND(call: Call, x: Arg, indices: Arg): Shape {
  const picks = ranked(call, indices, 'indices', 1, Infinity);
  const shape = ranked(call, x, 'a tensor', 1, Infinity);
  return [...picks.slice(0, -1), ...shape.slice(depthOf(call, picks.at(-1)!, shape))];
}

function scatter(call: Call, shape: Shape, indices: Arg, updates: Arg): Shape {
  call.attempt(() => {
    const picks = ranked(call, indices, 'indices', 1, Infinity);
    const [batch, length] = picks.length > 1 ? [picks.slice(0, -1), picks.at(-1)!] : [picks, 1];
    const wanted = [...batch, ...shape.slice(depthOf(call, length, shape))];
    requireShape(call, updates.shape(), wanted, 'updates');
  });
  return shape;
}

function sparseToDense(call: Call, indices: Arg, values: Arg, sizes: Arg): Shape {
  const shape = requireSizes(readSizes(call, sizes));
  const [count = 1, length = 1] = ranked(call, indices, 'indices', 0, 2);
  requireEqual(call, length, shape.length, `needs ${shape.length} coordinates for each value of ${formatShape(shape)}`);
  const [given = count] = ranked(call, values, 'values', 0, 1);
  requireEqual(call, given, count, 'needs one value for each index');
  return shape;
}

function oneHot(call: Call, indices: Arg, depth: Arg): Shape {
  const classes = readSize(call, depth, 'its depth', 2);
  return [...indices.shape(), classes];
}

function booleanMask(call: Call, x: Arg, mask: Arg, axis: Arg): Shape {
  const masked = ranked(call, mask, 'a mask', 1, Infinity);
  const first = axis.or(0).number();
  if (first < 0) call.giveUp('a negative axis is not supported');
  const shape = ranked(call, x, 'a tensor', first + masked.length, Infinity);
  requireShape(call, masked, shape.slice(first, first + masked.length), 'a mask');
  return shape.toSpliced(first, masked.length, freshSize());
}

function segmentSum(call: Call, x: Arg, ids: Arg, segments: Arg): Shape {
  const count = readSize(call, segments, 'its number of segments');
  const [shape, idShape] = [x.shape(), ids.shape()];
  if (shape.length === 0 || idShape.length !== 1) call.giveUp('backends differ on ids of this shape');
  if (differs(shape[0]!, idShape[0]!) && differs(shape[0]!, 1) && differs(idShape[0]!, 1)) {
    call.fail('shape', 'needs one segment id for each row');
  }
  return shape.with(0, count);
}

function bins(call: Call, x: Arg, weights: Arg, size: Arg): Size {
  const count = countOf(weights);
  if (differs(count, 0) && differs(count, countOf(x))) {
    call.fail('shape', 'needs one weight for each value, or none at all', { operands: [x, weights] });
  }
  return readSize(call, size, 'its number of bins');
}

const dtypeOfBins: DtypeRule = (call, x, weights) => requireDtype(call, x, 'int32') && numeric(call, weights);

const setdiff1d = op((call, x, y) => {
  const dtype = sameDtype(call, [x, y], numeric);
  for (const values of [x, y]) ranked(call, values, 'tensors', 1);
  const shape = [freshSize()];
  return [call.tensor(shape, dtype), call.tensor(shape, 'int32')];
});

export const indexing = {
  gather: tensorOp(indexed(numeric), gather),
  gatherND: tensorOp(indexed(dtypeOf), gatherND),
  scatterND: tensorOp(
    (call, indices, updates) => indexed(numeric)(call, updates, indices),
    (call, indices, updates, shape) => scatter(call, requireSizes(readSizes(call, shape)), indices, updates),
  ),
  tensorScatterUpdate: tensorOp(
    (call, x, indices, updates) => readAs(call, indices, 'int32') && sameDtype(call, [x, updates], numeric),
    (call, x, indices, updates) => scatter(call, x.shape(), indices, updates),
  ),
  sparseToDense: tensorOp((call, indices, values, _shape, fallback) => {
    const dtype = indexed(dtypeOf)(call, values, indices);
    return dtype && readAs(call, fallback.or(0), dtype);
  }, sparseToDense),
  oneHot: tensorOp(
    (call, indices, _depth, _on, _off, dtype) => readAs(call, indices, 'int32') && dtypeOption(call, dtype, 'int32'),
    oneHot,
  ),
  booleanMaskAsync: promising(tensorOp((call, x, mask) => readAs(call, mask, 'bool') && numeric(call, x), booleanMask)),
  whereAsync: promising(
    tensorOp(gives('int32', only('bool')), (call, condition) => [freshSize(), call.rank(condition)]),
  ),
  setdiff1dAsync: promising(setdiff1d),
  unsortedSegmentSum: tensorOp(
    indexed((call, x) => (numeric(call, x) === 'float32' ? 'float32' : undefined)),
    segmentSum,
  ),
  bincount: tensorOp(dtypeOfBins, (call, x, weights, size) => [bins(call, x, weights, size)]),
  denseBincount: tensorOp(dtypeOfBins, (call, x, weights, size) =>
    ranked(call, x, 'values', 1, 2).with(-1, bins(call, x, weights, size)),
  ),
} satisfies Ops;

export const math = {
  confusionMatrix: tensorOp(gives('int32', promoted), (call, labels, predictions, classes) => {
    const [count] = ranked(call, labels, 'labels', 1);
    requireEqual(call, count!, ranked(call, predictions, 'predictions', 1)[0]!, 'needs one prediction for each label');
    const size = readSize(call, classes, 'its number of classes', 2);
    return [size, size];
  }),
} satisfies Ops;

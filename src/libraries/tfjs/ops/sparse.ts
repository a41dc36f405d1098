import { type Arg, type Call, op, type Ops } from '../../../analysis/index.js';
import { add, freshSize, type Size } from '../../../shape/index.js';
import { ranked, readSize, requireEqual } from '../arguments.js';
import { NO_TENSOR, tensorOf, tensorOp } from '../builders.js';
import { numeric, only, readAs, requireDtype } from '../dtypes.js';

/** The length of a list of int32 values. */
function lengthOfInts(call: Call, list: Arg, what: string): Size {
  readAs(call, list, 'int32');
  return ranked(call, list, what, 1)[0]!;
}

/** The number of entries of a sparse tensor, and of coordinates in each. */
function readEntries(call: Call, indices: Arg): [Size, Size] {
  readAs(call, indices, 'int32');
  return ranked(call, indices, 'indices', 2) as [Size, Size];
}

const segmentReduction = tensorOp(numeric, (call, data, indices, ids) => {
  const shape = ranked(call, data, 'data', 1, Infinity);
  const counts = [lengthOfInts(call, indices, 'indices'), lengthOfInts(call, ids, 'segment ids')] as const;
  requireEqual(call, ...counts, 'needs one segment id for each index');
  return shape.with(0, freshSize());
});

export const sparse = {
  sparseFillEmptyRows: op((call, indices, values, denseShape, fallback) => {
    const [count, coordinates] = readEntries(call, indices);
    ranked(call, values, 'values', 1);
    lengthOfInts(call, denseShape, 'a dense shape');
    ranked(call, fallback, 'a default value', 0);
    const dtype = numeric(call, values);
    if (dtype) readAs(call, fallback, dtype);
    const filled = freshSize();
    return call.record({
      outputIndices: call.tensor([filled, coordinates], 'int32'),
      outputValues: call.tensor([filled], dtype),
      emptyRowIndicator: call.tensor([freshSize()], 'bool'),
      reverseIndexMap: call.tensor([count], 'int32'),
    });
  }, NO_TENSOR),
  sparseReshape: op((call, indices, shape, newShape) => {
    const [count] = readEntries(call, indices);
    lengthOfInts(call, shape, 'a shape');
    const rank = lengthOfInts(call, newShape, 'a new shape');
    return call.record({
      outputIndices: call.tensor([count, rank], 'int32'),
      outputShape: call.tensor([rank], 'int32'),
    });
  }, NO_TENSOR),
  sparseSegmentMean: segmentReduction,
  sparseSegmentSum: segmentReduction,
} satisfies Ops;

export const ragged = {
  raggedGather: op((call, splits, values, indices) => {
    const dtype = readAs(call, indices, 'int32') && numeric(call, values);
    for (const split of call.attempt(() => splits.items()) ?? []) readAs(call, split, 'int32');
    return call.record({
      outputNestedSplits: call.array(freshSize(), call.tensor(undefined, 'int32')),
      outputDenseValues: tensorOf(call, dtype, () => ranked(call, values, 'values', 1, Infinity).with(0, freshSize())),
    });
  }, NO_TENSOR),
  raggedRange: op((call, starts, limits, deltas) => {
    const dtype = numeric(call, starts);
    if (dtype) for (const operand of [limits, deltas]) readAs(call, operand, dtype);
    const lengths = [starts, limits, deltas].flatMap((operand) => ranked(call, operand, 'operands', 0, 1));
    const rows = lengths.reduce((a, b) => requireEqual(call, a, b, 'needs lists of one length'), lengths[0] ?? 1);
    return call.record({
      rtNestedSplits: call.tensor([add(rows, 1)], 'int32'),
      rtDenseValues: call.tensor([freshSize()], dtype),
    });
  }, NO_TENSOR),
  raggedTensorToTensor: tensorOp(
    (call, shape, values) => readAs(call, shape, 'int32') && numeric(call, values),
    (call) => call.giveUp('the shape of a ragged tensor depends on its values'),
  ),
} satisfies Ops;

export const string = {
  staticRegexReplace: tensorOp(only('string'), (_call, x) => x.anyShape()),
  stringToHashBucketFast: tensorOp(
    (call, x) => readAs(call, x, 'string') && 'int32',
    (call, x, buckets) => {
      readSize(call, buckets, 'its number of buckets', 1);
      return x.anyShape();
    },
  ),
  stringNGrams: op((call, data, splits) => {
    readAs(call, data, 'string');
    requireDtype(call, splits, 'int32');
    ranked(call, data, 'data', 1);
    return call.record({
      nGrams: call.tensor([freshSize()], 'string'),
      nGramsSplits: call.tensor(splits.anyShape(), 'int32'),
    });
  }, NO_TENSOR),
  stringSplit: op((call, x, delimiter) => {
    for (const operand of [x, delimiter]) readAs(call, operand, 'string');
    ranked(call, x, 'an input', 1);
    ranked(call, delimiter, 'a delimiter', 0);
    const count = freshSize();
    return call.record({
      indices: call.tensor([count, 2], 'int32'),
      values: call.tensor([count], 'string'),
      shape: call.tensor([2], 'int32'),
    });
  }, NO_TENSOR),
} satisfies Ops;

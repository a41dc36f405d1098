import { type Arg, type Call, op, type Op, type Ops, type Value } from '../../../analysis/index.js';
import { differs, freshSize, requireSizes, type Shape, type Size } from '../../../shape/index.js';
import { batchAxisRepair } from '../../common/repairs.js';
import { ranked, readSizes, requireEqual } from '../arguments.js';
import { NO_TENSOR, promising, type ShapeRule, tensorOp } from '../builders.js';
import { type DtypeRule, gives, numeric, only, readAs, requireDtype } from '../dtypes.js';
import { readImages } from './windows.js';

const pixelValues: DtypeRule = (call, x) => requireDtype(call, x, 'float32', 'int32');

function batch(call: Call, x: Arg): Shape {
  if (x.shape(4, 4).length !== 3) return ranked(call, x, 'a batch of images', 4);
  const options = { advice: 'The batch axis is missing.', repairs: [batchAxisRepair(call, x)] };
  return call.fail('rank', 'needs a batch of images with 4 axes', options);
}

function resized(call: Call, x: Arg, size: Arg): Shape {
  const images = readImages(call, x, 2);
  return images.with(requireSizes(readSizes(call, size, 2)), images.channels);
}

const recolours =
  (from: number, to: number): ShapeRule =>
  (call, x) => {
    const shape = ranked(call, x, 'an image', 2, Infinity);
    requireEqual(call, shape.at(-1)!, from, `needs a size of ${from} on the last axis`);
    return shape.with(-1, to);
  };

/** Checks a list of boxes and what goes with each, and gives their number. */
function countBoxes(call: Call, boxes: Arg, perBox: Arg, what: string): Size {
  const [count, coordinates] = ranked(call, boxes, 'boxes', 2);
  requireEqual(call, coordinates!, 4, 'needs 4 coordinates for each box');
  return requireEqual(call, count!, ranked(call, perBox, what, 1)[0]!, `needs as many ${what} as boxes`);
}

function cropAndResize(call: Call, x: Arg, boxes: Arg, imageIndices: Arg, size: Arg): Shape {
  const channels = batch(call, x)[3]!;
  const count = countBoxes(call, boxes, imageIndices, 'image indices');
  const crop = requireSizes(readSizes(call, size, 2));
  if (crop.includes(0)) call.fail('shape', 'needs a crop size of 1 or more', { operands: [] });
  return [count, ...crop, channels];
}

function transform(call: Call, x: Arg, transforms: Arg, _method: Arg, _fill: Arg, _value: Arg, size: Arg): Shape {
  const shape = batch(call, x);
  const [count, numbers] = ranked(call, transforms, 'transforms', 2);
  requireEqual(call, numbers!, 8, 'needs 8 numbers for each transform');
  if (differs(count!, 1) && differs(count!, shape[0]!))
    call.fail('shape', 'needs one transform, or one for each image');
  if (size.kind === 'missing') return shape;
  return shape.toSpliced(1, 2, ...(size.kind === 'unknown' ? [freshSize(), freshSize()] : readSizes(call, size, 2)));
}

function threshold(call: Call, x: Arg): Shape {
  const shape = ranked(call, x, 'an image', 3);
  if (differs(shape[2]!, 1) && differs(shape[2]!, 3)) call.fail('shape', 'needs 1 or 3 channels');
  return shape.with(2, 1);
}

function suppression(result: (call: Call, picked: Shape) => Value): Op {
  return op((call, boxes, scores) => {
    countBoxes(call, boxes, scores, 'scores');
    return result(call, [freshSize()]);
  }, NO_TENSOR);
}

const nonMaxSuppression = suppression((call, picked) => call.tensor(picked, 'int32'));
const withScore = suppression((call, picked) =>
  call.record({ selectedIndices: call.tensor(picked, 'int32'), selectedScores: call.tensor(picked, 'float32') }),
);
const padded = suppression((call, picked) =>
  call.record({ selectedIndices: call.tensor(picked, 'int32'), validOutputs: call.tensor([], 'int32') }),
);

export const image = {
  resizeBilinear: tensorOp(gives('float32'), resized),
  resizeNearestNeighbor: tensorOp(pixelValues, resized),
  cropAndResize: tensorOp(
    (call, _x, boxes, imageIndices) => readAs(call, imageIndices, 'int32') && readAs(call, boxes, 'float32'),
    cropAndResize,
  ),
  flipLeftRight: tensorOp(only('float32'), batch),
  rotateWithOffset: tensorOp(only('float32'), batch),
  transform: tensorOp(
    (call, x, transforms) => readAs(call, x, 'float32') && readAs(call, transforms, 'float32'),
    transform,
  ),
  grayscaleToRGB: tensorOp(numeric, recolours(1, 3)),
  rgbToGrayscale: tensorOp(numeric, recolours(3, 1)),
  threshold: tensorOp(gives('int32', pixelValues), threshold),
  nonMaxSuppression: op((call, boxes, scores) => {
    // Only this spelling checks dtypes.
    for (const operand of [boxes, scores]) readAs(call, operand, 'float32');
    return nonMaxSuppression.model(call, boxes, scores);
  }),
  nonMaxSuppressionAsync: promising(nonMaxSuppression),
  nonMaxSuppressionWithScore: withScore,
  nonMaxSuppressionWithScoreAsync: promising(withScore),
  nonMaxSuppressionPadded: padded,
  nonMaxSuppressionPaddedAsync: promising(padded),
} satisfies Ops;

import { type Arg, type Call, isOpen, type Op, op, type Table, type TensorShape } from '../../../analysis/index.js';
import { broadcast, reduce, type Shape, squeeze, unifyShapes } from '../../../shape/index.js';
import { broadcastOperands } from '../../common/elementwise.js';

type ShapeOf = (call: Call, truth: Arg, prediction: Arg) => TensorShape | undefined;

function metric(shapeOf: ShapeOf): Op {
  return op((call, truth, prediction) => call.tensor(shapeOf(call, truth, prediction), 'float32'));
}

function dropLast(shape: Shape): Shape {
  return reduce(shape, [-1], false);
}

/** Unlike `tf.losses`, these broadcast their operands. */
const overLastAxis = metric((call, truth, prediction) => {
  const shape = broadcastOperands(call, truth, prediction);
  return isOpen(shape) ? undefined : dropLast(shape);
});

const overAll = metric((call, truth, prediction) => {
  broadcastOperands(call, truth, prediction);
  return [];
});

export const metrics: Table = {
  binaryAccuracy: overLastAxis,
  cosineProximity: overLastAxis,
  meanAbsoluteError: overLastAxis,
  meanAbsolutePercentageError: overLastAxis,
  MAPE: overLastAxis,
  mape: overLastAxis,
  meanSquaredError: overLastAxis,
  MSE: overLastAxis,
  mse: overLastAxis,
  precision: overAll,
  recall: overAll,
  r2Score: overAll,
  binaryCrossentropy: metric((call, truth, prediction) =>
    dropLast(unifyShapes([truth.shape(), prediction.shape()], call.facts)),
  ),
  categoricalCrossentropy: metric((_, truth, prediction) => {
    const shape = prediction.shape();
    return reduce(broadcast(truth.shape(), shape), [dropLast(shape).length], false);
  }),
  categoricalAccuracy: metric((_, truth, prediction) =>
    broadcast(dropLast(truth.shape()), dropLast(prediction.shape())),
  ),
  sparseCategoricalAccuracy: metric((call, truth, prediction) => {
    const [labels, scores] = [truth.shape(), prediction.shape()];
    return broadcast(labels.length === scores.length ? squeeze(labels, [-1], call.facts) : labels, dropLast(scores));
  }),
};

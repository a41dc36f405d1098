import { type Arg, type Call, isOpen, type Op, type Ops, type TensorShape } from '../../../analysis/index.js';
import { broadcast } from '../../../shape/index.js';
import { ranked, sameRankShapes } from '../arguments.js';
import { tensorOp } from '../builders.js';
import { numeric } from '../dtypes.js';

function batchNorm(call: Call, x: Arg, parameters: readonly Arg[], rank?: number): TensorShape {
  for (const parameter of parameters) numeric(call, parameter);
  const shape = rank === undefined ? x.anyShape() : ranked(call, x, 'an input', rank);
  const known = parameters.filter((arg) => arg.kind !== 'missing' && !arg.optional && !isOpen(arg.anyShape()));
  for (const sizes of sameRankShapes(known)) {
    if (rank !== undefined && sizes.length !== 1 && sizes.length !== rank) {
      call.fail('rank', `needs statistics with 1 or ${rank} axes`);
    }
    broadcast(x.shape(), sizes);
  }
  return shape;
}

const batchNormOfRank = (rank?: number): Op =>
  tensorOp(numeric, (call, x, mean, variance, offset, scale) =>
    batchNorm(call, x, [mean, variance, offset, scale], rank),
  );

export const normalization = {
  batchNorm: batchNormOfRank(),
  batchNorm2d: batchNormOfRank(2),
  batchNorm3d: batchNormOfRank(3),
  batchNorm4d: batchNormOfRank(4),
  localResponseNormalization: tensorOp(numeric, (call, x) => ranked(call, x, 'an input', 3, 4)),
} satisfies Ops;

import {
  type Arg,
  type Call,
  isOpen,
  type Library,
  type Model,
  op,
  type Op,
  type Ops,
  type Value,
} from '../../analysis/index.js';
import { reshape } from '../../shape/index.js';
import { countOf, readSizes, sameShape } from './arguments.js';
import { NO_TENSOR, promising, tensorOp, unchanged } from './builders.js';
import { core } from './core.js';
import { requireDtype, requireTensor } from './dtypes.js';
import { bufferOf, flatValues } from './ops/buffer.js';
import { castTo } from './ops/elementwise.js';
import { inert } from './ops/engine.js';
import { joiningMethods } from './ops/joining.js';
import { moves, reshaped } from './ops/layout.js';

/** The functions that are also methods, with the tensor as their first argument. */
const CHAINED = `
  abs acos acosh add all any argMax argMin asin asinh atan atan2 atanh avgPool batchNorm batchToSpaceND broadcastTo cast
  ceil clipByValue clone conv1d conv2d conv2dTranspose cos cosh cumprod cumsum depthToSpace depthwiseConv2d dilation2d
  div divNoNan dot elu equal erf euclideanNorm exp expandDims expm1 fft floor floorDiv gather greater greaterEqual ifft
  irfft isFinite isInf isNaN leakyRelu less lessEqual localResponseNormalization log log1p logSigmoid logSoftmax
  logSumExp logicalAnd logicalNot logicalOr logicalXor matMul max maxPool maximum mean min minimum mirrorPad mod mul neg
  norm notEqual oneHot onesLike pad pool pow prelu prod reciprocal relu relu6 reshape reverse rfft round rsqrt selu
  separableConv2d sigmoid sign sin sinh slice softmax softplus spaceToBatchND split sqrt square squaredDifference
  squeeze step stridedSlice sub sum tan tanh tile topk transpose unique unsortedSegmentSum unstack variable zerosLike`;

const chained = Object.fromEntries(CHAINED.match(/\w+/g)!.map((name) => [name, core[name as keyof typeof core] as Op]));

const converts = (dtype: string): Op => tensorOp((call, x) => castTo(call, x, dtype), unchanged);
const flatten = moves((_call, x) => [countOf(x)]);

/** `as2D` and its kin take their sizes one by one. */
const asRank = (rank: number): Op =>
  moves((call, x, a, b, c, d, e) => {
    const sizes = call.arg(
      [a, b, c, d, e].slice(0, rank).map(({ value }) => value),
      'the sizes',
    );
    return reshape(x.shape(), readSizes(call, sizes), call.facts);
  });

function nestedValues(call: Call, x: Arg): Value {
  const shape = x.anyShape();
  if (x.dtype === 'string' || x.dtype === 'complex64') call.giveUp(`it holds ${x.dtype} values`);
  // The nesting of an empty tensor is lost.
  return call.nested(!isOpen(shape) && shape.includes(0) ? [0] : shape);
}

const readBack = (model: Model): Op => op(model, { ...NO_TENSOR, role: 'read-back' });
const dataSync = readBack((call, x) => flatValues(call, { shape: x.anyShape(), dtype: x.dtype }));
const arraySync = readBack(nestedValues);
const bufferSync = readBack((call, x) => bufferOf(call, { shape: x.anyShape(), dtype: x.dtype }));

const assign = op((call, variable, value) => {
  requireTensor(call, value);
  if (variable.dtype) requireDtype(call, value, variable.dtype);
  sameShape(call, variable, value);
  return undefined;
}, NO_TENSOR);

const methods = {
  ...chained,
  ...joiningMethods,
  resizeBilinear: core.image.resizeBilinear,
  resizeNearestNeighbor: core.image.resizeNearestNeighbor,
  where: op((call, x, condition, other) => core.where.model(call, condition, x, other)),

  asScalar: moves((call, x) => reshape(x.shape(), [], call.facts)),
  as1D: flatten,
  as2D: asRank(2),
  as3D: asRank(3),
  as4D: asRank(4),
  as5D: asRank(5),
  flatten,
  reshapeAs: moves((call, x, other) =>
    reshaped(call, x, call.arg(call.shapeArray(other), `the shape of ${other.label}`)),
  ),
  asType: core.cast,
  toFloat: converts('float32'),
  toInt: converts('int32'),
  toBool: converts('bool'),

  dataSync,
  data: promising(dataSync),
  arraySync,
  array: promising(arraySync),
  bufferSync,
  buffer: promising(bufferSync),

  assign,
  dispose: inert,
  print: inert,
  throwIfDisposed: inert,
  toString: op(() => ({ kind: 'string' }), { ...NO_TENSOR, role: 'inert' }),
} satisfies Ops;

export const tensor: Library['tensor'] = {
  methods,
  properties: {
    shape: op((call, x) => call.shapeArray(x), NO_TENSOR),
    rank: op((call, x) => call.rank(x), NO_TENSOR),
    size: op((_call, x) => countOf(x), NO_TENSOR),
    dtype: op((_call, x) => x.dtype ?? { kind: 'string' }, NO_TENSOR),
  },
  iterate: op(
    (call, x) =>
      call.fail('operator', `${x.label} is a tensor, which cannot be iterated`, {
        verbatim: true,
        operands: [],
        advice: 'Use unstack() for its rows, or read its values back first.',
      }),
    NO_TENSOR,
  ),
};

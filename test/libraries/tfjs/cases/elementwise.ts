import { sizes } from '../../../support/oracle.js';
import { type Cases, json, tensor } from '../dice.js';

const UNARY = `abs acos acosh asin asinh atan atanh ceil clone cos cosh elu erf exp expm1 floor isFinite isInf isNaN
  leakyRelu log log1p logSigmoid logicalNot neg onesLike reciprocal relu relu6 round rsqrt selu sigmoid sign sin sinh
  softplus sqrt square step tan tanh zerosLike`.split(/\s+/);
const BINARY = `add sub mul div divNoNan floorDiv mod pow atan2 squaredDifference maximum minimum prelu equal notEqual
  greater greaterEqual less lessEqual logicalAnd logicalOr logicalXor`.split(/\s+/);
const DTYPES = ['float32', 'int32', 'bool', 'string'];

export const elementwiseCases: Cases = {
  'unary ops': [UNARY.flatMap((name) => DTYPES.map((dtype) => `tf.${name}(${tensor([2, 3], dtype)})`))],
  'binary ops on each dtype': [
    BINARY.flatMap((name) => DTYPES.map((dtype) => `${tensor([2], dtype)}.${name}(${tensor([3, 1], dtype)})`)),
  ],
  'binary ops': [
    (d) => {
      const shape = d.shape();
      const other = d.mostly(tensor(d.stretching(shape), d.dtype()), '2', 'true', '[1, 2]', "'a'");
      const [a, b] = d.pick([tensor(shape, d.dtype()), other], [other, tensor(shape, d.dtype())]);
      return d.call(d.pick(...BINARY), a, b);
    },
    { runs: 200 },
  ],
  casts: [
    (d) => {
      const x = tensor(d.shape(), d.pick(...DTYPES, 'complex64'));
      const dtype = json(d.pick(...DTYPES, 'complex64', 'int64'));
      return d.pick(
        d.call('cast', x, dtype),
        `${x}.asType(${dtype})`,
        `${x}.${d.pick('toFloat', 'toInt', 'toBool')}()`,
      );
    },
  ],
  'ops on several tensors': [
    (d) => {
      const shape = d.shape();
      const [like, stretching] = [
        () => tensor(d.near(shape), d.dtype('int32')),
        () => tensor(d.stretching(shape), d.dtype()),
      ];
      const condition = tensor(d.stretching(shape), d.dtype('bool'));
      return d.pick(
        `tf.where(${condition}, ${like()}, ${stretching()})`,
        `${like()}.where(${condition}, ${stretching()})`,
        `tf.addN([${d.list(d.int(0, 3), like)}])`,
        d.call('bitwiseAnd', like(), like()),
        d.call('complex', tensor(shape), tensor(d.near(shape))),
        d.call('movingAverage', like(), like(), 0.5, 1),
        d.call('clipByValue', like(), 0, 1),
        d.call(
          'dropout',
          tensor(shape, d.dtype('float32')),
          d.pick(0, 0.5),
          d.pick(undefined, sizes(d.stretching(shape))),
        ),
      );
    },
    { runs: 200 },
  ],
  reductions: [
    (d) => {
      const shape = d.shape();
      const name = d.pick('sum', 'prod', 'mean', 'max', 'min', 'all', 'any', 'logSumExp', 'moments');
      const axis = d.pick(undefined, d.axis(shape.length), json(d.axes(shape.length)));
      const call = d.call(name, tensor(shape, d.dtype()), axis, d.pick(undefined, true, false));
      return name === 'moments' ? `${call}.${d.pick('mean', 'variance')}` : call;
    },
    { runs: 200 },
  ],
  norms: [
    (d) => {
      const shape = d.shape(1, 3);
      const axis = d.pick(undefined, d.axis(shape.length), '[0, 1]', '[0, 1, 2]');
      const keeps = d.pick(undefined, true);
      const order = d.pick("'euclidean'", 1, 'Infinity');
      return d.pick(
        d.call('norm', tensor(shape), order, axis, keeps),
        d.call('euclideanNorm', tensor(shape), axis, keeps),
      );
    },
  ],
  'ops along one axis': [
    (d) => {
      const shape = d.shape(1, 4);
      const name = d.pick('argMax', 'argMin', 'softmax', 'logSoftmax', 'cumsum', 'cumprod');
      const axis = name.startsWith('cum') ? d.int(-shape.length, shape.length - 1) : d.axis(shape.length);
      return d.call(name, tensor(shape, d.dtype('float32')), d.pick(undefined, axis, axis));
    },
    { runs: 120 },
  ],
};

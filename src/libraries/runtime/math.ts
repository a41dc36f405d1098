import { type Arg, type Call, isOpen, type Op, op, type Ops, type Value } from '../../analysis/index.js';
import { freshSize } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { sameRankOperands } from '../common/elementwise.js';
import { multiplySameRankMatrices } from '../common/matmul.js';
import {
  commonDType,
  dtypeOf,
  isScalar,
  readAxis,
  requireMask,
  requireTensors,
  requireValue,
  resultDType,
} from './operands.js';

function each<Name extends string>(names: readonly Name[], model: (name: Name) => Op): Ops {
  return Object.fromEntries(names.map((name) => [name, model(name)]));
}

const unary = (name: strict.TypedOp): Op => op((call, x) => call.tensor(x.anyShape(), resultDType(call, name, [x])));

const binary = (name: strict.TypedOp): Op =>
  op((call, x, other) => {
    if (!isScalar(other)) requireTensors(call, other);
    const dtype = resultDType(call, name, [x, other]);
    requireValue(call, other, dtypeOf(x), [x]);
    return call.tensor(sameRankOperands(call, x, other), dtype);
  });

/** `where` and `maskFill`. */
function select(call: Call, mask: Arg, choices: readonly Arg[], operands: readonly Arg[]): Value {
  requireMask(call, mask);
  const tensors = choices.filter((choice) => !isScalar(choice));
  requireTensors(call, ...tensors);
  const dtype = tensors.length > 0 ? commonDType(call, tensors) : choices[0]!.kind === 'boolean' ? 'bool' : 'float32';
  for (const choice of choices) requireValue(call, choice, dtype, tensors);
  return call.tensor(sameRankOperands(call, ...operands), dtype);
}

const maskFill = op((call, x, mask, value) => {
  if (value.kind === 'tensor') {
    call.fail('rank', 'fills with a number, not a tensor', { operands: [value], advice: 'Use mask.where(a, b).' });
  }
  return select(call, mask, [value, x], [x, mask]);
});

const reduceAll = (name: strict.Reduction): Op =>
  op((call, x) => {
    const [dtype, shape] = [resultDType(call, name, [x]), x.anyShape()];
    return call.tensor(strict.reduceAll(name, isOpen(shape) ? [] : shape), dtype);
  });

const reduceAxis = (name: strict.Reduction): Op =>
  op((call, x, axisArg) => {
    const [dtype, axis, shape] = [resultDType(call, name, [x]), readAxis(call, axisArg), x.shape()];
    return call.tensor(axis === undefined ? shape.map(() => freshSize()) : strict.reduceAxis(name, shape, axis), dtype);
  });

const alongAxis = (name: strict.TypedOp): Op =>
  op((call, x, axisArg) => {
    const [dtype, axis, shape] = [resultDType(call, name, [x]), readAxis(call, axisArg), x.anyShape()];
    if (axis !== undefined && !isOpen(shape)) strict.alongAxis(x.shape(), axis);
    return call.tensor(shape, dtype);
  });

const clamp = op((call, x, min, max) => {
  const dtype = resultDType(call, 'clamp', [x]);
  for (const bound of [min, max]) {
    if (bound.kind === 'tensor' && !bound.optional) {
      call.fail('rank', 'takes numbers as its bounds', { operands: [bound], advice: 'Use maximum and minimum.' });
    }
    requireValue(call, bound, dtypeOf(x), [x]);
  }
  return call.tensor(x.anyShape(), dtype);
});

const topk = op(
  (call, x, k, axis) => {
    const dtype = resultDType(call, 'topk', [x]);
    const shape = strict.topk(x.shape(), k.size(), axis.or(-1).number());
    return call.record({ values: call.tensor(shape, dtype), indices: call.tensor(shape, 'int32') });
  },
  {
    fallback: (call) =>
      call.record({ values: call.tensor(undefined, call.args[0]!.dtype), indices: call.tensor(undefined, 'int32') }),
  },
);

export const math: Ops = {
  ...each(['add', 'sub', 'mul', 'div', 'pow', 'minimum', 'maximum'], binary),
  ...each(['equal', 'notEqual', 'greater', 'greaterEqual', 'less', 'lessEqual'], binary),
  maskFill,
  where: op((call, mask, a, b) => select(call, mask, [a, b], [mask, a, b])),

  ...each(['neg', 'abs', 'relu', 'exp', 'log', 'sqrt', 'sin', 'cos', 'tanh', 'sigmoid', 'silu', 'gelu'], unary),
  clamp,
  ...each(['float', 'int', 'bool'], unary),

  ...each(['sum', 'mean', 'max', 'min'], reduceAll),
  sumDim: reduceAxis('sum'),
  meanDim: reduceAxis('mean'),
  maxDim: reduceAxis('max'),
  minDim: reduceAxis('min'),
  argmax: reduceAxis('argmax'),
  ...each(['softmax', 'logSoftmax', 'cumsum'], alongAxis),
  topk,

  matmul: op((call, a, b) => {
    requireTensors(call, b);
    const dtype = resultDType(call, 'matmul', [a, b]);
    return call.tensor(multiplySameRankMatrices(call, a, b), dtype);
  }),
};

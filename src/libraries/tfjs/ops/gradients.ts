import {
  type Arg,
  type Call,
  type InstanceType,
  isOpen,
  type Model,
  op,
  type Op,
  type Ops,
  type Value,
} from '../../../analysis/index.js';
import { requireList, sameShape } from '../arguments.js';
import { NO_TENSOR } from '../builders.js';
import { dtypeOf, requireDtype } from '../dtypes.js';

/** Runs a function that is to be differentiated, and gives the tensor that it must return. */
function differentiate(call: Call, callback: Arg, inputs: readonly Value[]): Arg {
  const result = call.arg(call.invoke(callback, inputs), 'its result');
  if (result.kind === 'tensor' || result.kind === 'unknown' || result.kind === 'object') return result;
  const advice = result.kind === 'promise' ? 'The function cannot be async.' : undefined;
  const found = result.kind === 'missing' ? 'nothing' : `${result.kind === 'array' ? 'an' : 'a'} ${result.kind}`;
  return call.fail('dtype', `needs a function that returns a tensor, not ${found}`, { operands: [], advice });
}

/** Runs a loss function, which must return a scalar. */
function loss(call: Call, callback: Arg): Value {
  const result = differentiate(call, callback, []);
  const shape = result.anyShape();
  if ((isOpen(shape) ? shape.minRank : shape.length) > 0) {
    const advice = 'Reduce the loss with mean() or sum().';
    call.fail('rank', 'needs a function that returns a scalar, with no axes', { operands: [result], advice });
  }
  return call.tensor([], result.dtype);
}

function requireSeed(call: Call, value: Arg, seed: Arg): void {
  if (seed.kind !== 'tensor' || seed.optional) return;
  requireDtype(call, seed, 'float32');
  if (!isOpen(value.anyShape()) && !isOpen(seed.anyShape())) sameShape(call, value, seed);
}

/** `grad` and its kin. `finish` gets the function's value, and a gradient for each input. */
function transform(
  takesList: boolean,
  finish: (call: Call, value: Value, gradients: Value[]) => ReturnType<Model>,
): Op {
  return op((outer, callback) => {
    const model: Model = (call, input, seed) => {
      if (takesList) requireList(call, input, 'inputs');
      const inputs = takesList ? call.attempt(() => input.items()) : [input];
      if (!inputs) {
        call.escape(call.arg(callback.value));
        return call.unknown(`${input.label} is not known`);
      }
      const tensors = inputs.map((x) => (x.kind === 'tensor' ? x.value : call.tensor(x.anyShape(), dtypeOf(call, x))));
      const value = differentiate(call, call.arg(callback.value), tensors);
      requireSeed(call, value, seed);
      return finish(
        call,
        value.value,
        inputs.map((x) => call.tensor(x.anyShape(), 'float32')),
      );
    };
    return outer.function(op(model, NO_TENSOR), [callback]);
  }, NO_TENSOR);
}

const customGrad = op((outer, callback) => {
  const model: Model = (call) => {
    const inputs = call.args.map((arg) => arg.value);
    const result = call.arg(
      call.invoke(call.arg(callback.value), [
        ...inputs,
        call.function(
          op(() => undefined),
          [],
        ),
      ]),
    );
    call.escape(result.get('gradFunc'));
    return result.get('value').value;
  };
  return outer.function(op(model), [callback]);
}, NO_TENSOR);

const variableGrads = (call: Call, callback: Arg): Value =>
  call.record({ value: loss(call, callback), grads: call.unknown('gradients are listed by the names of variables') });

export const gradients = {
  grad: transform(false, (_call, _value, [gradient]) => gradient),
  grads: transform(true, (_call, _value, grads) => grads),
  valueAndGrad: transform(false, (call, value, [grad]) => call.record({ value, grad })),
  valueAndGrads: transform(true, (call, value, grads) => call.record({ value, grads })),
  variableGrads: op(variableGrads, NO_TENSOR),
  customGrad,
} satisfies Ops;

const optimizerType: InstanceType<true> = {
  name: 'Optimizer',
  methods: {
    minimize: op((call, _optimizer, callback, returnsCost) => {
      const cost = loss(call, callback);
      return returnsCost.or(false).flag() ? cost : null;
    }, NO_TENSOR),
    computeGradients: op((call, _optimizer, callback) => variableGrads(call, callback), NO_TENSOR),
    applyGradients: op(() => undefined),
    dispose: op(() => undefined, { role: 'inert' }),
  },
  properties: {},
};

const optimizer = op((call) => call.instance(optimizerType, true), NO_TENSOR);

export const train = {
  sgd: optimizer,
  momentum: optimizer,
  rmsprop: optimizer,
  adam: optimizer,
  adadelta: optimizer,
  adamax: optimizer,
  adagrad: optimizer,
} satisfies Ops;

export const optimizers = {
  SGDOptimizer: optimizer,
  MomentumOptimizer: optimizer,
  RMSPropOptimizer: optimizer,
  AdamOptimizer: optimizer,
  AdadeltaOptimizer: optimizer,
  AdamaxOptimizer: optimizer,
  AdagradOptimizer: optimizer,
} satisfies Ops;

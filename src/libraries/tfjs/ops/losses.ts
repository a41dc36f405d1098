import { type Arg, type Call, isOpen, op, type Op, type Ops, type Value } from '../../../analysis/index.js';
import { broadcast, reduce, type Shape } from '../../../shape/index.js';
import { readAxes, sameShape } from '../arguments.js';
import { numeric, promoted, upcast } from '../dtypes.js';

export const Reduction = { NONE: 0, MEAN: 1, SUM: 2, SUM_BY_NONZERO_WEIGHTS: 3 };

/** Weighs the losses, and reduces them to one number unless told not to. */
function weigh(call: Call, dtype: string | undefined, losses: () => Shape, weights: Arg, reduction: Arg): Value {
  const shape = call.attempt(() => {
    const unweighted = losses();
    if (weights.kind === 'missing') return unweighted;
    return weights.optional || isOpen(weights.anyShape()) ? undefined : broadcast(unweighted, weights.shape());
  });
  const mode = call.attempt(() => reduction.or(Reduction.SUM_BY_NONZERO_WEIGHTS).number());
  const isFloat = dtype === 'float32' || mode === Reduction.SUM_BY_NONZERO_WEIGHTS;
  const reduced = mode === Reduction.NONE ? shape : mode === undefined ? undefined : [];
  return call.tensor(reduced, isFloat ? 'float32' : undefined);
}

function compared(call: Call, labels: Arg, predictions: Arg): Shape {
  return call.amend(
    () => sameShape(call, labels, predictions),
    () => ({ advice: 'Labels and predictions must have the same shape; a loss does not broadcast them.' }),
  );
}

/** The dtype of a loss that is computed with float32 constants. */
const mixed = (call: Call, a: Arg, b: Arg): string | undefined => upcast(promoted(call, a, b), 'float32');

const plain = (dtype: typeof mixed): Op =>
  op((call, labels, predictions, weights, reduction) =>
    weigh(call, dtype(call, labels, predictions), () => compared(call, labels, predictions), weights, reduction),
  );

/** A loss with one more setting before its reduction. */
const tuned = (dtype: typeof mixed, losses = compared): Op =>
  op((call, labels, predictions, weights, _setting, reduction) =>
    weigh(call, dtype(call, labels, predictions), () => losses(call, labels, predictions), weights, reduction),
  );

const perExample: typeof compared = (call, labels, logits) => reduce(compared(call, labels, logits), [-1], false);

export const losses = {
  absoluteDifference: plain(promoted),
  meanSquaredError: plain(promoted),
  hingeLoss: plain(mixed),
  huberLoss: tuned(mixed),
  logLoss: tuned(mixed),
  sigmoidCrossEntropy: tuned(mixed),
  softmaxCrossEntropy: tuned(mixed, perExample),
  cosineDistance: op((call, labels, predictions, axis, weights, reduction) => {
    const distances = (): Shape => {
      const shape = compared(call, labels, predictions);
      return reduce(shape, axis.kind === 'missing' ? [...shape.keys()] : readAxes(axis), true);
    };
    return weigh(call, mixed(call, labels, predictions), distances, weights, reduction);
  }),
  computeWeightedLoss: op((call, values, weights, reduction) =>
    weigh(call, numeric(call, values), () => values.shape(), weights, reduction),
  ),
} satisfies Ops;

import { type Arg, type Call, isOpen, type Op, op } from '../../analysis/index.js';
import {
  broadcast,
  fail,
  formatShape,
  neverDivisible,
  promote,
  requireRank,
  requireSameRank,
  requireSizes,
  type Shape,
  type Size,
  splitEvenly,
  unify,
  unifyShapes,
} from '../../shape/index.js';
import { axesOf, axisOf, optionOf, sizeOf } from './arguments.js';
import {
  dtypeOf,
  floated,
  floatsOnly,
  kept,
  promoted,
  requireIntegers,
  requireMask,
  type Typing,
  withNumber,
} from './dtypes.js';
import { each, scaled, unary } from './elementwise.js';
import { checkIndices } from './indexing.js';
import { reduction } from './reductions.js';
import { result, WEAK } from './traits.js';

function normalising(typing: Typing): Op {
  return op((call, x, axis) => {
    const dtype = typing(call, x);
    // Passing the shape on keeps what is known of it where its number of axes is not.
    if (isOpen(x.anyShape())) return result(call, x.anyShape(), dtype);
    axesOf(call, axis.or(-1), x.shape().length);
    return result(call, x.shape(), dtype);
  });
}

/** Checks a mask or bias against the shape of the scores. */
function checkScoreOperand(call: Call, operand: Arg, scores: Shape): void {
  if (operand.kind !== 'tensor' || isOpen(operand.anyShape())) return;
  call.amend(
    () => broadcast(scores, operand.shape()),
    () => ({
      text: `needs a mask or bias that fits the scores, ${formatShape(scores)} as [batch, heads, queries, keys]`,
      operands: [operand],
    }),
  );
}

const dotProductAttention = op((call, query, key, value, options) => {
  const [queries, keys, values] = [query, key, value].map((operand) => {
    requireRank(operand.shape(), 'operands', 3, 4);
    requireSameRank(operand.shape(), query.shape());
    return promote(operand.shape(), 4);
  }) as [Shape, Shape, Shape];
  const layout = { advice: 'The axes are [batch, position, head, feature], and the batch may be left out.' };
  const [batch, length, heads, width] = queries as [Size, Size, Size, Size];
  const sources = call.amend(
    () => {
      const source = unifyShapes(
        [keys, values].map((shape) => shape.slice(-key.shape().length)),
        call.facts,
      );
      const [keyBatch, count, keyHeads, keyWidth] = promote(source, 4) as [Size, Size, Size, Size];
      unify(batch, keyBatch, call.facts, () => 'needs one batch size for queries and keys');
      unify(width, keyWidth, call.facts, () => 'needs one last size for queries and keys');
      if (typeof keyHeads === 'number' && neverDivisible(heads, keyHeads)) {
        fail('shape', "needs the queries' heads to be a multiple of the keys'");
      }
      return count;
    },
    () => layout,
  );
  const [mask, bias] = [optionOf(call, options, 'mask'), optionOf(call, options, 'bias')];
  requireMask(call, mask);
  for (const operand of [mask, bias]) checkScoreOperand(call, operand, [batch, heads, length, sources]);
  return result(call, query.shape(), promoted(call, query, key, value));
});

export const nn = {
  ...each('celu elu gelu log1mexp logSigmoid mish sigmoid silu softplus squareplus swish', unary(floatsOnly)),
  ...each('hardSigmoid hardSilu hardSwish leakyRelu softSign sparsePlus sparseSigmoid', unary(scaled)),
  ...each('hardTanh relu relu6', unary(withNumber)),
  ...each('logSoftmax softmax', normalising(floatsOnly)),
  ...each('logmeanexp logsumexp', reduction(floatsOnly)),
  identity: unary(kept),
  selu: unary(floated),
  standardize: normalising(floated),
  glu: op((call, x, axis) => result(call, splitEvenly(x.shape(), 2, axisOf(call, axis, -1)), floatsOnly(call, x))),
  oneHot: op((call, labels, classes) => {
    requireIntegers(call, labels, 'labels');
    const [count] = requireSizes([sizeOf(call, classes)]) as [Size];
    if (dtypeOf(labels) !== 'bool') checkIndices(call, labels, count);
    return result(call, [...labels.shape(), count], WEAK);
  }),
  dotProductAttention,
};

export const scipySpecial = {
  ...each('erf erfc logit', unary(floatsOnly)),
  ...each('logSoftmax softmax', normalising(floatsOnly)),
  logsumexp: reduction(floatsOnly),
};

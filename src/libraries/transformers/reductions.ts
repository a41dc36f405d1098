import { type Arg, type Call, op, type Ops, type Table, type TensorShape } from '../../analysis/index.js';
import { reduce, resolveAxis } from '../../shape/index.js';
import { suggestText } from '../common/suggestions.js';
import { refuseBigInts, requireFloat, suggestFloat } from './dtypes.js';
import { derive, requireTensor } from './operands.js';

function readAxis(call: Call, axis: Arg): number {
  if (axis.kind !== 'array' && axis.kind !== 'object') return axis.number();
  const [only, ...others] = call.attempt(() => axis.numbers()) ?? [];
  const isSingle = only !== undefined && others.length === 0;
  return call.fail('axis', `takes one axis, as a number, but ${axis.label} is an ${axis.kind}`, {
    operands: [],
    advice: 'Transformers.js would throw, or silently give wrong values. Reduce one axis at a time.',
    repairs: [isSingle ? suggestText('Pass the axis as a number.', axis, String(only)) : undefined],
  });
}

function reduced(call: Call, x: Arg, axis: Arg, keep: Arg): TensorShape {
  if (axis.kind === 'missing') return [];
  const index = readAxis(call, axis);
  return reduce(x.shape(), [index], keep.flag());
}

function requireNormDtype(call: Call, x: Arg, order: Arg): void {
  if (order.kind === 'missing' || order.kind === 'string' || (call.attempt(() => order.number()) ?? 1) !== 1) {
    requireFloat(call, x);
  }
}

/** The default axis is 1, not the last. */
function checkNormalize(call: Call, x: Arg, axis: Arg): void {
  requireFloat(call, x);
  call.attempt(() => {
    const index = readAxis(call, axis.or(1));
    const rank = call.rank(x);
    if (typeof rank !== 'number') return;
    call.amend(
      () => resolveAxis(index, rank),
      () => ({
        operands: [x],
        advice: axis.kind === 'missing' ? 'Its default axis is 1; normalize(2, -1) works on the last.' : undefined,
      }),
    );
  });
}

const mean = derive((call, x, axis, keep) => {
  requireFloat(call, x);
  return reduced(call, x, axis, keep);
});

/** Along an axis, the search starts from an infinity, which an integer dtype stores as 0. */
const extreme = derive((call, x, axis, keep) => {
  if (axis.kind === 'number') refuseBigInts(call, x);
  if (axis.kind === 'number' && call.name === 'min' && /^uint|bool/.test(x.dtype ?? '')) {
    call.fail('dtype', 'does not work along an axis of unsigned values', {
      operands: [x],
      advice: 'Transformers.js would silently give 0 everywhere.',
      repairs: [suggestFloat(call, x)],
    });
  }
  return reduced(call, x, axis, keep);
});

const position = op((call, _x, axis) => {
  if (axis.kind === 'number' || axis.kind === 'array') {
    call.fail('axis', 'takes no axis: it searches the whole tensor', {
      operands: [],
      advice: 'Iterate over the tensor, and call it on each row.',
    });
  }
  return call.tensor([], 'int64');
});

export const reductions: Ops = {
  sum: derive(reduced),
  mean,
  min: extreme,
  max: extreme,
  argmin: position,
  argmax: position,
  norm: derive((call, x, order, axis, keep) => {
    requireNormDtype(call, x, order);
    return reduced(call, x, axis, keep);
  }),
  normalize: derive((call, x, _order, axis) => {
    checkNormalize(call, x, axis);
    return x.anyShape();
  }),
  normalize_: op((call, x, _order, axis) => {
    checkNormalize(call, x, axis);
    return x.value;
  }),
};

export const reductionFunctions: Table = {
  mean,
  std_mean: op(
    (call, x, axis, _correction, keep) => {
      requireTensor(call, x);
      requireFloat(call, x);
      const shape = reduced(call, x, axis, keep);
      return [call.tensor(shape, x.dtype), call.tensor(shape, x.dtype)];
    },
    { fallback: (call) => [call.tensor(undefined), call.tensor(undefined)] },
  ),
};

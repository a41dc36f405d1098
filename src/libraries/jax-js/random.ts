import { type Arg, type Call, isOpen, type Op, op, type Value } from '../../analysis/index.js';
import { broadcast, broadcastTo, differs, requireRank, resolveAxis, type Shape, unify } from '../../shape/index.js';
import { axisOf, optionOf, shapeArgument, sizeOf, sizesOf } from './arguments.js';
import { dtypeOf, namedDtype } from './dtypes.js';
import { each } from './elementwise.js';
import { squareMatrices } from './linalg.js';
import { type Dtype, result } from './traits.js';

function requireKey(call: Call, key: Arg): void {
  if (key.kind === 'number' || key.kind === 'array') {
    const advice = 'Make one with random.key(seed).';
    call.fail('rank', `needs a key first, where it is given ${key.label}`, { operands: [], advice });
  }
  const shape = key.kind === 'tensor' ? key.anyShape() : undefined;
  if (!shape || isOpen(shape) || (shape.length === 1 && !differs(shape[0]!, 2))) return;
  const advice = shape.length > 1 ? 'Take one key out of the batch, or use vmap.' : 'Make one with random.key(seed).';
  call.fail(shape.length === 1 ? 'shape' : 'rank', 'needs one key, of shape [2]', { operands: [key], advice });
}

/** An op whose first argument is a key. `draw` gets up to four more. */
function drawing(draw: (call: Call, ...args: Arg[]) => Value): Op {
  return op((call, key, a, b, c, d) => {
    requireKey(call, key);
    return draw(call, a, b, c, d);
  });
}

function sample(call: Call, shape: Arg, dtype: Dtype, parameters: readonly Arg[] = []): Value {
  const sizes = call.attempt(() => shapeArgument(call, shape.or([])));
  return result(call, sizes && parameters.map((parameter) => parameter.or(0).shape()).reduce(broadcast, sizes), dtype);
}

/** A distribution with this many parameters before its shape; they broadcast with it. */
function distribution(count: number, dtype = 'float32'): Op {
  return drawing((call, ...args) => sample(call, args[count]!, dtype, args.slice(0, count)));
}

const integers = drawing((call, options) => {
  const dtype = namedDtype(call, optionOf(call, options, 'dtype').or('int32'));
  return sample(call, optionOf(call, options, 'shape'), dtype);
});

/** Draws along one axis of `source`, or from the whole numbers below it. `picks` replaces that axis. */
function pick(call: Call, source: Arg, axis: Arg, picks: Shape | undefined): Value {
  if (source.kind === 'unknown') call.giveUp(`${source.label} may be a count or an array`);
  if (source.kind === 'number') return result(call, picks ?? [sizeOf(call, source)], 'int32');
  const shape = source.shape();
  const index = resolveAxis(axisOf(call, axis, 0), shape.length);
  return result(call, picks ? shape.toSpliced(index, 1, ...picks) : shape, dtypeOf(source));
}

export const random = {
  key: op((call, seed) => {
    if (seed.kind === 'tensor') requireRank(seed.shape(), 'a seed', 0);
    return result(call, [2], 'uint32');
  }),
  split: drawing((call, count) => {
    const counts = count.kind === 'tensor' ? [sizeOf(call, count)] : sizesOf(call, count.or(2).asList());
    return result(call, [...counts, 2], 'uint32');
  }),
  ...each('cauchy exponential gumbel laplace logistic maxwell normal uniform', distribution(0)),
  ...each('lognormal pareto rayleigh', distribution(1)),
  ...each('doubleSidedMaxwell weibullMin', distribution(2)),
  ...each('rademacher randint', integers),
  triangular: distribution(3),
  bits: distribution(0, 'uint32'),
  bernoulli: distribution(1, 'bool'),
  permutation: drawing((call, source, axis) => pick(call, source, axis, undefined)),
  choice: drawing((call, source, options) =>
    pick(call, source, optionOf(call, options, 'axis'), shapeArgument(call, optionOf(call, options, 'shape').or([]))),
  ),
  categorical: drawing((call, logits, options) => {
    const axis = resolveAxis(optionOf(call, options, 'axis').or(-1).number(), logits.shape().length);
    const batch = logits.shape().toSpliced(axis, 1);
    const given = optionOf(call, options, 'shape');
    if (given.kind === 'missing') return result(call, batch, 'int32');
    // Only the leading sizes are used; the others are those of the logits.
    const shape = broadcastTo(batch, shapeArgument(call, given));
    const keepsShape = !optionOf(call, options, 'replace').or(true).flag();
    return result(call, keepsShape ? shape : [...shape.slice(0, shape.length - batch.length), ...batch], 'int32');
  }),
  multivariateNormal: drawing((call, mean, covariance, shape) => {
    requireRank(mean.shape(), 'a mean', 1, Infinity);
    const { batch, rows } = squareMatrices(call, covariance);
    const width = unify(mean.shape().at(-1)!, rows, call.facts, () => 'needs a covariance as wide as the mean');
    const leading = [mean.shape().slice(0, -1), batch].reduce(broadcast, shapeArgument(call, shape.or([])));
    return result(call, [...leading, width], 'float32');
  }),
};

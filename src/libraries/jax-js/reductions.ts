import { type Arg, type Call, type Op, op } from '../../analysis/index.js';
import { add, product, reduce, resolveAxis, type Shape, subtract, atLeast, freshSize } from '../../shape/index.js';
import { castRepair } from '../common/repairs.js';
import { axesOf, axisOf, keepsAxes, optionOf, shapeOf } from './arguments.js';
import { always, dtypeOf, floated, kept, type Typing, withNumber } from './dtypes.js';
import { each } from './elementwise.js';
import { result } from './traits.js';

export function reducedShape(call: Call, x: Arg, axis: Arg, keep: boolean): Shape {
  if (axis.kind === 'missing' && !keep && x.kind !== 'array') return [];
  const shape = shapeOf(call, x);
  return reduce(shape, axesOf(call, axis, shape.length), keep);
}

export function reduction(typing: Typing): Op {
  return op((call, x, axis, options) => {
    const dtype = typing(call, x);
    return result(call, reducedShape(call, x, axis, keepsAxes(call, options)), dtype);
  });
}

export const total: Typing = (call, x) => {
  if (x.kind !== 'tensor' || dtypeOf(x) !== 'bool') return dtypeOf(x);
  call.report('silent', 'needs numbers to count', {
    operands: [x],
    advice:
      'jax-js does not throw: a sum of bools silently stays bool, so it is at most 1. Cast with astype(np.int32).',
    repairs: [castRepair(call, x, 'int32')],
  });
  return 'bool';
};

const positionOfExtreme = op((call, x, axis, options) => {
  if (axis.kind !== 'missing' || axis.value.kind === 'null') axisOf(call, axis, 0);
  return result(call, reducedShape(call, x, axis, keepsAxes(call, options)), 'int32');
});

/** The shape of an op that works along one axis, and keeps its size. */
function along(call: Call, x: Arg, axis: Arg, fallback: number): Shape {
  const shape = shapeOf(call, x);
  resolveAxis(axisOf(call, axis, fallback), shape.length);
  return shape;
}

const atLeastOneAxis = (shape: Shape): Shape => (shape.length === 0 ? [1] : shape);

const running = op((call, x, axis) => {
  const shape = axis.kind === 'missing' ? [product(shapeOf(call, x))] : atLeastOneAxis(shapeOf(call, x));
  resolveAxis(axisOf(call, axis, 0), shape.length);
  return result(call, shape, withNumber(call, x));
});

const cumulative = op((call, x, options) => {
  const shape = atLeastOneAxis(shapeOf(call, x));
  const given = optionOf(call, options, 'axis');
  if (given.kind === 'missing' && shape.length > 1) call.fail('axis', 'needs an axis option to choose among the axes');
  const axis = resolveAxis(given.or(0).number(), shape.length);
  const initial = optionOf(call, options, 'includeInitial').or(false).flag() ? 1 : 0;
  return result(call, shape.with(axis, add(shape[axis]!, initial)), withNumber(call, x));
});

export const reductionMethods = {
  ...each('max min prod', reduction(kept)),
  ...each('all any', reduction(always('bool'))),
  sum: reduction(total),
  mean: reduction(floated),
  sort: op((call, x, axis) => result(call, along(call, x, axis, -1), dtypeOf(x))),
  argsort: op((call, x, axis) => result(call, along(call, x, axis, -1), 'int32')),
};

export const reductions = {
  ...reductionMethods,
  ...each('nanmax nanmin nanprod ptp', reduction(kept)),
  ...each('nanmean nanstd nanvar std var_', reduction(floated)),
  ...each('argmax argmin nanargmax nanargmin', positionOfExtreme),
  ...each('cumprod cumsum nancumprod nancumsum', running),
  ...each('cumulativeProd cumulativeSum', cumulative),
  nansum: reduction(total),
  countNonzero: reduction(always('int32')),
  average: op((call, x, axis, options) => {
    const dtype = optionOf(call, options, 'weights').kind === 'missing' ? floated(call, x) : undefined;
    return result(call, reducedShape(call, x, axis, keepsAxes(call, options)), dtype);
  }),
  diff: op((call, x, order, axis, options) => {
    const count = order.or(1).number();
    if (count === 0) return x.value;
    const shape = along(call, x, axis, -1);
    const index = resolveAxis(axisOf(call, axis, -1), shape.length);
    if (options.kind !== 'missing') return result(call, shape.with(index, freshSize()), undefined);
    const size = shape[index]!;
    const left = typeof size === 'number' ? Math.max(0, size - count) : subtract(size, count);
    return result(call, shape.with(index, atLeast(left, -1) ? left : freshSize()), dtypeOf(x));
  }),
};

import { type Arg, type Call, type Op, op, type Repair } from '../../analysis/index.js';
import {
  broadcast,
  differs,
  fail,
  freshSize,
  matmul,
  product,
  requireRank,
  resolveAxes,
  resolveAxis,
  same,
  type Shape,
  type Size,
  unify,
} from '../../shape/index.js';
import { broadcastOperands } from '../common/elementwise.js';
import { multiplyMatrices } from '../common/matmul.js';
import { suggestion } from '../common/repairs.js';
import { optionOf, shapeOf } from './arguments.js';
import { promoted } from './dtypes.js';
import { einsum } from './einsum.js';
import { diagonalShape } from './layout.js';
import { total } from './reductions.js';
import { result } from './traits.js';

/** An op on two arrays, with one more argument. */
function multiplying(shapeFor: (call: Call, a: Arg, b: Arg, extra: Arg) => Shape): Op {
  return op((call, a, b, extra) => result(call, shapeFor(call, a, b, extra), promoted(call, a, b)));
}

/** Beside a vector, jax-js stretches an inner size of 1, so success proves no equality. */
function checkVectorLength(call: Call, inner: Size, length: Size, repair?: Repair): void {
  if (!differs(inner, length)) return;
  const advice = 'jax-js does not throw: beside a vector, it silently stretches an inner size of 1.';
  const stretches = inner === 1 || length === 1;
  call.fail('shape', 'needs equal inner sizes', { advice: stretches ? advice : undefined, repairs: [repair] });
}

function transposition(call: Call, matrix: Arg): Repair | undefined {
  return suggestion(`Transpose ${matrix.label}.`, call.library.spelling.transpose?.(call, matrix));
}

/** NumPy's `dot` for operands with axes: the last of `a` meets the second last of `b`. */
function dotShape(call: Call, a: Arg, b: Arg): Shape {
  const [left, right] = [shapeOf(call, a), shapeOf(call, b)];
  const inner = left.at(-1)!;
  if (right.length === 1) {
    const fitsTurned = left.length > 1 && same(left.at(-2)!, right[0]!);
    checkVectorLength(call, inner, right[0]!, fitsTurned ? transposition(call, a) : undefined);
    return left.slice(0, -1);
  }
  const turned = same(inner, right.at(-1)!) ? b : left.length > 1 && same(left.at(-2)!, right.at(-2)!) ? a : undefined;
  call.amend(
    () => unify(inner, right.at(-2)!, call.facts, () => 'needs equal inner sizes'),
    () => ({ repairs: [turned && transposition(call, turned)] }),
  );
  return [...left.slice(0, -1), ...right.toSpliced(-2, 1)];
}

function matmulShape(call: Call, a: Arg, b: Arg): Shape {
  const left = shapeOf(call, a);
  requireRank(left, 'operands', 1, Infinity);
  const right = shapeOf(call, b);
  requireRank(right, 'operands', 1, Infinity);
  if (left.length === 1 || right.length === 1) return dotShape(call, a, b);
  if (right.length === 2 || left.length === right.length) return multiplyMatrices(call, a, b);
  // With unequal numbers of batch axes, jax-js orders the result's axes unlike NumPy, which a release may mend.
  const shape = matmul(left, right, call.facts);
  return shape.map((size, axis) => (axis === shape.length - 1 ? size : freshSize()));
}

interface Pairing {
  readonly left: readonly number[];
  readonly right: readonly number[];
}

/** `lax.dot`: the batch axes, then the free axes of each side. */
function contract(call: Call, a: Shape, b: Shape, summed: Pairing, batch: Pairing = { left: [], right: [] }): Shape {
  if (summed.left.length !== summed.right.length || batch.left.length !== batch.right.length) {
    fail('axis', 'needs as many axes of one operand as of the other');
  }
  const side = (shape: Shape, key: keyof Pairing): { inner: Shape; outer: Shape; free: Shape } => {
    const axes = resolveAxes([...summed[key], ...batch[key]], shape.length);
    if (new Set(axes).size < axes.length) fail('axis', 'cannot use an axis twice');
    const sizes = axes.map((axis) => shape[axis]!);
    const free = shape.filter((_, axis) => !axes.includes(axis));
    return { inner: sizes.slice(0, summed[key].length), outer: sizes.slice(summed[key].length), free };
  };
  const [left, right] = [side(a, 'left'), side(b, 'right')];
  for (const [index, size] of left.inner.entries()) {
    unify(size, right.inner[index]!, call.facts, () => 'needs equal sizes on the axes that it sums over');
  }
  return [...broadcast(left.outer, right.outer), ...left.free, ...right.free];
}

export const generalDot = multiplying((call, a, b, options) => {
  const axes = (name: string): number[] => optionOf(call, options, name).or([]).numbers();
  const pairing = (role: string): Pairing => ({ left: axes(`lhs${role}Dims`), right: axes(`rhs${role}Dims`) });
  return contract(call, a.shape(), b.shape(), pairing('Contracting'), pairing('Batch'));
});

function tensordotAxes(axes: Arg): Pairing {
  if (axes.kind === 'array') {
    const [left = [], right = []] = axes.items().map((side) => side.numbers());
    return { left, right };
  }
  const right = Array.from({ length: axes.or(2).number() }, (_, index) => index);
  return { left: right.map((axis) => axis - right.length), right };
}

/** The products that `np.linalg` has too. */
export const linearProducts = {
  matmul: multiplying(matmulShape),
  outer: multiplying((_, a, b) => [product(a.shape()), product(b.shape())]),
  tensordot: multiplying((call, a, b, axes) => contract(call, a.shape(), b.shape(), tensordotAxes(axes))),
  vecdot: multiplying((call, a, b, options) => {
    const axis = optionOf(call, options, 'axis').or(-1).number();
    const [left, right] = [a, b].map((operand) => {
      const shape = shapeOf(call, operand);
      const index = resolveAxis(axis, shape.length);
      return { length: shape[index]!, rest: shape.toSpliced(index, 1) };
    });
    unify(left!.length, right!.length, call.facts, () => `needs equal sizes on axis ${axis}`);
    return broadcast(left!.rest, right!.rest);
  }),
  trace: op((call, x, offset, first, second) =>
    result(call, diagonalShape(call, x.shape(), offset, first, second).slice(0, -1), total(call, x)),
  ),
};

export const products = {
  ...linearProducts,
  dot: op((call, a, b) => {
    const scales = shapeOf(call, a).length === 0 || shapeOf(call, b).length === 0;
    return result(call, scales ? broadcastOperands(call, a, b) : dotShape(call, a, b), promoted(call, a, b));
  }),
  inner: multiplying((call, a, b) => contract(call, a.shape(), b.shape(), { left: [-1], right: [-1] })),
  vdot: multiplying((call, a, b) => {
    checkVectorLength(call, product(a.shape()), product(b.shape()));
    return [];
  }),
  matvec: multiplying((call, a, b) => {
    requireRank(b.shape(), 'a vector', 1, Infinity);
    return matmul(a.shape(), [...b.shape(), 1], call.facts).slice(0, -1);
  }),
  vecmat: multiplying((call, a, b) => {
    requireRank(a.shape(), 'a vector', 1, Infinity);
    return matmul(a.shape().toSpliced(-1, 0, 1), b.shape(), call.facts).toSpliced(-2, 1);
  }),
  einsum,
};

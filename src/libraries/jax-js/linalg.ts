import { type Arg, type Call, type Literal, type Op, op, type Value } from '../../analysis/index.js';
import { broadcast, requireRank, type Shape, type Size, unify, unifyShapes } from '../../shape/index.js';
import { optionOf } from './arguments.js';
import { dtypeOf } from './dtypes.js';
import { each } from './elementwise.js';
import { layout, smaller } from './layout.js';
import { linearProducts } from './products.js';
import { reducedShape } from './reductions.js';
import { result } from './traits.js';

interface Matrices {
  readonly batch: Shape;
  readonly rows: Size;
  readonly columns: Size;
}

function matrices(shape: Shape): Matrices {
  requireRank(shape, 'a matrix', 2, Infinity);
  return { batch: shape.slice(0, -2), rows: shape.at(-2)!, columns: shape.at(-1)! };
}

export function squareMatrices(call: Call, x: Arg): Matrices {
  const { batch, rows, columns } = matrices(x.shape());
  const side = unify(rows, columns, call.facts, () => 'needs a square matrix');
  return { batch, rows: side, columns: side };
}

/** A result that is float32 if the operands are. What these ops do with other dtypes varies. */
function computed(call: Call, shape: Shape): Value {
  const isFloat32 = call.args.every((arg) => !['tensor', 'unknown'].includes(arg.kind) || dtypeOf(arg) === 'float32');
  return result(call, shape, isFloat32 ? 'float32' : undefined);
}

/** An op on a batch of square matrices. `part` makes a result with the batch axes and this many more. */
function ofSquare(answer: (part: (axes: number) => Value) => Value | Literal, fallback?: 'unknown'): Op {
  return op(
    (call, x) => {
      const { batch, rows } = squareMatrices(call, x);
      return answer((axes) => computed(call, [...batch, ...Array<Size>(axes).fill(rows)]));
    },
    { fallback },
  );
}

function singularValues(call: Call, x: Arg): Value {
  const { batch, rows, columns } = matrices(x.shape());
  return computed(call, [...batch, smaller(rows, columns)]);
}

const svd = op(
  (call, x, options) => {
    if (!optionOf(call, options, 'computeUv').or(true).flag()) return singularValues(call, x);
    const { batch, rows, columns } = matrices(x.shape());
    const count = smaller(rows, columns);
    return [[rows, count], [count], [count, columns]].map((shape) => computed(call, [...batch, ...shape]));
  },
  { fallback: 'unknown' },
);

function norm(call: Call, x: Arg, options: Arg, axis: Arg): Value {
  return computed(call, reducedShape(call, x, axis, optionOf(call, options, 'keepdims').or(false).flag()));
}

const cholesky = ofSquare((part) => part(2));

export const numpyLinalg = {
  ...linearProducts,
  diagonal: layout.diagonal,
  matrixTranspose: layout.matrixTranspose,
  ...each('cholesky inv matrixPower', cholesky),
  det: ofSquare((part) => part(0)),
  eigh: ofSquare((part) => [part(1), part(2)], 'unknown'),
  eigvalsh: ofSquare((part) => part(1)),
  svd,
  svdvals: op(singularValues),
  ...each(
    'norm vectorNorm',
    op((call, x, options) => norm(call, x, options, optionOf(call, options, 'axis'))),
  ),
  matrixNorm: op((call, x, options) => norm(call, x, options, call.arg([-2, -1]))),
  solve: op((call, a, b) => {
    const { batch, rows } = squareMatrices(call, a);
    requireRank(b.shape(), 'a right side', 1, Infinity);
    const isVector = b.shape().length === 1;
    const right = matrices(isVector ? [...b.shape(), 1] : b.shape());
    const side = unify(rows, right.rows, call.facts, () => 'needs as many rows on the right side as in the matrix');
    return computed(call, [...broadcast(batch, right.batch), side, ...(isVector ? [] : [right.columns])]);
  }),
  lstsq: op((call, a, b) => {
    requireRank(a.shape(), 'a matrix', 2);
    requireRank(b.shape(), 'a right side', 2, Infinity);
    if (b.shape().length > 2) call.giveUp('the right side is a batch');
    const [left, right] = [matrices(a.shape()), matrices(b.shape())];
    unify(left.rows, right.rows, call.facts, () => 'needs as many rows on the right side as in the matrix');
    return computed(call, [left.columns, right.columns]);
  }),
};

export const laxLinalg = {
  cholesky,
  svd,
  eigh: ofSquare((part) => [part(2), part(1)], 'unknown'),
  lu: op(
    (call, x) => {
      const { batch, rows, columns } = matrices(x.shape());
      const orders = [smaller(rows, columns), rows].map((length) => result(call, [...batch, length], 'int32'));
      return [computed(call, x.shape()), ...orders];
    },
    { fallback: 'unknown' },
  ),
  triangularSolve: op((call, a, b, options) => {
    const [left, right] = [squareMatrices(call, a), matrices(b.shape())];
    const meeting = optionOf(call, options, 'leftSide').or(false).flag() ? right.rows : right.columns;
    unify(left.rows, meeting, call.facts, () => 'needs equal inner sizes');
    unifyShapes([left.batch, right.batch], call.facts);
    return computed(call, b.shape());
  }),
};

export const covariance = op((call, x, y, options) => {
  if (y.kind !== 'missing') call.giveUp('there are two sets of variables');
  requireRank(x.shape(), 'an array', 1, Infinity);
  if (x.shape().length > 2) call.giveUp('the variables have several axes');
  const { rows, columns } = matrices(x.shape().length === 1 ? [1, ...x.shape()] : x.shape());
  const variables = optionOf(call, options, 'rowvar').or(true).flag() ? rows : columns;
  return computed(call, [variables, variables]);
});

import { type Arg, type Call, op, type Ops, type Value } from '../../../analysis/index.js';
import { einsum, parseEquation } from '../../../shape/einsum.js';
import {
  atLeast,
  broadcast,
  concat,
  exceeds,
  formatSize,
  freshSize,
  matmul,
  type Shape,
  type Size,
  splitEvenly,
  swapAxes,
} from '../../../shape/index.js';
import { multiplyMatrices } from '../../common/matmul.js';
import { ranked, requireEqual, sameShape } from '../arguments.js';
import { NO_TENSOR, tensorOf, tensorOp } from '../builders.js';
import { numeric, promoted, requireDtype, upcast } from '../dtypes.js';
import { isNative } from '../differences.js';

export function matMul(call: Call, a: Arg, b: Arg, transposeA: Arg, transposeB: Arg): Shape {
  const [flipsA, flipsB] = [transposeA.or(false).flag(), transposeB.or(false).flag()];
  if (!flipsA && !flipsB) return multiplyMatrices(call, a, b);
  const read = (operand: Arg, flips: boolean): Shape => {
    const shape = ranked(call, operand, 'operands', 2, Infinity);
    return flips ? swapAxes(shape, -2, -1) : shape;
  };
  const flipped = [...(flipsA ? [a.label] : []), ...(flipsB ? [b.label] : [])].join(' and ');
  return call.amend(
    () => matmul(read(a, flipsA), read(b, flipsB), call.facts),
    ({ kind, text }) => ({ text: kind === 'shape' ? `${text} after transposing ${flipped}` : text }),
  );
}

function dot(call: Call, a: Arg, b: Arg): Shape {
  const [left, right] = [ranked(call, a, 'operands', 1, 2), ranked(call, b, 'operands', 1, 2)];
  requireEqual(call, left.at(-1)!, right[0]!, 'needs equal inner sizes');
  return [...left.slice(0, -1), ...right.slice(1)];
}

function einsumShape(call: Call, text: string, operands: readonly Arg[]): Shape {
  const unsupported = (what: string): never =>
    isNative(call) ? call.giveUp(`the equation has ${what}`) : call.fail('shape', `does not support ${what}`);
  if (text.includes('...')) unsupported('an ellipsis');
  const equation = parseEquation(text);
  const { inputs, output } = equation;
  if (inputs.length !== operands.length) {
    call.fail('shape', `needs ${inputs.length} tensors for '${text}', but gets ${operands.length}`);
  }
  if (inputs.length > 2) unsupported('more than two tensors');
  if (inputs.some((term) => new Set(term).size < term.length)) unsupported('a label that repeats in one tensor');
  const firstSummed = inputs.flat().find((label) => !output.includes(label));
  // TensorFlow.js then leaves the other tensor out of the product, or lines its axes up wrongly, and may not throw.
  if (firstSummed && inputs.some((term) => term.length > 0 && !term.includes(firstSummed))) {
    unsupported(`a first sum over ${firstSummed}, which only one tensor has`);
  }
  return einsum(equation, (index) => operands[index]!.shape(), call.facts);
}

const einsumOp = op(
  (call, equation) => {
    const operands = call.rest(1).items();
    const isFloat = operands.every((operand) => numeric(call, operand) === 'float32');
    return tensorOf(call, isFloat ? 'float32' : undefined, () => einsumShape(call, equation.string(), operands));
  },
  { variadic: true },
);

const basicLSTMCell = op((call, _forgetBias, kernel, bias, data, cell, hidden) => {
  const inputs = concat([ranked(call, data, 'data', 2), ranked(call, hidden, 'a hidden state', 2)], 1, call.facts);
  const gates = broadcast(matmul(inputs, ranked(call, kernel, 'a kernel', 2), call.facts), bias.shape());
  const state = call.tensor(broadcast(splitEvenly(gates, 4, 1), cell.shape()), 'float32');
  return [state, state];
}, NO_TENSOR);

const multiRNNCell = op((call, cells, data, states, outputs) => {
  const [stateItems, outputItems] = [call.attempt(() => states.items()), call.attempt(() => outputs.items())];
  const cellItems = call.attempt(() => cells.items());
  if (!cellItems) call.escape(cells);
  let input = data.value;
  const results = (cellItems ?? call.giveUp('the cells are not known')).map((cell, index) => {
    const given = [stateItems, outputItems].map((items) => items?.[index]?.value ?? call.tensor(undefined));
    const result = call.arg(call.invoke(cell, [input, ...given]));
    const pair = call.attempt(() => result.items());
    const [state, output] = [0, 1].map((side) => pair?.[side]?.value ?? call.tensor(undefined));
    input = output!;
    return { state, output };
  });
  return [results.map(({ state }) => state), results.map(({ output }) => output)];
}, NO_TENSOR);

export const products = {
  matMul: tensorOp(promoted, matMul),
  dot: tensorOp(promoted, dot),
  outerProduct: tensorOp(promoted, (call, a, b) => [
    ...ranked(call, a, 'operands', 1),
    ...ranked(call, b, 'operands', 1),
  ]),
  einsum: einsumOp,
  basicLSTMCell,
  multiRNNCell,
} satisfies Ops;

function bandPart(call: Call, x: Arg, lower: Arg, upper: Arg): Shape {
  const shape = ranked(call, x, 'matrices', 2, Infinity);
  for (const [band, size, what] of [
    [lower, shape.at(-2)!, 'rows'],
    [upper, shape.at(-1)!, 'columns'],
  ] as const) {
    if (band.kind === 'tensor') requireDtype(call, band, 'int32');
    if (band.kind === 'number' && exceeds(band.size(), size)) {
      call.fail('shape', `cannot keep ${formatSize(band.size())} diagonals of ${formatSize(size)} ${what}`);
    }
  }
  return shape;
}

const gramSchmidt = op((call, vectors) => {
  const items = vectors.kind === 'array' ? vectors.items() : undefined;
  if (!items && vectors.kind !== 'tensor') call.giveUp(`${vectors.label} may be a list or a matrix`);
  const [count, length] = items ? [items.length, sameShape(call, ...items)[0]] : ranked(call, vectors, 'a matrix', 2);
  if (length !== undefined && exceeds(count, length)) {
    call.fail('shape', `cannot make ${formatSize(count)} vectors of ${formatSize(length)} values orthogonal`);
  }
  const result = (arg: Arg): Value => call.tensor(arg.shape(), upcast(arg.dtype, 'float32'));
  return items ? items.map(result) : result(vectors);
}, NO_TENSOR);

const qr = op((call, x, fullMatrices) => {
  const shape = ranked(call, x, 'matrices', 2, Infinity);
  const [rows, columns] = shape.slice(-2) as [Size, Size];
  // The factors of a batch are reshaped to the shape of x, which they have only if its matrices are square.
  if (shape.length > 2) requireEqual(call, rows, columns, 'can factor a batch only of square matrices');
  const isFull = fullMatrices.or(false).flag() || atLeast(columns, rows);
  const inner = isFull ? rows : atLeast(rows, columns) ? columns : freshSize();
  return [shape.with(-1, inner), shape.with(-2, inner)].map((factor) => call.tensor(factor, 'float32'));
}, NO_TENSOR);

export const linalg = { bandPart: tensorOp(numeric, bandPart), gramSchmidt, qr } satisfies Ops;

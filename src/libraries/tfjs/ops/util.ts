import { type Arg, type Call, isOpen, op, type Ops, type Value } from '../../../analysis/index.js';
import { differs, formatShape, freshSize, product, sameShape, type Shape } from '../../../shape/index.js';
import { assertPattern } from '../../common/assertion.js';
import { readSize, requireEqual } from '../arguments.js';
import { NO_TENSOR } from '../builders.js';
import { inert } from './engine.js';

const ASSERTION = { role: 'assertion', fallback: 'unknown' } as const;

export const ensureShape = op(
  (call, x, shape) => {
    assertPattern(call, x, call.arg(shape.items().map((size) => size.or('_').value)));
    return x.value;
  },
  { role: 'assertion' },
);

/** The analysis assumes the condition from here on. One that is about something other than shapes is not judged. */
const assert = op((call, condition) => {
  const text = condition.node?.getText().replace(/\s+/g, ' ') ?? '';
  if (/\.(shape|rank)\b/.test(text) && call.attempt(() => condition.flag()) === false) {
    call.fail('shape', `fails, because ${text} is false`, { operands: [] });
  }
  return undefined;
}, ASSERTION);

const assertShapesMatch = op((call, a, b) => {
  const [left, right] = [a.sizes(), b.sizes()];
  const text = `needs ${formatShape(left)} and ${formatShape(right)} to be equal`;
  if (left.length !== right.length) call.fail('shape', text);
  for (const [axis, size] of left.entries()) requireEqual(call, size, right[axis]!, text);
  return undefined;
}, ASSERTION);

function isClosed(call: Call, sizes: Arg): boolean {
  return call.attempt(() => !isOpen(sizes.asShape())) ?? false;
}

function arraysEqual(call: Call, a: Arg, b: Arg): Value | boolean {
  const read = (list: Arg): Shape | undefined => {
    const items = list.kind === 'array' && isClosed(call, list) ? call.attempt(() => list.items()) : undefined;
    return items?.every(({ kind }) => kind === 'number') ? list.sizes() : undefined;
  };
  const [left, right] = [read(a), read(b)];
  if (!left || !right) return { kind: 'boolean' };
  if (sameShape(left, right)) return true;
  if (left.length !== right.length || left.some((size, axis) => differs(size, right[axis]!))) return false;
  const tests = left.map((size, axis) => ({ relation: 'equal' as const, left: size, right: right[axis]! }));
  return { kind: 'boolean', test: { relation: 'and', tests } };
}

const shuffle = op((call, list) => {
  call.shuffle(list);
  return undefined;
}, NO_TENSOR);

const shuffleCombo = op((call, a, b) => {
  for (const list of [a, b]) call.shuffle(list);
  requireEqual(call, a.length(), b.length(), `needs ${a.label} and ${b.label} to have the same length`);
  return undefined;
}, NO_TENSOR);

export const util = {
  assert,
  assertShapesMatch,
  arraysEqual: op(arraysEqual, NO_TENSOR),
  sizeFromShape: op((call, shape) => (isClosed(call, shape) ? product(shape.sizes()) : freshSize()), NO_TENSOR),
  createShuffledIndices: op(
    (call, count) => call.array(readSize(call, count, 'its count'), undefined, 'Uint32Array'),
    NO_TENSOR,
  ),
  flatten: op((call, values, into) => {
    if (into.kind !== 'missing') call.escape(into);
    const { count, leaf } = values.data();
    return into.kind === 'missing' && count !== undefined && leaf === 'number'
      ? call.array(count, undefined, 'Array')
      : call.giveUp('the values are not known');
  }, NO_TENSOR),
  shuffle,
  shuffleCombo,
  assertNonNull: inert,
  computeStrides: inert,
  distSquared: inert,
  inferDtype: inert,
  isScalarShape: inert,
  isTypedArray: inert,
  sum: inert,
} satisfies Ops;

export const testUtil = {
  expectArraysClose: inert,
  expectArraysEqual: inert,
  expectNumbersClose: inert,
  expectValuesInRange: inert,
} satisfies Ops;

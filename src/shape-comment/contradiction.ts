import type { InferredTensor } from '../analysis/index.js';
import {
  add,
  ceil,
  countOfAxes,
  differs,
  divide,
  floor,
  formatSize,
  freshNumber,
  multiply,
  type Size,
  subtract,
} from '../shape/index.js';
import type { ShapeClaim, SizeExpression, Slot } from './parse.js';

/** A slot of the comment, beside the size that the analysis found there. */
interface Pair {
  readonly slot: Slot;
  readonly actual: Size;
  /** Negative if it is counted from the end. */
  readonly axis: number;
}

const UNARY = new Map<string, (size: Size) => Size>(Object.entries({ floor, ceil }));
const BINARY = new Map(Object.entries({ '+': add, '-': subtract, '*': multiply, '/': divide }));

/** Undefined where the comment does not commit to a value. */
function evaluate(expression: SizeExpression, sizeOf: (name: string) => Size): Size | undefined {
  if (expression.kind === 'any') return undefined;
  if (expression.kind === 'number') return expression.value;
  if (expression.kind === 'name') return sizeOf(expression.name);
  const { operator, operands } = expression;
  const [left, right] = operands.map((operand) => evaluate(operand, sizeOf));
  if (left === undefined) return undefined;
  if (operands.length === 1) return UNARY.get(operator)?.(left);
  return right === undefined ? undefined : BINARY.get(operator)?.(left, right);
}

function readsAs({ text }: Slot, size: Size): boolean {
  return text.replace(/\s/g, '') === formatSize(size).replace(/\s/g, '');
}

function pairUp(claim: ShapeClaim, { shape, ends }: InferredTensor): Pair[] {
  const fromFront = (sizes: readonly Size[]): Pair[] =>
    claim.front.slice(0, sizes.length).map((slot, axis) => ({ slot, actual: sizes[axis]!, axis }));
  const fromBack = (slots: readonly Slot[], sizes: readonly Size[]): Pair[] =>
    slots.flatMap((slot, index) => {
      const axis = index - slots.length;
      const actual = sizes.at(axis);
      return actual === undefined ? [] : [{ slot, actual, axis: shape ? shape.length + axis : axis }];
    });
  if (shape) return [...fromFront(shape), ...fromBack(claim.back ?? [], shape)];
  return [...fromFront(ends.front), ...fromBack(claim.back ?? claim.front, ends.back)];
}

function rankContradiction({ front, back }: ShapeClaim, { shape, ends }: InferredTensor): string | undefined {
  const claimed = front.length + (back?.length ?? 0);
  if (shape) {
    const fits = back ? claimed <= shape.length : claimed === shape.length;
    return fits ? undefined : `it has ${countOfAxes(shape.length)}, not ${claimed}${back ? ' or more' : ''}`;
  }
  const least = Math.max(ends.front.length, ends.back.length);
  return back || claimed >= least ? undefined : `it has at least ${countOfAxes(least)}, not ${claimed}`;
}

function sizeContradiction(pairs: readonly Pair[], sizeNamed: (name: string) => Size | undefined): string | undefined {
  // A name that is no variable is a label, which stands for the size of the first axis that bears it.
  const labels = new Map<string, Size>();
  for (const { slot, actual } of pairs.toReversed()) if (slot.size.kind === 'name') labels.set(slot.size.name, actual);
  const own = new Map(pairs.map(({ actual }) => [formatSize(actual), actual]));
  const sizeOf = (name: string): Size => own.get(name) ?? sizeNamed(name) ?? labels.get(name) ?? freshNumber();

  for (const { slot, actual, axis } of pairs) {
    // What the analysis itself would write is right, even where another variable has taken one of its names.
    if (readsAs(slot, actual)) continue;
    const claimed = evaluate(slot.size, sizeOf);
    if (claimed === undefined || (typeof claimed === 'number' && !Number.isFinite(claimed))) continue;
    // People write `height / 2` for a size that is rounded.
    const readings = slot.text.includes('/') ? [floor(claimed), ceil(claimed)] : [claimed];
    if (!readings.every((reading) => differs(reading, actual))) continue;
    const value = formatSize(claimed);
    const written = value === '?' || readsAs(slot, claimed) ? slot.text : `${slot.text} (${value})`;
    return `axis ${axis} is ${formatSize(actual)}, not ${written}`;
  }
  return undefined;
}

/** Why a comment cannot be true of a tensor, as a clause; undefined if it may be true. */
export function contradiction(
  claim: ShapeClaim,
  tensor: InferredTensor,
  sizeNamed: (name: string) => Size | undefined,
): string | undefined {
  const wrongDtype = claim.dtype && tensor.dtype && claim.dtype !== tensor.dtype;
  return (
    rankContradiction(claim, tensor) ??
    sizeContradiction(pairUp(claim, tensor), sizeNamed) ??
    (wrongDtype ? `its dtype is ${tensor.dtype}, not ${claim.dtype}` : undefined)
  );
}

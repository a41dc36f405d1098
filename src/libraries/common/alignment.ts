import type { Arg, Call, Repair, Rewrite } from '../../analysis/index.js';
import { differs, formatShape, promote, same, type Shape, type Size } from '../../shape/index.js';
import { fix, suggestion } from './repairs.js';

export interface Operand {
  readonly arg: Arg;
  readonly shape: Shape;
}

/** Two operands whose numbers of axes differ. */
export interface UnevenPair {
  readonly fewer: Operand;
  readonly more: Operand;
}

/** The first operand with fewer axes than another, beside the operand with the most. */
export function findUnevenPair(operands: readonly Operand[]): UnevenPair | undefined {
  const rank = Math.max(...operands.map(({ shape }) => shape.length));
  const fewer = operands.find(({ shape }) => shape.length < rank);
  return fewer && { fewer, more: operands.find(({ shape }) => shape.length === rank)! };
}

function clash(a: Size, b: Size): boolean {
  return differs(a, b) && differs(a, 1) && differs(b, 1);
}

function mayFit(a: Shape, b: Shape): boolean {
  return !a.some((size, axis) => clash(size, b[axis]!));
}

function stretchesSomewhere(shape: Shape, other: Shape): boolean {
  return shape.some((size, axis) => size === 1 && other[axis] !== 1);
}

function withTrailingAxes({ fewer, more }: UnevenPair): Shape {
  return more.shape.map((_, axis) => fewer.shape[axis] ?? 1);
}

/** Whether the operand with fewer axes provably lines up with the other's first axes. */
export function linesUpAtFront({ fewer, more }: UnevenPair): boolean {
  return fewer.shape.every((size, axis) => size === 1 || same(size, more.shape[axis]!));
}

function insertAxes(call: Call, { fewer, more }: UnevenPair, axis: number): Rewrite | undefined {
  const { arg } = fewer;
  const count = more.shape.length - fewer.shape.length;
  if (arg.kind === 'tensor') return call.library.spelling.insertAxis?.(call, arg, axis, count);
  if (arg.kind !== 'array' || axis > 0 || !arg.node) return undefined;
  return { kind: 'wrap', node: arg.node, before: '['.repeat(count), after: ']'.repeat(count) };
}

function axisTitle(end: 'leading' | 'trailing', { fewer }: UnevenPair, result: Shape): string {
  const axes = result.length - fewer.shape.length === 1 ? `a ${end} axis` : `${end} axes`;
  return `Add ${axes} to ${fewer.arg.label}, making it ${formatShape(result)}.`;
}

/**
 * Gives the operand with fewer axes leading ones, as silent promotion does. It is a fix unless it is `ambiguous`.
 * @param works The code runs as it is, so the repair must not leak a tensor.
 */
export function leadingAxesRepair(
  call: Call,
  pair: UnevenPair,
  { ambiguous, works }: { ambiguous: boolean; works: boolean },
): Repair | undefined {
  const { arg, shape } = pair.fewer;
  const leaks = works && arg.kind === 'tensor' && call.library.spelling.allocates === true && !call.inScope;
  const title = axisTitle('leading', pair, promote(shape, pair.more.shape.length));
  return fix(title, insertAxes(call, pair, 0), !ambiguous && !leaks && !arg.optional);
}

export function trailingAxesRepair(call: Call, pair: UnevenPair): Repair | undefined {
  const title = axisTitle('trailing', pair, withTrailingAxes(pair));
  return suggestion(title, insertAxes(call, pair, pair.fewer.shape.length));
}

/** The ways to give both operands of an elementwise op the same number of axes, the likeliest first. */
export function alignmentRepairs(call: Call, pair: UnevenPair, works: boolean): (Repair | undefined)[] {
  const { fewer, more } = pair;
  // A single value spreads alike whichever side its axes are added on.
  if (fewer.shape.every((size) => size === 1)) return [leadingAxesRepair(call, pair, { ambiguous: false, works })];
  const leading = promote(fewer.shape, more.shape.length);
  const bothStretch = stretchesSomewhere(leading, more.shape) && stretchesSomewhere(more.shape, leading);
  const ambiguous = bothStretch || linesUpAtFront(pair);
  const repairs = [
    mayFit(leading, more.shape) ? leadingAxesRepair(call, pair, { ambiguous, works }) : undefined,
    mayFit(withTrailingAxes(pair), more.shape) ? trailingAxesRepair(call, pair) : undefined,
  ];
  return bothStretch ? repairs.reverse() : repairs;
}

/** The way out of an uneven pair, as a sentence. */
export function alignmentAdvice({ fewer, more }: UnevenPair): string | undefined {
  const leading = promote(fewer.shape, more.shape.length);
  const trailing = withTrailingAxes({ fewer, more });
  const shapes = new Set([leading, trailing].filter((shape) => mayFit(shape, more.shape)).map(formatShape));
  return shapes.size > 0 ? `Add axes of size 1 to make ${fewer.arg.label} ${[...shapes].join(' or ')}.` : undefined;
}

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

type End = 'leading' | 'trailing';

/** The shape of the operand with fewer axes, once it has the missing ones at one end. */
function padded({ fewer, more }: UnevenPair, end: End): Shape {
  return end === 'leading'
    ? promote(fewer.shape, more.shape.length)
    : more.shape.map((_, axis) => fewer.shape[axis] ?? 1);
}

/** Whether the operand with fewer axes provably stretches to the other, given axes at one end. */
export function surelyFits(pair: UnevenPair, end: End): boolean {
  return padded(pair, end).every((size, axis) => size === 1 || same(size, pair.more.shape[axis]!));
}

function bothStretch(pair: UnevenPair): boolean {
  const leading = padded(pair, 'leading');
  return stretchesSomewhere(leading, pair.more.shape) && stretchesSomewhere(pair.more.shape, leading);
}

/** The ends at which the missing axes may belong, the likeliest first. */
function plausibleEnds(pair: UnevenPair): End[] {
  // A single value spreads alike whichever end its axes are added at.
  if (pair.fewer.shape.every((size) => size === 1)) return ['leading'];
  const [leading, trailing] = [surelyFits(pair, 'leading'), surelyFits(pair, 'trailing')];
  const ends: End[] = leading === trailing ? ['leading', 'trailing'] : leading ? ['leading'] : ['trailing', 'leading'];
  return ends.filter((end) => mayFit(padded(pair, end), pair.more.shape));
}

function insertAxes(call: Call, { fewer, more }: UnevenPair, axis: number): Rewrite | undefined {
  const { arg } = fewer;
  const count = more.shape.length - fewer.shape.length;
  if (arg.kind === 'tensor') return call.library.spelling.insertAxis?.(call, arg, axis, count);
  if (arg.kind !== 'array' || axis > 0 || !arg.node) return undefined;
  return { kind: 'wrap', node: arg.node, before: '['.repeat(count), after: ']'.repeat(count) };
}

function axisTitle(pair: UnevenPair, end: End): string {
  const axes = pair.more.shape.length - pair.fewer.shape.length === 1 ? `a ${end} axis` : `${end} axes`;
  return `Add ${axes} to ${pair.fewer.arg.label}, making it ${formatShape(padded(pair, end))}.`;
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
  const { arg } = pair.fewer;
  const leaks = works && arg.kind === 'tensor' && call.library.spelling.allocates === true && !call.inScope;
  return fix(axisTitle(pair, 'leading'), insertAxes(call, pair, 0), !ambiguous && !leaks && !arg.optional);
}

export function trailingAxesRepair(call: Call, pair: UnevenPair): Repair | undefined {
  return suggestion(axisTitle(pair, 'trailing'), insertAxes(call, pair, pair.fewer.shape.length));
}

/** The ways to give both operands of an elementwise op the same number of axes, the likeliest first. */
export function alignmentRepairs(call: Call, pair: UnevenPair, works: boolean): (Repair | undefined)[] {
  const ends = plausibleEnds(pair);
  const ambiguous = bothStretch(pair) || (ends.includes('trailing') && surelyFits(pair, 'trailing'));
  return ends.map((end) =>
    end === 'leading' ? leadingAxesRepair(call, pair, { ambiguous, works }) : trailingAxesRepair(call, pair),
  );
}

/** The way out of an uneven pair, as a sentence. */
export function alignmentAdvice(pair: UnevenPair): string | undefined {
  const shapes = plausibleEnds(pair).map((end) => formatShape(padded(pair, end)));
  return shapes.length > 0 ? `Add axes of size 1 to make ${pair.fewer.arg.label} ${shapes.join(' or ')}.` : undefined;
}

/** Reports that the library gives `fewer` leading axes without being asked. */
export function reportPromotion(
  call: Call,
  fewer: Arg,
  wayOut = 'Add them yourself.',
  repairs: readonly (Repair | undefined)[] = [],
): void {
  call.report('promotion', 'should get the same number of axes on both sides', {
    advice: `${call.library.title} silently adds leading axes to ${fewer.label}. ${wayOut}`,
    repairs,
  });
}

import { type Arg, type Call, calleeName, type Repair, type Rewrite } from '../../analysis/index.js';
import { differs, formatShape, same, sameShape, type Shape, type Size } from '../../shape/index.js';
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

/** For each axis of the operand with fewer axes, the axis of the other that it is lined up with. */
export type Placement = readonly number[];

/** The first operand with fewer axes than another, beside the operand with the most. */
export function findUnevenPair(operands: readonly Operand[]): UnevenPair | undefined {
  const rank = Math.max(...operands.map(({ shape }) => shape.length));
  const fewer = operands.find(({ shape }) => shape.length < rank);
  return fewer && { fewer, more: operands.find(({ shape }) => shape.length === rank)! };
}

/** Where broadcasting puts it. */
export function atEnd({ fewer, more }: UnevenPair): Placement {
  return fewer.shape.map((_, axis) => axis + more.shape.length - fewer.shape.length);
}

export function atFront({ fewer }: UnevenPair): Placement {
  return fewer.shape.map((_, axis) => axis);
}

/** Every way to pick `count` of the axes below `limit`, in order; those nearest the end first. */
function choices(count: number, limit: number): Placement[] {
  if (count === 0) return [[]];
  if (count > limit) return [];
  return [...choices(count - 1, limit - 1).map((rest) => [...rest, limit - 1]), ...choices(count, limit - 1)];
}

/** The shape of the operand with fewer axes, once it has the missing ones. */
function padded({ fewer, more }: UnevenPair, placement: Placement): Shape {
  return more.shape.map((_, axis) => fewer.shape[placement.indexOf(axis)] ?? 1);
}

function everyAxis(pair: UnevenPair, placement: Placement, test: (size: Size, other: Size) => boolean): boolean {
  return padded(pair, placement).every((size, axis) => test(size, pair.more.shape[axis]!));
}

/** Whether the operand with fewer axes provably stretches to the other. */
export function surelyFits(pair: UnevenPair, placement: Placement): boolean {
  return everyAxis(pair, placement, (size, other) => size === 1 || same(size, other));
}

function mayFit(pair: UnevenPair, placement: Placement): boolean {
  // An unknown size could be 1, but that would make every placement fit, and all of them mean the same.
  return everyAxis(pair, placement, (size, other) => size === 1 || !differs(size, other));
}

/** Both operands stretch, as in an outer product. */
function isOuter(pair: UnevenPair, placement: Placement): boolean {
  const broadcasts = everyAxis(
    pair,
    placement,
    (size, other) => !differs(size, other) || !differs(size, 1) || !differs(other, 1),
  );
  return broadcasts && !mayFit(pair, placement);
}

const MAX_RANK = 8;

/** The placements that may be meant, the likeliest first. Those that give one shape count once. */
export function plausiblePlacements(pair: UnevenPair): Placement[] {
  const [count, rank] = [pair.fewer.shape.length, pair.more.shape.length];
  const all = rank > MAX_RANK ? [atEnd(pair), atFront(pair)] : choices(count, rank);
  const fitting = all.filter((placement) => mayFit(pair, placement));
  const ranked = [
    ...fitting.filter((placement) => surelyFits(pair, placement)),
    ...fitting,
    ...(isOuter(pair, atEnd(pair)) ? [atEnd(pair)] : []),
  ];
  const shapes = ranked.map((placement) => padded(pair, placement));
  return ranked.filter((_, index) => shapes.findIndex((shape) => sameShape(shape, shapes[index]!)) === index);
}

export function isAtEnd(pair: UnevenPair, placement: Placement): boolean {
  return sameShape(padded(pair, placement), padded(pair, atEnd(pair)));
}

/** Whether the sizes leave no doubt that the missing axes are the leading ones. */
export function fitsOnlyAtEnd(pair: UnevenPair): boolean {
  return surelyFits(pair, atEnd(pair)) && plausiblePlacements(pair).length === 1;
}

/** One rewrite of an expression after another. */
function compose(first: Rewrite | undefined, second: Rewrite | undefined): Rewrite | undefined {
  if (first?.kind === 'chain' && second?.kind === 'chain') return { ...first, text: first.text + second.text };
  if (first?.kind !== 'wrap' || second?.kind !== 'wrap') return undefined;
  return { ...first, before: second.before + first.before, after: first.after + second.after };
}

function insertAxes(call: Call, pair: UnevenPair, placement: Placement): Rewrite | undefined {
  const { arg } = pair.fewer;
  const gaps = [...placement, pair.more.shape.length].flatMap((axis, index) => {
    const start = (placement[index - 1] ?? -1) + 1;
    return axis > start ? [{ start, count: axis - start }] : [];
  });
  if (arg.kind === 'tensor')
    return gaps.map(({ start, count }) => call.library.spelling.insertAxis?.(call, arg, start, count)).reduce(compose);
  if (arg.kind !== 'array' || !arg.node || !isAtEnd(pair, placement)) return undefined;
  const count = pair.more.shape.length - placement.length;
  return { kind: 'wrap', node: arg.node, before: '['.repeat(count), after: ']'.repeat(count) };
}

function placementTitle(pair: UnevenPair, placement: Placement): string {
  const isOne = pair.more.shape.length - placement.length === 1;
  const end = isAtEnd(pair, placement) ? 'leading' : placement.at(-1) === placement.length - 1 ? 'trailing' : undefined;
  const axes = end ? (isOne ? `a ${end} axis` : `${end} axes`) : isOne ? 'an axis' : 'axes';
  return `Add ${axes} to ${pair.fewer.arg.label}, making it ${formatShape(padded(pair, placement))}.`;
}

export function suggestPlacement(call: Call, pair: UnevenPair, placement: Placement): Repair | undefined {
  return suggestion(placementTitle(pair, placement), insertAxes(call, pair, placement));
}

/**
 * Gives the operand with fewer axes leading ones, as silent promotion does. It is a fix if that is `certain`.
 * @param works The code runs as it is, so the repair must not leak a tensor.
 */
export function leadingAxesRepair(
  call: Call,
  pair: UnevenPair,
  { certain, works }: { certain: boolean; works: boolean },
): Repair | undefined {
  const { arg } = pair.fewer;
  const leaks = works && arg.kind === 'tensor' && call.library.spelling.allocates === true && !call.inScope;
  const placement = atEnd(pair);
  return fix(placementTitle(pair, placement), insertAxes(call, pair, placement), certain && !leaks && !arg.optional);
}

/** `x.matmul(w).add(b)`, where `b` has a value for each column. */
function isBias(call: Call, pair: UnevenPair): boolean {
  const isProduct = /^(matmul|linear)$/.test(makerOf(call, pair.more.arg) ?? '');
  return call.name === 'add' && isProduct && pair.fewer.shape.length === 1 && mayFit(pair, atEnd(pair));
}

function makerOf({ ts }: Call, { value }: Arg): string | undefined {
  const origin = value.kind === 'tensor' ? value.origin : undefined;
  return origin && ts.isCallExpression(origin) ? calleeName(ts, origin.expression) : undefined;
}

/**
 * The ways to give both operands of an elementwise op the same number of axes, the likeliest first.
 * @param works The library adds leading axes itself.
 */
export function alignmentRepairs(call: Call, pair: UnevenPair, works: boolean): (Repair | undefined)[] {
  const certain = works ? !isOuter(pair, atEnd(pair)) : fitsOnlyAtEnd(pair) || isBias(call, pair);
  return plausiblePlacements(pair).map((placement) =>
    isAtEnd(pair, placement)
      ? leadingAxesRepair(call, pair, { certain, works })
      : suggestPlacement(call, pair, placement),
  );
}

/** The way out of an uneven pair, as a sentence. */
export function alignmentAdvice(pair: UnevenPair, placements = plausiblePlacements(pair)): string | undefined {
  const shapes = placements.map((placement) => formatShape(padded(pair, placement)));
  if (shapes.length === 0) return undefined;
  const list =
    shapes.length > 1 ? `${shapes.slice(0, -1).join(', ')} or ${shapes.at(-1)}, whichever is meant` : shapes[0];
  return `Add axes of size 1 to make ${pair.fewer.arg.label} ${list}.`;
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

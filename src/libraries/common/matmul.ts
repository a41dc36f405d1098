import { type Arg, type Call, isOpen, type Repair } from '../../analysis/index.js';
import { differs, formatShape, matmul, promote, requireRank, same, type Shape, swapAxes } from '../../shape/index.js';
import {
  alignmentAdvice,
  atEnd,
  atFront,
  findUnevenPair,
  fitsOnlyAtEnd,
  isAtEnd,
  type Placement,
  plausiblePlacements,
  leadingAxesRepair,
  type Operand,
  reportPromotion,
  suggestPlacement,
  type UnevenPair,
} from './alignment.js';
import { suggestion } from './repairs.js';

function readMatrix(arg: Arg): Operand {
  const shape = arg.shape();
  requireRank(shape, 'operands', 2, Infinity);
  return { arg, shape };
}

function transposition(call: Call, { arg, shape }: Operand): Repair | undefined {
  if (arg.kind !== 'tensor') return undefined;
  const title = `Transpose ${arg.label}, making it ${formatShape(swapAxes(shape, -2, -1))}.`;
  return suggestion(title, call.library.spelling.transpose?.(call, arg));
}

function multiply(call: Call, a: Operand, b: Operand): Shape {
  const innerSizesDiffer = differs(a.shape.at(-1)!, b.shape.at(-2)!);
  return call.amend(
    () => matmul(a.shape, b.shape, call.facts),
    () => ({
      repairs: [
        innerSizesDiffer && same(a.shape.at(-1)!, b.shape.at(-1)!) ? transposition(call, b) : undefined,
        innerSizesDiffer && same(a.shape.at(-2)!, b.shape.at(-2)!) ? transposition(call, a) : undefined,
      ],
    }),
  );
}

function batchesOf({ fewer, more }: UnevenPair): UnevenPair {
  const batch = ({ arg, shape }: Operand): Operand => ({ arg, shape: shape.slice(0, -2) });
  return { fewer: batch(fewer), more: batch(more) };
}

/** Where the batch axes of the operand that has fewer may belong. Its matrix stays at the end. */
function batchPlacements(pair: UnevenPair): Placement[] {
  return plausiblePlacements(batchesOf(pair)).map((placement) => [...placement, ...atEnd(pair).slice(-2)]);
}

/** A vector becomes a row on the left and a column on the right; a matrix gets batch axes. */
function evenOutRepairs(call: Call, a: Operand, pair: UnevenPair, works: boolean): (Repair | undefined)[] {
  const { fewer, more } = pair;
  const leading = promote(fewer.shape, more.shape.length);
  const [left, right] = fewer === a ? [leading, more.shape] : [more.shape, leading];
  if (left.length < 2) return [];
  const isRightVector = fewer !== a && fewer.shape.length === 1;
  const columnFits = isRightVector && more.shape.length === 2 && !differs(a.shape.at(-1)!, fewer.shape[0]!);
  const certain = !isRightVector && (works || fitsOnlyAtEnd(batchesOf(pair)));
  const placements = fewer.shape.length === 1 ? [atEnd(pair)] : batchPlacements(pair);
  return [
    columnFits ? suggestPlacement(call, pair, atFront(pair)) : undefined,
    ...(differs(left.at(-1)!, right.at(-2)!) ? [] : placements).map((placement) =>
      isAtEnd(pair, placement)
        ? leadingAxesRepair(call, pair, { certain, works })
        : suggestPlacement(call, pair, placement),
    ),
  ];
}

/** Fails for an operand that is a vector beside a matrix, with the axis that it lacks as the repair. */
function refuseVector(call: Call, a: Arg, b: Arg): void {
  if (isOpen(a.anyShape()) || isOpen(b.anyShape())) return;
  const operands = [a, b].map((arg) => ({ arg, shape: arg.shape() }));
  const pair = findUnevenPair(operands);
  if (pair?.fewer.shape.length !== 1) return;
  call.fail('rank', 'needs operands with at least 2 axes', {
    advice: `Add an axis of size 1 to make ${pair.fewer.arg.label} a ${pair.fewer.arg === a ? 'row' : 'column'}.`,
    repairs: evenOutRepairs(call, operands[0]!, pair, false),
  });
}

/**
 * The shape of `a` times `b`, in a library whose batch axes broadcast and promote silently. Both need 2 axes or more.
 * It suggests a transposition where one would fit, and reports the promotion.
 */
export function multiplyMatrices(call: Call, a: Arg, b: Arg): Shape {
  refuseVector(call, a, b);
  const [left, right] = [readMatrix(a), readMatrix(b)];
  const shape = multiply(call, left, right);
  const pair = findUnevenPair([left, right]);
  if (pair && !isOpen(a.anyShape()) && !isOpen(b.anyShape())) {
    reportPromotion(call, pair.fewer.arg, undefined, evenOutRepairs(call, left, pair, true));
  }
  return shape;
}

/** The shape of `a` times `b`, which must have one rank, of 2 or more. Batch axes of size 1 stretch. */
export function multiplySameRankMatrices(call: Call, a: Arg, b: Arg): Shape {
  refuseVector(call, a, b);
  const [left, right] = [readMatrix(a), readMatrix(b)];
  const pair = findUnevenPair([left, right]);
  if (pair) {
    call.fail('rank', 'needs the same number of axes on both sides', {
      advice: alignmentAdvice(pair, batchPlacements(pair)),
      repairs: evenOutRepairs(call, left, pair, false),
    });
  }
  return multiply(call, left, right);
}

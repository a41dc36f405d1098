import { type Arg, type Call, isOpen, OpenShape, type TensorShape } from '../../analysis/index.js';
import { broadcast, type Shape } from '../../shape/index.js';
import {
  alignmentAdvice,
  alignmentRepairs,
  plausiblePlacements,
  findUnevenPair,
  type Operand,
  reportPromotion,
  surelyFits,
  suggestPlacement,
} from './alignment.js';
import { reportAccidentalBroadcast } from './suspicious-broadcast.js';

function broadcastAll(call: Call, operands: readonly Operand[]): Shape {
  const pair = findUnevenPair(operands);
  return call.amend(
    () => operands.map((operand) => operand.shape).reduce(broadcast, []),
    () => {
      const fitting = pair ? plausiblePlacements(pair).filter((placement) => surelyFits(pair, placement)) : [];
      if (!pair || fitting.length === 0) return {};
      return {
        advice: `Shapes are lined up at their last axes. ${alignmentAdvice(pair, fitting)}`,
        repairs: fitting.map((placement) => suggestPlacement(call, pair, placement)),
      };
    },
  );
}

function broadcastWithOpen(call: Call, args: readonly Arg[], { minRank }: OpenShape): Shape {
  const shape = args.map((arg) => arg.shape()).reduce(broadcast);
  const fewer = args.find((arg) => arg.shape().length > 0 && arg.shape().length < minRank);
  // How many axes it lacks is not known, so there is no repair.
  if (fewer) reportPromotion(call, fewer);
  return shape;
}

/**
 * The shape of an elementwise op in a library that broadcasts and promotes ranks silently.
 * It also reports the promotion, and a broadcast that looks like an accident. Numbers and lists may be operands.
 */
export function broadcastOperands(call: Call, ...args: Arg[]): TensorShape {
  const shapes = args.map((arg) => arg.anyShape()).filter((shape) => isOpen(shape) || shape.length > 0);
  if (shapes.length <= 1) return shapes[0] ?? [];
  const open = shapes.filter(isOpen);
  // Trying every pair of ranks would cost much and prove little.
  if (open.length > 1) return new OpenShape(open[0]!.reason);
  if (open.length === 1) return broadcastWithOpen(call, args, open[0]!);

  const operands = args.map((arg) => ({ arg, shape: arg.shape() })).filter(({ shape }) => shape.length > 0);
  const shape = broadcastAll(call, operands);
  const pair = findUnevenPair(operands);
  if (pair) {
    reportAccidentalBroadcast(call, pair);
    reportPromotion(call, pair.fewer.arg, alignmentAdvice(pair), alignmentRepairs(call, pair, true));
  }
  return shape;
}

/**
 * The shape of an elementwise op whose tensors must have one rank, though sizes of 1 stretch.
 * Any operand may be a number. Where ranks differ it fails, with the missing axes as the repair.
 */
export function sameRankOperands(call: Call, ...args: Arg[]): TensorShape {
  const candidates = args.filter(({ kind }) => kind !== 'number' && kind !== 'boolean');
  if (candidates.length <= 1) return candidates[0]?.anyShape() ?? [];
  const operands: Operand[] = [];
  for (const arg of candidates) {
    const shape = arg.shape();
    // An unknown value with no axes stands for a number.
    if (arg.kind === 'tensor' || shape.length > 0) operands.push({ arg, shape });
    const pair = findUnevenPair(operands);
    if (pair) {
      call.fail('rank', 'needs the same number of axes on both sides', {
        operands: operands.map((operand) => operand.arg),
        advice: alignmentAdvice(pair),
        repairs: alignmentRepairs(call, pair, false),
      });
    }
  }
  return broadcastAll(call, operands);
}

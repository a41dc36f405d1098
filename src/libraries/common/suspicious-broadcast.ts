import type TS from 'typescript';
import { type Call, calleeName, unwrap } from '../../analysis/index.js';
import { broadcast, formatShape, same, sameShape } from '../../shape/index.js';
import { atFront, suggestPlacement, type UnevenPair } from './alignment.js';
import { suggestion } from './repairs.js';

const ARRANGING_OPS = /^(expandDims|unsqueeze|reshape|as[2-5]D|transpose)$/;
const SHAPE_KEEPING_OPS =
  /^(add|sub|subtract|mul|multiply|div|divide|pow|neg|square|sqrt|exp|log|cast|as[tT]ype|toFloat|toInt)$/;

/** Whether an expression is made by, or straight from, an op whose only purpose is to place axes. */
function arrangesAxes(ts: typeof TS, node: TS.Node | undefined): boolean {
  if (!node || !ts.isExpression(node)) return false;
  const expression = unwrap(ts, node);
  if (ts.isPropertyAccessExpression(expression)) return arrangesAxes(ts, expression.expression);
  if (!ts.isCallExpression(expression)) return false;
  const name = calleeName(ts, expression.expression) ?? '';
  const slicesInAxis = name === 'slice' && expression.arguments.some(({ kind }) => kind === ts.SyntaxKind.NullKeyword);
  if (slicesInAxis || ARRANGING_OPS.test(name)) return true;
  return (
    SHAPE_KEEPING_OPS.test(name) &&
    [expression.expression, ...expression.arguments].some((operand) => arrangesAxes(ts, operand))
  );
}

/** Reports a column that meets a row of the same length, `[B, 1]` with `[B]`, unless it was made one on purpose. */
export function reportAccidentalBroadcast(call: Call, pair: UnevenPair): void {
  const { fewer, more } = pair;
  const rank = fewer.shape.length;
  const isColumn = more.shape.every((size, axis) => (axis < rank ? same(size, fewer.shape[axis]!) : size === 1));
  if (!isColumn || fewer.shape.at(-1) === 1) return;
  const result = broadcast(more.shape, fewer.shape);
  if (sameShape(result, more.shape) || more.shape[0] === 1) return;
  const { node, value } = more.arg;
  if (arrangesAxes(call.ts, node) || (value.kind === 'tensor' && arrangesAxes(call.ts, value.origin))) return;

  const canDrop = more.arg.kind === 'tensor' && more.shape.length === rank + 1;
  const dropped = canDrop ? call.library.spelling.dropAxis?.(call, more.arg, rank) : undefined;
  call.report('accidental-broadcast', 'seems meant to pair values one to one', {
    operands: [more.arg, fewer.arg],
    advice: `Both stretch, so each value meets every other and the result is ${formatShape(result)}. Give them the same shape.`,
    repairs: [
      suggestPlacement(call, pair, atFront(pair)),
      suggestion(`Drop the last axis of ${more.arg.label}, making it ${formatShape(fewer.shape)}.`, dropped),
    ],
  });
}

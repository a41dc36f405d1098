import type TS from 'typescript';
import { memoised } from '../memo.js';
import { isAsync, isContainer, unwrap } from './nodes.js';

function isNumeral(ts: typeof TS, given: TS.Expression | undefined): boolean {
  const node = given && unwrap(ts, given);
  if (node && ts.isConditionalExpression(node)) return isNumeral(ts, node.whenTrue) && isNumeral(ts, node.whenFalse);
  return (
    node !== undefined &&
    ts.isNumericLiteral(
      ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken ? node.operand : node,
    )
  );
}

/** Whether all that a function returns is numerals, as one that turns a label into its class does. */
export const returnsNumerals = memoised((fn: TS.FunctionLikeDeclaration, ts: typeof TS): boolean => {
  if (!fn.body || fn.asteriskToken || isAsync(ts, fn)) return false;
  if (!ts.isBlock(fn.body)) return isNumeral(ts, fn.body);
  const statements: TS.Node[] = [fn.body];
  for (const node of statements)
    ts.forEachChild(node, (child) => void (isContainer(ts, child) || ts.isExpression(child) || statements.push(child)));
  const returns = statements.filter(ts.isReturnStatement);
  return returns.length > 0 && returns.every(({ expression }) => isNumeral(ts, expression));
});

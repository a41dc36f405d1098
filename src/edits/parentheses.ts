import type TS from 'typescript';

/** Whether `.name` can follow `node` as it stands. */
export function canTakeMember(ts: typeof TS, node: TS.Expression): boolean {
  if (ts.isNewExpression(node)) return node.arguments !== undefined;
  const needsParentheses =
    ts.isNumericLiteral(node) || ts.isFunctionExpression(node) || ts.isObjectLiteralExpression(node);
  return ts.isLeftHandSideExpression(node) && !needsParentheses;
}

/** Whether `await` before `node` would take more than `node`, or not be allowed by the operator beside it. */
export function awaitNeedsParentheses(ts: typeof TS, node: TS.Expression): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent))
    return parent.left === node && parent.operatorToken.kind === ts.SyntaxKind.AsteriskAsteriskToken;
  return (
    ts.isLeftHandSideExpression(parent) &&
    !ts.isParenthesizedExpression(parent) &&
    parent.getStart() === node.getStart()
  );
}

/** A semicolon, if `text` in place of `node` would continue the previous statement, which ends without one. */
export function semicolonBefore(ts: typeof TS, node: TS.Node, text: string): string {
  if (!/^[([`]/.test(text)) return '';
  const statement = ts.findAncestor(node, ts.isExpressionStatement);
  if (statement?.getStart() !== node.getStart() || !('statements' in statement.parent)) return '';
  const siblings = statement.parent.statements as readonly TS.Statement[];
  const previous = siblings[siblings.indexOf(statement) - 1];
  return previous && !previous.getText().endsWith(';') ? ';' : '';
}

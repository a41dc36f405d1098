import type TS from 'typescript';
import { unwrap } from '../../analysis/index.js';

/** Whether evaluating `node` could change anything. Getters are taken to be harmless. */
export function hasEffects(ts: typeof TS, node: TS.Node): boolean {
  const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  if (ts.isBinaryExpression(node)) {
    if (node.operatorToken.kind >= FirstAssignment && node.operatorToken.kind <= LastAssignment) return true;
  } else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    if (node.operator === PlusPlusToken || node.operator === MinusMinusToken) return true;
  }
  return (
    ts.isCallLikeExpression(node) ||
    ts.isAwaitExpression(node) ||
    ts.isYieldExpression(node) ||
    ts.isDeleteExpression(node) ||
    ts.forEachChild(node, (child) => hasEffects(ts, child)) === true
  );
}

/** Whether two expressions give the same values in either order. */
export function canSwap(ts: typeof TS, a: TS.Node, b: TS.Node): boolean {
  const isConstant = (node: TS.Node): boolean => {
    if (ts.isPropertyAssignment(node)) return isConstant(node.initializer);
    if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node) || hasEffects(ts, node)) return false;
    return ts.forEachChild(node, (child) => !isConstant(child)) !== true;
  };
  return isConstant(a) || isConstant(b) || !(hasEffects(ts, a) || hasEffects(ts, b));
}

/** Whether the variable or field that `node` reads may be read again afterwards. */
export function mayBeReadAgain(ts: typeof TS, node: TS.Expression): boolean {
  const reference = unwrap(ts, node);
  if (!ts.isIdentifier(reference)) {
    return (
      ts.isElementAccessExpression(reference) ||
      (ts.isPropertyAccessExpression(reference) && reference.name.text !== 'ref')
    );
  }
  // The innermost code that may run many times. A variable from outside it is read on each run.
  const region =
    ts.findAncestor(node, (ancestor) => ts.isFunctionLike(ancestor) || ts.isIterationStatement(ancestor, false)) ??
    node.getSourceFile();
  let declaredHere = false;
  let readLater = false;
  const visit = (child: TS.Node): void => {
    if (ts.isIdentifier(child) && child.text === reference.text && child !== reference) {
      const { parent } = child;
      const declares = ts.isVariableDeclaration(parent) || ts.isParameter(parent) || ts.isBindingElement(parent);
      if (declares && parent.name === child) declaredHere = true;
      else if (
        child.pos > reference.pos ||
        ts.findAncestor(child, ts.isFunctionLike) !== ts.findAncestor(node, ts.isFunctionLike)
      )
        readLater = true;
    }
    ts.forEachChild(child, visit);
  };
  visit(region);
  return readLater || !declaredHere;
}

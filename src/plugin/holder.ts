import type TS from 'typescript';

/** A place where a variable, parameter or field gets a value. */
export interface Holder {
  /** Its name, or the target of an assignment. */
  readonly name: TS.Node;
  readonly type?: TS.TypeNode;
  /** The node to ask the analysis about. */
  readonly value: TS.Node;
}

export function holderAt(ts: typeof TS, node: TS.Node): Holder | undefined {
  if ((ts.isVariableDeclaration(node) || ts.isParameter(node)) && ts.isIdentifier(node.name)) {
    return { name: node.name, type: node.type, value: node.name };
  }
  if (ts.isBindingElement(node) && ts.isIdentifier(node.name)) return { name: node.name, value: node.name };
  if (ts.isPropertyDeclaration(node) && node.initializer) {
    return { name: node.name, type: node.type, value: node.initializer };
  }
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken) {
    return { name: node.left, value: node.right };
  }
  return undefined;
}

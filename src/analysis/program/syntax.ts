import type TS from 'typescript';

type Api = typeof TS;

/** Parentheses, casts and `!`, which do nothing at run time. */
export function isWrapper(ts: Api, node: TS.Node): node is TS.Expression & { readonly expression: TS.Expression } {
  const { kind } = node;
  const Kind = ts.SyntaxKind;
  return (
    kind === Kind.ParenthesizedExpression ||
    kind === Kind.AsExpression ||
    kind === Kind.NonNullExpression ||
    kind === Kind.SatisfiesExpression ||
    kind === Kind.TypeAssertionExpression
  );
}

export function unwrap(ts: Api, node: TS.Expression): TS.Expression {
  return isWrapper(ts, node) ? unwrap(ts, node.expression) : node;
}

/** `node` with the wrappers around it. */
export function outermost(ts: Api, node: TS.Node): TS.Node {
  return isWrapper(ts, node.parent) ? outermost(ts, node.parent) : node;
}

export function contains(outer: TS.Node, inner: TS.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end;
}

export function hasBody(ts: Api, node: TS.Node): node is TS.FunctionLikeDeclaration {
  return ts.isFunctionLike(node) && (node as TS.FunctionLikeDeclaration).body !== undefined;
}

/** Code that runs as a unit and has its own `var`s. */
export function isContainer(ts: Api, node: TS.Node): boolean {
  return (
    ts.isFunctionLike(node) ||
    ts.isSourceFile(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isClassStaticBlockDeclaration(node)
  );
}

export function containerOf(ts: Api, node: TS.Node): TS.Node {
  return ts.findAncestor(node.parent, (ancestor) => isContainer(ts, ancestor))!;
}

/** The container that gives `this` its meaning at `node`. */
export function thisContainerOf(ts: Api, node: TS.Node): TS.Node {
  const container = containerOf(ts, node);
  return ts.isArrowFunction(container) ? thisContainerOf(ts, container) : container;
}

export function hasModifier(ts: Api, node: TS.Node, kind: TS.SyntaxKind): boolean {
  return ts.canHaveModifiers(node) && (node.modifiers?.some((modifier) => modifier.kind === kind) ?? false);
}

export function isStatic(ts: Api, member: TS.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(ts, member, ts.SyntaxKind.StaticKeyword);
}

export function isAssignment(ts: Api, node: TS.BinaryExpression): boolean {
  const { kind } = node.operatorToken;
  return kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
}

/** The plain assignment whose whole left side is `target`. */
export function assignmentTo(ts: Api, target: TS.Node): TS.BinaryExpression | undefined {
  const { parent } = target;
  const plain = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
  return plain && parent.left === target ? parent : undefined;
}

export function isWriteTarget(ts: Api, target: TS.Node): boolean {
  const node = outermost(ts, target);
  const { parent } = node;
  if (ts.isBinaryExpression(parent)) return parent.left === node && isAssignment(ts, parent);
  if (ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) {
    return parent.operator === ts.SyntaxKind.PlusPlusToken || parent.operator === ts.SyntaxKind.MinusMinusToken;
  }
  if (ts.isForInStatement(parent) || ts.isForOfStatement(parent)) return parent.initializer === node;
  if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent)) return isWriteTarget(ts, parent);
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent) || ts.isSpreadAssignment(parent)) {
    return isWriteTarget(ts, parent.parent);
  }
  return ts.isDeleteExpression(parent);
}

export type Access = TS.PropertyAccessExpression | TS.ElementAccessExpression;

export function isAccess(ts: Api, node: TS.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

/** The name that `a.name` or `a['name']` reads. */
export function accessedName(ts: Api, node: Access): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return node.name.text;
  return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined;
}

export function memberName(ts: Api, name: TS.PropertyName | TS.BindingName | undefined): string | undefined {
  return name && (ts.isMemberName(name) || ts.isLiteralExpression(name)) ? name.text : undefined;
}

/** The last name of a callee: `b` of `a.b`, of `a['b']` and of `(0, a.b)`. */
export function lastName(ts: Api, callee: TS.Expression): TS.Node & { readonly text?: string } {
  const node = unwrap(ts, callee);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  if (ts.isElementAccessExpression(node)) return node.argumentExpression;
  const isSequence = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.CommaToken;
  return isSequence ? lastName(ts, node.right) : node;
}

export function calleeName(ts: Api, callee: TS.Expression): string | undefined {
  const name = lastName(ts, callee);
  return ts.isMemberName(name) || ts.isStringLiteralLike(name) ? name.text : undefined;
}

export type Invocation = TS.CallExpression | TS.NewExpression;

export function isInvocation(ts: Api, node: TS.Node): node is Invocation {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

/** A function written in place as an argument or callee. It counts as part of the function around it. */
export function isInlineCallback(ts: Api, node: TS.Node): boolean {
  return (ts.isArrowFunction(node) || ts.isFunctionExpression(node)) && isInvocation(ts, outermost(ts, node).parent);
}

/** The unit that `node` is analysed with. A class stands for its constructor and its fields' initialisers. */
export function unitOf(ts: Api, container: TS.Node): TS.Node {
  const constructs =
    ts.isConstructorDeclaration(container) || (ts.isPropertyDeclaration(container) && !isStatic(ts, container));
  return constructs ? container.parent : container;
}

export function lineOf(node: TS.Node): number {
  const file = node.getSourceFile();
  return file.getLineAndCharacterOfPosition(node.getStart(file)).line + 1;
}

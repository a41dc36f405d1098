import type TS from 'typescript';
import { memoised } from '../memo.js';

type Api = typeof TS;

/** The same as `text`, which is a getter that takes three calls to undo the escape of a leading `__`. */
export function textOf(name: TS.MemberName): string {
  const escaped = name.escapedText as string;
  return escaped[0] === '_' ? name.text : escaped;
}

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

/** The innermost node around an offset, found without walking the file. */
export function nodeAt(ts: Api, file: TS.SourceFile, offset: number): TS.Node {
  let node: TS.Node = file;
  for (;;) {
    const child = ts.forEachChild(node, (each) => (each.pos <= offset && offset < each.end ? each : undefined));
    if (!child) return node;
    node = child;
  }
}

export function hasBody(ts: Api, node: TS.Node): node is TS.FunctionLikeDeclaration {
  return (node as TS.FunctionLikeDeclaration).body !== undefined && ts.isFunctionLike(node);
}

/** Code that runs as a unit and has its own `var`s. */
export function isContainer(ts: Api, { kind }: TS.Node): boolean {
  const Kind = ts.SyntaxKind;
  return (
    kind === Kind.MethodDeclaration ||
    kind === Kind.ArrowFunction ||
    kind === Kind.FunctionDeclaration ||
    kind === Kind.SourceFile ||
    kind === Kind.Constructor ||
    kind === Kind.FunctionExpression ||
    kind === Kind.GetAccessor ||
    kind === Kind.SetAccessor ||
    kind === Kind.PropertyDeclaration ||
    kind === Kind.ClassStaticBlockDeclaration
  );
}

export function containerOf(ts: Api, node: TS.Node): TS.Node {
  let ancestor = node.parent;
  while (ancestor && !isContainer(ts, ancestor)) ancestor = ancestor.parent;
  return ancestor;
}

/** The container that gives `this` its meaning at `node`. */
export function thisContainerOf(ts: Api, node: TS.Node): TS.Node {
  const container = containerOf(ts, node);
  return ts.isArrowFunction(container) ? thisContainerOf(ts, container) : container;
}

export function hasModifier(ts: Api, node: TS.Node, kind: TS.SyntaxKind): boolean {
  return (node as TS.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) ?? false;
}

export function isDecorated(ts: Api, node: TS.Node): boolean {
  return hasModifier(ts, node, ts.SyntaxKind.Decorator);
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

export function isWriteTarget(ts: Api, node: TS.Node): boolean {
  const Kind = ts.SyntaxKind;
  const { parent } = node;
  switch (parent.kind) {
    case Kind.PropertyAccessExpression:
    case Kind.CallExpression:
      return false;
    case Kind.BinaryExpression:
      return (parent as TS.BinaryExpression).left === node && isAssignment(ts, parent as TS.BinaryExpression);
    case Kind.PrefixUnaryExpression:
    case Kind.PostfixUnaryExpression:
      return [Kind.PlusPlusToken, Kind.MinusMinusToken].includes((parent as TS.PrefixUnaryExpression).operator);
    case Kind.ForInStatement:
    case Kind.ForOfStatement:
      return (parent as TS.ForInOrOfStatement).initializer === node;
    case Kind.ArrayLiteralExpression:
    case Kind.SpreadElement:
      return isWriteTarget(ts, parent);
    case Kind.PropertyAssignment:
    case Kind.ShorthandPropertyAssignment:
    case Kind.SpreadAssignment:
      return isWriteTarget(ts, parent.parent);
    default:
      return isWrapper(ts, parent) ? isWriteTarget(ts, parent) : parent.kind === Kind.DeleteExpression;
  }
}

export type Access = TS.PropertyAccessExpression | TS.ElementAccessExpression;

export function isAccess(ts: Api, node: TS.Node): node is Access {
  const { kind } = node;
  return kind === ts.SyntaxKind.PropertyAccessExpression || kind === ts.SyntaxKind.ElementAccessExpression;
}

/** The name that `a.name` or `a['name']` reads. */
export function accessedName(ts: Api, node: Access): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return textOf(node.name);
  return ts.isStringLiteralLike(node.argumentExpression) ? node.argumentExpression.text : undefined;
}

export function memberName(ts: Api, name: TS.PropertyName | TS.BindingName | undefined): string | undefined {
  return name && (ts.isMemberName(name) ? textOf(name) : ts.isLiteralExpression(name) ? name.text : undefined);
}

/** Leaves out TypeScript's `this` parameter. */
export function runtimeParameters(ts: Api, fn: TS.SignatureDeclaration): readonly TS.ParameterDeclaration[] {
  const { parameters } = fn;
  return parameters.length > 0 && memberName(ts, parameters[0]!.name) === 'this' ? parameters.slice(1) : parameters;
}

/** A callee without its wrappers, or the `(0, ...)` that compilers put around it. */
export function bareCallee(ts: Api, callee: TS.Expression): TS.Expression {
  const node = unwrap(ts, callee);
  const isSequence = ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.CommaToken;
  return isSequence ? bareCallee(ts, node.right) : node;
}

/** The last name of a callee: `b` of `a.b`, of `a['b']` and of `(0, a.b)`. */
export function lastName(ts: Api, callee: TS.Expression): TS.Node & { readonly text?: string } {
  const node = bareCallee(ts, callee);
  if (ts.isPropertyAccessExpression(node)) return node.name;
  return ts.isElementAccessExpression(node) ? node.argumentExpression : node;
}

export function calleeName(ts: Api, callee: TS.Expression): string | undefined {
  const name = lastName(ts, callee);
  return ts.isMemberName(name) ? textOf(name) : ts.isStringLiteralLike(name) ? name.text : undefined;
}

export type Invocation = TS.CallExpression | TS.NewExpression;

export function isInvocation(ts: Api, node: TS.Node): node is Invocation {
  const { kind } = node;
  return kind === ts.SyntaxKind.CallExpression || kind === ts.SyntaxKind.NewExpression;
}

export function isCallee(ts: Api, node: TS.Node): boolean {
  return isInvocation(ts, node.parent) && node.parent.expression === node;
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

/** Whether a JSX tag names one of the host's elements, and no variable. */
export function isIntrinsicTag(ts: Api, tag: TS.JsxTagNameExpression): boolean {
  return ts.isIdentifier(tag) ? /^[a-z]/.test(tag.text) : ts.isJsxNamespacedName(tag);
}

/** Whether a name is declared here, as opposed to used. */
export function isDeclared(ts: Api, node: TS.Node): boolean {
  const { parent } = node;
  const isUse =
    ts.isShorthandPropertyAssignment(parent) || ts.isExportSpecifier(parent) || ts.isPropertyAccessExpression(parent);
  return (parent as TS.NamedDeclaration).name === node && !isUse;
}

export function isNullishLiteral(ts: Api, node: TS.Node): boolean {
  return (
    node.kind === ts.SyntaxKind.NullKeyword ||
    ts.isVoidExpression(node) ||
    (ts.isIdentifier(node) && node.text === 'undefined')
  );
}

export function isAsync(ts: Api, fn: TS.Node): boolean {
  return hasModifier(ts, fn, ts.SyntaxKind.AsyncKeyword);
}

/** The names that a pattern declares. */
export function namesIn(ts: Api, pattern: TS.BindingName): TS.Identifier[] {
  if (ts.isIdentifier(pattern)) return [pattern];
  return pattern.elements.flatMap((element) => (ts.isBindingElement(element) ? namesIn(ts, element.name) : []));
}

/** Whether code may return, yield or jump to a label. With `orLoop`, any `break` or `continue` counts. */
function hasJump(ts: Api, node: TS.Node, orLoop: boolean): boolean {
  if (ts.isReturnStatement(node) || ts.isYieldExpression(node)) return true;
  if (ts.isBreakOrContinueStatement(node)) return orLoop || node.label !== undefined;
  return !ts.isFunctionLike(node) && ts.forEachChild(node, (child) => hasJump(ts, child, orLoop)) === true;
}

export const mayJumpOut = memoised((node: TS.Node, ts: Api) => hasJump(ts, node, false));
export const mayJump = memoised((node: TS.Node, ts: Api) => hasJump(ts, node, true));

/** The expression whose value a write stores, if it is a plain assignment, a `??=` or a field's initialiser. */
export function assignedValueOf(ts: Api, target: TS.Node): TS.Expression | undefined {
  const { parent } = target;
  if (parent && (ts.isPropertyDeclaration(parent) || ts.isVariableDeclaration(parent)))
    return parent.name === target ? parent.initializer : undefined;
  const stores =
    parent &&
    ts.isBinaryExpression(parent) &&
    parent.left === target &&
    /^(\?\?|\|\|)?=$/.test(ts.tokenToString(parent.operatorToken.kind)!);
  return stores ? parent.right : undefined;
}

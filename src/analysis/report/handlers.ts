import type TS from 'typescript';
import type { Project } from '../graph/project.js';
import { accessedName, hasBody, isAccess, isAssignment, isInvocation, lastName, unwrap } from '../syntax/nodes.js';

/** What a handler does with an error. One that `recovers` shows that the program works although something throws. */
export type Handling = 'recovers' | 'reports' | 'rethrows';

/** The names along a chain of members and calls: `expect`, `to` and `throw` for `expect(f).to.throw`. */
export function namesIn(ts: typeof TS, chain: TS.Expression): string[] {
  const node = unwrap(ts, chain);
  if (ts.isIdentifier(node)) return [node.text];
  if (isAccess(ts, node)) return [...namesIn(ts, node.expression), accessedName(ts, node) ?? ''];
  return isInvocation(ts, node) ? namesIn(ts, node.expression) : [];
}

/** The function that an expression is, or names. */
export function functionAt({ ts, checker }: Project, given: TS.Expression): TS.FunctionLikeDeclaration | undefined {
  const node = unwrap(ts, given);
  if (hasBody(ts, node)) return node;
  const declaration = checker.valueDeclarationOf(lastName(ts, node));
  const initializer = (declaration as TS.VariableDeclaration | undefined)?.initializer;
  const value = initializer ? unwrap(ts, initializer) : declaration;
  return value && hasBody(ts, value) ? value : undefined;
}

function isDisplay({ ts, hosts }: Project, target: TS.Expression): boolean {
  const words = namesIn(ts, target).flatMap((name) => name.split(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/));
  return words.some((word) => hosts.throws.displays.includes(word.toLowerCase()));
}

function onlyReports(project: Project, node: TS.Node): boolean {
  const { ts } = project;
  const all = (nodes: readonly (TS.Node | undefined)[]): boolean =>
    nodes.every((part) => !part || onlyReports(project, part));
  if (ts.isBlock(node)) return all(node.statements);
  if (ts.isIfStatement(node)) return all([node.thenStatement, node.elseStatement]);
  if (ts.isVariableStatement(node) || ts.isEmptyStatement(node) || ts.isThrowStatement(node)) return true;
  if (ts.isExpressionStatement(node) || ts.isReturnStatement(node)) return all([node.expression]);
  if (ts.isAwaitExpression(node) || ts.isVoidExpression(node) || ts.isParenthesizedExpression(node))
    return all([node.expression]);
  if (isInvocation(ts, node)) return isDisplay(project, node.expression);
  if (!ts.isBinaryExpression(node) || !isAssignment(ts, node) || !isDisplay(project, node.left)) return false;
  // An error in a variable is kept for a check, unless markup shows that variable.
  const isShown = project.pages
    .of(node.getSourceFile())
    .some(({ kind, uses }) => kind !== 'html' && uses.some(({ name }) => name === node.left.getText()));
  return isAccess(ts, node.left) || isShown || node.right.kind === ts.SyntaxKind.FalseKeyword;
}

function doesAnything(ts: typeof TS, node: TS.Node): boolean {
  return (
    isInvocation(ts, node) ||
    (ts.isBinaryExpression(node) && isAssignment(ts, node)) ||
    ts.forEachChild(node, (child) => doesAnything(ts, child)) === true
  );
}

/** What the block of a `catch`, or the body of a callback, does. */
export function handlingOf(project: Project, body: TS.Node): Handling {
  const { ts } = project;
  const exits = (node: TS.Node): boolean =>
    ts.isReturnStatement(node) ||
    ts.isBreakOrContinueStatement(node) ||
    (!ts.isFunctionLike(node) && ts.forEachChild(node, exits) === true);
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  if (last && ts.isThrowStatement(last) && !exits(body)) return 'rethrows';
  return doesAnything(ts, body) && onlyReports(project, body) ? 'reports' : 'recovers';
}

/** What the handler that is passed to a promise does. */
export function handlingOfCallback(project: Project, handler: TS.Expression): Handling {
  const body = functionAt(project, handler)?.body;
  if (body) return handlingOf(project, body);
  return isDisplay(project, handler) ? 'reports' : 'recovers';
}

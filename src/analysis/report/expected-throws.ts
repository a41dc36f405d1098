import type TS from 'typescript';
import { referencesOf } from '../syntax/binder.js';
import { assignmentTo, calleeName, hasBody, isInvocation, outermost } from '../syntax/nodes.js';

const THROW_ASSERTION = /^(?!doesNot|not)(\w*throws?(Async)?|rejects|expect\w*(Error|Throw)\w*|assertRejects)$/i;
const THROW_MATCHER = /throw|reject/i;

/** Whether `argument` is handed to `assert.throws`, or to an `expect` whose matchers ask for a throw. */
function isExpectedToThrow(ts: typeof TS, argument: TS.Node): boolean {
  const call = outermost(ts, argument).parent;
  if (!isInvocation(ts, call) || !call.arguments?.includes(outermost(ts, argument) as TS.Expression)) return false;
  if (THROW_ASSERTION.test(calleeName(ts, call.expression) ?? '')) return true;
  const matchers: string[] = [];
  for (let link = call.parent; ts.isPropertyAccessExpression(link); link = link.parent) matchers.push(link.name.text);
  return !matchers.includes('not') && matchers.some((name) => THROW_MATCHER.test(name));
}

/** A handler that recovers quietly, checks the error, or keeps it for a check. `error` is its name for it. */
function meansToCatch(ts: typeof TS, handler: TS.Node, error: TS.Node | undefined): boolean {
  const uses = referencesOf(ts, error);
  const isKept = (use: TS.Node): boolean => {
    const { parent } = outermost(ts, use);
    return (
      ts.isArrowFunction(parent) ||
      (ts.isBinaryExpression(parent) && assignmentTo(ts, parent.left) === parent && ts.isIdentifier(parent.left))
    );
  };
  const text = handler.getText();
  const isLoud = /\b(throw|console|alert|log\w*|warn\w*)\b/.test(text) || (uses.length === 0 && /[eE]rror/.test(text));
  return (!isLoud && uses.every(isKept)) || /\b(expect|assert)\b/.test(text);
}

/** A `try` that is there to see the error: by its `catch`, or since going on past the call is a failure. */
function isDeliberate(ts: typeof TS, { tryBlock, catchClause }: TS.TryStatement): boolean {
  if (!catchClause) return false;
  const last = tryBlock.statements.at(-1)!;
  const mustNotGetThere = ts.isThrowStatement(last) || /^[\w.]*\b(fail|unreachable)\(/.test(last.getText());
  return mustNotGetThere || meansToCatch(ts, catchClause.block, catchClause.variableDeclaration?.name);
}

/** The same for `promise.catch(...)`. With its result unused, as in `main().catch(...)`, it is a last resort. */
function isDeliberatelyCaught(ts: typeof TS, { parent }: TS.Node): boolean {
  const isCatch = ts.isPropertyAccessExpression(parent) && parent.name.text === 'catch';
  const handler = isCatch && ts.isCallExpression(parent.parent) ? parent.parent.arguments[0] : undefined;
  if (!handler || !hasBody(ts, handler) || ts.isExpressionStatement(parent.parent.parent)) return false;
  return meansToCatch(ts, handler.body, handler.parameters[0]?.name);
}

/** The name of a function, or of the variable that holds a call's promise. */
function nameOf(ts: typeof TS, node: TS.Node): TS.Node | undefined {
  if (ts.isFunctionDeclaration(node)) return node.name;
  const mayBeHeld = ts.isFunctionLike(node) || ts.isCallExpression(node);
  return mayBeHeld && ts.isVariableDeclaration(node.parent) ? node.parent.name : undefined;
}

/** Whether the code around `site` means it to throw, as a test of an error does. */
export function throwIsExpected(ts: typeof TS, site: TS.Node): boolean {
  for (let node = site; node.parent; node = node.parent) {
    if (ts.isTryStatement(node.parent) && node.parent.tryBlock === node && isDeliberate(ts, node.parent)) return true;
    if (isDeliberatelyCaught(ts, node)) return true;
    const uses = referencesOf(ts, nameOf(ts, node));
    if ([node, ...uses].some((use) => isExpectedToThrow(ts, use))) return true;
  }
  return false;
}

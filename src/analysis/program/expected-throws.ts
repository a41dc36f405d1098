import type TS from 'typescript';
import { indexOf } from './binder.js';
import { calleeName, isInvocation, outermost } from './syntax.js';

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

/** A `try` that is there to see the error: its `catch` recovers quietly or checks it, or going on past the call is a failure. */
function isDeliberate(ts: typeof TS, { tryBlock, catchClause }: TS.TryStatement): boolean {
  if (!catchClause) return false;
  const last = tryBlock.statements.at(-1)!;
  const mustNotGetThere = ts.isThrowStatement(last) || /^[\w.]*\b(fail|unreachable)\(/.test(last.getText());
  const handler = catchClause.block.getText();
  const error = catchClause.variableDeclaration?.name;
  const isUsed = error && indexOf(ts, error.getSourceFile()).bindings.get(error)?.references.length !== 0;
  const recovers = !isUsed && !/\b(throw|console|alert|log\w*|\w*[eE]rror\w*|warn\w*)\b/.test(handler);
  return recovers || mustNotGetThere || /\b(expect|assert)\b/.test(handler);
}

function nameOfFunction(ts: typeof TS, node: TS.Node): TS.Node | undefined {
  if (ts.isFunctionDeclaration(node)) return node.name;
  return ts.isFunctionLike(node) && ts.isVariableDeclaration(node.parent) ? node.parent.name : undefined;
}

/** Whether the code around `site` means it to throw, as a test of an error does. */
export function throwIsExpected(ts: typeof TS, site: TS.Node): boolean {
  const { bindings } = indexOf(ts, site.getSourceFile());
  for (let node = site; node.parent; node = node.parent) {
    if (ts.isTryStatement(node.parent) && node.parent.tryBlock === node && isDeliberate(ts, node.parent)) return true;
    const name = nameOfFunction(ts, node);
    const uses = (name && bindings.get(name)?.references) ?? [];
    if ([node, ...uses].some((use) => isExpectedToThrow(ts, use))) return true;
  }
  return false;
}

// Code behind a test that it makes false for good runs once, however often the test does.
import type TS from 'typescript';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import {
  accessedName,
  assignedValueOf,
  calleeName,
  contains,
  containerOf,
  isAccess,
  isContainer,
  isNullishLiteral,
  unwrap,
} from '../syntax/nodes.js';
import type { Project } from './project.js';

const TESTS_PRESENCE = /^(has|includes)$/;

function leaves(ts: typeof TS, statement: TS.Statement | undefined): boolean {
  if (statement && ts.isBlock(statement)) return leaves(ts, statement.statements.at(-1));
  return statement !== undefined && (ts.isReturnStatement(statement) || ts.isContinueStatement(statement));
}

/** The conditions that decide whether `site` runs in its function. */
const conditionsOf = memoised((site: TS.Node, ts: typeof TS): TS.Expression[] => {
  const conditions: TS.Expression[] = [];
  for (let node = site; node.parent && !isContainer(ts, node); node = node.parent) {
    const { parent } = node;
    if (ts.isIfStatement(parent) && parent.expression !== node) conditions.push(parent.expression);
    else if (ts.isConditionalExpression(parent) && parent.condition !== node) conditions.push(parent.condition);
    else if (ts.isBinaryExpression(parent) && parent.right === node) {
      if (/^(&&|\|\||\?\?)=?$/.test(ts.tokenToString(parent.operatorToken.kind)!)) conditions.push(parent.left);
    } else if (ts.isBlock(parent)) {
      const earlier = parent.statements
        .slice(0, parent.statements.indexOf(node as TS.Statement))
        .filter(ts.isIfStatement);
      conditions.push(...earlier.filter((one) => leaves(ts, one.thenStatement)).map(({ expression }) => expression));
    }
  }
  return conditions;
});

function isEmptyValue(ts: typeof TS, node: TS.Node): boolean {
  return (
    isNullishLiteral(ts, node) ||
    node.kind === ts.SyntaxKind.FalseKeyword ||
    /^(0|'undefined'|"undefined")$/.test(node.getText())
  );
}

/** The variables and members whose being set, or being at their start, a condition tests. */
function flagsIn(ts: typeof TS, given: TS.Expression): TS.Expression[] {
  const node = unwrap(ts, given);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return flagsIn(ts, node.operand);
  if (ts.isTypeOfExpression(node)) return flagsIn(ts, node.expression);
  if (ts.isCallExpression(node)) {
    const callee = unwrap(ts, node.expression);
    return isAccess(ts, callee) && TESTS_PRESENCE.test(calleeName(ts, callee) ?? '') ? [callee.expression] : [];
  }
  if (!ts.isBinaryExpression(node)) return ts.isIdentifier(node) || isAccess(ts, node) ? [node] : [];
  const operator = ts.tokenToString(node.operatorToken.kind)!;
  if (operator === '&&' || operator === '||') return [...flagsIn(ts, node.left), ...flagsIn(ts, node.right)];
  const isFlagTest =
    /^[!=]==?$/.test(operator) && (isEmptyValue(ts, node.right) || node.right.kind === ts.SyntaxKind.TrueKeyword);
  return operator === 'in' ? [node.right] : isFlagTest ? flagsIn(ts, node.left) : [];
}

/** The places in a flag's file that change it, each with the value that it gets, where that is plain. */
function changesOf(ts: typeof TS, flag: TS.Expression): (readonly [TS.Node, TS.Node | undefined])[] {
  const { bindings, unbound, accesses } = indexOf(ts, flag.getSourceFile());
  const name = isAccess(ts, flag) ? accessedName(ts, flag) : undefined;
  if (isAccess(ts, flag) && name === undefined) return changesOf(ts, unwrap(ts, flag.expression));
  const binding = bindings.get(flag);
  const uses = name
    ? accesses.get(name)?.filter((one) => one.getText() === flag.getText())
    : (binding?.references ?? unbound.get(flag.getText()));
  const changes = (uses ?? []).flatMap((use): (readonly [TS.Node, TS.Node | undefined])[] => {
    const { parent } = use;
    const value = assignedValueOf(ts, use);
    if (value) return [[use, value]];
    const isCounted =
      /^(\+\+.*|.*\+\+|[^=]*\+=.*)$/s.test(parent.getText()) && !ts.isCallExpression(parent) && !isAccess(ts, parent);
    const isFilled =
      isAccess(ts, parent) && (/^(set|add|push)$/.test(accessedName(ts, parent) ?? '') || assignedValueOf(ts, parent));
    return isCounted || (isFilled && flag.parent !== undefined && isContainerTest(ts, flag)) ? [[use, undefined]] : [];
  });
  // `const [model, setModel] = useState()`
  const pattern = binding && ts.isBindingElement(binding.name.parent) ? binding.name.parent.parent : undefined;
  const setter = pattern && ts.isArrayBindingPattern(pattern) ? pattern.elements[1] : undefined;
  const calls = setter && ts.isBindingElement(setter) ? (bindings.get(setter.name)?.references ?? []) : [];
  return [
    ...changes,
    ...calls.flatMap(({ parent }) => (ts.isCallExpression(parent) ? [[parent, parent.arguments[0]] as const] : [])),
  ];
}

/** Whether it is what a collection holds that is tested, and not whether there is one. */
function isContainerTest(ts: typeof TS, { parent }: TS.Node): boolean {
  return (
    isAccess(ts, parent) || (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InKeyword)
  );
}

/** Whether a loop is left soon after `site`, whatever happens in between. */
function endsLoop(ts: typeof TS, site: TS.Node, loop: TS.Node): boolean {
  for (let node = site; node !== loop && !isContainer(ts, node); node = node.parent) {
    const last = ts.isBlock(node.parent) ? node.parent.statements.at(-1)! : node;
    const broken =
      ts.isBreakStatement(last) &&
      ts.findAncestor(last, (one) => ts.isIterationStatement(one, false) || ts.isSwitchStatement(one));
    if (
      broken === loop ||
      (ts.isReturnStatement(last) && containerOf(ts, last) === containerOf(ts, loop) && contains(loop, last))
    )
      return true;
  }
  return false;
}

/** Whether the way through these sites, each in the function that the one before calls, is closed once it is taken. */
export function runsOnce({ ts }: Project, sites: readonly TS.Node[], loop?: TS.Node): boolean {
  if (loop && endsLoop(ts, sites[0]!, loop)) return true;
  const units = sites.map((site) => containerOf(ts, site));
  return sites.some((site, index) =>
    conditionsOf(site, ts)
      .filter((condition) => !loop || index > 0 || contains(loop, condition))
      .flatMap((condition) => flagsIn(ts, condition))
      .some((flag) => {
        const isOnTheWay = (node: TS.Node): boolean =>
          units.slice(index).some((unit) => unit.getSourceFile() === node.getSourceFile() && contains(unit, node));
        const values = changesOf(ts, flag).flatMap(([node, value]) => (isOnTheWay(node) ? [value] : []));
        // A flag that is set and cleared again only keeps two runs from overlapping.
        return new Set(values.map((value) => value !== undefined && isEmptyValue(ts, value))).size === 1;
      }),
  );
}

import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { calleeName, unwrap } from '../../syntax/nodes.js';
import { fork, Target } from '../../domain/state/paths.js';
import { boolean, isNullish, present, UNDEFINED } from '../../domain/values/make.js';
import { assume, negate, testOf, truthOf } from '../../domain/values/truth.js';
import type { Test, Value } from '../../contract/value.js';
import { compare, typeOf } from './comparisons.js';
import { evaluate } from './expressions.js';
import { reportFailedCheck } from './shape-checks.js';
import { execute, executeAll } from './statements.js';

type Arm = () => Value | void;

export function branch(m: Machine, condition: Value, whenTrue: Arm, whenFalse: Arm): Value {
  if (!m.live) return UNDEFINED;
  const truth = truthOf(m, condition);
  if (truth !== undefined) return (truth ? whenTrue() : whenFalse()) ?? UNDEFINED;
  const taking =
    (outcome: boolean, arm: Arm): Arm =>
    () => (assume(m, testOf(condition), outcome), arm());
  return choose(m, condition, [taking(true, whenTrue), taking(false, whenFalse)]);
}

/** Runs the arms that an undecided value chooses between. */
function choose(m: Machine, subject: Value, arms: readonly Arm[]): Value {
  const { guards, skipped } = m;
  if (!guards.isOpaque(subject) || guards.isGuarded) return fork(m, arms);
  guards.isGuarded = true;
  const value = fork(m, arms);
  // An arm that jumps away leaves what follows behind the condition too.
  guards.isGuarded = m.skipped > skipped;
  return value;
}

export function evaluateLogical(m: Machine, operator: string, left: Value, evaluateRight: () => Value): Value {
  if (operator === '??') {
    if (isNullish(left)) return evaluateRight();
    return typeOf(left) === undefined && left.kind !== 'native' ? fork(m, [() => present(left), evaluateRight]) : left;
  }
  let right: Value | undefined;
  const runRight = (): Value => (right = evaluateRight());
  const isAnd = operator === '&&';
  const keepLeft = (): Value => {
    if (left.kind === 'boolean') return boolean(!isAnd, left.test);
    if (!isAnd) return present(left);
    return left.kind === 'optional' && truthOf(m, left.value) ? UNDEFINED : left;
  };
  const result = isAnd ? branch(m, left, runRight, keepLeft) : branch(m, left, keepLeft, runRight);
  if (!right || (left.kind !== 'boolean' && right.kind !== 'boolean')) return result;
  const tests = [testOf(left), testOf(right)];
  const test: Test | undefined = isAnd
    ? { relation: 'and', tests }
    : negate({ relation: 'and', tests: tests.map(negate) });
  // `unknown && false` is falsy either way, and only its use as a condition matters here.
  if (result.kind === 'boolean' || (right.kind === 'boolean' && left.kind !== 'number')) {
    const decided = truthOf(m, right) === !isAnd ? !isAnd : truthOf(m, result);
    return result.kind === 'boolean' || isAnd ? boolean(decided, test) : result;
  }
  return result;
}

export function evaluateConditional(m: Machine, { condition, whenTrue, whenFalse }: TS.ConditionalExpression): Value {
  return branch(
    m,
    evaluate(m, condition),
    () => evaluate(m, whenTrue),
    () => evaluate(m, whenFalse),
  );
}

function alwaysThrows(ts: typeof TS, node: TS.Statement | undefined): boolean {
  if (!node) return false;
  if (ts.isBlock(node)) return alwaysThrows(ts, node.statements.at(-1));
  const call = ts.isExpressionStatement(node) ? unwrap(ts, node.expression) : undefined;
  return (
    ts.isThrowStatement(node) ||
    (call !== undefined &&
      ts.isCallExpression(call) &&
      /^(fail|throw\w*|panic)$/.test(calleeName(ts, call.expression) ?? ''))
  );
}

/** Notes a check that throws unless `condition` has this outcome. `since` is where its evaluation began. */
export function noteCheck(m: Machine, condition: Value | undefined, outcome: boolean, since: number | undefined): void {
  const test = condition && testOf(condition);
  m.checks.require(test, outcome);
  m.recorder?.parameters.checked(test, since);
}

/** `if (ok) return ...; throw ...` checks as `if (!ok) throw ...` does. */
function isFollowedByThrow(ts: typeof TS, node: TS.IfStatement): boolean {
  const siblings = ts.isBlock(node.parent) ? node.parent.statements : undefined;
  return siblings?.at(-2) === node && alwaysThrows(ts, siblings.at(-1));
}

export function executeIf(m: Machine, node: TS.IfStatement): void {
  const { expression, thenStatement, elseStatement } = node;
  const since = m.recorder?.parameters.position;
  const condition = evaluate(m, expression);
  const throwsIfTrue = alwaysThrows(m.ts, thenStatement);
  if (throwsIfTrue || (elseStatement ? alwaysThrows(m.ts, elseStatement) : isFollowedByThrow(m.ts, node))) {
    noteCheck(m, condition, !throwsIfTrue, since);
    if (truthOf(m, condition) === throwsIfTrue) reportFailedCheck(m, expression);
  }
  const before = m.recorder?.parameters.assertions ?? 0;
  branch(
    m,
    condition,
    () => execute(m, thenStatement),
    () => elseStatement && execute(m, elseStatement),
  );
  m.recorder?.parameters.guarded(expression, before);
}

export function executeSwitch(m: Machine, node: TS.SwitchStatement): void {
  const { ts } = m;
  const since = m.recorder?.parameters.position;
  const subject = evaluate(m, node.expression);
  const { clauses } = node.caseBlock;
  const fallback = clauses.findIndex(ts.isDefaultClause);
  if (alwaysThrows(ts, clauses[fallback]?.statements.at(-1))) noteCheck(m, undefined, true, since);

  const starts: { index: number; test?: Test }[] = [];
  const matched = clauses.some((clause, index) => {
    if (!ts.isCaseClause(clause)) return false;
    const matches = compare(m, '===', subject, evaluate(m, clause.expression));
    if (truthOf(m, matches) !== false) starts.push({ index, test: testOf(matches) });
    return truthOf(m, matches) === true;
  });
  if (!matched) starts.push({ index: fallback < 0 ? clauses.length : fallback });
  if (!m.live) return;

  const exit = new Target(m);
  m.frame.jumps.push({ node, exit });
  const arms = starts.map(({ index, test }) => (): void => {
    assume(m, test, true);
    for (let at = index; at < clauses.length && m.live; at++) executeAll(m, clauses[at]!.statements);
  });
  if (arms.length === 1) arms[0]!();
  else choose(m, subject, arms);
  m.frame.jumps.pop();
  exit.arrive();
}

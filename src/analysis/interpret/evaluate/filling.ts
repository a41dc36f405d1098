// A list or a model is often declared empty, and filled in by the statements that follow.
import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import { taintFromNowOn } from '../effects/later-uses.js';
import { taint, taintByUses } from '../effects/taint.js';
import type { Machine } from '../machine.js';
import { type Binding, mentionsWithin } from '../../syntax/file-index.js';
import { assignmentTo, contains, containerOf, isAccess } from '../../syntax/nodes.js';
import { isMutable } from '../../domain/state/escape.js';
import { present } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';
import { evaluate } from './expressions.js';
import { execute } from './statements.js';
import { overlayVariable } from './variables.js';

function startsWithUse(ts: typeof TS, node: TS.Node, uses: readonly TS.Node[]): boolean {
  if (uses.includes(node)) return true;
  if (ts.isBinaryExpression(node)) return isAccess(ts, node.left) && startsWithUse(ts, node.left.expression, uses);
  const hasStart = isAccess(ts, node) || ts.isCallExpression(node) || ts.isExpressionStatement(node);
  return hasStart && startsWithUse(ts, node.expression, uses);
}

function hasUse(code: TS.Node, uses: readonly TS.Node[]): boolean {
  return uses.some((use) => contains(code, use) && use.getSourceFile() === code.getSourceFile());
}

/** Whether some code names a function or class that uses the value. */
function callsUser(m: Machine, code: TS.Node, uses: readonly TS.Node[]): boolean {
  return mentionsWithin(m.frame.index, code).some(({ binding, use }) => {
    const origin = binding && use !== 'declared' ? m.project.origins.of(binding) : undefined;
    const run = origin?.kind === 'function' ? origin.code[0] : origin?.kind === 'class' ? origin.node : undefined;
    return run !== undefined && hasUse(run, uses);
  });
}

function looksAt(m: Machine, { declarationList }: TS.VariableStatement, uses: readonly TS.Node[]): boolean {
  return declarationList.declarations.some(
    (one) => !m.ts.isFunctionLike(one.initializer) && (hasUse(one, uses) || callsUser(m, one, uses)),
  );
}

function logsText(ts: typeof TS, statement: TS.Statement): boolean {
  const call = ts.isExpressionStatement(statement) ? statement.expression : statement;
  return (
    ts.isCallExpression(call) && call.getText().startsWith('console.') && call.arguments.every(ts.isStringLiteralLike)
  );
}

/** The statements right after `write` that go on to fill its value in: `model.add(...)`, or a loop that pushes. */
function fillingStatements(m: Machine, write: TS.Node, uses: readonly TS.Node[]): TS.Statement[] {
  const { ts } = m;
  const first = ts.findAncestor(write, (node) => ts.isStatement(node) || ts.isFunctionLike(node));
  const siblings: readonly TS.Statement[] =
    first && (ts.isBlock(first.parent) || ts.isSourceFile(first.parent)) ? first.parent.statements : [];
  const filling: TS.Statement[] = [];
  let between = first && ts.isVariableStatement(first) ? [first] : [];
  for (const statement of siblings.slice(siblings.indexOf(first as TS.Statement) + 1)) {
    if (ts.isVariableStatement(statement)) between.push(statement);
    if (ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement) || logsText(ts, statement)) continue;
    const fills = ts.isIterationStatement(statement, false)
      ? uses.some((use) => contains(statement, use))
      : startsWithUse(ts, statement, uses);
    // Such code would be analysed with the full value, though it meets a half-filled one.
    if (!fills || callsUser(m, statement, uses) || between.some((declaration) => looksAt(m, declaration, uses))) break;
    filling.push(statement);
    between = [];
  }
  return filling;
}

/** Leaves out the functions that they make, which may run at any time. */
function isPartOf(ts: typeof TS, statements: readonly TS.Statement[], use: TS.Node): boolean {
  return statements.some(
    (statement) => contains(statement, use) && containerOf(ts, use) === containerOf(ts, statement),
  );
}

/**
 * One loop may fill two lists, and is run once for each. Each run gets its own copy of the other list, as it was
 * before the loop.
 */
function copyOthersFilled(m: Machine, write: TS.Node, filling: readonly TS.Statement[]): void {
  const mentions = filling.flatMap((statement) => mentionsWithin(m.frame.index, statement));
  const others = new Set<Binding>(mentions.flatMap(({ binding }) => binding ?? []));
  if (others.size > BUDGETS.fillingNames) return;
  for (const other of others) {
    const { name, references, writes } = other;
    const initializer = m.ts.isVariableDeclaration(name.parent) ? name.parent.initializer : undefined;
    if (!initializer || writes.length > 0 || name === write || m.overlay?.has(other)) continue;
    if (!fillingStatements(m, name, references).some((statement) => filling.includes(statement))) continue;
    const value = evaluate(m, initializer);
    if (!('cell' in value) || !isMutable(value)) continue;
    overlayVariable(m, other, value, Infinity);
    for (const use of references) if (!isPartOf(m.ts, filling, use)) taintFromNowOn(m, value, use);
  }
}

/** Gives the expressions that turned out to be `value`. `a.list` need not be, though it is a use of that name. */
function runFilling(m: Machine, value: Value, write: TS.Node, filling: readonly TS.Statement[]): Set<TS.Node> {
  const met = new Set<TS.Node>();
  copyOthersFilled(m, write, filling);
  m.watcher = { saw: (node, seen) => void (present(seen) === value && met.add(node)), bound() {} };
  m.inScope(m.newScope(write, m.scope), () => filling.forEach((statement) => execute(m, statement)));
  m.watcher = undefined;
  return met;
}

/** Runs what fills a new value in, then gives up what its other uses could change. */
export function complete(m: Machine, value: Value, write: TS.Node, uses: readonly TS.Node[]): void {
  const { ts } = m;
  const isCode = value.kind === 'closure' || value.kind === 'class';
  if (isCode ? value.scope.detached : !isMutable(value) || value.kind === 'unknown') return;
  const filling = 'cell' in value ? fillingStatements(m, write, uses) : [];
  const met = filling.length > 0 ? runFilling(m, value, write, filling) : undefined;
  // It may have been put in another variable on the way.
  m.runUnknownCode();
  taintByUses(m, value, met ? uses.filter((use) => !met.has(use) || !isPartOf(ts, filling, use)) : uses);
  // An assignment gives its value too: `const list = (this.list = [])`.
  const assignment = ts.isBinaryExpression(write) ? write : assignmentTo(ts, write);
  if (assignment) taint(m, value, assignment);
}

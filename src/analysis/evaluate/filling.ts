// A list or a model is often declared empty, and filled in by the statements that follow.
import type TS from 'typescript';
import { taint } from '../effects/taint.js';
import type { Machine } from '../machine.js';
import { type Binding, mentionsWithin } from '../program/file-index.js';
import { contains, containerOf, isAccess, isWriteTarget } from '../program/syntax.js';
import { isMutable } from '../state/escape.js';
import type { Value } from '../values/value.js';
import { evaluate } from './expressions.js';
import { execute } from './statements.js';
import { overlayVariable } from './variables.js';

function startsWithUse(ts: typeof TS, node: TS.Node, uses: readonly TS.Node[]): boolean {
  if (uses.includes(node)) return true;
  if (ts.isBinaryExpression(node)) return isAccess(ts, node.left) && startsWithUse(ts, node.left.expression, uses);
  const hasStart = isAccess(ts, node) || ts.isCallExpression(node) || ts.isExpressionStatement(node);
  return hasStart && startsWithUse(ts, node.expression, uses);
}

/** Whether a declaration looks at the value, itself or by a function that it calls. It would see it half filled. */
function looksAt(m: Machine, statement: TS.VariableStatement, uses: readonly TS.Node[]): boolean {
  const hasUse = (code: TS.Node): boolean =>
    code.getSourceFile() === statement.getSourceFile() && uses.some((use) => contains(code, use));
  const runs = statement.declarationList.declarations.filter(({ initializer }) => !m.ts.isFunctionLike(initializer));
  const called = runs
    .flatMap((declaration) => mentionsWithin(m.frame.index, declaration))
    .flatMap(({ binding, use }) => (binding && use !== 'declared' ? m.project.origins.of(binding) : []))
    .flatMap((origin) => (origin.kind === 'function' ? origin.code : origin.kind === 'class' ? origin.node : []));
  return runs.some(hasUse) || called.some(hasUse);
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
    if (ts.isVariableStatement(statement) || ts.isFunctionDeclaration(statement)) continue;
    const fills = ts.isIterationStatement(statement, false)
      ? uses.some((use) => contains(statement, use))
      : startsWithUse(ts, statement, uses);
    if (!fills || between.some((declaration) => looksAt(m, declaration, uses))) break;
    filling.push(statement);
    between = [];
  }
  return filling;
}

/** Gives up what the uses of a value could change, but for those that the statements in `run` make. */
function taintByOtherUses(m: Machine, value: Value, uses: readonly TS.Node[], run: readonly TS.Statement[]): void {
  const { ts } = m;
  for (const use of uses) {
    const statement = run.find((one) => contains(one, use));
    const isRun = statement !== undefined && containerOf(ts, use) === containerOf(ts, statement);
    if (!isRun && !isWriteTarget(ts, use)) taint(m, value, use);
  }
}

/**
 * One loop may fill two lists, and is run once for each. Each run gets its own copy of the other list, as it was
 * before the loop.
 */
function copyOthersFilled(m: Machine, write: TS.Node, filling: readonly TS.Statement[]): void {
  const mentions = filling.flatMap((statement) => mentionsWithin(m.frame.index, statement));
  const others = new Set<Binding>(mentions.flatMap(({ binding }) => binding ?? []));
  for (const other of others) {
    const { name, references, writes } = other;
    const initializer = m.ts.isVariableDeclaration(name.parent) ? name.parent.initializer : undefined;
    if (!initializer || writes.length > 0 || name === write || m.overlay?.has(other)) continue;
    if (!fillingStatements(m, name, references).some((statement) => filling.includes(statement))) continue;
    const value = evaluate(m, initializer);
    if (!('cell' in value) || !isMutable(value)) continue;
    overlayVariable(m, other, value, Infinity);
    taintByOtherUses(m, value, references, filling);
  }
}

/** Runs what fills a new value in, then gives up what its other uses could change. */
export function complete(m: Machine, value: Value, write: TS.Node, uses: readonly TS.Node[]): void {
  const isCode = value.kind === 'closure' || value.kind === 'class';
  if (isCode ? value.scope.detached : !isMutable(value) || value.kind === 'unknown') return;
  const filling = 'cell' in value ? fillingStatements(m, write, uses) : [];
  copyOthersFilled(m, write, filling);
  m.inScope(m.newScope(write, m.scope), () => filling.forEach((statement) => execute(m, statement)));
  // They may have put the value in another variable.
  if (filling.length > 0) m.runUnknownCode();
  taintByOtherUses(m, value, uses, filling);
}

import type TS from 'typescript';
import { forgetEffects } from '../effects/exposure.js';
import type { JumpTargets, Machine } from '../machine.js';
import { hasModifier } from '../program/syntax.js';
import { escape } from '../state/escape.js';
import { joining } from '../state/join.js';
import { fork, Target } from '../state/paths.js';
import { isFact } from '../state/size-facts.js';
import type { Write } from '../state/store.js';
import { UNDEFINED, unknown } from '../values/make.js';
import type { Value } from '../values/value.js';
import { executeIf, executeSwitch } from './branches.js';
import { evaluateDeclaration } from './classes.js';
import { evaluate } from './expressions.js';
import { executeForEach, executeLoop } from './loops.js';
import { declare } from './patterns.js';
import { annotationOf, applyType } from './typed.js';
import { declareName } from './variables.js';

export function executeDeclarations(m: Machine, list: TS.VariableDeclarationList): void {
  for (const declaration of list.declarations) {
    const { name, initializer } = declaration;
    // `var x;` changes nothing.
    if (!initializer && !(list.flags & m.ts.NodeFlags.BlockScoped)) continue;
    const value = initializer ? evaluate(m, initializer) : UNDEFINED;
    const type = declaration.type ?? (value.kind === 'tensor' ? annotationOf(m.ts, declaration) : undefined);
    if (m.live) declare(m, name, type ? applyType(m, value, type, 'annotation') : value);
  }
}

function executeJump(m: Machine, node: TS.BreakOrContinueStatement): void {
  const { ts } = m;
  const { label } = node;
  const isContinue = ts.isContinueStatement(node);
  const hasLabel = (statement: TS.Node): boolean =>
    ts.isLabeledStatement(statement) && statement.label.text === label!.text;
  const matches = ({ node: statement, next }: JumpTargets): boolean => {
    if (!label) return isContinue ? next !== undefined : !ts.isLabeledStatement(statement);
    return hasLabel(isContinue ? statement.parent : statement);
  };
  const targets = m.frame.jumps.findLast(matches);
  (isContinue ? targets?.next : targets?.exit)?.jump();
  m.live = false;
}

function executeLabelled(m: Machine, node: TS.LabeledStatement): void {
  const exit = new Target(m);
  m.frame.jumps.push({ node, exit });
  execute(m, node.statement);
  m.frame.jumps.pop();
  exit.arrive();
}

/** The `try` may have stopped anywhere: each cell holds any of the values it was given, and no fact is kept. */
function enterCatch(m: Machine, writes: readonly Write[], since: number): void {
  joining(m, (sides) => {
    for (const { cell, content } of writes) {
      if (!isFact(cell) && !m.store.bornSince(cell, since))
        m.store.write(cell, cell.kind.join(sides, cell.content, content));
    }
  });
}

function executeTryCatch(m: Machine, tryBlock: TS.Block, { variableDeclaration, block }: TS.CatchClause): void {
  const { store } = m;
  const outer = store.journal;
  const writes: Write[] = [];
  const since = store.mark().time;
  const attempt = (): void => {
    store.journal = writes;
    // Unlike the `catch`, the `try` runs for certain.
    m.undecided--;
    execute(m, tryBlock);
    m.undecided++;
    store.journal = outer;
    for (const write of writes) outer?.push(write);
  };
  const recover = (): void => {
    enterCatch(m, writes, since);
    if (variableDeclaration) declare(m, variableDeclaration.name, unknown('it was thrown'));
    execute(m, block);
  };
  fork(m, [attempt, recover]);
}

function executeTry(m: Machine, { tryBlock, catchClause, finallyBlock }: TS.TryStatement): void {
  const mark = m.store.mark();
  // A path that returns from the `try` skips the `finally` here, so its effects are given up beforehand.
  if (finallyBlock && /\b(return|break|continue)\b/.test(tryBlock.getText())) forgetEffects(m, finallyBlock);
  if (catchClause) executeTryCatch(m, tryBlock, catchClause);
  else execute(m, tryBlock);
  if (!finallyBlock) return;
  const completes = m.live;
  if (!completes) {
    m.store.rollback(mark);
    m.live = true;
    forgetEffects(m, tryBlock);
  }
  execute(m, finallyBlock);
  m.live &&= completes;
}

function evaluateOptional(m: Machine, node: TS.Expression | undefined): Value {
  return node ? evaluate(m, node) : UNDEFINED;
}

export function execute(m: Machine, node: TS.Statement): void {
  const { ts } = m;
  const { SyntaxKind: Kind } = ts;
  if (!m.live) return;
  switch (node.kind) {
    case Kind.ExpressionStatement:
    case Kind.ExportAssignment:
      return void evaluate(m, (node as TS.ExpressionStatement).expression);
    case Kind.VariableStatement:
      return hasModifier(ts, node, Kind.DeclareKeyword)
        ? undefined
        : executeDeclarations(m, (node as TS.VariableStatement).declarationList);
    case Kind.Block:
    case Kind.ModuleBlock:
      return executeAll(m, (node as TS.Block).statements);
    case Kind.IfStatement:
      return executeIf(m, node as TS.IfStatement);
    case Kind.ReturnStatement: {
      const value = evaluateOptional(m, (node as TS.ReturnStatement).expression);
      m.frame.exit?.jump(value);
      return void (m.live = false);
    }
    case Kind.ThrowStatement:
      escape(m, evaluate(m, (node as TS.ThrowStatement).expression));
      return void (m.live = false);
    case Kind.ForStatement:
    case Kind.WhileStatement:
    case Kind.DoStatement:
      return executeLoop(m, node as TS.ForStatement);
    case Kind.ForOfStatement:
    case Kind.ForInStatement:
      return executeForEach(m, node as TS.ForOfStatement);
    case Kind.BreakStatement:
    case Kind.ContinueStatement:
      return executeJump(m, node as TS.BreakStatement);
    case Kind.SwitchStatement:
      return executeSwitch(m, node as TS.SwitchStatement);
    case Kind.TryStatement:
      return executeTry(m, node as TS.TryStatement);
    case Kind.LabeledStatement:
      return executeLabelled(m, node as TS.LabeledStatement);
    case Kind.ClassDeclaration:
    case Kind.EnumDeclaration: {
      const { name } = node as TS.ClassDeclaration;
      return name && !hasModifier(ts, node, Kind.DeclareKeyword)
        ? declareName(m, name, evaluateDeclaration(m, node))
        : undefined;
    }
    case Kind.ModuleDeclaration: {
      const { body } = node as TS.ModuleDeclaration;
      return body && ts.isModuleBlock(body) ? execute(m, body) : undefined;
    }
    case Kind.WithStatement:
      return forgetEffects(m, node);
  }
}

export function executeAll(m: Machine, statements: readonly TS.Statement[]): void {
  for (let index = 0; index < statements.length && m.live; index++) execute(m, statements[index]!);
}

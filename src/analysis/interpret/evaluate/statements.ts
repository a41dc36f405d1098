import type TS from 'typescript';
import type { JumpTargets, Machine } from '../machine.js';
import { memoised } from '../../memo.js';
import { byKind } from '../../syntax/fast-api.js';
import { isIdle } from '../policy.js';
import { skip, skipEffects } from '../sharing/captures.js';
import { hasModifier, mayJump, namesIn } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import { joining } from '../../domain/state/join.js';
import { fork, presuming, Target } from '../../domain/state/paths.js';
import { isFact } from '../../domain/state/size-facts.js';
import type { Write } from '../../domain/state/store.js';
import { UNDEFINED, unknown } from '../../domain/values/make.js';
import { executeIf, executeSwitch } from './branches.js';
import { evaluateDeclaration } from './classes.js';
import { evaluate } from './expressions.js';
import { executeForEach, executeLoop } from './loops.js';
import { declare } from './patterns.js';
import { applyDeclaredType } from './typed.js';
import { declareName, persist } from './variables.js';

export function executeDeclarations(m: Machine, list: TS.VariableDeclarationList): void {
  for (const declaration of list.declarations) {
    const { name, initializer } = declaration;
    // `var x;` changes nothing.
    if (!initializer && !(list.flags & m.ts.NodeFlags.BlockScoped)) continue;
    const value = initializer ? evaluate(m, initializer) : UNDEFINED;
    if (!m.live) return;
    declare(m, name, applyDeclaredType(m, value, declaration));
    m.lifetimes?.declared(declaration, value);
    if (m.project.pages.all.length > 0 || m.sharing.hasMetPersistent)
      for (const each of namesIn(m.ts, name)) persist(m, each);
  }
}

/** Runs the `finally` blocks between here and the target of jumps at `depth`. */
function finalise(m: Machine, depth: number = -1): void {
  const { frame } = m;
  const { finalisers = [] } = frame;
  for (let index = finalisers.length - 1; index >= 0 && finalisers[index]!.depth > depth; index--) {
    const { block, scope, depth: outside } = finalisers[index]!;
    const inner = frame.jumps.splice(outside);
    frame.finalisers = finalisers.slice(0, index);
    m.inScope(scope, () => (m.budget.isExhausted && !mayJump(block, m.ts) ? skip(m, block) : execute(m, block)));
    frame.jumps.push(...inner);
  }
  frame.finalisers = finalisers;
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
  if (targets) finalise(m, m.frame.jumps.indexOf(targets));
  (isContinue ? targets?.next : targets?.exit)?.jump(UNDEFINED, node);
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
function enterCatch(m: Machine, writes: readonly Write[]): void {
  joining(m, (sides) => {
    for (const { cell, content } of writes) {
      if (!isFact(cell) && cell.content !== content) m.store.write(cell, cell.kind.join(sides, cell.content, content));
    }
  });
}

function executeTryCatch(m: Machine, tryBlock: TS.Block, { variableDeclaration, block }: TS.CatchClause): void {
  const { store } = m;
  const outer = store.journal;
  const writes: Write[] = [];
  const attempt = (): void => {
    store.journal = writes;
    // Unlike the `catch`, the `try` runs for certain.
    presuming(m, () => execute(m, tryBlock));
    store.journal = outer;
    for (const write of writes) outer?.push(write);
  };
  const recover = (): void => {
    enterCatch(m, writes);
    if (variableDeclaration) declare(m, variableDeclaration.name, unknown('it was thrown'));
    execute(m, block);
  };
  fork(m, [attempt, recover]);
}

function executeTry(m: Machine, { tryBlock, catchClause, finallyBlock }: TS.TryStatement): void {
  const mark = m.store.mark();
  const { frame, scope } = m;
  const { finalisers = [] } = frame;
  if (finallyBlock) frame.finalisers = [...finalisers, { block: finallyBlock, scope, depth: frame.jumps.length }];
  if (catchClause) executeTryCatch(m, tryBlock, catchClause);
  else execute(m, tryBlock);
  frame.finalisers = finalisers;
  if (!finallyBlock) return;
  const completes = m.live;
  if (!completes) {
    m.store.rollback(mark);
    m.live = true;
    skipEffects(m, tryBlock);
  }
  execute(m, finallyBlock);
  m.live &&= completes;
}

function executeThrow(m: Machine, node: TS.ThrowStatement): void {
  // Wording an error is a lot of work, which matters only to a `catch`, or if there is a fault in it.
  if (m.store.journal || (m.frame.inRoot && !isIdle(m, node))) escape(m, evaluate(m, node.expression));
  if (m.live && !m.sharing.isAhead) m.probe?.exposed();
  m.live = false;
}

function executeNamed(m: Machine, node: TS.ClassDeclaration | TS.EnumDeclaration): void {
  if (node.name && !hasModifier(m.ts, node, m.ts.SyntaxKind.DeclareKeyword))
    declareName(m, node.name, evaluateDeclaration(m, node));
}

const executeExpression = (m: Machine, { expression }: TS.ExpressionStatement): void => void evaluate(m, expression);

function executeBlock(m: Machine, block: TS.Block): void {
  executeAll(m, block.statements);
  m.lifetimes?.leftBlock(block);
}

type Executor = (m: Machine, node: never) => void;

export const executorsFor = memoised((ts: typeof TS) =>
  byKind<Executor>(ts, {
    ExpressionStatement: executeExpression,
    ExportAssignment: executeExpression,
    VariableStatement(m, node: TS.VariableStatement) {
      if (!hasModifier(ts, node, ts.SyntaxKind.DeclareKeyword)) executeDeclarations(m, node.declarationList);
    },
    Block: executeBlock,
    ModuleBlock: executeBlock,
    IfStatement: executeIf,
    ReturnStatement(m, node: TS.ReturnStatement) {
      const value = node.expression ? evaluate(m, node.expression) : UNDEFINED;
      finalise(m);
      m.frame.exit?.jump(value, node);
      m.live = false;
    },
    ThrowStatement: executeThrow,
    ForStatement: executeLoop,
    WhileStatement: executeLoop,
    DoStatement: executeLoop,
    ForOfStatement: executeForEach,
    ForInStatement: executeForEach,
    BreakStatement: executeJump,
    ContinueStatement: executeJump,
    SwitchStatement: executeSwitch,
    TryStatement: executeTry,
    LabeledStatement: executeLabelled,
    ClassDeclaration: executeNamed,
    EnumDeclaration: executeNamed,
    ModuleDeclaration: (m, { body }: TS.ModuleDeclaration) =>
      body && ts.isModuleBlock(body) && executeBlock(m, body as never),
    WithStatement: skipEffects,
  }),
);

export function execute(m: Machine, node: TS.Statement): void {
  const { hasOpaquePart } = m.guards;
  if (m.live) m.executors[node.kind]?.(m, node as never);
  m.guards.hasOpaquePart = hasOpaquePart;
}

export function executeAll(m: Machine, statements: readonly TS.Statement[]): void {
  for (let index = 0; index < statements.length && m.live; index++) execute(m, statements[index]!);
}

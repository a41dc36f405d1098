import type TS from 'typescript';
import { add, ceil, divide, floor, same, type Size, subtract } from '../../../shape/index.js';
import type { JumpTargets, Machine } from '../machine.js';
import { contains, unwrap } from '../../syntax/nodes.js';
import type { Binding } from '../../syntax/file-index.js';
import { VARIABLE } from '../../domain/state/join.js';
import { Target } from '../../domain/state/paths.js';
import { isIdle, isPastLastOp, mayBuildData, shouldUnroll } from '../policy.js';
import { skip, skipEffects } from '../sharing/captures.js';
import { type Idleness, looping, repeat, widen } from './repetition.js';
import { currentItem, itemInside, lengthOf, someItems, stateOf } from '../../domain/values/arrays.js';
import { awaited, number, present, SOME_STRING, string } from '../../domain/values/make.js';
import { constantOf, sizeOf } from '../../domain/values/numbers.js';
import { ownFields } from '../../domain/values/objects.js';
import { truthOf } from '../../domain/values/truth.js';
import type { ArrayState, Value } from '../../contract/value.js';
import { branch } from './branches.js';
import { evaluate } from './expressions.js';
import { suspend } from '../sharing/deferral.js';
import { iterate } from './iteration.js';
import { assign, declare } from './patterns.js';
import { listsIndexedBy, type Progress, runBlock, type Stack } from './stacks.js';
import { execute, executeDeclarations } from './statements.js';
import { findVariable } from './variables.js';

type Loop = TS.ForStatement | TS.WhileStatement | TS.DoStatement;

function idlenessOf(m: Machine, loop: TS.IterationStatement): Idleness | undefined {
  return isIdle(m, loop) ? { buildsData: mayBuildData(m, loop), skip: () => skip(m, loop) } : undefined;
}

function withExit(m: Machine, node: TS.IterationStatement, run: (targets: JumpTargets) => void): void {
  const targets: JumpTargets = { node, exit: new Target(m) };
  m.frame.jumps.push(targets);
  const { isGuarded } = m.guards;
  run(targets);
  m.frame.jumps.pop();
  targets.exit.arrive();
  m.guards.isGuarded = isGuarded;
}

/** Each iteration has its own scope, so that a closure made in it keeps that iteration's variables. */
function runIteration(m: Machine, targets: JumpTargets, bind?: () => void): void {
  if (m.lifetimes) m.lifetimes.inIteration(targets, () => runLoopBody(m, targets, bind));
  else runLoopBody(m, targets, bind);
}

function runLoopBody(m: Machine, targets: JumpTargets, bind?: () => void): void {
  const { statement } = targets.node as TS.IterationStatement;
  if (!m.live) return;
  m.budget.spend(1);
  const next = (targets.next = new Target(m));
  m.inScope(m.newScope(targets.node, m.scope), () => {
    bind?.();
    execute(m, statement);
  });
  next.arrive();
}

/** Evaluates an expression for its value alone, and undoes its effects. */
function peek(m: Machine, node: TS.Expression): Value {
  const mark = m.store.mark();
  const { live } = m;
  const value = evaluate(m, node);
  m.store.rollback(mark);
  m.live = live;
  return value;
}

interface Counter {
  /** The iterations that are left. */
  remaining(): Size | undefined;
  readonly bound: TS.Expression;
  /** Its variable, if that goes up by one. */
  readonly index: Binding | undefined;
}

function isInvariant(m: Machine, node: TS.Expression, loop: Loop): boolean {
  const writes = m.frame.index.bindings.get(node)?.writes;
  return m.ts.isNumericLiteral(node) || writes?.every((write) => !contains(loop, write)) === true;
}

/** Recognises `for (...; i < n; i += step)` and its kin, where only the last part writes `i`. */
function findCounter(m: Machine, node: Loop): Counter | undefined {
  const { ts } = m;
  if (!ts.isForStatement(node) || !node.condition || !node.incrementor) return undefined;
  const { condition, incrementor } = node;
  if (!ts.isBinaryExpression(condition)) return undefined;
  const { left } = condition;
  const isOffset =
    ts.isBinaryExpression(left) &&
    left.operatorToken.kind === ts.SyntaxKind.PlusToken &&
    isInvariant(m, left.right, node);
  const variable = isOffset ? left.left : left;
  const comparison = ts.tokenToString(condition.operatorToken.kind)!;
  const writes = m.frame.index.bindings
    .get(variable)
    ?.writes.filter((write) => contains(incrementor, write) || contains(node.statement, write));
  const update = writes?.length === 1 && contains(incrementor, writes[0]!) ? writes[0]!.parent : undefined;
  if (!update || !/^[<>]=?$/.test(comparison)) return undefined;
  const token = ts.isBinaryExpression(update)
    ? update.operatorToken.kind
    : (update as TS.PostfixUnaryExpression).operator;
  const rises = comparison.startsWith('<');
  if (!(rises ? ['++', '+='] : ['--', '-=']).includes(ts.tokenToString(token) ?? '')) return undefined;

  const sizeAt = (expression: TS.Expression): Size | undefined => sizeOf(m, peek(m, expression));
  const remaining = (): Size | undefined => {
    const [from, to, step] = [
      sizeAt(condition.left),
      sizeAt(condition.right),
      ts.isBinaryExpression(update) ? sizeAt(update.right) : 1,
    ];
    // A step such as 0.1 adds up with rounding errors, which change the count.
    if (
      from === undefined ||
      to === undefined ||
      step === undefined ||
      (typeof step === 'number' && !(step > 0 && Number.isInteger(step * 1024)))
    )
      return undefined;
    const distance = rises ? subtract(to, from) : subtract(from, to);
    const isInclusive = comparison.endsWith('=');
    // A bound of unknown value is taken to be whole, as loop bounds are.
    if (step === 1 && typeof distance !== 'number') return isInclusive ? add(distance, 1) : distance;
    const count = isInclusive ? add(floor(divide(distance, step)), 1) : ceil(divide(distance, step));
    return typeof count !== 'number' ? count : Number.isFinite(count) ? Math.max(count, 0) : undefined;
  };
  const isIndex = rises && !ts.isBinaryExpression(update);
  return { remaining, bound: condition.right, index: isIndex ? m.frame.index.bindings.get(variable) : undefined };
}

/** Each iteration has its own copy of a `let` in the loop's head, which is the one that its closures see. */
function copyLoopVariables(m: Machine, node: Loop): void {
  for (const binding of m.frame.index.blocks.get(node)?.values() ?? []) {
    const value = binding.writes.some((write) => contains(node.statement, write))
      ? undefined
      : findVariable(m, m.scope, binding)?.content;
    if (value) m.scope.variables.set(binding, m.store.cell(VARIABLE, value));
  }
}

function stackOf(m: Machine, node: Loop, index: Binding | undefined): Required<Stack> | undefined {
  const counter = index && findVariable(m, m.scope, index);
  return counter && { counter, lists: () => listsIndexedBy(m, index, node.statement) };
}

export function executeLoop(m: Machine, node: Loop): void {
  const { ts } = m;
  if (isPastLastOp(m, node)) return skip(m, node);
  const isFor = ts.isForStatement(node);
  const condition = isFor ? node.condition : node.expression;
  if (isFor && node.initializer) {
    if (ts.isVariableDeclarationList(node.initializer)) executeDeclarations(m, node.initializer);
    else evaluate(m, node.initializer);
  }
  if (!m.live) return;

  withExit(m, node, (targets) =>
    looping(m, () => {
      const leaveIfDone = (): void =>
        void (
          condition &&
          branch(
            m,
            evaluate(m, condition),
            () => {},
            () => targets.exit.jump(),
          )
        );
      const pass = (): void => {
        runIteration(m, targets, () => copyLoopVariables(m, node));
        if (isFor && node.incrementor) evaluate(m, node.incrementor);
      };
      const counter = findCounter(m, node);
      const total = counter?.remaining();
      const start = m.budget.steps;
      if (ts.isDoStatement(node)) pass();
      const stack = stackOf(m, node, counter?.index);
      let progress: Progress;
      for (let done = 0; m.live; done++) {
        const truth = condition ? truthOf(m, peek(m, condition)) : true;
        const hasLeftBefore = done >= 2 && targets.exit.reached && total === undefined;
        const goesOn = (): boolean => !!progress || shouldUnroll(m, done, total, m.budget.steps - start);
        if (truth === undefined || (truth && (hasLeftBefore || !goesOn()))) break;
        leaveIfDone();
        const index = stack && constantOf(m, stack.counter.content);
        const left = typeof total === 'number' ? total - done - 1 : undefined;
        progress = runBlock(m, stack, { index, done, left }, pass);
        if (progress === 'settled') m.store.write(stack!.counter, number(index! + left! + 1));
      }
      if (!m.live) return;

      const count = counter?.remaining();
      const boundNow = (): Size | undefined => sizeOf(m, peek(m, counter!.bound));
      const bound = count === undefined ? undefined : boundNow();
      let countHolds = true;
      widen(m, {
        count,
        countHolds: () => countHolds,
        skipEffects: () => skipEffects(m, node),
        idleness: () => idlenessOf(m, node),
        iterate() {
          if (count === undefined) leaveIfDone();
          pass();
          if (bound !== undefined && m.live) countHolds &&= same(boundNow() ?? NaN, m.facts.resolve(bound));
        },
      });
    }),
  );
}

function keysOf(m: Machine, value: Value): ArrayState {
  const fields = value.kind === 'object' && !value.isMap ? ownFields(m, value) : undefined;
  const isCertain = fields && [...fields.values()].every((field) => field.kind !== 'optional');
  if (isCertain) return { items: [...fields.keys()].map((name) => string(name)) };
  return {
    ...someItems('it is a key', value.kind === 'array' && !value.hasHoles ? lengthOf(stateOf(m, value)) : undefined),
    element: SOME_STRING,
  };
}

export function executeForEach(m: Machine, node: TS.ForOfStatement | TS.ForInStatement): void {
  const { ts } = m;
  if (isPastLastOp(m, node)) return skip(m, node);
  const { initializer, expression } = node;
  const source = present(evaluate(m, expression));
  if (!m.live) return;
  const before = source.kind === 'array' && source.cell.content;
  const isAsync = ts.isForOfStatement(node) && node.awaitModifier !== undefined;
  const list = ts.isForOfStatement(node) ? iterate(m, source, unwrap(ts, expression)) : keysOf(m, source);

  withExit(m, node, (targets) => {
    const bind = (index: Size): void => {
      if (isAsync) suspend(m);
      const item = ts.isForOfStatement(node) ? currentItem(m, source, list, index) : itemInside(m, list, index);
      if (ts.isVariableDeclarationList(initializer))
        initializer.declarations.forEach(({ name }) => declare(m, name, isAsync ? awaited(item) : item));
      else assign(m, initializer, item);
    };
    const loop = {
      iterate: (index: Size) => runIteration(m, targets, () => bind(index)),
      skipEffects: () => skipEffects(m, node),
      idleness: () => idlenessOf(m, node),
    };
    const isOverItems = source.kind === 'array' && ts.isForOfStatement(node);
    repeat(m, lengthOf(list), loop, isOverItems ? { lists: () => [source] } : undefined);
  });
  // A list that grows while it is walked, as a queue does, has more iterations than were run.
  const hasChanged = source.kind === 'array' && source.cell.content !== before;
  if (hasChanged && m.live && !same(lengthOf(stateOf(m, source)), lengthOf(list))) skipEffects(m, node);
}

import type TS from 'typescript';
import { BUDGETS } from '../../budgets.js';
import { argumentList } from '../builtins/array-mutators.js';
import { exposeCall, forgetEffects, passOver } from '../effects/exposure.js';
import type { Frame, Machine } from '../machine.js';
import type { Arguments } from '../ops/run-op.js';
import { indexOf } from '../../syntax/binder.js';
import {
  calleeName,
  contains,
  hasBody,
  hasModifier,
  isContainer,
  isInlineCallback,
  outermost,
  runtimeParameters,
} from '../../syntax/nodes.js';
import { Target } from '../../domain/state/paths.js';
import { itemAt, makeArray } from '../../domain/values/arrays.js';
import { promise, UNDEFINED, unknown } from '../../domain/values/make.js';
import { hasKnownSize } from '../../domain/values/tensors.js';
import type { ClosureValue, Scope, Value } from '../../domain/values/value.js';
import { type Application, callUnknown } from './calls.js';
import { exposeToHeirs } from './declarations.js';
import { evaluate } from './expressions.js';
import { runGenerator } from './generators.js';
import { declare, withDefault } from './patterns.js';
import { execute, executeAll } from './statements.js';
import { symbolicParameter, typeDestructured } from './typed.js';
import { worthFollowing } from './worth-following.js';

/** Declares a function's parameters. Without arguments, as when it is analysed alone, they are symbolic. */
export function bindParameters(m: Machine, fn: TS.FunctionLikeDeclaration, given: Arguments | undefined): void {
  const parameters = runtimeParameters(m.ts, fn);
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index]!;
    if (!given) {
      const value = symbolicParameter(m, parameter);
      declare(m, parameter.name, value);
      const names = m.ts.isIdentifier(parameter.name)
        ? [[parameter, value] as const]
        : typeDestructured(m, parameter.name, parameter.type !== undefined);
      for (const [declaration, bound] of names) m.recorder?.parameters.track(declaration, bound);
    } else if (parameter.dotDotDotToken) {
      const aligned = !given.rest || index <= given.args.length;
      declare(
        m,
        parameter.name,
        aligned ? makeArray(m, argumentList(m, given, index), 'Array') : unknown('it is a rest parameter'),
      );
    } else {
      const value =
        given.args[index]?.value ?? (given.rest ? itemAt(m, given.rest, index - given.args.length) : UNDEFINED);
      declare(m, parameter.name, withDefault(m, value, parameter.initializer));
    }
  }
}

export function runBody(m: Machine, { body }: TS.FunctionLikeDeclaration): Value {
  const exit = (m.frame.exit = new Target(m));
  if (!m.ts.isBlock(body!)) return evaluate(m, body!);
  executeAll(m, body.statements);
  return exit.arrive();
}

/** Nothing is reported after an undecided early exit, so the rest of a call is run only for a result worth having. */
function runCalledBody(m: Machine, fn: TS.FunctionLikeDeclaration): Value {
  const { body } = fn;
  if (m.frame.inRoot || !m.ts.isBlock(body!)) return runBody(m, fn);
  const exit = (m.frame.exit = new Target(m));
  const { statements } = body;
  for (let index = 0; index < statements.length && m.live; index++) {
    if (exit.hasUnknown) {
      for (const statement of statements.slice(index)) passOver(m, statement);
      return exit.arrive(unknown('it comes from a call that may return early'));
    }
    execute(m, statements[index]!);
  }
  return exit.arrive();
}

/** A call that is handed a known size can fail, so it earns the budget that an op with one does. */
export function noteArguments(m: Machine, { args }: Arguments): void {
  const isShort = m.doubtful || m.overBudget || !m.hasTensors;
  if (isShort && args.some(({ value }) => hasKnownSize(m, value))) m.noteKnownSize();
}

export function canFollow(m: Machine, unit: TS.Node): boolean {
  // A callback written in place is part of its function, and running it once is linear work.
  if (m.exhausted && !(m.frame.inRoot && isInlineCallback(m.ts, unit))) return false;
  return (
    m.frames.length <= BUDGETS.callDepth && m.frames.filter((frame) => frame.unit === unit).length < BUDGETS.recursion
  );
}

export function inFrame<T>(m: Machine, unit: TS.Node, { site, args }: Application, run: (frame: Frame) => T): T {
  const caller = m.frame;
  const inRoot =
    caller.inRoot &&
    isInlineCallback(m.ts, unit) &&
    caller.unit.getSourceFile() === unit.getSourceFile() &&
    contains(caller.unit, unit);
  m.frame = {
    unit,
    index: indexOf(m.ts, unit.getSourceFile()),
    site,
    callerScope: m.scope,
    floating: undefined,
    exit: undefined,
    inRoot,
    doubtOnLeavingRoot: caller.inRoot ? m.doubt : caller.doubtOnLeavingRoot,
    jumps: [],
    args,
  };
  m.frames.push(m.frame);
  if (inRoot) m.recorder?.ranInPlace.add(unit);
  const result = run(m.frame);
  m.frames.pop();
  m.frame = caller;
  return result;
}

/** Whether its caller goes on without waiting for the promise that `site` gives. */
export function isFloating(ts: typeof TS, site: TS.Node): boolean {
  const { parent } = outermost(ts, site);

  if (ts.isPropertyAccessExpression(parent)) return isFloating(ts, parent.parent);
  return (
    ts.isExpressionStatement(parent) ||
    ts.isVariableDeclaration(parent) ||
    ts.isBinaryExpression(parent) ||
    ts.isVoidExpression(parent) ||
    (ts.isCallExpression(parent) && calleeName(ts, parent.expression) === 'push')
  );
}

/** An `await` or `yield`: other code runs before this goes on. */
export function suspend(m: Machine): void {
  m.runUnknownCode();
  const frame = m.frames.findLast(({ floating }) => floating === 'running');
  if (!frame) return;
  frame.floating = 'suspended';
  forgetWhatFollows(m, frame.site!, frame.callerScope!, m.frames.indexOf(frame));
}

/** Code that is put off runs after the statements that follow `site`, in its function and in that one's callers. */
export function forgetWhatFollows(m: Machine, site: TS.Node, scope: Scope, depth: number): void {
  const { ts } = m;
  for (let node = site; node.parent && !isContainer(ts, node); node = node.parent) {
    const siblings: readonly TS.Node[] =
      ts.isBlock(node.parent) || ts.isSourceFile(node.parent) ? node.parent.statements : [];
    const following = siblings
      .slice(siblings.indexOf(node) + 1)
      .filter((next) => !ts.isFunctionDeclaration(next) && !ts.isClassDeclaration(next));
    m.inScope(scope, () =>
      (ts.isIterationStatement(node, false) ? [node, ...following] : following).forEach((next) =>
        forgetEffects(m, next),
      ),
    );
  }
  const caller = m.frames[depth - 1];
  if (caller?.site) forgetWhatFollows(m, caller.site, caller.callerScope!, depth - 1);
}

export function callClosure(m: Machine, closure: ClosureValue, application: Application): Value {
  const { ts } = m;
  const { node, home } = closure;
  noteArguments(m, application);
  if (!hasBody(ts, node) || !canFollow(m, node) || !worthFollowing(m, node, application))
    return callUnknown(m, closure, application);
  const self = ts.isArrowFunction(node)
    ? undefined
    : (closure.boundThis ?? application.self ?? unknown('it is not known what this is', 'this'));
  const isAsync = hasModifier(ts, node, ts.SyntaxKind.AsyncKeyword);

  const result = inFrame(m, node, application, (frame) =>
    m.inScope(m.newScope(node, closure.scope, { self, home }), () => {
      if (isAsync && isFloating(ts, application.site)) frame.floating = 'running';
      bindParameters(m, node, application);
      const value = node.asteriskToken && m.live ? runGenerator(m, closure) : runCalledBody(m, node);
      if (frame.floating === 'suspended') {
        exposeCall(m, closure);
        m.runUnknownCode();
      }
      return value;
    }),
  );
  // A rejected promise stops only who awaits it, and a method that always throws is there to be overridden.
  const isAbstract =
    self?.kind === 'object' &&
    self.class !== undefined &&
    !/^(fail|throw|error|panic|assert)/i.test(calleeName(ts, (node.name ?? node) as TS.Expression) ?? '');
  if (!m.live && (isAsync || isAbstract)) {
    m.live = true;
    if (isAbstract) exposeToHeirs(m, self);
    return callUnknown(m, closure, application);
  }
  return isAsync && !node.asteriskToken ? promise(result) : result;
}

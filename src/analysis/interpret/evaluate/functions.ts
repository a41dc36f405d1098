import type TS from 'typescript';
import { Copier } from '../../domain/state/copier.js';
import { Target } from '../../domain/state/paths.js';
import { itemAt, makeArray, someItems } from '../../domain/values/arrays.js';
import { number, optional, promise, UNDEFINED, unknown } from '../../domain/values/make.js';
import { refreshed } from '../../domain/values/stale.js';
import type { ClosureValue, Value } from '../../contract/value.js';
import { indexOf } from '../../syntax/binder.js';
import {
  calleeName,
  contains,
  hasBody,
  isAsync,
  isInlineCallback,
  runtimeParameters,
  unitOf,
} from '../../syntax/nodes.js';
import { returnsNumerals } from '../../syntax/results.js';
import { argumentList } from '../builtins/array-mutators.js';
import type { Frame, Machine } from '../machine.js';
import type { Arguments } from '../ops/run-op.js';
import { shouldFollow } from '../policy.js';
import { skip } from '../sharing/captures.js';
import { defer, handOver, isFloating } from '../sharing/deferral.js';
import { type Application, callUnknown, describeCall, notePassed, valuesOf } from './calls.js';
import { evaluate } from './expressions.js';
import { runGenerator } from './generators.js';
import { declare, withDefault } from './patterns.js';
import { execute, executeAll } from './statements.js';
import { symbolicParameter, typeDestructured } from './typed.js';

/** What every caller of a function or class passes, as far as the run's environment takes callers into account. */
export function argumentsOfAnyCall(m: Machine, unit: TS.Node): Arguments {
  const { value } = m.environment.invariantOf(m.project.places.argumentsOf(unit));
  const list = value?.kind === 'array' ? new Copier(m, 'unrelated', { isTimeless: true }).copy(value) : undefined;
  const items = list?.kind === 'array' ? list.cell.content.items : undefined;
  return items
    ? { args: items.map((item) => ({ value: refreshed(m, item) })) }
    : { args: [], rest: someItems('it is a parameter') };
}

/** What a parameter holds in any call. */
export function parameterOfAnyCall(m: Machine, parameter: TS.ParameterDeclaration, { args, rest }: Arguments): Value {
  const index = runtimeParameters(m.ts, parameter.parent).indexOf(parameter);
  const value = rest || parameter.dotDotDotToken ? undefined : (args[index]?.value ?? UNDEFINED);
  return !value || value.kind === 'unknown'
    ? symbolicParameter(m, parameter)
    : withDefault(m, value, parameter.initializer);
}

function bindForAnyCall(
  m: Machine,
  fn: TS.FunctionLikeDeclaration,
  parameters: readonly TS.ParameterDeclaration[],
): void {
  const given = argumentsOfAnyCall(m, unitOf(m.ts, fn));
  for (const parameter of parameters) {
    const value = parameterOfAnyCall(m, parameter, given);
    if (value.kind === 'unknown' && given.rest) value.isGiven = true;
    declare(m, parameter.name, value);
    const names = m.ts.isIdentifier(parameter.name)
      ? [[parameter, value] as const]
      : typeDestructured(m, parameter.name, parameter.type !== undefined);
    for (const [declaration, bound] of names) {
      m.recorder?.parameters.track(declaration, bound);
      m.sharing.given.push(bound);
    }
  }
}

/** Declares a function's parameters. Without arguments, as when it is analysed alone, they are those of any call. */
export function bindParameters(m: Machine, fn: TS.FunctionLikeDeclaration, given: Arguments | undefined): void {
  const parameters = runtimeParameters(m.ts, fn);
  if (!given) return parameters.length > 0 ? bindForAnyCall(m, fn, parameters) : undefined;
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index]!;
    if (parameter.dotDotDotToken) {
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
  if (!m.ts.isBlock(body!)) return exit.arrive(evaluate(m, body!));
  executeAll(m, body.statements);
  return exit.arrive();
}

/** Nothing is reported after an undecided early exit, so the rest of a call is run only for a result worth having. */
function runCalledBody(m: Machine, fn: TS.FunctionLikeDeclaration): Value {
  const { body } = fn;
  if (m.frame.inRoot || m.lifetimes || !m.ts.isBlock(body!)) return runBody(m, fn);
  const exit = (m.frame.exit = new Target(m));
  const { statements } = body;
  for (let index = 0; index < statements.length && m.live; index++) {
    if (exit.hasUnknown) {
      for (const statement of statements.slice(index)) skip(m, statement);
      return exit.arrive(unknown('it comes from a call that may return early'));
    }
    execute(m, statements[index]!);
  }
  return exit.arrive();
}

export function inFrame<T>(m: Machine, unit: TS.Node, application: Application, run: (frame: Frame) => T): T {
  const { site, args } = application;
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
    exit: undefined,
    inRoot,
    conditionsInRoot: caller.inRoot ? m.conditions : caller.conditionsInRoot,
    jumps: [],
    args,
  };
  m.frames.push(m.frame);
  if (inRoot) m.recorder?.ranInPlace.add(unit);
  else if (!m.sharing.isAhead) m.probe?.exposed(unit);
  const { isGuarded } = m.guards;
  const result = m.lifetimes ? m.lifetimes.inCall(application, () => run(m.frame)) : run(m.frame);
  m.guards.isGuarded = isGuarded;
  m.frames.pop();
  m.frame = caller;
  return result;
}

/** A call of one of the project's functions that is not followed. What it may do is read off its text. */
function callUnfollowed(m: Machine, closure: ClosureValue, application: Application): Value {
  notePassed(m, valuesOf(application), application.site);
  m.guards.computedFrom(application.args);
  handOver(m, closure, application);
  return returnsNumerals(closure.node, m.ts) ? optional(number()) : unknown(describeCall(m, application.site));
}

export function callClosure(m: Machine, closure: ClosureValue, application: Application): Value {
  const { ts } = m;
  const { node, home } = closure;
  m.budget.noteArguments(application);
  if (!hasBody(ts, node)) return callUnknown(m, closure, application);
  if (!shouldFollow(m, node, application)) return callUnfollowed(m, closure, application);
  const self = ts.isArrowFunction(node)
    ? undefined
    : (closure.boundThis ?? application.self ?? unknown('it is not known what this is', 'this'));
  const isGenerator = node.asteriskToken !== undefined && !closure.isCoroutine;
  const givesPromise = closure.isCoroutine ?? (isAsync(ts, node) && !isGenerator);
  const run = (): Value =>
    inFrame(m, node, application, () =>
      m.inScope(m.newScope(node, closure.scope, { self, home }), () => {
        bindParameters(m, node, application);
        return isGenerator && m.live ? runGenerator(m, node) : runCalledBody(m, node);
      }),
    );
  const runOrReject = (): Value => {
    const value = run();
    return m.live ? value : unknown('it comes from a promise that is rejected');
  };
  const isDeferred =
    isGenerator || (givesPromise && !closure.isCoroutine && (application.repeats ?? isFloating(m, application.site)));
  const result = isDeferred ? defer(m, closure, { ...application, self }, runOrReject) : run();
  // A rejected promise stops only who awaits it, and a method that always throws is there to be overridden.
  const isAbstract =
    self?.kind === 'object' &&
    self.class !== undefined &&
    !/^(fail|throw|error|panic|assert)/i.test(calleeName(ts, (node.name ?? node) as TS.Expression) ?? '');
  if (m.live || !(givesPromise || isAbstract)) return givesPromise ? promise(result) : result;
  m.live = true;
  return callUnfollowed(m, closure, application);
}

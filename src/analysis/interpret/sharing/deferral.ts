// Code that runs later than it is called: the rest of an async function, a generator, a callback of `then`.
import type TS from 'typescript';
import { escape } from '../../domain/state/escape.js';
import { heldValues } from '../../domain/values/arrays.js';
import { present } from '../../domain/values/make.js';
import type { ClosureValue, Scope, Value } from '../../contract/value.js';
import { summaryOfEffects } from '../../graph/effects.js';
import { mentionsWithin } from '../../syntax/file-index.js';
import { indexOf } from '../../syntax/binder.js';
import { isContainer, outermost, runtimeParameters } from '../../syntax/nodes.js';
import type { Application } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { exposeTopLevel, skipEffects } from './captures.js';
import { selvesIn } from './changes.js';
import { disturbGiven, interfere, lend, lendAt } from './interference.js';

/** Whether the caller of the frame at `depth` goes on without waiting for the promise that `site` gives. */
export function isFloating(m: Machine, site: TS.Node, depth: number = m.frames.length): boolean {
  const { ts } = m;
  const { parent } = outermost(ts, site);
  if (ts.isPropertyAccessExpression(parent)) return isFloating(m, parent.parent, depth);
  if (!ts.isReturnStatement(parent) && !ts.isArrowFunction(parent)) return !ts.isAwaitExpression(parent);
  const outer = m.frames[depth - 1]!.site;
  return outer !== undefined && isFloating(m, outer, depth - 1);
}

/** Whether nothing in its statement runs after it. */
function endsStatement(ts: typeof TS, site: TS.Node): boolean {
  const { parent } = outermost(ts, site);
  if (ts.isPropertyAccessExpression(parent)) return endsStatement(ts, parent.parent);
  const isPassedOn =
    ts.isVoidExpression(parent) ||
    ts.isAwaitExpression(parent) ||
    (ts.isBinaryExpression(parent) && parent.right === site);
  return isPassedOn
    ? endsStatement(ts, parent)
    : ts.isStatement(parent) || ts.isVariableDeclaration(parent) || ts.isArrowFunction(parent);
}

/** What is put off runs after the statements that follow `site`, in its function and in that one's callers. */
function skipWhatFollows(m: Machine, site: TS.Node, scope: Scope, depth: number, repeats: boolean): void {
  const { ts } = m;
  const following: TS.Node[] = [];
  const whole = ts.findAncestor(site, (node) => ts.isStatement(node) || isContainer(ts, node.parent ?? node));
  if (whole && (repeats || !endsStatement(ts, site))) following.push(whole);
  for (let node = site; node.parent && !isContainer(ts, node); node = node.parent) {
    const siblings: readonly TS.Node[] =
      ts.isBlock(node.parent) || ts.isSourceFile(node.parent) || ts.isCaseOrDefaultClause(node.parent)
        ? node.parent.statements
        : [];
    if (ts.isIterationStatement(node, false)) following.push(node);
    following.push(
      ...siblings
        .slice(siblings.indexOf(node) + 1)
        .filter((next) => !ts.isFunctionDeclaration(next) && !ts.isClassDeclaration(next)),
    );
  }
  m.inScope(scope, () => following.forEach((next) => skipEffects(m, next)));
  const caller = m.frames[depth - 1]!;
  if (caller.site)
    skipWhatFollows(m, caller.site, caller.callerScope!, depth - 1, ts.isFunctionLike(caller.unit) && caller.inRoot);
}

/** An `await` or `yield`: other code runs before this goes on. */
export function suspend(m: Machine): void {
  const { sharing } = m;
  if (!m.live) return;
  if (!sharing.hasSuspended && m.topLevel) exposeTopLevel(m, m.topLevel);
  sharing.hasSuspended = true;
  const deferral = sharing.deferrals.at(-1);
  if (deferral && !deferral.hasBegun) {
    deferral.hasBegun = true;
    skipWhatFollows(m, deferral.site, deferral.scope, deferral.depth, deferral.repeats);
  }
  m.lifetimes?.suspended();
  disturbGiven(m);
  interfere(m);
}

/** Lets a function of the project run at any time, with these arguments. */
export function handOver(m: Machine, closure: ClosureValue, { self, args, rest }: Application): void {
  const { ts, project } = m;
  const { node } = closure;
  const parameters = runtimeParameters(ts, node);
  const usesArguments = mentionsWithin(indexOf(ts, node.getSourceFile()), node).some(
    ({ text }) => text === 'arguments',
  );
  escape(m, closure);
  if (self?.kind === 'object' && self.class) escape(m, self);
  else if (self && 'cell' in self) for (const use of selvesIn(ts, node)) lendAt(m, self, use);
  args.forEach(({ value }, index) => {
    const parameter = parameters[index];
    if (usesArguments || parameters.slice(0, index + 1).some(({ dotDotDotToken }) => dotDotDotToken)) escape(m, value);
    else if (parameter) lend(m, value, () => summaryOfEffects(project.flows.ofParameter(parameter)));
  });
  if (rest) for (const value of heldValues(rest)) escape(m, value);
  interfere(m);
}

/**
 * Runs a call that nothing waits for. From where it is suspended on, it sees what its callers go on to do. That is
 * undone when it ends, and the callers see it as code that may run at any time.
 */
export function defer(m: Machine, callee: Value, application: Application, run: () => Value): Value {
  const { sharing, store, skipped } = m;
  const deferral = {
    site: application.site,
    repeats: application.repeats === true,
    scope: m.scope,
    depth: m.frames.length,
    hasBegun: false,
  };
  const mark = store.mark();
  sharing.deferrals.push(deferral);
  const result = run();
  sharing.deferrals.pop();
  if (!deferral.hasBegun) return result;
  store.rollback(mark);
  m.live = true;
  m.skipped = skipped;
  const fn = present(callee);
  m.lifetimes?.uses.deferred(fn.kind === 'closure' && fn.node.asteriskToken !== undefined);
  if (fn.kind === 'closure') handOver(m, fn, application);
  else for (const { value } of fn.kind === 'native' ? [] : application.args) escape(m, value);
  return result;
}

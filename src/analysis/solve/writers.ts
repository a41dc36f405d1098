// The ways to find what a piece of code leaves in a place: an expression alone, or its whole function.
import type TS from 'typescript';
import { listOf } from '../domain/values/arrays.js';
import { UNDEFINED, unknown } from '../domain/values/make.js';
import { refreshed } from '../domain/values/stale.js';
import type { Value } from '../contract/value.js';
import { type Effect, summaryOfEffects } from '../graph/effects.js';
import type { Place } from '../graph/place.js';
import { evaluateDeclaration } from '../interpret/evaluate/classes.js';
import { evaluate } from '../interpret/evaluate/expressions.js';
import { argumentsOfAnyCall, parameterOfAnyCall } from '../interpret/evaluate/functions.js';
import { resolveImport } from '../interpret/evaluate/modules.js';
import { pickElement } from '../interpret/evaluate/patterns.js';
import { applyDeclaredType } from '../interpret/evaluate/typed.js';
import { runUnit } from '../interpret/evaluate/units.js';
import { Machine } from '../interpret/machine.js';
import { changeableIn, isData } from '../interpret/sharing/changes.js';
import { disturb } from '../interpret/sharing/interference.js';
import { snapshot } from '../interpret/sharing/snapshot.js';
import { readPlace } from '../interpret/sharing/views.js';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type Binding, type Mention, mentionsWithin } from '../syntax/file-index.js';
import { contains, hasBody, unitOf } from '../syntax/nodes.js';
import type { Approximation } from './approximation.js';
import type { Solution } from './iteration.js';
import { CallProbe, RunProbe, ScopeProbe, ValueProbe, WriterProbe } from './probes.js';
import type { Inquiry } from './solver.js';

/** What one run of a writer showed. */
export interface Contribution {
  readonly values: readonly Value[];
  /** Its effects that may have happened unseen. */
  readonly unseen?: readonly Effect[];
  /** It must be run again, once the place has more values. */
  readonly isPartial?: boolean;
}

const NOT_FOLLOWED = unknown('the code that sets it is not followed');

export function valueOfDeclaration(m: Machine, declaration: TS.Node): Value {
  const { ts, project } = m;
  if (ts.isBindingElement(declaration)) {
    const source = declaration.parent.parent;
    const whole = ts.isVariableDeclaration(source)
      ? readPlace(m, project.places.pattern(source))
      : valueOfDeclaration(m, source);
    return pickElement(m, whole, declaration);
  }
  if (ts.isParameter(declaration))
    return parameterOfAnyCall(m, declaration, argumentsOfAnyCall(m, unitOf(ts, declaration.parent)));
  if (ts.isPropertyDeclaration(declaration) || ts.isPropertyAssignment(declaration))
    return evaluate(m, declaration.initializer!);
  if (!ts.isVariableDeclaration(declaration)) {
    const isImport = ts.isImportEqualsDeclaration(declaration) || ts.findAncestor(declaration, ts.isImportDeclaration);
    return isImport ? resolveImport(m, declaration) : evaluateDeclaration(m, declaration);
  }
  if (declaration.initializer) return applyDeclaredType(m, evaluate(m, declaration.initializer), declaration);
  const isLeftEmpty =
    ts.isVariableDeclarationList(declaration.parent) &&
    !ts.isForInStatement(declaration.parent.parent) &&
    !ts.isForOfStatement(declaration.parent.parent);
  return isLeftEmpty ? UNDEFINED : unknown('it is set outside this function');
}

/** A machine whose scope is the one around a node. */
function machineAt(inquiry: Inquiry, node: TS.Node): Machine {
  const m = new Machine(inquiry.project, inquiry, node, 'values');
  if (inquiry.project.relevance.hasOwnOp(node)) m.budget.expectTensors();
  return m;
}

class ExpressionProbe extends RunProbe {
  protected record(): void {}
}

/** Whether a place may hold, halfway through a function, what its invariant lacks or does not know. */
function dependsOnProgress({ home }: Place, { value, writers, isConstant }: Solution, unit: TS.Node): boolean {
  // The invariant of a field has every value that is assigned to it, but not each state of that value.
  const isWhole = home.kind === 'field' && !isConstant && !isData(changeableIn(value ?? UNDEFINED));
  return writers.has(unit) && !isWhole;
}

/**
 * Evaluates a part of a function, with the variables around it read as places. Undefined if that function itself
 * changes one of those, since it then matters how far the function has got.
 */
function alone(inquiry: Inquiry, node: TS.Node, run: (m: Machine) => Contribution): Contribution | undefined {
  const { ts, callees } = inquiry.project;
  const unit = callees.runningUnitOf(node);
  const isAssignedHere = ({ binding, use, node: name }: Mention): boolean =>
    callees.runningUnitOf(name) === unit &&
    use !== 'written' &&
    binding !== undefined &&
    !contains(node, binding.name) &&
    binding.writes.some((write) => callees.runningUnitOf(write) === unit);
  if (mentionsWithin(indexOf(ts, node.getSourceFile()), node).some(isAssignedHere)) return undefined;
  const [contribution, reads] = inquiry.reading((own) => run(machineAt(own, node)));
  return [...reads].some(([place, solution]) => dependsOnProgress(place, solution, unit)) ? undefined : contribution;
}

export function expressionAlone(
  inquiry: Inquiry,
  node: TS.Node,
  compute: (m: Machine) => Value,
  approximation?: Approximation,
  isFirstRound: boolean = false,
): Contribution | undefined {
  return alone(inquiry, node, (m) => {
    const probe = new ExpressionProbe(m, approximation, isFirstRound);
    const value = refreshed(m, compute(m));
    return {
      values: m.live
        ? [snapshot(m, value)]
        : probe.hasCutPath || probe.hasFailed
          ? []
          : [unknown('computing it throws')],
      isPartial: probe.hasCutPath,
    };
  });
}

export function wholeRun(inquiry: Inquiry, unit: TS.Node): Machine {
  const m = new Machine(inquiry.project, inquiry, unit, 'values');
  if (inquiry.project.relevance.ofUnit(unit) === 'direct' || m.ts.isSourceFile(unit)) m.budget.expectTensors();
  return m;
}

/** Runs a unit to its end. Its callers get its result, which may be a part of what it left in a place. */
function finish(m: Machine): void {
  const { unit } = m.frame;
  const result = runUnit(m);
  m.live = true;
  if (isData(changeableIn(result)) && hasBody(m.ts, unit))
    disturb(m, result, summaryOfEffects(m.project.flows.ofResult(unit)));
}

export function writerWhole(
  inquiry: Inquiry,
  unit: TS.Node,
  place: Place,
  effects: readonly Effect[],
  approximation: Approximation,
  isFirstRound: boolean,
): Contribution {
  if (!inquiry.mayRunWhole(unit)) return { values: [NOT_FOLLOWED] };
  const m = wholeRun(inquiry, unit);
  const probe = new WriterProbe(m, approximation, isFirstRound, place, effects);
  finish(m);
  probe.finish();
  const { snapshots, variables, held } = probe.trace;
  // Its uses of the place went by a way that the interpreter does not connect with it.
  const isBlind = probe.hasMetUse && !probe.view && variables.length + held.length === 0;
  return { values: snapshots, unseen: isBlind ? effects : [...probe.unseen], isPartial: probe.hasCutPath };
}

/** What an expression gives, and all that its function goes on to make of that. */
export function valuesOf(
  inquiry: Inquiry,
  node: TS.Expression,
  approximation?: Approximation,
  isFirstRound: boolean = false,
): Contribution {
  const own = expressionAlone(inquiry, node, (m) => evaluate(m, node), approximation, isFirstRound);
  if (own) return own;
  const unit = inquiry.project.callees.runningUnitOf(node);
  if (!inquiry.mayRunWhole(unit)) return { values: [NOT_FOLLOWED] };
  const m = wholeRun(inquiry, unit);
  const probe = new ValueProbe(m, approximation, isFirstRound, node);
  finish(m);
  probe.exposed();
  return contributionOf(probe);
}

const keyOfScope = memoised((_unit: TS.Node) => ({}));

/** The values of a variable that only its own function or file changes. One run serves all such variables. */
export function variableInScope(inquiry: Inquiry, binding: Binding): Contribution {
  const { project } = inquiry;
  const unit = project.callees.runningUnitOf(binding.name);
  // Only an expression of its own unit asks, which is then not evaluated alone.
  if (!project.places.isUsedOutside(binding) || !inquiry.mayRunWhole(unit)) return { values: [NOT_FOLLOWED] };
  const run = (own: Inquiry): ReadonlyMap<Binding, readonly Value[]> => {
    const m = wholeRun(own, unit);
    const probe = new ScopeProbe(m);
    finish(m);
    probe.finish();
    return new Map([...probe.traces].map(([name, { snapshots }]) => [name, snapshots]));
  };
  const values = inquiry
    .ask<ReturnType<typeof run> | undefined>(keyOfScope(unit), run, undefined, undefined, false)
    ?.get(binding);
  return { values: values ?? [NOT_FOLLOWED] };
}

function contributionOf(probe: CallProbe | ValueProbe): Contribution {
  return { values: probe.isIncomplete ? [NOT_FOLLOWED] : probe.trace.snapshots, isPartial: probe.hasCutPath };
}

/** What the calls in one unit pass. */
export function callsIn(
  inquiry: Inquiry,
  unit: TS.Node,
  place: Place,
  sites: readonly Effect[],
  approximation: Approximation,
  isFirstRound: boolean,
): Contribution {
  const { ts } = inquiry.project;
  const each = sites.map((site) =>
    alone(inquiry, site.node, (m) => {
      const probe = new CallProbe(m, approximation, isFirstRound, place, [site], true);
      const node = ts.isJsxOpeningElement(site.node) ? site.node.parent : site.node;
      if (!ts.isExpression(node) || ts.isPropertyAccessExpression(node))
        return { values: [ts.isExpression(node) ? listOf(m, []) : NOT_FOLLOWED] };
      evaluate(m, node);
      return contributionOf(probe);
    }),
  );
  if (each.every((one) => one !== undefined))
    return { values: each.flatMap(({ values }) => values), isPartial: each.some(({ isPartial }) => isPartial) };
  if (!inquiry.mayRunWhole(unit)) return { values: [NOT_FOLLOWED] };
  const m = wholeRun(inquiry, unit);
  const probe = new CallProbe(m, approximation, isFirstRound, place, sites, false);
  finish(m);
  probe.exposed();
  return contributionOf(probe);
}

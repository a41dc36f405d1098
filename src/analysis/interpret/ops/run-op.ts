import type TS from 'typescript';
import { Fault } from '../../../shape/index.js';
import type { Library, Op } from '../../contract/library.js';
import { noteCheck } from '../evaluate/branches.js';
import { valuesOf } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import { present, unknown } from '../../domain/values/make.js';
import { hasKnownSize, shapeOf } from '../../domain/values/tensors.js';
import { assume, testOf, truthOf } from '../../domain/values/truth.js';
import type { ArrayState, Value } from '../../contract/value.js';
import { reportConfusedSizes } from './confused-sizes.js';
import { ModelCall } from './model-call.js';
import { failure, GiveUp, type Outcome, Refusal, success } from './outcome.js';
import { type RankChoices, tryEveryRank } from './ranks.js';
import { unknownOption, withUnknownOption } from './unknown-options.js';
import { isOpen } from '../../contract/open-shape.js';

export interface Operand {
  readonly value: Value;
  readonly node?: TS.Expression;
}

export interface Arguments {
  readonly args: readonly Operand[];
  /** What follows them from a spread of unknown length on. */
  readonly rest?: ArrayState;
}

export interface OpSite extends Partial<Arguments> {
  readonly library: Library;
  readonly op: Op;
  readonly name: string;
  readonly node: TS.Node;
  readonly receiver?: Operand;
  /** The call is not the library's own; the library only looks at it. */
  readonly foreign?: boolean;
}

export function runModel(m: Machine, site: OpSite, choices: RankChoices): Outcome {
  const call = new ModelCall(m, site, choices);
  const { model, options } = site.op;
  try {
    if (site.rest && !options.variadic) call.giveUp('its arguments are spread from a list of unknown length');
    return success(call, call.toValue(model(call, ...call.argumentsUpTo(model.length - 1))));
  } catch (error) {
    if (error instanceof GiveUp) return failure(call, error.reason);
    if (error instanceof Refusal) return failure(call, error.report);
    if (error instanceof Fault) return failure(call, call.describe(error.kind, error.text));
    throw error;
  }
}

function fallBack({ call }: Outcome, { op }: OpSite, reason: string): Value {
  const { fallback } = op.options;
  call.reason = reason;
  if (fallback === 'unknown') return unknown(reason);
  return fallback ? (call.attempt(() => call.toValue(fallback(call))) ?? unknown(reason)) : call.tensor(undefined);
}

const THROWING: ReadonlySet<string> = new Set(['shape', 'rank', 'axis']);

/** A condition that is not decided may be there to keep an empty tensor out, as `if (count > 0)` is. */
function mayBeKeptOut(m: Machine, { operands }: ModelCall): boolean {
  const isEmpty = (value: Value): boolean => {
    const shape = value.kind === 'tensor' ? shapeOf(m, value) : [];
    return !isOpen(shape) && shape.includes(0);
  };
  return m.conditions > 0 && operands.some(({ value }) => isEmpty(present(value)));
}

function applyOutcome(m: Machine, site: OpSite, outcome: Outcome): Value {
  const { call, fault, value, reason } = outcome;
  if (call.reports.length > 0) for (const report of call.reports) m.recorder?.report(report, site.node, false);
  if (fault) {
    m.lifetimes?.transfers.failed();
    if (!mayBeKeptOut(m, call)) m.recorder?.report(withUnknownOption(call, fault), site.node, true);
    if (THROWING.has(fault.kind)) m.probe?.failed();
  } else {
    const ignored = value && unknownOption(call);
    if (ignored) m.recorder?.report(ignored, site.node, false);
    reportConfusedSizes(m, call, value);
    for (const [a, b] of call.equalities) m.facts.assumeEqual(a, b);
  }
  if (value) return value;
  // The model did not get as far as saying what becomes of its callbacks and its receiver.
  for (const argument of valuesOf({ args: site.args ?? [], rest: site.rest }))
    if (present(argument).kind === 'closure' && !call.hasInvoked) escape(m, argument);
  if (site.op.options.mutates && site.receiver) escape(m, site.receiver.value);
  return fallBack(outcome, site, reason ?? `${site.name} fails`);
}

/** Runs the model of a library's op, reports what it finds, and remembers what its success proves. */
export function runOp(m: Machine, site: OpSite): Value {
  if (!m.live) return unknown('it is never reached');
  return m.lifetimes && !site.foreign ? m.lifetimes.transfers.around(site, () => perform(m, site)) : perform(m, site);
}

function perform(m: Machine, site: OpSite): Value {
  const { role } = site.op.options;
  const isScope = Number(role === 'scope');
  m.scopeDepth += isScope;
  const outcome = tryEveryRank(m, site);
  m.scopeDepth -= isScope;
  if (site.foreign) {
    for (const report of [...outcome.call.reports, ...(outcome.fault ? [outcome.fault] : [])])
      m.recorder?.report(report, site.node, false);
    return unknown('it is no op');
  }
  const value = applyOutcome(m, site, outcome);
  if (hasKnownSize(m, value)) m.budget.noteProgress();
  if (role === 'inert' && value.kind === 'unknown') m.guards.computedFrom(outcome.call.args);
  const condition = site.args?.[0]?.value;
  if (role === 'assertion' && condition?.kind === 'boolean') {
    noteCheck(m, condition, true, undefined);
    assume(m, testOf(condition), true);
    if (truthOf(m, condition) === false) m.live = false;
  }
  m.recorder?.opRan(site, outcome.call);
  return role === 'read-back' && value.kind === 'promise' ? { ...value, readBackBy: site.library } : value;
}

/** Reports a promise of a tensor's values that is used as if it were the values. */
export function noteMissingAwait(m: Machine, value: Value, node: TS.Node): void {
  const library = value.kind === 'promise' ? value.readBackBy : undefined;
  if (library?.missingAwait && m.ts.isExpression(node)) {
    runOp(m, { library, op: library.missingAwait, name: 'await', node, args: [{ value, node }], foreign: true });
  }
}

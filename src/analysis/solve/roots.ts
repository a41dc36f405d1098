import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import type { Interruption, TensorParameter } from '../contract/result.js';
import { constructAlone } from '../interpret/evaluate/classes.js';
import { evaluate } from '../interpret/evaluate/expressions.js';
import { bindParameters, runBody } from '../interpret/evaluate/functions.js';
import { classOfMember, declaredClass, selfOfMember } from '../interpret/evaluate/self.js';
import { executeAll } from '../interpret/evaluate/statements.js';
import { Machine } from '../interpret/machine.js';
import type { Nearness } from '../graph/signs.js';
import { containerOf, hasBody } from '../syntax/nodes.js';
import { Observations, type Observed } from '../report/observations.js';
import { type Candidate, type OpRun, Recorder } from '../report/recorder.js';
import type { Session } from '../interpret/session.js';
import { Target } from '../domain/state/paths.js';

/** What analysing one function, class or file alone gave. */
export interface RootResult {
  readonly candidates: readonly Candidate[];
  readonly ops: readonly OpRun[];
  /** Absent if it was not run, or not observed. */
  readonly observations: Observed | undefined;
  readonly parameters: readonly TensorParameter[];
  readonly ranInPlace: ReadonlySet<TS.Node>;
  readonly interruption: Interruption | undefined;
}

function run(m: Machine, unit: TS.Node): void {
  const { ts } = m;
  if (ts.isClassLike(unit)) {
    const value = declaredClass(m, unit);
    if (value.kind !== 'class') return;
    const instance = constructAlone(m, value);
    // Its methods need the same instance, and would otherwise construct it again.
    if (m.live) m.session.workOut(value, unit, () => instance);
    return;
  }
  if (ts.isSourceFile(unit)) {
    m.scope = m.newScope(unit, undefined);
    m.frame.exit = new Target(m);
    return executeAll(m, unit.statements);
  }
  const owner = ts.isArrowFunction(unit) ? undefined : { self: selfOfMember(m, unit), home: classOfMember(m, unit) };
  m.scope = m.newScope(unit, m.scope, owner);
  if (hasBody(ts, unit)) {
    bindParameters(m, unit, undefined);
    runBody(m, unit);
  } else if (ts.isClassStaticBlockDeclaration(unit)) executeAll(m, unit.body.statements);
  else if (ts.isPropertyDeclaration(unit) && unit.initializer) {
    const value = evaluate(m, unit.initializer);
    m.watcher?.bound(unit.name, value);
  }
}

export const NOT_RUN: RootResult = {
  candidates: [],
  ops: [],
  observations: undefined,
  parameters: [],
  ranInPlace: new Set(),
  interruption: undefined,
};

function interpret(session: Session, unit: TS.Node, nearness: Nearness): RootResult {
  const { ts } = session;
  const outer = session.detachedScope(ts.isSourceFile(unit) ? unit : containerOf(ts, unit));
  const m = new Machine(session, unit, outer, BUDGETS.stepsWithoutTensors + (unit.end - unit.pos) / 4);
  const recorder = (m.recorder = new Recorder(m, unit));
  const watcher = (m.watcher = session.observes ? new Observations(m) : undefined);
  const start = m.store.mark();
  let interruption: Interruption | undefined;
  let parameters: TensorParameter[] = [];
  try {
    if (ts.isSourceFile(unit) || nearness === 'direct') m.expectTensors();
    run(m, unit);
    parameters = recorder.parameters.summarise();
    if (m.overBudget && m.hasTensors) interruption = { node: unit, error: undefined };
  } catch (error) {
    interruption = { node: unit, error };
  }
  // The values that declarations were worked out to have serve the next function too.
  m.store.rollback(start);
  // The rest of the run's state can be freed.
  const observations = watcher && { tensors: watcher.tensors, numbers: watcher.numbers };
  const { ranInPlace, ops } = recorder;
  return {
    candidates: recorder.candidates(),
    ops: [...ops.values()],
    observations,
    parameters,
    ranInPlace,
    interruption,
  };
}

/** Analyses a function, a class's construction or a file's top level, with nothing known of who runs it. */
export function analyseAlone(session: Session, unit: TS.Node): RootResult {
  try {
    const nearness = session.project.signs.ofUnit(unit);
    return nearness === 'none' && !session.force ? NOT_RUN : interpret(session, unit, nearness);
  } catch (error) {
    return { ...NOT_RUN, interruption: { node: unit, error } };
  }
}

// A function that the program's constants never lead to is not blamed for those constants.
import type TS from 'typescript';
import { present } from '../domain/values/make.js';
import type { Value } from '../contract/value.js';
import type { Effect } from '../graph/effects.js';
import { runUnit } from '../interpret/evaluate/units.js';
import type { Machine } from '../interpret/machine.js';
import { remembered } from '../memo.js';
import { contains, isInvocation, unwrap } from '../syntax/nodes.js';
import { RunProbe } from './probes.js';
import type { Solver } from './solver.js';
import { wholeRun } from './writers.js';

const MAX_DEPTH = 6;

/** Notes which of a unit's expressions a run can come to. */
class ReachProbe extends RunProbe {
  readonly reached = new Set<TS.Node>();
  readonly unseen: TS.Node[] = [];
  /** The functions that each call which picks from a table may run; undefined stands for any. */
  readonly callees = new Map<TS.Node, (TS.Node | undefined)[]>();

  constructor(m: Machine) {
    super(m, undefined, false);
  }

  protected record(): void {}

  override evaluated(node: TS.Node): void {
    if (this.m.frame.inRoot) this.reached.add(node);
  }

  override called(site: TS.Node, given: Value | undefined): void {
    const callee = given && present(given);
    remembered(this.callees, site, () => []).push(callee?.kind === 'closure' ? callee.node : undefined);
  }

  override skipped(node: TS.Node): void {
    if (!contains(node, this.m.frames[0]!.unit)) this.unseen.push(node);
  }
}

type Reach = Pick<ReachProbe, 'reached' | 'unseen' | 'callees'>;

export class Liveness {
  private readonly runs = new Map<TS.Node, Reach>();

  constructor(private readonly solver: Solver) {}

  private reachOf(unit: TS.Node): Reach {
    return remembered(this.runs, unit, () => {
      const m = wholeRun(this.solver.inquire(), unit);
      const { reached, unseen, callees } = new ReachProbe(m);
      runUnit(m);
      return { reached, unseen, callees };
    });
  }

  private mayReach(node: TS.Node, callers: readonly TS.Node[]): boolean {
    const { ts, callees } = this.solver.project;
    const isEvaluated =
      (ts.isExpression(node) || ts.isIdentifier(node)) &&
      !ts.findAncestor(node, (one) => ts.isParameter(one) || ts.isExportSpecifier(one) || ts.isDecorator(one));
    if (!isEvaluated) return true;
    const unit = callees.runningUnitOf(node);
    const { reached, unseen } = this.reachOf(unit);
    // A method's name is not evaluated apart from its call.
    const isReached = reached.has(node) || (isInvocation(ts, node.parent) && reached.has(node.parent));
    return (isReached || unseen.some((code) => contains(code, node))) && this.isLive(unit, callers);
  }

  private picksOther(fn: TS.Node, { kind, node }: Effect): boolean {
    const { ts, callees } = this.solver.project;
    if (kind !== 'call' || !isInvocation(ts, node) || !ts.isElementAccessExpression(unwrap(ts, node.expression)))
      return false;
    const { callees: called, unseen } = this.reachOf(callees.runningUnitOf(node));
    return !unseen.some((code) => contains(code, node)) && called.get(node)?.every((one) => one && one !== fn) === true;
  }

  /** A function that nothing calls is there to be called from outside. */
  isLive(unit: TS.Node, callers: readonly TS.Node[] = []): boolean {
    const { ts, flows } = this.solver.project;
    if (callers.includes(unit)) return false;
    if (callers.length > MAX_DEPTH || !(ts.isFunctionLike(unit) || ts.isClassLike(unit))) return true;
    const { sites, escapes } = flows.callersOf(unit);
    const onward = [...callers, unit];
    const isOutside = ({ node, use, isDirect }: Effect): boolean => node === use && !isDirect;
    const leadsHere = (effect: Effect): boolean =>
      isOutside(effect) ||
      (this.mayReach(effect.use, onward) &&
        (!isInvocation(ts, effect.node) || this.mayReach(effect.node, onward)) &&
        !this.picksOther(unit, effect));
    const others = [...sites, ...escapes].filter(
      ({ use }) => use === unit || !(contains(unit, use) && use.getSourceFile() === unit.getSourceFile()),
    );
    return others.length === 0 || others.some(leadsHere);
  }
}

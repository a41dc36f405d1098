// Each function, class and file is analysed alone, once for the program.
import type TS from 'typescript';
import type { Finding } from '../contract/finding.js';
import type { Interruption, TensorParameter } from '../contract/result.js';
import type { Environment } from '../interpret/environment.js';
import { runUnit } from '../interpret/evaluate/units.js';
import { Machine } from '../interpret/machine.js';
import { remembered } from '../memo.js';
import { Observations, type Observed } from '../report/observations.js';
import { type Candidate, type OpRun, Recorder } from '../report/recorder.js';
import { isClassNode } from '../syntax/class-index.js';
import { containerOf, isInlineCallback, unitOf } from '../syntax/nodes.js';
import { holdsWeights, withSizesOnly } from './sizes-only.js';
import type { Solver } from './solver.js';

/** What analysing one function, class or file alone gave. */
export interface RootResult {
  readonly unit: TS.Node | undefined;
  readonly candidates: readonly Candidate[];
  readonly ops: readonly OpRun[];
  /** Absent if it was not run, or not observed. */
  readonly observations: Observed | undefined;
  readonly parameters: readonly TensorParameter[];
  readonly ranInPlace: ReadonlySet<TS.Node>;
  readonly interruption: Interruption | undefined;
  /** It would go otherwise if the shapes that model files declare were trusted. */
  readonly hasMetClaims: boolean;
  /** Knowing what callers pass could tell more of a model that it runs. */
  readonly wantsCallers: boolean;
  /** It is a class that makes weights of the sizes which its caller states. */
  readonly isModel: boolean;
}

export const NOT_RUN: RootResult = {
  unit: undefined,
  candidates: [],
  ops: [],
  observations: undefined,
  parameters: [],
  ranInPlace: new Set(),
  interruption: undefined,
  hasMetClaims: false,
  wantsCallers: false,
  isModel: false,
};

export interface RootOptions {
  /** Analyses every function of this file, even if nothing in it leads to a tensor library. */
  readonly forced?: TS.SourceFile;
  /** Notes the tensor that each expression gives, which findings have no need of. */
  readonly observes?: boolean;
  /** The functions that a root calls get none of its tensors. */
  readonly passesSizesOnly?: boolean;
}

/** The analyses of functions alone, each done once and only when it is asked for. */
export class Roots {
  private readonly results = new Map<TS.Node, RootResult>();

  constructor(
    readonly solver: Solver,
    private readonly options: RootOptions = {},
  ) {}

  of(unit: TS.Node): RootResult {
    return remembered(this.results, unit, this.analyse);
  }

  /** The analysis that covers a unit: its own, unless it is a callback that ran as part of the function around it. */
  covering(unit: TS.Node): RootResult {
    const outer = isInlineCallback(this.solver.project.ts, unit) ? this.around(unit) : undefined;
    return outer?.ranInPlace.has(unit) ? outer : this.of(unit);
  }

  around(node: TS.Node): RootResult {
    const { ts } = this.solver.project;
    return this.covering(ts.isSourceFile(node) ? node : unitOf(ts, containerOf(ts, node)));
  }

  /** Those that have been analysed so far. */
  known(unit: TS.Node): RootResult | undefined {
    return this.results.get(unit);
  }

  /** A fault belongs to the innermost function that has it whoever calls it. */
  belongsToCallee({ finding, callees }: Pick<Candidate, 'finding' | 'callees'>): boolean {
    const isSame = ({ node, kind, details }: Finding): boolean =>
      node === finding.node && kind === finding.kind && !details.local;
    return (
      finding.atCaller && callees.some((unit) => this.covering(unit).candidates.some((own) => isSame(own.finding)))
    );
  }

  private readonly analyse = (unit: TS.Node): RootResult => {
    try {
      const nearness = this.solver.project.relevance.ofUnit(unit);
      const isForced = this.options.forced !== undefined;
      return nearness === 'none' && !isForced ? NOT_RUN : this.interpret(unit, nearness === 'direct', isForced);
    } catch (error) {
      return { ...NOT_RUN, interruption: { node: unit, error } };
    }
  };

  private interpret(unit: TS.Node, namesLibrary: boolean, isForced: boolean): RootResult {
    const { project } = this.solver;
    const inquiry = this.solver.inquire();
    const environment: Environment = this.options.passesSizesOnly
      ? {
          trustsClaims: () => inquiry.trustsClaims(),
          invariantOf: (place) => inquiry.invariantOf(place),
          handOn: (application) => withSizesOnly(m, application),
        }
      : inquiry;
    const m: Machine = new Machine(project, environment, unit, isForced ? 'everything' : 'faults');
    const recorder = (m.recorder = new Recorder(m, unit));
    const watcher = (m.watcher = this.options.observes ? new Observations(m) : undefined);
    let interruption: Interruption | undefined;
    let parameters: TensorParameter[] = [];
    let isModel = false;
    try {
      if (namesLibrary || project.ts.isSourceFile(unit)) m.budget.expectTensors();
      const value = runUnit(m);
      const takesSizes = isClassNode(project.ts, unit) && project.classes.indexOf(unit).construct?.parameters.length;
      isModel = !!takesSizes && holdsWeights(m, value);
      parameters = recorder.parameters.summarise();
      if (m.budget.left < 0 && m.budget.hasTensors) interruption = { node: unit, error: undefined };
    } catch (error) {
      interruption = { node: unit, error };
    }
    const { hasMetClaims, hasMetParameters } = inquiry.basis;
    return {
      unit,
      candidates: recorder.candidates(),
      ops: [...recorder.ops.values()],
      // The rest of the run's state can be freed.
      observations: watcher && { tensors: watcher.tensors, numbers: watcher.numbers },
      parameters,
      ranInPlace: recorder.ranInPlace,
      interruption,
      hasMetClaims,
      isModel,
      wantsCallers: hasMetParameters && recorder.runsModel,
    };
  }
}

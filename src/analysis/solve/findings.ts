// Which findings of the analyses of functions alone stand, and with what certainty.
import type TS from 'typescript';
import type { Finding } from '../contract/finding.js';
import type { AnalysisInput } from '../contract/result.js';
import type { Project } from '../graph/project.js';
import { memoised, remembered } from '../memo.js';
import type { Candidate } from '../report/recorder.js';
import { containerOf, unitOf } from '../syntax/nodes.js';
import { Blame, type Contradiction } from './blame.js';
import { Liveness } from './liveness.js';
import { type RootResult, Roots } from './roots.js';
import { type Mode, Solver } from './solver.js';

const FAULTS: ReadonlySet<string> = new Set(['shape', 'rank', 'axis', 'dtype', 'model']);
const CALLER_DEPTH = 4;

/** All that is worked out for one program. */
class Solutions {
  private readonly solvers = new Map<string, Solver>();
  private readonly roots = new Map<Solver, Map<TS.SourceFile | undefined, Roots>>();
  readonly liveness: Liveness;
  readonly blame: Blame;

  constructor(private readonly project: Project) {
    this.liveness = new Liveness(this.solver({ trustsClaims: false, knowsCallers: false }));
    this.blame = new Blame(this.rootsOf({ trustsClaims: false, knowsCallers: false }, undefined), this.liveness);
  }

  solver(mode: Mode): Solver {
    return remembered(this.solvers, `${mode.trustsClaims} ${mode.knowsCallers}`, () => new Solver(this.project, mode));
  }

  rootsOf(mode: Mode, forced: TS.SourceFile | undefined): Roots {
    const solver = this.solver(mode);
    const known = remembered(this.roots, solver, () => new Map<TS.SourceFile | undefined, Roots>());
    return remembered(known, forced, () => new Roots(solver, { forced }));
  }
}

export const solutionsOf = memoised((project: Project) => new Solutions(project));

/** Whether the analysis of a function that leads to `unit` has this fault already, at one of its calls. */
function isReportedAtCaller(roots: Roots, unit: TS.Node, finding: Finding, depth: number = 0): boolean {
  const { ts, flows } = roots.solver.project;
  const isCallable = ts.isFunctionLike(unit) || ts.isClassLike(unit);
  const callers = new Set(
    isCallable && depth < CALLER_DEPTH ? flows.callersOf(unit).sites.map(({ node }) => node) : [],
  );
  const outer = ts.isSourceFile(unit) || depth >= CALLER_DEPTH ? [] : [unitOf(ts, containerOf(ts, unit))];
  return [...[...callers].map((site) => roots.around(site)), ...outer.map((one) => roots.covering(one))].some(
    (caller) =>
      caller.unit !== unit &&
      (caller.candidates.some((other) => other.finding.node === finding.node && other.finding.kind === finding.kind) ||
        (caller.unit !== undefined && isReportedAtCaller(roots, caller.unit, finding, depth + 1))),
  );
}

/** The findings of one function: alone, and if it runs a model, with what all its callers pass. */
function findingsIn(
  project: Project,
  alone: RootResult,
  trustsClaims: boolean,
  forced: TS.SourceFile | undefined,
): [Finding[], boolean] {
  const solutions = solutionsOf(project);
  const roots = solutions.rootsOf({ trustsClaims, knowsCallers: false }, forced);
  const unit = alone.unit!;
  const own = trustsClaims && alone.hasMetClaims ? roots.of(unit) : alone;
  const standing = (from: Roots, candidates: readonly Candidate[]): Finding[] =>
    candidates.filter((one) => !from.belongsToCallee(one)).map(({ finding }) => finding);
  const findings = standing(roots, own.candidates);
  if (!own.wantsCallers) return [findings, own.hasMetClaims];
  const informed = solutions.rootsOf({ trustsClaims, knowsCallers: true }, undefined);
  const result = informed.of(unit);
  const isNew = ({ finding }: Candidate): boolean =>
    FAULTS.has(finding.kind) &&
    !finding.details.local &&
    !own.candidates.some((other) => other.finding.node === finding.node) &&
    !isReportedAtCaller(roots, unit, finding);
  const isInCallee = ({ finding, callees }: Candidate): boolean =>
    finding.atCaller &&
    callees.some(
      (callee) => roots.covering(callee).wantsCallers && informed.belongsToCallee({ finding, callees: [callee] }),
    );
  const more = standing(
    roots,
    result.candidates.filter(isNew).filter((one) => !isInCallee(one)),
  );
  // A caller that is not in the program may pass something else, which a repair must not break.
  const unsure = more.map((finding) => ({
    ...finding,
    repairs: finding.repairs.map((repair) => ({ ...repair, safe: false })),
  }));
  return [[...findings, ...unsure], own.hasMetClaims || result.hasMetClaims];
}

const isSameFault = (a: Finding, b: Finding): boolean =>
  a.node === b.node && a.kind === b.kind && a.span.start === b.span.start;

/** Whether a warning says no more than that a model may contradict itself as it does. */
function isBorneOut({ kind, node }: Finding, contradictions: readonly Contradiction[]): boolean {
  return kind === 'dim-confusion' && contradictions.some(({ finding }) => finding.node === node);
}

export function findingsOf(
  project: Project,
  results: readonly RootResult[],
  { file, force, isChecked = () => true }: AnalysisInput,
): Finding[] {
  const forced = force ? file : undefined;
  const { blame } = solutionsOf(project);
  const contradictions = blame.belongingTo(file, results);
  const findings = new Map<string, Finding>();
  const add = (finding: Finding): void =>
    void remembered(findings, `${finding.span.start} ${finding.kind} ${finding.details.local}`, () => finding);
  for (const result of results) {
    if (!result.unit) continue;
    const [proven, hasMetClaims] = findingsIn(project, result, false, forced);
    const claimed = (hasMetClaims ? findingsIn(project, result, true, forced)[0] : [])
      .filter(({ kind, span }) => FAULTS.has(kind) && !proven.some((other) => other.span.start === span.start))
      .map((finding): Finding => ({ ...finding, kind: 'model-output' }));
    const all = [...proven, ...claimed];
    const isDead = all.some(({ details }) => !details.local) && !solutionsOf(project).liveness.isLive(result.unit);
    const isMoved = (finding: Finding): boolean =>
      finding.atCaller &&
      blame
        .shownBy(result.unit!)
        .some((one) => isSameFault(one.candidate.finding, finding) && (one.file === file || isChecked(one.file)));
    for (const finding of all)
      if ((finding.details.local || !isDead) && !isMoved(finding) && !isBorneOut(finding, contradictions)) add(finding);
  }
  for (const { finding, isKnockOn } of contradictions) if (!isKnockOn) add(finding);
  return [...findings.values()].sort((a, b) => a.span.start - b.span.start);
}

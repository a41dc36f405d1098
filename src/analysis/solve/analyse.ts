import type TS from 'typescript';
import type { Finding } from '../contract/finding.js';
import type { AnalysisInput, FileAnalysis, InferredTensor, Interruption } from '../contract/result.js';
import { once } from '../memo.js';
import { functionsIn, indexOf } from '../syntax/binder.js';
import { lookUp } from '../syntax/file-index.js';
import { projectOf } from '../graph/project.js';
import { containerOf, isInlineCallback, unitOf } from '../syntax/nodes.js';
import { inferredTensor } from '../report/observations.js';
import type { Candidate } from '../report/recorder.js';
import { analyseAlone, NOT_RUN, type RootResult } from './roots.js';
import { Session } from '../interpret/session.js';

const NOTHING: FileAnalysis = {
  findings: [],
  ops: [],
  interruptions: [],
  interruptionsSoFar: () => [],
  tensorAt: () => undefined,
  sizeNamed: () => undefined,
  functions: () => [],
  tensorParameters: () => [],
};

const FAULTS: ReadonlySet<string> = new Set(['shape', 'rank', 'axis', 'dtype', 'model']);

/** The analyses of functions alone, each done once and only when it is asked for. */
class Roots {
  private readonly results = new Map<TS.Node, RootResult>();

  constructor(readonly session: Session) {}

  of(unit: TS.Node): RootResult {
    if (!this.results.has(unit)) this.results.set(unit, analyseAlone(this.session, unit));
    return this.results.get(unit)!;
  }

  /** The analysis that covers a unit: its own, unless it is a callback that ran as part of the function around it. */
  covering(unit: TS.Node): RootResult {
    const outer = isInlineCallback(this.session.ts, unit) ? this.around(unit) : undefined;
    return outer?.ranInPlace.has(unit) ? outer : this.of(unit);
  }

  around(node: TS.Node): RootResult {
    const { ts } = this.session;
    return this.covering(ts.isSourceFile(node) ? node : unitOf(ts, containerOf(ts, node)));
  }

  get interruptions(): Interruption[] {
    const all = [...this.results.values()].flatMap(({ interruption }) => interruption ?? []);
    return all.filter(({ node }) => node.getSourceFile() === this.session.file);
  }

  /** A fault belongs to the innermost function that has it whoever calls it. */
  belongsToCallee({ finding, callees }: Candidate): boolean {
    const isSame = ({ node, kind, details }: Finding): boolean =>
      node === finding.node && kind === finding.kind && !details.local;
    return (
      finding.atCaller && callees.some((unit) => this.covering(unit).candidates.some((own) => isSame(own.finding)))
    );
  }
}

function findingsOf(roots: Roots, results: readonly RootResult[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const candidate of results.flatMap((result) => result.candidates)) {
    const { finding } = candidate;
    const key = `${finding.span.start} ${finding.kind} ${finding.details.local}`;
    if (!findings.has(key) && !roots.belongsToCallee(candidate)) findings.set(key, finding);
  }
  return [...findings.values()].sort((a, b) => a.span.start - b.span.start);
}

/** Interprets the functions of a file, as they are asked about, and gives what it proved and inferred. */
export function analyse(input: AnalysisInput): FileAnalysis {
  const { file, force = false } = input;
  const project = projectOf(input);
  const { ts } = project;
  if (file.isDeclarationFile || !(force || project.reach.includes(file))) return NOTHING;
  const roots = new Roots(new Session(project, file, force, false, false));
  const observed = new Roots(new Session(project, file, force, true, true));
  const resultsOf = (from: Roots): RootResult[] => [
    ...new Set([file, ...indexOf(ts, file).units].map((unit) => from.covering(unit))),
  ];
  const results = once(() => resultsOf(roots));
  const findings = once(() => {
    const proven = findingsOf(roots, results());
    if (!roots.session.hasMetClaims) return proven;
    const claimed = findingsOf(observed, resultsOf(observed))
      .filter(({ kind, span }) => FAULTS.has(kind) && !proven.some((other) => other.span.start === span.start))
      .map((finding): Finding => ({ ...finding, kind: 'model-output' }));
    return [...proven, ...claimed].sort((a, b) => a.span.start - b.span.start);
  });

  const tensorAt = (node: TS.Node): InferredTensor | undefined => {
    const sighting = observed.around(node).observations?.tensors.get(node);
    return sighting && inferredTensor(sighting);
  };
  const ops = once(() =>
    results()
      .flatMap((result) => result.ops)
      .map((use) => ({
        ...use,
        get result(): InferredTensor | undefined {
          return tensorAt(use.node);
        },
      }))
      .sort((a, b) => a.node.end - b.node.end),
  );
  return {
    get findings() {
      return findings();
    },
    get ops() {
      return ops();
    },
    get interruptions() {
      findings();
      return roots.interruptions;
    },
    interruptionsSoFar: () => [...new Set([roots, observed])].flatMap(({ interruptions }) => interruptions),
    models: project.files.factsOf(file, results),
    tensorAt,
    sizeNamed(name, node) {
      const binding = lookUp(indexOf(ts, file), name, node);
      const root = binding?.writes.length === 0 ? observed.around(binding.name) : undefined;
      const size = root?.observations?.numbers.get(binding!.name);
      // The symbols of another function's analysis mean nothing in this one's.
      return typeof size === 'number' || root === observed.around(node) ? size : undefined;
    },
    functions: () => functionsIn(ts, file).filter((fn) => roots.covering(fn) !== NOT_RUN),
    tensorParameters: (fn) => (roots.covering(fn) === roots.around(fn) ? [] : roots.of(fn).parameters),
  };
}

import type TS from 'typescript';
import type { Finding } from './contract/finding.js';
import type { AnalysisInput, FileAnalysis, InferredTensor } from './contract/result.js';
import { indexOf, lookUp } from './program/binder.js';
import { Checker } from './program/checker.js';
import { mayUseTensors } from './program/reach.js';
import { containerOf, isInlineCallback, unitOf } from './program/syntax.js';
import { inferredTensor } from './report/observations.js';
import type { Candidate } from './report/recorder.js';
import { analyseAlone, type RootResult } from './roots.js';
import { Session } from './session.js';

const NOTHING: FileAnalysis = {
  findings: [],
  ops: [],
  interruptions: [],
  tensorAt: () => undefined,
  sizeNamed: () => undefined,
  tensorParameters: () => [],
};

/** The analyses of functions alone, each done once. */
class Roots {
  private readonly results = new Map<TS.Node, RootResult>();

  constructor(private readonly session: Session) {}

  of(unit: TS.Node): RootResult {
    if (!this.results.has(unit)) this.results.set(unit, analyseAlone(this.session, unit));
    return this.results.get(unit)!;
  }

  /** Those of the analysed file, but for callbacks that have run as part of the function around them. */
  ofFile(): Map<TS.Node, RootResult> {
    const { ts, file } = this.session;
    const results = new Map<TS.Node, RootResult>();
    const covered = new Set<TS.Node>();
    for (const unit of [file, ...indexOf(ts, file).units]) {
      if (covered.has(unit)) continue;
      results.set(unit, this.of(unit));
      for (const callback of this.of(unit).ranInPlace) covered.add(callback);
    }
    return results;
  }

  /** A fault belongs to the innermost function that has it whoever calls it. */
  belongsToCallee({ finding, callees }: Candidate): boolean {
    const { ts } = this.session;
    const hasIt = (unit: TS.Node): boolean =>
      this.of(unit).candidates.some(
        (own) =>
          own.finding.node === finding.node && (own.finding.kind === finding.kind ? !own.finding.details.local : false),
      );
    const withEnclosing = (unit: TS.Node): TS.Node[] =>
      isInlineCallback(ts, unit) ? [unit, ...withEnclosing(unitOf(ts, containerOf(ts, unit)))] : [unit];
    return finding.atCaller && callees.flatMap(withEnclosing).some(hasIt);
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

/** Interprets every function of a file, and gives what it proved and inferred. */
export function analyse(input: AnalysisInput): FileAnalysis {
  const { ts, file } = input;
  const checker = new Checker(ts, input.program);
  if (file.isDeclarationFile || !(input.force || mayUseTensors(input, checker))) return NOTHING;
  const roots = new Roots(new Session(input, checker));
  const byUnit = roots.ofFile();
  const results = [...byUnit.values()];

  const rootOf = (node: TS.Node): RootResult | undefined => {
    if (ts.isSourceFile(node)) return undefined;
    const unit = unitOf(ts, containerOf(ts, node));
    return byUnit.get(unit) ?? rootOf(unit);
  };
  const tensorAt = (node: TS.Node): InferredTensor | undefined => {
    const sighting = rootOf(node)?.observations.tensors.get(node);
    return sighting && inferredTensor(sighting);
  };
  return {
    findings: findingsOf(roots, results),
    get ops() {
      const uses = results.flatMap(({ observations }) => [...observations.ops.values()]);
      return uses
        .map((use) => ({
          ...use,
          get result() {
            return tensorAt(use.node);
          },
        }))
        .sort((a, b) => a.node.end - b.node.end);
    },
    interruptions: results.flatMap(({ interruption }) => interruption ?? []),
    tensorAt,
    sizeNamed(name, node) {
      const binding = lookUp(indexOf(ts, file), name, node);
      const size =
        binding?.writes.length === 0 ? rootOf(binding.name)?.observations.numbers.get(binding.name) : undefined;
      // The symbols of another function's analysis mean nothing in this one's.
      return typeof size === 'number' || (binding && rootOf(binding.name) === rootOf(node)) ? size : undefined;
    },
    tensorParameters: (fn) => byUnit.get(fn)?.parameters ?? [],
  };
}

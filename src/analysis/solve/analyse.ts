import type TS from 'typescript';
import type { AnalysisInput, FileAnalysis, InferredTensor, Interruption } from '../contract/result.js';
import { projectOf } from '../graph/project.js';
import { once } from '../memo.js';
import { inferredTensor } from '../report/observations.js';
import { functionsIn, indexOf } from '../syntax/binder.js';
import { lookUp } from '../syntax/file-index.js';
import { findingsOf, solutionsOf } from './findings.js';
import { tensorFromCallers } from './from-callers.js';
import { NOT_RUN, Roots } from './roots.js';
import { lifetimeFindings } from './lifetimes.js';

const NOTHING: FileAnalysis = {
  findings: [],
  ops: [],
  interruptions: [],
  interruptionsSoFar: () => [],
  lifetimeFindings: () => [],
  tensorAt: () => undefined,
  tensorFromCallers: () => undefined,
  sizeNamed: () => undefined,
  functions: () => [],
  tensorParameters: () => [],
};

/** Interprets the functions of a file, as they are asked about, and gives what it proved and inferred. */
export function analyse(input: AnalysisInput): FileAnalysis {
  const { file, force = false } = input;
  const project = projectOf(input);
  const { ts } = project;
  if (file.isDeclarationFile || !(force || project.reach.includes(file))) return NOTHING;
  const solutions = solutionsOf(project);
  const forced = force ? file : undefined;
  const roots = solutions.rootsOf({ trustsClaims: false, knowsCallers: false }, forced);
  const observed = new Roots(solutions.solver({ trustsClaims: true, knowsCallers: false }), { forced, observes: true });
  const informed = new Roots(solutions.solver({ trustsClaims: true, knowsCallers: true }), { forced, observes: true });
  const units = (): TS.Node[] => [file, ...indexOf(ts, file).units];
  const results = once(() => [...new Set(units().map((unit) => roots.covering(unit)))]);
  const findings = once(() => findingsOf(project, results(), input));
  const interruptionsIn = (from: Roots): Interruption[] =>
    units().flatMap((unit) => from.known(unit)?.interruption ?? []);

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
      return interruptionsIn(roots);
    },
    interruptionsSoFar: () => [roots, observed].flatMap(interruptionsIn),
    models: project.files.factsOf(file, findings),
    lifetimeFindings: once(() => lifetimeFindings(project, file)),
    tensorAt,
    tensorFromCallers: (node) => tensorFromCallers(informed, tensorAt(node), node),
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

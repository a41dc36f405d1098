// Runs the code that raises a question of lifetimes once more, and follows who owns each tensor.
import type TS from 'typescript';
import type { Finding } from '../contract/finding.js';
import { entriesOf } from '../graph/entries.js';
import { mayUseFreed, startsWork } from '../graph/freeing.js';
import type { Project } from '../graph/project.js';
import { runUnit } from '../interpret/evaluate/units.js';
import { Tracker } from '../interpret/lifetimes/tracker.js';
import { Machine } from '../interpret/machine.js';
import { memoised, remembered } from '../memo.js';
import { isInTest } from '../report/expected-throws.js';
import { findingOfDeadUse } from '../report/lifetimes/dead-uses.js';
import { findingsOfLeaks } from '../report/lifetimes/leaks.js';
import { indexOf } from '../syntax/binder.js';
import { solutionsOf } from './findings.js';

/** A finding, with the node that it is reported at. */
type Placed = readonly [TS.Node, Finding];

class Runs {
  private readonly results = new Map<TS.Node, readonly Placed[]>();

  constructor(private readonly project: Project) {}

  of(unit: TS.Node): readonly Placed[] {
    return remembered(this.results, unit, () => (this.project.relevance.ofUnit(unit) === 'none' ? [] : this.run(unit)));
  }

  private run(unit: TS.Node): Placed[] {
    const { project } = this;
    const entries = entriesOf(project);
    const registrations = entries.of(unit);
    const isUnscoped = (project.ts.isSourceFile(unit) || registrations.length > 0) && !isInTest(project, unit);
    const recurrence = registrations.map((one) => entries.recurrenceOf(one)).find(Boolean);
    const solver = solutionsOf(project).solver({ trustsClaims: false, knowsCallers: false });
    const m = new Machine(project, solver.inquire(), unit, 'lifetimes');
    const tracker = (m.lifetimes = new Tracker(m, isUnscoped));
    m.budget.expectTensors();
    tracker.runRoot(() => runUnit(m), !recurrence ? 'never' : recurrence[0].isSure ? 'surely' : 'maybe');
    const leaks = isUnscoped ? findingsOfLeaks(tracker, recurrence) : [];
    return [
      ...tracker.uses.dead.map((use) => findingOfDeadUse(tracker, use)).filter((one) => one !== undefined),
      ...(leaks.length > 0 && leavesScopeOpen(project, m.file) ? [] : leaks),
    ];
  }
}

const runsOf = memoised((project: Project) => new Runs(project));

/** Whether a function opens a scope by hand and leaves it to another to close, so that it may be open anywhere. */
function leavesScopeOpen({ ts, libraries, globals, callees }: Project, near: TS.SourceFile): boolean {
  const scopes = libraries.flatMap(({ lifetimes }) => lifetimes?.manualScope ?? []);
  return globals.filesAround(near).some((file) => {
    const unitsWith = (name: string): TS.Node[] =>
      (file.text.includes(name) &&
        indexOf(ts, file)
          .accesses.get(name)
          ?.map((use) => callees.runningUnitOf(use))) ||
      [];
    return scopes.some(({ open, close }) => unitsWith(open).some((unit) => !unitsWith(close).includes(unit)));
  });
}

/** The uses after dispose and the leaks in a file, in source order. */
export function lifetimeFindings(project: Project, file: TS.SourceFile): Finding[] {
  const { ts, importers, callees } = project;
  const entries = entriesOf(project);
  if ([file, ...indexOf(ts, file).units].every((unit) => project.relevance.ofUnit(unit) === 'none')) return [];
  const units = new Set([
    ...indexOf(ts, file).units.filter((unit) => mayUseFreed(project, unit)),
    ...importers
      .dependantsOf(file)
      .flatMap((other) => [...(startsWork(other, ts) ? [other] : []), ...entries.in(other).map(({ unit }) => unit)]),
  ]);
  const findings = new Map<TS.Node | string, Finding>();
  for (const [node, finding] of [...units].flatMap((unit) => runsOf(project).of(unit))) {
    if (node.getSourceFile() !== file) continue;
    const key = finding.kind === 'leak' ? callees.runningUnitOf(node) : `${finding.span.start}`;
    const known = findings.get(key);
    if (!known || finding.span.start < known.span.start) findings.set(key, finding);
  }
  return [...findings.values()].sort((a, b) => a.span.start - b.span.start);
}

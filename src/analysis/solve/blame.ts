// Where a caller supplies only sizes, and a model's own tensors contradict each other, the fault is put on the op.
import type TS from 'typescript';
import type { Finding } from '../contract/finding.js';
import { fileAndLine } from '../interpret/ops/wording.js';
import { remembered } from '../memo.js';
import { relatedPlace, spanOf } from '../report/places.js';
import type { Candidate } from '../report/recorder.js';
import { indexOf } from '../syntax/binder.js';
import type { Liveness } from './liveness.js';
import { type RootResult, Roots } from './roots.js';

const MOVABLE: ReadonlySet<string> = new Set(['shape', 'rank', 'axis', 'dtype']);

/** A fault that showed at a caller, and belongs to a model. */
export interface Contradiction {
  readonly candidate: Candidate;
  /** The model's file, and the finding as it stands there. */
  readonly file: TS.SourceFile;
  readonly finding: Finding;
  /** The call has failed before it comes to this. */
  readonly isKnockOn: boolean;
}

const isConfusion = ({ finding }: Candidate): boolean => finding.kind === 'dim-confusion';

/** The finding on the op, or else on the last call that the model's file makes on the way to it. */
function movedInto(
  ts: typeof TS,
  file: TS.SourceFile,
  { finding, anchor, path, text }: Candidate,
): Finding | undefined {
  const index = path.findIndex((node) => node.getSourceFile() === file);
  if (index < 0) return undefined;
  const [place, through] = [path[index]!, path[index + 1]];
  const [op] = finding.related;
  const origin = through
    ? `It is called from ${fileAndLine(through)}, with the sizes of ${fileAndLine(anchor)}.`
    : `The sizes come from ${fileAndLine(anchor)}.`;
  return {
    ...finding,
    atCaller: index > 0,
    span: index > 0 ? spanOf(ts, place) : op!.span,
    message: `${index > 0 ? `This call fails at ${fileAndLine(finding.node)}: ` : ''}${text} ${origin}`,
    related: [
      ...(index > 0 ? [op!] : []),
      ...(through ? [relatedPlace(ts, through, 'It is called from here.')] : []),
      relatedPlace(ts, anchor, 'The sizes come from this call.'),
    ],
  };
}

export class Blame {
  private readonly known = new Map<RootResult, Contradiction[]>();
  private readonly withSizesOnly: Roots;

  constructor(
    private readonly roots: Roots,
    private readonly liveness: Liveness,
  ) {
    this.withSizesOnly = new Roots(roots.solver, { passesSizesOnly: true });
  }

  /** The code that has the fault whatever tensors `unit` passes: by the names of its sizes, or by their values. */
  private ownerOf(unit: TS.Node, { finding, anchor, callees }: Candidate): TS.Node | undefined {
    const { roots } = this;
    const { classes } = roots.solver.project;
    const isAtOp = (other: Candidate): boolean => other.finding.node === finding.node;
    const isConfused = (callee: TS.Node): boolean => roots.covering(callee).candidates.filter(isConfusion).some(isAtOp);
    const confused = finding.kind === 'shape' ? callees.findLast(isConfused) : undefined;
    if (confused) return confused;
    const model = callees.map((callee) => classes.ofMember(callee) ?? callee).findLast((one) => roots.of(one).isModel);
    const outlasts = (other: Candidate): boolean =>
      isAtOp(other) && other.anchor === anchor && other.finding.kind === finding.kind;
    return model && this.withSizesOnly.of(unit).candidates.some(outlasts) ? model : undefined;
  }

  /** Those that show in the analysis of a unit. */
  shownBy(unit: TS.Node): Contradiction[] {
    const { roots } = this;
    const { ts, importers } = roots.solver.project;
    const result = roots.covering(unit);
    return remembered(this.known, result, () =>
      result.candidates.flatMap((candidate) => {
        const { atCaller, kind, details } = candidate.finding;
        if (!atCaller || !MOVABLE.has(kind) || details.local || roots.belongsToCallee(candidate)) return [];
        const file = this.ownerOf(result.unit!, candidate)?.getSourceFile();
        const finding = file && movedInto(ts, file, candidate);
        const isFound = finding && importers.dependantsOf(file).includes(unit.getSourceFile());
        const isKnockOn =
          candidate !==
          result.candidates.find((one) => one.anchor === candidate.anchor && MOVABLE.has(one.finding.kind));
        return isFound && this.liveness.isLive(result.unit!) ? { candidate, file, finding, isKnockOn } : [];
      }),
    );
  }

  /** Those that belong to a file. Its users are analysed only if `results`, its own, show that there may be some. */
  belongingTo(file: TS.SourceFile, results: readonly RootResult[]): Contradiction[] {
    const { ts, importers } = this.roots.solver.project;
    if (!results.some(({ isModel, candidates }) => isModel || candidates.some(isConfusion))) return [];
    return importers
      .dependantsOf(file)
      .toSorted((a, b) => (a.fileName < b.fileName ? -1 : 1))
      .flatMap((user) => [user, ...indexOf(ts, user).units].flatMap((unit) => this.shownBy(unit)))
      .filter((contradiction) => contradiction.file === file);
  }
}

import type TS from 'typescript';
import { type Atom, countOfAxes, formatShape, keyOf, type Shape, type Size, soleAtom } from '../../shape/index.js';
import type { Finding } from '../contract/finding.js';
import type { Library } from '../contract/library.js';
import type { OpUse } from '../contract/result.js';
import type { Recorder as Listener } from '../interpret/listeners.js';
import type { Machine } from '../interpret/machine.js';
import type { ModelCall } from '../interpret/ops/model-call.js';
import type { Report } from '../interpret/ops/outcome.js';
import type { OpSite } from '../interpret/ops/run-op.js';
import { fileAndLine } from '../interpret/ops/wording.js';
import { remembered } from '../memo.js';
import { throwIsExpected } from './expected-throws.js';
import { containerOf, isInlineCallback, isInvocation, unitOf } from '../syntax/nodes.js';
import { Parameters } from './parameters.js';
import { relatedPlace, spanOf } from './places.js';

/** A finding, with what is needed to tell whether a function that was called on the way is to blame instead. */
export interface Candidate {
  readonly finding: Finding;
  readonly anchor: TS.Node;
  /** The functions between the anchor and the op. */
  readonly callees: readonly TS.Node[];
  /** The op, and the calls between it and the anchor, innermost first. */
  readonly path: readonly TS.Node[];
  /** What is wrong at the op. */
  readonly text: string;
}

export type OpRun = Omit<OpUse, 'result'>;

interface Entry extends Candidate {
  /** It was found under an undecided condition in a loop, which may hold only in other iterations. */
  readonly tentative: boolean;
  times: number;
  /** Every time had the same repairs. */
  consistent: boolean;
}

function titlesOf({ repairs }: Pick<Report, 'repairs'>): string {
  return repairs.map(({ title, safe }) => `${title}${safe}`).join();
}

/** Collects what the analysis of one function finds. */
export class Recorder implements Listener {
  readonly ops = new Map<TS.Node, OpRun>();
  readonly parameters: Parameters;
  /** Callbacks that were analysed where they are written, and so need no analysis alone. */
  readonly ranInPlace = new Set<TS.Node>();
  /** It has come to the call of a model, or of what may be one. */
  runsModel = false;
  private readonly entries: Entry[] = [];
  private readonly runs = new Map<TS.Node, number>();
  private readonly asserted = new Set<Atom['key']>();
  private readonly meetings = new Map<string, TS.Node>();

  constructor(
    private readonly m: Machine,
    private readonly root: TS.Node,
  ) {
    this.parameters = new Parameters(m, (node) => this.anchorOf(node));
  }

  /** Whether `node` is in the root function, or in callbacks written in place within it. */
  private isInRoot(node: TS.Node): boolean {
    const { ts } = this.m;
    if (node === this.root) return true;
    const container = ts.isSourceFile(node) ? undefined : containerOf(ts, node);
    return (
      container !== undefined &&
      (unitOf(ts, container) === this.root || (isInlineCallback(ts, container) && this.isInRoot(container)))
    );
  }

  /** The last place in the root function on the way to `node`. */
  anchorOf(node: TS.Node): TS.Node {
    if (this.m.frame.inRoot) return node;
    return (
      [...this.m.frames.flatMap(({ site }) => site ?? []), node].findLast((site) => this.isInRoot(site)) ?? this.root
    );
  }

  report(report: Report, node: TS.Node, fails: boolean): void {
    const { m } = this;
    const { ts, frames, frame } = m;
    if (!m.live || m.unsure || (m.guards.isGuarded && !report.details.local) || (report.details.local && !frame.inRoot))
      return;
    const anchor = this.anchorOf(node);
    const known = this.entries.find(
      (entry) => entry.anchor === anchor && entry.finding.node === node && entry.finding.kind === report.kind,
    );
    // A proven fault says more than the hazard that an earlier pass saw there.
    if (known && !(known.finding.details.local && !report.details.local)) {
      known.times++;
      known.consistent &&= titlesOf(known.finding) === titlesOf(report);
      return;
    }
    if (known) this.entries.splice(this.entries.indexOf(known), 1);
    const sites = [node, ...frames.flatMap(({ site }) => site ?? []).reverse()];
    // What is said of the code at the op holds whether or not anything throws.
    if (!report.details.local && report.kind !== 'promotion' && throwIsExpected(m.project, sites)) return;

    const atCaller = anchor !== node;
    const { kind, library, details, at } = report;
    const text = report.message();
    const finding: Finding = {
      kind,
      library,
      details,
      node,
      atCaller,
      span: at && !atCaller ? { start: at.getStart(), end: at.end } : spanOf(ts, anchor),
      message: atCaller ? `This call ${fails ? 'fails at' : 'leads to'} ${fileAndLine(node)}: ${text}` : text,
      related: atCaller ? [relatedPlace(ts, at ?? node, fails ? 'It fails here.' : 'It leads here.')] : [],
      repairs: frame.inRoot ? report.repairs : [],
    };
    const callees = frames.filter(({ inRoot }) => !inRoot).map(({ unit }) => unit);
    const tentative = m.conditionsAtLoop !== undefined && m.conditions > m.conditionsAtLoop;
    const path = sites.slice(0, sites.indexOf(anchor));
    this.entries.push({ finding, anchor, callees, path, text, tentative, times: 1, consistent: true });
  }

  rankClaimed(type: TS.TypeNode, library: Library, shape: Shape, claimed: number): void {
    this.countRun(type);
    if (claimed === shape.length) return;
    const message = (): string =>
      `This type says ${countOfAxes(claimed)}, but the tensor is ${formatShape(shape)}, which has ${shape.length}.`;
    this.report(
      { kind: 'rank-cast', library, message, at: type, repairs: [], details: { rank: shape.length } },
      type,
      false,
    );
  }

  metUnknownModel(): void {
    this.runsModel = true;
  }

  private countRun(node: TS.Node): void {
    if (this.m.mayRepeat && !this.m.unsure) this.runs.set(node, (this.runs.get(node) ?? 0) + 1);
  }

  opRan({ node, library, name, op, receiver }: OpSite, call: ModelCall): void {
    const { m, parameters } = this;
    const { role } = op.options;
    this.countRun(node);
    this.runsModel ||= role === 'model-call';
    if (!isInvocation(m.ts, node)) return;
    if (role !== 'inert') parameters.givenToOp(call, role === 'assertion');
    if (m.frame.inRoot)
      this.ops.set(node, { node, library, name, role, isMethod: receiver !== undefined, inScope: m.scopeDepth > 0 });
  }

  noteAsserted(size: Size): void {
    const atom = soleAtom(size);
    if (atom && this.m.frame.inRoot) this.asserted.add(atom.key);
  }

  isAsserted({ key }: Atom): boolean {
    return this.asserted.has(key);
  }

  /** Whether `node` is the first op at which these two sizes met. The later ones only repeat it. */
  isFirstMeeting(pair: readonly Size[], node: TS.Node): boolean {
    return remembered(this.meetings, pair.map(keyOf).sort().join(), () => node) === node;
  }

  candidates(): Candidate[] {
    return this.entries.flatMap((entry) => {
      const always = entry.times >= (this.runs.get(entry.finding.node) ?? 0);
      if (entry.tentative && !always) return [];
      const repairs = entry.finding.repairs.map((repair) => ({
        ...repair,
        safe: repair.safe && always && entry.consistent,
      }));
      return { ...entry, finding: { ...entry.finding, repairs } };
    });
  }
}

// Works invariants out on demand, and keeps them for the program. No answer depends on the order of the questions.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { unknown } from '../domain/values/make.js';
import type { Place } from '../graph/place.js';
import type { Project } from '../graph/project.js';
import type { Environment } from '../interpret/environment.js';
import { worthOfWriter } from '../interpret/policy.js';
import { remembered } from '../memo.js';
import { isInlineCallback } from '../syntax/nodes.js';
import type { Approximation } from './approximation.js';
import { solvePlace } from './invariants.js';
import type { Solution } from './iteration.js';

export interface Mode {
  /** Shapes that a model file only declares are taken to be true. */
  readonly trustsClaims: boolean;
  /** A parameter holds what the program's calls pass. Otherwise it may hold anything. */
  readonly knowsCallers: boolean;
}

/** What an answer rests on. */
class Basis {
  /** How many levels of writers were run for it. */
  height = 0;
  /** There were more levels than it was allowed. */
  isCut = false;
  hasMetClaims = false;
  /** It would be another if parameters were known. */
  hasMetParameters = false;
  usesApproximation = false;
  /** The depth of the outermost question that was still open when it was asked again. */
  openDepth = Infinity;
  /** The places with writers that it read, itself or through constants. */
  readonly reads = new Map<Place, Solution>();
}

export interface Answer<T = unknown> {
  readonly result: T;
  readonly basis: Basis;
}

/** The answers to one question: the one that needed no more levels than it had, and the others by that number. */
interface Answers {
  whole?: Answer;
  readonly cut: (Answer | undefined)[];
  /** The depth at which it is being worked out, by that number too. */
  readonly open: (number | undefined)[];
}

export class Solver {
  readonly answers = new Map<object, Answers>();
  /** Undoes the answers that rest on a question which is still open. */
  readonly provisional: (() => void)[] = [];
  depth = 0;

  constructor(
    readonly project: Project,
    readonly mode: Mode,
  ) {}

  inquire(): Inquiry {
    return new Inquiry(this, new Basis(), BUDGETS.placeDepth, 0, undefined);
  }
}

const NOT_KNOWN = (reason: string): Solution => ({ value: unknown(reason), isConstant: false, writers: new Set() });
const TOO_DEEP = NOT_KNOWN('it rests on too long a chain of other values');
const NOTHING_YET: Solution = { value: undefined, isConstant: false, writers: new Set() };
const CIRCULAR = NOT_KNOWN('it is defined in terms of itself');

/** The environment of the runs that are made for one question. */
export class Inquiry implements Environment {
  readonly project: Project;

  constructor(
    readonly solver: Solver,
    readonly basis: Basis,
    /** The levels of writers that may still be run, and those between here and the question. */
    private readonly levels: number,
    private readonly offset: number,
    private readonly approximation: Approximation | undefined,
  ) {
    this.project = solver.project;
  }

  trustsClaims(): boolean {
    this.basis.hasMetClaims = true;
    return this.solver.mode.trustsClaims;
  }

  /** The environment of the writers of a place, if there is a level left for them. */
  forWriters(approximation?: Approximation): Inquiry | undefined {
    const { basis, levels, offset } = this;
    basis.isCut ||= levels === 0;
    basis.height = Math.max(basis.height, offset + 1);
    return levels === 0 ? undefined : new Inquiry(this.solver, basis, levels - 1, offset + 1, approximation);
  }

  /** Whether a writer is worth running whole, this far from the question. */
  mayRunWhole(unit: TS.Node): boolean {
    const { basis, levels, offset } = this;
    const worth = worthOfWriter(this.project, unit);
    if (worth !== 'first') return worth === 'always';
    const needed = BUDGETS.placeDepth - 1;
    basis.isCut ||= levels < needed;
    basis.height = Math.max(basis.height, offset + needed);
    return levels >= needed;
  }

  /** Gives what `run` gives, and the places with writers that it read. */
  reading<T>(run: (inquiry: Inquiry) => T): [T, ReadonlyMap<Place, Solution>] {
    const basis = new Basis();
    const result = run(new Inquiry(this.solver, basis, this.levels, 0, this.approximation));
    this.restOn(basis);
    return [result, basis.reads];
  }

  /** A callback that is written in place has no other caller, which is worth finding for what it stores. */
  private knowsCallersOf(unit: TS.Node): boolean {
    const { mode, depth, project } = this.solver;
    return mode.knowsCallers || (depth > 0 && isInlineCallback(project.ts, unit));
  }

  invariantOf(place: Place): Solution {
    const { approximation, basis } = this;
    if (place.home.kind === 'arguments' && !this.knowsCallersOf(place.home.unit))
      return ((basis.hasMetParameters = true), TOO_DEEP);
    const isApproximated = approximation?.covers(place) === true;
    const solution = isApproximated
      ? approximation.read()
      : this.ask(
          place,
          (inquiry) => solvePlace(inquiry, place),
          place.home.kind === 'expression' ? NOTHING_YET : CIRCULAR,
          TOO_DEEP,
        );
    if (this.offset === 0) {
      basis.usesApproximation ||= isApproximated;
      if (!solution.isConstant || solution.writers.size > 0) basis.reads.set(place, solution);
    }
    return solution;
  }

  private restOn(other: Basis): void {
    const { basis, offset } = this;
    basis.height = Math.max(basis.height, other.height + offset);
    basis.isCut ||= other.isCut;
    basis.hasMetClaims ||= other.hasMetClaims;
    basis.hasMetParameters ||= other.hasMetParameters;
    basis.openDepth = Math.min(basis.openDepth, other.openDepth);
    if (offset > 0) return;
    basis.usesApproximation ||= other.usesApproximation;
    for (const [place, solution] of other.reads) basis.reads.set(place, solution);
  }

  private recall(key: object, answers: Answers): Answer | undefined {
    const { levels, approximation } = this;
    const own = approximation?.answers.get(key);
    if (own) return (approximation!.read(), own);
    const known = answers.whole && answers.whole.basis.height <= levels ? answers.whole : answers.cut[levels];
    return approximation && [...(known?.basis.reads.keys() ?? [])].some((place) => approximation.covers(place))
      ? undefined
      : known;
  }

  /** @param seesApproximation The answer may rest on the values that the place being solved has so far. */
  ask<T>(
    key: object,
    compute: (inquiry: Inquiry) => T,
    circular: T,
    tooDeep: T = circular,
    seesApproximation: boolean = true,
  ): T {
    const { solver, levels } = this;
    const answers = remembered(solver.answers, key, (): Answers => ({ cut: [], open: [] }));
    let answer = (seesApproximation ? this : new Inquiry(solver, this.basis, levels, 0, undefined)).recall(
      key,
      answers,
    );
    if (!answer) {
      const openDepth = answers.open[levels] ?? (solver.depth >= BUDGETS.constantDepth ? Infinity : undefined);
      if (openDepth !== undefined) {
        this.basis.openDepth = Math.min(this.basis.openDepth, openDepth);
        return openDepth === Infinity ? tooDeep : circular;
      }
      answer = this.work(key, answers, compute, seesApproximation ? this.approximation : undefined);
      // Whoever rests on it would otherwise be worked out again for each approximation, to no end.
      if (!seesApproximation) answer.basis.reads.clear();
    }
    this.restOn(answer.basis);
    return answer.result as T;
  }

  private work(
    key: object,
    answers: Answers,
    compute: (inquiry: Inquiry) => unknown,
    approximation: Approximation | undefined,
  ): Answer {
    const { solver, levels } = this;
    const basis = new Basis();
    const depth = (answers.open[levels] = solver.depth++);
    const first = solver.provisional.length;
    let result: unknown;
    try {
      result = compute(new Inquiry(solver, basis, levels, 0, approximation));
    } finally {
      solver.depth--;
      answers.open[levels] = undefined;
      if (basis.openDepth >= depth) for (const undo of solver.provisional.splice(first)) undo();
    }
    if (basis.openDepth >= depth) basis.openDepth = Infinity;
    const answer = { result, basis };
    const keep = (kept: Answer | undefined): void => {
      if (basis.usesApproximation)
        void (kept ? approximation!.answers.set(key, kept) : approximation!.answers.delete(key));
      else if (basis.isCut) answers.cut[levels] = kept;
      else answers.whole = kept;
    };
    keep(answer);
    if (basis.openDepth < depth) solver.provisional.push(() => keep(undefined));
    return answer;
  }
}

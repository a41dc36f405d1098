// Most code cannot lead to an op on a tensor. These tests read that off its text, before anything is interpreted.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { mentionsWithin } from '../syntax/file-index.js';
import { Leads } from './leads.js';
import { sourcesOfMember } from './member-sources.js';
import type { Project } from './project.js';
import { Search } from './search.js';
import { contains, hasBody } from '../syntax/nodes.js';
import { isTensorParameter } from './tensor-types.js';
import { isCommonMethod } from './vocabulary.js';

/** How near code is to ops: it cannot lead to one, it uses code that can, or it names a library or its types. */
export type Nearness = 'none' | 'indirect' | 'direct';

export class Signs {
  private readonly leads = new Map<TS.Node, Leads>();
  private readonly units = new Map<TS.Node, Nearness>();
  private readonly givers = new Map<TS.Node, boolean>();
  private readonly statements = new Map<TS.Node, boolean>();
  private readonly ends = new Map<TS.Node, number>();

  /** Whether running a piece of code may run an op, or bring a tensor into it. */
  private readonly running = new Search<TS.Node>((code) =>
    this.project.ts.isParameter(code) && isTensorParameter(this.project, code)
      ? 'goal'
      : this.stepsFrom(this.leadsOf(code)),
  );

  constructor(private readonly project: Project) {}

  /** Of a class, only what constructing it runs counts. */
  ofUnit(unit: TS.Node): Nearness {
    return remembered(this.units, unit, this.findNearness);
  }

  /** Whether a function may give an instance of a class that has ops in it. */
  mayGiveModel(fn: TS.Node): boolean {
    return remembered(this.givers, fn, () =>
      this.around(this.leadsOf(fn)).some(({ classes }) => classes.some((owner) => this.running.reaches(owner))),
    );
  }

  /** Whether a statement may run an op on values other than those in its function's variables. */
  mayRunOp(statement: TS.Node): boolean {
    return remembered(this.statements, statement, () => this.leadToOp(this.leadsOfStatement(statement)));
  }

  /** Where the last statement of a function or file ends that may run an op, on whatever value. */
  endOfOps(unit: TS.Node): number {
    const { ts } = this.project;
    const mayRunAnyOp = (statement: TS.Node): boolean => {
      const leads = this.leadsOfStatement(statement);
      return leads.calls.some((name) => !name || !isCommonMethod(name)) || this.leadToOp(leads);
    };
    return remembered(this.ends, unit, () => {
      const body = hasBody(ts, unit) ? unit.body! : unit;
      return ts.isBlock(body) || ts.isSourceFile(body) ? (body.statements.findLast(mayRunAnyOp)?.end ?? 0) : unit.end;
    });
  }

  private leadToOp(leads: Leads): boolean {
    const steps = this.stepsFrom(leads);
    return steps === 'goal' || steps.some((code) => this.running.reaches(code));
  }

  /** The code that may run next: what it names, and the methods that it may call on the instances made around it. */
  private stepsFrom(leads: Leads): readonly TS.Node[] | 'goal' {
    if (leads.hasOp) return 'goal';
    let steps: readonly TS.Node[] = leads.runs;
    // A method that is found this way may make or call more.
    for (let round = 0, found = 0; round < BUDGETS.signRounds; round++) {
      const near = this.around(leads, steps);
      const callsValue = leads.calls.length > 0;
      if (near.some(({ hasOp, holdsModule }) => hasOp || (callsValue && holdsModule))) return 'goal';
      const methods = this.methodsCalled(leads, near);
      if (methods?.hasOp) return 'goal';
      if (!methods || methods.runs.length === found) break;
      found = methods.runs.length;
      steps = methods.runs.concat(leads.runs);
    }
    return steps;
  }

  private methodsCalled(leads: Leads, near: readonly Leads[]): Leads | undefined {
    const classes = new Set<TS.ClassLikeDeclaration>();
    const tabled: TS.Node[] = [];
    for (let index = 0; index < near.length; index++) {
      const other = near[index]!;
      if (other.classes.length > 0) for (const owner of other.classes) classes.add(owner);
      if (other.tabled.length > 0 && leads.calls.length > 0) tabled.push(...other.tabled);
    }
    if (classes.size + tabled.length === 0) return undefined;
    const methods = new Leads(this.project, leads.file, [], () => true);
    methods.addCode(tabled);
    const names = leads.calls.concat(...near.map(({ callsOnGiven }) => callsOnGiven));
    for (const owner of names.length > 0 ? classes : []) {
      const declared = this.project.origins.memberNamesOf(owner);
      for (const name of new Set(declared ? names.filter((one) => declared.has(one)) : names))
        methods.addClassMember(owner, name);
    }
    return methods;
  }

  /** Some code's leads and those of the code nearest to it. */
  private around(leads: Leads, steps: readonly TS.Node[] = leads.runs): Leads[] {
    const near = [leads];
    for (let index = 0; index < near.length; index++) {
      const runs = index === 0 ? steps : near[index]!.runs;
      for (let at = 0; at < runs.length; at++) {
        const next = this.leadsOf(runs[at]!);
        if (!near.includes(next) && near.push(next) >= BUDGETS.signBreadth) return near;
      }
    }
    return near;
  }

  private readonly findNearness = (unit: TS.Node): Nearness => {
    const { project } = this;
    const { ts } = project;
    const isDirect = (code: TS.Node): boolean =>
      this.leadsOf(code).usesLibrary ||
      (ts.isFunctionLike(code) && code.parameters.some((parameter) => isTensorParameter(project, parameter)));
    const parts = ts.isClassLike(unit) ? sourcesOfMember(ts, unit, undefined).code : [unit];
    return parts.some(isDirect) ? 'direct' : parts.some((code) => this.running.reaches(code)) ? 'indirect' : 'none';
  };

  private leadsOfStatement(statement: TS.Node): Leads {
    const { ts } = this.project;
    const file = statement.getSourceFile();
    const mentions = mentionsWithin(indexOf(ts, file), statement);
    return new Leads(this.project, file, mentions, ({ container }) => container !== file);
  }

  private leadsOf(code: TS.Node): Leads {
    return this.leads.get(code) ?? remembered(this.leads, code, this.findLeads);
  }

  private readonly findLeads = (code: TS.Node): Leads => {
    const { project } = this;
    const { ts, origins } = project;
    const file = code.getSourceFile();
    const mentions = mentionsWithin(indexOf(ts, file), code);
    // The functions and classes that a file declares run only where their names are used.
    const own = code === file ? mentions.filter(({ isDormant }) => !isDormant) : mentions;
    const leads = new Leads(project, file, own, ({ name }) => contains(code, name));
    const base = ts.isClassLike(code) ? origins.baseOf(code) : undefined;
    if (base?.kind === 'class') leads.runs.push(base.node);
    return leads;
  };
}

// Most code cannot lead to an op on a tensor. These tests read that off its text, before anything is interpreted.
import type TS from 'typescript';
import { remembered } from '../memo.js';
import { indexOf } from './binder.js';
import { mentionsWithin } from './file-index.js';
import { Leads } from './leads.js';
import type { Project } from './project.js';
import { Search } from './search.js';
import { isTensorParameter } from './tensor-types.js';

/** How near code is to ops: it cannot lead to one, it uses code that can, or it names a library or its types. */
export type Nearness = 'none' | 'indirect' | 'direct';

export class Signs {
  private readonly leads = new Map<TS.Node, Leads>();
  private readonly statements = new Map<TS.Node, boolean>();
  private readonly tails = new Map<TS.Node, boolean>();
  private readonly units = new Map<TS.Node, Nearness>();

  /** Whether running a piece of code may run an op, or bring a tensor into it. */
  private readonly running = new Search<TS.Node>((code) => {
    const leads = this.leadsOf(code);
    return this.isTensorSource(code) || this.runsOpItself(leads) ? 'goal' : leads.runs;
  });

  /** Whether there is an op in any code that it can get hold of. */
  private readonly holding = new Search<TS.Node>((code) => {
    const leads = this.leadsOf(code);
    return this.isTensorSource(code) || leads.hasOp || leads.holdsModule ? 'goal' : leads.runs.concat(leads.holds);
  });

  constructor(private readonly project: Project) {}

  /** Of a class, only what constructing it runs counts. */
  ofUnit(unit: TS.Node): Nearness {
    return remembered(this.units, unit, this.findNearness);
  }

  /** Whether a function may give something that has ops in it, such as an instance of a model's class. */
  mayGiveModel(unit: TS.Node): boolean {
    return this.holding.reaches(unit);
  }

  /** Whether a statement, with what follows it up to `end`, may run an op on values other than its function's own. */
  mayRunOp(statement: TS.Node, end: number = statement.end): boolean {
    const { project } = this;
    return remembered(end === statement.end ? this.statements : this.tails, statement, () => {
      const mentions = mentionsWithin(indexOf(project.ts, statement.getSourceFile()), statement, end);
      const leads = new Leads(project, statement, mentions, ({ container }) => !project.ts.isSourceFile(container));
      const mayFeedOp = end !== statement.end && leads.callsValue;
      return mayFeedOp || this.runsOpItself(leads) || leads.runs.some((code) => this.running.reaches(code));
    });
  }

  private isTensorSource(code: TS.Node): boolean {
    return this.project.ts.isParameter(code) && isTensorParameter(this.project, code);
  }

  /** It has an op, or it calls a value that may be something which has one. */
  private runsOpItself({ hasOp, holdsModule, callsValue, runs, holds }: Leads): boolean {
    if (hasOp) return true;
    const holdsOp = (code: TS.Node): boolean => this.holding.reaches(code);
    const callsHeld = callsValue || runs.some((code) => this.leadsOf(code).callsParameter);
    return callsHeld && (holdsModule || runs.some(holdsOp) || holds.some(holdsOp));
  }

  private readonly findNearness = (unit: TS.Node): Nearness => {
    const { project } = this;
    const { ts, origins } = project;
    const isDirect = (code: TS.Node): boolean =>
      this.leadsOf(code).usesLibrary ||
      (ts.isFunctionLike(code) && code.parameters.some((parameter) => isTensorParameter(project, parameter)));
    const parts = ts.isClassLike(unit) ? origins.ofMember(unit, undefined).code : [unit];
    return parts.some(isDirect) ? 'direct' : parts.some((code) => this.running.reaches(code)) ? 'indirect' : 'none';
  };

  private leadsOf(code: TS.Node): Leads {
    return remembered(this.leads, code, this.findLeads);
  }

  private readonly findLeads = (code: TS.Node): Leads => {
    const { ts } = this.project;
    const mentions = mentionsWithin(indexOf(ts, code.getSourceFile()), code);
    // The functions and classes that are declared in a file run only where their names are used.
    const own = ts.isSourceFile(code) ? mentions.filter(({ isDormant }) => !isDormant) : mentions;
    // What gives a local variable its value is in this code too.
    const { pos, end } = code;
    return new Leads(this.project, code, own, ({ name }) => pos <= name.pos && name.pos < end);
  };
}

// Most code cannot lead to an op on a tensor. These tests read that off its text, before anything is interpreted.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type Mention, mentionsWithin } from '../syntax/file-index.js';
import { Dependencies } from './dependencies.js';
import { type ClassNode, isClassNode } from '../syntax/class-index.js';
import type { Project } from './project.js';
import { Search } from './search.js';
import { contains, hasBody } from '../syntax/nodes.js';
import { isTensorParameter } from './tensor-types.js';
import { isCommonMethod } from './vocabulary.js';

/** How near code is to ops: it cannot lead to one, it uses code that can, or it names a library or its types. */
export type Nearness = 'none' | 'indirect' | 'direct';

const DATA_MAKER = /^((Float|Int|Uint|BigInt)\d+\w*Array|(get|create)?ImageData)$/;

export class Relevance {
  private readonly dependencies = new Map<TS.Node, Dependencies>();
  private readonly units = new Map<TS.Node, Nearness>();
  private readonly dataMakers = new Map<TS.Node, boolean>();
  private readonly givers = new Map<TS.Node, boolean>();
  private readonly statements = new Map<TS.Node, boolean>();
  private readonly ends = new Map<TS.Node, number>();

  /** Whether running a piece of code may run an op, or bring a tensor into it. */
  private readonly running = new Search<TS.Node>((code) =>
    this.project.ts.isParameter(code) && isTensorParameter(this.project, code)
      ? 'goal'
      : this.stepsFrom(this.dependenciesOf(code)),
  );

  /** Whether running a function or constructing a class may build or load a model. */
  private readonly making = new Search<TS.Node>((code) => {
    const { ts, origins, vocabulary, classes } = this.project;
    const isMaker = ({ kind, node, text, member = text, use }: Mention): boolean =>
      kind === 'name' &&
      use !== 'read' &&
      vocabulary.modelMakers.has(vocabulary.modelMakers.has(text) ? text : member) &&
      origins.ofName(node as TS.Identifier).kind === 'library';
    if (ts.isClassLike(code)) {
      const { base } = classes.indexOf(code);
      return [...classes.sourcesOf(code, undefined).code, ...(base ? [base] : [])];
    }
    const isOwn = mentionsWithin(indexOf(ts, code.getSourceFile()), code).some(isMaker);
    return isOwn ? 'goal' : this.dependenciesOf(code).runs.filter((next) => hasBody(ts, next));
  });

  constructor(private readonly project: Project) {}

  makesModel(unit: TS.Node): boolean {
    return this.making.reaches(unit);
  }

  /** Whether a function's own text shows that it may give data of a known length: a typed array, or a picture's pixels. */
  makesData(fn: TS.Node): boolean {
    const { ts, origins } = this.project;
    const isSign = ({ kind, node, text, use }: Mention): boolean =>
      DATA_MAKER.test(text) ||
      (kind === 'name' && use === 'called' && origins.ofName(node as TS.Identifier).kind === 'host');
    return remembered(this.dataMakers, fn, () => mentionsWithin(indexOf(ts, fn.getSourceFile()), fn).some(isSign));
  }

  /** Of a class, only what constructing it runs counts. */
  ofUnit(unit: TS.Node): Nearness {
    return remembered(this.units, unit, this.findNearness);
  }

  hasOwnOp(code: TS.Node): boolean {
    return this.dependenciesOf(code).usesLibrary;
  }

  /** Whether a function may give an instance of a class that has ops in it. */
  mayGiveModel(fn: TS.Node): boolean {
    return remembered(this.givers, fn, () =>
      this.around(this.dependenciesOf(fn)).some(({ classes }) => classes.some((owner) => this.running.reaches(owner))),
    );
  }

  /** Whether a statement may run an op on values other than those in its function's variables. */
  mayRunOp(statement: TS.Node): boolean {
    return remembered(this.statements, statement, () => this.reachesOp(this.dependenciesOfStatement(statement)));
  }

  /** Where the last statement of a function or file ends that may run an op, on whatever value. */
  endOfOps(unit: TS.Node): number {
    const { ts } = this.project;
    const mayRunAnyOp = (statement: TS.Node): boolean => {
      const dependencies = this.dependenciesOfStatement(statement);
      return dependencies.calls.some((name) => !name || !isCommonMethod(name)) || this.reachesOp(dependencies);
    };
    return remembered(this.ends, unit, () => {
      const body = hasBody(ts, unit) ? unit.body! : unit;
      return ts.isBlock(body) || ts.isSourceFile(body) ? (body.statements.findLast(mayRunAnyOp)?.end ?? 0) : unit.end;
    });
  }

  private reachesOp(dependencies: Dependencies): boolean {
    const steps = this.stepsFrom(dependencies);
    return steps === 'goal' || steps.some((code) => this.running.reaches(code));
  }

  /** The code that may run next: what it names, and the methods that it may call on the instances made around it. */
  private stepsFrom(dependencies: Dependencies): readonly TS.Node[] | 'goal' {
    if (dependencies.hasOp) return 'goal';
    let steps: readonly TS.Node[] = dependencies.runs;
    // A method that is found this way may make or call more.
    for (let round = 0, found = 0; round < BUDGETS.relevanceRounds; round++) {
      const near = this.around(dependencies, steps);
      const callsValue = dependencies.calls.length > 0;
      if (near.some(({ hasOp, holdsModule }) => hasOp || (callsValue && holdsModule))) return 'goal';
      const methods = this.methodsCalled(dependencies, near);
      if (methods?.hasOp) return 'goal';
      if (!methods || methods.runs.length === found) break;
      found = methods.runs.length;
      steps = methods.runs.concat(dependencies.runs);
    }
    return steps;
  }

  private methodsCalled(dependencies: Dependencies, near: readonly Dependencies[]): Dependencies | undefined {
    const classes = new Set<ClassNode>();
    const tabled: TS.Node[] = [];
    for (let index = 0; index < near.length; index++) {
      const other = near[index]!;
      if (other.classes.length > 0) for (const owner of other.classes) classes.add(owner);
      if (other.tabled.length > 0 && dependencies.calls.length > 0) tabled.push(...other.tabled);
    }
    if (classes.size + tabled.length === 0) return undefined;
    const methods = new Dependencies(this.project, dependencies.file, [], () => true);
    methods.addCode(tabled);
    const names = dependencies.calls.concat(...near.map(({ callsOnGiven }) => callsOnGiven));
    for (const owner of names.length > 0 ? classes : []) {
      const declared = this.project.origins.memberNamesOf(owner);
      for (const name of new Set(declared ? names.filter((one) => declared.has(one)) : names))
        methods.addClassMember(owner, name);
    }
    return methods;
  }

  /** Some code's dependencies and those of the code nearest to it. */
  private around(dependencies: Dependencies, steps: readonly TS.Node[] = dependencies.runs): Dependencies[] {
    const near = [dependencies];
    for (let index = 0; index < near.length; index++) {
      const runs = index === 0 ? steps : near[index]!.runs;
      for (let at = 0; at < runs.length; at++) {
        const next = this.dependenciesOf(runs[at]!);
        if (!near.includes(next) && near.push(next) >= BUDGETS.relevanceBreadth) return near;
      }
    }
    return near;
  }

  private readonly findNearness = (unit: TS.Node): Nearness => {
    const { project } = this;
    const { ts } = project;
    const isDirect = (code: TS.Node): boolean =>
      this.dependenciesOf(code).usesLibrary ||
      (ts.isFunctionLike(code) && code.parameters.some((parameter) => isTensorParameter(project, parameter)));
    const parts = ts.isClassLike(unit) ? project.classes.sourcesOf(unit, undefined).code : [unit];
    return parts.some(isDirect) ? 'direct' : parts.some((code) => this.running.reaches(code)) ? 'indirect' : 'none';
  };

  private dependenciesOfStatement(statement: TS.Node): Dependencies {
    const { ts } = this.project;
    const file = statement.getSourceFile();
    const mentions = mentionsWithin(indexOf(ts, file), statement);
    return new Dependencies(this.project, file, mentions, ({ container }) => container !== file);
  }

  private dependenciesOf(code: TS.Node): Dependencies {
    return this.dependencies.get(code) ?? remembered(this.dependencies, code, this.findDependencies);
  }

  private readonly findDependencies = (code: TS.Node): Dependencies => {
    const { project } = this;
    const { ts, origins } = project;
    const file = code.getSourceFile();
    const mentions = mentionsWithin(indexOf(ts, file), code);
    // The functions and classes that a file declares run only where their names are used.
    const own = code === file ? mentions.filter(({ isDormant }) => !isDormant) : mentions;
    const dependencies = new Dependencies(project, file, own, ({ name }) => contains(code, name));
    const base = isClassNode(ts, code) ? origins.baseOf(code) : undefined;
    if (base?.kind === 'class') dependencies.runs.push(base.node);
    if (isClassNode(ts, code) && !ts.isClassLike(code))
      dependencies.addCode([...project.classes.indexOf(code).members.values()].flat());
    return dependencies;
  };
}

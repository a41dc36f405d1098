import type TS from 'typescript';
import type { Size } from '../../shape/index.js';
import { BUDGETS } from '../budgets.js';
import { forgetChangeableFields } from './effects/fields.js';
import { type Handout, settleHandout } from './effects/handouts.js';
import type { LaterUses } from './effects/later-uses.js';
import type { Operand } from './ops/run-op.js';
import { indexOf } from '../syntax/binder.js';
import type { Binding, FileIndex } from '../syntax/file-index.js';
import type { Project } from '../graph/project.js';
import type { Recorder } from '../report/recorder.js';
import type { Session } from './session.js';
import { Checks } from '../domain/state/checks.js';
import type { Target } from '../domain/state/paths.js';
import { SizeFacts } from '../domain/state/size-facts.js';
import { Store } from '../domain/state/store.js';
import type { ObjectValue, Scope, Value, Variable } from '../domain/values/value.js';

/** Where `break` and `continue` lead. */
export interface JumpTargets {
  /** The loop, `switch` or labelled block. */
  readonly node: TS.Node;
  readonly exit: Target;
  next?: Target;
}

export interface Yield {
  readonly value: Value;
  /** What a list or an object held at the time. */
  readonly content: unknown;
}

export interface Frame {
  /** The function, class or file that is running. */
  readonly unit: TS.Node;
  readonly index: FileIndex;
  /** The call that entered it. */
  readonly site: TS.Node | undefined;
  readonly callerScope?: Scope;
  /** It is the root, or a callback written in place within it, with no other function between. */
  readonly inRoot: boolean;
  /** The machine's doubt when it left the root. */
  readonly doubtOnLeavingRoot: number;
  readonly jumps: JumpTargets[];
  readonly args: readonly Operand[];
  exit?: Target;
  yields?: Yield[];
  /** Set for an async function that nothing waits for. Its caller goes on once it is suspended. */
  floating?: 'running' | 'suspended';
}

/** Is told of the values that a run comes upon. */
export interface Watcher {
  saw(node: TS.Node, value: Value): void;
  /** A variable, field or parameter gets its first value. */
  bound(name: TS.Node, value: Value): void;
}

/** The state of one run of the interpreter: a function analysed alone, or a declaration worked out on demand. */
export class Machine {
  readonly ts: typeof TS;
  readonly project: Project;
  readonly store: Store = new Store();
  readonly facts: SizeFacts = new SizeFacts(this.store);
  readonly checks: Checks = new Checks(this);
  readonly frames: Frame[];
  frame: Frame;
  /** Absent while a declaration is worked out, which reports nothing. */
  recorder: Recorder | undefined;
  watcher: Watcher | undefined;

  /** False once the current path has returned, thrown or jumped. */
  live = true;
  /** Open branches whose condition was not decided, and undecided early exits that have not been rejoined. */
  undecided = 0;
  skipped = 0;
  /** The doubt at the start of the outermost running loop. */
  doubtAtLoop: number | undefined;
  /** For each loop being summarised, the symbol for its iteration's index, and its count. */
  readonly counters: { readonly index: Size; readonly count: Size }[] = [];
  /** Changes wherever unknown code may have run. No two machines have one in common. */
  epoch: number;

  /** Open callbacks of ops that free their tensors. */
  scopeDepth = 0;
  hasTensors = false;
  loopDepth = 0;
  openEndedLoops = 0;
  private doubtfulSteps = 0;
  steps = 0;
  expressionDepth = 0;

  /** This run's view of the variables of scopes that did not run. */
  overlay: Map<Binding, Variable> | undefined;
  /** This run's `this` for each class whose method is analysed alone. */
  readonly selves: ObjectValue[] = [];
  laterUses: LaterUses | undefined;
  readonly handouts: Handout[] = [];
  readonly underConstruction: ObjectValue[] = [];

  constructor(
    readonly session: Session,
    unit: TS.Node,
    public scope: Scope,
    private budget: number,
  ) {
    this.ts = session.ts;
    this.project = session.project;
    this.epoch = ++session.epochs;
    const index = indexOf(this.ts, unit.getSourceFile());
    this.frame = {
      unit,
      index,
      site: undefined,
      callerScope: undefined,
      floating: undefined,
      exit: undefined,
      inRoot: true,
      doubtOnLeavingRoot: 0,
      jumps: [],
      args: [],
    };
    this.frames = [this.frame];
  }

  /** Once it is, calls are no longer followed and loops get one pass, so what is left takes linear time. */
  get exhausted(): boolean {
    return this.overBudget || (this.doubtful && this.doubtfulSteps > BUDGETS.doubtfulSteps);
  }

  get overBudget(): boolean {
    return this.steps > this.budget;
  }

  /** Work here seldom pays: it is in a call that may not be made with these values, or in a loop of unknown length. */
  get doubtful(): boolean {
    return this.openEndedLoops > 0 || (this.undecided + this.skipped > 0 && !this.frame.inRoot);
  }

  spend(steps: number): void {
    this.steps += steps;
    if (this.doubtful) this.doubtfulSteps += steps;
  }

  /** Gives a function its full budget, now that it is known to deal with tensors. */
  expectTensors(): void {
    const { pos, end } = this.frames[0]!.unit;
    this.budget = Math.max(this.budget, this.recorder ? BUDGETS.steps + end - pos : BUDGETS.declarationSteps);
    this.hasTensors = true;
  }

  /** A known size can be contradicted, so the work that follows it is worth another allowance. */
  noteKnownSize(): void {
    this.expectTensors();
    if (!this.unsure) this.doubtfulSteps = 0;
  }

  /** The current place may run more than once: in a loop, in a call, or in a `case` that others fall through to. */
  get mayRepeat(): boolean {
    return this.loopDepth > 0 || this.frames.length > 1 || this.undecided > 0;
  }

  get doubt(): number {
    return this.undecided + this.skipped;
  }

  /** The current path is in a followed call, behind a condition that may keep these arguments out. */
  get unsure(): boolean {
    return !this.frame.inRoot && this.doubt > this.frame.doubtOnLeavingRoot;
  }

  /** Notes that code which is not followed runs here. */
  runUnknownCode(): void {
    this.epoch = ++this.session.epochs;
    for (let index = 0; index < this.selves.length; index++) forgetChangeableFields(this, this.selves[index]!);
    for (let index = 0; index < this.handouts.length; index++)
      if (!this.handouts[index]!.isSettled.content) settleHandout(this, this.handouts[index]!);
  }

  newScope(node: TS.Node, parent: Scope | undefined, owner?: Pick<Scope, 'self' | 'home'>): Scope {
    return {
      parent,
      node,
      birth: this.store.now(),
      variables: new Map(),
      self: owner?.self,
      home: owner?.home,
      exposed: undefined,
      shared: undefined,
      detached: false,
    };
  }

  inScope<T>(scope: Scope, run: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = run();
    this.scope = outer;
    return result;
  }
}

import type TS from 'typescript';
import type { Target } from '../domain/state/paths.js';
import { State } from '../domain/state/state.js';
import { scopeAround } from '../domain/values/scopes.js';
import type { ClassValue, ObjectValue, Scope, Source, Value } from '../contract/value.js';
import type { Project } from '../graph/project.js';
import { indexOf } from '../syntax/binder.js';
import type { FileIndex } from '../syntax/file-index.js';
import type { Environment, Probe } from './environment.js';
import { evaluatorsFor } from './evaluate/expressions.js';
import { Guards } from './evaluate/guards.js';
import { executorsFor } from './evaluate/statements.js';
import type { Recorder, Watcher } from './listeners.js';
import type { Operand } from './ops/run-op.js';
import { Budget, type Purpose } from './policy.js';
import { Sharing } from './sharing/sharing.js';
import { invariantAt } from './sharing/views.js';
import type { Tracker } from './lifetimes/tracker.js';

/** Where `break` and `continue` lead. */
export interface JumpTargets {
  /** The loop, `switch` or labelled block. */
  readonly node: TS.Node;
  readonly exit: Target;
  next?: Target;
}

interface Finaliser {
  readonly block: TS.Block;
  readonly scope: Scope;
  /** How many targets of jumps lie outside it. */
  readonly depth: number;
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
  readonly callerScope: Scope | undefined;
  /** It is the root, or a callback written in place within it, with no other function between. */
  readonly inRoot: boolean;
  /** How many undecided conditions were open when the first call out of the root was entered. */
  readonly conditionsInRoot: number;
  readonly jumps: JumpTargets[];
  /** The `finally` blocks that a jump from here passes, outermost first. */
  finalisers?: readonly Finaliser[];
  readonly args: readonly Operand[];
  exit: Target | undefined;
  yields?: Yield[];
}

/** One run of the interpreter over a function, a class's construction, a file's top level or an expression. */
export class Machine extends State {
  /** The file of the code that the run starts in. */
  readonly file: TS.SourceFile;
  readonly evaluators: ReturnType<typeof evaluatorsFor>;
  readonly executors: ReturnType<typeof executorsFor>;
  readonly budget: Budget;
  readonly sharing: Sharing = new Sharing();
  readonly guards: Guards = new Guards(this);
  readonly frames: Frame[];
  frame: Frame;
  scope: Scope;
  /** The scope of the file's top level, if that is what runs. */
  topLevel: Scope | undefined;
  readonly classes = new Map<TS.Node, ClassValue>();
  readonly underConstruction: ObjectValue[] = [];
  /** Open callbacks of ops that free their tensors. */
  scopeDepth = 0;
  loopDepth = 0;
  /** The undecided conditions at the start of the outermost running loop. */
  conditionsAtLoop: number | undefined;

  recorder: Recorder | undefined;
  watcher: Watcher | undefined;
  probe: Probe | undefined;
  declare lifetimes: Tracker | undefined;

  constructor(
    readonly project: Project,
    readonly environment: Environment,
    unit: TS.Node,
    readonly purpose: Purpose,
  ) {
    const { ts } = project;
    super(ts);
    this.file = unit.getSourceFile();
    this.evaluators = evaluatorsFor(ts);
    this.executors = executorsFor(ts);
    this.scope = scopeAround(ts, unit);
    const index = indexOf(ts, this.file);
    this.frame = {
      unit,
      index,
      site: undefined,
      callerScope: undefined,
      inRoot: true,
      conditionsInRoot: 0,
      jumps: [],
      args: [],
      exit: undefined,
    };
    this.frames = [this.frame];
    this.budget = new Budget(this);
  }

  override invariantAt(source: Source): Value | undefined {
    return invariantAt(this, source);
  }

  /** The current place may run more than once: in a loop, in a call, or in a `case` that others fall through to. */
  get mayRepeat(): boolean {
    return this.loopDepth > 0 || this.frames.length > 1 || this.undecided > 0;
  }

  /** The current path is in a followed call, behind a condition that may keep these arguments out. */
  get unsure(): boolean {
    return !this.frame.inRoot && this.conditions > this.frame.conditionsInRoot;
  }

  newScope(node: TS.Node, parent: Scope | undefined, owner?: Pick<Scope, 'self' | 'home'>): Scope {
    return {
      parent,
      node,
      birth: this.store.now(),
      variables: new Map(),
      self: owner?.self,
      home: owner?.home,
      detached: false,
    };
  }

  /** Runs something that evaluates names of another file, with no call between. */
  inFileOf<T>(node: TS.Node, run: () => T): T {
    const { frame } = this;
    this.frame = { ...frame, index: indexOf(this.ts, node.getSourceFile()), inRoot: false, conditionsInRoot: -1 };
    const result = this.inScope(scopeAround(this.ts, node), run);
    this.frame = frame;
    return result;
  }

  inScope<T>(scope: Scope, run: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = run();
    this.scope = outer;
    return result;
  }
}

import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { evaluatorsFor } from './evaluate/expressions.js';
import { executorsFor } from './evaluate/statements.js';
import { Machine } from './machine.js';
import type { Project } from '../graph/project.js';
import { containerOf } from '../syntax/nodes.js';
import { unknown } from '../domain/values/make.js';
import type { Scope, Value } from '../domain/values/value.js';

/** What the functions of one analysed file share. Nothing here outlives the file's analysis. */
export class Session {
  readonly ts: typeof TS;
  readonly evaluators: ReturnType<typeof evaluatorsFor>;
  readonly executors: ReturnType<typeof executorsFor>;
  private readonly scopes = new Map<TS.Node, Scope>();
  private readonly declared = new Map<object, Value>();
  private depth = 0;
  epochs = 0;
  hasMetClaims = false;

  constructor(
    readonly project: Project,
    readonly file: TS.SourceFile,
    readonly force: boolean,
    /** It notes the tensor that each expression gives, which findings have no need of. */
    readonly observes: boolean,
    readonly trustsClaims: boolean,
  ) {
    this.ts = project.ts;
    this.evaluators = evaluatorsFor(this.ts);
    this.executors = executorsFor(this.ts);
  }

  /** Stands for any run of a function or file. */
  detachedScope(node: TS.Node): Scope {
    if (!this.scopes.has(node)) {
      const parent = this.ts.isSourceFile(node) ? undefined : this.detachedScope(containerOf(this.ts, node));
      this.scopes.set(node, {
        parent,
        node,
        birth: 0,
        variables: new Map(),
        self: undefined,
        home: undefined,
        exposed: undefined,
        shared: undefined,
        detached: true,
      });
    }
    return this.scopes.get(node)!;
  }

  workedOut(key: object): Value | undefined {
    return this.declared.get(key);
  }

  /**
   * Works out a value once, at `place`, on a machine and a budget of its own, so that it costs its users nothing.
   * `work` may `publish` the value early, for statements that go on to fill it in.
   */
  workOut(key: object, place: TS.Node, work: (m: Machine, publish: (value: Value) => void) => Value): Value {
    const known = this.declared.get(key);
    if (known) return known;
    if (this.depth >= BUDGETS.declarationDepth) return unknown('it rests on too long a chain of declarations');
    const publish = (value: Value): void => void this.declared.set(key, value);
    publish(unknown('it is defined in terms of itself'));
    const container = this.ts.isSourceFile(place) ? place : containerOf(this.ts, place);
    const m = new Machine(this, container, this.detachedScope(container), BUDGETS.declarationStepsWithoutTensors);
    this.depth++;
    try {
      const value = work(m, publish);
      publish(m.live ? value : unknown('computing it throws'));
    } finally {
      this.depth--;
    }
    return this.declared.get(key)!;
  }
}

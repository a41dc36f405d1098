import type TS from 'typescript';
import { BUDGETS } from './budgets.js';
import type { Library } from './contract/library.js';
import type { AnalysisInput, Settings } from './contract/result.js';
import { Machine } from './machine.js';
import { memoised } from './memo.js';
import type { Checker } from './program/checker.js';
import { mayUseTensors } from './program/reach.js';
import { Signs } from './program/signs.js';
import { containerOf } from './program/syntax.js';
import { unknown } from './values/make.js';
import type { Scope, Value } from './values/value.js';

/** The methods that compute with a tensor, in any library. */
const tensorMethods = memoised((libraries: readonly Library[]) => {
  const methods = libraries.flatMap(({ tensor }) => Object.entries(tensor.methods));
  return new Set(methods.filter(([, op]) => op?.options.role !== 'inert').map(([name]) => name));
});

/** What the functions of one analysed file share. Nothing here outlives the file's analysis. */
export class Session {
  readonly ts: typeof TS;
  readonly file: TS.SourceFile;
  readonly libraries: readonly Library[];
  readonly settings: Settings;
  readonly signs: Signs;
  private readonly scopes = new Map<TS.Node, Scope>();
  private readonly declared = new Map<object, Value>();
  private depth = 0;

  constructor(
    private readonly input: AnalysisInput,
    readonly checker: Checker,
  ) {
    ({ ts: this.ts, file: this.file, libraries: this.libraries, settings: this.settings } = input);
    this.signs = new Signs(this);
  }

  mayUseTensors(file: TS.SourceFile): boolean {
    return mayUseTensors({ ...this.input, file }, this.checker);
  }

  get force(): boolean {
    return this.input.force ?? false;
  }

  isTensorMethod(name: string): boolean {
    return tensorMethods(this.libraries).has(name);
  }

  /** Stands for any run of a function or file. */
  detachedScope(node: TS.Node): Scope {
    if (!this.scopes.has(node)) {
      const parent = this.ts.isSourceFile(node) ? undefined : this.detachedScope(containerOf(this.ts, node));
      this.scopes.set(node, { parent, node, birth: 0, variables: new Map(), detached: true });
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

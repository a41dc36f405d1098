import type TS from 'typescript';
import type { Size } from '../../../shape/index.js';
import { makeObject } from '../values/objects.js';
import type { Cell, ClassValue, ClosureValue, ObjectValue, Source, TensorValue, Value } from '../../contract/value.js';
import { Checks } from './checks.js';
import { SizeFacts } from './size-facts.js';
import { Store } from './store.js';
import type { Sides } from './join.js';
import type { Target } from './paths.js';

/** Follows which tensor is which, in a run that asks who frees each. */
export interface HandleListener {
  /** The run loses sight of a value. */
  escaped(value: Value): void;
  joined(sides: Sides, merged: Value, a: Value, b: Value): void;
  /** `copy` is one of the tensors that `original` stands for. */
  renewed(copy: TensorValue, original: TensorValue): void;
  /** The current path comes to a target, by the jump `exit` or by running on to it. */
  leaving(target: Target, result: Value, exit: TS.Node | undefined): void;
}

/** The abstract state of one run: its heap, what is known of its symbols, and the path that it is on. */
export class State {
  readonly store: Store = new Store();
  readonly facts: SizeFacts = new SizeFacts(this.store);
  readonly checks: Checks = new Checks(this);

  /** False once the current path has returned, thrown or jumped. */
  live = true;
  /** Open branches whose condition was not decided, and undecided early exits that have not been rejoined. */
  undecided = 0;
  skipped = 0;
  /** For each loop being summarised, the symbol for its iteration's index, and its count. */
  readonly counters: { readonly index: Size; readonly count: Size }[] = [];

  /** The closures and classes that have escaped since other code last ran. */
  readonly escapedCode: (ClosureValue | ClassValue)[] = [];
  /** The instances whose methods other code may call. */
  readonly escapedInstances = new Set<ObjectValue>();
  /** The cells that other code goes on changing. */
  readonly changing = new Set<Cell<unknown>>();
  lifetimes: HandleListener | undefined;
  private readonly selves = new Map<TS.Node, ObjectValue>();

  constructor(readonly ts: typeof TS) {}

  /** The undecided conditions that the current path lies behind. */
  get conditions(): number {
    return this.undecided + this.skipped;
  }

  /** The `this` of a class's methods when they are analysed alone. */
  selfOf(owner: ClassValue): ObjectValue {
    const known = this.selves.get(owner.node);
    if (known) return known;
    const self = makeObject(this, { fields: new Map(), open: true }, { class: owner, symbolic: true });
    this.selves.set(owner.node, self);
    return self;
  }

  /** What a part of a place holds wherever other code may have run; undefined if it never holds anything. */
  invariantAt(_source: Source): Value | undefined {
    return undefined;
  }
}

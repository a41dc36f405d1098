// What a run of the interpreter asks of the solver, and what it tells it.
import type TS from 'typescript';
import type { Value, Variable } from '../contract/value.js';
import type { Place } from '../graph/place.js';
import type { Binding } from '../syntax/file-index.js';
import type { Application } from './evaluate/calls.js';
import type { Arguments } from './ops/run-op.js';

/** What a place holds wherever other code may have run. */
export interface Invariant {
  /** It belongs to no run, and is only ever copied. Undefined if the place never gets a value. */
  readonly value: Value | undefined;
  /** Once other code can see the place, it does not change. */
  readonly isConstant: boolean;
}

export interface Environment {
  /** Whether shapes that a model file only declares are taken to be true. Asking is noted. */
  trustsClaims(): boolean;
  invariantOf(place: Place): Invariant;
  /** What the project's functions and classes get, when the root calls them. Without it, what the root passes. */
  handOn?(application: Application): Application;
}

/** Follows a run that is made for what it leaves in a place. */
export interface Probe {
  /** Whether the run is about this place. */
  solves(place: Place): boolean;
  /** Other code may see the state as it is now. With a `unit`, only that function does. */
  exposed(unit?: TS.Node): void;
  declared(binding: Binding, variable: Variable): void;
  /** A member is written on something that is no place. */
  wrote(target: TS.Node, value: Value): void;
  /** Without a callee, it is a method that nothing is known of. */
  called(site: TS.Node, callee: Value | undefined, given: Arguments): void;
  evaluated(node: TS.Node, value: Value): void;
  /** An op throws here. */
  failed(): void;
  /** This code may run, unseen by the interpreter. */
  skipped(node: TS.Node): void;
}

// Those who are told what a run comes upon. Whether they listen changes nothing about the run.
import type TS from 'typescript';
import type { Atom, Shape, Size } from '../../shape/index.js';
import type { Library } from '../contract/library.js';
import type { Test, Value } from '../contract/value.js';
import type { ModelCall } from './ops/model-call.js';
import type { Report } from './ops/outcome.js';
import type { OpSite } from './ops/run-op.js';

export interface Watcher {
  saw(node: TS.Node, value: Value): void;
  /** A variable, field or parameter gets its first value. */
  bound(name: TS.Node, value: Value): void;
}

/** Follows what is done with the root's parameters. */
interface ParameterListener {
  readonly position: number;
  readonly assertions: number;
  track(declaration: TS.ParameterDeclaration | TS.BindingElement, value: Value): void;
  inspected(value: Value): void;
  passedOn(value: Value, node: TS.Node): void;
  checked(test: Test | undefined, since: number | undefined): void;
  guarded(condition: TS.Expression, since: number): void;
  whileChecking<T>(run: () => T): T;
}

/** Collects findings. */
export interface Recorder {
  readonly parameters: ParameterListener;
  /** Callbacks that were analysed where they are written, and so need no analysis alone. */
  readonly ranInPlace: Set<TS.Node>;
  report(report: Report, node: TS.Node, fails: boolean): void;
  opRan(site: OpSite, call: ModelCall): void;
  /** A method with the name of a model's is called on something that is not known. */
  metUnknownModel(): void;
  rankClaimed(type: TS.TypeNode, library: Library, shape: Shape, claimed: number): void;
  noteAsserted(size: Size): void;
  isAsserted(atom: Atom): boolean;
  isFirstMeeting(pair: readonly Size[], node: TS.Node): boolean;
}

import type TS from 'typescript';
import type { Copier } from '../../domain/state/copier.js';
import type { Scope, Source, UnknownValue, Value, Variable } from '../../contract/value.js';
import type { Write } from '../../domain/state/store.js';
import type { Summary } from '../../graph/effects.js';
import type { Place } from '../../graph/place.js';
import type { Binding } from '../../syntax/file-index.js';

/** A variable of a running scope, with its uses in code that may run at any time. */
export interface Capture {
  readonly binding: Binding;
  /** Where it is looked up from. It may not be declared yet. */
  readonly scope: Scope;
  readonly uses: Set<TS.Node>;
  /** All its uses in the program may run. */
  isExposed: boolean;
  isAssigned: boolean;
  summary: Summary | undefined;
}

/** A call that its caller does not wait for. */
export interface Deferral {
  readonly site: TS.Node;
  /** The site goes on to make more such calls. */
  readonly repeats: boolean;
  readonly scope: Scope;
  readonly depth: number;
  /** It has come to the point where the caller goes on. */
  hasBegun: boolean;
}

/** How a summary of effects left a value. */
export interface Disturbance {
  readonly left: readonly Write[];
  /** What was taken of these is on no trail, and so is forgotten each time. */
  readonly unknowns: readonly UnknownValue[];
}

/** What one run shares with the code that it does not follow. */
export class Sharing {
  /** Its own variable for each place that it has used. */
  readonly views = new Map<Place, Variable>();
  /** Those that are not constant. */
  readonly changingViews: Place[] = [];
  /** By the scope that they live in. */
  readonly captures = new Map<Scope, Map<Binding, Capture>>();
  /** Values that it has handed to such code, with what that may do to them. */
  readonly loans: { readonly value: Value; readonly summary: Summary }[] = [];
  /** The arguments that its own caller gave it, and may still change. */
  readonly given: Value[] = [];
  /** The imports that stand for a library or a host, which never change. */
  readonly libraries = new Map<Binding, Value>();
  readonly deferrals: Deferral[] = [];
  readonly disturbed = new Map<Value, Map<Summary, Disturbance>>();
  /** The invariants that are being copied into it. */
  readonly reading: Source[] = [];
  /** One for all constants, so that those which share an object still do. */
  constants: Copier | undefined;
  hasMetPersistent = false;
  hasSuspended = false;

  /** What is being run happens later than the code that will be run next. */
  get isAhead(): boolean {
    return this.deferrals.length > 0 && this.deferrals.some(({ hasBegun }) => hasBegun);
  }
}

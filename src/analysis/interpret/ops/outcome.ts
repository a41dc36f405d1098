import type TS from 'typescript';
import type { FindingDetails, FindingKind } from '../../contract/finding.js';
import type { Library } from '../../contract/library.js';
import type { Repair } from '../../contract/repair.js';
import type { Value } from '../../contract/value.js';
import type { ModelCall } from './model-call.js';

/** Something that a model found, before it is decided where to report it. */
export interface Report {
  readonly kind: FindingKind;
  readonly library: Library;
  /** Worded on demand: most faults are those of a rank that was only being tried. */
  readonly message: () => string;
  readonly at: TS.Node | undefined;
  readonly repairs: readonly Repair[];
  readonly details: FindingDetails;
}

/** How one run of a model ended: with a value, a fault, or a reason for giving up. */
export interface Outcome {
  readonly call: ModelCall;
  readonly value: Value | undefined;
  readonly fault: Report | undefined;
  readonly reason: string | undefined;
}

export function success(call: ModelCall, value: Value): Outcome {
  return { call, value, fault: undefined, reason: undefined };
}

export function failure(call: ModelCall, cause: Report | string): Outcome {
  const isReason = typeof cause === 'string';
  return { call, value: undefined, fault: isReason ? undefined : cause, reason: isReason ? cause : undefined };
}

// These two end a model. Neither is an Error, since no stack is wanted.
export class GiveUp {
  constructor(readonly reason: string) {}
}

export class Refusal {
  constructor(readonly report: Report) {}
}

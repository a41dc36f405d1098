import { freshNumber, type Size } from '../../../shape/index.js';
import type { StringValue, Test, UnknownValue, Value, Views } from '../../contract/value.js';

export const UNDEFINED: Value = { kind: 'undefined' };
export const NULL: Value = { kind: 'null' };
export const SOME_STRING: StringValue = string(undefined);
export const SOME_BOOLEAN: Value = boolean(undefined);

export function unknown(reason: string, name?: string, isPrimitive?: boolean): UnknownValue {
  return {
    kind: 'unknown',
    reason,
    name,
    views: undefined,
    identity: undefined,
    stale: undefined,
    isPrimitive,
    isGiven: false,
  };
}

/** All views have one layout, which keeps reading them quick. */
export function viewsOf(value: UnknownValue): Views {
  return (value.views ??= {
    number: undefined,
    setting: undefined,
    length: undefined,
    shape: undefined,
    fields: undefined,
    tensor: undefined,
    typed: undefined,
    assertedBy: undefined,
    isList: undefined,
    isClaimed: undefined,
    claimedBy: undefined,
  });
}

/** What an operator gave for operands that are not known, if they are numbers: `cfg.dim / cfg.heads`. */
export function computedSize(value: Value): Size | undefined {
  return value.kind === 'unknown' && value.isPrimitive ? value.views?.number : undefined;
}

export function number(size: Size = freshNumber()): Value {
  return { kind: 'number', size };
}

export function string(value: string | undefined): StringValue {
  return { kind: 'string', value };
}

export function boolean(value: boolean | undefined, test?: Test): Value {
  return { kind: 'boolean', value, test };
}

export function isNullish(value: Value): boolean {
  return value.kind === 'undefined' || value.kind === 'null';
}

/** `value`, or else null or undefined. An unknown value may be those already. */
export function optional(value: Value): Value {
  return value.kind === 'optional' || value.kind === 'unknown' ? value : { kind: 'optional', value };
}

/** What `value` is wherever using a missing value would throw. */
export function present(value: Value): Value {
  return value.kind === 'optional' ? value.value : value;
}

export function promise(value: Value): Value {
  return value.kind === 'promise' ? value : { kind: 'promise', value };
}

export function awaited(value: Value): Value {
  if (value.kind === 'optional') return optional(awaited(value.value));
  return value.kind === 'promise' ? value.value : value;
}

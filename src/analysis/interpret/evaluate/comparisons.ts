import { atLeast, differs, exceeds, same, type Size } from '../../../shape/index.js';
import type { Machine } from '../machine.js';
import { boolean, isNullish, number, present, SOME_BOOLEAN } from '../../domain/values/make.js';
import { sizeOf } from '../../domain/values/numbers.js';
import { classChain } from '../../domain/values/scopes.js';
import { negate, not } from '../../domain/values/truth.js';
import type { Test, Value } from '../../contract/value.js';
import { keyOf } from './literals.js';

export function typeOf(value: Value): string | undefined {
  switch (value.kind) {
    case 'undefined':
    case 'number':
    case 'bigint':
    case 'string':
    case 'boolean':
      return value.kind;
    case 'closure':
    case 'class':
      return 'function';
    case 'unknown':
    case 'optional':
    case 'native':
    case 'builtin':
      return undefined;
    default:
      return 'object';
  }
}

function isPrimitive(value: Value): boolean {
  return isNullish(value) || !['object', 'function', undefined].includes(typeOf(value));
}

/** Equality of two values that are not both numbers. */
function areEqual(a: Value, b: Value, loose: boolean): boolean | undefined {
  if (isNullish(a) && isNullish(b)) return loose || a.kind === b.kind;
  if (a === b && 'cell' in a && a.cell.floor === undefined) return true;
  if (typeOf(a) === undefined || typeOf(b) === undefined) return undefined;
  if (isNullish(a) || isNullish(b)) return false;
  if (a.kind !== b.kind) return loose || !(isPrimitive(a) || isPrimitive(b)) ? undefined : false;
  if (!isPrimitive(a) || !('value' in a) || !('value' in b)) return undefined;
  return a.value === undefined || b.value === undefined ? undefined : a.value === b.value;
}

function sizesEqual(a: Size, b: Size): boolean | undefined {
  return differs(a, b) ? false : same(a, b) || undefined;
}

function isLess(a: Size, b: Size): boolean | undefined {
  if (typeof a === 'number' && typeof b === 'number') return a < b;
  return exceeds(b, a) ? true : atLeast(a, b) ? false : undefined;
}

function relate(operator: string, isEquality: boolean, left: Size, right: Size): boolean | undefined {
  if (isEquality) return sizesEqual(left, right);
  return operator === '<' || operator === '>=' ? isLess(left, right) : isLess(right, left);
}

function isNumeric(value: Value): boolean {
  return value.kind === 'unknown' ? value.views?.number !== undefined : present(value).kind === 'number';
}

export function compare(m: Machine, operator: string, a: Value, b: Value): Value {
  const isEquality = operator[0] === '=' || operator[0] === '!';
  if (!isEquality && (a.kind === 'undefined' || b.kind === 'undefined')) return boolean(false);
  if (!isEquality && (a.kind === 'null' || b.kind === 'null'))
    return compare(m, operator, a.kind === 'null' ? number(0) : a, b.kind === 'null' ? number(0) : b);
  const negated = operator[0] === '!' || operator === '<=' || operator === '>=';
  const areNumbers = isNumeric(a) || isNumeric(b);
  const left = areNumbers ? sizeOf(m, a) : undefined;
  const right = areNumbers ? sizeOf(m, b) : undefined;
  if (left === undefined || right === undefined) {
    const equal = isEquality ? areEqual(a, b, operator.length === 2) : undefined;
    return equal === undefined ? SOME_BOOLEAN : boolean(equal !== negated);
  }
  const test: Test = { relation: isEquality ? 'equal' : 'order', left, right };
  const truth = a.kind === 'optional' || b.kind === 'optional' ? undefined : relate(operator, isEquality, left, right);
  return negated ? boolean(not(truth), negate(test)) : boolean(truth, test);
}

/** Whether a plain object has a field, both for `in` and for `hasOwn`. */
export function hasField(m: Machine, object: Value, key: Value): boolean | undefined {
  const name = keyOf(m, key);
  if (object.kind !== 'object' || object.class || object.isMap || name === undefined) return undefined;
  const { fields, open, lost, rest } = object.cell.content;
  const field = fields.get(name);
  // A join of two objects may have a field that only one of them has.
  if (field) return field.kind === 'optional' || field.kind === 'unknown' || isNullish(field) ? undefined : true;
  return open || rest || lost?.has(name) || name in Object.prototype ? undefined : false;
}

export function isInstance(value: Value, type: Value): boolean | undefined {
  if (isPrimitive(value)) return false;
  if (value.kind === 'tensor' && type.kind === 'native') {
    return type.library === value.library ? /^(Tensor|Array)$/.test(type.name) || undefined : false;
  }
  if (value.kind === 'tensor' && type.kind === 'builtin') return type.path === 'Object';
  if (value.kind === 'array' && type.kind === 'builtin') {
    return value.type === undefined || value.type === 'Buffer' ? undefined : [value.type, 'Object'].includes(type.path);
  }
  if (value.kind === 'array') return type.kind === 'native' || type.kind === 'class' ? false : undefined;
  if (
    value.kind === 'object' &&
    type.kind === 'class' &&
    value.class &&
    classChain(value.class).some(({ node }) => node === type.node)
  )
    return true;
  return undefined;
}

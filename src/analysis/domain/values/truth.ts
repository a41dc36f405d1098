import { differs } from '../../../shape/index.js';
import { HOST } from '../../contract/host.js';
import type { State } from '../state/state.js';
import type { Test, Value } from '../../contract/value.js';

/** Whether `value` is truthy, if that is known. */
export function truthOf(m: State, value: Value): boolean | undefined {
  switch (value.kind) {
    case 'unknown':
      return undefined;
    case 'undefined':
    case 'null':
      return false;
    case 'optional':
      return truthOf(m, value.value) === false ? false : undefined;
    case 'number': {
      const size = m.facts.resolve(value.size);
      return typeof size === 'number' ? Boolean(size) : differs(size, 0) || undefined;
    }
    case 'boolean':
    case 'string':
    case 'bigint':
      return value.value === undefined ? undefined : Boolean(value.value);
    // A global, or a member of one, may be missing: code tests for features this way.
    case 'builtin':
      return undefined;
    case 'native':
      return value.library === HOST ? undefined : true;
    default:
      return true;
  }
}

export function not(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

export function negate(test: Test | undefined): Test | undefined {
  return test && (test.relation === 'not' ? test.test : { relation: 'not', test });
}

export function testOf(value: Value): Test | undefined {
  return value.kind === 'boolean' ? value.test : undefined;
}

/** Remembers what follows from `test` having this outcome. */
export function assume(m: State, test: Test | undefined, outcome: boolean): void {
  if (test?.relation === 'not') assume(m, test.test, !outcome);
  else if (outcome && test?.relation === 'equal') m.facts.assumeEqual(test.left, test.right);
  else if (outcome && test?.relation === 'and') for (const part of test.tests) assume(m, part, true);
}

import type { Application } from '../evaluate/calls.js';
import { valuesOf } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import type { Operand } from '../ops/run-op.js';
import { escape } from '../../domain/state/escape.js';
import { listOf, makeArray, MAX_ITEMS, someItems } from '../../domain/values/arrays.js';
import { boolean, SOME_STRING, string, unknown } from '../../domain/values/make.js';
import { constantOf } from '../../domain/values/numbers.js';
import type { Value } from '../../domain/values/value.js';

const GIVES_STRING =
  /^(to(Lower|Upper)Case|toString|trim(Start|End)?|pad(Start|End)|substring|slice|replace(All)?|repeat|concat|charAt)$/;
const GIVES_BOOLEAN = /^(includes|(starts|ends)With)$/;
/** Nothing longer is computed, so that no call can take much time or memory. */
const MAX_LENGTH = 2_000;

function constantArgument(m: Machine, { value, node }: Operand): string | number | RegExp | undefined {
  if (value.kind === 'string') return value.value;
  // A pattern of one class or character, repeated or not, cannot backtrack much.
  const [, source, flags] =
    (node && m.ts.isRegularExpressionLiteral(node) && /^\/((?:\[[^\]]+\]|\\?[^\\()])\+?)\/([gi]*)$/.exec(node.text)) ||
    [];
  const size = constantOf(m, value);
  return source
    ? new RegExp(source, flags)
    : size !== undefined && size >= -MAX_LENGTH && size <= MAX_LENGTH
      ? size
      : undefined;
}

/** What the real method gives, if the string and every argument are known. */
function compute(m: Machine, text: string | undefined, name: string, call: Application): unknown {
  if (text === undefined || text.length > MAX_LENGTH || call.rest) return undefined;
  try {
    const args = call.args.map((operand) => constantArgument(m, operand));
    return args.includes(undefined)
      ? undefined
      : Reflect.apply(Reflect.get(String.prototype, name) as () => unknown, text, args);
  } catch {
    // The program would throw here, or its pattern is malformed.
    return undefined;
  }
}

export function callStringMethod(m: Machine, text: string | undefined, name: string, call: Application): Value {
  for (const value of valuesOf(call)) escape(m, value);
  if (GIVES_BOOLEAN.test(name)) return boolean(compute(m, text, name, call) as boolean | undefined);
  if (name !== 'split' && !GIVES_STRING.test(name)) return unknown('it is computed from a string');
  const result = compute(m, text, name, call);
  if (name !== 'split') return typeof result === 'string' && result.length <= MAX_LENGTH ? string(result) : SOME_STRING;
  const parts = result as string[] | undefined;
  if (parts && parts.length <= MAX_ITEMS)
    return listOf(
      m,
      parts.map((part) => string(part)),
    );
  return makeArray(m, { ...someItems('it is part of a string', parts?.length), element: SOME_STRING }, 'Array');
}

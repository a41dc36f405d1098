import { hasPlaceholder, PATH } from '../../contract/assets.js';
import type { Application } from '../evaluate/calls.js';
import { valuesOf } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import type { Operand } from '../ops/run-op.js';
import { escape } from '../../domain/state/escape.js';
import { listOf, makeArray, MAX_ITEMS, someItems } from '../../domain/values/arrays.js';
import { boolean, SOME_STRING, unknown } from '../../domain/values/make.js';
import { fileOf } from '../../domain/values/marks.js';
import { constantOf } from '../../domain/values/numbers.js';
import { oneOf, textsIn } from '../../domain/values/texts.js';
import type { StringValue, Value } from '../../contract/value.js';
import { interfere } from '../sharing/interference.js';

const GIVES_STRING =
  /^(to(Lower|Upper)Case|toString|trim(Start|End)?|pad(Start|End)|substring|slice|replace(All)?|repeat|concat|charAt)$/;
const GIVES_BOOLEAN = /^(includes|(starts|ends)With)$/;
/** They take linear time and give no more than they get, so they are run on a whole data file. */
const NEVER_GROWS = /^(split|trim(Start|End)?|toString|substring|slice)$/;
/** What they do to the known parts of a path does not depend on the others. */
const SPARES_PLACEHOLDERS = /^(toString|trim(Start|End)?|replace(All)?|concat)$/;
/** Nothing longer is otherwise computed, so that no call can take much time or memory. */
const MAX_LENGTH = 2_000;
const CHARACTERS_PER_STEP = 2_000;

/** One class or character, repeated or not, and the ways to write a line's end. None can backtrack much. */
const SIMPLE_PATTERN =
  /^\/((?:\[[^\]]+\]|\\?[^\\()])\+?|\\\/\+?\$|\\r\??\\n|(?:\\r\??\\n\|)(?:\\[nr]\|?){1,2})\/([gi]*)$/;

function constantArgument(m: Machine, { value, node }: Operand): string | number | RegExp | undefined {
  if (value.kind === 'string') return value.value;
  const [, source, flags] = (node && m.ts.isRegularExpressionLiteral(node) && SIMPLE_PATTERN.exec(node.text)) || [];
  const size = constantOf(m, value);
  return source
    ? new RegExp(source, flags)
    : size !== undefined && size >= -MAX_LENGTH && size <= MAX_LENGTH
      ? size
      : undefined;
}

/** The texts that a string may be, which for the contents of a file are read only now. */
export function readTexts(m: Machine, value: StringValue): readonly string[] {
  const file = fileOf(value);
  return file ? [m.project.files.assets.text(file) ?? PATH.unknown] : textsIn(value);
}

/** What the real method gives for each text that the string may be, if every argument is known. */
function compute(m: Machine, self: StringValue, name: string, call: Application): unknown[] | undefined {
  try {
    const args = call.args.map((operand) => constantArgument(m, operand));
    if (call.rest || args.includes(undefined) || (m.budget.isExhausted && self.value === undefined)) return undefined;
    const texts = readTexts(m, self);
    const length = texts.reduce((sum, text) => sum + text.length, 0);
    const onlyRemoves = name.startsWith('replace') && args[1] === '';
    if (length > MAX_LENGTH && !NEVER_GROWS.test(name) && !onlyRemoves) return undefined;
    if (!SPARES_PLACEHOLDERS.test(name) && texts.some(hasPlaceholder)) return undefined;
    m.budget.spend(Math.floor(length / CHARACTERS_PER_STEP));
    const method = Reflect.get(String.prototype, name) as () => unknown;
    const results = texts.map((text): unknown => Reflect.apply(method, text, args));
    const isTooLong = (result: unknown): boolean =>
      typeof result === 'string' && result.length > Math.max(MAX_LENGTH, length);
    return results.some(isTooLong) ? undefined : results;
  } catch {
    // The program would throw here, or its pattern is malformed.
    return undefined;
  }
}

function splitResult(m: Machine, results: readonly (readonly string[])[] | undefined): Value {
  const count = results?.every(({ length }) => length === results[0]!.length) ? results[0]!.length : undefined;
  if (count !== undefined && count <= MAX_ITEMS)
    return listOf(
      m,
      Array.from({ length: count }, (_, index) => oneOf(results!.map((parts) => parts[index]!))),
    );
  const element = results?.length === 1 ? oneOf(results[0]!) : SOME_STRING;
  return makeArray(m, { ...someItems('it is part of a string', count), element }, 'Array');
}

export function callStringMethod(m: Machine, self: StringValue, name: string, call: Application): Value {
  for (const value of valuesOf(call)) escape(m, value);
  if (name.startsWith('replace') && call.args[1]?.value.kind !== 'string') interfere(m);
  if (name === 'toString') return self;
  if (GIVES_BOOLEAN.test(name)) {
    const [first, ...others] = (compute(m, self, name, call) ?? []) as boolean[];
    return boolean(others.every((other) => other === first) ? first : undefined);
  }
  if (name === 'split') return splitResult(m, compute(m, self, name, call) as string[][] | undefined);
  if (GIVES_STRING.test(name)) return oneOf((compute(m, self, name, call) ?? []) as string[]);
  m.guards.computedOnlyFrom([{ value: self }]);
  return unknown('it is computed from a string');
}

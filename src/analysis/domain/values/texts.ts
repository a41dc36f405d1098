// Strings that are not one known text: one of several, or a path with unknown parts.
import { hasPlaceholder, PATH } from '../../contract/assets.js';
import { SOME_STRING, string } from './make.js';
import type { StringValue } from '../../contract/value.js';

const MAX_TEXTS = 16;
const MAX_LENGTH = 2_000;
const UNKNOWN_RUN = new RegExp(`${PATH.unknown}+`, 'g');

export const ANY_TEXT: readonly string[] = [PATH.unknown];

/** A string that is one of these texts, which may hold the characters of `PATH`. */
export function oneOf(given: readonly string[]): StringValue {
  const texts = given.length > 1 ? [...new Set(given)] : given;
  if (texts.length === 0 || texts.includes(PATH.unknown)) return SOME_STRING;
  return texts.length === 1 && !hasPlaceholder(texts[0]!) ? string(texts[0]) : { kind: 'string', options: texts };
}

export function isVague({ value, options }: StringValue): boolean {
  return value === undefined && options === undefined;
}

/** Joining is far more common than asking what the result may be, so the texts are gathered only then. */
export function either(a: StringValue, b: StringValue): StringValue {
  return isVague(a) || isVague(b) ? SOME_STRING : { kind: 'string', options: [a, b] };
}

/** The texts that a string may be. */
export function textsIn(value: StringValue): readonly string[] {
  if (value.value !== undefined) return [value.value];
  const pending = new Set<string | StringValue>(value.options ?? ANY_TEXT);
  for (const option of pending) {
    if (typeof option !== 'string') for (const inner of option.options ?? [option.value!]) pending.add(inner);
  }
  return [...pending].filter((option) => typeof option === 'string');
}

export function haveSameTexts(a: StringValue, b: StringValue): boolean {
  if (a.value !== undefined || b.value !== undefined) return a.value === b.value;
  const [left, right] = [new Set(textsIn(a)), textsIn(b)];
  return left.size === right.length && right.every((text) => left.has(text));
}

/** The parts one after another, each being one of its texts. */
export function concatenate(parts: readonly (readonly string[])[]): StringValue {
  const texts = parts.reduce(
    (starts, ends) =>
      starts.length * ends.length > MAX_TEXTS
        ? starts.map((start) => start + PATH.unknown)
        : starts.flatMap((start) => ends.map((end) => start + end)),
    [''],
  );
  if (texts.some((text) => text.length > MAX_LENGTH)) return SOME_STRING;
  return oneOf(texts.map((text) => text.replace(UNKNOWN_RUN, PATH.unknown)));
}

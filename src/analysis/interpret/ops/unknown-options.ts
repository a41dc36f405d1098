// An option that a model never looks for, beside one of nearly the same name that it misses.
import type TS from 'typescript';
import type { Repair } from '../../contract/repair.js';
import { memberName } from '../../syntax/nodes.js';
import type { ModelCall } from './model-call.js';
import type { Report } from './outcome.js';

export interface Lookup {
  readonly properties: readonly TS.ObjectLiteralElementLike[];
  readonly name: string;
  readonly isMissing: boolean;
}

interface Misspelling {
  readonly key: TS.Node;
  readonly given: string;
  readonly meant: string;
}

/** Shorter words are too often one letter apart. */
const SHORTEST = 4;

const plain = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');

/** Equal but for case, underscores, and one letter that is added, changed or swapped with the next. */
function isTypo(given: string, meant: string): boolean {
  const [a, b] = [plain(given), plain(meant)];
  if (Math.min(a.length, b.length) < SHORTEST) return false;
  const at = [...a, ''].findIndex((letter, index) => letter !== b[index]);
  const [left, right] = [a.slice(at), b.slice(at)];
  const swapped = left.charAt(1) + left.charAt(0) + left.slice(2);
  return [left.slice(1), swapped].includes(right) || [left, left.slice(1)].includes(right.slice(1));
}

function misspellingIn(call: ModelCall, isAlike: (given: string, meant: string) => boolean): Misspelling | undefined {
  const { ts, lookups } = call;
  for (const { properties, name: meant } of lookups.filter(({ isMissing }) => isMissing)) {
    for (const { name: key } of properties) {
      const given = key && memberName(ts, key);
      if (given === undefined || lookups.some(({ name }) => name === given) || !isAlike(given, meant)) continue;
      if (!properties.some(({ name }) => name && memberName(ts, name) === meant)) return { key: key!, given, meant };
    }
  }
  return undefined;
}

function renaming({ ts }: ModelCall, { key, given, meant }: Misspelling): Repair {
  const text = ts.isShorthandPropertyAssignment(key.parent) ? `${meant}: ${given}` : meant;
  return { title: `Rename ${given} to ${meant}.`, rewrite: { kind: 'replace', node: key, text }, safe: false };
}

/** The warning for a call that works, but not with the option that was meant. */
export function unknownOption(call: ModelCall): Report | undefined {
  const slip = call.lookups.length > 0 ? misspellingIn(call, isTypo) : undefined;
  if (!slip) return undefined;
  const options = {
    operands: [],
    at: slip.key,
    advice: `Did you mean ${slip.meant}?`,
    repairs: [renaming(call, slip)],
  };
  return call.describe('silent', `has no option ${slip.given}`, options);
}

/** A fault for want of an option, with the unknown one that stands in its place. */
export function withUnknownOption(call: ModelCall, fault: Report): Report {
  const wanted = call.lookups.at(-1);
  // The names of a model's inputs have advice of their own.
  if (!wanted?.isMissing || fault.kind === 'model') return fault;
  const isAlike = (given: string, meant: string): boolean =>
    isTypo(given, meant) || (meant === wanted.name && plain(given).includes(plain(meant)));
  const slip = misspellingIn(call, isAlike);
  if (!slip) return fault;
  const message = (): string => `${fault.message()} It has no option ${slip.given}: did you mean ${slip.meant}?`;
  return { ...fault, message, repairs: [renaming(call, slip), ...fault.repairs] };
}

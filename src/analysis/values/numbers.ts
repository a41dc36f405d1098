import { freshNumber, freshSize, type Size, soleAtom } from '../../shape/index.js';
import type { Machine } from '../machine.js';
import { present } from './make.js';
import type { UnknownValue, Value } from './value.js';

function named(symbol: Size, name: string | undefined): Size {
  soleAtom(symbol)!.namedByUser = name !== undefined && !name.includes('.');
  return symbol;
}

/** The number that `value` is. An unknown value is taken for one, and gives the same symbol each time. */
export function sizeOf(m: Machine, given: Value): Size | undefined {
  const value = present(given);
  if (value.kind === 'number') return m.facts.resolve(value.size);
  if (value.kind !== 'unknown') return undefined;
  return m.facts.resolve(((value.views ??= {}).number ??= named(freshNumber(value.name), value.name)));
}

export function constantOf(m: Machine, value: Value | undefined): number | undefined {
  const size = value?.kind === 'number' ? m.facts.resolve(value.size) : undefined;
  return typeof size === 'number' ? size : undefined;
}

export function lengthView(m: Machine, value: UnknownValue): Size {
  return m.facts.resolve(((value.views ??= {}).length ??= freshSize(value.name && `${value.name}.length`)));
}

/** Lets messages and hints call a size what the user's code calls it. The first name stays. */
export function nameValue(m: Machine, given: Value, name: string): void {
  const value = present(given);
  if (value.kind === 'unknown' && (value.name === undefined || value.name.includes('.'))) value.name = name;
  const size = value.kind === 'number' ? value.size : value.kind === 'unknown' ? value.views?.number : undefined;
  const atom = size === undefined ? undefined : soleAtom(m.facts.resolve(size));
  if (atom && !atom.namedByUser) Object.assign(atom, { name, namedByUser: true });
}

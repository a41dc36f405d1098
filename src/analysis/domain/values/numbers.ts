import { freshNumber, freshSize, type Size, soleAtom } from '../../../shape/index.js';
import type { Machine } from '../../interpret/machine.js';
import { present, viewsOf } from './make.js';
import type { UnknownValue, Value } from './value.js';

function named(symbol: Size, name: string | undefined): Size {
  soleAtom(symbol)!.namedByUser = name !== undefined && !name.includes('.');
  return symbol;
}

/** The number that `value` is. An unknown value is taken for one, and gives the same symbol each time. */
export function sizeOf(m: Machine, given: Value): Size | undefined {
  if (given.kind === 'number') return m.facts.resolve(given.size);
  if (given.kind === 'optional') return sizeOf(m, given.value);
  if (given.kind !== 'unknown') return undefined;
  return m.facts.resolve((viewsOf(given).number ??= named(freshNumber(given.name), given.name)));
}

export function constantOf(m: Machine, value: Value | undefined): number | undefined {
  const size = value?.kind === 'number' ? m.facts.resolve(value.size) : undefined;
  return typeof size === 'number' ? size : undefined;
}

export function lengthView(m: Machine, value: UnknownValue): Size {
  return m.facts.resolve((viewsOf(value).length ??= freshSize(value.name && `${value.name}.length`)));
}

/** Lets messages and hints call a size what the user's code calls it. The first name stays. */
export function nameValue(m: Machine, given: Value, name: string): void {
  const value = present(given);
  if (value.kind === 'unknown' && (value.name === undefined || value.name.includes('.'))) value.name = name;
  const size = value.kind === 'number' ? value.size : value.kind === 'unknown' ? value.views?.number : undefined;
  const atom = size === undefined ? undefined : soleAtom(m.facts.resolve(size));
  if (!atom || atom.namedByUser) return;
  atom.name = name;
  atom.namedByUser = true;
}

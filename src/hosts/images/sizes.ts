import type { Arg, Picture } from '../../analysis/index.js';
import { isNatural, same, type Size } from '../../shape/index.js';

/** A number of pixels, if it is one as it stands. Each library has its own way with fractions, zero and -1. */
export function pixelsIn(arg: Arg): Size | undefined {
  const size = arg.kind === 'number' ? arg.size() : undefined;
  return size !== undefined && size !== 0 && isNatural(size) ? size : undefined;
}

function agree(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && typeof b === 'object' && same(a as Size, b as Size));
}

/** What two states agree on: `a` itself, if that is all of it. */
export function joinPictures<State extends Picture>(a: State, b: State): State {
  const kept = Object.entries(a).filter(([name, value]) => value === undefined || agree(value, Reflect.get(b, name)));
  return kept.length === Object.keys(a).length ? a : (Object.fromEntries(kept) as State);
}

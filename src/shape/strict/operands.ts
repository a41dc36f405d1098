import { requireRank } from '../axes.js';
import { exceeds, neverDivisible } from '../compare.js';
import { type Facts, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import type { Size } from '../polynomial.js';

export function requireWhole(what: string, values: readonly Size[]): void {
  const fraction = values.find((value) => typeof value === 'number' && !Number.isInteger(value));
  if (fraction !== undefined) fail('shape', `needs a whole number as ${what}, not ${formatSize(fraction)}`);
}

export function requireAtLeast(what: string, value: Size, least: number): void {
  if ((typeof value === 'number' && !Number.isInteger(value)) || exceeds(least, value)) {
    fail('shape', `cannot use ${what} of ${formatSize(value)}: it is a whole number, ${least} or more`);
  }
}

/** `size`, which `vector` must have as its only one. */
export function requireVector(vector: Shape, what: string, size: Size, facts: Facts): Size {
  requireRank(vector, what, 1);
  return unify(size, vector[0]!, facts, () => `needs ${what} of size ${formatSize(size)}`);
}

export function requireGroups(size: Size, what: string, groups: Size): void {
  requireAtLeast('a group count', groups, 1);
  if (typeof groups === 'number' && neverDivisible(size, groups)) {
    fail('shape', `cannot cut ${formatSize(size)} ${what} into ${groups} equal groups`);
  }
}

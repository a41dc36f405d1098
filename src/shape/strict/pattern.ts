import { requireRank } from '../axes.js';
import { exceeds } from '../compare.js';
import { type Facts, NO_FACTS, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import { formatSize } from '../format.js';
import type { Size } from '../polynomial.js';

/** A size, `'_'` for any size, or `'...'` for any number of axes. */
export type Slot = Size | '_' | '...';

function formatSlot(slot: Slot): string {
  return typeof slot === 'string' ? slot : formatSize(slot);
}

/** Fails for a pattern that no shape can match. */
function requirePattern(pattern: readonly Slot[]): void {
  if (pattern.indexOf('...') !== pattern.lastIndexOf('...')) fail('shape', "cannot use '...' twice in a pattern");
  for (const slot of pattern) {
    if (slot === '_' || slot === '...') continue;
    if (typeof slot === 'object' ? exceeds(0, slot) : !Number.isInteger(slot) || slot < 0) {
      fail('shape', `cannot use ${formatSlot(slot)} in a pattern: a slot is a size, '_' or '...'`);
    }
  }
}

/**
 * `expectShape`, `assertShape` and `debugAssertShape`: `shape`, with what the pattern adds to it.
 * `assertShape` repeats this rule for plain numbers to stay small, and a property test holds the two together.
 */
export function matchPattern(shape: Shape, pattern: readonly Slot[], facts: Facts = NO_FACTS): Shape {
  requirePattern(pattern);
  const gap = pattern.indexOf('...');
  const fixed = pattern.length - (gap < 0 ? 0 : 1);
  requireRank(shape, 'a tensor', fixed, gap < 0 ? fixed : Infinity);
  return shape.map((size, axis) => {
    const slot = gap < 0 || axis < gap ? pattern[axis]! : pattern[Math.max(gap, pattern.length - shape.length + axis)]!;
    if (typeof slot === 'string') return size;
    return unify(
      size,
      slot,
      facts,
      () => `needs ${formatSize(slot)} on axis ${axis} to match [${pattern.map(formatSlot).join(', ')}]`,
    );
  });
}

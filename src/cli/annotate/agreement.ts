import type { InferredTensor } from '../../analysis/index.js';
import type { Slot } from '../../edits/assertion.js';
import type { Shape } from '../../shape/index.js';

type Known = Pick<InferredTensor, 'shape' | 'ends'> & { readonly dtype?: string | undefined };

/** Lines the lists up at their starts, and keeps the numbers that stand in all of them. */
function commonSlots(lists: readonly Shape[], count: number): Slot[] {
  return Array.from({ length: count }, (_, index) => {
    const size = lists[0]![index];
    return typeof size === 'number' && lists.every((list) => list[index] === size) ? size : '_';
  });
}

function upToLastNumber(slots: readonly Slot[]): Slot[] {
  return slots.slice(0, slots.findLastIndex((slot) => slot !== '_') + 1);
}

/** Whether an axis counts examples or tokens, as it does by custom. Today's callers then prove nothing about it. */
function varies(axis: number, rank: number, tensors: readonly Known[]): boolean {
  const holdsIds = tensors.some(({ dtype }) => dtype !== undefined && /int|bool/.test(dtype));
  return axis === 0 || (axis === 1 && (rank === 3 || (rank === 2 && holdsIds)));
}

/** The pattern that every one of the tensors matches; undefined if they share neither a rank nor a size at the end. */
export function agreedPattern(tensors: readonly Known[]): Slot[] | undefined {
  const fronts = tensors.map(({ shape, ends }) => shape ?? ends.front);
  const backs = tensors.map(({ shape, ends }) => (shape ?? ends.back).toReversed());
  const rank = tensors[0]?.shape?.length;
  if (rank !== undefined && tensors.every(({ shape }) => shape?.length === rank))
    return commonSlots(fronts, rank).map((slot, axis) => (varies(axis, rank, tensors) ? '_' : slot));

  const batched = tensors.flatMap(({ shape }) => (shape && shape.length > 1 ? shape.length - 1 : []));
  const back = upToLastNumber(commonSlots(backs, Math.min(...backs.map(({ length }) => length), ...batched)));
  return back.length > 0 ? ['...', ...back.reverse()] : undefined;
}

/** What the callers agree on, with what the body demands in its place wherever it demands anything. */
export function combined(agreed: readonly Slot[], demanded: readonly Slot[]): Slot[] {
  const gap = demanded.indexOf('...');
  if (agreed.includes('...') && gap < 0) return [...demanded];
  if (gap < 0 ? demanded.length !== agreed.length : demanded.length - 1 > agreed.length) return [...agreed];
  return agreed.map((slot, axis) => {
    const fromBack = demanded.length - agreed.length + axis;
    const isFront = gap < 0 || (axis < gap && !agreed.includes('...'));
    const wanted = isFront ? demanded[axis] : fromBack > gap ? demanded[fromBack] : undefined;
    return slot === '...' || wanted === undefined || wanted === '_' ? slot : wanted;
  });
}

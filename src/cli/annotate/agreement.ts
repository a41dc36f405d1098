import type { InferredTensor, PatternSlot } from '../../analysis/index.js';
import type { Shape } from '../../shape/index.js';

type Known = Pick<InferredTensor, 'shape' | 'ends'>;

/** Lines the lists up at their starts, and keeps the numbers that stand in all of them. */
function commonSlots(lists: readonly Shape[], count: number): PatternSlot[] {
  return Array.from({ length: count }, (_, index) => {
    const size = lists[0]![index];
    return typeof size === 'number' && lists.every((list) => list[index] === size) ? size : '_';
  });
}

function upToLastNumber(slots: readonly PatternSlot[]): PatternSlot[] {
  return slots.slice(0, slots.findLastIndex((slot) => slot !== '_') + 1);
}

/** The pattern that every one of the tensors matches; undefined if they share neither a rank nor a size at an end. */
export function agreedPattern(tensors: readonly Known[]): PatternSlot[] | undefined {
  const fronts = tensors.map(({ shape, ends }) => shape ?? ends.front);
  const backs = tensors.map(({ shape, ends }) => (shape ?? ends.back).toReversed());
  const rank = tensors[0]?.shape?.length;
  if (rank !== undefined && tensors.every(({ shape }) => shape?.length === rank)) return commonSlots(fronts, rank);

  // The two ends of a pattern may not overlap in the tensor with the fewest axes. The last axes say more.
  const room = Math.min(...fronts.map((front, index) => Math.max(front.length, backs[index]!.length)));
  const back = upToLastNumber(commonSlots(backs, room)).reverse();
  const front = upToLastNumber(commonSlots(fronts, room - back.length));
  return front.length + back.length > 0 ? [...front, '...', ...back] : undefined;
}

import { type Arg, type Call, isOpen, op } from '../../analysis/index.js';
import { countOfAxes, differs, formatSize, type Size, unify } from '../../shape/index.js';

type Slot = Size | '_' | '...';

function readSlot(call: Call, slot: Arg): Slot {
  if (slot.kind !== 'string') return slot.size();
  const text = slot.string();
  if (text === '_' || text === '...') return text;
  return call.fail('shape', `cannot use ${JSON.stringify(text)} in a pattern`, {
    operands: [],
    advice: "A slot is a number, '_' or '...'. To name a size, destructure the result.",
  });
}

function formatSlot(slot: Slot): string {
  return typeof slot === 'string' ? slot : formatSize(slot);
}

/** Fails if `tensor` cannot match an `assertShape` pattern, and otherwise remembers that it does. */
export function assertPattern(call: Call, tensor: Arg, pattern: Arg): void {
  const slots = pattern.items().map((slot) => readSlot(call, slot));
  const refuse = (what: string): never =>
    call.fail('shape', `expects [${slots.map(formatSlot).join(', ')}], with ${what}`, { operands: [tensor] });
  const gap = slots.indexOf('...');
  if (gap !== slots.lastIndexOf('...')) call.fail('shape', "takes '...' at most once", { operands: [] });
  const stated = slots.filter((slot) => slot !== '...');
  const shape = tensor.anyShape();

  const fewest = isOpen(shape) ? shape.minRank : shape.length;
  const most = isOpen(shape) ? Infinity : shape.length;
  if (most < stated.length || (gap < 0 && fewest > stated.length)) {
    refuse(`${gap < 0 ? '' : 'at least '}${countOfAxes(stated.length)}`);
  }
  // The sizes of an open shape come without what has been learnt about them.
  const known = (size: Size): Size => call.arg(size).size();
  const sizes = stated.map((slot, index) => {
    const axis = gap >= 0 && index >= gap ? index - stated.length : index;
    const actual = known(shape.at(axis)!);
    if (slot === '_') return actual;
    const fromBack = gap < 0 && isOpen(shape) ? shape.back[stated.length - 1 - index] : undefined;
    if (differs(slot, actual) || differs(slot, known(fromBack ?? slot))) refuse(`${formatSize(slot)} on axis ${axis}`);
    return unify(slot, actual, call.facts, () => '');
  });
  call.assumeShape(tensor, gap < 0 ? sizes : { front: sizes.slice(0, gap), back: sizes.slice(gap) });
}

/** The model of `assertShape` and `debugAssertShape`, which take any library's tensor and return its shape. */
export const assertShapeOp = op(
  (call, tensor, pattern) => {
    if (tensor.kind !== 'tensor' && tensor.kind !== 'unknown') call.giveUp(`${tensor.label} is not a known tensor`);
    assertPattern(call, tensor, pattern);
    return call.shapeArray(tensor);
  },
  { role: 'assertion', fallback: 'unknown' },
);

import { type Arg, type Call, isOpen, type OpenShape, type TensorShape } from '../../analysis/index.js';
import {
  exceeds,
  fail,
  formatSize,
  freshSize,
  product,
  requireRank,
  requireSizes,
  type Shape,
  type Size,
  unify,
  unifyShapes,
} from '../../shape/index.js';

/** Fails for an argument that is certainly not a JavaScript array. `what` names the items: `sizes`. */
export function requireList(call: Call, arg: Arg, what: string): void {
  if (arg.kind !== 'number' && arg.kind !== 'string' && arg.kind !== 'tensor') return;
  call.fail('rank', `needs its ${what} in one array, but ${arg.label} is a ${arg.kind}`, { operands: [] });
}

/** A list of sizes, which may include -1. With `count`, it must have that many. */
export function readSizes(call: Call, arg: Arg, count?: number): Size[] {
  requireList(call, arg, 'sizes');
  if (count !== undefined) requireLength(call, arg, count, 'sizes');
  const items = count === undefined ? arg.items() : call.attempt(() => arg.items());
  if (!items) return Array.from({ length: count! }, () => freshSize());
  return items.map((item, index) => {
    if (item.kind !== 'missing' && item.kind !== 'tensor' && item.kind !== 'array') return item.required().size();
    const what = item.kind === 'missing' ? 'null or undefined' : `${item.kind === 'array' ? 'an' : 'a'} ${item.kind}`;
    return call.fail('shape', `needs a number for each size, but item ${index} of ${arg.label} is ${what}`);
  });
}

export function requireLength(call: Call, list: Arg, count: number, what: string): void {
  const length = call.attempt(() => list.length());
  if (length === undefined) return;
  call.amend(
    () => unify(length, count, call.facts, () => ''),
    () => ({ text: `needs ${count} ${what}, but ${list.label} has ${formatSize(length)}` }),
  );
}

/** The shape behind a list of sizes of unknown length, such as the `shape` of a parameter. */
export function openShapeIn(call: Call, sizes: Arg): OpenShape | undefined {
  const shape = call.attempt(() => sizes.asShape());
  return shape && isOpen(shape) ? shape : undefined;
}

/** The shape of a tensor to be made. */
export function readShape(call: Call, arg: Arg): TensorShape {
  return openShapeIn(call, arg) ?? requireSizes(readSizes(call, arg));
}

/** A number that becomes the size of an axis. */
export function readSize(call: Call, arg: Arg, what: string, min = 0): Size {
  const size = call.attempt(() => arg.required().size()) ?? freshSize();
  if (exceeds(min, size) || (typeof size === 'number' && !Number.isInteger(size))) {
    call.fail('shape', `needs a whole number, ${min} or more, as ${what}, not ${formatSize(size)}`, { operands: [] });
  }
  return size;
}

/** One axis or a list of them. */
export function readAxes(arg: Arg): number[] {
  return arg.asList().numbers();
}

/** An option that must be one of some names. The first is the default. */
export function readChoice(call: Call, arg: Arg, what: string, ...choices: [string, ...string[]]): string {
  const name = arg.or(choices[0]).string();
  if (!choices.includes(name)) {
    const names = choices.map((choice) => `'${choice}'`).join(' or ');
    call.fail('shape', `needs ${names} as its ${what}, not '${name}'`, { operands: [] });
  }
  return name;
}

/** A `[before, after]` pair for each axis. */
export function readPairs(call: Call, arg: Arg): [Size, Size][] {
  requireList(call, arg, 'pairs');
  return arg.items().map((pair) => {
    if (pair.kind === 'number') call.fail('rank', `needs a [before, after] pair for each axis, not ${arg.label}`);
    return readSizes(call, pair, 2) as [Size, Size];
  });
}

/** The shape of an operand that must have from `min` to `max` axes. `what` names it: `a filter`. */
export function ranked(call: Call, arg: Arg, what: string, min: number, max: number = min): Shape {
  const shape = arg.shape(min, max);
  call.amend(
    () => requireRank(shape, what, min, max),
    () => ({ operands: [arg] }),
  );
  return shape;
}

/** The shapes of operands that must have one number of axes. It stops at the first that has another. */
export function sameRankShapes(operands: readonly Arg[]): Shape[] {
  const known = operands.map((operand) => operand.anyShape()).find((shape): shape is Shape => !isOpen(shape));
  let rank = known?.length;
  return operands.map((operand) => {
    const shape = operand.shape(rank, rank);
    rank ??= shape.length;
    if (shape.length !== rank) fail('rank', 'needs tensors with the same number of axes');
    return shape;
  });
}

/** The one shape that all of `operands` must have. */
export function sameShape(call: Call, ...operands: Arg[]): Shape {
  return unifyShapes(sameRankShapes(operands), call.facts);
}

/** Fails unless two sizes can be equal. `text` follows the op's name. */
export function requireEqual(call: Call, a: Size, b: Size, text: string): Size {
  return unify(a, b, call.facts, () => text);
}

/** How many values an operand holds. */
export function countOf(operand: Arg): Size {
  const shape = operand.anyShape();
  return isOpen(shape) ? freshSize() : product(shape);
}

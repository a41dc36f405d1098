import type { Sizes } from './view.js';

/** Freezing an array costs as much as a small op, and a model meets the same few shapes again and again. */
const recent = /* @__PURE__ */ new Array<Sizes | undefined>(256);

/** An unchangeable copy of `shape`, which other tensors may share. */
export function frozen(shape: Sizes): Sizes {
  let hash = shape.length;
  for (let axis = 0; axis < shape.length; axis++) hash = Math.imul(hash + shape[axis]!, 0x9e3779b1);
  const known = recent[hash >>> 24];
  let matches = known?.length === shape.length;
  for (let axis = 0; matches && axis < shape.length; axis++) matches = known![axis] === shape[axis];
  return matches ? known! : (recent[hash >>> 24] = Object.freeze([...shape]));
}

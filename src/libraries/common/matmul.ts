import type { Arg, Call } from '../../analysis/index.js';
import { matmul, type Shape } from '../../shape/index.js';

/** The shape of `a` times `b`, in a library whose batch axes broadcast and promote silently. */
export function multiplyMatrices(call: Call, a: Arg, b: Arg): Shape {
  return matmul(a.shape(), b.shape(), call.facts);
}

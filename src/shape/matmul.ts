import { requireRank } from './axes.js';
import { broadcast } from './broadcast.js';
import { type Facts, NO_FACTS, type Shape, unify } from './facts.js';

/** A product of matrices, whose leading axes broadcast. */
export function matmul(a: Shape, b: Shape, facts: Facts = NO_FACTS): Shape {
  requireRank(a, 'operands', 2, Infinity);
  requireRank(b, 'operands', 2, Infinity);
  unify(a.at(-1)!, b.at(-2)!, facts, () => 'needs equal inner sizes');
  return [...broadcast(a.slice(0, -2), b.slice(0, -2)), a.at(-2)!, b.at(-1)!];
}

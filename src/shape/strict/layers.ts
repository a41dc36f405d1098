import { requireRank } from '../axes.js';
import { broadcast, broadcastTo } from '../broadcast.js';
import { type Facts, NO_FACTS, type Shape, unify } from '../facts.js';
import { fail } from '../fault.js';
import type { Size } from '../polynomial.js';
import { requireGroups, requireVector } from './operands.js';

export function linear(x: Shape, weight: Shape, bias: Shape | undefined, facts: Facts = NO_FACTS): Shape {
  requireRank(x, 'an input', 1, Infinity);
  requireRank(weight, 'a weight', 2);
  unify(x.at(-1)!, weight[0]!, facts, () => 'needs equal inner sizes');
  return x.with(-1, bias ? requireVector(bias, 'a bias', weight[1]!, facts) : weight[1]!);
}

/** The axis that each norm's vectors lie along, and their names. */
export const NORMS = {
  layerNorm: { axis: -1, vectors: ['a gamma', 'a beta'] },
  rmsNorm: { axis: -1, vectors: ['a gamma'] },
  groupNorm: { axis: 1, vectors: ['a gamma', 'a beta'] },
  batchNorm: { axis: 1, vectors: ['a mean', 'a variance', 'a gamma', 'a beta'] },
} as const;

export type Norm = keyof typeof NORMS;

export function norm(op: Norm, x: Shape, vectors: readonly Shape[], groups: Size, facts: Facts = NO_FACTS): Shape {
  const { axis, vectors: names } = NORMS[op];
  requireRank(x, 'an input', axis < 0 ? 1 : 2, Infinity);
  const width = vectors.reduce<Size>((size, vector, at) => requireVector(vector, names[at]!, size, facts), x.at(axis)!);
  requireGroups(width, 'channels', groups);
  return x.with(axis, width);
}

/** `q`, `k` and `v` are `[batch, heads, tokens, width]`. */
export function attention(q: Shape, k: Shape, v: Shape, mask: Shape | undefined, facts: Facts = NO_FACTS): Shape {
  requireRank(q, 'queries', 4);
  requireRank(k, 'keys', 4);
  requireRank(v, 'values', 4);
  const [batch] = [k, v].reduce((common, shape) => broadcast(common, [shape[0]!]), [q[0]!]);
  const shared = unify(k[1]!, v[1]!, facts, () => 'needs as many heads (axis 1) in the keys as in the values');
  if (shared === 0) fail('shape', 'needs keys with at least one head');
  requireGroups(q[1]!, 'heads of the queries', shared);
  const keys = unify(k[2]!, v[2]!, facts, () => 'needs as many tokens (axis 2) in the keys as in the values');
  unify(q[3]!, k[3]!, facts, () => 'needs the same width (axis 3) in the queries and the keys');
  if (mask) {
    // Three axes could start with the batch or with the heads.
    if (mask.length !== 2 && mask.length !== 4) {
      fail('rank', 'needs a mask of [queries, keys] or [batch, heads, queries, keys]');
    }
    broadcastTo(mask, [batch!, q[1]!, q[2]!, keys]);
  }
  return [batch!, q[1]!, q[2]!, v[3]!];
}

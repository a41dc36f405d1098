import * as strict from '../../shape/strict/index.js';
import { refuseArgument } from '../arguments.js';
import { withTemporaries } from '../storage.js';
import { allocate, countOf, relabel, type Sizes, slice, stretch, swap, type View } from '../view.js';
import { dtypeOf, filled, map, mapInto, reshaped } from './primitives.js';
import { multiply } from './products.js';
import { reduceAxis, softmax } from './reductions.js';
import { triangle } from './selection.js';

/** The scores grow with the square of the tokens, so they are made about this many at a time. */
const SLAB_SCORES = 2 ** 22;
const HIDDEN = { value: -Infinity, dtype: 'float32' } as const;

/** Query `i` sees the keys up to `i + diagonal`. `q` and `mask` have the whole batch. */
function attendAtOnce(q: View, k: View, v: View, mask: View | undefined, diagonal: number): View {
  const [batch, heads, queries, width] = q.shape as [number, number, number, number];
  const [, shared, keys, valueWidth] = v.shape as [number, number, number, number];
  const { dtype } = q;
  const shape = [batch, heads, queries, keys];
  // The heads that share their keys count as more queries, so no key is copied.
  const grouped = [batch, shared, (heads / shared) * queries];
  const scaled = map('mul', [q, { value: width ** -0.5, dtype }], dtype, q.shape);
  let scores = relabel(multiply(relabel(scaled, [...grouped, width]), swap(k, 2, 3), [...grouped, keys]), shape);
  if (mask?.dtype === 'bool') scores = map('where', [mask, scores, HIDDEN], dtype, shape);
  else if (mask) scores = map('add', [scores, mask], dtype, shape);
  if (diagonal < keys - 1) scores = triangle('tril', scores, diagonal, HIDDEN.value);
  const weights = reshaped(softmax('softmax', scores, 3), [...grouped, keys]);
  const result = relabel(multiply(weights, v, [...grouped, valueWidth]), shape.with(3, valueWidth));
  if (!mask) return result;
  // As in PyTorch, a query that sees no key gives zeros, since a NaN in padding would spread through the next layer.
  const blind = map('equal', [reduceAxis('max', scores, 3), HIDDEN], 'bool', shape.with(3, 1));
  return map('where', [blind, { value: 0, dtype }, result], dtype, result.shape);
}

export function attend(q: View, k: View, v: View, mask: View | undefined, causal: boolean = false): View {
  if (typeof causal !== 'boolean') refuseArgument('true or false as causal', causal);
  const { backend } = q.storage;
  const dtype = dtypeOf('attention', [q, k, v]);
  if (mask) strict.requireAttentionMask(mask.dtype);
  const shape = strict.attention(q.shape, k.shape, v.shape, mask?.shape) as Sizes;
  const [queries, keys] = [shape[2]!, k.shape[2]!];
  if (keys === 0 || shape.includes(0)) return filled(backend, dtype, shape, 0);

  const [allQueries, allMask] = [stretch(q, q.shape.with(0, shape[0]!)), mask && stretch(mask, shape.with(3, keys))];
  const diagonal = causal ? Math.max(0, keys - queries) : keys;
  const step = Math.ceil(SLAB_SCORES / (countOf(shape.slice(0, 2)) * keys));
  if (step >= queries) return attendAtOnce(allQueries, k, v, allMask, diagonal);
  const out = allocate(backend, dtype, shape);
  for (let first = 0; first < queries; first += step) {
    const count = Math.min(step, queries - first);
    const seen = Math.min(keys, first + count + diagonal);
    const rows = (x: View): View => slice(x, 2, first, count);
    const slabMask = allMask && slice(rows(allMask), 3, 0, seen);
    withTemporaries(() => {
      const slab = attendAtOnce(
        rows(allQueries),
        slice(k, 2, 0, seen),
        slice(v, 2, 0, seen),
        slabMask,
        first + diagonal,
      );
      mapInto('copy', [slab], rows(out));
    });
  }
  return out;
}

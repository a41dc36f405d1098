import { type Arg, type Call, isOpen } from '../../../analysis/index.js';
import { fail } from '../../../shape/index.js';
import { type Dims, formatDims, mayFit } from './dims.js';
import type { LayerState } from './state.js';

type Given = readonly (Dims | undefined)[];

/** The shapes of a list of tensors, if its length is known. */
export function readWeights(call: Call, list: Arg): Given | undefined {
  if (list.kind !== 'array') return undefined;
  return call
    .attempt(() => list.items())
    ?.map((item) => (item.kind === 'tensor' && !isOpen(item.anyShape()) ? item.shape() : undefined));
}

export function weightsOf({ layer, builtFor }: LayerState): readonly Dims[] | undefined {
  return builtFor?.[0] && layer.rule?.weights?.(builtFor[0]);
}

/** Fails unless `given` suits `expected`: in order, or in any order where frozen layers may have changed it. */
export function requireWeights(expected: readonly Dims[], given: Given, order: 'in order' | 'any order'): void {
  const fits = (shape: Dims | undefined, index: number): boolean =>
    !shape || (order === 'in order' ? [expected[index]!] : expected).some((weight) => mayFit(weight, shape));
  if (given.length === expected.length && given.every(fits)) return;
  const list = (shapes: Given): string =>
    shapes.map((shape) => (shape ? formatDims(shape) : '[...]')).join(', ') || 'none';
  fail('shape', `needs the weights ${list(expected)}, but gets ${list(given)}`);
}

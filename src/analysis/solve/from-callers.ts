// What a function's callers agree on, for the places where the function alone knows less.
import type TS from 'typescript';
import { formatShape, nominal, type Size, worthOfNames } from '../../shape/index.js';
import type { InferredTensor } from '../contract/result.js';
import { inferredTensor } from '../report/observations.js';
import type { Roots } from './roots.js';

/** It is a number, or has a name that the code gave it. */
const isTelling = (size: Size): boolean => worthOfNames(nominal(size)) >= 2;

function isComplete(tensor: InferredTensor | undefined): boolean {
  return tensor?.shape?.every(isTelling) === true;
}

/** The function's own names stay: they say more than the number that today's callers pass. */
function filledIn(own: InferredTensor | undefined, passed: InferredTensor): InferredTensor | undefined {
  if (!passed.shape) return passed.text !== '[...]' && (own?.text ?? '[...]') === '[...]' ? passed : undefined;
  const { front = [], back = [] } = own?.ends ?? {};
  const shape = passed.shape.map((size, axis, { length }) => {
    const known = [front[axis], back[axis - length + back.length]].filter((one) => one !== undefined);
    return [...known, size].find(isTelling) ?? known[0] ?? size;
  });
  const text = formatShape(shape);
  return text === own?.text ? undefined : { ...passed, shape, ends: { front: shape, back: shape }, text };
}

/** @param informed Observes each function with what all its callers pass. */
export function tensorFromCallers(
  informed: Roots,
  own: InferredTensor | undefined,
  node: TS.Node,
): InferredTensor | undefined {
  const sighting = isComplete(own) ? undefined : informed.around(node).observations?.tensors.get(node);
  return sighting && filledIn(own, inferredTensor(sighting));
}

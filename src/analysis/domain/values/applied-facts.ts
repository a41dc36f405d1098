import { isOpen } from '../../contract/open-shape.js';
import type { Cell, Value } from '../../contract/value.js';
import type { State } from '../state/state.js';
import { certainTensor, closeShape, makeTensor } from './tensors.js';

/**
 * A value whose tensors keep the ranks that facts have given them, though those facts are undone.
 * The lists and objects that were made from `time` on are changed in place.
 */
export function withFactsApplied(m: State, given: Value, time: number, seen: Set<Cell<unknown>> = new Set()): Value {
  const value = given.kind === 'optional' ? given : certainTensor(given);
  if (value.kind === 'tensor') {
    const state = value.cell.content;
    if (!isOpen(state.shape) || value.library.tensor.mutable) return given;
    const shape = closeShape(m, state.shape);
    return isOpen(shape) ? given : makeTensor(m, value.library, { shape, dtype: state.dtype }, value.origin);
  }
  if (!('cell' in value) || !m.store.bornSince(value.cell, time) || seen.has(value.cell)) return given;
  seen.add(value.cell);
  const applied = (part: Value): Value => withFactsApplied(m, part, time, seen);
  if (value.kind === 'object') {
    const state = value.cell.content;
    const fields = new Map([...state.fields].map(([name, field]) => [name, applied(field)]));
    m.store.write(value.cell, { ...state, fields });
  } else if (value.kind === 'array' && value.cell.content.items)
    m.store.write(value.cell, { items: value.cell.content.items.map(applied) });
  return given;
}

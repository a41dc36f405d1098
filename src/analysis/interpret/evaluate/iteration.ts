import type TS from 'typescript';
import { freshSize, nextSymbolId } from '../../../shape/index.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait, runOp } from '../ops/run-op.js';
import { escape, forgetItems } from '../../domain/state/escape.js';
import { listOf, MAX_ITEMS, someItems, stateOf } from '../../domain/values/arrays.js';
import { SOME_STRING, string } from '../../domain/values/make.js';
import { lengthView } from '../../domain/values/numbers.js';
import { ownFields } from '../../domain/values/objects.js';
import { certainTensor } from '../../domain/values/tensors.js';
import type { ArrayState, Value } from '../../contract/value.js';

/** What spreading a value, or looping over it, yields. */
export function iterate(m: Machine, given: Value, node: TS.Node): ArrayState {
  const value = certainTensor(given);
  if (value.kind === 'array') return stateOf(m, value);
  if (value.kind === 'generator') return { length: freshSize(), element: value.element, floor: value.floor };
  if (value.kind === 'string' && value.value !== undefined && value.value.length <= MAX_ITEMS)
    return { items: Array.from(value.value, (character) => string(character)) };
  if (value.kind === 'string') return { floor: nextSymbolId(), length: freshSize(), element: SOME_STRING };
  if (value.kind === 'promise') noteMissingAwait(m, value, node);
  if (value.kind === 'unknown') return (forgetItems(value), someItems(value.reason, lengthView(m, value)));
  if (value.kind === 'tensor' && value.library.tensor.iterate) {
    const { library } = value;
    const list = runOp(m, {
      library,
      op: library.tensor.iterate!,
      name: 'iteration',
      node,
      receiver: { value, node: node as TS.Expression },
    });
    if (list.kind === 'array') return stateOf(m, list);
  }
  const entries = value.kind === 'object' && value.isMap ? ownFields(m, value) : undefined;
  if (entries) return { items: [...entries.values()].map((item) => listOf(m, [string(undefined), item])) };
  escape(m, value);
  return someItems('it is an item of something that is not followed');
}

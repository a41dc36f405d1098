import type TS from 'typescript';
import { add, atLeast, freshSize, isWhole, same } from '../../../shape/index.js';
import type { Machine } from '../machine.js';
import { alwaysAtLeast } from '../../domain/state/counters.js';
import { escape, hasEscaped, isMutable } from '../../domain/state/escape.js';
import { joinAll } from '../../domain/state/join.js';
import { concatStates, itemAt, lengthOf, stateOf, summaryOf, updateArray } from '../../domain/values/arrays.js';
import { number, present, unknown } from '../../domain/values/make.js';
import { sizeOf } from '../../domain/values/numbers.js';
import type { ArrayValue, Value } from '../../contract/value.js';
import { sliceState } from './array-readers.js';
import { typedArrayMember } from './typed-arrays.js';

/** `this.points.length`; undefined if there is more to it than names. */
function pathText(ts: typeof TS, node: TS.Expression): string | undefined {
  if (!ts.isPropertyAccessExpression(node))
    return ts.isIdentifier(node) ? node.text : node.kind === ts.SyntaxKind.ThisKeyword ? 'this' : undefined;
  const owner = pathText(ts, node.expression);
  return owner && `${owner}.${node.name.text}`;
}

export function arrayMember(m: Machine, array: ArrayValue, name: string, node?: TS.Node): Value {
  const state = stateOf(m, array);
  // Other code may resize it, so each read gives a new symbol. They are all called the same.
  if (name === 'length' && hasEscaped(array) && node && m.ts.isPropertyAccessExpression(node))
    return number(freshSize(pathText(m.ts, node)));
  if (/^\d+$/.test(name)) return itemAt(m, state, Number(name));
  if (name === 'length' && array.type !== 'ArrayBuffer') return number(lengthOf(state));
  if (array.type === 'Array' && typeof Reflect.get([], name) === 'function' && name !== 'constructor')
    return { kind: 'builtin', path: `Array.prototype.${name}` };
  return typedArrayMember(m, array, name) ?? unknown(`an array's ${name} is not modelled`);
}

/** `array[key] = value`. */
export function writeItem(m: Machine, array: ArrayValue, key: Value, value: Value): void {
  if (!isMutable(array)) return;
  const state = stateOf(m, array);
  const length = lengthOf(state);
  const newLength = key.kind === 'string' && key.value === 'length' ? sizeOf(m, value) : undefined;
  if (newLength !== undefined && atLeast(length, newLength))
    return updateArray(m, array, newLength === 0 ? { items: [] } : sliceState(m, state, 0, newLength));
  const index = present(key).kind === 'string' ? undefined : sizeOf(m, key);
  if (index === undefined) return [array, value].forEach((lost) => escape(m, lost));
  if (same(index, length)) return updateArray(m, array, concatStates(m, [state, { items: [value] }]), [value]);
  if (state.items && typeof index === 'number' && state.items[index]) {
    return updateArray(m, array, { items: state.items.with(index, value) }, [value]);
  }
  const { element, floor } = summaryOf(m, state);
  const leavesGap = typeof index === 'number' && typeof length === 'number' && index > length;
  if (leavesGap) array.hasHoles = true;
  const grown = leavesGap ? index + 1 : freshSize();
  // An array that was filled up front is a table: an index that was looked up is taken to be inside it.
  const isTable = array.prefilled === true && typeof index !== 'number' && !isWhole(index);
  const isInside = isTable || alwaysAtLeast(m, length, add(index, 1));
  const summary = {
    length: isInside ? length : grown,
    element: joinAll(m, element ? [element, value] : [value]),
    floor,
  };
  updateArray(m, array, summary, [value]);
}

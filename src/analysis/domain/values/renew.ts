import { freshNumber, freshSize, isNatural, newestSymbolIn, type Size } from '../../../shape/index.js';
import type { State } from '../state/state.js';
import { computedSize, number, unknown } from './make.js';
import { isOpen, OpenShape, type TensorShape } from '../../contract/open-shape.js';
import { staled } from './stale.js';
import { closeShape, makeTensor } from './tensors.js';
import type { UnknownValue, Value } from '../../contract/value.js';

export function renewSize(m: State, size: Size, floor: number | undefined): Size {
  const resolved = m.facts.resolve(size);
  if (floor === undefined || newestSymbolIn(resolved) < floor) return resolved;
  return isNatural(resolved) ? freshSize() : freshNumber();
}

/** Whether an unknown value is the same in all the items that a summary with this floor stands for. */
export function isOneValue(value: UnknownValue, floor: number): boolean {
  const size = computedSize(value);
  if (size !== undefined) return newestSymbolIn(size) < floor;
  return value.identity !== undefined || (value.isGiven === true && floor > 0);
}

function renewShape(m: State, stored: TensorShape, floor: number): TensorShape {
  const shape = closeShape(m, stored);
  if (!isOpen(shape)) return shape.map((size) => renewSize(m, size, floor));
  if (newestSymbolIn(shape.rank) < floor) return shape;
  const end = (sizes: Size[]): Size[] => sizes.slice(0, shape.minRank).map((size) => renewSize(m, size, floor));
  return new OpenShape(shape.reason, {
    front: end(shape.front),
    back: end(shape.back).reverse(),
    minRank: shape.minRank,
  });
}

/**
 * One of the many values that `value` stands for. Its symbols from `floor` on are replaced,
 * so that what is learned of one item of a list is not taken to hold of the others.
 */
export function renew(m: State, value: Value, floor: number | undefined): Value {
  if (floor === undefined) return value;
  switch (value.kind) {
    case 'unknown':
      if (floor > 0 && isOneValue(value, floor)) return value;
      return value.stale
        ? staled(value.stale.local && renew(m, value.stale.local, floor), value.stale.source)
        : unknown(value.reason, undefined, value.isPrimitive);
    case 'number':
      return typeof value.size === 'number' ? value : number(renewSize(m, value.size, floor));
    case 'boolean':
      return { kind: 'boolean', value: value.value };
    case 'optional':
    case 'promise':
      return { ...value, value: renew(m, value.value, floor) };
    case 'tensor': {
      const { shape, dtype } = value.cell.content;
      const copy = makeTensor(m, value.library, { shape: renewShape(m, shape, floor), dtype }, value.origin);
      if (value.library.tensor.mutable) copy.cell.aliases = [value];
      m.lifetimes?.renewed(copy, value);
      return copy;
    }
    case 'array':
    case 'object':
    case 'instance':
      value.cell.floor = Math.min(floor, value.cell.floor ?? floor);
      return value;
    default:
      return value;
  }
}

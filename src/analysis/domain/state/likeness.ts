// Two values that are built alike, as two blocks of a model are. What code does to one, it would do to the other.
import { type Atom, same, type Size, soleAtom, substitute } from '../../../shape/index.js';
import { isOpen, type TensorShape } from '../../contract/open-shape.js';
import type { ArrayState, Cell, HeapValue, ObjectState, Value } from '../../contract/value.js';
import { makeArray } from '../values/arrays.js';
import { number, optional, unknown } from '../values/make.js';
import { makeObject } from '../values/objects.js';
import { isGeneric } from '../values/scopes.js';
import { closeShape, makeTensor } from '../values/tensors.js';
import type { State } from './state.js';

const PRIMITIVES: readonly Value['kind'][] = ['undefined', 'null', 'number', 'string', 'boolean', 'bigint'];

/** Matches the parts of a first value with those of a second. */
export class Likeness {
  /** The second's part for each cell of the first that the two do not share. */
  readonly parts = new Map<Cell<unknown>, HeapValue>();
  /** The same for sizes that nothing is known of, such as the lengths of two caches. */
  readonly symbols = new Map<Atom['key'], Size>();

  constructor(private readonly m: State) {}

  holds(a: Value, b: Value): boolean {
    if (a === b) return true;
    if (a.kind !== b.kind) return false;
    if ('cell' in a) return a.cell === (b as HeapValue).cell || this.heap(a, b as HeapValue);
    switch (a.kind) {
      case 'number':
        return this.size(a.size, (b as typeof a).size);
      case 'string':
      case 'boolean':
      case 'bigint':
        return a.value !== undefined && a.value === (b as typeof a).value;
      case 'optional':
        return this.holds(a.value, (b as typeof a).value);
      case 'closure':
        return a.node === (b as typeof a).node && [a, b as typeof a].every((f) => isGeneric(f.scope) && !f.boundThis);
      case 'native':
        return a.op !== undefined && a.op === (b as typeof a).op && a.sets === (b as typeof a).sets;
      default:
        return a.kind === 'undefined' || a.kind === 'null';
    }
  }

  private size(first: Size, second: Size): boolean {
    const [a, b] = [this.m.facts.resolve(first), this.m.facts.resolve(second)];
    if (same(a, b)) return true;
    const [own, other] = [soleAtom(a), soleAtom(b)];
    if (!own?.natural || !other?.natural || own.operation || other.operation) return false;
    if (!this.symbols.has(own.key)) this.symbols.set(own.key, b);
    return same(this.symbols.get(own.key)!, b);
  }

  private shape(first: TensorShape, second: TensorShape): boolean {
    const [a, b] = [closeShape(this.m, first), closeShape(this.m, second)];
    if (isOpen(a) || isOpen(b)) return a === b;
    return a.length === b.length && a.every((size, axis) => this.size(size, b[axis]!));
  }

  private heap(a: HeapValue, b: HeapValue): boolean {
    if (this.parts.has(a.cell)) return this.parts.get(a.cell)!.cell === b.cell;
    this.parts.set(a.cell, b);
    if (a.kind === 'tensor' && b.kind === a.kind) {
      const [own, other] = [a.cell.content, b.cell.content];
      return a.library === b.library && own.dtype === other.dtype && this.shape(own.shape, other.shape);
    }
    if (a.kind === 'array' && b.kind === a.kind) {
      const [own, other] = [a.cell.content.items, b.cell.content.items];
      if (a.type !== b.type || !own || own.length !== other?.length) return false;
      return own.every((item, index) => this.holds(item, other[index]!));
    }
    if (a.kind !== 'object' || b.kind !== a.kind || a.class?.node !== b.class?.node || a.isMap !== b.isMap)
      return false;
    const [own, other] = [a.cell.content, b.cell.content];
    if ([own, other].some(({ open, lost, rest }) => open ?? lost ?? rest) || own.fields.size !== other.fields.size)
      return false;
    return [...own.fields].every(
      ([name, field]) => other.fields.has(name) && this.holds(field, other.fields.get(name)!),
    );
  }
}

/** What code that has stored something in the first of two like values would store in the second. */
export class Counterpart {
  /** It met something that has no counterpart, and all that it gave must be dropped. */
  hasFailed = false;
  private readonly made = new Map<Cell<unknown>, Value>();

  /** @param since When that code began: the store's time, and the first of its symbols. */
  constructor(
    private readonly m: State,
    private readonly likeness: Likeness,
    private readonly since: { readonly time: number; readonly symbol: number },
  ) {}

  private fail<T>(value: T): T {
    this.hasFailed = true;
    return value;
  }

  private size(size: Size): Size {
    return substitute(this.m.facts.resolve(size), ({ key, id, operation }) =>
      operation ? undefined : id >= this.since.symbol ? this.fail(undefined) : this.likeness.symbols.get(key),
    );
  }

  list(state: ArrayState): ArrayState {
    return state.items ? { items: state.items.map((item) => this.value(item)) } : this.fail(state);
  }

  object(state: ObjectState): ObjectState {
    if (state.open ?? state.lost ?? state.rest) return this.fail(state);
    return { fields: new Map([...state.fields].map(([name, field]) => [name, this.value(field)])) };
  }

  value(value: Value): Value {
    if (value.kind === 'number') return number(this.size(value.size));
    if (value.kind === 'optional') return optional(this.value(value.value));
    if (!('cell' in value)) return PRIMITIVES.includes(value.kind) ? value : this.fail(value);
    const known = this.likeness.parts.get(value.cell) ?? this.made.get(value.cell);
    if (known) return known.kind === 'unknown' ? this.fail(known) : known;
    // An older tensor may be the one that the last block gave, which is another for each.
    if (!this.m.store.bornSince(value.cell, this.since.time)) return value.kind === 'tensor' ? this.fail(value) : value;
    this.made.set(value.cell, unknown('it holds itself'));
    const copy = this.copy(value);
    this.made.set(value.cell, copy);
    return copy;
  }

  private copy(value: HeapValue): Value {
    const { m } = this;
    if (value.kind === 'array') return makeArray(m, this.list(value.cell.content), value.type);
    if (value.kind === 'object') return makeObject(m, this.object(value.cell.content), value);
    const shape = value.kind === 'tensor' ? closeShape(m, value.cell.content.shape) : undefined;
    if (value.kind !== 'tensor' || !shape || isOpen(shape)) return this.fail(value);
    const { dtype } = value.cell.content;
    return makeTensor(m, value.library, { shape: shape.map((size) => this.size(size)), dtype }, value.origin);
  }
}

// Values pass from one run to another as copies, so that no run can change what another sees.
import {
  type Atom,
  freshNumber,
  freshSize,
  fromAtom,
  nextSymbolId,
  type Size,
  substitute,
} from '../../../shape/index.js';
import { isOpen, type TensorShape } from '../../contract/open-shape.js';
import { BUDGETS } from '../../budgets.js';
import { unknown, viewsOf } from '../values/make.js';
import { copyMarks } from '../values/marks.js';
import { fixed, isFixed } from '../values/numbers.js';
import { isOneValue } from '../values/renew.js';
import { detachedScope, isGeneric } from '../values/scopes.js';
import { staled } from '../values/stale.js';
import { certainTensor, closeShape } from '../values/tensors.js';
import type {
  Cell,
  ArrayState,
  ClassValue,
  HeapValue,
  ObjectState,
  Scope,
  Stale,
  UnknownValue,
  Value,
} from '../../contract/value.js';
import { isMutable } from './escape.js';
import { VARIABLE } from './join.js';
import type { State } from './state.js';

/**
 * `snapshot`: the value as it is on the current path, with every fact applied.
 * `constant`: the same for a value that never changes, whose symbols then mean the same in every run.
 * `shared`: a run's own copy of a snapshot or a constant, with new symbols for all but those of constants.
 * `unrelated`: the same with none kept, for a value that may have been made beside other constants.
 */
export type CopyMode = 'snapshot' | 'constant' | 'shared' | 'unrelated';

interface CopyOptions {
  /** It has been there since the run began, so undoing a branch undoes what that did to it. */
  readonly isTimeless?: boolean;
  /** Whether the other values of this place are accounted for. */
  readonly isOwn?: (place: object) => boolean;
  /** An instance that stands for any of its class. */
  readonly self?: Value;
}

export class Copier {
  /** It has copied a list or an object that belongs to another place too. */
  hasMetShared = false;
  private readonly copies = new Map<object, unknown>();
  private readonly symbols = new Map<Atom['key'], Size>();
  private readonly isThawing: boolean;
  private firstSymbol = 0;
  private room = 0;

  constructor(
    private readonly m: State,
    private readonly mode: CopyMode,
    private readonly options: CopyOptions = {},
  ) {
    this.isThawing = mode === 'shared' || mode === 'unrelated';
  }

  copy(value: Value): Value {
    this.firstSymbol = nextSymbolId();
    this.room = BUDGETS.copiedValues;
    return this.value(value, Infinity);
  }

  /** @param floor The symbols from this id on differ between the values that this one stands for. */
  private size(given: Size, floor: number): Size {
    if (typeof given === 'number') return given;
    if (this.mode === 'snapshot') return this.m.facts.resolve(given);
    return substitute(given, (atom) => {
      if (atom.operation || (isFixed(atom) && this.mode !== 'unrelated')) return undefined;
      if (this.mode === 'constant') return atom.id < floor ? fixed(fromAtom(atom)) : undefined;
      if (!this.symbols.has(atom.key)) this.symbols.set(atom.key, atom.natural ? freshSize() : freshNumber());
      return this.symbols.get(atom.key);
    });
  }

  private floor(floor: number): number {
    return this.mode === 'snapshot' ? floor : this.isThawing ? this.firstSymbol : 0;
  }

  private shape(stored: TensorShape, floor: number): TensorShape {
    const shape = this.mode === 'snapshot' ? closeShape(this.m, stored) : stored;
    const copySize = (size: Size): Size => this.size(size, floor);
    return isOpen(shape) ? this.once(shape, () => shape.withSizes(copySize)) : shape.map(copySize);
  }

  private once<T>(original: object, make: () => T): T {
    if (!this.copies.has(original)) this.copies.set(original, make());
    return this.copies.get(original) as T;
  }

  private value(value: Value, floor: number): Value {
    switch (value.kind) {
      case 'number':
        return typeof value.size === 'number' ? value : { kind: 'number', size: this.size(value.size, floor) };
      case 'boolean':
        return value.test ? { kind: 'boolean', value: value.value } : value;
      case 'unknown':
        if (value.stale) return this.stale(value.stale, floor);
        return certainTensor(value) === value
          ? this.once(value, () => this.unknown(value, floor))
          : this.value(certainTensor(value), floor);
      case 'optional':
      case 'promise':
        return copyMarks(value, { ...value, value: this.value(value.value, floor) });
      case 'generator':
        return {
          ...value,
          element: this.value(value.element, Math.min(floor, value.floor)),
          floor: this.floor(value.floor),
        };
      case 'native':
        if (!value.captured?.length) return value;
        // Its model holds the very values of the run that made it, which must then be ones that it only reads.
        return value.captured.some((part) => !('cell' in part) && part.kind !== 'unknown' && isMutable(part))
          ? unknown(`it comes from ${value.name}, in another function`)
          : { ...value, captured: [] };
      case 'closure': {
        const { scope, home, boundThis } = value;
        if (isGeneric(scope) && !boundThis) return value;
        return {
          ...value,
          scope: this.scope(scope),
          home: home && this.class(home),
          boundThis: boundThis && this.value(boundThis, floor),
          escaped: false,
        };
      }
      case 'class':
        return this.class(value);
      case 'tensor':
      case 'array':
      case 'object':
      case 'instance':
        return this.heap(value, floor);
      default:
        return value;
    }
  }

  private stale({ local, source }: Stale, floor: number): Value {
    const copy = local && this.value(local, floor);
    return copy && this.options.isOwn?.(source.place) ? copy : staled(copy, source);
  }

  private unknown(value: UnknownValue, floor: number): Value {
    const copy = copyMarks(value, unknown(value.reason, value.name, value.isPrimitive));
    const { views, identity } = value;
    if ((floor !== Infinity && !isOneValue(value, floor)) || this.mode === 'unrelated') return copy;
    copy.isGiven = this.mode === 'snapshot' && value.isGiven;
    copy.identity = identity ?? (this.mode === 'constant' ? {} : undefined);
    if (!views) return copy;
    const { number, length, shape, fields, setting, isClaimed, claimedBy } = views;
    this.copies.set(value, copy);
    Object.assign(viewsOf(copy), {
      number: number === undefined ? number : this.size(number, floor),
      length: length === undefined ? length : this.size(length, floor),
      shape: shape && this.shape(shape, floor),
      fields: fields && new Map([...fields].map(([name, field]) => [name, this.value(field, floor)])),
      setting,
      isClaimed,
      claimedBy,
    });
    return copy;
  }

  private class(value: ClassValue): ClassValue {
    if (isGeneric(value.scope) && value.base?.kind !== 'class') return value;
    return this.once(value, () => ({
      ...value,
      scope: this.scope(value.scope),
      base: value.base && this.value(value.base, Infinity),
      escaped: false,
    }));
  }

  /** It keeps the variables that nothing assigns. The others are places, as are all of a file's. */
  private scope(scope: Scope): Scope {
    const { ts, store } = this.m;
    if (isGeneric(scope) || !scope.parent) return isGeneric(scope) ? scope : detachedScope(scope.node, ts);
    const known = this.copies.get(scope) as Scope | undefined;
    if (known) return known;
    const copy: { -readonly [Key in keyof Scope]: Scope[Key] } = {
      ...scope,
      birth: 0,
      variables: new Map(),
      detached: true,
    };
    this.copies.set(scope, copy);
    copy.parent = this.scope(scope.parent);
    copy.self &&= this.value(copy.self, Infinity);
    copy.home &&= this.class(copy.home);
    for (const [binding, { content }] of scope.variables) {
      if (binding.writes.length === 0 && binding.isCaptured)
        copy.variables.set(binding, store.cell(VARIABLE, this.value(content, Infinity), 0));
    }
    return copy;
  }

  private heap(value: HeapValue, outerFloor: number): Value {
    const { m } = this;
    if (value.kind === 'object' && (value.symbolic || value === this.options.self))
      return m.selfOf(this.class(value.class!));
    const original = value.cell as Cell<unknown>;
    const known = this.copies.get(original) as Value | undefined;
    if (known) return known;
    if (this.room-- < 0) return unknown('it is part of a very large value');
    const ownFloor = m.changing.has(original) ? 0 : original.floor;
    const floor = Math.min(outerFloor, ownFloor ?? Infinity);
    const cell = m.store.cell(original.kind, original.content, this.options.isTimeless ? 0 : undefined);
    if (ownFloor !== undefined) cell.floor = this.floor(ownFloor);
    this.hasMetShared ||= ownFloor === 0;
    const copy = copyMarks(value, { ...value, cell } as HeapValue);
    this.copies.set(original, copy);
    if (value.kind === 'tensor')
      cell.content = { ...value.cell.content, shape: this.shape(value.cell.content.shape, floor) };
    else if (value.kind === 'array') cell.content = this.array(value.cell.content, floor);
    else if (value.kind === 'object') cell.content = this.object(value.cell.content, floor);
    if (copy.kind === 'object' && copy.class) {
      Object.assign(copy, { class: this.class(copy.class) });
      if (this.isThawing) m.escapedInstances.add(copy);
    }
    return copy;
  }

  private array(state: ArrayState, floor: number): ArrayState {
    if (state.items) return { items: state.items.map((item) => this.value(item, floor)) };
    const shape = state.shapeOf && this.shape(state.shapeOf, floor);
    if (shape && !isOpen(shape)) return { items: shape.map((size) => ({ kind: 'number', size })) };
    return {
      length: shape ? shape.rank : this.size(state.length, floor),
      element: state.element && this.value(state.element, Math.min(floor, state.floor)),
      floor: this.floor(state.floor),
      shapeOf: shape,
      escaped: state.escaped,
    };
  }

  private object(state: ObjectState, floor: number): ObjectState {
    const fields = new Map([...state.fields].map(([name, field]) => [name, this.value(field, floor)]));
    return { ...state, fields, rest: state.rest && this.value(state.rest, 0) };
  }
}

import { isNatural, same, type Size, soleAtom } from '../../../shape/index.js';
import { heldValues, lengthOf } from '../values/arrays.js';
import { isNullish, present } from '../values/make.js';
import { isOpen, leastRank, type TensorShape } from '../../contract/open-shape.js';
import { isGeneric } from '../values/scopes.js';
import { sameSource, staleOf } from '../values/stale.js';
import { closeShape } from '../values/tensors.js';
import type { Cell, ArrayState, InstanceState, ObjectState, TensorState, Value } from '../../contract/value.js';
import { ARRAY, INSTANCE, OBJECT, type Sides, TENSOR, VARIABLE } from './join.js';
import { contentIn } from './store.js';
import { haveSameTexts, isVague } from '../values/texts.js';

const MAX_DEPTH = 6;

/** Decides whether a loop's general state (the left side) describes the state after one more pass (the right). */
export class Coverage {
  /** @param isFree Whether a symbol was made by widening, and so stands for any value. */
  constructor(
    private readonly sides: Sides,
    private readonly isFree: (id: number) => boolean,
  ) {}

  content({ kind }: Cell<unknown>, general: unknown, next: unknown, depth: number = 0): boolean {
    if (general === next || depth > MAX_DEPTH) return true;
    if (kind === VARIABLE) return this.value(general as Value, next as Value, depth);
    if (kind === ARRAY) return this.array(general as ArrayState, next as ArrayState, depth);
    if (kind === OBJECT) return this.object(general as ObjectState, next as ObjectState, depth);
    if (kind === TENSOR) return this.tensor(general as TensorState, next as TensorState);
    if (kind !== INSTANCE) return true;
    const { state } = general as InstanceState;
    return INSTANCE.join(this.sides, general as InstanceState, next as InstanceState).state === state;
  }

  private free(size: Size): boolean {
    const atom = soleAtom(size);
    return atom !== undefined && this.isFree(atom.id);
  }

  private size(general: Size, next: Size): boolean {
    const { m, right } = this.sides;
    const resolved = m.facts.resolve(next, right);
    if (this.free(general)) return isNatural(resolved) || !isNatural(general);
    return same(m.facts.resolve(general, right), resolved);
  }

  private shape(general: TensorShape, given: TensorShape): boolean {
    if (general === given) return true;
    const next = closeShape(this.sides.m, given, this.sides.right);
    if (!isOpen(general)) {
      return (
        !isOpen(next) && next.length === general.length && general.every((size, axis) => this.size(size, next[axis]!))
      );
    }
    const { minRank } = general;
    if (!this.free(general.rank) || leastRank(next) < minRank) return false;
    const axes = Array.from({ length: minRank * 2 }, (_, index) => index - minRank);
    return axes.every((axis) => this.size(general.at(axis), next.at(axis)!));
  }

  private tensor(general: TensorState, next: TensorState): boolean {
    return (general.dtype === undefined || general.dtype === next.dtype) && this.shape(general.shape, next.shape);
  }

  private array(general: ArrayState, next: ArrayState, depth: number): boolean {
    if (general.items) {
      return (
        next.items?.length === general.items.length &&
        general.items.every((item, index) => this.value(item, next.items![index]!, depth))
      );
    }
    if (general.escaped) return true;
    const { element } = general;
    const sameItems = heldValues(next).every((item) => element && this.value(element, item, depth));
    return sameItems && !general.shapeOf && this.size(general.length, lengthOf(next));
  }

  private object(general: ObjectState, next: ObjectState, depth: number): boolean {
    if ((next.open && !general.open) || (next.lost?.size ?? 0) > (general.lost?.size ?? 0)) return false;
    if (next.rest && !general.open && !(general.rest && this.value(general.rest, next.rest, depth))) return false;
    const noNewField = general.open === true || [...next.fields.keys()].every((name) => general.fields.has(name));
    return (
      noNewField &&
      [...general.fields].every(([name, value]) =>
        this.value(value, next.fields.get(name) ?? { kind: 'undefined' }, depth),
      )
    );
  }

  private value(general: Value, next: Value, depth: number): boolean {
    if (general === next) return true;
    const [outer, inner] = [staleOf(general), staleOf(next)];
    if (outer) {
      const local = inner && sameSource(outer.source, inner.source) ? inner.local : next;
      return !local || (outer.local !== undefined && this.value(outer.local, local, depth));
    }
    if (general.kind === 'unknown') return true;
    if (general.kind === 'optional') return isNullish(next) || this.value(general.value, present(next), depth);
    if (general.kind !== next.kind) return false;
    if (general.kind === 'number') return this.size(general.size, (next as typeof general).size);
    if (general.kind === 'promise') return this.value(general.value, (next as typeof general).value, depth);
    if ('cell' in general) {
      const [left, right] = [general.cell, (next as typeof general).cell] as [Cell<unknown>, Cell<unknown>];
      return this.content(left, contentIn(this.sides.left, left), contentIn(this.sides.right, right), depth + 1);
    }
    if (general.kind === 'closure') return general.node === (next as typeof general).node && isGeneric(general.scope);
    if (general.kind === 'string') return isVague(general) || haveSameTexts(general, next as typeof general);
    const isPrimitive = general.kind === 'boolean' || general.kind === 'bigint';
    return isPrimitive
      ? general.value === undefined || general.value === (next as typeof general).value
      : isNullish(general);
  }
}

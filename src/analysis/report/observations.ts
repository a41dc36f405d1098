import type TS from 'typescript';
import {
  formatShape,
  freshSize,
  fromAtom,
  nominal,
  same,
  type Shape,
  type Size,
  soleAtom,
  substitute,
} from '../../shape/index.js';
import type { Library } from '../contract/library.js';
import type { InferredTensor } from '../contract/result.js';
import type { Watcher } from '../interpret/listeners.js';
import type { Machine } from '../interpret/machine.js';
import { present } from '../domain/values/make.js';
import { sizeOf } from '../domain/values/numbers.js';
import { formatTensorShape, isOpen, knownEnds, OpenShape, type TensorShape } from '../contract/open-shape.js';
import { certainTensor, closeShape, shapeView } from '../domain/values/tensors.js';
import type { UnknownValue, Value } from '../contract/value.js';

/** What was known of an open shape when it was seen. The shape itself goes on to learn more. */
interface Ends {
  readonly reason: string;
  readonly front: Shape;
  /** Counted from the last axis. */
  readonly back: Shape;
  readonly minRank: number;
}

export interface Sighting {
  readonly library: Library;
  readonly shape: Shape | Ends;
  readonly dtype: string | undefined;
}

function hasRank(shape: Shape | Ends): shape is Shape {
  return Array.isArray(shape);
}

function freeze(m: Machine, stored: TensorShape, named: (size: Size) => Size): Shape | Ends {
  const shape = closeShape(m, stored);
  if (!isOpen(shape)) return shape.map(named);
  const { reason, front, back, minRank } = shape;
  const resolve = (size: Size): Size => named(m.facts.resolve(size));
  return { reason, front: front.map(resolve), back: back.map(resolve), minRank };
}

function sight(m: Machine, value: Value, named: (size: Size) => Size): Sighting | undefined {
  if (value.kind === 'tensor') {
    const { shape, dtype } = value.cell.content;
    return { library: value.library, shape: freeze(m, shape, named), dtype };
  }
  const views = value.kind === 'unknown' ? value.views : undefined;
  const library = views?.assertedBy ?? views?.claimedBy;
  return library && { library, shape: freeze(m, shapeView(value as UnknownValue), named), dtype: undefined };
}

/** What holds at a place that ran twice. */
function both(a: Sighting, b: Sighting | undefined): Sighting {
  const [first, second] = [a.shape, b?.shape];
  const dtype = a.dtype === b?.dtype ? a.dtype : undefined;
  if (second && hasRank(first) && hasRank(second) && first.length === second.length) {
    const shape = first.map((size, axis) => (same(size, second[axis]!) ? size : freshSize()));
    return { library: a.library, shape, dtype };
  }
  const open = hasRank(first) ? (second && !hasRank(second) ? second : undefined) : first;
  const reason = open?.reason ?? 'its number of axes differs from one pass to another';
  return { library: a.library, shape: { reason, front: [], back: [], minRank: 0 }, dtype };
}

export function inferredTensor({ library, shape, dtype }: Sighting): InferredTensor {
  const asIs = (size: Size): Size => size;
  if (hasRank(shape))
    return { library, dtype, text: formatShape(shape), shape, ends: { front: shape, back: shape }, reason: undefined };
  const { reason, minRank } = shape;
  const ends = knownEnds(shape, asIs);
  const text = formatTensorShape(new OpenShape(reason, { ...ends, minRank }), asIs);
  return { library, dtype, text, shape: undefined, ends, reason };
}

/** The tensors and numbers seen at the places of one function, whoever calls it. */
export class Observations implements Watcher {
  readonly tensors = new Map<TS.Node, Sighting>();
  readonly numbers = new Map<TS.Node, Size | undefined>();
  /** Places in loops that gave something other than a tensor. */
  private readonly others = new Set<TS.Node>();

  /** The constants that hold a symbol, in the order in which they were declared. */
  private readonly variables: { readonly name: string; readonly value: Value }[] = [];

  constructor(private readonly m: Machine) {}

  /** `size`, with each symbol called what the function's own variables call it. */
  private named(size: Size): Size {
    if (typeof size === 'number' || this.variables.length === 0) return size;
    const { facts } = this.m;
    return substitute(size, (atom) => {
      const meant = facts.resolve(nominal(fromAtom(atom)));
      const variable = this.variables.find(({ value }) => same(facts.resolve(nominal(sizeOf(this.m, value)!)), meant));
      return variable && fromAtom({ ...atom, label: { ...atom.label, text: variable.name, isChosen: true } });
    });
  }

  saw(node: TS.Node, value: Value): void {
    const { m } = this;
    if (!m.frame.inRoot || !m.live) return;
    const sighting = sight(m, certainTensor(value), (size) => this.named(size));
    if (!sighting && !m.mayRepeat) return;
    const earlier = this.tensors.get(node);
    if (earlier) this.tensors.set(node, both(earlier, sighting));
    else if (sighting) this.tensors.set(node, this.others.has(node) ? both(sighting, undefined) : sighting);
    else if (m.conditionsAtLoop !== undefined && value.kind === 'unknown') this.others.add(node);
  }

  bound(name: TS.Node, value: Value): void {
    const { m } = this;
    this.saw(name, value);
    if (!m.frame.inRoot) return;
    const number = present(value);
    const isNumber = number.kind === 'number' || (number.kind === 'unknown' && number.views?.number !== undefined);
    const size = isNumber ? sizeOf(m, value) : undefined;
    const binding = m.frame.index.bindings.get(name);
    if (size !== undefined && soleAtom(size) && binding?.writes.length === 0 && !this.numbers.has(name))
      this.variables.push({ name: binding.text, value });
    if (size === undefined) return;
    const earlier = this.numbers.has(name) ? this.numbers.get(name) : size;
    this.numbers.set(name, earlier !== undefined && same(earlier, size) ? size : undefined);
  }
}

export type Observed = Pick<Observations, 'tensors' | 'numbers'>;

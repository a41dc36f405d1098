import type TS from 'typescript';
import { freshSize, same, type Size } from '../../shape/index.js';
import type { Library } from '../contract/library.js';
import type { InferredTensor, OpUse } from '../contract/result.js';

import type { Machine } from '../machine.js';
import type { OpSite } from '../ops/run-op.js';
import { present } from '../values/make.js';
import { sizeOf } from '../values/numbers.js';
import { formatTensorShape, isOpen, knownEnds, OpenShape, type TensorShape } from '../values/open-shape.js';
import { certainTensor, closeShape } from '../values/tensors.js';
import type { Value } from '../values/value.js';

export interface Sighting {
  readonly library: Library;
  readonly shape: TensorShape;
  readonly dtype: string | undefined;
}

function sight(m: Machine, given: Value): Sighting | undefined {
  const value = certainTensor(given);
  const asserted = value.kind === 'unknown' && value.views?.assertedBy ? value.views : undefined;
  const state =
    value.kind === 'tensor' ? value.cell.content : asserted?.shape && { shape: asserted.shape, dtype: undefined };
  if (!state) return undefined;
  const shape = closeShape(m, state.shape);
  const frozen = isOpen(shape)
    ? new OpenShape(shape.reason, { ...knownEnds(shape, (size) => m.facts.resolve(size)), minRank: shape.minRank })
    : shape;
  return {
    library: value.kind === 'tensor' ? value.library : asserted!.assertedBy!,
    shape: frozen,
    dtype: state.dtype,
  };
}

/** What holds at a place that ran twice. */
function both(a: Sighting, b: Sighting | undefined): Sighting {
  const [first, second] = [a.shape, b?.shape];
  const isComparable = second && !isOpen(first) && !isOpen(second) && first.length === second.length;
  const shape = isComparable
    ? first.map((size, axis) => (same(size, second[axis]!) ? size : freshSize()))
    : new OpenShape(
        [first, second ?? first].find(isOpen)?.reason ?? 'its number of axes differs from one pass to another',
      );
  return { library: a.library, shape, dtype: a.dtype === b?.dtype ? a.dtype : undefined };
}

export function inferredTensor({ library, shape, dtype }: Sighting): InferredTensor {
  const asIs = (size: Size): Size => size;
  const text = formatTensorShape(shape, asIs);
  return isOpen(shape)
    ? { library, dtype, text, shape: undefined, ends: knownEnds(shape, asIs), reason: shape.reason }
    : { library, dtype, text, shape, ends: { front: shape, back: shape }, reason: undefined };
}

/** The tensors and numbers seen at the places of one function, whoever calls it. */
export class Observations {
  readonly tensors = new Map<TS.Node, Sighting>();
  readonly numbers = new Map<TS.Node, Size | undefined>();
  readonly ops = new Map<TS.Node, Omit<OpUse, 'result'>>();
  /** Places in loops that gave something other than a tensor. */
  private readonly others = new Set<TS.Node>();

  constructor(private readonly m: Machine) {}

  saw(node: TS.Node, value: Value): void {
    const { m } = this;
    if (!m.frame.inRoot || !m.live) return;
    const sighting = sight(m, value);
    const earlier = this.tensors.get(node);
    if (earlier) this.tensors.set(node, both(earlier, sighting));
    else if (sighting) this.tensors.set(node, this.others.has(node) ? both(sighting, undefined) : sighting);
    else if (m.doubtAtLoop !== undefined && value.kind === 'unknown') this.others.add(node);
  }

  /** A variable or parameter gets its first value. */
  bound(name: TS.Node, value: Value): void {
    const { m } = this;
    this.saw(name, value);
    if (!m.frame.inRoot || present(value).kind !== 'number') return;
    const size = sizeOf(m, value)!;
    const earlier = this.numbers.has(name) ? this.numbers.get(name) : size;
    this.numbers.set(name, earlier !== undefined && same(earlier, size) ? size : undefined);
  }

  opRan({ node, library, name, op, receiver }: OpSite): void {
    const inScope = this.m.scopeDepth > 0;
    this.ops.set(node, {
      node: node as OpUse['node'],
      library,
      name,
      role: op.options.role,
      isMethod: receiver !== undefined,
      inScope,
    });
  }
}

import { countOfAxes, exceeds, type Facts, fail, formatSize, requireRank } from '../../../shape/index.js';
import { assumeFits, conflicts, type Dims, isSize } from './dims.js';

/** One use of a layer. The library checks less on symbolic tensors than on real ones, and so do the rules. */
export interface Use {
  /** It computes with real tensors, as in `predict`; otherwise it extends a model's graph. */
  readonly real: boolean;
  /** It is the layer's first use for certain, which makes its weights. */
  readonly first: boolean;
  /** The inputs of an earlier use. */
  readonly builtFor: readonly Dims[] | undefined;
  readonly facts: Facts;
}

/** What one configured layer does to shapes. It throws a `Fault` whose text follows the layer's name. */
export interface LayerRule {
  /** The shape of each output; undefined where it cannot be told. */
  outputs(inputs: readonly Dims[], use: Use): readonly (Dims | undefined)[];
  /** The shapes of its weights, given the input that it was built for. */
  readonly weights?: (input: Dims) => readonly Dims[];
  /** It gives float32 for any input (`casts`), or refuses any other dtype (`demands`). */
  readonly float?: 'casts' | 'demands';
  /** It takes initial states after its input. */
  readonly recurrent?: boolean;
}

interface UnaryRule extends Omit<LayerRule, 'outputs'> {
  /** A name for each axis of its input. */
  readonly layout?: readonly string[];
  readonly minAxes?: number;
  /** The axes of the input whose sizes its weights depend on. A negative one counts from the back. */
  readonly pinned?: readonly number[];
  /** The default is the input's shape. */
  readonly output?: (input: Dims, use: Use) => Dims | undefined;
}

export const NO_WEIGHTS = (): Dims[] => [];

export function requireLayout(input: Dims, layout: readonly string[]): void {
  if (input.length !== layout.length) {
    fail('rank', `needs an input with ${countOfAxes(layout.length)}, [${layout.join(', ')}]`);
  }
}

export function requireAxes(input: Dims, min: number, max: number = Infinity): void {
  requireRank(
    input.map(() => 1),
    'an input',
    min,
    max,
  );
}

/** Fails unless `input` has, on each of `axes`, a size that the layer's weights can be or were made for. */
export function requirePinned(input: Dims, axes: readonly number[], use: Use): void {
  for (const axis of axes) {
    const [size, built] = [input.at(axis), use.builtFor?.[0]?.at(axis)];
    const where = axis === -1 ? 'the last axis' : `axis ${axis}`;
    if (use.first && (size === null || (isSize(size) && exceeds(0, size)))) {
      fail('shape', `needs a fixed size on ${where} to make its weights`);
    }
    if (conflicts(size, built)) fail('shape', `made its weights for a size of ${formatSize(built!)} on ${where}`);
    if (use.real) assumeFits(built, size, use.facts);
  }
}

function soleInput(inputs: readonly Dims[]): Dims {
  if (inputs.length !== 1) fail('shape', 'takes one input');
  return inputs[0]!;
}

/** A layer with one input and one output. */
export function unary({ layout, minAxes = 0, pinned = [], output, ...traits }: UnaryRule): LayerRule {
  return {
    weights: NO_WEIGHTS,
    ...traits,
    outputs(inputs, use) {
      const input = soleInput(inputs);
      if (layout) requireLayout(input, layout);
      requireAxes(input, minAxes);
      requirePinned(input, pinned, use);
      return [output ? output(input, use) : input];
    },
  };
}

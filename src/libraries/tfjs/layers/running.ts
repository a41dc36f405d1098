import type { Arg, Call, Literal, Value } from '../../../analysis/index.js';
import { exceeds, freshSize, isNatural, type Size } from '../../../shape/index.js';
import { tensorValues } from './apply.js';
import { type Dims, isSize } from './dims.js';
import { type Fed, feed, type FeedOptions, inputPort } from './feeding.js';
import { type Flow, replay } from './graph.js';
import { blamingLayer } from './reporting.js';
import type { ModelState } from './state.js';
import { refuse } from '../../common/model-files.js';
import { requireTensors, tensorOrList } from '../loaded/inputs.js';

export function feedInputs(
  call: Call,
  { inputs = [], file }: ModelState,
  data: Arg,
  options?: FeedOptions,
): (Fed | undefined)[] {
  if (inputs.length === 0) return (requireTensors(call, data), []);
  return feed(
    call,
    data,
    inputs.map((input) => inputPort(call, input, file)),
    options,
  );
}

/** The model's outputs for these inputs, which have passed its checks. */
export function runModel(
  call: Call,
  { inputs = [], outputs = [] }: ModelState,
  fed: readonly (Fed | undefined)[],
): Flow[] {
  const batch: Size = fed[0]?.shape[0] ?? freshSize();
  const shapes = inputs.map(({ shape: declared }, index): Dims | undefined => {
    const stated = declared?.map((dim) => (isSize(dim) && isNatural(dim) ? dim : undefined));
    return (fed[index]?.shape.map((size, axis) => stated?.[axis] ?? size) ?? stated)?.with(0, batch);
  });
  return blamingLayer(call, () => replay({ inputs, outputs }, shapes, { real: true, facts: call.facts }));
}

/** `predict` and `predictOnBatch`. */
export function predict(call: Call, state: ModelState, data: Arg, options?: FeedOptions): Value | Literal {
  // Only the methods that train take inputs by name.
  if (data.kind === 'object' && call.attempt(() => data.keys()) && data.get('shape').kind === 'missing')
    refuse(call, {
      text: `needs a tensor or a list of tensors, but ${data.label} is an object`,
      advice: 'A layers model does not take its inputs by name here, as a graph model does.',
    });
  if (!state.inputs && data.kind === 'tensor' && call.rank(data) === 0)
    refuse(call, {
      text: `needs a batch of examples, but ${data.label} is a scalar`,
      advice: 'Give it the shape [1, 1].',
    });
  const fed = feedInputs(call, state, data, options);
  const [first, ...others] = fed;
  // The first input sets the number of examples, and the others are cut to it.
  const short = first && others.find((other) => other && exceeds(first.shape[0]!, other.shape[0]!));
  if (short)
    call.fail('shape', 'needs the same number of examples (axis 0) in each input', {
      operands: [first.arg, short.arg],
    });
  if (!state.outputs?.length) return tensorOrList(call);
  return tensorValues(call, runModel(call, state, fed));
}

import type { Arg, Call } from '../../../../analysis/index.js';
import { countOfAxes, fail, resolveAxes } from '../../../../shape/index.js';
import { type Dims, stretchDim } from '../dims.js';
import { type LayerRule, requireAxes, requirePinned, unary, type Use } from '../rule.js';
import type { RuleReader } from './options.js';

function requireBuiltRank(input: Dims, { builtFor }: Use): void {
  const rank = builtFor?.[0]?.length ?? input.length;
  if (rank !== input.length) fail('rank', `made its weights for an input with ${countOfAxes(rank)}`);
}

/** The scale and the offset, where they are switched on, and `more` weights of the same shape. */
function parameters(call: Call, options: Arg, axes: readonly number[], more: number): LayerRule['weights'] {
  const count = call.attempt(() => ['scale', 'center'].filter((name) => options.get(name).or(true).flag()).length);
  if (count === undefined) return undefined;
  return (input) => Array<Dims>(count + more).fill(axes.map((axis) => input.at(axis)));
}

const batchNormalization: RuleReader = (options, call) => {
  const axes = [options.get('axis').or(-1).number()];
  return unary({
    weights: parameters(call, options, axes, 2),
    output(input, use) {
      requireBuiltRank(input, use);
      requirePinned(input, resolveAxes(axes, input.length), use);
      if (use.real) requireAxes(input, 2, 4);
      return input;
    },
  });
};

const layerNormalization: RuleReader = (options, call) => {
  const axes = options.get('axis').or(-1).asList().numbers();
  const weights = parameters(call, options, axes, 0);
  const hasWeights = (weights?.([]).length ?? 0) > 0;
  return unary({
    weights,
    output(input, use) {
      // The layer fixes its axes at its first use, and checks nothing at a later one.
      const built = use.builtFor?.[0];
      if (built && use.real) resolveAxes(resolveAxes(axes, built.length), input.length);
      if (built ? built.length !== input.length : !use.first) return input;
      const resolved = resolveAxes(axes, input.length);
      if (new Set(resolved).size < resolved.length) fail('axis', 'cannot normalise an axis twice');
      const stretches = resolved.some((axis) => built?.[axis] === 1);
      if (hasWeights && !stretches) requirePinned(input, resolved, use);
      if (use.real) requireAxes(input, 2, 4);
      return input;
    },
  });
};

const prelu: RuleReader = (options) => {
  const shared = options.get('sharedAxes').or([]).asList().numbers();
  return unary({
    weights: (input) => [input.map((dim, axis) => (shared.includes(axis) ? 1 : dim)).slice(1)],
    output(input, use) {
      requireBuiltRank(input, use);
      const own = [...input.keys()].filter((axis) => axis > 0 && !shared.includes(axis));
      const built = use.builtFor?.[0];
      if (use.first) requirePinned(input, own, use);
      else if (shared.length > 0) requirePinned(input, [...input.keys()].slice(1), use);
      if (!use.real || !built || shared.length > 0) return input;
      // Without shared axes nothing is checked, and the slopes broadcast with the input.
      return input.map((dim, axis) => (axis === 0 ? dim : stretchDim(dim, built[axis], axis)));
    },
  });
};

export const normalizationLayers = { batchNormalization, layerNormalization, prelu };

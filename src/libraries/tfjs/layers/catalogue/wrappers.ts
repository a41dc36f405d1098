import type { Arg, Call } from '../../../../analysis/index.js';
import { Fault, multiply } from '../../../../shape/index.js';
import { type Dims, mapDim } from '../dims.js';
import { layerOf } from '../model.js';
import { type LayerRule, requirePinned, unary } from '../rule.js';
import type { RuleReader } from './options.js';

function wrappedRule(options: Arg, call: Call): LayerRule {
  return layerOf(options.get('layer'))?.layer.rule ?? call.giveUp('the wrapped layer is not known');
}

const timeDistributed: RuleReader = (options, call) => {
  const inner = wrappedRule(options, call);
  const isFresh = layerOf(options.get('layer'))?.unused === true;
  const step = (input: Dims): Dims => input.toSpliced(1, 1);
  return unary({
    minAxes: 3,
    float: inner.float,
    weights: inner.weights && ((input) => inner.weights!(step(input))),
    output(input, use) {
      requirePinned(input, [...input.keys()].slice(1), { ...use, first: false });
      try {
        const outputs = inner.outputs([step(input)], {
          ...use,
          first: use.first && isFresh,
          builtFor: use.builtFor?.map(step),
        });
        return outputs.length === 1 ? outputs[0]?.toSpliced(1, 0, input[1]) : undefined;
      } catch (fault) {
        // The wrapper skips the inner layer's own checks, and some layers then cope with another number of axes.
        if (fault instanceof Fault && fault.kind === 'rank') return undefined;
        throw fault;
      }
    },
  });
};

const bidirectional: RuleReader = (options, call) => {
  const inner = wrappedRule(options, call);
  const given = options.get('mergeMode');
  // Left out, the mode is concat; null keeps the two directions apart.
  const mode = given.value.kind === 'null' ? null : given.or('concat').string();
  return {
    recurrent: true,
    float: inner.float,
    weights: inner.weights && ((input) => [...inner.weights!(input), ...inner.weights!(input)]),
    outputs([input = [], ...initial], use) {
      const [output, ...states] = inner.outputs([input, ...initial.slice(0, Math.ceil(initial.length / 2))], use);
      const doubled = output?.with(
        -1,
        mapDim(output.at(-1), (width) => multiply(width, 2)),
      );
      return [...(mode === null ? [output, output] : [mode === 'concat' ? doubled : output]), ...states, ...states];
    },
  };
};

export const wrapperLayers = { timeDistributed, bidirectional };

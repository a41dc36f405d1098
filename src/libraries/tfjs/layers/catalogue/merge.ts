import { add, fail, resolveAxis } from '../../../../shape/index.js';
import { assumeFits, conflicts, type Dim, type Dims, isSize, stretchDim } from '../dims.js';
import { NO_WEIGHTS, requireAxes, type Use } from '../rule.js';
import type { RuleReader } from './options.js';

function requireSeveral(inputs: readonly Dims[], use: Use): void {
  if (use.first && inputs.length < 2) fail('shape', 'needs a list of at least two inputs');
}

/** The batch axes line up with each other, and the other axes line up from the back. */
function mergeExamples(a: Dims, b: Dims): Dims {
  const [long, short] = a.length < b.length ? [b, a] : [a, b];
  const extra = long.length - short.length;
  return long.map((dim, axis) => {
    if (axis === 0)
      return isSize(dim) && isSize(short[0]) ? stretchDim(dim, short[0], 0) : dim === null ? short[0] : dim;
    return axis <= extra ? dim : stretchDim(dim, short[axis - extra], axis);
  });
}

const elementwise: RuleReader = () => ({
  weights: NO_WEIGHTS,
  outputs(inputs, use) {
    requireSeveral(inputs, use);
    if (inputs.some((input) => input.length === 0)) return [undefined];
    if (use.first && inputs.some((input) => conflicts(input[0], inputs[0]![0]))) {
      fail('shape', 'needs inputs with the same batch size');
    }
    const oneRank = (shapes: readonly Dims[]): boolean => shapes.every((shape) => shape.length === shapes[0]!.length);
    // A layer that was built for inputs of one rank never lines their batch axes up.
    if (use.real && !use.first && !oneRank(inputs) && (!use.builtFor || oneRank(use.builtFor))) return [undefined];
    return [inputs.reduce(mergeExamples)];
  },
});

/** Two sizes that the library compares with `!==` when it builds, so that a free size matches only another. */
function mismatched(a: Dim, b: Dim, use: Use): boolean {
  if (conflicts(a, b)) return true;
  return use.first && ((a === null && typeof b === 'number') || (b === null && typeof a === 'number'));
}

const concatenate: RuleReader = (options) => {
  const stated = options.get('axis').or(-1).number();
  return {
    weights: NO_WEIGHTS,
    outputs(inputs, use) {
      requireSeveral(inputs, use);
      const rank = inputs[0]!.length;
      if (inputs.some((input) => input.length !== rank)) fail('rank', 'needs inputs with the same number of axes');
      if (!use.real && (stated > rank || stated < -rank)) return [undefined];
      // When it runs, the library takes any negative axis, and the one past the end, for the last.
      const isPastEnd = !use.real && stated === rank;
      const joined = isPastEnd ? rank : resolveAxis(use.real && (stated < 0 || stated === rank) ? -1 : stated, rank);
      const join = (a: Dims, b: Dims): Dims =>
        a.map((dim, axis) => {
          const other = b[axis];
          if (axis === joined) {
            return isSize(dim) && isSize(other) ? add(dim, other) : dim === null || other === null ? null : undefined;
          }
          if (mismatched(dim, other, use))
            fail('shape', `needs equal sizes on axis ${axis} to join along axis ${joined}`);
          if (use.real) assumeFits(dim, other, use.facts);
          return dim;
        });
      return [[...inputs.reduce(join), ...(isPastEnd ? [null] : [])]];
    },
  };
};

const dot: RuleReader = (options, call) => {
  const given = options.get('axes');
  const stated = given.kind === 'array' ? given.numbers() : [given.number(), given.number()];
  if (stated.length !== 2) call.giveUp('the axes are malformed');
  return {
    weights: NO_WEIGHTS,
    outputs(inputs, use) {
      if (inputs.length !== 2) fail('shape', 'needs a list of two inputs');
      const [a, b] = inputs as [Dims, Dims];
      for (const input of inputs) requireAxes(input, 1, 3);
      const [left, right] = stated.map((axis, index) => (axis < 0 ? axis + inputs[index]!.length : axis)) as [
        number,
        number,
      ];
      if (left <= 0 || right <= 0 || left >= a.length || right >= b.length) return [undefined];
      if (use.first && given.kind === 'array' && stated[0]! < 0 !== stated[1]! < 0) {
        fail('axis', 'cannot mix a negative and a positive axis in a list');
      }
      // Two negative axes in a list slip past the check at the first use, and two lists of vectors then broadcast.
      const checked = use.first && (given.kind !== 'array' || stated.every((axis) => axis > 0));
      const stretches = a.length + b.length === 4 && [a[left], b[right]].some((dim) => !conflicts(dim, 1));
      if (checked ? mismatched(a[left], b[right], use) : use.real && !stretches && conflicts(a[left], b[right])) {
        fail('shape', `needs equal sizes on axis ${left} of its first input and axis ${right} of its second`);
      }
      const batch = use.real ? stretchDim(a[0], b[0], 0) : a[0];
      const rest = [...a.toSpliced(left, 1).slice(1), ...b.toSpliced(right, 1).slice(1)];
      return [[batch, ...(rest.length > 0 ? rest : [1])]];
    },
  };
};

export const mergeLayers = {
  add: elementwise,
  average: elementwise,
  maximum: elementwise,
  minimum: elementwise,
  multiply: elementwise,
  concatenate,
  dot,
};

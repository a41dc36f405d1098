import { type Call, op } from '../../analysis/index.js';
import {
  broadcast,
  countOfAxes,
  differs,
  fail,
  formatSize,
  type Shape,
  type Size,
  stretch,
} from '../../shape/index.js';
import { promoted } from './dtypes.js';
import { result } from './traits.js';

const ELLIPSIS = '...';

const labelsIn = (term: string): string[] => term.match(/\p{ID_Start}|\.\.\./gu) ?? [];

/** Without an arrow, the output has the labels that occur once, in order. */
function impliedOutput(inputs: readonly string[]): string[] {
  const once = inputs.filter((label) => label !== ELLIPSIS && inputs.indexOf(label) === inputs.lastIndexOf(label));
  return [ELLIPSIS, ...once.sort()];
}

function einsumShape(call: Call, equation: string): Shape {
  const [left, right] = equation.split('->') as [string, string?];
  const terms = left.split(',').map(labelsIn);
  const output = right === undefined ? impliedOutput(terms.flat()) : labelsIn(right);
  const operands = call.args.slice(1);
  if (terms.length !== operands.length) fail('shape', `needs one array for each of its ${terms.length} terms`);
  if (new Set(output).size < output.length) fail('axis', 'cannot repeat a label in its output');

  const sizes = new Map<string, Size>();
  let batch: Shape = [];
  for (const [index, term] of terms.entries()) {
    const shape = operands[index]!.shape();
    const labels = term.filter((label) => label !== ELLIPSIS);
    const gap = term.indexOf(ELLIPSIS);
    const spare = shape.length - labels.length;
    if (spare < 0 || (spare > 0 && gap < 0)) {
      fail('rank', `needs ${gap < 0 ? '' : 'at least '}${countOfAxes(labels.length)} for ${term.join('')}`);
    }
    batch = broadcast(batch, shape.slice(gap, gap + spare));
    for (const [axis, size] of shape.toSpliced(gap, spare).entries()) {
      const label = labels[axis]!;
      const known = sizes.get(label) ?? size;
      // A size of 1 stretches on an axis that is kept. Of two operands, those that are summed over must be equal.
      const exact = terms.length === 2 && !output.includes(label) && new Set(labels).size === labels.length;
      if (differs(known, size) && (exact || (differs(known, 1) && differs(size, 1)))) {
        fail('shape', `needs one size for ${label} (${formatSize(known)} and ${formatSize(size)})`);
      }
      sizes.set(label, stretch(known, size));
    }
  }
  return output.flatMap((label) =>
    label === ELLIPSIS ? batch : [sizes.get(label) ?? fail('axis', `has no axis ${label} to put in its output`)],
  );
}

export const einsum = op((call, equation) =>
  result(call, einsumShape(call, equation.string()), promoted(call, ...call.args.slice(1))),
);

import { type Arg, type Call, op, type Op } from '../../analysis/index.js';
import {
  add,
  cancelSharedSymbols,
  countOfAxes,
  countOfValues,
  exceeds,
  formatShape,
  formatSize,
  multiply,
  product,
  requireSizes,
  type Shape,
  type Size,
  subtract,
  sum,
} from '../../shape/index.js';
import { hasRows, suggestFlat } from '../onnxruntime/data.js';
import { DTYPES } from './dtypes.js';

const UNCHECKED = 'ndarray does not check this: it would silently read undefined and lose writes.';

/** How long the data must be for the last position to lie inside it. */
function reach(call: Call, shape: Shape, stride: Arg, offset: Arg): Size {
  const start = offset.or(0).size();
  if (stride.kind === 'missing') return add(start, product(shape));
  const steps = stride.sizes();
  if (steps.length < shape.length) {
    call.fail('rank', `needs a stride for each axis of ${formatShape(shape)}, and has ${countOfAxes(steps.length)}`, {
      operands: [],
      advice: UNCHECKED,
    });
  }
  const spans = shape.map((size, axis) => multiply(subtract(size, 1), steps[axis]!));
  const forward = sum(spans.filter((_, axis) => !exceeds(0, steps[axis]!)));
  const backward = subtract(forward, sum(spans));
  // A backward axis runs down from the offset, which by default is raised to make room for it.
  if (offset.kind === 'missing') return sum([backward, forward, 1]);
  if (exceeds(backward, start)) {
    call.fail('shape', `needs an offset of at least ${formatSize(backward)} for its negative strides`, {
      operands: [],
      advice: UNCHECKED,
    });
  }
  return sum([start, forward, 1]);
}

/** Longer data is fine, as pooled buffers are; so is an empty plain array, which grows as it is written. */
function requireRoom(call: Call, data: Arg, shape: Shape, stride: Arg, offset: Arg): void {
  const length = data.length();
  if (shape.includes(0) || (length === 0 && data.arrayType === 'Array')) return;
  const needed = reach(call, shape, stride, offset);
  if (!exceeds(...cancelSharedSymbols(needed, length))) return;
  const nested = hasRows(call, data);
  const wanted = `${countOfValues(needed)} for ${formatShape(shape)}`;
  call.fail('shape', `needs ${wanted}, but ${data.label} has ${formatSize(length)}`, {
    operands: [],
    advice: nested ? `Nested arrays are not flattened. ${UNCHECKED}` : UNCHECKED,
    repairs: [nested ? call.attempt(() => suggestFlat(data)) : undefined],
  });
}

function readShape(call: Call, data: Arg, sizes: Arg): Shape {
  if (sizes.kind === 'missing') return [data.kind === 'number' ? 1 : data.length()];
  if (sizes.kind === 'number') {
    call.fail('shape', `needs its sizes in one array, but ${sizes.label} is a number`, { operands: [] });
  }
  return call.amend(
    () => requireSizes(sizes.sizes()),
    () => ({ operands: [], advice: 'ndarray works out no size, and would silently keep this one.' }),
  );
}

export const construct: Op = op((call, data, sizes, stride, offset) => {
  const { arrayType } = data;
  if (arrayType?.endsWith('ArrayBuffer')) {
    call.fail('dtype', `needs an array of values, but ${data.label} is raw bytes`, {
      operands: [],
      advice: 'ndarray accepts it silently, and throws at the first read. Wrap it in a typed array.',
    });
  }
  // Any object with `get` and `set` can hold the cells, as another view does.
  const { library } = data.typed();
  if (library && library !== call.library) {
    call.fail('dtype', `needs an array of values, but ${data.label} is a tensor`, {
      operands: [],
      advice: 'ndarray accepts it silently, and throws at the first read. Pass its data.',
    });
  }
  const shape = call.attempt(() => readShape(call, data, sizes));
  if (shape && data.kind === 'array') call.attempt(() => requireRoom(call, data, shape, stride, offset));
  // Writes to the view change the array.
  call.escape(data);
  return call.tensor(shape, arrayType && DTYPES[arrayType]);
});

import type { Arg, Call, Value } from '../../analysis/index.js';
import {
  ceil,
  countOfValues,
  formatShape,
  differs,
  divide,
  formatSize,
  multiply,
  product,
  requireCount,
  same,
  type Shape,
  type Size,
} from '../../shape/index.js';
import { inferDtype, requireData } from './data.js';
import { readDims } from './dims.js';
import { isPacked, readDtype } from './dtypes.js';
import { suggestSwap } from '../common/suggestions.js';

function failSwapped(call: Call, a: Arg, b: Arg): never {
  return call.fail(
    'shape',
    `takes the dtype, then the data, then the dims, but ${a.label} and ${b.label} are swapped`,
    {
      operands: [],
      repairs: [suggestSwap(a, b)],
    },
  );
}

function isTypedArray({ arrayType }: Arg): boolean {
  return arrayType !== undefined && arrayType !== 'Array';
}

/** The commonest cause of a wrong length is a canvas's fourth channel. */
function explainLength(data: Arg, shape: Shape): string | undefined {
  const channels = [3, 1].find(
    (count) => shape.length >= 3 && same(multiply(data.length(), count), multiply(product(shape), 4)),
  );
  return channels && shape.includes(channels) ? 'That length fits RGBA pixels, which have 4 channels.' : undefined;
}

function fill(call: Call, dtype: string | undefined, data: Arg, dims: Arg): Shape {
  if (dims.kind === 'missing') return [data.length()];
  const count: Size | undefined = call.attempt(() => data.length());
  const shape = readDims(call, dims, count);
  if (count === undefined) return shape;
  if (isPacked(dtype) && !differs(count, ceil(divide(product(shape), 2)))) return shape;
  return call.amend(
    () => requireCount(count, shape, call.facts),
    () => ({
      text: `needs ${countOfValues(product(shape))} for ${formatShape(shape)}, but ${data.label} has ${formatSize(count)}`,
      operands: [],
      advice: explainLength(data, shape),
    }),
  );
}

function tensorOf(call: Call, dtype: string | undefined, data: Arg, dims: Arg): Value {
  return call.tensor(
    call.attempt(() => fill(call, dtype, data, dims)),
    dtype,
  );
}

export function constructTyped(call: Call, type: Arg, data: Arg, dims: Arg): Value {
  if (data.arrayType === 'Array' && isTypedArray(dims)) failSwapped(call, data, dims);
  const dtype = readDtype(call, type);
  requireData(call, type, dtype, data);
  return tensorOf(call, dtype, data, dims);
}

function constructUntyped(call: Call, data: Arg, dims: Arg, ignored: Arg): Value {
  if (dims.kind === 'string' || (data.arrayType === 'Array' && isTypedArray(dims))) failSwapped(call, data, dims);
  const dtype = inferDtype(call, data);
  const named = call.attempt(() => ignored.string());
  if (dtype !== undefined && named !== undefined && named !== dtype) {
    call.report('silent', `takes the dtype first, so it silently ignores ${ignored.label} and gives ${dtype}`, {
      operands: [],
    });
  }
  return tensorOf(call, dtype, data, dims);
}

/** `new Tensor(type, data, dims?)` and `new Tensor(data, dims?)`. */
export function construct(call: Call, first: Arg, second: Arg, third: Arg): Value {
  if (first.kind === 'string') return constructTyped(call, first, second, third);
  if (first.kind === 'array' || third.kind === 'string') return constructUntyped(call, first, second, third);
  if (first.kind === 'unknown' && third.kind === 'array') return constructTyped(call, first, second, third);
  return call.giveUp(`the form of the arguments of ${call.name} is not known`);
}

import { type Arg, type Call, op, type Op, type Ops } from '../../../analysis/index.js';
import {
  countOfAxes,
  exceeds,
  formatSize,
  freshSize,
  mayBeHole,
  narrow,
  resolveAxis,
  type Shape,
  type Size,
  standIn,
  split,
  splitEvenly,
  subtract,
  sum,
} from '../../../shape/index.js';
import { ranked, readSize, readSizes } from '../arguments.js';
import { NO_TENSOR, tensorOp } from '../builders.js';
import { dtypeOf, numeric } from '../dtypes.js';
import { stridedSlice } from './strided-slice.js';

/** A number for the first axis, or a list that may leave out the last axes. */
function readPerAxis(call: Call, arg: Arg, rank: number, rest: number): Size[] {
  const given = arg.kind === 'number' ? [arg.size()] : readSizes(call, arg.or([]));
  if (given.length > rank) {
    call.fail('rank', `needs a tensor with at least ${countOfAxes(given.length)}, one for each item of ${arg.label}`);
  }
  return [...given, ...Array<number>(rank - given.length).fill(rest)];
}

function slice(call: Call, shape: Shape, begin: Arg, size: Arg): Shape {
  const starts = call.attempt(() => readPerAxis(call, begin, shape.length, 0)) ?? shape.map(() => freshSize());
  const lengths = call.attempt(() => readPerAxis(call, size, shape.length, -1));
  if (!lengths) return shape.map(() => freshSize());
  return shape.map((whole, axis) => {
    const [start, length] = [starts[axis]!, lengths[axis]!];
    if (exceeds(0, start)) {
      const advice = `It does not count from the end: pass the size of the axis minus ${formatSize(subtract(0, start))}.`;
      call.fail('shape', `cannot begin at ${formatSize(start)} on axis ${axis}`, { advice });
    }
    if (mayBeHole(length)) return standIn(length);
    return call.amend(
      () => narrow(shape, axis, start, length === -1 ? subtract(whole, start) : length)[axis]!,
      () => ({
        advice: exceeds(length, 0) && exceeds(start, 0) ? 'Its last argument gives sizes, not ends.' : undefined,
      }),
    );
  });
}

const sliceOfRank = (rank: number): Op =>
  tensorOp(numeric, (call, x, begin, size) => slice(call, ranked(call, x, 'a tensor', rank), begin, size));

function splitSizes(call: Call, whole: Size, parts: Arg): Size[] {
  const sizes = readSizes(call, parts);
  const hole = sizes.indexOf(-1);
  if (hole < 0) return sizes.map((size) => (mayBeHole(size) ? standIn(size) : size));
  if (sizes.lastIndexOf(-1) > hole) call.fail('shape', 'can work out only one size of -1');
  if (hole === 0) call.fail('shape', 'cannot work out a size of -1 that comes first');
  return sizes.with(hole, subtract(whole, sum(sizes.toSpliced(hole, 1))));
}

const splitOp = op((call, x, parts, axis) => {
  const dtype = numeric(call, x);
  if (parts.kind === 'number') {
    const count = readSize(call, parts, 'its number of parts', 1);
    const shape = call.attempt(() => splitEvenly(x.shape(), count, axis.or(0).number()));
    return call.array(count, call.tensor(shape, dtype));
  }
  const shapes = call.attempt(() => {
    const [shape, index] = [x.shape(), axis.or(0).number()];
    if (parts.kind === 'unknown') return undefined;
    return split(shape, splitSizes(call, shape[resolveAxis(index, shape.length)]!, parts), index, call.facts);
  });
  if (shapes) return shapes.map((shape) => call.tensor(shape, dtype));
  const part = call.attempt(() => x.shape().with(resolveAxis(axis.or(0).number(), x.shape().length), freshSize()));
  return call.array(parts.kind === 'array' ? parts.length() : freshSize(), call.tensor(part, dtype));
}, NO_TENSOR);

const unstack = op((call, x, axis) => {
  const shape = x.shape();
  const index = resolveAxis(axis.or(0).number(), shape.length);
  return call.array(shape[index]!, call.tensor(shape.toSpliced(index, 1), dtypeOf(call, x)));
}, NO_TENSOR);

export const slicing = {
  slice: tensorOp(dtypeOf, (call, x, begin, size) =>
    slice(call, ranked(call, x, 'a tensor', 1, Infinity), begin, size),
  ),
  slice1d: sliceOfRank(1),
  slice2d: sliceOfRank(2),
  slice3d: sliceOfRank(3),
  slice4d: sliceOfRank(4),
  stridedSlice,
  split: splitOp,
  unstack,
} satisfies Ops;

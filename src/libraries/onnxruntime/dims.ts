import type { Arg, Call, Repair } from '../../analysis/index.js';
import { divideExactly, product, requireSizes, type Shape, type Size } from '../../shape/index.js';
import { suggestText, suggestWrap } from '../common/suggestions.js';

const NOT_SIZES = new Set(['missing', 'string', 'bigint', 'boolean', 'array', 'tensor']);

/** The sizes in a list, which may be negative. It fails for an item that is no number. */
export function readSizes(call: Call, list: Arg): Size[] {
  const wrong = list.items().find((item) => NOT_SIZES.has(item.kind));
  if (wrong) {
    const what = wrong.kind === 'missing' ? 'missing' : `of type ${wrong.kind}`;
    call.fail('shape', `needs a number for each size in ${list.label}, but ${wrong.label} is ${what}`, {
      operands: [],
    });
  }
  return list.sizes();
}

function suggestSize(dims: Arg, sizes: Shape, count: Size | undefined): Repair | undefined {
  const hole = sizes.indexOf(-1);
  const size = count === undefined ? undefined : divideExactly(count, product(sizes.toSpliced(hole, 1)));
  if (typeof size !== 'number' || size < 0) return undefined;
  return suggestText(`Write ${size} for -1.`, dims.items()[hole]!, String(size));
}

/** The shape that a `dims` argument gives. `count` is the number of values that are meant to fill it. */
export function readDims(call: Call, dims: Arg, count?: Size): Shape {
  if (dims.kind === 'number') {
    call.fail('shape', `needs its sizes in one array, but ${dims.label} is a number`, {
      operands: [],
      repairs: [call.args.at(-1)?.node === dims.node ? suggestWrap('Put it in an array.', dims, '[', ']') : undefined],
    });
  }
  if (dims.arrayType !== undefined && dims.arrayType !== 'Array') {
    call.fail('shape', `needs its sizes in a plain array, but ${dims.label} is of class ${dims.arrayType}`, {
      operands: [],
    });
  }
  const sizes = readSizes(call, dims);
  return call.amend(
    () => requireSizes(sizes),
    () =>
      sizes.includes(-1)
        ? {
            operands: [],
            advice: `${call.library.title} does not work out a -1 here: give the real size.`,
            repairs: [suggestSize(dims, sizes, count)],
          }
        : { operands: [] },
  );
}

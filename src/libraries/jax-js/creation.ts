import { type Arg, type Call, isOpen, type Op, op, type Repair, type Value } from '../../analysis/index.js';
import {
  atLeast,
  ceil,
  divide,
  exceeds,
  fail,
  formatShape,
  freshSize,
  requireCount,
  requireSizes,
  reshape,
  type Shape,
  type Size,
  subtract,
} from '../../shape/index.js';
import { checkFlatData } from '../common/flat-data.js';
import { dtypeOption, hasAxes, optionOf, shapeArgument, sizeOf, sizesOf, wrapRepair } from './arguments.js';
import { castTo, constantOf, dtypeOf, isFloat, isWholeType } from './dtypes.js';
import { each } from './elementwise.js';
import { dtypeName } from './spelling.js';
import { type Dtype, newArray, type Traits, traitsOf, WEAK } from './traits.js';

/** The dtypes that each typed array can be given as, its own first. */
const TYPED_ARRAYS: Readonly<Record<string, readonly string[]>> = {
  Float16Array: ['float16'],
  Float32Array: ['float32'],
  Float64Array: ['float64'],
  Int32Array: ['int32', 'bool'],
  Uint32Array: ['uint32'],
};

/** Longer lists are data, not indices worth reading one by one. */
const MAX_INDICES = 256;

function rangeOf(call: Call, data: Arg): Traits['range'] {
  const count = call.attempt(() => data.data().count);
  if (typeof count !== 'number' || count === 0 || count > MAX_INDICES) return undefined;
  const flatten = (arg: Arg): number[] => (arg.kind === 'array' ? arg.items().flatMap(flatten) : [arg.number()]);
  const values = call.attempt(() => flatten(data).map(Math.trunc));
  return values && [Math.min(...values), Math.max(...values)];
}

/** Reports `np.array(data, [2, 2])`, unless the data has that shape anyway. */
function reportBareShape(call: Call, data: Arg, options: Arg): void {
  const meant = options.kind === 'array' ? call.attempt(() => options.sizes()) : undefined;
  const actual = data.anyShape();
  if (!meant || isOpen(actual) || actual.length === meant.length) return;
  call.report('silent', `ignores the shape ${formatShape(meant)}, and gives ${formatShape(actual)}`, {
    operands: [],
    advice: 'jax-js does not throw. The shape goes in an options object.',
    repairs: [wrapRepair('Pass it as an option.', options, '{ shape: ', ' }')],
  });
}

function typedDtype(call: Call, data: Arg, type: string, options: Arg): Dtype {
  const dtypes = TYPED_ARRAYS[type];
  if (!dtypes) {
    const holdsNumbers = !/^Big|ArrayBuffer|DataView/.test(type);
    return call.fail('dtype', `cannot read ${data.label}, which is of class ${type}`, {
      operands: [],
      advice: `jax-js takes ${Object.keys(TYPED_ARRAYS).join(', ')} or a plain array.`,
      repairs: [holdsNumbers ? wrapRepair('Copy it to a Float32Array.', data, 'Float32Array.from(', ')') : undefined],
    });
  }
  const dtype = dtypeOption(call, options, dtypes[0]);
  if (dtype === undefined || dtypes.includes(dtype)) return dtype;
  return call.fail('dtype', `cannot make ${dtype} of ${data.label}, which is of class ${type}`, {
    operands: [],
    advice: 'Leave the dtype out, and cast with astype.',
  });
}

function fromTypedArray(call: Call, data: Arg, type: string, options: Arg): Value {
  const dtype = typedDtype(call, data, type, options);
  const given = optionOf(call, options, 'shape');
  if (given.kind === 'missing') return newArray(call, [data.length()], dtype, { range: rangeOf(call, data) });
  const shape = call.attempt(() => checkFlatData(call, data, given, { checksLength: false }));
  return newArray(call, shape, dtype);
}

function refuseBools(call: Call, dtype: Dtype): never {
  const advice = 'Leave the dtype out, and cast with astype.';
  return call.fail('dtype', `cannot make ${dtype} of booleans`, { operands: [], advice });
}

function fromNested(call: Call, data: Arg, options: Arg): Value {
  const items = data.kind === 'array' ? (call.attempt(() => data.items()) ?? [data.element()]) : [];
  if (items.some(hasAxes)) {
    call.fail('rank', 'cannot take a list of jax-js arrays', { operands: [], advice: 'Use np.stack.' });
  }
  const { shape: own, ragged, count, leaf, arrayType } = data.data();
  if (leaf === 'tensor') call.giveUp(`${data.label} holds arrays`);
  if (leaf === 'bigint') call.fail('dtype', 'cannot take bigints', { operands: [], advice: 'jax-js has no int64.' });
  if (arrayType !== undefined && arrayType !== 'Array') {
    // Only plain arrays are flattened, and a typed row of one value happens to convert to it.
    const width = own.at(-1);
    if (typeof width !== 'number' || width === 1) call.giveUp(`${data.label} holds typed arrays`);
    const advice = 'jax-js may not throw: each row silently becomes one NaN. Use plain rows, or one flat typed array.';
    call.fail('dtype', `cannot take rows of class ${arrayType}`, { operands: [], advice });
  }
  const given = optionOf(call, options, 'shape');
  if (ragged && given.kind === 'missing') {
    const advice = 'jax-js compares only the total count, so it may silently shift values between rows.';
    call.fail('shape', `needs rows of one length, but those of ${data.label} differ`, { operands: [], advice });
  }
  const shape = given.kind === 'missing' ? own : shapeArgument(call, given);
  if (given.kind !== 'missing' && count !== undefined) requireCount(count, shape as Shape, call.facts);
  const numeric = !isOpen(shape) && shape.length === 0 ? WEAK : 'float32';
  const dtype = dtypeOption(
    call,
    options,
    leaf === 'boolean' ? 'bool' : leaf === 'number' || count === 0 ? numeric : undefined,
  );
  if (leaf === 'boolean' && (isFloat(dtype) || (dtype === 'uint32' && exceeds(count ?? 0, 1))))
    refuseBools(call, dtype);
  return newArray(call, shape, dtype, { range: leaf === 'number' ? rangeOf(call, data) : undefined });
}

const array = op((call, data, options) => {
  reportBareShape(call, data, options);
  const given = optionOf(call, options, 'shape');
  if (data.kind === 'tensor') {
    const dtype = dtypeOption(call, options, dtypeOf(data));
    const shape = given.kind === 'missing' ? data.anyShape() : reshape(data.shape(), sizesOf(call, given), call.facts);
    return newArray(call, shape, dtype === WEAK ? dtype : castTo(data, dtype), traitsOf(data));
  }
  const type = data.kind === 'array' ? data.arrayType : undefined;
  if (type !== undefined && type !== 'Array') return fromTypedArray(call, data, type, options);
  if (type !== undefined || data.kind === 'number' || data.kind === 'boolean') return fromNested(call, data, options);
  // Unknown data may be a jax-js array, for which a size of -1 works.
  const sizes = given.kind === 'missing' ? undefined : call.attempt(() => given.sizes());
  const shape = given.kind === 'missing' ? data.anyShape() : sizes?.map((size) => (size === -1 ? freshSize() : size));
  return newArray(call, shape, dtypeOption(call, options, undefined));
});

function filled(call: Call, shapeArg: Arg, fill: Arg, options: Arg): Value {
  if (fill.kind === 'tensor') call.fail('rank', 'needs a JavaScript number to fill with', { operands: [fill] });
  const shape = call.attempt(() => shapeArgument(call, shapeArg));
  const numeric = fill.kind === 'number' ? (shape?.length === 0 ? WEAK : 'float32') : undefined;
  const dtype = dtypeOption(call, options, fill.kind === 'boolean' ? 'bool' : numeric);
  if (fill.kind === 'boolean' && isFloat(dtype)) refuseBools(call, dtype);
  return newArray(call, shape, dtype);
}

function filledLike(call: Call, x: Arg, options: Arg): Value {
  const given = optionOf(call, options, 'shape');
  const shape = given.kind === 'missing' ? x.anyShape() : shapeArgument(call, given);
  return newArray(call, shape, dtypeOption(call, options, dtypeOf(x)));
}

function rangeLength(from: Size, to: Size, step: Size): Size {
  if (step === 0) fail('shape', 'needs a step other than 0');
  const span = subtract(to, from);
  const length = step === 1 && typeof span !== 'number' ? span : ceil(divide(span, step));
  if (typeof length === 'number') return Math.max(0, length);
  // An end that is counted up to from 0 or 1 is taken for a count, and so not to lie before the start.
  return atLeast(length, 0) || (step === 1 && (from === 0 || from === 1)) ? length : freshSize();
}

function floatOptionRepair(call: Call, step: Arg): Repair | undefined {
  const name = dtypeName(call, 'float32');
  const isLast = call.args.length === 3 && step.node?.parent === call.node;
  return name && isLast ? wrapRepair('Make it float32.', step, '', `, { dtype: ${name} }`) : undefined;
}

const arange = op((call, first, second, stride, options) => {
  const [start, stop] = second.kind === 'missing' ? [call.arg(0), first] : [first, second];
  const [from, to, step] = [start, stop, stride.or(1)].map((arg) => sizeOf(call, arg)) as [Size, Size, Size];
  const dtype = dtypeOption(call, options, 'int32');
  const fraction = [stride, start].map((arg) => constantOf(call, arg) ?? 0).find((value) => !Number.isInteger(value));
  if (fraction !== undefined && isWholeType(dtype)) {
    call.report('silent', `gives ${dtype}, which cannot hold ${fraction}`, {
      operands: [],
      advice: `jax-js does not throw: it silently uses ${Math.trunc(fraction)}. Pass { dtype: np.float32 } after the step.`,
      repairs: [floatOptionRepair(call, stride)],
    });
    return newArray(call, [freshSize()], dtype);
  }
  const range = step === 1 && atLeast(to, from) && to !== from ? ([from, subtract(to, 1)] as const) : undefined;
  return newArray(call, [rangeLength(from, to, step)], dtype, { range });
});

/** `linspace` and its kin, whose options are argument number `optionsAt`. */
function spaced(optionsAt: number): Op {
  return op((call, _start, _stop, count) => {
    const shape = requireSizes([sizeOf(call, count.or(50))]);
    return newArray(call, shape, dtypeOption(call, call.args[optionsAt] ?? call.arg(undefined), 'float32'));
  });
}

function matrix(call: Call, rows: Arg, columns: Arg, dtype: Dtype): Value {
  const height = sizeOf(call, rows);
  return newArray(call, requireSizes([height, sizeOf(call, columns.or(height))]), dtype);
}

export const creation = {
  array,
  arange,
  ...each(
    'ones zeros',
    op((call, shape, options) => filled(call, shape, call.arg(0), options)),
  ),
  full: op(filled),
  ...each('onesLike zerosLike', op(filledLike)),
  fullLike: op((call, x, _fill, options) => filledLike(call, x, options)),
  ...each('geomspace linspace', spaced(4)),
  logspace: spaced(5),
  eye: op((call, rows, columns, options) => matrix(call, rows, columns, dtypeOption(call, options, WEAK))),
  identity: op((call, size, options) => matrix(call, size, size, dtypeOption(call, options, WEAK))),
  tri: op((call, rows, columns, _offset, options) =>
    matrix(call, rows, columns, dtypeOption(call, options, 'float32')),
  ),
  ...each(
    'bartlett blackman hann',
    op((call, length) => newArray(call, requireSizes([sizeOf(call, length)]), 'float32')),
  ),
};

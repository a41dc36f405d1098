import { type Arg, type Call, isOpen, type Part, type Repair } from '../../analysis/index.js';
import { fail, formatShape, requireSizes, resolveAxes, type Shape, type Size } from '../../shape/index.js';
import { suggestion } from '../common/repairs.js';
import { nameOf, namedDtype } from './dtypes.js';
import { type Dtype, traitsOf } from './traits.js';

/** A suggestion to put text around an argument. */
export function wrapRepair(title: string, arg: Arg, before: string, after: string): Repair | undefined {
  return suggestion(title, arg.node && { kind: 'wrap', node: arg.node, before, after });
}

/** An operand's shape. Outside elementwise ops, jax-js takes a JavaScript array for a scalar or for data, op by op. */
export function shapeOf(call: Call, operand: Arg): Shape {
  if (operand.kind === 'array') call.giveUp(`${operand.label} is a JavaScript array`);
  return operand.shape();
}

/** Whether it is an array that is known not to be a scalar. */
export function hasAxes(arg: Arg): boolean {
  const shape = arg.kind === 'tensor' ? arg.anyShape() : [];
  return (isOpen(shape) ? shape.minRank : shape.length) > 0;
}

export function sizeOf(call: Call, arg: Arg): Size {
  if (arg.kind === 'object') {
    call.fail('shape', `needs a number where it is given ${arg.label}`, {
      operands: [],
      advice: 'jax-js may not throw, and then makes an empty array. Options come after all the numbers.',
    });
  }
  if (arg.kind !== 'tensor') return arg.size();
  const { tracedBy } = traitsOf(arg);
  if (tracedBy) {
    call.fail('rank', `needs a JavaScript number, but ${tracedBy} has turned ${arg.label} into a traced array`, {
      operands: [],
      advice: tracedBy === 'jit' ? 'List that argument in staticArgnums.' : 'Pass the number through a closure.',
    });
  }
  if (!hasAxes(arg)) call.giveUp(`${arg.label} is an array`);
  return call.fail('rank', 'needs a JavaScript number', { operands: [arg] });
}

export function sizesOf(call: Call, list: Arg): Size[] {
  return list.items().map((item) => sizeOf(call, item));
}

/** Puts `first`, and the arguments of its kind that follow it, in an array. */
function listRepair(call: Call, first: Arg): Repair | undefined {
  const { ts, node } = call;
  if (!ts.isCallExpression(node) || node.questionDotToken || node.arguments.some(ts.isSpreadElement)) return undefined;
  const args = call.args.slice(call.args.length - node.arguments.length);
  const start = args.findIndex((arg) => arg.node === first.node);
  const stop = args.findIndex((arg, index) => index > start && arg.kind !== first.kind);
  const last = (stop < 0 ? args.length : stop) - 1;
  const listed = node.arguments.flatMap((argument, index): Part[] => [
    `${index > 0 ? ', ' : ''}${index === start ? '[' : ''}`,
    { argument },
    index === last ? ']' : '',
  ]);
  const parts = [{ argument: node.expression }, '(', ...listed, ')'];
  return start < 0 ? undefined : suggestion('Pass one array.', { kind: 'rebuild', node, parts });
}

/** Fails for sizes, axes or operands that are passed one by one, from `first` on. */
export function failUnlisted(call: Call, first: Arg, what: string, harm?: string): never {
  const repairs = [listRepair(call, first)];
  return call.fail('shape', `needs its ${what} in one array`, { operands: [], advice: harm, repairs });
}

/** The shape of a new array. */
export function shapeArgument(call: Call, shape: Arg): Shape {
  if (shape.kind === 'number') failUnlisted(call, shape, 'sizes');
  return requireSizes(sizesOf(call, shape));
}

/** Fails for an array or an options object where an axis belongs. */
function requireAxisArgument(call: Call, axis: Arg): void {
  if (axis.kind !== 'tensor' && axis.kind !== 'object') return;
  const partner = { max: 'maximum', min: 'minimum' }[call.name];
  call.fail('axis', `takes an axis where it is given ${axis.label}`, {
    operands: [],
    advice:
      axis.kind === 'object'
        ? 'Pass the axis itself, or null for all of them; options come after it.'
        : partner && `np.${partner} compares two arrays.`,
  });
}

export function axisOf(call: Call, axis: Arg, fallback: number): number {
  requireAxisArgument(call, axis);
  if (axis.value.kind === 'null') call.giveUp('the axis is null');
  return axis.or(fallback).number();
}

/** One axis or several, counted from the front and in the order given; all of them if it is missing. */
export function axesOf(call: Call, axis: Arg, rank: number): number[] {
  requireAxisArgument(call, axis);
  if (axis.kind === 'missing') return Array.from({ length: rank }, (_, index) => index);
  const given = axis.asList().numbers();
  const axes = resolveAxes(given, rank);
  if (new Set(axes).size < axes.length) fail('axis', `cannot use the axes ${formatShape(given)}: an axis repeats`);
  return axes;
}

/** A field of an options object. jax-js finds no fields on a value of another kind, and does not throw. */
export function optionOf(call: Call, options: Arg, name: string): Arg {
  return ['array', 'boolean', 'number', 'string'].includes(options.kind) ? call.arg(undefined) : options.get(name);
}

export function keepsAxes(call: Call, options: Arg): boolean {
  const stray = options.kind === 'boolean' ? options : optionOf(call, options, 'keepDims');
  const keep = optionOf(call, options, 'keepdims').or(false).flag();
  if (keep || stray.kind !== 'boolean' || !call.attempt(() => stray.flag())) return keep;
  const repair = stray === options ? wrapRepair('Pass it as an option.', options, '{ keepdims: ', ' }') : undefined;
  call.report('silent', `ignores ${options.label}, and drops the axis`, {
    operands: [],
    advice: 'jax-js does not throw. Write { keepdims: true }.',
    repairs: [repair],
  });
  return false;
}

/** The `dtype` option of a constructor, or else `fallback`. */
export function dtypeOption(call: Call, options: Arg, fallback: Dtype): Dtype {
  const meant = options.kind === 'string' ? call.attempt(() => options.string()) : undefined;
  if (meant !== undefined && fallback !== undefined && meant !== nameOf(fallback)) {
    call.report('silent', `ignores ${options.label}, and gives ${nameOf(fallback)}`, {
      operands: [],
      advice: 'jax-js does not throw. The dtype goes in an options object.',
      repairs: [wrapRepair('Pass it as an option.', options, '{ dtype: ', ' }')],
    });
  }
  const dtype = optionOf(call, options, 'dtype');
  return dtype.kind === 'missing' ? fallback : namedDtype(call, dtype);
}

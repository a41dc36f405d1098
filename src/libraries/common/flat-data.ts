import { type Arg, type Call, type FindingDetails, isOpen, op, type TensorShape } from '../../analysis/index.js';
import {
  cancelSharedSymbols,
  countOfValues,
  differs,
  formatShape,
  formatSize,
  neverDivisible,
  product,
  requireCount,
  requireSizes,
  reshape,
  same,
  type Shape,
  type Size,
} from '../../shape/index.js';
import { reshapeRepair } from './reshape-repair.js';
import { fixIf } from './suggestions.js';

export interface FlatDataOptions {
  /** The constructor counts its data, throws on a wrong length and fills in one -1, as the runtime's does. */
  readonly checksLength: boolean;
}

function hazardAdvice(hasHole: boolean, checksLength: boolean): string {
  if (hasHole)
    return 'A -1 only checks that the length divides, so a whole missing row or column passes. State every size.';
  const risk = checksLength
    ? 'This runtime checks the length when it runs, but many bindings do not.'
    : 'Data of the wrong length may go unnoticed and give garbage.';
  return `${risk} Build one axis and reshape it, or check the length first.`;
}

function cannotFill(count: Size, given: Size, hasHole: boolean): boolean {
  if (!hasHole) return differs(...cancelSharedSymbols(count, given));
  return typeof given === 'number' && given > 0 && neverDivisible(count, given);
}

/** Equal, or written alike: two reads of `points.length` are two symbols if other code could resize the list between them. */
function agree(count: Size, given: Size): boolean {
  return same(count, given) || (formatSize(count) === formatSize(given) && formatSize(count) !== '?');
}

/** Fails for a wrong length, and reports one that nothing has checked. */
function judgeLength(call: Call, data: Arg, shapeArg: Arg, checksLength: boolean, details: FindingDetails): void {
  const shape = shapeArg.sizes();
  const count = data.length();
  const hasHole = shape.includes(-1);
  const given = product(shape.filter((size) => size !== -1));
  const isWrong = cannotFill(count, given, hasHole);
  const repairs = hasHole ? [] : [reshapeRepair(call, shapeArg, { foreign: details.foreign, throws: isWrong })];

  if (isWrong) {
    const needed = hasHole ? `a multiple of ${formatSize(given)} values` : countOfValues(given);
    call.fail('length', `needs ${needed} for ${formatShape(shape)}, but ${data.label} has ${formatSize(count)}`, {
      operands: [],
      advice: checksLength ? undefined : 'It may not throw: missing values become garbage, and extra ones are dropped.',
      repairs,
      details: { ...details, length: 'wrong' },
    });
  }
  if (!hasHole && call.wasChecked(count, given)) return;
  const isRight = hasHole ? typeof count === 'number' && typeof given === 'number' : agree(count, given);
  call.report('length', `gets flat data and the shape ${formatShape(shape)}, with no check that they agree`, {
    operands: [],
    advice: hazardAdvice(hasHole, checksLength),
    repairs,
    details: { ...details, local: true, length: isRight ? 'right' : 'unproven' },
  });
}

/** Reports flat data with a shape whose number of axes is unknown, unless its length was compared with anything. */
function judgeOpenShape(call: Call, data: Arg, shape: Arg, checksLength: boolean, details: FindingDetails): void {
  if (call.wasChecked(data.length())) return;
  const repair = reshapeRepair(call, shape, { foreign: details.foreign, throws: false });
  call.report('length', `gets flat data and the shape ${shape.label}, with no check that they agree`, {
    operands: [],
    advice: hazardAdvice(false, checksLength),
    // What is not known to be a list may be a length, or options.
    repairs: [shape.kind === 'array' ? repair : fixIf(false, repair)],
    details: { ...details, local: true, length: 'unproven', untyped: shape.kind === 'unknown' },
  });
}

/** Its sizes, or undefined if their number is unknown. Unlike `sizes`, it does not try each rank. */
function sizesIfCounted(call: Call, shape: Arg): Shape | undefined {
  const sizes = call.attempt(() => shape.asList().asShape());
  return sizes && !isOpen(sizes) ? sizes : undefined;
}

function mayBeList(shape: Arg): boolean {
  return shape.kind === 'unknown' || (shape.kind === 'array' && typeof shape.length() !== 'number');
}

/**
 * The shape of a tensor built from flat `data` and `shape`, a list of sizes or one length, which must not be missing.
 * With two or more axes it makes the findings of `no-multidim-from-vec`. `shape` is the call's second argument, or a
 * field of it; the fix leaves it out and appends `.reshape(shape)`.
 */
export function checkFlatData(call: Call, data: Arg, shape: Arg, { checksLength }: FlatDataOptions): TensorShape {
  const details = { constructorName: checksLength ? call.name : undefined };
  const sizes = sizesIfCounted(call, shape);
  if (!sizes) {
    if (mayBeList(shape)) judgeOpenShape(call, data, shape, checksLength, details);
    return shape.asShape();
  }
  if (!checksLength) requireSizes(sizes);
  if (sizes.length >= 2) judgeLength(call, data, shape, checksLength, details);
  if (!checksLength) return sizes.length >= 2 ? sizes : requireCount(data.length(), sizes);
  const isPlain = sizes.every((size) => typeof size === 'number' && size !== -1);
  return isPlain ? requireCount(data.length(), sizes, call.facts) : reshape([data.length()], sizes, call.facts);
}

/** Whether the length of `data` may be its number of values, which that of nested lists or raw bytes is not. */
function mayBeFlatData(data: Arg): boolean {
  if (data.kind !== 'array') return data.kind === 'unknown';
  return data.arrayType !== 'ArrayBuffer' && data.element().kind !== 'array';
}

/** For `Library.foreignCall`: any `f(data, [a, b])` may be another binding's `fromVec`. The rule decides which are. */
export const foreignFromVec = op(
  (call, data, shape) => {
    if (mayBeFlatData(data)) {
      const details = { constructorName: call.name, foreign: true };
      const sizes = sizesIfCounted(call, shape);
      if (sizes && sizes.length >= 2) judgeLength(call, data, shape, false, details);
      else if (!sizes && mayBeList(shape)) judgeOpenShape(call, data, shape, false, details);
    }
    return call.unknown(`${call.name} belongs to no known library`);
  },
  { fallback: 'unknown' },
);

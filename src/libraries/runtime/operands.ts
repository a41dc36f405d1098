import type { Arg, ArgKind, Call, Repair } from '../../analysis/index.js';
import { fail } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { castRepair } from '../common/repairs.js';

type DType = strict.DType;

/** Widest first. */
const DTYPES: readonly DType[] = ['float32', 'int32', 'bool'];

const NOT_TENSORS: Partial<Record<ArgKind, string>> = {
  number: 'a number',
  boolean: 'a boolean',
  string: 'a string',
  array: 'an array',
  promise: 'a promise',
};

export function dtypeOf(tensor: Arg): DType | undefined {
  return DTYPES.find((dtype) => dtype === tensor.dtype);
}

export function isScalar({ kind }: Arg): boolean {
  return kind === 'number' || kind === 'boolean';
}

/** Fails for plain data where only a tensor works. */
export function requireTensors(call: Call, ...operands: Arg[]): void {
  for (const { kind, label } of operands) {
    const what = NOT_TENSORS[kind];
    if (what === undefined) continue;
    const advice = kind === 'promise' ? 'Await it first.' : 'Make one with Tensor.from.';
    call.fail('dtype', `needs a tensor, but ${label} is ${what}`, { operands: [], advice });
  }
}

/** One repair that casts each of `operands` that has another dtype. */
function castAll(call: Call, operands: readonly Arg[], dtype: DType): Repair | undefined {
  const others = operands.filter((operand) => (dtypeOf(operand) ?? dtype) !== dtype);
  const casts = others.flatMap((operand) => castRepair(call, operand, dtype) ?? []);
  if (casts.length < others.length) return undefined;
  if (casts.length <= 1) return casts[0];
  return {
    title: `Cast ${others.map(({ label }) => label).join(' and ')} to ${dtype}.`,
    rewrite: { kind: 'all', rewrites: casts.map(({ rewrite }) => rewrite) },
    safe: casts.every(({ safe }) => safe),
  };
}

function checkWithCast<T>(call: Call, operands: readonly Arg[], dtype: DType, check: () => T): T {
  return call.amend(check, () => ({
    operands: operands.filter(dtypeOf),
    advice: 'Nothing is converted implicitly.',
    repairs: [castAll(call, operands, dtype)],
  }));
}

function knownDTypes(operands: readonly Arg[]): DType[] {
  return operands.flatMap((operand) => dtypeOf(operand) ?? []);
}

/** The one dtype that `operands` must have, if any of them is known. */
export function commonDType(call: Call, operands: readonly Arg[]): DType | undefined {
  const known = knownDTypes(operands);
  const widest = DTYPES.find((dtype) => known.includes(dtype));
  return widest && checkWithCast(call, operands, widest, () => strict.commonDType(known));
}

/** The dtype that `op` gives, after checking those of its operands. */
export function resultDType(call: Call, op: strict.TypedOp, operands: readonly Arg[]): DType | undefined {
  const { takes, gives }: { takes: readonly DType[]; gives?: DType } = strict.DTYPE_RULES[op];
  const known = knownDTypes(operands);
  if (known.length === 0) return gives ?? (takes.length === 1 ? takes[0] : undefined);
  const target = takes.find((dtype) => known.includes(dtype)) ?? 'float32';
  return checkWithCast(call, operands, target, () => strict.resultDType(op, known));
}

export function requireMask(call: Call, mask: Arg): void {
  requireTensors(call, mask);
  checkWithCast(call, [mask], 'bool', () => strict.requireMask(dtypeOf(mask) ?? 'bool'));
}

export function requireIndices(call: Call, indices: Arg): void {
  requireTensors(call, indices);
  checkWithCast(call, [indices], 'int32', () => strict.requireIndices(dtypeOf(indices) ?? 'int32'));
}

/** Fails for a number that `dtype` cannot hold. Making the `tensors` float32 is the way out. */
export function requireValue(call: Call, value: Arg, dtype: DType | undefined, tensors: readonly Arg[] = []): void {
  const number = value.kind === 'number' ? value.size() : undefined;
  if (dtype === undefined || typeof number !== 'number') return;
  checkWithCast(call, tensors, 'float32', () => strict.requireValue(number, dtype));
}

/** An axis argument; undefined if its value is not known. */
export function readAxis(call: Call, axis: Arg): number | undefined {
  if (axis.kind === 'missing') fail('axis', 'needs an axis');
  return call.attempt(() => axis.number());
}

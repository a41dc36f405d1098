import type { Arg, Call, TensorShape, Value } from '../../analysis/index.js';
import type { Size } from '../../shape/index.js';

/** A float32 array that gives way to its partner's dtype, as a JavaScript number does: `np.eye(3)`, `np.array(1)`. */
export const WEAK = 'weak';

/** A dtype's name, `WEAK`, or undefined if it is not known. */
export type Dtype = string | undefined;

/** What is known of an array besides its shape and dtype. A join of two arrays forgets it. */
export interface Traits {
  readonly weak?: boolean;
  /** It stands in for an array inside this transform, and holds no values. */
  readonly tracedBy?: string;
  /** Its smallest and largest value. */
  readonly range?: readonly [Size, Size];
}

const traitsByArray = new WeakMap<object, Traits>();

export function traitsOf({ value }: Arg): Traits {
  return (value.kind === 'tensor' ? traitsByArray.get(value.cell) : undefined) ?? {};
}

/** An array that does not depend on the call's operands. */
export function newArray(call: Call, shape: TensorShape | undefined, dtype: Dtype, traits: Traits = {}): Value {
  const weak = dtype === WEAK;
  const value = call.tensor(shape, weak ? 'float32' : dtype);
  if (value.kind === 'tensor') traitsByArray.set(value.cell, { ...traits, weak });
  return value;
}

/** The transform that traces one of the call's operands, and so its result. */
export function tracerOf(call: Call): string | undefined {
  return call.args.map((arg) => traitsOf(arg).tracedBy).find((name) => name !== undefined);
}

/** An array computed from the call's operands. */
export function result(call: Call, shape: TensorShape | undefined, dtype: Dtype): Value {
  return newArray(call, shape, dtype, { tracedBy: tracerOf(call) });
}

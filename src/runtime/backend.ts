import type { Device, DType } from './types.js';
import type { Sizes, View } from './view.js';

export type UnaryKernel =
  | 'copy'
  | 'neg'
  | 'abs'
  | 'relu'
  | 'exp'
  | 'log'
  | 'sqrt'
  | 'sin'
  | 'cos'
  | 'tanh'
  | 'sigmoid'
  | 'silu'
  | 'gelu'
  | 'geluTanh'
  /** From float32 to int32, or the other way. */
  | 'convert';

export type BinaryKernel =
  | 'add'
  | 'sub'
  | 'mul'
  | 'div'
  | 'pow'
  | 'minimum'
  | 'maximum'
  | 'equal'
  | 'notEqual'
  | 'greater'
  | 'greaterEqual'
  | 'less'
  | 'lessEqual';

/**
 * `where` takes a mask and two values, and `clamp` a value and two bounds that are not NaN. `mulAdd` is `a * b + c`.
 * `normal` takes an int32 position and seed, and gives a random float32.
 */
export type MapKernel = UnaryKernel | BinaryKernel | 'where' | 'clamp' | 'mulAdd' | 'normal';

export type ReduceKernel = 'sum' | 'max' | 'min' | 'argmax';

/** One value that stands for every element of an operand. */
export interface Constant {
  readonly value: number;
  readonly dtype: DType;
}

export type Operand<Memory = unknown> = View<Memory> | Constant;

/** Divides a row by its root mean square, then scales and shifts each column. */
export interface Normalization<Memory = unknown> {
  /** Whether the row's mean is taken out first. */
  readonly centre: boolean;
  readonly eps: number;
  readonly gamma?: View<Memory>;
  readonly beta?: View<Memory>;
}

/** Each list is `[height, width]`. */
export interface Convolution {
  readonly stride: Sizes;
  readonly padding: Sizes;
  readonly dilation: Sizes;
  readonly groups: number;
}

/** Every element takes four bytes; a bool is an int32 that is 0 or 1. */
export const ELEMENT_BYTES = 4;

/**
 * The kernels that a device implements. Callers have checked every shape and dtype, and never pass an empty `out`.
 * Views are contiguous, and `out` starts at offset 0, unless a kernel says that they may be strided.
 */
export abstract class Backend<Memory = unknown> implements Device {
  abstract readonly name: Device['name'];
  bytesInUse = 0;
  storagesInUse = 0;

  /** Room for `length` elements, whose values are undefined. */
  abstract allocate(length: number): Memory;
  abstract free(memory: Memory): void;
  abstract write(values: Float32Array | Int32Array, out: View<Memory>): void;
  /** The values as they are now: `x` may be freed before the promise settles. */
  abstract read(x: View<Memory>): Promise<ArrayBuffer>;
  /** The first value of `x`, on a device that can tell it without waiting. */
  peek?(x: View<Memory>): number;

  /** Writes the int32 values 0, 1, 2... */
  abstract sequence(out: View<Memory>): void;
  /** All views have the shape of `out`, and may be strided. */
  abstract map(kernel: MapKernel, inputs: readonly Operand<Memory>[], out: View<Memory>): void;
  /** Reduces the middle axis, which is not empty, of `[outer, length, inner]`. */
  abstract reduce(kernel: ReduceKernel, x: View<Memory>, out: View<Memory>): void;
  /** Over each row of `[rows, length]`. */
  abstract softmax(x: View<Memory>, log: boolean, out: View<Memory>): void;
  /** Over each row of `[rows, length]`. */
  abstract normalize(x: View<Memory>, how: Normalization<Memory>, out: View<Memory>): void;
  /** The running sums along the middle axis of `[outer, length, inner]`. */
  abstract cumsum(x: View<Memory>, out: View<Memory>): void;
  /** For `[rows, length]`, the `[rows, k]` positions of the largest values. NaN is largest, and ties keep their order. */
  abstract topk(x: View<Memory>, out: View<Memory>): void;
  /** `[...batch, m, k]` times `[...batch, k, n]`, with k above 0. Both may be strided. */
  abstract matmul(a: View<Memory>, b: View<Memory>, out: View<Memory>): void;
  /** `x` is `[batch, in, height, width]` with at least one channel, and `weight` is `[out, in / groups, height, width]`. */
  abstract convolve(
    x: View<Memory>,
    weight: View<Memory>,
    bias: View<Memory> | undefined,
    how: Convolution,
    out: View<Memory>,
  ): void;
  /**
   * Picks from the middle axis, which is not empty, of `[outer, length, inner]`. `indices` is `[outer, count, inner]`:
   * contiguous, or one list with the strides `[0, 1, 0]`. An index outside the axis is an error of `op`.
   */
  abstract gather(op: string, x: View<Memory>, indices: View<Memory>, out: View<Memory>): void;
}

export function isView<Memory>(operand: Operand<Memory>): operand is View<Memory> {
  return 'storage' in operand;
}

/** Whether a kernel computes on floats. The last operand decides, since a mask comes first. */
export function computesFloats(inputs: readonly Operand[]): boolean {
  return inputs[inputs.length - 1]!.dtype === 'float32';
}

const FLOAT = /* @__PURE__ */ new Float32Array(1);
const BITS = /* @__PURE__ */ new Int32Array(FLOAT.buffer);

/** The int32 with the same bits as the constant. */
export function bitsOf({ value, dtype }: Constant): number {
  if (dtype !== 'float32') return value;
  FLOAT[0] = value;
  return BITS[0]!;
}

export function indexOutOfRange(index: number, length: number): string {
  return `index ${index} is out of range for an axis of size ${length}`;
}

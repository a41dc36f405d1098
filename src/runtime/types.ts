import type { DType } from '../shape/strict/dtypes.js';

export type { DType };
export type Numeric = 'float32' | 'int32';

/** Where a tensor's values live and its ops run: `cpu`, or what `webgpu()` gives. */
export interface Device {
  readonly name: 'cpu' | 'webgpu';
  /** The bytes that live tensors hold. */
  readonly bytesInUse: number;
}

export interface TensorOptions<D extends DType = DType> {
  readonly dtype?: D;
  readonly device?: Device;
}

// These are tables, not conditional types, so that `Tensor` stays covariant and works with a generic rank.

export interface ShapeByRank {
  [rank: number]: readonly number[];
  0: readonly [];
  1: readonly [number];
  2: readonly [number, number];
  3: readonly [number, number, number];
  4: readonly [number, number, number, number];
  5: readonly [number, number, number, number, number];
  6: readonly [number, number, number, number, number, number];
  7: readonly [number, number, number, number, number, number, number];
  8: readonly [number, number, number, number, number, number, number, number];
}

export type RankAbove = { [rank: number]: number; 0: 1; 1: 2; 2: 3; 3: 4; 4: 5; 5: 6; 6: 7; 7: 8 };
export type RankBelow = { [rank: number]: number; 1: 0; 2: 1; 3: 2; 4: 3; 5: 4; 6: 5; 7: 6; 8: 7 };

export type ValueByDType = { float32: number; int32: number; bool: boolean };
export type VecByDType = { float32: Float32Array; int32: Int32Array; bool: Uint8Array };

export type Nested<V> = V | readonly Nested<V>[];

export interface ArrayByRank<V> {
  [rank: number]: Nested<V>;
  0: V;
  1: V[];
  2: V[][];
  3: V[][][];
  4: V[][][][];
  5: V[][][][][];
  6: V[][][][][][];
}

/** An array or a typed array. */
export type FlatData = ArrayLike<number> | ArrayLike<boolean>;
export type NestedData = Nested<number | boolean | FlatData>;

/** A length, or a list of sizes. */
export type ShapeLike = number | readonly number[];

export type RankOfShape<S extends ShapeLike> = S extends readonly number[] ? S['length'] : 1;

export type RankOfPattern<P extends readonly unknown[]> = '...' extends P[number] ? number : P['length'];

/** `Above` counts the levels passed. Data of a recursive type, or `any`, has no one rank. */
export type RankOfData<T, Above extends number = 0> = 0 extends 1 & T
  ? number
  : number extends Above
    ? number
    : [T] extends [number | boolean]
      ? Above
      : [T] extends [ArrayLike<infer Item>]
        ? RankOfData<Item, RankAbove[Above]>
        : number;

type HasLeaves<T, Leaf> = 0 extends 1 & T
  ? false
  : [T] extends [never]
    ? false
    : [T] extends [Nested<Leaf>]
      ? [T] extends [Nested<never>]
        ? false
        : true
      : false;

export type DTypeOfData<T> =
  HasLeaves<T, boolean> extends true ? 'bool' : HasLeaves<T, Int32Array> extends true ? 'int32' : 'float32';

/** A tuple where the sizes are one, so that it can be destructured. */
export type Parts<S extends ShapeLike, Part> = S extends readonly number[]
  ? { -readonly [K in keyof S]: Part }
  : Part[];

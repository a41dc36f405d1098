import { METHOD_PARAMETERS, STATIC_PARAMETERS } from '../shape/strict/index.js';
import { deviceArgument, listArgument } from './arguments.js';
import type { ShapePattern } from './assert-shape.js';
import { call, makeOps, use, useOrValue } from './call.js';
import { frozen } from './frozen-shapes.js';
import { Handle, viewOf } from './handle.js';
import * as building from './ops/building.js';
import * as elementwise from './ops/elementwise.js';
import * as layout from './ops/layout.js';
import { upload } from './ops/primitives.js';
import * as products from './ops/products.js';
import * as reading from './ops/reading.js';
import * as reductions from './ops/reductions.js';
import * as selection from './ops/selection.js';
import { describe } from './printing.js';
import type {
  ArrayByRank,
  Device,
  DType,
  DTypeOfData,
  FlatData,
  NestedData,
  Numeric,
  Parts,
  RankAbove,
  RankBelow,
  RankOfData,
  RankOfPattern,
  RankOfShape,
  ShapeByRank,
  ShapeLike,
  TensorOptions,
  ValueByDType,
  VecByDType,
} from './types.js';
import { countOf, type View } from './view.js';

/** The method that `console.log` calls in Node, Deno and Bun. */
const INSPECT = Symbol.for('nodejs.util.inspect.custom');

/** A tensor of any rank and dtype. */
export type AnyTensor = Tensor<number, DType>;

type TensorOrValue<R extends number = number, D extends DType = DType> = Tensor<R, D> | ValueByDType[D];

/**
 * A list whose entries are all like its first; a rank and dtype inferred from the whole list could be unions.
 * The tuple makes TypeScript keep the type of each entry of a literal.
 */
type Alike<L extends readonly AnyTensor[]> = (L & readonly Tensor<L[0]['rank'], L[0]['dtype']>[]) | readonly [never];

/** An immutable array of rank `R` and dtype `D` on a device. Every op returns a fresh handle. */
export class Tensor<out R extends number = number, out D extends DType = 'float32'> extends Handle {
  readonly shape: ShapeByRank[R];
  readonly rank: R;
  /** The number of values. */
  readonly size: number;
  readonly dtype: D;
  readonly device: Device;

  /** For the runtime's own use: build tensors with the static methods. */
  constructor(view: View) {
    super(view);
    this.shape = frozen(view.shape);
    this.rank = view.shape.length as R;
    this.size = countOf(view.shape);
    this.dtype = view.dtype as D;
    this.device = view.storage.backend;
  }

  // Building

  /** A tensor of flat `data`, which it may keep: do not change `data` afterwards. `shape` may have one -1. */
  static fromVec<T extends FlatData, D extends DType = DTypeOfData<T>>(
    data: T,
    options?: TensorOptions<D>,
  ): Tensor<1, NoInfer<D>>;
  static fromVec<T extends FlatData, const S extends ShapeLike = number, D extends DType = DTypeOfData<T>>(
    data: T,
    shape: S | undefined,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>>;
  static fromVec(data: FlatData, shape?: ShapeLike | TensorOptions, options?: TensorOptions): AnyTensor {
    return new Tensor(building.fromFlat(data, shape, options));
  }

  /** As `fromVec`, but `data` is always copied. */
  static fromSlice<T extends FlatData, D extends DType = DTypeOfData<T>>(
    data: T,
    options?: TensorOptions<D>,
  ): Tensor<1, NoInfer<D>>;
  static fromSlice<T extends FlatData, const S extends ShapeLike = number, D extends DType = DTypeOfData<T>>(
    data: T,
    shape: S | undefined,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>>;
  static fromSlice(data: FlatData, shape?: ShapeLike | TensorOptions, options?: TensorOptions): AnyTensor {
    return new Tensor(building.fromFlat(data, shape, options));
  }

  /** A tensor with the shape of nested `data`. */
  static from<T extends NestedData, D extends DType = DTypeOfData<T>>(
    data: T,
    options?: TensorOptions<D>,
  ): Tensor<RankOfData<T>, NoInfer<D>> {
    return new Tensor(building.fromNested(data, options));
  }

  static zeros<const S extends ShapeLike, D extends DType = 'float32'>(
    shape: S,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return new Tensor(building.full(shape, 0, options));
  }

  static ones<const S extends ShapeLike, D extends DType = 'float32'>(
    shape: S,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return new Tensor(building.full(shape, 1, options));
  }

  static full<const S extends ShapeLike, V extends number | boolean, D extends DType = DTypeOfData<V>>(
    shape: S,
    value: V,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return new Tensor(building.full(shape, value, options));
  }

  /** `start`, `start + 1`... up to, but without, `end`. */
  static arange<D extends Numeric = 'int32'>(
    start: number,
    end: number,
    options?: TensorOptions<D>,
  ): Tensor<1, NoInfer<D>> {
    return new Tensor(building.arange(start, end, options));
  }

  /** Draws from the standard normal distribution. A `seed` gives the same values on each device, up to rounding. */
  static randn<const S extends ShapeLike>(
    shape: S,
    options?: TensorOptions<'float32'> & { readonly seed?: number },
  ): Tensor<RankOfShape<S>> {
    return new Tensor(building.randn(shape, options));
  }

  static zerosLike<R extends number, From extends DType, D extends DType = From>(
    tensor: Tensor<R, From>,
    options?: TensorOptions<D>,
  ): Tensor<R, NoInfer<D>> {
    return new Tensor(building.zerosLike(use(tensor), options));
  }

  /** Joins tensors along an axis that they have. */
  static cat<L extends readonly AnyTensor[]>(tensors: Alike<L>, axis = 0): Tensor<L[0]['rank'], L[0]['dtype']> {
    return new Tensor(layout.cat(listArgument<unknown>('the tensors', tensors).map(use), axis));
  }

  /** Joins tensors of one shape along a new axis. */
  static stack<L extends readonly AnyTensor[]>(
    tensors: Alike<L>,
    axis = 0,
  ): Tensor<RankAbove[L[0]['rank']], L[0]['dtype']> {
    return new Tensor(layout.stack(listArgument<unknown>('the tensors', tensors).map(use), axis));
  }

  // Elementwise: the same rank and dtype, or a number. Axes of size 1 stretch.

  add(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return new Tensor(elementwise.binary('add', use(this), useOrValue(other)));
  }

  sub(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return new Tensor(elementwise.binary('sub', use(this), useOrValue(other)));
  }

  mul(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return new Tensor(elementwise.binary('mul', use(this), useOrValue(other)));
  }

  /** On int32 it rounds towards zero, and dividing by zero gives 0. */
  div(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return new Tensor(elementwise.binary('div', use(this), useOrValue(other)));
  }

  pow(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return new Tensor(elementwise.binary('pow', use(this), useOrValue(other)));
  }

  /** On bool, this is `and`. */
  minimum(other: TensorOrValue<R, D>): Tensor<R, D> {
    return new Tensor(elementwise.binary('minimum', use(this), useOrValue(other)));
  }

  /** On bool, this is `or`. */
  maximum(other: TensorOrValue<R, D>): Tensor<R, D> {
    return new Tensor(elementwise.binary('maximum', use(this), useOrValue(other)));
  }

  equal(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('equal', use(this), useOrValue(other)));
  }

  notEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('notEqual', use(this), useOrValue(other)));
  }

  greater(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('greater', use(this), useOrValue(other)));
  }

  greaterEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('greaterEqual', use(this), useOrValue(other)));
  }

  less(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('less', use(this), useOrValue(other)));
  }

  lessEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return new Tensor(elementwise.binary('lessEqual', use(this), useOrValue(other)));
  }

  /** Either bound may be `undefined`. */
  clamp(this: Tensor<R, Numeric>, min: number | undefined, max?: number): Tensor<R, D> {
    return new Tensor(elementwise.clamp(use(this), min, max));
  }

  /** Puts `value` where `mask` is true. */
  maskFill(mask: Tensor<R, 'bool'>, value: ValueByDType[D]): Tensor<R, D> {
    return new Tensor(elementwise.maskFill(use(this), use(mask), value));
  }

  /** Takes from `whenTrue` where this mask is true, and otherwise from `whenFalse`. */
  where<E extends DType>(
    this: Tensor<R, 'bool'>,
    whenTrue: Tensor<R, E>,
    whenFalse: NoInfer<TensorOrValue<R, E>>,
  ): Tensor<R, E>;
  where<E extends DType>(
    this: Tensor<R, 'bool'>,
    whenTrue: NoInfer<ValueByDType[E]>,
    whenFalse: Tensor<R, E>,
  ): Tensor<R, E>;
  where(this: Tensor<R, 'bool'>, whenTrue: boolean, whenFalse: boolean): Tensor<R, 'bool'>;
  where(this: Tensor<R, 'bool'>, whenTrue: Tensor<R> | number, whenFalse: Tensor<R> | number): Tensor<R>;
  where(whenTrue: TensorOrValue, whenFalse: TensorOrValue): AnyTensor {
    return new Tensor(elementwise.where(use(this), useOrValue(whenTrue), useOrValue(whenFalse)));
  }

  neg(this: Tensor<R, Numeric>): Tensor<R, D> {
    return new Tensor(elementwise.unary('neg', use(this)));
  }

  abs(this: Tensor<R, Numeric>): Tensor<R, D> {
    return new Tensor(elementwise.unary('abs', use(this)));
  }

  relu(this: Tensor<R, Numeric>): Tensor<R, D> {
    return new Tensor(elementwise.unary('relu', use(this)));
  }

  exp(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('exp', use(this)));
  }

  log(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('log', use(this)));
  }

  sqrt(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('sqrt', use(this)));
  }

  sin(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('sin', use(this)));
  }

  cos(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('cos', use(this)));
  }

  tanh(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('tanh', use(this)));
  }

  sigmoid(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('sigmoid', use(this)));
  }

  /** `x * sigmoid(x)`. */
  silu(this: Tensor<R>): Tensor<R> {
    return new Tensor(elementwise.unary('silu', use(this)));
  }

  gelu(this: Tensor<R>, options?: { readonly approximate?: 'tanh' | 'none' }): Tensor<R> {
    return new Tensor(elementwise.gelu(use(this), options));
  }

  float(): Tensor<R> {
    return new Tensor(elementwise.cast('float', use(this)));
  }

  /** Rounds towards zero. NaN becomes 0, and a value out of range the nearest int32. */
  int(): Tensor<R, 'int32'> {
    return new Tensor(elementwise.cast('int', use(this)));
  }

  /** True where a value is not 0. */
  bool(): Tensor<R, 'bool'> {
    return new Tensor(elementwise.cast('bool', use(this)));
  }

  // Reductions: over everything to shape [1], or over one axis, which stays with size 1.

  sum(this: Tensor<R, Numeric>): Tensor<1, D> {
    return new Tensor(reductions.reduceAll('sum', use(this)));
  }

  mean(this: Tensor<R>): Tensor<1> {
    return new Tensor(reductions.reduceAll('mean', use(this)));
  }

  max(): Tensor<1, D> {
    return new Tensor(reductions.reduceAll('max', use(this)));
  }

  min(): Tensor<1, D> {
    return new Tensor(reductions.reduceAll('min', use(this)));
  }

  sumDim(this: Tensor<R, Numeric>, axis: number): Tensor<R, D> {
    return new Tensor(reductions.reduceAxis('sum', use(this), axis));
  }

  meanDim(this: Tensor<R>, axis: number): Tensor<R> {
    return new Tensor(reductions.reduceAxis('mean', use(this), axis));
  }

  maxDim(axis: number): Tensor<R, D> {
    return new Tensor(reductions.reduceAxis('max', use(this), axis));
  }

  minDim(axis: number): Tensor<R, D> {
    return new Tensor(reductions.reduceAxis('min', use(this), axis));
  }

  /** The position of the first maximum. */
  argmax(this: Tensor<R, Numeric>, axis: number): Tensor<R, 'int32'> {
    return new Tensor(reductions.reduceAxis('argmax', use(this), axis));
  }

  softmax(this: Tensor<R>, axis: number): Tensor<R> {
    return new Tensor(reductions.softmax('softmax', use(this), axis));
  }

  logSoftmax(this: Tensor<R>, axis: number): Tensor<R> {
    return new Tensor(reductions.softmax('logSoftmax', use(this), axis));
  }

  cumsum(this: Tensor<R, Numeric>, axis: number): Tensor<R, D> {
    return new Tensor(reductions.cumsum(use(this), axis));
  }

  /** The `k` largest values along an axis, largest first, and their positions. */
  topk(this: Tensor<R, Numeric>, k: number, axis = -1): { values: Tensor<R, D>; indices: Tensor<R, 'int32'> } {
    const { values, indices } = selection.topk(use(this), k, axis);
    return { values: new Tensor(values), indices: new Tensor(indices) };
  }

  /** Multiplies the last two axes. Both sides have the same rank, 2 or more, and batch axes of size 1 stretch. */
  matmul(this: Tensor<R, Numeric>, other: Tensor<R, D>): Tensor<R, D> {
    return new Tensor(products.matmul(use(this), use(other)));
  }

  // Layout

  /** Checks the shape as `assertShape` does, and gives a view with the pattern's rank in its type. */
  expectShape<const P extends ShapePattern>(pattern: P): Tensor<RankOfPattern<P>, D> {
    return new Tensor(layout.expectShape(use(this), pattern));
  }

  /** `shape` may have one -1. */
  reshape<const S extends ShapeLike>(shape: S): Tensor<RankOfShape<S>, D> {
    return new Tensor(layout.reshape(use(this), shape));
  }

  /** Adds an axis of size 1. */
  unsqueeze(axis = 0): Tensor<RankAbove[R], D> {
    return new Tensor(layout.unsqueeze(use(this), axis));
  }

  /** Adds leading axes of size 1. */
  unsqueezeTo<To extends number>(rank: To): Tensor<To, D> {
    return new Tensor(layout.unsqueezeTo(use(this), rank));
  }

  /** Drops an axis, which must have size 1. */
  squeeze(axis: number): Tensor<RankBelow[R], D> {
    return new Tensor(layout.squeeze(use(this), axis));
  }

  transpose(a = -2, b = -1): Tensor<R, D> {
    return new Tensor(layout.transpose(use(this), a, b));
  }

  permute(axes: readonly number[]): Tensor<R, D> {
    return new Tensor(layout.permute(use(this), axes));
  }

  /** Takes `length` entries of one axis. A negative `start` counts from the back. */
  narrow(axis: number, start: number, length: number): Tensor<R, D> {
    return new Tensor(layout.narrow(use(this), axis, start, length));
  }

  /** Repeats axes of size 1 without copying. `shape` may add leading axes, and -1 keeps a size. */
  expand<const S extends ShapeLike>(shape: S): Tensor<RankOfShape<S>, D> {
    return new Tensor(layout.expand(use(this), shape));
  }

  /** An index out of range is a `RangeError`: at once on the CPU, and when a result is read on WebGPU. */
  indexSelect(indices: Tensor<1, 'int32'>, axis: number): Tensor<R, D> {
    return new Tensor(selection.indexSelect(use(this), use(indices), axis));
  }

  /** Each index picks one value along `axis`, from its own place on the other axes. The result has their shape. */
  gather(indices: Tensor<R, 'int32'>, axis: number): Tensor<R, D> {
    return new Tensor(selection.gather(use(this), use(indices), axis));
  }

  /** Zeroes what lies above a diagonal of the last two axes. A positive `diagonal` lies above the main one. */
  tril(diagonal = 0): Tensor<R, D> {
    return new Tensor(selection.triangle('tril', use(this), diagonal));
  }

  /** As `tril`, but zeroes what lies below. */
  triu(diagonal = 0): Tensor<R, D> {
    return new Tensor(selection.triangle('triu', use(this), diagonal));
  }

  /** Cuts an axis into parts of the listed sizes, or of one size with a smaller last part. */
  split<const S extends ShapeLike>(sizes: S, axis = 0): Parts<S, Tensor<R, D>> {
    return layout.split(use(this), sizes, axis).map((part) => new Tensor(part)) as never;
  }

  /** `widths` has a `[before, after]` pair for each axis. A negative width crops. */
  pad(widths: layout.Widths, value?: ValueByDType[D]): Tensor<R, D> {
    return new Tensor(layout.pad(use(this), widths, value ?? 0));
  }

  // Reading back

  /** A copy of the values in row-major order. */
  toVec(): Promise<VecByDType[D]> {
    return reading.toVec(use(this)) as Promise<VecByDType[D]>;
  }

  toArray(): Promise<ArrayByRank<ValueByDType[D]>[R]> {
    return reading.toArray(use(this)) as Promise<ArrayByRank<ValueByDType[D]>[R]>;
  }

  /** The value of a tensor that has exactly one. */
  toScalar(): Promise<ValueByDType[D]> {
    return reading.toScalar(use(this)) as Promise<ValueByDType[D]>;
  }

  to(device: Device): Promise<Tensor<R, D>> {
    const [x, backend] = [use(this), deviceArgument(device)];
    if (backend === x.storage.backend) return Promise.resolve(new Tensor(x));
    return reading
      .download(x)
      .then((values) => call(this.to, 'to', () => new Tensor(upload(backend, x.dtype, x.shape, values))));
  }

  /** The dtype, shape and device and, on the CPU, the first values. */
  override toString(): string {
    return describe(this, viewOf(this));
  }

  [INSPECT](): string {
    return this.toString();
  }

  static {
    makeOps(this, STATIC_PARAMETERS);
    makeOps(this.prototype, METHOD_PARAMETERS);
  }
}

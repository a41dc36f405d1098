import { formatShape } from '../shape/index.js';
import { deviceArgument, listArgument } from './arguments.js';
import type { ShapePattern } from './assert-shape.js';
import type { BinaryKernel } from './backend.js';
import { call, type Use } from './call.js';
import { Handle } from './handle.js';
import * as building from './ops/building.js';
import * as elementwise from './ops/elementwise.js';
import * as layout from './ops/layout.js';
import * as products from './ops/products.js';
import * as reading from './ops/reading.js';
import * as reductions from './ops/reductions.js';
import type { Entry } from './shape-error.js';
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
    this.shape = Object.freeze([...view.shape]);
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
    return build('fromVec', () => building.fromFlat(data, shape, options));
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
    return build('fromSlice', () => building.fromFlat(data, shape, options));
  }

  /** A tensor with the shape of nested `data`. */
  static from<T extends NestedData, D extends DType = DTypeOfData<T>>(
    data: T,
    options?: TensorOptions<D>,
  ): Tensor<RankOfData<T>, NoInfer<D>> {
    return build('from', () => building.fromNested(data, options));
  }

  static zeros<const S extends ShapeLike, D extends DType = 'float32'>(
    shape: S,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return build('zeros', () => building.full(shape, 0, options));
  }

  static ones<const S extends ShapeLike, D extends DType = 'float32'>(
    shape: S,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return build('ones', () => building.full(shape, 1, options));
  }

  static full<const S extends ShapeLike, V extends number | boolean, D extends DType = DTypeOfData<V>>(
    shape: S,
    value: V,
    options?: TensorOptions<D>,
  ): Tensor<RankOfShape<S>, NoInfer<D>> {
    return build('full', () => building.full(shape, value, options));
  }

  /** `start`, `start + 1`... up to, but without, `end`. */
  static arange<D extends Numeric = 'int32'>(
    start: number,
    end: number,
    options?: TensorOptions<D>,
  ): Tensor<1, NoInfer<D>> {
    return build('arange', () => building.arange(start, end, options));
  }

  /** Draws from the standard normal distribution. A `seed` gives the same values on each device, up to rounding. */
  static randn<const S extends ShapeLike>(
    shape: S,
    options?: TensorOptions<'float32'> & { readonly seed?: number },
  ): Tensor<RankOfShape<S>> {
    return build('randn', () => building.randn(shape, options));
  }

  static zerosLike<R extends number, From extends DType, D extends DType = From>(
    tensor: Tensor<R, From>,
    options?: TensorOptions<D>,
  ): Tensor<R, NoInfer<D>> {
    return build('zerosLike', (use) => building.zerosLike(use(tensor), options));
  }

  /** Joins tensors along an axis that they have. */
  static cat<L extends readonly AnyTensor[]>(tensors: Alike<L>, axis = 0): Tensor<L[0]['rank'], L[0]['dtype']> {
    return build('cat', (use) => layout.cat(listArgument<unknown>('the tensors', tensors).map(use), axis));
  }

  /** Joins tensors of one shape along a new axis. */
  static stack<L extends readonly AnyTensor[]>(
    tensors: Alike<L>,
    axis = 0,
  ): Tensor<RankAbove[L[0]['rank']], L[0]['dtype']> {
    return build('stack', (use) => layout.stack(listArgument<unknown>('the tensors', tensors).map(use), axis));
  }

  // Elementwise: the same rank and dtype, or a number. Axes of size 1 stretch.

  add(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return binary('add', this, other);
  }

  sub(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return binary('sub', this, other);
  }

  mul(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return binary('mul', this, other);
  }

  /** On int32 it rounds towards zero, and dividing by zero gives 0. */
  div(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return binary('div', this, other);
  }

  pow(this: Tensor<R, Numeric>, other: Tensor<R, D> | number): Tensor<R, D> {
    return binary('pow', this, other);
  }

  /** On bool, this is `and`. */
  minimum(other: TensorOrValue<R, D>): Tensor<R, D> {
    return binary('minimum', this, other);
  }

  /** On bool, this is `or`. */
  maximum(other: TensorOrValue<R, D>): Tensor<R, D> {
    return binary('maximum', this, other);
  }

  equal(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('equal', this, other);
  }

  notEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('notEqual', this, other);
  }

  greater(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('greater', this, other);
  }

  greaterEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('greaterEqual', this, other);
  }

  less(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('less', this, other);
  }

  lessEqual(other: TensorOrValue<R, D>): Tensor<R, 'bool'> {
    return binary('lessEqual', this, other);
  }

  /** Puts `value` where `mask` is true. */
  maskFill(mask: Tensor<R, 'bool'>, value: ValueByDType[D]): Tensor<R, D> {
    return apply('maskFill', this, (x, use) => elementwise.maskFill(x, use(mask), value));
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
    return apply('where', this, (mask, use) =>
      elementwise.where(mask, operand(whenTrue, use), operand(whenFalse, use)),
    );
  }

  neg(this: Tensor<R, Numeric>): Tensor<R, D> {
    return unary('neg', this);
  }

  abs(this: Tensor<R, Numeric>): Tensor<R, D> {
    return unary('abs', this);
  }

  relu(this: Tensor<R, Numeric>): Tensor<R, D> {
    return unary('relu', this);
  }

  exp(this: Tensor<R>): Tensor<R> {
    return unary('exp', this);
  }

  log(this: Tensor<R>): Tensor<R> {
    return unary('log', this);
  }

  sqrt(this: Tensor<R>): Tensor<R> {
    return unary('sqrt', this);
  }

  sin(this: Tensor<R>): Tensor<R> {
    return unary('sin', this);
  }

  cos(this: Tensor<R>): Tensor<R> {
    return unary('cos', this);
  }

  tanh(this: Tensor<R>): Tensor<R> {
    return unary('tanh', this);
  }

  sigmoid(this: Tensor<R>): Tensor<R> {
    return unary('sigmoid', this);
  }

  gelu(this: Tensor<R>, options?: { readonly approximate?: 'tanh' | 'none' }): Tensor<R> {
    return apply('gelu', this, (x) => elementwise.gelu(x, options));
  }

  float(): Tensor<R> {
    return apply('float', this, (x) => elementwise.cast('float', x));
  }

  /** Rounds towards zero. NaN becomes 0, and a value out of range the nearest int32. */
  int(): Tensor<R, 'int32'> {
    return apply('int', this, (x) => elementwise.cast('int', x));
  }

  /** True where a value is not 0. */
  bool(): Tensor<R, 'bool'> {
    return apply('bool', this, (x) => elementwise.cast('bool', x));
  }

  // Reductions: over everything to shape [1], or over one axis, which stays with size 1.

  sum(this: Tensor<R, Numeric>): Tensor<1, D> {
    return reduceAll('sum', this, arguments.length);
  }

  mean(this: Tensor<R>): Tensor<1> {
    return reduceAll('mean', this, arguments.length);
  }

  max(): Tensor<1, D> {
    return reduceAll('max', this, arguments.length);
  }

  min(): Tensor<1, D> {
    return reduceAll('min', this, arguments.length);
  }

  sumDim(this: Tensor<R, Numeric>, axis: number): Tensor<R, D> {
    return apply('sumDim', this, (x) => reductions.reduceAxis('sum', x, axis));
  }

  meanDim(this: Tensor<R>, axis: number): Tensor<R> {
    return apply('meanDim', this, (x) => reductions.reduceAxis('mean', x, axis));
  }

  maxDim(axis: number): Tensor<R, D> {
    return apply('maxDim', this, (x) => reductions.reduceAxis('max', x, axis));
  }

  minDim(axis: number): Tensor<R, D> {
    return apply('minDim', this, (x) => reductions.reduceAxis('min', x, axis));
  }

  /** The position of the first maximum. */
  argmax(this: Tensor<R, Numeric>, axis: number): Tensor<R, 'int32'> {
    return apply('argmax', this, (x) => reductions.reduceAxis('argmax', x, axis));
  }

  softmax(this: Tensor<R>, axis: number): Tensor<R> {
    return apply('softmax', this, (x) => reductions.softmax('softmax', x, axis));
  }

  logSoftmax(this: Tensor<R>, axis: number): Tensor<R> {
    return apply('logSoftmax', this, (x) => reductions.softmax('logSoftmax', x, axis));
  }

  /** Multiplies the last two axes. Both sides have the same rank, 2 or more, and batch axes of size 1 stretch. */
  matmul(this: Tensor<R, Numeric>, other: Tensor<R, D>): Tensor<R, D> {
    return apply('matmul', this, (x, use) => products.matmul(x, use(other)));
  }

  // Layout

  /** Checks the shape as `assertShape` does, and gives a view with the pattern's rank in its type. */
  expectShape<const P extends ShapePattern>(pattern: P): Tensor<RankOfPattern<P>, D> {
    return apply('expectShape', this, (x) => layout.expectShape(x, pattern));
  }

  /** `shape` may have one -1. */
  reshape<const S extends ShapeLike>(shape: S): Tensor<RankOfShape<S>, D> {
    return apply('reshape', this, (x) => layout.reshape(x, shape));
  }

  /** Adds an axis of size 1. */
  unsqueeze(axis = 0): Tensor<RankAbove[R], D> {
    return apply('unsqueeze', this, (x) => layout.unsqueeze(x, axis));
  }

  /** Adds leading axes of size 1. */
  unsqueezeTo<To extends number>(rank: To): Tensor<To, D> {
    return apply('unsqueezeTo', this, (x) => layout.unsqueezeTo(x, rank));
  }

  /** Drops an axis, which must have size 1. */
  squeeze(axis: number): Tensor<RankBelow[R], D> {
    return apply('squeeze', this, (x) => layout.squeeze(x, axis));
  }

  transpose(a = -2, b = -1): Tensor<R, D> {
    return apply('transpose', this, (x) => layout.transpose(x, a, b));
  }

  permute(axes: readonly number[]): Tensor<R, D> {
    return apply('permute', this, (x) => layout.permute(x, axes));
  }

  /** Takes `length` entries of one axis. A negative `start` counts from the back. */
  narrow(axis: number, start: number, length: number): Tensor<R, D> {
    return apply('narrow', this, (x) => layout.narrow(x, axis, start, length));
  }

  /** Repeats axes of size 1 without copying. `shape` may add leading axes, and -1 keeps a size. */
  expand<const S extends ShapeLike>(shape: S): Tensor<RankOfShape<S>, D> {
    return apply('expand', this, (x) => layout.expand(x, shape));
  }

  /** An index out of range is a `RangeError`: at once on the CPU, and when a result is read on WebGPU. */
  indexSelect(indices: Tensor<1, 'int32'>, axis: number): Tensor<R, D> {
    return apply('indexSelect', this, (x, use) => layout.indexSelect(x, use(indices), axis));
  }

  /** Cuts an axis into parts of the listed sizes, or of one size with a smaller last part. */
  split<const S extends ShapeLike>(sizes: S, axis = 0): Parts<S, Tensor<R, D>> {
    return method('split', this, (x) => layout.split(x, sizes, axis).map((part) => new Tensor(part)) as never);
  }

  /** `widths` has a `[before, after]` pair for each axis. A negative width crops. */
  pad(widths: layout.Widths, value?: ValueByDType[D]): Tensor<R, D> {
    return apply('pad', this, (x) => layout.pad(x, widths, value ?? 0));
  }

  // Reading back

  /** A copy of the values in row-major order. */
  toVec(): Promise<VecByDType[D]> {
    return method('toVec', this, reading.toVec) as Promise<VecByDType[D]>;
  }

  toArray(): Promise<ArrayByRank<ValueByDType[D]>[R]> {
    return method('toArray', this, reading.toArray) as Promise<ArrayByRank<ValueByDType[D]>[R]>;
  }

  /** The value of a tensor that has exactly one. */
  toScalar(): Promise<ValueByDType[D]> {
    return method('toScalar', this, reading.toScalar) as Promise<ValueByDType[D]>;
  }

  to(device: Device): Promise<Tensor<R, D>> {
    return method('to', this, (x) => {
      const backend = deviceArgument(device);
      if (backend === x.storage.backend) return Promise.resolve(new Tensor<R, D>(x));
      return reading
        .download(x)
        .then((values) =>
          call(this.to, 'to', () => new Tensor<R, D>(building.upload(backend, x.dtype, x.shape, values))),
        );
    });
  }

  override toString(): string {
    return `Tensor(${this.dtype} ${formatShape(this.shape)} on ${this.device.name})`;
  }
}

function build<R extends number, D extends DType>(
  name: Exclude<keyof typeof Tensor, 'prototype'>,
  compute: (use: Use) => View,
): Tensor<R, D> {
  return call(Tensor[name], name, (use) => new Tensor(compute(use)));
}

function method<T>(name: keyof Tensor & string, self: Handle, compute: (x: View, use: Use) => T): T {
  return call(Tensor.prototype[name] as Entry, name, (use) => compute(use(self), use));
}

function apply<R extends number, D extends DType>(
  name: keyof Tensor & string,
  self: Handle,
  compute: (x: View, use: Use) => View,
): Tensor<R, D> {
  return method(name, self, (x, use) => new Tensor(compute(x, use)));
}

function operand(value: unknown, use: Use): elementwise.ViewOrValue {
  return typeof value === 'number' || typeof value === 'boolean' ? value : use(value);
}

function unary<R extends number, D extends DType>(name: elementwise.UnaryOp, self: Handle): Tensor<R, D> {
  return apply(name, self, (x) => elementwise.unary(name, x));
}

function binary<R extends number, D extends DType>(name: BinaryKernel, self: Handle, other: unknown): Tensor<R, D> {
  return apply(name, self, (x, use) => elementwise.binary(name, x, operand(other, use)));
}

function reduceAll<D extends DType>(
  name: 'sum' | 'mean' | 'max' | 'min',
  self: Handle,
  argumentCount: number,
): Tensor<1, D> {
  return apply(name, self, (x) => {
    // Other libraries take an axis here, and ignoring it would give a plausible, wrong number.
    if (argumentCount > 0) throw new TypeError(`takes no arguments; ${name}Dim reduces one axis`);
    return reductions.reduceAll(name, x);
  });
}

// Compiled, never run, by types.test.ts. An expected error that does not occur is itself an error.
import {
  type AnyTensor,
  assertShape,
  attention,
  conv1d,
  conv2d,
  cpu,
  keep,
  linear,
  loadSafetensors,
  rmsNorm,
  scope,
  Tensor,
  webgpu,
} from '../../src/runtime/index.js';

declare const matrix: Tensor<2>;
declare const vector: Tensor<1>;
declare const ints: Tensor<2, 'int32'>;
declare const mask: Tensor<2, 'bool'>;
declare const loaded: Tensor;
declare const sizes: number[];

/** Takes a value only if its type is exactly `Wanted`. */
declare function is<Wanted>(): <Actual>(
  value: Actual,
  ...exact: [Actual, Wanted] extends [Wanted, Actual] ? (0 extends 1 & Actual ? [never] : []) : [never]
) => void;

is<Tensor<2>>()(Tensor.zeros([2, 3]));
is<Tensor<1>>()(Tensor.ones(3, { device: await webgpu() }));
is<Tensor>()(Tensor.zeros(sizes));
is<Tensor<3, 'bool'>>()(Tensor.ones([1, 1, 1], { dtype: 'bool', device: cpu }));
is<Tensor<1, 'bool'>>()(Tensor.full([2], true));
is<Tensor<1>>()(Tensor.full([2], 1));
is<Tensor<1, 'int32'>>()(Tensor.arange(0, 3));
is<Tensor<2>>()(Tensor.randn([2, 2], { seed: 1 }));
is<Tensor<2, 'int32'>>()(Tensor.zerosLike(ints));
is<Tensor<1>>()(Tensor.fromVec([1, 2]));
is<Tensor<1>>()(Tensor.fromVec([]));
is<Tensor<1>>()(Tensor.fromVec(sizes, sizes.length));
is<Tensor<1>>()(Tensor.fromVec(new Uint8Array(2)));
is<Tensor<1, 'int32'>>()(Tensor.fromVec([1], { dtype: 'int32' }));
is<Tensor<2, 'int32'>>()(Tensor.fromSlice(new Int32Array(4), [2, -1]));
is<Tensor<1, 'bool'>>()(Tensor.fromVec([true, false]));
is<Tensor<0>>()(Tensor.from(1));
is<Tensor<3>>()(Tensor.from([[[1]]]));
is<Tensor<2>>()(Tensor.from([new Float32Array(2)]));
is<Tensor<2, 'bool'>>()(Tensor.from([[true], [false]]));
is<Tensor<2>>()(
  Tensor.from([
    [1, 2],
    [3, 4],
  ] as const),
);
is<Tensor<1>>()(Tensor.from([]));
is<Tensor>()(Tensor.from(JSON.parse('[]')));

is<Tensor<2>>()(matrix.matmul(matrix).add(vector.unsqueeze()).softmax(1));
is<Tensor<2, 'int32'>>()(ints.add(1).sumDim(0).neg());
is<Tensor<2, 'bool'>>()(matrix.less(0));
is<Tensor<2>>()(mask.where(1, 0));
is<Tensor<2, 'int32'>>()(mask.where(0, ints));
is<Tensor<2, 'bool'>>()(mask.where(true, false));
is<Tensor<1>>()(mask.float().mean());
is<Tensor<2, 'int32'>>()(matrix.argmax(1));
is<Tensor<1>>()(matrix.squeeze(0));
is<Tensor<4>>()(vector.unsqueezeTo(4));
is<Tensor<3, 'int32'>>()(ints.reshape([1, -1, 2]));
is<Tensor<3>>()(Tensor.stack([matrix, matrix], 0));
is<Tensor<2, 'int32'>>()(
  Tensor.cat(
    sizes.map(() => ints),
    0,
  ),
);
is<Tensor<2>>()(Tensor.cat([...matrix.split(1, 0), Tensor.zeros([1, 2])], 0));
is<Tensor<2>>()(mask.where(matrix, Tensor.zeros([1, 1])));
is<[Tensor<2>, Tensor<2>]>()(matrix.split([1, 2], 0));
is<Tensor<2>[]>()(matrix.split(1, 0));
is<Tensor<2>>()(linear(matrix, matrix, vector));
is<Tensor<4>>()(conv2d(matrix.unsqueezeTo(4), matrix.unsqueezeTo(4), { stride: [1, 2] }));
is<Tensor<2>>()(loaded.expectShape(['_', 3]));
is<Tensor>()(loaded.expectShape(['...', 3]));
is<Tensor>()(loaded.unsqueeze());
is<Tensor<2>>()(scope(() => keep(matrix)));

is<readonly [number, number]>()(matrix.shape);
is<2>()(matrix.rank);
is<Int32Array>()(await ints.toVec());
is<boolean[][]>()(await mask.toArray());
is<number>()(await matrix.toScalar());
is<readonly [number, number]>()(assertShape({ dims: sizes }, ['_', 3]));
is<readonly [number, number, ...number[]]>()(assertShape(loaded, ['_', '...', 3]));

export const widened: [Tensor, AnyTensor, AnyTensor] = [matrix, mask, loaded];

export function residual<R extends number>(x: Tensor<R>): Tensor<R> {
  using hidden = linear(Tensor.cat([x, x], -1), matrix).gelu();
  return x.add(hidden.div(hidden.sumDim(-1))).maskFill(x.less(0), 0);
}

// @ts-expect-error The ranks differ.
matrix.add(vector);
// @ts-expect-error The ranks differ.
matrix.div(matrix.mean());
// @ts-expect-error The ranks differ.
matrix.matmul(vector);
// @ts-expect-error The ranks differ.
Tensor.cat([matrix, vector], 0);
// @ts-expect-error An unknown rank is narrowed first.
matrix.add(loaded);
// @ts-expect-error The dtypes differ.
matrix.mul(mask);
// @ts-expect-error The dtypes differ.
Tensor.cat([matrix, ints], 0);
// @ts-expect-error The dtypes differ.
mask.where(matrix, ints);
// @ts-expect-error It takes only floats.
ints.softmax(0);
// @ts-expect-error It takes only numbers.
mask.sum();
// @ts-expect-error It takes only a mask.
matrix.where(1, 0);
// @ts-expect-error Indices are int32.
matrix.indexSelect(vector, 0);
// @ts-expect-error A bias has rank 1.
linear(matrix, matrix, matrix);
// @ts-expect-error An annotation cannot choose the dtype.
export const chosenDType: Tensor<1, 'int32'> = Tensor.zeros([2]);
// @ts-expect-error An annotation cannot choose the dtype.
export const chosenForData: Tensor<1, 'int32'> = Tensor.fromVec([1]);
// @ts-expect-error An annotation cannot choose the rank.
export const chosenRank: Tensor<2> = Tensor.zeros(sizes);
// @ts-expect-error An annotation cannot choose the rank.
export const chosenByAdding: Tensor<3> = vector.unsqueezeTo(sizes.length);
// @ts-expect-error A shape is readonly.
matrix.shape[0] = 1;

declare const heads: Tensor<4>;
is<{ values: Tensor<2>; indices: Tensor<2, 'int32'> }>()(matrix.topk(1));
is<Tensor<2, 'bool'>>()(mask.tril().gather(ints, 0));
is<Tensor<2, 'int32'>>()(ints.cumsum(0).clamp(undefined, 3));
is<Tensor<2>>()(rmsNorm(matrix.silu(), vector));
is<Tensor<3>>()(conv1d(heads.squeeze(0), heads.squeeze(0), { groups: 2 }));
is<Tensor<4>>()(attention(heads, heads, heads, { causal: true, mask }));
is<Tensor<2>>()(loadSafetensors(new ArrayBuffer(0)).get('w')!.float().expectShape([2, 3]));
// @ts-expect-error The indices have another rank.
vector.gather(ints, 0);
// @ts-expect-error A sequence has three axes.
conv1d(heads, heads);
// @ts-expect-error A mask has two axes or four.
attention(heads, heads, heads, { mask: mask.unsqueeze() });

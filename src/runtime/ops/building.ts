import { fail, formatShape, requireSizes } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import {
  beforeOptions,
  numberArgument,
  optionsArgument,
  placement,
  refuseArgument,
  shapeArgument,
} from '../arguments.js';
import type { DType, FlatData, NestedData, ShapeLike, TensorOptions } from '../types.js';
import { countOf, type Sizes, type View } from '../view.js';
import { filled, map, positions, upload } from './primitives.js';

function isList(data: unknown): data is ArrayLike<unknown> {
  return Array.isArray(data) || (ArrayBuffer.isView(data) && 'length' in data);
}

function dtypeOfRow(row: ArrayLike<unknown>): DType {
  return row instanceof Int32Array ? 'int32' : strict.defaultDType(row[0]);
}

function encode(rows: readonly ArrayLike<unknown>[], dtype: DType, count: number): Float32Array | Int32Array {
  const Encoded = dtype === 'float32' ? Float32Array : Int32Array;
  if (rows.length === 1 && dtype !== 'bool' && rows[0] instanceof Encoded) return rows[0];
  const values = new Encoded(count);
  let at = 0;
  for (const row of rows) for (let i = 0; i < row.length; i++) values[at++] = strict.requireValue(row[i], dtype);
  return values;
}

function fromRows(rows: readonly ArrayLike<unknown>[], shape: Sizes, options: TensorOptions | undefined): View {
  const { dtype, backend } = placement(options, dtypeOfRow(rows[0]!));
  return upload(backend, dtype, shape, encode(rows, dtype, countOf(shape)));
}

export function fromFlat(data: FlatData, second?: ShapeLike | TensorOptions, third?: TensorOptions): View {
  const [shape, options] = beforeOptions<ShapeLike, TensorOptions>(second, third);
  if (!isList(data)) refuseArgument('an array or a typed array', data);
  if (isList(data[0])) fail('shape', 'needs flat data; Tensor.from takes nested data');
  const wanted = shapeArgument(shape ?? data.length);
  return fromRows([data], strict.fromData(data.length, wanted) as Sizes, options);
}

/** The innermost lists of `data`, which must all fit `shape`. */
function collectRows(data: unknown, shape: Sizes, path: number[], rows: ArrayLike<unknown>[]): void {
  const refuse = (where: number[], what: string): never =>
    fail(
      'shape',
      `cannot use ragged data: data[${where.join('][')}] ${what}, but the first entries give the shape ${formatShape(shape)}`,
    );
  if (!isList(data)) return refuse(path, 'is not a list');
  if (data.length !== shape[path.length]) refuse(path, `has length ${data.length}`);
  if (path.length < shape.length - 1) {
    for (let at = 0; at < data.length; at++) collectRows(data[at], shape, [...path, at], rows);
    return;
  }
  const deeper = Array.isArray(data) ? data.findIndex(isList) : -1;
  if (deeper >= 0) refuse([...path, deeper], 'is a list');
  rows.push(data);
}

export function fromNested(data: NestedData, options: TensorOptions | undefined): View {
  if (!isList(data)) return fromRows([[data]], [], options);
  const firsts = new Set<ArrayLike<unknown>>();
  for (let list: unknown = data; isList(list); list = list[0]) {
    if (firsts.has(list)) throw new TypeError('cannot use data that contains itself');
    firsts.add(list);
  }
  const shape = Array.from(firsts, (list) => list.length);
  const rows: ArrayLike<unknown>[] = [];
  collectRows(data, shape, [], rows);
  return fromRows(rows, shape, options);
}

export function full(shape: ShapeLike, value: number | boolean, options: TensorOptions | undefined): View {
  const { dtype, backend } = placement(options, strict.defaultDType(value));
  return filled(backend, dtype, requireSizes(shapeArgument(shape)) as Sizes, strict.requireValue(value, dtype));
}

export function zerosLike(x: View, options: TensorOptions | undefined): View {
  const { dtype = x.dtype, device = x.storage.backend } = optionsArgument(options, ['dtype', 'device']);
  return full(x.shape, 0, { dtype, device });
}

export function arange(start: number, end: number, options: TensorOptions | undefined): View {
  const { dtype, backend } = placement(options, 'int32');
  strict.resultDType('arange', [dtype]);
  const bounds = [numberArgument('the start', start), numberArgument('the end', end)] as const;
  for (const bound of bounds) strict.requireValue(bound, dtype);
  const shape = strict.arange(...bounds) as Sizes;
  const steps = positions(backend, shape);
  return map(
    'add',
    [dtype === 'int32' ? steps : map('convert', [steps], dtype, shape), { value: start, dtype }],
    dtype,
    shape,
  );
}

export function randn(shape: ShapeLike, options: (TensorOptions & { readonly seed?: number }) | undefined): View {
  const { seed = Math.floor(Math.random() * 2 ** 32), ...rest } = optionsArgument(options, ['dtype', 'device', 'seed']);
  if (!Number.isInteger(seed)) refuseArgument('a whole number as the seed', seed);
  const { dtype, backend } = placement(rest, 'float32');
  strict.resultDType('randn', [dtype]);
  const sizes = requireSizes(shapeArgument(shape)) as Sizes;
  return map('normal', [positions(backend, sizes), { value: seed | 0, dtype: 'int32' }], dtype, sizes);
}

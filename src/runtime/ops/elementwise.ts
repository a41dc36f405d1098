import { sameShape } from '../../shape/index.js';
import * as strict from '../../shape/strict/index.js';
import { choiceArgument, numberArgument, optionsArgument, refuseArgument } from '../arguments.js';
import { type BinaryKernel, isView, type Operand, type UnaryKernel } from '../backend.js';
import type { DType } from '../types.js';
import type { Sizes, View } from '../view.js';
import { filled, map } from './primitives.js';

type UnaryOp = Extract<UnaryKernel, strict.TypedOp>;
type CastOp = 'float' | 'int' | 'bool';
type ViewOrValue = View | number | boolean;

function operandOf(input: ViewOrValue, dtype: DType): Operand {
  return typeof input === 'object' ? input : { value: strict.requireValue(input, dtype), dtype };
}

function commonShape(inputs: readonly Operand[]): Sizes {
  return strict.elementwise(inputs.filter(isView).map(({ shape }) => shape)) as Sizes;
}

export function unary(op: UnaryOp, x: View): View {
  return map(op, [x], strict.resultDType(op, [x.dtype]), x.shape);
}

export function gelu(x: View, options: { readonly approximate?: 'tanh' | 'none' } | undefined): View {
  const { approximate = 'none' } = optionsArgument(options, ['approximate']);
  const kernel = choiceArgument('approximate', approximate, ['tanh', 'none']) === 'tanh' ? 'geluTanh' : 'gelu';
  return map(kernel, [x], strict.resultDType('gelu', [x.dtype]), x.shape);
}

export function cast(op: CastOp, x: View): View {
  const dtype = strict.resultDType(op, [x.dtype]);
  if (dtype === x.dtype) return x;
  if (dtype === 'int32' && x.dtype === 'bool') return { ...x, dtype };
  return dtype === 'bool' ? binary('notEqual', x, 0) : map('convert', [x], dtype, x.shape);
}

export function binary(op: BinaryKernel, x: View, other: ViewOrValue): View {
  const dtype = strict.resultDType(op, typeof other === 'object' ? [x.dtype, other.dtype] : [x.dtype]);
  if (op === 'pow' && other === 2) return map('mul', [x, x], dtype, x.shape);
  const inputs = [x, operandOf(other, x.dtype)];
  const alike = typeof other !== 'object' || sameShape(x.shape, other.shape);
  return map(op, inputs, dtype, alike ? x.shape : commonShape(inputs));
}

export function clamp(x: View, min: number | undefined, max: number | undefined): View {
  const dtype = strict.resultDType('clamp', [x.dtype]);
  if (min === undefined && max === undefined) throw new TypeError('needs a min, a max or both');
  const [least, most] = dtype === 'int32' ? [-(2 ** 31), 2 ** 31 - 1] : [-Infinity, Infinity];
  const low = min === undefined ? least : numberArgument('the min', min);
  const high = max === undefined ? most : numberArgument('the max', max);
  const inputs = [x, operandOf(low, dtype), operandOf(high, dtype)];
  if (Number.isNaN(low) || Number.isNaN(high)) return filled(x.storage.backend, dtype, x.shape, NaN);
  return map('clamp', inputs, dtype, x.shape);
}

export function where(mask: View, whenTrue: ViewOrValue, whenFalse: ViewOrValue): View {
  strict.requireMask(mask.dtype);
  const dtypes = [whenTrue, whenFalse].filter((input) => typeof input === 'object').map(({ dtype }) => dtype);
  const dtype = dtypes.length > 0 ? strict.commonDType(dtypes) : strict.defaultDType(whenTrue);
  const inputs = [mask, operandOf(whenTrue, dtype), operandOf(whenFalse, dtype)];
  return map('where', inputs, dtype, commonShape(inputs));
}

export function maskFill(x: View, mask: View, value: number | boolean): View {
  if (typeof value === 'object') refuseArgument('a number or a boolean to fill with', value);
  return where(mask, value, x);
}

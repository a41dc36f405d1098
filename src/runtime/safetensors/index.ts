import { deviceArgument, optionsArgument, refuseArgument } from '../arguments.js';
import { op } from '../call.js';
import { cpu } from '../cpu/index.js';
import { upload } from '../ops/primitives.js';
import { type AnyTensor, Tensor } from '../tensor.js';
import type { Device } from '../types.js';
import { HEADER_START, headerLength, parseHeader, quote, type StoredTensor } from './header.js';
import { DECODERS } from './values.js';

function bytesArgument(value: unknown): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  // `instanceof` would miss a buffer from another realm, as under a test runner.
  if (Object.prototype.toString.call(value).endsWith('ArrayBuffer]')) return new Uint8Array(value as ArrayBuffer);
  return refuseArgument("a file's bytes, as an ArrayBuffer or a Uint8Array", value);
}

function alignedBytes(file: Uint8Array, { start, end }: StoredTensor): Uint8Array {
  return (file.byteOffset + start) % 8 === 0 ? file.subarray(start, end) : file.slice(start, end);
}

function requireLoadable(file: Uint8Array, stored: StoredTensor): void {
  const name = quote(stored.name);
  const decoder = DECODERS.get(stored.dtype);
  if (!decoder) throw new TypeError(`${name} has the dtype ${quote(stored.dtype)}, which the runtime cannot read`);
  // Only an empty tensor can claim this, and the kernels count in 32 bits.
  if (stored.shape.some((size) => size >= 2 ** 31)) throw new RangeError(`${name} has a size past 2 ** 31 - 1`);
  const misfit = decoder.misfit?.(alignedBytes(file, stored));
  if (misfit !== undefined) throw new RangeError(`${name} holds ${misfit}, which does not fit in int32`);
}

/**
 * The tensors of a safetensors file, by name. Floats become float32, and integers int32.
 * The whole file is checked before any tensor is made, and `bytes` is not kept.
 */
export const loadSafetensors = op(
  'loadSafetensors',
  (bytes: ArrayBufferLike | ArrayBufferView, options?: { readonly device?: Device }): Map<string, AnyTensor> => {
    const file = bytesArgument(bytes);
    const { device = cpu } = optionsArgument(options, ['device']);
    const backend = deviceArgument(device);
    const length = headerLength(file.subarray(0, HEADER_START), file.length);
    const tensors = parseHeader(file.subarray(HEADER_START, HEADER_START + length), file.length);
    for (const stored of tensors) requireLoadable(file, stored);
    // No handle is made until all are uploaded, so that running out of memory frees them all.
    const views = tensors.map((stored) => {
      const { dtype, decode } = DECODERS.get(stored.dtype)!;
      return upload(backend, dtype, stored.shape, decode(alignedBytes(file, stored)));
    });
    return new Map(tensors.map(({ name }, at) => [name, new Tensor(views[at]!)]));
  },
);

import {
  Backend,
  bitsOf,
  computesFloats,
  type Convolution,
  ELEMENT_BYTES,
  indexOutOfRange,
  isView,
  type MapKernel,
  type Normalization,
  type Operand,
  type ReduceKernel,
} from '../backend.js';
import type { Device } from '../types.js';
import { allocate, type Axis, coalesce, countOf, type Sizes, type View } from '../view.js';
import { kernels, opCode } from './kernels.js';

/** A byte address in the WebAssembly memory. */
type Address = number;

/** The allocator's largest block is 1 GiB, less its own bookkeeping. */
const MAX_BYTES = 2 ** 30 - 32;
const SINGLE: Axis = { size: 1, strides: [0, 0, 0, 0] };
const NO_STRIDES: Sizes = [];

function addressOf({ storage, offset }: View<Address>): Address {
  return storage.memory + offset * ELEMENT_BYTES;
}

/** No tensor lies at 0. */
function optionalAddress(view: View<Address> | undefined): Address {
  return view ? addressOf(view) : 0;
}

/** How many places `axes` have. */
function placesOf(axes: readonly Axis[]): number {
  return axes.reduce((count, { size }) => count * size, 1);
}

/** How many bytes a view has moved on at a row-major `place` of `axes`. */
function distance(axes: readonly Axis[], place: number, view: number): number {
  let elements = 0;
  for (let axis = axes.length - 1; place > 0; axis--) {
    const { size, strides } = axes[axis]!;
    elements += (place % size) * strides[view]!;
    place = Math.floor(place / size);
  }
  return elements * ELEMENT_BYTES;
}

class CpuBackend extends Backend<Address> {
  readonly name = 'cpu';

  allocate(length: number): Address {
    const bytes = length * ELEMENT_BYTES;
    if (bytes > MAX_BYTES)
      throw new RangeError(`a tensor of ${bytes} bytes is past the cpu device's limit of ${MAX_BYTES}`);
    const { allocate } = kernels();
    try {
      return allocate(bytes) >>> 0;
    } catch (cause) {
      const advice = 'dispose tensors, or compute inside scope()';
      throw new RangeError(`the cpu device ran out of memory with ${this.bytesInUse} bytes in use; ${advice}`, {
        cause,
      });
    }
  }

  free(memory: Address): void {
    kernels().free(memory);
  }

  write(values: Float32Array | Int32Array, out: View<Address>): void {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    new Uint8Array(kernels().memory.buffer, addressOf(out), bytes.length).set(bytes);
  }

  read(x: View<Address>): Promise<ArrayBuffer> {
    const values = new Int32Array(kernels().memory.buffer, addressOf(x), countOf(x.shape));
    // `slice` would fill the copy with zeros first.
    return Promise.resolve(new Int32Array(values).buffer);
  }

  override peek(x: View<Address>): number {
    return new (x.dtype === 'float32' ? Float32Array : Int32Array)(kernels().memory.buffer, addressOf(x), 1)[0]!;
  }

  sequence(out: View<Address>): void {
    kernels().sequence(addressOf(out), countOf(out.shape));
  }

  map(kernel: MapKernel, inputs: readonly Operand<Address>[], out: View<Address>): void {
    const { map, bind, constant } = kernels();
    const op = opCode(kernel, computesFloats(inputs));
    const starts = [addressOf(out)];
    const strides = [out.strides];
    for (const input of inputs) {
      starts.push(isView(input) ? addressOf(input) : constant(starts.length, bitsOf(input)));
      strides.push(isView(input) ? input.strides : NO_STRIDES);
    }
    const axes = coalesce(out.shape, strides);
    const columns = axes.pop() ?? SINGLE;
    const rows = axes.pop() ?? SINGLE;
    for (let place = 0, places = placesOf(axes); place < places; place++) {
      for (let slot = 0; slot < starts.length; slot++) {
        bind(slot, starts[slot]! + distance(axes, place, slot), rows.strides[slot]!, columns.strides[slot]!);
      }
      map(op, inputs.length, rows.size, columns.size);
    }
  }

  reduce(kernel: ReduceKernel, x: View<Address>, out: View<Address>): void {
    const [outer, length, inner] = x.shape as [number, number, number];
    const floats = computesFloats([x]);
    if (kernel === 'argmax') return kernels().argmax(floats, addressOf(x), outer, length, inner, addressOf(out));
    const op = opCode(({ sum: 'add', max: 'maximum', min: 'minimum' } as const)[kernel], floats);
    kernels().reduce(op, addressOf(x), outer, length, inner, addressOf(out));
  }

  softmax(x: View<Address>, log: boolean, out: View<Address>): void {
    kernels().softmax(addressOf(x), x.shape[0]!, x.shape[1]!, log, addressOf(out));
  }

  normalize(x: View<Address>, { centre, eps, gamma, beta }: Normalization<Address>, out: View<Address>): void {
    const [scale, shift] = [optionalAddress(gamma), optionalAddress(beta)];
    kernels().normalize(addressOf(x), x.shape[0]!, x.shape[1]!, centre, eps, scale, shift, addressOf(out));
  }

  cumsum(x: View<Address>, out: View<Address>): void {
    const [outer, length, inner] = x.shape as [number, number, number];
    kernels().cumsum(computesFloats([x]), addressOf(x), outer, length, inner, addressOf(out));
  }

  topk(x: View<Address>, out: View<Address>): void {
    kernels().topk(computesFloats([x]), addressOf(x), x.shape[0]!, x.shape[1]!, out.shape[1]!, addressOf(out));
  }

  matmul(a: View<Address>, b: View<Address>, out: View<Address>): void {
    const { bind, matmul } = kernels();
    const views = [out, a, b];
    const rows = out.shape.length - 2;
    const batch = rows === 0 ? [] : coalesce(out.shape.slice(0, rows), [out.strides, a.strides, b.strides]);
    for (let place = 0, places = placesOf(batch); place < places; place++) {
      for (let slot = 0; slot < views.length; slot++) {
        const view = views[slot]!;
        bind(slot, addressOf(view) + distance(batch, place, slot), view.strides[rows]!, view.strides[rows + 1]!);
      }
      matmul(a.dtype === 'float32', a.shape[rows]!, a.shape[rows + 1]!, b.shape[rows + 1]!);
    }
  }

  convolve(
    x: View<Address>,
    weight: View<Address>,
    bias: View<Address> | undefined,
    { stride, padding, dilation, groups }: Convolution,
    out: View<Address>,
  ): void {
    const [image, result] = [x.shape.slice(2), out.shape.slice(2)];
    const [filters, channels, ...window] = weight.shape as [number, number, number, number];
    const planes = [channels, ...image.map((size, axis) => size + 2 * padding[axis]!)];
    const padded = padding.some((width) => width > 0) ? allocate(this, 'float32', planes) : undefined;
    const runs = allocate(this, 'int32', [result[0]! * Math.ceil(result[1]! / 4) + 3, 2]);
    kernels().convolve(
      ...[x, weight, bias, out, padded, runs].map(optionalAddress),
      ...[x.shape[0]!, groups, channels, filters / groups],
      ...[image, window, result, stride, padding, dilation].flat(),
    );
  }

  gather(_op: string, x: View<Address>, indices: View<Address>, out: View<Address>): void {
    const [outer, length, inner] = x.shape as [number, number, number];
    const [count, shared] = [indices.shape[1]!, indices.strides[2] === 0];
    const picks = new Int32Array(kernels().memory.buffer, addressOf(indices), shared ? count : countOf(indices.shape));
    for (const index of picks) if (index < 0 || index >= length) throw new RangeError(indexOutOfRange(index, length));
    kernels().gather(addressOf(x), outer, length, inner, addressOf(indices), count, shared, addressOf(out));
  }
}

/** The default device: WebAssembly SIMD kernels on one thread. */
export const cpu: Device = /* @__PURE__ */ new CpuBackend();

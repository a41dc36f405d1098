import {
  Backend,
  type Convolution,
  ELEMENT_BYTES,
  type MapKernel,
  type Normalization,
  type Operand,
  type ReduceKernel,
} from '../backend.js';
import { allocate, countOf, relabel } from '../view.js';
import { BufferPool, type GpuMemory, readBuffer } from './buffers.js';
import { convolve } from './kernels/convolve.js';
import { cumsumParts, partSums, runningSums } from './kernels/cumsum.js';
import { map, sequence } from './kernels/map.js';
import { matmul, matmulParts } from './kernels/matmul.js';
import { normalize, softmax } from './kernels/normalize.js';
import { partsOf, reduce } from './kernels/reduce.js';
import { FIRST_SPAN, gather, mergeRuns, sortRuns } from './kernels/select.js';
import type { GpuView } from './program.js';
import { Queue } from './queue.js';

/** Earlier work is submitted before an allocation this large, so that it survives if memory runs out. */
const RISKY_BYTES = 2 ** 24;

export class WebGpuBackend extends Backend<GpuMemory> {
  readonly name = 'webgpu';
  readonly #device: GPUDevice;
  readonly #queue: Queue;
  readonly #pool: BufferPool;
  #loss: string | undefined;

  constructor(device: GPUDevice) {
    super();
    this.#device = device;
    this.#queue = new Queue(device);
    this.#pool = new BufferPool(device, (buffer) => this.#queue.destroyWhenUnused(buffer));
    void device.lost.then(({ message }) => (this.#loss ??= `was lost (${message})`));
  }

  destroy(): void {
    this.#loss ??= 'was destroyed';
    this.#device.destroy();
  }

  #requireAlive(): void {
    if (this.#loss)
      throw new Error(`the webgpu device ${this.#loss}, and its tensors with it; open another with webgpu()`);
  }

  allocate(length: number): GpuMemory {
    this.#requireAlive();
    const bytes = length * ELEMENT_BYTES;
    if (bytes > this.#pool.maxBytes) {
      throw new RangeError(`a tensor of ${bytes} bytes is past the webgpu device's limit of ${this.#pool.maxBytes}`);
    }
    if (bytes >= RISKY_BYTES) this.#queue.flush();
    return { allocation: this.#pool.take(bytes), bytes };
  }

  free({ allocation }: GpuMemory): void {
    this.#pool.give(allocation);
  }

  write(values: Float32Array | Int32Array, out: GpuView): void {
    this.#queue.write(out.storage.memory, values);
  }

  async read({ storage, offset, shape }: GpuView): Promise<ArrayBuffer> {
    this.#requireAlive();
    this.#queue.flush();
    const { allocation, health } = storage.memory;
    const [copy] = await Promise.allSettled([
      readBuffer(this.#device, allocation.buffer, offset * ELEMENT_BYTES, countOf(shape) * ELEMENT_BYTES),
    ]);
    const failure = await health?.failure;
    // The most basic cause comes first: the others follow from it.
    this.#requireAlive();
    if (failure) throw failure;
    if (copy.status === 'fulfilled') return copy.value;
    const cause = copy.reason as Error;
    throw new Error(
      `webgpu: could not read a tensor back; the device may be lost or out of memory (${cause.message})`,
      { cause },
    );
  }

  sequence(out: GpuView): void {
    this.#queue.run(sequence(out));
  }

  map(kernel: MapKernel, inputs: readonly Operand<GpuMemory>[], out: GpuView): void {
    this.#queue.run(map(kernel, inputs, out));
  }

  /** With `peaks`, it reduces the positions at which `x` equals them. */
  #reduceInPasses(kernel: 'sum' | 'max' | 'min', x: GpuView, out: GpuView, peaks?: GpuView): void {
    const parts = partsOf(x);
    if (parts === 1) return this.#queue.run(reduce(kernel, x, out, peaks));
    const partial = allocate(this, out.dtype, x.shape.with(1, parts));
    this.#queue.run(reduce(kernel, x, partial, peaks));
    this.#reduceInPasses(kernel, partial, out);
  }

  reduce(kernel: ReduceKernel, x: GpuView, out: GpuView): void {
    if (kernel !== 'argmax') return this.#reduceInPasses(kernel, x, out);
    const peaks = allocate(this, x.dtype, out.shape);
    this.#reduceInPasses('max', x, peaks);
    this.#reduceInPasses('min', x, out, peaks);
  }

  softmax(x: GpuView, log: boolean, out: GpuView): void {
    this.#queue.run(softmax(x, log, out));
  }

  normalize(x: GpuView, how: Normalization<GpuMemory>, out: GpuView): void {
    this.#queue.run(normalize(x, how, out));
  }

  cumsum(x: GpuView, out: GpuView): void {
    const shape = x.shape.with(1, cumsumParts(x));
    if (shape[1] === 1) return this.#queue.run(runningSums(x, undefined, out));
    const [sums, ends] = [allocate(this, x.dtype, shape), allocate(this, x.dtype, shape)];
    this.#queue.run(partSums(x, sums));
    this.cumsum(sums, ends);
    this.#queue.run(runningSums(x, ends, out));
  }

  topk(x: GpuView, out: GpuView): void {
    const [rows, length, k] = [x.shape[0]!, x.shape[1]!, out.shape[1]!];
    const runsOf = (span: number): GpuView =>
      span >= length
        ? relabel(out, [rows, 1, k])
        : allocate(this, 'int32', [rows, Math.ceil(length / span), Math.min(span, k)]);
    let sorted = runsOf(FIRST_SPAN);
    this.#queue.run(sortRuns(x, sorted));
    for (let span = FIRST_SPAN; span < length; span *= 2) {
      const merged = runsOf(2 * span);
      this.#queue.run(mergeRuns(x, sorted, span, merged));
      sorted = merged;
    }
  }

  matmul(a: GpuView, b: GpuView, out: GpuView): void {
    const parts = matmulParts(a, b);
    if (parts === 1) return this.#queue.run(matmul(a, b, out));
    const partial = allocate(this, out.dtype, [countOf(out.shape.slice(0, -1)), parts, out.shape.at(-1)!]);
    this.#queue.run(matmul(a, b, partial));
    this.#reduceInPasses('sum', partial, out);
  }

  convolve(x: GpuView, weight: GpuView, bias: GpuView | undefined, how: Convolution, out: GpuView): void {
    this.#queue.run(convolve(x, weight, bias, how, out));
  }

  gather(op: string, x: GpuView, indices: GpuView, out: GpuView): void {
    this.#queue.run(gather(op, x, indices, out));
  }
}

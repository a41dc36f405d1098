import { Backend, ELEMENT_BYTES, type MapKernel, type Operand, type ReduceKernel } from '../backend.js';
import { allocate, countOf } from '../view.js';
import { BufferPool, type GpuMemory, readBuffer } from './buffers.js';
import { gather, map, sequence } from './kernels/map.js';
import { matmul } from './kernels/matmul.js';
import { layerNorm, softmax } from './kernels/normalize.js';
import { partsOf, reduce } from './kernels/reduce.js';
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

  layerNorm(x: GpuView, gamma: GpuView, beta: GpuView, eps: number, out: GpuView): void {
    this.#queue.run(layerNorm(x, gamma, beta, eps, out));
  }

  matmul(a: GpuView, b: GpuView, out: GpuView): void {
    this.#queue.run(matmul(a, b, out));
  }

  gather(x: GpuView, indices: GpuView, out: GpuView): void {
    this.#queue.run(gather(x, indices, out));
  }
}

import { type Health, watch } from './health.js';

/** The values of `GPUBufferUsage`, which is no global in Node. */
export const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 } as const;

const MAX_IDLE_BYTES = 2 ** 28;

export interface Allocation {
  readonly id: number;
  readonly buffer: GPUBuffer;
  readonly size: number;
  readonly created: Health;
}

/** One storage's use of an allocation. */
export interface GpuMemory {
  readonly allocation: Allocation;
  readonly bytes: number;
  /** Undefined until something writes to it. */
  health?: Health;
}

/** Eight sizes for each doubling, so that a tensor that grows a little at each step still finds a buffer to reuse. */
function sizeClass(bytes: number): number {
  const step = Math.max(256, 2 ** (Math.floor(Math.log2(bytes)) - 3));
  return Math.max(1, Math.ceil(bytes / step)) * step;
}

/** Keeps freed buffers for reuse, and drops the longest idle past a limit. */
export class BufferPool {
  readonly maxBytes: number;
  readonly #device: GPUDevice;
  readonly #destroy: (buffer: GPUBuffer) => void;
  /** In the order they were freed. */
  readonly #idle = new Set<Allocation>();
  readonly #idleBySize = new Map<number, Set<Allocation>>();
  readonly #failed = new WeakSet<Allocation>();
  #idleBytes = 0;
  #createdCount = 0;

  constructor(device: GPUDevice, destroy: (buffer: GPUBuffer) => void) {
    this.#device = device;
    this.#destroy = destroy;
    const limit = Math.min(device.limits.maxBufferSize, device.limits.maxStorageBufferBindingSize);
    this.maxBytes = limit - (limit % 4);
  }

  take(bytes: number): Allocation {
    const size = Math.min(sizeClass(bytes), this.maxBytes);
    const [reused] = this.#idleBySize.get(size) ?? [];
    if (!reused) return this.#create(size);
    this.#remove(reused);
    return reused;
  }

  give(allocation: Allocation): void {
    if (this.#failed.has(allocation)) return;
    this.#idle.add(allocation);
    this.#idleBySize.set(allocation.size, (this.#idleBySize.get(allocation.size) ?? new Set()).add(allocation));
    this.#idleBytes += allocation.size;
    this.#shrinkTo(MAX_IDLE_BYTES);
  }

  #create(size: number): Allocation {
    let buffer!: GPUBuffer;
    const usage = USAGE.storage | USAGE.copySource | USAGE.copyTarget;
    const created = watch(this.#device, () => (buffer = this.#device.createBuffer({ size, usage })));
    const allocation = { id: this.#createdCount++, buffer, size, created };
    void created.failure.then((error) => {
      if (!error) return;
      // Memory is short: a retry should find all that can be spared, and never this buffer.
      this.#failed.add(allocation);
      this.#shrinkTo(0);
    });
    return allocation;
  }

  #remove(allocation: Allocation): void {
    this.#idle.delete(allocation);
    this.#idleBySize.get(allocation.size)!.delete(allocation);
    this.#idleBytes -= allocation.size;
  }

  #shrinkTo(bytes: number): void {
    if (this.#idleBytes <= bytes) return;
    for (const allocation of this.#idle) {
      this.#remove(allocation);
      this.#destroy(allocation.buffer);
      if (this.#idleBytes <= bytes) return;
    }
  }
}

/** Copies bytes to the CPU, after all the work that has been submitted. */
export async function readBuffer(
  device: GPUDevice,
  source: GPUBuffer,
  offset: number,
  size: number,
): Promise<ArrayBuffer> {
  let staging!: GPUBuffer;
  const copied = watch(device, () => {
    staging = device.createBuffer({ size, usage: USAGE.mapRead | USAGE.copyTarget });
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(source, offset, staging, 0, size);
    device.queue.submit([encoder.finish()]);
  });
  try {
    const error = await copied.failure;
    if (error) throw error;
    await staging.mapAsync(USAGE.mapRead);
    return staging.getMappedRange().slice(0);
  } finally {
    staging?.destroy();
  }
}

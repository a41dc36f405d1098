import { type GpuMemory, readBuffer, USAGE } from './buffers.js';
import { Health, watch } from './health.js';
import { type Dispatch, Pipelines } from './pipelines.js';
import { paramsOf, type Program, shaderOf } from './program.js';

const MAX_COMMANDS = 128;
/** Parameters and small uploads travel to the GPU in one block for each batch. */
const BLOCK_BYTES = 2 ** 18;
const SMALL_BYTES = 2 ** 15;

interface Upload {
  readonly target: GpuMemory;
  readonly from: number;
}

interface Deferred<T> {
  readonly promise: Promise<T>;
  resolve(value: Promise<T>): void;
}

function deferred<T>(): Deferred<T> {
  let resolve!: Deferred<T>['resolve'];
  return { promise: new Promise<T>((settle) => (resolve = settle)), resolve };
}

/** The commands that go to the GPU in one submission, and so fail together. */
class Batch {
  readonly commands: (Dispatch | Upload)[] = [];
  /** Each with the health of its creation. */
  readonly buffers = new Map<GPUBuffer, Health>();
  readonly toDestroy: GPUBuffer[] = [];
  readonly outcome = deferred<Error | undefined>();
  readonly health = new Health(this.outcome.promise);
  /** Present once a kernel can report a fault; it has a word for each command. */
  status: Deferred<ArrayBuffer> | undefined;
  blockBytes = 0;

  /** The health of what the next command writes to its status word. */
  expectStatus(explain: (word: number) => Error): Health {
    const slot = this.commands.length;
    const word = (this.status ??= deferred()).promise.then((bytes) => new Int32Array(bytes)[slot]!);
    return new Health(
      word.then(
        (value) => (value === 0 ? undefined : explain(value)),
        (error: Error) => error,
      ),
    );
  }
}

/** Collects commands, and submits them when there are many, when a result is read, or when the running code yields. */
export class Queue {
  readonly #device: GPUDevice;
  readonly #pipelines: Pipelines;
  readonly #words = new Int32Array(BLOCK_BYTES / 4);
  readonly #block: GPUBuffer;
  readonly #status: GPUBuffer;
  readonly #alignment: number;
  #batch: Batch | undefined;
  #flushScheduled = false;

  constructor(device: GPUDevice) {
    const copyable = USAGE.copySource | USAGE.copyTarget;
    this.#device = device;
    this.#alignment = device.limits.minUniformBufferOffsetAlignment;
    this.#block = device.createBuffer({ size: BLOCK_BYTES, usage: USAGE.uniform | copyable });
    this.#status = device.createBuffer({ size: MAX_COMMANDS * 4, usage: USAGE.storage | copyable });
    this.#pipelines = new Pipelines(device, this.#block, this.#status);
  }

  run(program: Program): void {
    const batch = this.#openBatch();
    const params = paramsOf(program, batch.commands.length);
    const fields = Object.keys(params);
    const memories = [program.out, ...Object.values(program.inputs)].map(({ storage }) => storage.memory);
    const reported = program.explain ? [batch.expectStatus(program.explain)] : [];
    memories[0]!.health = Health.of([...memories.flatMap(({ health }) => health ?? []), batch.health, ...reported]);
    this.#add(batch, memories, {
      shader: shaderOf(program, fields),
      memories,
      usesStatus: reported.length > 0,
      paramsAt: this.#append(batch, Object.values(params)),
      paramsBytes: Math.ceil(fields.length / 4) * 16,
      groups: program.groups,
    });
  }

  /** Fills all of `target`. */
  write(target: GpuMemory, { buffer: data, byteOffset, length }: Float32Array | Int32Array): void {
    if (target.bytes <= SMALL_BYTES) {
      const batch = this.#openBatch();
      target.health = batch.health;
      return this.#add(batch, [target], {
        target,
        from: this.#append(batch, new Int32Array(data, byteOffset, length)),
      });
    }
    const { buffer, created } = target.allocation;
    // This write overtakes the open batch, which may still need what a reused buffer held.
    if (this.#batch?.buffers.has(buffer)) this.flush();
    const written = watch(this.#device, () =>
      this.#device.queue.writeBuffer(buffer, 0, data, byteOffset, target.bytes),
    );
    target.health = Health.of([created, written]);
  }

  destroyWhenUnused(buffer: GPUBuffer): void {
    if (this.#batch?.buffers.has(buffer)) this.#batch.toDestroy.push(buffer);
    else buffer.destroy();
  }

  flush(): void {
    const batch = this.#batch;
    if (!batch) return;
    this.#batch = undefined;
    const submitted = watch(this.#device, () => this.#submit(batch));
    void submitted.failure.then((error) => error && this.#pipelines.forget());
    // A buffer that could not be made spoils the whole submission, and is the cause to name.
    batch.outcome.resolve(Health.of([...batch.buffers.values(), submitted]).failure);
    batch.status?.resolve(readBuffer(this.#device, this.#status, 0, MAX_COMMANDS * 4));
    for (const buffer of batch.toDestroy) buffer.destroy();
    // The batch lives until it settles, which a loop that never yields puts off.
    batch.commands.length = 0;
  }

  #openBatch(): Batch {
    if (!this.#flushScheduled) {
      this.#flushScheduled = true;
      queueMicrotask(() => {
        this.#flushScheduled = false;
        this.flush();
      });
    }
    return (this.#batch ??= new Batch());
  }

  /** Gives the offset of `words` in the block. */
  #append(batch: Batch, words: ArrayLike<number>): number {
    const at = batch.blockBytes;
    this.#words.set(words, at / 4);
    batch.blockBytes += Math.ceil((words.length * 4) / this.#alignment) * this.#alignment;
    return at;
  }

  #add(batch: Batch, memories: readonly GpuMemory[], command: Dispatch | Upload): void {
    for (const { allocation } of memories) batch.buffers.set(allocation.buffer, allocation.created);
    batch.commands.push(command);
    if (batch.commands.length === MAX_COMMANDS || batch.blockBytes > BLOCK_BYTES - SMALL_BYTES) this.flush();
  }

  #submit(batch: Batch): void {
    const { queue } = this.#device;
    queue.writeBuffer(this.#block, 0, this.#words.buffer, 0, batch.blockBytes);
    const encoder = this.#device.createCommandEncoder();
    if (batch.status) encoder.clearBuffer(this.#status);
    let pass: GPUComputePassEncoder | undefined;
    for (const command of batch.commands) {
      if ('shader' in command) {
        this.#pipelines.encode((pass ??= encoder.beginComputePass()), command);
        continue;
      }
      pass?.end();
      pass = undefined;
      encoder.copyBufferToBuffer(this.#block, command.from, command.target.allocation.buffer, 0, command.target.bytes);
    }
    pass?.end();
    queue.submit([encoder.finish()]);
  }
}

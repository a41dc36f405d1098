import { type GpuMemory, readBuffer, USAGE } from './buffers.js';
import { Health, watch } from './health.js';
import { paramsOf, type Program, shaderOf } from './program.js';

const MAX_DISPATCHES = 128;
const UNIFORM_BYTES = 2 ** 16;
const COMPUTE_STAGE = 4;

interface Dispatch {
  readonly shader: string;
  readonly kinds: readonly GPUBufferBindingType[];
  readonly bindings: readonly GPUBufferBinding[];
  readonly groups: number;
}

/** A promise that is given its outcome later. */
function deferred<T>(): { promise: Promise<T>; resolve: (value: T | Promise<T>) => void } {
  let resolve!: (value: T | Promise<T>) => void;
  return { promise: new Promise<T>((settle) => (resolve = settle)), resolve };
}

/** The dispatches that go to the GPU in one submission, and so fail together. */
class Batch {
  readonly dispatches: Dispatch[] = [];
  readonly buffers = new Map<GPUBuffer, Health>();
  readonly toDestroy: GPUBuffer[] = [];
  readonly outcome = deferred<Error | undefined>();
  readonly health = new Health(this.outcome.promise);
  /** Present once a dispatch can report a fault; it has a word for each dispatch. */
  status: ReturnType<typeof deferred<ArrayBuffer>> | undefined;
  uniformBytes = 0;
}

/** Collects dispatches, and submits them when there are many, when a result is read, or when the running code yields. */
export class Queue {
  readonly #device: GPUDevice;
  readonly #pipelines = new Map<string, { pipeline: GPUComputePipeline; layout: GPUBindGroupLayout }>();
  readonly #words = new Uint32Array(UNIFORM_BYTES / 4);
  readonly #uniforms: GPUBuffer;
  readonly #status: GPUBuffer;
  readonly #alignment: number;
  readonly #maxGroups: number;
  #batch: Batch | undefined;
  #flushScheduled = false;

  constructor(device: GPUDevice) {
    this.#device = device;
    this.#alignment = device.limits.minUniformBufferOffsetAlignment;
    this.#maxGroups = device.limits.maxComputeWorkgroupsPerDimension;
    this.#uniforms = device.createBuffer({ size: UNIFORM_BYTES, usage: USAGE.uniform | USAGE.copyTarget });
    this.#status = device.createBuffer({
      size: MAX_DISPATCHES * 4,
      usage: USAGE.storage | USAGE.copySource | USAGE.copyTarget,
    });
  }

  run(program: Program): void {
    const batch = this.#openBatch();
    const slot = batch.dispatches.length;
    const params = paramsOf(program, slot);
    const words = Object.values(params);
    const memories = [program.out, ...Object.values(program.inputs)].map(({ storage }) => storage.memory);
    const bindings: GPUBufferBinding[] = [
      { buffer: this.#uniforms, offset: batch.uniformBytes, size: Math.ceil(words.length / 4) * 16 },
    ];
    const kinds: GPUBufferBindingType[] = ['uniform'];
    this.#words.set(words, batch.uniformBytes / 4);
    batch.uniformBytes += Math.ceil((words.length * 4) / this.#alignment) * this.#alignment;
    for (const [at, { allocation, bytes }] of memories.entries()) {
      bindings.push({ buffer: allocation.buffer, size: bytes });
      kinds.push(at === 0 ? 'storage' : 'read-only-storage');
      batch.buffers.set(allocation.buffer, allocation.created);
    }

    const sources = [...memories.map(({ health }) => health), batch.health];
    const { explain } = program;
    if (explain) {
      bindings.push({ buffer: this.#status });
      kinds.push('storage');
      const reported = (batch.status ??= deferred()).promise.then((bytes) => new Int32Array(bytes)[slot]!);
      sources.push(
        new Health(
          reported.then(
            (word) => (word === 0 ? undefined : explain(word)),
            (error: Error) => error,
          ),
        ),
      );
    }
    memories[0]!.health = Health.of(sources);
    batch.dispatches.push({ shader: shaderOf(program, Object.keys(params)), kinds, bindings, groups: program.groups });
    if (slot + 1 === MAX_DISPATCHES || batch.uniformBytes > UNIFORM_BYTES * 0.75) this.flush();
  }

  write(memory: GpuMemory, values: Float32Array | Int32Array): void {
    const { buffer } = memory.allocation;
    // A write overtakes the open batch, which may still need what a reused buffer held.
    if (this.#batch?.buffers.has(buffer)) this.flush();
    const written = watch(this.#device, () =>
      this.#device.queue.writeBuffer(buffer, 0, values.buffer, values.byteOffset, values.byteLength),
    );
    memory.health = Health.of([memory.health, written]);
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
    // A buffer that could not be made spoils the whole submission, and is the cause to name.
    batch.outcome.resolve(Health.of([...batch.buffers.values(), submitted]).failure);
    batch.status?.resolve(readBuffer(this.#device, this.#status, 0, MAX_DISPATCHES * 4));
    for (const buffer of batch.toDestroy) buffer.destroy();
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

  #submit(batch: Batch): void {
    const device = this.#device;
    device.queue.writeBuffer(this.#uniforms, 0, this.#words.buffer, 0, batch.uniformBytes);
    const encoder = device.createCommandEncoder();
    if (batch.status) encoder.clearBuffer(this.#status);
    const pass = encoder.beginComputePass();
    for (const dispatch of batch.dispatches) {
      const { pipeline, layout } = this.#compile(dispatch);
      const entries = dispatch.bindings.map((resource, binding) => ({ binding, resource }));
      const rows = Math.ceil(dispatch.groups / this.#maxGroups);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
      pass.dispatchWorkgroups(Math.ceil(dispatch.groups / rows), rows);
    }
    pass.end();
    device.queue.submit([encoder.finish()]);
  }

  #compile({ shader, kinds }: Dispatch): { pipeline: GPUComputePipeline; layout: GPUBindGroupLayout } {
    const device = this.#device;
    let compiled = this.#pipelines.get(shader);
    if (!compiled) {
      const entries = kinds.map((type, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type } }));
      const layout = device.createBindGroupLayout({ entries });
      const pipeline = device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
        compute: { module: device.createShaderModule({ code: shader }), entryPoint: 'main' },
      });
      this.#pipelines.set(shader, (compiled = { pipeline, layout }));
    }
    return compiled;
  }
}

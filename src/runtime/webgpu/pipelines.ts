import type { GpuMemory } from './buffers.js';

const COMPUTE_STAGE = 4;
const MAX_BIND_GROUPS = 4096;

export interface Dispatch {
  readonly shader: string;
  /** The result, then the inputs. */
  readonly memories: readonly GpuMemory[];
  readonly usesStatus: boolean;
  readonly paramsAt: number;
  readonly paramsBytes: number;
  readonly groups: number;
}

interface Compiled {
  readonly id: number;
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

/** Encodes dispatches. A loop over pooled buffers finds its pipelines and bind groups here, and makes no new ones. */
export class Pipelines {
  readonly #device: GPUDevice;
  readonly #params: GPUBuffer;
  readonly #status: GPUBuffer;
  readonly #maxGroups: number;
  readonly #compiled = new Map<string, Compiled>();
  readonly #bindGroups = new Map<string, GPUBindGroup>();

  constructor(device: GPUDevice, params: GPUBuffer, status: GPUBuffer) {
    this.#device = device;
    this.#params = params;
    this.#status = status;
    this.#maxGroups = device.limits.maxComputeWorkgroupsPerDimension;
  }

  encode(pass: GPUComputePassEncoder, dispatch: Dispatch): void {
    const compiled = this.#compile(dispatch);
    const rows = Math.ceil(dispatch.groups / this.#maxGroups);
    pass.setPipeline(compiled.pipeline);
    pass.setBindGroup(0, this.#bind(compiled, dispatch), [dispatch.paramsAt]);
    pass.dispatchWorkgroups(Math.ceil(dispatch.groups / rows), rows);
  }

  /** After a failure, any of them may be invalid. */
  forget(): void {
    this.#compiled.clear();
    this.#bindGroups.clear();
  }

  #compile({ shader, memories, usesStatus }: Dispatch): Compiled {
    const known = this.#compiled.get(shader);
    if (known) return known;
    const device = this.#device;
    const buffers: GPUBufferBindingLayout[] = [
      { type: 'uniform', hasDynamicOffset: true },
      ...memories.map((_, at) => ({ type: at === 0 ? 'storage' : 'read-only-storage' }) as const),
      ...(usesStatus ? [{ type: 'storage' } as const] : []),
    ];
    const layout = device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility: COMPUTE_STAGE, buffer })),
    });
    const pipeline = device.createComputePipeline({
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code: shader }), entryPoint: 'main' },
    });
    const compiled = { id: this.#compiled.size, pipeline, layout };
    this.#compiled.set(shader, compiled);
    return compiled;
  }

  #bind({ id, layout }: Compiled, { memories, usesStatus, paramsBytes }: Dispatch): GPUBindGroup {
    const key = `${id} ${memories.map(({ allocation, bytes }) => `${allocation.id}:${bytes}`).join(' ')}`;
    const known = this.#bindGroups.get(key);
    if (known) return known;
    // A binding ends where its tensor does, not where the pooled buffer does.
    const resources = [
      { buffer: this.#params, size: paramsBytes },
      ...memories.map(({ allocation, bytes }) => ({ buffer: allocation.buffer, size: bytes })),
      ...(usesStatus ? [{ buffer: this.#status }] : []),
    ];
    const group = this.#device.createBindGroup({
      layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
    if (this.#bindGroups.size === MAX_BIND_GROUPS) this.#bindGroups.clear();
    this.#bindGroups.set(key, group);
    return group;
  }
}

import type { Device } from '../types.js';
import { WebGpuBackend } from './backend.js';
import { openDevice } from './connect.js';

export interface WebGpuDevice extends Device {
  /** Frees all of the device's memory. Its tensors cannot be used afterwards. */
  destroy(): void;
}

/**
 * Opens a new WebGPU device, with the largest buffers that its adapter allows.
 * @param gpu A `GPU` object. The default is `navigator.gpu` or, in Node, one from the `webgpu` package.
 */
export async function webgpu(gpu?: { requestAdapter(): Promise<unknown> }): Promise<WebGpuDevice> {
  return new WebGpuBackend(await openDevice(gpu as GPU | undefined));
}

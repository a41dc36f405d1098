import type { Device } from '../types.js';

export interface WebGpuDevice extends Device {
  destroy(): void;
}

export function webgpu(gpu?: object): Promise<WebGpuDevice> {
  return Promise.reject(new Error(`webgpu: no WebGPU device is built yet${gpu ? ' for this GPU' : ''}`));
}

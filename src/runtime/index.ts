export { assertShape, debugAssertShape, type Shaped, type ShapePattern } from './assert-shape.js';
export { cpu } from './cpu/index.js';
export { keep, scope } from './handle.js';
export * from './layers.js';
export { loadSafetensors } from './safetensors/index.js';
export { ShapeError } from './shape-error.js';
export { type AnyTensor, Tensor } from './tensor.js';
export type { Device, DType, TensorOptions } from './types.js';
export { webgpu, type WebGpuDevice } from './webgpu/index.js';

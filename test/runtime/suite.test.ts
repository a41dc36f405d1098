import { describe, it } from 'vitest';
import { cpu, webgpu } from '../../src/runtime/index.js';
import { findGpu } from './devices.js';
import { SUITE } from './suite/index.js';

const gpu = await findGpu();

describe.for([
  ['cpu', cpu],
  ['webgpu under Dawn', gpu && (await webgpu(gpu))],
])('%s', ([, device]) => {
  for (const [name, check] of Object.entries(SUITE)) it.skipIf(!device)(name, () => check(device));
});

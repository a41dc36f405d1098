import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';

const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';

/** Dawn's `GPU`, on a driver of the system if there is one, and otherwise on Chromium's software driver. */
export async function dawn() {
  process.env.XDG_RUNTIME_DIR ??= tmpdir();
  if (existsSync(SWIFTSHADER)) process.env.VK_ADD_DRIVER_FILES ??= SWIFTSHADER;
  const { create, globals } = await import('webgpu');
  // Dawn aborts the process if this object is collected while it is in use.
  globalThis.dawnGpu ??= create([]);
  return { gpu: globalThis.dawnGpu, globals };
}

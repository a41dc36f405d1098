const BROWSER_ADVICE = 'Use a browser with WebGPU enabled, on https or localhost.';
const DRIVER_ADVICE =
  'Install a GPU driver (Vulkan on Linux). For a software adapter on Debian, run `apt-get install chromium libvulkan1` ' +
  'and set VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json.';

/** Dawn aborts the process if a `GPU` object is collected while one of its devices is in use. */
const keptAlive = new Set<GPU>();
let dawn: GPU | undefined;

function inNode(): boolean {
  return globalThis.process?.versions?.node !== undefined;
}

/** The name is a parameter so that no bundler follows the import into a native module. */
function importAtRunTime(name: string): Promise<unknown> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

async function defaultGpu(): Promise<GPU> {
  if (globalThis.navigator?.gpu) return navigator.gpu;
  if (!inNode()) throw new Error(`webgpu: navigator.gpu is missing. ${BROWSER_ADVICE}`);
  const { create } = (await importAtRunTime('webgpu').catch((cause: Error) => {
    throw new Error(`webgpu: Node needs the webgpu package; run \`npm install webgpu\`. (${cause.message})`, { cause });
  })) as { create(flags: string[]): GPU };
  return (dawn ??= create([]));
}

export async function openDevice(given: GPU | undefined): Promise<GPUDevice> {
  const gpu = given ?? (await defaultGpu());
  if (typeof gpu.requestAdapter !== 'function')
    throw new TypeError('webgpu: needs a GPU object, such as navigator.gpu');
  keptAlive.add(gpu);
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error(`webgpu: found no adapter. ${inNode() ? DRIVER_ADVICE : BROWSER_ADVICE}`);
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  return adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
}

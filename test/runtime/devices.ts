import { dawn } from './dawn.js';

const HOW_TO_ENABLE =
  'On Debian, `apt-get install chromium libvulkan1` gives the WebGPU tests a browser and a software adapter. ' +
  'Elsewhere, install a GPU driver, and put chromium on the PATH or name it in CHROMIUM.';

/** Says why tests are skipped. With REQUIRE_WEBGPU=1 it fails them instead. */
export function reportMissing(what) {
  const message = `WebGPU tests skipped: ${what}. ${HOW_TO_ENABLE}`;
  if (process.env.REQUIRE_WEBGPU === '1') throw new Error(message);
  process.stderr.write(`${message}\n`);
}

/** Dawn's `GPU`, or undefined where it has no adapter. */
export async function findGpu() {
  const { gpu } = await dawn().catch((error) => ({ gpu: reportMissing(`Dawn does not load (${error.message})`) }));
  if (!gpu) return undefined;
  return (await gpu.requestAdapter()) ? gpu : reportMissing('Dawn found no adapter');
}

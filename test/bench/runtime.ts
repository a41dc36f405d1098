// npm run bench:runtime [-- --device cpu|webgpu] [--only REGEXP] [--rounds N]
// Inputs are resident, and a time includes reading the result back. The libraries take turns; each one's best round counts.
import { parseArgs } from 'node:util';
import { cpu, Tensor, webgpu } from '../../src/runtime/index.js';
import { dawn } from '../runtime/dawn.js';
import { jaxJs, ours, tfjs, WORKLOADS } from './runtime-libraries.js';

const { values: flags } = parseArgs({
  options: { device: { type: 'string' }, only: { type: 'string', default: '' }, rounds: { type: 'string' } },
});

function requireAgreement(what, actual, expected) {
  const scale = expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const agrees =
    actual.length === expected.length && expected.every((value, at) => Math.abs(actual[at] - value) <= 1e-3 * scale);
  if (!agrees) throw new Error(`${what} gives other values than this runtime.`);
}

async function compare(title, libraries, rounds) {
  const table = {};
  for (const [name, [op, ...shapes]] of Object.entries(WORKLOADS)) {
    if (!new RegExp(flags.only).test(name)) continue;
    const data = await Promise.all(shapes.map((shape, seed) => Tensor.randn(shape, { seed }).mul(0.2).toVec()));
    const inputs = libraries.map(({ load }) => shapes.map((shape, at) => load(data[at], shape)));
    const best = libraries.map(() => Infinity);
    let expected;
    // Round 0 compiles kernels and checks the results.
    for (let round = 0; round <= Number(flags.rounds ?? rounds); round++) {
      for (const [at, library] of libraries.entries()) {
        const start = performance.now();
        const values = await library.run(op, inputs[at]);
        if (round > 0) best[at] = Math.min(best[at], performance.now() - start);
        else requireAgreement(`${name} in ${library.name}`, values, (expected ??= values));
      }
    }
    for (const input of inputs.flat()) input.dispose();
    const cell = (ms, at) => `${ms.toFixed(2)} ms${at > 0 ? ` (${(ms / best[0]).toFixed(2)}x)` : ''}`;
    table[name] = Object.fromEntries(libraries.map((library, at) => [library.name, cell(best[at], at)]));
  }
  console.log(`${title}. Above 1x, this runtime is faster.`);
  console.table(table);
}

if (flags.device !== 'webgpu') {
  await import('@tensorflow/tfjs-backend-wasm');
  await compare('CPU, WebAssembly SIMD on one thread', [ours(cpu), await tfjs('wasm'), await jaxJs('wasm')], 25);
}

if (flags.device !== 'cpu') {
  const { gpu, globals } = await dawn();
  const device = await webgpu(gpu);
  // The other two libraries look for a browser's globals.
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: 'node' }, configurable: true });
  await import('@tensorflow/tfjs-backend-webgpu');
  const { info } = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  const caveat = info.isFallbackAdapter ? ', a software adapter: these figures say nothing about real GPUs' : '';
  const libraries = [ours(device), await tfjs('webgpu'), await jaxJs('webgpu')];
  await compare(`WebGPU on ${info.device || info.description}${caveat}`, libraries, info.isFallbackAdapter ? 3 : 25);
}

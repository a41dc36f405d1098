// npm run bench:runtime [-- --device cpu|webgpu] [--only REGEXP] [--against tfjs|jax] [--rounds N] [--cpu-time]
// Inputs are resident, and a time includes reading the result back. The libraries take turns; each one's best round counts.
// --cpu-time counts the time of this process's threads, which a busy machine disturbs less than the clock.
import { parseArgs } from 'node:util';
import { cpu, Tensor, webgpu } from 'eslint-plugin-tensor/runtime';
import { dawn } from '../runtime/dawn.js';
import { jaxJs, ours, tfjs, WORKLOADS } from './runtime-libraries.js';
import { MODELS } from './runtime-models.js';

const { values: flags } = parseArgs({
  options: {
    device: { type: 'string' },
    only: { type: 'string', default: '' },
    against: { type: 'string' },
    rounds: { type: 'string' },
    'cpu-time': { type: 'boolean' },
  },
});

function requireAgreement(what, actual, expected) {
  const scale = expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const agrees =
    actual.length === expected.length && expected.every((value, at) => Math.abs(actual[at] - value) <= 1e-3 * scale);
  if (!agrees) throw new Error(`${what} gives other values than this runtime.`);
}

function now() {
  if (!flags['cpu-time']) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Gives each library's way to run one op, as `MODELS` does for a model. */
async function single([op, ...shapes]) {
  const data = await Promise.all(shapes.map((shape, seed) => Tensor.randn(shape, { seed }).mul(0.2).toVec()));
  const prepare = ({ load, run }) => {
    const inputs = shapes.map((shape, at) => load(data[at], shape));
    return { run: () => run(op, inputs) };
  };
  return { ours: prepare, tfjs: prepare, jax: prepare };
}

const ALL = [...Object.entries(WORKLOADS).map(([name, row]) => [name, () => single(row)]), ...Object.entries(MODELS)];

async function compare(title, [own, ...others], rounds) {
  const libraries = [own, ...others.filter(({ id }) => id === (flags.against ?? id))];
  const table = {};
  for (const [name, create] of ALL.filter(([name]) => new RegExp(flags.only).test(name))) {
    const { tokens, ...sides } = await create();
    const prepared = libraries.map((library) => sides[library.id](library));
    const best = libraries.map(() => Infinity);
    let expected;
    // Round 0 compiles kernels and checks the results.
    for (let round = 0; round <= Number(flags.rounds ?? rounds); round++) {
      for (const [at, { run, reorder = (values) => values }] of prepared.entries()) {
        const start = now();
        const values = await run();
        if (round > 0) best[at] = Math.min(best[at], now() - start);
        else requireAgreement(`${name} in ${libraries[at].name}`, await reorder(values), (expected ??= values));
      }
    }
    const figure = (ms) => (tokens ? `${((1000 * tokens) / ms).toFixed(1)} tokens/s` : `${ms.toFixed(2)} ms`);
    const cell = (ms, at) => `${figure(ms)}${at > 0 ? ` (${(ms / best[0]).toFixed(2)}x)` : ''}`;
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

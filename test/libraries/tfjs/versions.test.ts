// On another version or backend, the models may miss a refusal. They must never claim what its real run contradicts.
import { createRequire } from 'node:module';
import * as newest from '@tensorflow/tfjs';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, it, vi } from 'vitest';
import { expectAgreement, type Subject } from '../../support/oracle.js';
import { creationCases } from './cases/creation.js';
import { elementwiseCases } from './cases/elementwise.js';
import { indexingCases } from './cases/indexing.js';
import { layoutCases } from './cases/layout.js';
import { numericCases } from './cases/numeric.js';
import { visionCases } from './cases/vision.js';
import { drawing, subject as onCpu } from './dice.js';
import { layers, plain, shapeNear, zeros } from './layers/generators.js';

const require = createRequire(import.meta.url);

/** Each copy registers its engine under the same global names, and would take over the one that it finds there. */
function loadOlder(alias: string) {
  const { _tfengine, _tfGlobals } = globalThis;
  Object.assign(globalThis, { _tfengine: undefined, _tfGlobals: undefined });
  const tf = require(alias);
  Object.assign(globalThis, { _tfengine, _tfGlobals });
  tf.enableProdMode();
  return { tf, imports: `import * as tf from 'npm:@tensorflow/tfjs@${tf.version.tfjs}';` };
}

async function loadWasm() {
  await import('@tensorflow/tfjs-backend-wasm');
  await newest.setBackend('wasm');
  return { tf: newest, imports: `${onCpu.imports} import '@tensorflow/tfjs-backend-wasm';` };
}

const cases = [creationCases, elementwiseCases, layoutCases, indexingCases, visionCases, numericCases];
const anyOp = fc.oneof(
  ...cases.flatMap(Object.values).map(([build]) => (Array.isArray(build) ? fc.constantFrom(...build) : drawing(build))),
);

// A read that is not awaited would end after its copy of the library is gone.
const ops = anyOp.filter((code) => !/(?<!await .*)\.data\(\)/.test(code));

const appliedLayers = layers.chain(({ code, rank }) =>
  fc
    .tuple(shapeNear(rank), fc.constantFrom('float32', 'float32', 'int32'))
    .map(([shape, dtype]) => `[${plain(code)}.apply(${zeros(shape, dtype)})].flat().at(-1)`),
);

const pixels = "tf.ones([4, 4, 3], 'int32')";
const KNOWN_DIFFERENCES = [
  `tf.conv2d(${pixels}, tf.ones([3, 3, 3, 1]), 1, 'same')`,
  `tf.depthwiseConv2d(${pixels}, tf.ones([3, 3, 3, 1]), 1, 'same')`,
  ...['floor', 'sqrt', 'log', 'sigmoid', 'abs', 'exp', 'neg', 'expm1'].map((name) => `${pixels}.${name}()`),
  "tf.where(tf.tensor1d([true, false], 'bool'), tf.ones([2, 3]), tf.zeros([2, 3]))",
  'tf.concat([tf.tensor([]), tf.ones([2, 3])])',
  'tf.gather(tf.ones([3]), [5])',
  `tf.image.resizeNearestNeighbor(${pixels}, [2, 2]).sqrt()`,
  'tf.tensor1d([8, 18]).floorDiv(2).sqrt()',
];

beforeAll(() => void vi.spyOn(console, 'warn').mockImplementation(() => {}));
afterAll(() => newest.setBackend('cpu'));

describe.each([
  ['TensorFlow.js 1', () => loadOlder('tfjs-1')],
  ['TensorFlow.js 2', () => loadOlder('tfjs-2')],
  ['TensorFlow.js 3', () => loadOlder('tfjs-3')],
  ['WebAssembly', loadWasm],
])('%s', (name, load) => {
  let subject: Subject;
  beforeAll(async () => {
    const { tf, imports } = await load();
    const observe = (result) => {
      // An empty result is how a window that does not fit fails.
      if (result.size === 0) throw new Error('it is empty');
      return onCpu.observe(result);
    };
    subject = { ...onCpu, imports, scope: { tf }, observe };
  });
  // WebAssembly checks no bounds: ragged rows, or a slice past the end, give whatever lies in memory.
  const readsPastEnd = (code: string) => name === 'WebAssembly' && /slice(\dd)?\(|\[\[1\], \[2, 3\]\]/.test(code);
  const lenient = { partial: true, mayMiss: /^/, skip: readsPastEnd };

  it('has its known differences', () => expectAgreement(subject, KNOWN_DIFFERENCES, lenient));
  it('contradicts no op', () => expectAgreement(subject, ops, { ...lenient, runs: 150 }));
  it('contradicts no layer', () => expectAgreement(subject, appliedLayers, { ...lenient, runs: 30 }));
});

// Generated model files, each called in right and wrong ways, in the real library and in the analysis.
import fs from 'node:fs';
import path from 'node:path';
import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import * as ortNode from 'onnxruntime-node';
import * as ortWeb from 'onnxruntime-web';
import { afterAll, beforeAll, describe, it, vi } from 'vitest';
import { newFolder } from '../../support/folders.js';
import { graphModel, onnxModel, type PortSpec } from '../../support/model-files.js';
import { expectAgreement, size, sizes, type Subject } from '../../support/oracle.js';
import { layers, mergeLayers, plain, variantOf, zeros } from '../tfjs/layers/generators.js';

const folder = newFolder();
const models: Record<string, string> = {};

beforeAll(async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  await tf.setBackend('cpu');
});
afterAll(() => fs.rmSync(folder, { recursive: true }));

/** Gives the URL of a new file. */
function serve(content: Buffer | string) {
  const url = `/model-${Object.keys(models).length}`;
  fs.writeFileSync((models[url] = path.join(folder, url)), content);
  return url;
}

const pick = <T>(...values: T[]) => fc.noBias(fc.constantFrom(...values));
const rarely = <T>(usual: T, ...others: T[]) => pick(...Array<T>(5 * others.length).fill(usual), ...others);
const shapes = fc.noBias(fc.array(pick(1, 2, 3), { maxLength: 3 }));
const shared = {
  source: { settings: { models } },
  isError: ({ kind }) => !['model-output', 'silent', 'dim-confusion'].includes(kind),
};

/** An input as a file declares it, and a tensor that mostly fits it. */
function inputs(dtypes: string[], free: (string | null)[]) {
  const one = (name: string) =>
    fc.tuple(shapes, pick(...dtypes)).chain(([shape, dtype]) =>
      fc.record({
        port: fc.record({
          name: fc.constant(name),
          dtype: fc.constant(dtype),
          shape: fc
            .tuple(rarely(true, false), ...shape.map((value) => rarely<number | string | null>(value, ...free)))
            .map(([hasShape, ...declared]) => (hasShape ? declared : undefined)),
        }),
        shape: fc.oneof(
          { arbitrary: fc.constant(shape), weight: 3 },
          shape.length > 0 ? variantOf(shape) : shapes,
          shapes,
        ),
        dtype: rarely(dtype, ...dtypes.slice(0, 2)),
      }),
    );
  return pick(1, 2).chain((count) => fc.tuple(...['a', 'b'].slice(0, count).map(one)));
}

const outputsFor = (ports: PortSpec[]) => ports.map((port) => ({ ...port, name: `${port.name}_out` }));

describe.each([
  ['onnxruntime-web', ortWeb],
  ['onnxruntime-node', ortNode],
])('%s', (name, ort) => {
  const ARRAYS = { float32: 'Float32Array', int64: 'BigInt64Array', int32: 'Int32Array', uint8: 'Uint8Array' };
  const create = (url: string) =>
    ort.InferenceSession.create(fs.readFileSync(models[url]), { logSeverityLevel: 4, intraOpNumThreads: 1 });
  const subject: Subject = {
    ...shared,
    imports: `import * as ort from '${name}';`,
    scope: { ort: { Tensor: ort.Tensor, InferenceSession: { create } } },
    tensorType: 'ort.Tensor',
    observe: ({ dims, type }) => ({ shape: dims, dtype: type }),
  };
  const tensor = ({ shape, dtype }) =>
    `new ort.Tensor('${dtype}', new ${ARRAYS[dtype]}(${size(shape.reduce((a, b) => a * b, 1))}), ${sizes(shape)})`;

  it('agrees on feeds, fetches and outputs', () => {
    ortWeb.env.wasm.numThreads = 1;
    const slips = rarely('', 'misnamed', 'missing', 'extra', 'weight', 'list', 'data');
    const fetches = rarely('', ", ['a_out']", ", ['a_out', 'other']", ', []', ', { a_out: null }', ', { tag: "t" }');
    const calls = fc.tuple(inputs(Object.keys(ARRAYS), [null]), slips, fetches, rarely('a_out', 'output'));
    const programs = calls.map(([given, slip, fetched, read]) => {
      const ports = given.map(({ port }) => port);
      const url = serve(onnxModel({ inputs: ports, outputs: outputsFor(ports), weights: ['w'] }));
      const feeds = given.map((one) => `${one.port.name}: ${tensor(one)}`);
      if (slip === 'misnamed') feeds[0] = `x${feeds[0]}`;
      if (slip === 'missing') feeds.pop();
      if (slip === 'data') feeds[0] = 'a: new Float32Array(1)';
      if (slip === 'extra' || slip === 'weight') feeds.push(`${slip[0]}: ${tensor({ shape: [2], dtype: 'float32' })}`);
      const argument = slip === 'list' ? `[${given.map(tensor).join(', ')}]` : `{ ${feeds.join(', ')} }`;
      return `(await (await ort.InferenceSession.create('${url}')).run(${argument}${fetched})).${read}`;
    });
    return expectAgreement(subject, programs, { runs: 150, partial: true });
  });
});

const fromDisk = (url: string) =>
  tf.io.http(url, { fetchFunc: async () => new Response(fs.readFileSync(models[url])) });
const tfjs: Subject = {
  ...shared,
  imports: "import * as tf from '@tensorflow/tfjs';",
  scope: {
    tf: {
      zeros: tf.zeros,
      loadGraphModel: (url: string) => tf.loadGraphModel(fromDisk(url)),
      loadLayersModel: (url: string) => tf.loadLayersModel(fromDisk(url)),
    },
  },
  tensorType: 'tf.Tensor',
  observe: (result) => result,
};

it('agrees with graph models', () => {
  const calls = fc.record({
    given: inputs(['float32', 'int32'], [null]),
    hasSignature: fc.boolean(),
    method: pick('predict', 'execute', 'executeAsync'),
    container: pick('list', 'list', 'reversed', 'first', 'nodes', 'keys', 'tensor names', 'key with index', 'data'),
    names: rarely('', ", 'a_out'", ", ['a_out:0']", ", 'a_out_key'", ", 'other'"),
  });
  const programs = calls.map(({ given, hasSignature, method, container, names }) => {
    const ports = given.map(({ port }) => port);
    const url = serve(graphModel({ inputs: ports, outputs: outputsFor(ports), hasSignature }));
    const tensors = given.map(({ shape, dtype }) => zeros(shape, dtype));
    const record = (end: string) => `{ ${ports.map(({ name }, at) => `'${name}${end}': ${tensors[at]}`).join(', ')} }`;
    const argument = {
      list: `[${tensors.join(', ')}]`,
      reversed: `[${tensors.toReversed().join(', ')}]`,
      first: tensors[0],
      nodes: record(''),
      keys: record('_key'),
      'tensor names': record(':0'),
      'key with index': record('_key:0'),
      data: '[[1, 2]]',
    }[container];
    return `[await (await tf.loadGraphModel('${url}')).${method}(${argument}${names})].flat().at(-1)`;
  });
  return expectAgreement(tfjs, programs, { runs: 300, partial: true });
});

it('agrees on the ops that only executeAsync can run', () => {
  const ports = { inputs: [{ name: 'a', dtype: 'bool', shape: [2] }], outputs: [{ name: 'at', op: 'Where' }] };
  const url = serve(graphModel(ports));
  const methods = ['predict', 'execute', 'predictAsync', 'executeAsync'];
  const programs = methods.map(
    (method) => `await (await tf.loadGraphModel('${url}')).${method}(tf.zeros([2], 'bool'))`,
  );
  return expectAgreement(tfjs, programs, { partial: true });
});

describe('agrees with layers models that the library saved', () => {
  /** Undefined if the layers do not fit together. */
  function saved(code: string) {
    try {
      const model = new Function('tf', `return ${code.replace(/[⟨⟩]/g, '')}`)(tf) as tf.LayersModel;
      if (model.outputs.some(({ shape }) => shape.some((axis) => axis !== null && !(axis > 0)))) return undefined;
      return serve(JSON.stringify({ modelTopology: model.toJSON(null, false) }));
    } catch {
      return undefined;
    }
  }
  const exampleOf = (rank: number) => fc.noBias(fc.array(pick(3, 4, 5), { minLength: rank - 1, maxLength: rank - 1 }));
  // What the library saves of some layers, it cannot load again. That is no fault of the caller's.
  const options = {
    runs: 200,
    partial: true,
    skip: (_, error) => error !== undefined && !/^Error when checking/.test(error),
  };
  const predicting = (url: string, argument: string) =>
    `[(await tf.loadLayersModel('${url}')).predict(${argument})].flat().at(-1)`;

  it('in sequence', () => {
    const built = fc.tuple(layers, layers).chain(([first, second]) =>
      exampleOf(first.rank).map((example) => {
        const start = first.code.replace('§', `inputShape: [${example}], `);
        const url = [`${start}, ${plain(second.code)}`, start].reduce(
          (found, list) => found ?? saved(`tf.sequential({ layers: [${list}] })`),
          undefined,
        );
        return { url, example };
      }),
    );
    const programs = built
      .filter(({ url }) => url !== undefined)
      .chain(({ url, example }) => variantOf([2, ...example]).map((shape) => predicting(url, zeros(shape))));
    return expectAgreement(tfjs, programs, options);
  });

  it('with two inputs, a shared model within, and a merge', () => {
    const built = fc.tuple(layers, mergeLayers).chain(([inner, merge]) =>
      exampleOf(inner.rank).map((example) => ({
        example,
        url: saved(`(() => {
          const [a, b, c] = [0, 1, 2].map(() => tf.input({ shape: [${example}] }));
          const tower = tf.model({ inputs: c, outputs: ${plain(inner.code)}.apply(c) });
          return tf.model({ inputs: [a, b], outputs: ${plain(merge.code)}.apply([tower.apply(a), tower.apply(b)]) });
        })()`),
      })),
    );
    const programs = built
      .filter(({ url }) => url !== undefined)
      .chain(({ url, example }) =>
        variantOf([2, ...example]).map((shape) => predicting(url, `[${zeros([2, ...example])}, ${zeros(shape)}]`)),
      );
    return expectAgreement(tfjs, programs, { ...options, runs: 80 });
  });
});

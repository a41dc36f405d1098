import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pagedBytes, Unreadable } from '../../src/assets/bytes.js';
import { readSignature } from '../../src/assets/formats/index.js';
import { entryOf, parseEntries, printEntries, readEntry } from '../../src/assets/recorded.js';
import {
  classifier,
  denseModel,
  graphModel,
  lfsPointer,
  onnxModel,
  onnxValueInfo,
  port,
  protobuf,
  safetensors,
  tfliteModel,
} from '../support/model-files.js';
import { signatureOf, toOrtFormat } from './support.js';

const FUZZ = { seed: Number(process.env.ORACLE_SEED ?? 1), numRuns: 400 * Number(process.env.ORACLE_SCALE ?? 1) };

const inputs = [port('ids', ['batch', null, 3], 'int64'), port('größe', [], 'float32')];
const outputs = [port('out', ['batch', null, 3], 'int64')];
const plain = { inputs: [port('x', [null, 4])], outputs: [port('y', [null, 4])] };

describe('a reader gives the inputs and outputs of', () => {
  it('ONNX, without the weights that are listed as inputs, and without their external file', () => {
    const model = onnxModel({ inputs: [...inputs, port('any')], outputs, weights: ['bias', 'absent.data'] });
    expect(signatureOf(model)).toEqual({ format: 'onnx', inputs: [...inputs, port('any')], outputs });
  });

  it("ONNX Runtime's own format", async () => {
    const model = await toOrtFormat(onnxModel({ inputs, outputs, weights: ['bias'] }));
    expect(model.toString('latin1', 4, 8)).toBe('ORTM');
    expect(signatureOf(model)).toEqual({ format: 'onnx', inputs, outputs });
  });

  it('TensorFlow Lite, with its free sizes', () => {
    const spec = { inputs: [port('image', [null, 8, 8, 3], 'uint8')], outputs: [port('scores', [null, 2])] };
    expect(signatureOf(tfliteModel(spec))).toEqual({ format: 'tflite', ...spec });
  });

  it('safetensors', () => {
    expect(signatureOf(safetensors({ w: [2, 3], b: [3] })).outputs).toEqual([
      port('w', [2, 3], 'F32'),
      port('b', [3], 'F32'),
    ]);
  });

  it('JSON with a byte order mark and CRLF', () => {
    const saved = `\uFEFF${JSON.stringify(JSON.parse(denseModel([4], 2)), undefined, '\t').replaceAll('\n', '\r\n')}`;
    expect(signatureOf(saved)).toEqual(signatureOf(denseModel([4], 2)));
  });
});

it('passes over weights', () => {
  const weight = protobuf([
    [8, 'w'],
    [9, Buffer.alloc(2 ** 22)],
  ]);
  const graph = protobuf([
    [5, weight],
    [11, onnxValueInfo(plain.inputs[0])],
    [12, onnxValueInfo(plain.outputs[0])],
  ]);
  const file = protobuf([
    [1, 8],
    [7, graph],
  ]);
  const pages = new Set<number>();
  const pageAt = (index: number) => (pages.add(index), file.subarray(1024 * index, 1024 * (index + 1)));
  expect(readSignature(pagedBytes(file.length, 1024, pageAt))).toMatchObject(plain);
  expect(pages.size).toBeLessThanOrEqual(3);
});

const nestedModels = (depth: number) =>
  `{"modelTopology":${'{"class_name":"Sequential","config":{"layers":['.repeat(depth)}${']}}'.repeat(depth)}}`;

it.each([
  ['', 'is empty'],
  ['<!doctype html><title>Not found</title>', 'is not a model in a known format'],
  [Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), 'is not a model in a known format'],
  ['{"labels": []}', 'is JSON, but not a TensorFlow.js model'],
  [lfsPointer(1234), 'is a Git LFS pointer'],
  [`{"modelTopology":${'['.repeat(200_000)}${']'.repeat(200_000)}}`, 'is cut short or damaged'],
  [nestedModels(5000), 'more than 16 models within one another'],
  [denseModel([4], ...Array(2001).fill(1)), 'more than 2,000 layers'],
  [classifier(Array(33).fill(1)), 'more than 32 axes'],
  [onnxModel({ inputs: [port('x'.repeat(5000))], outputs }), 'more than 4,096 bytes in a name'],
  [Buffer.alloc(2_100_000, 8), 'more than 1,000,000 fields'],
  [`{${' '.repeat(2 ** 25)}}`, 'more than 32 MB of JSON'],
])('refuses odd file %#', (content, reason) => {
  expect(() => signatureOf(content)).toThrow(Unreadable);
  expect(() => signatureOf(content)).toThrow(reason);
});

/** Undefined if the reader refuses it in its own words. Any other throw fails the test. */
function tryReading<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

const SAMPLES: Record<string, () => Buffer | Promise<Buffer>> = {
  onnx: () => onnxModel({ inputs, outputs, weights: ['bias'] }),
  ort: () => toOrtFormat(onnxModel({ inputs, outputs, weights: ['bias'] })),
  tflite: () => tfliteModel(plain),
  safetensors: () => safetensors({ w: [2, 3] }),
  graph: () => Buffer.from(graphModel(plain)),
  layers: () => Buffer.from(denseModel([4], 3, 2)),
};

describe.each(Object.keys(SAMPLES))('a damaged %s file', (format) => {
  it('gives no other signature, wherever it is cut', async () => {
    const whole = await SAMPLES[format]();
    const signature = signatureOf(whole);
    for (let length = 0; length < whole.length; length++)
      expect(tryReading(() => signatureOf(whole.subarray(0, length))) ?? signature).toEqual(signature);
  });

  it('is read or refused, whichever bytes are changed', async () => {
    const whole = await SAMPLES[format]();
    const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0x80, 0xff));
    const changes = fc.array(fc.tuple(fc.noBias(fc.nat(whole.length - 1)), byte), { minLength: 1, maxLength: 6 });
    const property = fc.property(changes, (list) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of list) bytes[at] = value;
      tryReading(() => signatureOf(bytes));
    });
    fc.assert(property, FUZZ);
  });
});

/** JSON with one of its parts replaced by anything. */
function mutantsOf(text: string) {
  let count = 0;
  JSON.parse(text, (_, value) => (count++, value));
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(undefined, -1, 1e300, '__proto__', [[]], {}));
  return fc.tuple(fc.noBias(fc.nat(count - 2)), odd).map(([target, replacement]) => {
    let index = 0;
    return JSON.stringify(JSON.parse(text, (_, value) => (index++ === target ? replacement : value)));
  });
}

it.each([graphModel(plain), denseModel([4], 3, 2)])(
  'records whatever it reads of JSON of the wrong form %#',
  (text) => {
    const property = fc.property(mutantsOf(text), (mutant) => {
      const signature = tryReading(() => signatureOf(mutant));
      if (!signature) return;
      const entries = parseEntries(printEntries(new Map([['model', entryOf(signature)]])));
      expect(readEntry(entries.get('model'))).toEqual({ ...signature, nodes: undefined });
    });
    fc.assert(property, FUZZ);
  },
);

it('reads or refuses a recorded entry of the wrong form', () => {
  const entry = JSON.stringify(entryOf(signatureOf(denseModel([4], 3, 2))));
  const property = fc.property(mutantsOf(entry), (mutant) => void tryReading(() => readEntry(JSON.parse(mutant))));
  fc.assert(property, FUZZ);
});

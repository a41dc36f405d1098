// Users commit tensor-signatures.json, so the fixture of a released version is never edited, and must always open.
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { parseEntries, printEntries } from '../../src/assets/recorded.js';
import { lfsPointer } from '../support/model-files.js';
import { expectBeside } from './support.js';

const VERSION_1 = fs.readFileSync(new URL('../../fixtures/signatures/version-1.json', import.meta.url), 'utf8');

const PROGRAM = `import { safetensors } from '@jax-js/loaders';
import * as tf from '@tensorflow/tfjs';
import { loadTFLiteModel } from '@tensorflow/tfjs-tflite';
import * as ort from 'onnxruntime-web';
const SERVER = 'https://models.example';
export async function encode() {
  const encoder = await ort.InferenceSession.create(SERVER + '/encoder.onnx?token=secret');
  const { hidden } = await encoder.run({ input_ids: new ort.Tensor('int64', new BigInt64Array(5), [1, 5]) });
  hidden; // shape: [1, 5, 384] float32
  await encoder.run({ input_ids: new ort.Tensor('int32', new Int32Array(5), [1, 5]) }); // error: model needs int64
}
export async function detect() {
  const detector = await tf.loadGraphModel(SERVER + '/detector/model.json');
  const image = tf.zeros([1, 9, 9, 3], 'int32');
  (await detector.predictAsync({ image })).boxes; // shape: [1, 100, 4]
  detector.predict(image); // error: model NonMaxSuppressionV5
}
export async function compare() {
  const pair = await tf.loadLayersModel(SERVER + '/pair/model.json');
  pair.predict([tf.zeros([7, 4]), tf.zeros([7, 2])]); // shape: [7, 3]
  await pair.fit([tf.zeros([7, 4]), tf.zeros([7, 2])], tf.zeros([7, 3])); // error: model needs a compiled model
}
export const modern = () => tf.loadLayersModel(SERVER + '/keras3/model.json'); // error: model Keras 3
export async function weights() {
  const { tensors } = safetensors.parse(await (await fetch(SERVER + '/weights.safetensors')).arrayBuffer());
  tf.zeros(tensors['head.weight'].shape); // shape: [10, 384]
}
export async function pose() {
  const model = await loadTFLiteModel('/pose.tflite');
  model.predict(tf.zeros([1, 192, 192, 3], 'int32')); // shape: [1, 17, 3]
  model.predict(tf.zeros([1, 256, 256, 3], 'int32')); // error: model images of 192 by 192
}`;

it.each([
  ['as it was written', VERSION_1],
  ['with a byte order mark and CRLF', `\uFEFF${VERSION_1.replace(/\r?\n/g, '\r\n')}`],
])('opens version 1 %s', (_, text) => {
  expectBeside({ 'tensor-signatures.json': text, 'public/pose.tflite': lfsPointer(4096) }, PROGRAM);
});

it('writes the entries that it has read as they were', () => {
  const entries = [...parseEntries(VERSION_1)];
  expect(printEntries(new Map(entries.toReversed()))).toBe(VERSION_1.replaceAll('\r', ''));
});

import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { sendRange, serve } from '../assets/server.js';
import { writeFiles } from '../support/folders.js';
import { classifier, denseModel, lfsPointer, onnxModel, port } from '../support/model-files.js';
import { project, run } from './support.js';

const RECORD = 'tensor-signatures.json';
const MISMATCH = ['app.js:3 tensor/no-model-mismatch'];

/** Feeds the classifier an image of 4 by 4, on line 3. */
const feeding = (url: string) => `import * as ort from 'onnxruntime-web';
const session = await ort.InferenceSession.create('${url}');
await session.run({ images: new ort.Tensor('float32', new Float32Array(48), [1, 3, 4, 4]) });
`;

const application = (files: Record<string, string | Buffer>) =>
  project({ 'package.json': '{}', ...files }, { bare: true });

it('lists each load, with its inputs and outputs or what to do', async () => {
  const { run } = application({
    'app.js': feeding('/net.onnx'),
    'more.js': `import * as tf from '@tensorflow/tfjs';
export const loadHead = () => tf.loadLayersModel('/head/model.json');
export const loadRemote = () => tf.loadGraphModel('https://models.example/model.json?key=secret');
export const loadAny = (url) => tf.loadGraphModel(url);`,
    'public/net.onnx': classifier(['batch', 3, null, 8]),
    'public/head/model.json': denseModel([4], 8, 2),
  });
  const { status, stdout } = await run('signatures');
  expect(status).toBe(0);
  expect(stdout).toMatchInlineSnapshot(`
    "app.js:2:23
      public/net.onnx (ONNX)
        input  images: [batch, 3, ?, 8] float32
        output scores: [1, 10] float32

    more.js:2:31
      public/head/model.json (layers model)
        input  dense_0_input: [?, 4] float32
        output dense_1: [?, 2]

    more.js:3:33
      The model https://models.example/model.json is remote. Run "tensor-lint signatures --write" to record its signature.

    more.js:4:33
      The model has a path that is not known. Name its file with --model or settings.tensor.models.
    "
  `);
  expect(JSON.parse((await run('signatures', '--json', 'app.js')).stdout)).toMatchObject([
    { line: 2, models: [{ name: 'public/net.onnx', format: 'onnx', outputs: [port('scores', [1, 10])] }] },
  ]);
});

it('counts the model calls that were checked, and notes each model that was not read', async () => {
  const { run } = application({
    'app.js': feeding('/net.onnx'),
    'cut.js': feeding('/cut.onnx'),
    'gone.js': feeding('/gone.onnx'),
    'public/net.onnx': classifier([1, 3, 4, 4]),
    'public/cut.onnx': classifier().subarray(0, 40),
  });
  const { status, stdout, stderr } = await run();
  expect(status).toBe(0);
  expect(stdout + stderr).toContain('1 of 3 model calls checked.');
  expect(stderr).toContain('cut.js:2: The model public/cut.onnx is cut short or damaged.');
  expect(stderr).toContain('gone.js:2: The model /gone.onnx was not found. Name its file with --model');
  const results = JSON.parse((await run('--format', 'json', 'app.js', 'gone.js')).stdout);
  expect(results.map(({ coverage }) => [coverage.modelCalls, coverage.checkedModelCalls])).toEqual([
    [1, 1],
    [1, 0],
  ]);
});

it('takes a file for a URL from --model', async () => {
  const url = 'https://models.example/net.onnx?v=2';
  const { findings } = application({ 'app.js': feeding(url), 'public/net.onnx': classifier() });
  expect(await findings()).toEqual([]);
  expect(await findings('--model', `${url}=public/net.onnx`)).toEqual(MISMATCH);
});

it("keeps a model's names on one line of CI output", async () => {
  const model = onnxModel({ inputs: [port('a\n::warning::b\u001b[2J', [1])], outputs: [port('y')] });
  const { run } = application({ 'app.js': feeding('/net.onnx'), 'public/net.onnx': model });
  for (const args of [['--format', 'github'], ['signatures'], []]) {
    const { stdout } = await run(...args);
    expect(stdout).toContain('::b');
    expect(stdout).not.toMatch(/^\s*::warning/m);
    expect(stdout).not.toContain('\u001b');
  }
});

describe('--write', () => {
  it('records a remote model without its secrets, and nothing else asks the server', async () => {
    const { host, requests } = await serve((request, response) => sendRange(request, response, classifier()));
    const { dir, findings, read, ...app } = application({
      'app.js': feeding(`http://ada:hunter2@${host}/net.onnx?token=hunter3`),
    });
    expect(await findings()).toEqual([]);
    await app.run('signatures');
    expect(requests).toHaveLength(0);

    const { status, stdout, stderr } = await run(['signatures', '--write'], { cwd: dir, terminal: { colors: false } });
    expect(status).toBe(0);
    expect(stderr).toContain('Reading 0.0 MB of');
    expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
      ['/net.onnx?token=hunter3', `Basic ${btoa('ada:hunter2')}`],
    ]);
    expect(Object.keys(JSON.parse(read(RECORD)).models)).toEqual([`http://${host}/net.onnx`]);
    expect(read(RECORD) + stdout + stderr).not.toMatch(/hunter|ada:/);
    expect(await findings()).toEqual(MISMATCH);
    expect(requests).toHaveLength(1);
  });

  it('keeps the old entry when a download fails, and names the URL', async () => {
    let isUp = true;
    const { host } = await serve((_, response) => (isUp ? response.end(classifier()) : response.writeHead(503).end()));
    const { run, read } = application({ 'app.js': feeding(`http://${host}/net.onnx`) });
    await run('signatures', '--write');
    const before = read(RECORD);
    isUp = false;
    const { status, stderr } = await run('signatures', '--write');
    expect(status).toBe(1);
    expect(stderr).toContain(`http://${host}/net.onnx gave the status 503. Its old entry is kept.`);
    expect(read(RECORD)).toBe(before);
  });

  it.each([
    ['.gitignore', '*.onnx\r\n'],
    ['.gitattributes', '*.onnx filter=lfs diff=lfs merge=lfs -text\n'],
  ])('records a file that %s names, for checkouts that lack it', async (name, text) => {
    const byHand = { format: 'onnx', inputs: [], outputs: [], note: 'written by hand' };
    const { dir, run, read, findings } = application({
      [name]: text,
      [RECORD]: JSON.stringify({ version: 1, models: { other: byHand } }),
      'app.js': feeding('/net.onnx'),
      'public/net.onnx': classifier(),
    });
    await run('signatures', '--write');
    expect(JSON.parse(read(RECORD)).models.other).toEqual(byHand);

    fs.rmSync(path.join(dir, 'public/net.onnx'));
    expect(await findings()).toEqual(MISMATCH);
    writeFiles(dir, { 'public/net.onnx': lfsPointer(classifier().length) });
    expect(await findings()).toEqual(MISMATCH);
    writeFiles(dir, { 'public/net.onnx': lfsPointer(1) });
    expect(await run()).toMatchObject({ status: 0, stderr: expect.stringContaining('has changed since it was') });
    writeFiles(dir, { 'public/net.onnx': classifier([1, 3, 4, 4]) });
    expect(await findings()).toEqual([]);
  });

  it.each([
    ['{ "version": 2, "models": {} }', 'needs a newer eslint-plugin-tensor'],
    ['<<<<<<< HEAD\n{}', 'is not valid JSON'],
  ])('does not write over %j', async (text, reason) => {
    const { run, read } = application({
      '.gitignore': '*.onnx',
      [RECORD]: text,
      'app.js': feeding('/net.onnx'),
      'public/net.onnx': classifier(),
    });
    expect(await run('signatures', '--write')).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(read(RECORD)).toBe(text);
  });
});

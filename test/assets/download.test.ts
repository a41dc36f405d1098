import type http from 'node:http';
import { expect, it } from 'vitest';
import { DOWNLOAD_LIMITS, downloadSignature } from '../../src/assets/download.js';
import { denseModel, onnxValueInfo, port, protobuf } from '../support/model-files.js';
import { sendRange, serve } from './server.js';

const MB = 2 ** 20;
const ports = { inputs: [port('x', [1, 4])], outputs: [port('y', [1, 2])] };
const weight = (name: string) =>
  protobuf([
    [8, name],
    [9, Buffer.alloc(2 * MB)],
  ]);
const graph = protobuf([
  [5, weight('first')],
  [5, weight('second')],
  [11, onnxValueInfo(ports.inputs[0])],
  [12, onnxValueInfo(ports.outputs[0])],
]);
const LARGE = protobuf([
  [1, 8],
  [7, graph],
]);

async function download(respond: http.RequestListener, limits = {}) {
  const { host } = await serve(respond);
  const progress: number[] = [];
  const url = `http://${host}/model`;
  const signature = await downloadSignature(url, (bytes) => progress.push(bytes), { ...DOWNLOAD_LIMITS, ...limits });
  return { signature, bytes: progress.at(-1) };
}

it('passes over the weights where the server gives ranges', async () => {
  const { signature, bytes } = await download((request, response) => sendRange(request, response, LARGE));
  expect(signature).toMatchObject(ports);
  expect(bytes).toBeLessThan(MB / 4);
});

it('reads the whole file where it does not', async () => {
  expect(await download((_, response) => response.end(LARGE))).toMatchObject({ signature: ports, bytes: LARGE.length });
});

it('reads JSON that takes many ranges, after a redirect', async () => {
  const file = Buffer.from(denseModel([4], 2).padEnd(3 * MB));
  const { signature } = await download((request, response) =>
    request.url === '/model'
      ? response.writeHead(302, { location: '/moved' }).end()
      : sendRange(request, response, file),
  );
  expect(signature.inputs[0].shape).toEqual([null, 4]);
});

const FAILURES: [string, http.RequestListener, object?][] = [
  ['gave the status 403', (_, response) => response.writeHead(403).end()],
  ['is not a model in a known format', (_, response) => response.end('<html>Sign in</html>')],
  ['is cut short or damaged', (_, response) => response.end(LARGE.subarray(0, MB))],
  ['could not be fetched', (request) => request.socket.destroy()],
  ['sent nothing for 0.05 s', () => {}, { idleSeconds: 0.05 }],
  ['took longer than 0.05 s', (_, response) => response.write('{'), { seconds: 0.05 }],
  ['needs more than 1 MB', (_, response) => response.end(LARGE), { bytes: MB }],
  ['needs more than 2 MB', (_, response) => response.write(LARGE), { bytes: 2 * MB }],
  ['gave another range', (_, response) => response.writeHead(206, { 'content-range': 'bytes 5-5/9' }).end('x')],
  [
    'changed while it was being read',
    (request, response) => sendRange(request, response.setHeader('etag', request.headers.range), LARGE),
  ],
];

it.each(FAILURES)('says that a model %s', async (reason, respond, limits = {}) => {
  await expect(download(respond, limits)).rejects.toThrow(reason);
});

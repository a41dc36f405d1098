import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

/** A server on loopback, for one test. */
export async function serve(respond: http.RequestListener) {
  const requests: http.IncomingMessage[] = [];
  const server = http.createServer((request, response) => (requests.push(request), respond(request, response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export function sendRange(request: http.IncomingMessage, response: http.ServerResponse, file: Buffer) {
  const [start, last] = request.headers.range.match(/\d+/g).map(Number);
  const part = file.subarray(start, last + 1);
  response.writeHead(206, { 'content-range': `bytes ${start}-${start + part.length - 1}/${file.length}` }).end(part);
}

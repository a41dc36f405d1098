import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bundle } from '../bundle.js';
import { reportMissing } from '../devices.js';
import { readWeights } from '../suite/files.js';
import { SUITE } from '../suite/index.js';

const ENTRY = `
  import { cpu, webgpu } from '../../src/runtime/index.js';
  import { SUITE } from './suite/index.js';
  const devices = { cpu };
  window.runCase = async (name, device) => SUITE[name](await (devices[device] ??= webgpu()));`;
const OFFLINE = [
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
const executablePath =
  process.env.CHROMIUM ?? onPath.find((file) => existsSync(file)) ?? reportMissing('found no chromium');

describe.skipIf(!executablePath)('in headless Chromium, from a bundle', () => {
  let server, browser, page;

  beforeAll(async () => {
    const { code } = await bundle(ENTRY, { keepNames: true });
    server = createServer(async ({ url }, response) => {
      const [, weights] = /^\/weights\/(\w+)\.safetensors$/.exec(url) ?? [];
      if (weights) return response.end(await readWeights(weights));
      response.setHeader('content-type', url === '/suite.js' ? 'text/javascript' : 'text/html');
      response.end(url === '/suite.js' ? code : '<script type="module" src="/suite.js"></script>');
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    browser = await chromium.launch({ executablePath, args: ['--enable-unsafe-webgpu', ...OFFLINE] });
    page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
  });

  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  const runCase = (name, device) => page.evaluate((args) => window.runCase(...args), [name, device]);

  it.for(Object.keys(SUITE))('webgpu %s', (name) => runCase(name, 'webgpu'));

  it.for(Object.keys(SUITE).filter((name) => /PyTorch|bounded/.test(name)))('cpu %s', (name) => runCase(name, 'cpu'));

  it('says what to do without WebGPU', async () => {
    await page.reload();
    await page.evaluate(() => delete Navigator.prototype.gpu);
    await expect(runCase('copies data in and out', 'webgpu')).rejects.toThrow('Use a browser with WebGPU enabled');
  });
});

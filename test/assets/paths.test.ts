import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { analyse } from '../../src/analysis/index.js';
import { openAssets } from '../../src/assets/index.js';
import { hosts } from '../../src/hosts/index.js';
import { libraries } from '../../src/libraries/index.js';
import { project } from '../cli/support.js';
import { analyseSource } from '../support/analyse.js';
import { temporaryFolder, writeFiles } from '../support/folders.js';
import { classifier, denseModel } from '../support/model-files.js';
import { VIRTUAL_DIR } from '../support/program.js';
import { beside, expectBeside } from './support.js';

const MODEL = classifier();
const WEB = "import * as ort from 'onnxruntime-web';\n";
const NODE = `import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as ort from 'onnxruntime-node';
`;

/** The files that the loads of a program were read from, or else why they were not. */
function loads(code: string, options) {
  return analyseSource(code, options)
    .models.uses()
    .flatMap((use) => (use.kind === 'load' ? use.candidates : []))
    .map(({ name, problem }) => problem ?? name);
}

const creating = (head: string, source: string) =>
  `${head}\nexport async function load(choice) { return ort.InferenceSession.create(${source}); }`;

describe('in a browser', () => {
  it.each([
    ["'/models/net.onnx'"],
    ["'./models/net.onnx?v=3#top'"],
    ["'models/n%65t.onnx'"],
    ['`${CONFIG.base}/${CONFIG.names[0]}.onnx`', "const CONFIG = { base: '/models', names: ['net'] };"],
    ["['', 'models', 'net.onnx'].join('/')"],
    ["process.env.PUBLIC_URL + '/models/net.onnx'"],
    ['`${import.meta.env.BASE_URL}models/net.onnx`'],
    ['`${window.location.origin}/models/net.onnx`'],
    ['`${location.protocol}//${location.host}/models/net.onnx`'],
    ["new URL('models/net.onnx', document.baseURI).toString()"],
    ["new URL('../public/models/net.onnx', import.meta.url).href"],
    ["chrome.runtime.getURL('models/net.onnx')"],
    ['`${base}/models/net.onnx`', "import { base } from '$app/paths';"],
    ['url', "import url from '../public/models/net.onnx?url';"],
    ["require('../public/models/net.onnx')"],
    ["await (await fetch('/models/net.onnx')).arrayBuffer()"],
    ["new Uint8Array(await fetch('/models/net.onnx').then((response) => response.arrayBuffer()))"],
    ["(await axios.get('/models/net.onnx', { responseType: 'arraybuffer' })).data", "import axios from 'axios';"],
    ['settings.model', "import settings from './settings.json';"],
  ])('finds %s', (source, head = '') => {
    const files = { 'public/models/net.onnx': MODEL, 'src/settings.json': '{ "model": "/models/net.onnx" }' };
    expect(loads(creating(WEB + head, source), beside(files))).toEqual(['public/models/net.onnx']);
  });

  it('finds a file in a package', () => {
    const code = creating(`${WEB}import url from '@nets/small/net.onnx?url';`, 'url');
    const file = 'node_modules/@nets/small/net.onnx';
    expect(loads(code, beside({ [file]: MODEL }))).toEqual([file]);
  });

  it("leaves out the base path that the site's config gives", () => {
    const files = { 'public/net.onnx': MODEL, 'vite.config.js': "export default { base: '/demo/' };" };
    expect(loads(creating(WEB, "'/demo/net.onnx'"), beside(files))).toEqual(['public/net.onnx']);
    expect(loads(creating(WEB, "'/other/net.onnx'"), beside(files))[0]).toContain('was not found');
  });

  it('goes from the page, not from the script', async () => {
    const { run } = project({
      'demo/index.html': '<script type="module" src="js/app.js"></script>',
      'demo/js/app.js': creating(WEB, "'./net.onnx'"),
      'demo/js/net.onnx': MODEL,
      'demo/net.onnx': MODEL,
      'package.json': '{}',
    });
    const [{ models }] = JSON.parse((await run('signatures', '--json')).stdout);
    expect(models.map(({ name }) => name)).toEqual(['demo/net.onnx']);
  });

  it.each([
    ["'https://models.example/net.onnx'", 'is remote'],
    ['`${choice}/net.onnx`', 'has a path that is not known'],
    ['`/${choice}.onnx`', 'has a path that is not known'],
    ["'/_next/static/net.onnx'", 'was not found'],
  ])('does not take %s for a local file of that name', (source, problem) => {
    expect(loads(creating(WEB, source), beside({ 'public/net.onnx': MODEL }))).toEqual([
      expect.stringContaining(problem),
    ]);
  });
});

describe('in Node', () => {
  it.each([
    "'./models/net.onnx'",
    "path.join(__dirname, '..', 'models', 'net.onnx')",
    "path.resolve('models', 'net.onnx')",
    "path.join(process.cwd(), 'models/net.onnx')",
    "path.resolve(path.dirname(fileURLToPath(import.meta.url)), '../models/net.onnx')",
    "fileURLToPath(new URL('../models/net.onnx', import.meta.url))",
    '`${import.meta.dirname}/../models/net.onnx`',
    "require.resolve('../models/net.onnx')",
    "fs.readFileSync('models/net.onnx')",
    "await require('util').promisify(fs.readFile)('models/net.onnx')",
    "(await fs.promises.readFile(new URL('../models/net.onnx', import.meta.url))).buffer",
  ])('finds %s', (source) => {
    expect(loads(creating(NODE, source), beside({ 'models/net.onnx': MODEL }))).toEqual(['models/net.onnx']);
  });

  it.each([
    "'file://./net/model.json'",
    '`file://${__dirname}/../net/model.json`',
    "tf.io.fileSystem('net/model.json')",
  ])('finds %s for tfjs-node', (source) => {
    const code = `import * as tf from '@tensorflow/tfjs-node';\nawait tf.loadGraphModel(${source});`;
    expect(loads(code, beside({ 'net/model.json': '{}' }))).toEqual(['is JSON, but not a TensorFlow.js model.']);
  });
});

describe('a program that saves a model', () => {
  const program = (main: string, first: string, second: string) => {
    const code = `import * as tf from '@tensorflow/tfjs-node';
const train = () => tf.sequential({ layers: [tf.layers.dense({ units: 2, inputShape: [5] })] }).save('file://net');
export async function restore() {
  const model = await tf.loadLayersModel('file://net/model.json');
  model.predict(tf.zeros([1, 5]));${first}
  model.predict(tf.zeros([1, 6]));${second}
}
${main}`;
    expectBeside({ 'net/model.json': denseModel([4], 2) }, code);
  };

  it('may load what it saved, or the file', () =>
    program('train().then(() => button.onclick = restore);', '', ' // error: shape [null, 4] or [null, 5]'));
  it('loads the file if it saves only later', () =>
    program('button.onclick = restore; other.onclick = train;', ' // error: model', ' // error: model'));
});

it('reports only what every file that may be meant refuses', () => {
  expectBeside(
    { 'public/net-small.onnx': classifier([1, 2]), 'public/net-large.onnx': classifier([1, 4]) },
    `${WEB}const ones = (count: number) => new ort.Tensor('float32', new Float32Array(count), [1, count]);
export async function chosen(isSmall: boolean) {
  const session = await ort.InferenceSession.create(isSmall ? '/net-small.onnx' : '/net-large.onnx');
  await session.run({ images: ones(2) });
  await session.run({ images: ones(3) }); // error: model It fails with public/net-large.onnx too.
}
export async function partlyKnown(isSmall: boolean) {
  const session = await ort.InferenceSession.create(isSmall ? '/net-small.onnx' : '/missing.onnx');
  await session.run({ images: ones(3) });
}`,
  );
});

it('reads nothing outside the project, unless the settings name it', () => {
  const dir = temporaryFolder();
  writeFiles(dir, { 'app/package.json': '{}', 'outside.onnx': MODEL });
  fs.symlinkSync(path.join(dir, 'outside.onnx'), path.join(dir, 'app/link.onnx'));
  const fileName = path.relative(VIRTUAL_DIR, path.join(dir, 'app/main.ts'));
  for (const source of ['../outside.onnx', path.join(dir, 'outside.onnx'), 'link.onnx']) {
    const code = creating(NODE, JSON.stringify(source));
    expect(loads(code, { fileName })).toEqual([expect.stringContaining('is outside the project')]);
    const settings = { models: { [source]: '../outside.onnx' } };
    expect(loads(code, { fileName, settings })).toEqual(['../outside.onnx']);
  }
});

it('sees a model that is added or replaced while the program stays the same', () => {
  const code = `${WEB}const session = await ort.InferenceSession.create('/net.onnx');
await session.run({ images: new ort.Tensor('float32', new Float32Array(2), [1, 2]) });`;
  const { program, file, models } = analyseSource(code, beside({}));
  const countFindings = () =>
    analyse({ ts, program, file, libraries, hosts, settings: {}, assets: openAssets }).findings.length;
  const save = (model: Buffer) => writeFiles(path.dirname(file.fileName), { '../public/net.onnx': model });
  expect([countFindings(), models.areStale()]).toEqual([0, false]);
  save(classifier([1, 300]));
  expect([models.areStale(), countFindings()]).toEqual([true, 1]);
  save(classifier([1, 2]));
  expect(countFindings()).toBe(0);
});

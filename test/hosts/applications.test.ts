// The ways in which applications come by a model, and hand it on.
import { expect, it } from 'vitest';
import { project } from '../cli/support.js';
import { denseModel } from '../support/model-files.js';
import { expectApplications, IMPORTS } from './support.js';

const BAD = 'predict(tf.zeros([1, 2])) /* fails */';
const main = (code: string) => ({ 'main.js': `${IMPORTS}\n${code}` });

it('follows what builds a model, behind any condition', () => {
  const builder = (name: string) => `function ${name}() { const model = tf.sequential();
    model.add(tf.layers.dense({ units: 8, inputShape: [3] }));
    ${'model.add(tf.layers.dense({ units: 8, activation: "relu", useBias: true }));'.repeat(30)} return model; }`;
  return expectApplications({
    either: main(`${builder('wide')} ${builder('deep')}
      function choose() { if (ui.kind() === 'wide') return wide(); else if (ui.kind() === 'deep') return deep(); throw new Error('no such kind'); }
      ui.onClick(() => { const model = choose();
      model.${BAD}; });`),
    'library set later': {
      'main.cjs': `let tf; const { create } = require('./create.js');
        async function main() { if (args.gpu) tf = require('@tensorflow/tfjs-node-gpu'); else tf = require('@tensorflow/tfjs-node');
        const model = create(); await data.load();
        model.${BAD}; } module.exports = main;`,
    },
  });
});

it('follows a model that a helper stores in what it is given', () => {
  const component = (helper: string) => ({
    'App.jsx': `${IMPORTS} import { useEffect, useRef } from 'react';
      ${helper}
      export function App() { const net = useRef(null); useEffect(() => { load({ ref: net }); }, []);
      return <p onClick={() => net.current.${BAD}} />; }`,
  });
  const layers = 'tf.sequential({ layers: [tf.layers.dense({ units: 1, inputShape: [3] })] })';
  const { 'App.jsx': replaced } = component(
    `async function load({ ref }) { await tf.ready(); ref.current = ${layers}; ref.current = await download(); }`,
  );
  return expectApplications({
    ref: component(`async function load({ ref }) { await tf.ready(); ref.current = ${layers}; }`),
    replaced: { 'App.jsx': replaced.replace('/* fails */', '') },
  });
});

it('awaits what a generator yields only if a package runs it so', () => {
  const code = (mark: string) => `export function* guess() { const model = yield Promise.resolve(create());
    model.predict(tf.zeros([1, 2]))${mark}; }`;
  return expectApplications({
    saga: { 'package.json': '{ "dependencies": { "redux-saga": "1" } }', ...main(code(' /* fails */')) },
    plain: main(code('')),
  });
});

it('copes with values that are kept in themselves, or that markup changes', () =>
  expectApplications({
    class: main(`class Node { constructor() { this.kind = Node; this.model = create(); }
      guess() { this.model.${BAD}; } } export default Node;`),
    window: {
      'index.html': `<script src="https://unpkg.com/@tensorflow/tfjs"></script><p onclick="rows.push(1)"></p>
        <script>rows = [1]; (function (root, name) { window.root = root; root[name] = 1; })(window, 'x'); size = 2;
        function guess() { tf.zeros([size]).add(tf.tensor(rows)); }</script>`,
    },
    listed: {
      'index.html': `<script src="https://unpkg.com/@tensorflow/tfjs"></script><p onclick="rows.push(1)"></p>
        <script>rows = [1, 2]; function guess() { tf.zeros([3]).add(tf.tensor(rows)); }</script>`,
    },
    pattern: main(`export class Trainer { constructor({ model }) { this.model = model; } }
      export const guess = () => new Trainer({ model: create() }).model.${BAD};`),
  }));

it('names the page of a fault that shows at a caller', async () => {
  const page = `<script src="https://unpkg.com/@tensorflow/tfjs"></script>
<script>function square(x) { return x.matMul(x); }</script>
<script>square(tf.ones([2, 3]));</script>`;
  const { stdout } = await project({ 'index.html': page }, { bare: true }).run();
  expect(stdout).toContain('This call fails at index.html:2: ');
  expect(stdout).toContain('index.html:2:39');
});

it('knows a model that the program saves and loads again', () => {
  const stored = (rest: string) =>
    main(`let model;
      export async function start() { try { model = await tf.loadLayersModel('indexeddb://net'); } catch { model = create(); } }
      export const keep = () => model.save('indexeddb://net');\n${rest}`);
  const FINE = 'export const guess = () => model.predict(tf.zeros([1, 2]));';
  const NODE = "import * as tf from '@tensorflow/tfjs-node'; import { create } from './create.js';";
  return expectApplications({
    storage: stored(`export const guess = () => model.${BAD};`),
    'another key': stored(
      `export const other = () => create(2).save('indexeddb://old');\nexport const guess = () => model.${BAD};`,
    ),
    local: main(`export async function run() { let model;
      try { model = await tf.loadLayersModel('localstorage://net'); } catch { model = create(); }
      model.${BAD};
      await model.save('localstorage://net'); }`),
    'saved after training': main(`let model;
      export async function train() { model = create(); await model.fit(xs, ys); await model.save('indexeddb://net'); }
      export async function load() { model = await tf.loadLayersModel('indexeddb://net'); }
      export const guess = () => model.${BAD};`),
    disk: {
      'train.js': `${NODE} await create().save('file://./net');`,
      'guess.js': `${NODE} const model = await tf.loadLayersModel('file://net/model.json');\nmodel.${BAD};`,
    },
    'another model': stored(`export const other = () => create(2).save('indexeddb://net'); ${FINE}`),
    'any key': stored(`export const other = () => create(2).save(prompt()); ${FINE}`),
    upload: stored(
      `export async function take(files) { model = await tf.loadLayersModel(tf.io.browserFiles(files)); } ${FINE}`,
    ),
    copied: stored(`export const copy = () => tf.io.copyModel('localstorage://old', 'indexeddb://net'); ${FINE}`),
    'never saved': main("(await tf.loadLayersModel('indexeddb://net')).predict(tf.zeros([1, 2]));"),
  });
});

it('reports an input that none of several models takes', () => {
  const either = (call: string) =>
    main(`const image = () => tf.sequential({ layers: [tf.layers.flatten({ inputShape: [4, 4] })] });
      export function run(kind) { const model = kind ? create() : image();\nmodel.${call}; }`);
  return expectApplications({ neither: either(BAD), second: either('predict(tf.zeros([1, 4, 4]))') });
});

it('counts the elements that a selector picks, unless code could change that', () => {
  const page = (script: string, mark = '', more = '') => ({
    'index.html': `<script src="https://unpkg.com/@tensorflow/tfjs"></script><input type="number">${more}
      <form id="sizes"><p><input type="number" class="a b"></p><input type="number"><input type="submit"></form>
      <script>${script} const boxes = [...document.querySelectorAll('#sizes input[type="number"]')];
      tf.tensor1d(boxes.map((box) => Number(box.value))).reshape([3]); ${mark}</script>`,
  });
  return expectApplications({
    fixed: page('', '/* fails */'),
    added: page("sizes.insertAdjacentHTML('beforeend', row);"),
    framework: page('', '', '<script src="https://unpkg.com/alpinejs"></script>'),
  });
});

it('takes a handler that is put on an element to be called', () =>
  expectApplications({
    onload: main(`const model = create(); const draw = (image) => context.drawImage(image, 0, 0);
      function guess() { model.${BAD}; }
      const image = new Image(); image.onload = () => { draw(image); guess(); };`),
  }));

const SHIPPED = { 'public/net/model.json': denseModel([3], 1) };
const LOAD = "tf.loadLayersModel('/net/model.json')";

it('follows a model through the ways in which code waits for it', () => {
  const loading = (load: string, call = BAD) => ({
    ...SHIPPED,
    ...main(`${load}\nexport async function guess() { const model = await load(); model.${call}; }`),
  });
  return expectApplications({
    'kept promise': loading(
      `let kept; const load = () => (kept ??= ${LOAD}.catch((error) => { kept = null; throw error; }));`,
    ),
    logged: loading(`const load = () => ${LOAD}.catch((error) => console.error(error));`),
    'time limit': loading(
      `const load = () => Promise.race([${LOAD}, new Promise((_, reject) => setTimeout(reject, 9))]);`,
    ),
    resolved: loading(`const load = () => new Promise((resolve, reject) => { ${LOAD}.then(resolve).catch(reject); });`),
    retried: loading(
      `async function load() { for (let i = 0; i < 3; i++) try { return await ${LOAD}; } catch { await pause(); } }`,
    ),
    'fallen back': loading(`const load = () => ${LOAD}.catch(() => create(2));`, 'predict(tf.zeros([1, 2]))'),
    raced: loading(`const load = () => Promise.race([${LOAD}, download()]);`, 'predict(tf.zeros([1, 2]))'),
    updater: {
      ...SHIPPED,
      'App.jsx': `${IMPORTS} import { useEffect, useState } from 'react';
        export function App() { const [state, setState] = useState({ model: null });
        useEffect(() => { ${LOAD}.then((model) => setState((last) => ({ ...last, model }))); }, []);
        return <p onClick={() => state.model.${BAD}} />; }`,
    },
  });
});

it("finds the file that a server's template names", () => {
  const page = (url: string) => ({
    'static/net/model.json': denseModel([3], 1),
    'templates/index.html': `<script src="https://unpkg.com/@tensorflow/tfjs"></script>
      <script>async function guess() { (await tf.loadLayersModel("${url}")).${BAD}; }</script>`,
  });
  return expectApplications({
    Flask: page("{{ url_for('static', filename='net/model.json') }}"),
    Django: page("{% static 'net/model.json' %}"),
  });
});

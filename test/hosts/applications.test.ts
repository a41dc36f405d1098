// The ways in which applications come by a model, and hand it on.
import { expect, it } from 'vitest';
import { project } from '../cli/support.js';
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

it('copes with a class or a function that is kept in its own field', () =>
  expectApplications({
    class: main(`class Node { constructor() { this.kind = Node; this.model = create(); }
      guess() { this.model.${BAD}; } } export default Node;`),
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

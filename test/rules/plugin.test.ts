import { Linter } from 'eslint';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import * as exported from '../../src/index.js';
import plugin from '../../src/index.js';
import { tfjs } from '../../src/libraries/tfjs/index.js';
import { passOf } from '../../src/plugin/linted-file.js';
import { lint, STRICT, TF } from '../support/lint.js';

const BUG = 'tf.ones([2, 3]).reshape([4]);';

describe('presets', () => {
  it('are those of the object that require gives', () => {
    expect(exported['module.exports']).toBe(plugin);
    expect(plugin.configs.recommended.plugins!.tensor).toBe(plugin);
    expect(plugin.meta).toEqual({ name: manifest.name, version: manifest.version, namespace: 'tensor' });
  });

  it('leave the parser to setup', () => {
    expect(Object.keys(plugin.configs.recommended)).toEqual(['name', 'plugins', 'rules']);
    expect(Object.keys(plugin.configs.strict)).toEqual(['name', 'plugins', 'rules']);
    expect(plugin.configs.setup.languageOptions).toMatchObject({
      parser: { meta: { name: 'typescript-eslint/parser' } },
      parserOptions: { projectService: true },
    });
  });

  it('turn every rule on in strict', () => {
    expect(Object.keys(STRICT).sort()).toEqual(Object.keys(plugin.rules).map((name) => `tensor/${name}`));
  });
});

describe('without type information', () => {
  const lintUntyped = (code: string, tensor = {}) =>
    new Linter().verify(code, [plugin.configs.strict, { settings: { tensor } }]);

  it.each([
    [`// header\n${TF}import { numpy } from '@jax-js/jax';`, 2, 21],
    ["const tf = require('@tensorflow/tfjs-node');", 1, 20],
    ["const tf = await import('@tensorflow/tfjs');", 1, 25],
  ])('one message says how to set it up: %s', (code, line, column) => {
    expect(lintUntyped(code)).toMatchObject([
      { line, column, message: expect.stringMatching(/TensorFlow\.js.*tensor\/setup/) },
    ]);
  });

  it('the settings count', () => {
    expect(lintUntyped("import * as tf from './tf.js';", { modules: { './tf.js': 'tfjs' } })).toHaveLength(1);
    expect(lintUntyped(BUG, { globals: { tf: 'tfjs' } })).toHaveLength(1);
  });

  it('a file with no tensors gets nothing', () => {
    expect(
      lintUntyped("import fs from 'node:fs';\n// import '@tensorflow/tfjs';", { globals: { tf: 'tfjs' } }),
    ).toEqual([]);
  });
});

describe('settings.tensor', () => {
  it('names a library by a specifier or a global', () => {
    expect(
      lint(`import * as tf from './vendor/tf.js';\n${BUG}`, { settings: { modules: { './vendor/tf.js': 'tfjs' } } }),
    ).toHaveLength(1);
    expect(lint(BUG, { fileName: 'main.js', settings: { globals: { tf: 'tfjs' } } })).toHaveLength(1);
  });

  it.each([
    ['tfjs', 'settings.tensor must be an object, but it is "tfjs".'],
    [{ module: {} }, 'settings.tensor has no setting "module". It takes runtimeModule, modules, globals, models.'],
    [{ runtimeModule: true }, 'settings.tensor.runtimeModule must be a module specifier, but it is true.'],
    [{ globals: ['tf'] }, 'settings.tensor.globals must be an object'],
    [{ modules: { './tf.js': 'tf' } }, 'settings.tensor.modules["./tf.js"] must be one of runtime, tfjs, jax-js'],
  ])('refuses %j', (settings, message) => {
    expect(() => lint('', { settings })).toThrow(message);
  });
});

it.each([
  ['no-rank-mismatch', { promotion: 'never' }],
  ['no-multidim-from-vec', { report: 'all' }],
  ['no-multidim-from-vec', { functions: 'fromVec' }],
  ['require-shape-assertion', { export: true }],
  ['no-shape-mismatch', {}],
])('%s refuses the options %j', (name, options) => {
  expect(() => lint('', { rules: { [`tensor/${name}`]: ['error', options] } })).toThrow(`Key "tensor/${name}"`);
});

describe('the analysis', () => {
  const spyOnRelu = () => {
    const spy = vi.spyOn(tfjs.tensor.methods.relu as { model: () => never }, 'model');
    onTestFinished(() => spy.mockRestore());
    return spy;
  };

  it('runs once for all the rules on shapes', () => {
    const relu = spyOnRelu();
    const rules = { ...STRICT, 'tensor/no-tensor-leak': 'off', 'tensor/no-use-after-dispose': 'off' };
    lint(`${TF}tf.ones([2]).relu();`, { rules });
    expect(relu).toHaveBeenCalledOnce();
  });

  it('is let go when the pass over its file ends', () => {
    const create = vi.spyOn(plugin.rules['no-shape-mismatch'], 'create');
    onTestFinished(() => create.mockRestore());
    expect(lint(TF + BUG)).toHaveLength(1);
    expect(passOf(create.mock.calls[0][0])).toEqual({});
  });

  it('has an error of its own reported once, beside its other findings', () => {
    spyOnRelu().mockImplementation(() => {
      throw new Error('oops');
    });
    const functions = ['tf.ones([2]).relu();', 'tf.ones([3]).relu();', BUG].map(
      (body, i) => `export function f${i}() { ${body} }`,
    );
    expect(lint(TF + functions.join('\n'), { rules: STRICT, mayFail: true })).toMatchObject([
      { line: 2, message: expect.stringMatching(/bug of its own.*Error: oops/) },
      { line: 4, ruleId: 'tensor/no-shape-mismatch' },
    ]);
  });
});

it.each([`${TF}tf.noSuchOp(1).add(tf.ones([2]));`, `${TF}const x: string = tf.ones([2]).relu(missing);\nx.y.z();`])(
  'says nothing of code that does not compile: %s',
  (code) => {
    expect(lint(code, { rules: STRICT })).toEqual([]);
  },
);

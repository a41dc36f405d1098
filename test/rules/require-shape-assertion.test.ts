import { describe, expect, it } from 'vitest';
import {
  changedLines,
  expectReported,
  fixed,
  JAX,
  lint,
  run,
  RUNTIME,
  suggested,
  TF,
  typeErrors,
} from '../support/lint.js';

const withOptions = (options: object) => ({ rules: { 'tensor/require-shape-assertion': ['warn', options] } }) as const;
const settings = { runtimeModule: 'eslint-plugin-tensor/runtime' };

describe('entry functions', () => {
  it('are found however they are written', () => {
    const messages = expectReported(`${TF}
      export function forward(x: tf.Tensor) { return x.relu(); } // reported
      export const predict = (x: tf.Tensor) => x.relu(); // reported
      export class Layer {
        call(x: tf.Tensor) { return x.relu(); } // reported
        _call = function (x: tf.Tensor) { return x.relu(); }; // reported
        #forward({ x }: { x: tf.Tensor }) { return x.relu(); } // reported
        other(x: tf.Tensor) { return x.relu(); }
      }
      export const model: any = { 'forward': (x: tf.Tensor, n: number) => x.mul(n) }; // reported
      model.predict = (x: tf.Tensor) => x.relu(); // reported`);
    expect(new Set(messages.map(({ underlined }) => underlined))).toEqual(new Set(['x']));
  });

  it('are replaced by the functions option', () => {
    const code = `${TF}export const forward = (x: tf.Tensor) => x.relu();\nexport const encode = (x: tf.Tensor) => x.relu(); // reported`;
    expectReported(code, withOptions({ functions: ['encode'] }));
  });

  it('include what a module exports, on request', () => {
    expectReported(
      `${TF}export function a(x: tf.Tensor) { return x.relu(); } // reported
      export const b = (x: tf.Tensor) => x.relu(); // reported
      function c(x: tf.Tensor) { return x.relu(); } // reported
      function d(x: tf.Tensor) { return x.relu(); }
      export { c as renamed };
      export default (x: tf.Tensor) => x.relu(); // reported`,
      withOptions({ exported: true }),
    );
    expectReported(
      `const tf = require('@tensorflow/tfjs');
      function a(x) { return tf.relu(x); } // reported
      function b(x) { return tf.relu(x); }
      module.exports = { a };
      module.exports.c = (x) => tf.relu(x); // reported`,
      { ...withOptions({ exported: true }), fileName: 'main.cjs' },
    );
  });
});

it('accepts each kind of assertion, if it comes first', () => {
  expectReported(`${TF}import { assertShape, debugAssertShape } from 'eslint-plugin-tensor/runtime';
    export const models = [
      { forward(x: tf.Tensor) { assertShape(x, ['_', 3]); return x.relu(); } },
      { forward(x: tf.Tensor) { debugAssertShape(x, ['...']); return x.relu(); } },
      { forward(x: tf.Tensor) { tf.util.assertShapesMatch(x.shape, [2, 3]); return x.relu(); } },
      { forward(x: tf.Tensor) { if (x.shape[1] !== 3) throw new Error(); return x.relu(); } },
      { forward(x: tf.Tensor) { return x.shape; } },
      { forward(x: tf.Tensor) { const y = x.relu(); assertShape(x, [3]); return y; } }, // reported
      { forward(x: tf.Tensor, y: tf.Tensor) { assertShape(x, [3]); return x.add(y); } }, // reported
    ];`);
});

describe('the pattern', () => {
  const forward = (body: string, parameters = 'x: tf.Tensor') =>
    `${TF}export function forward(${parameters}) {\n  ${body}\n}`;
  const assertions = (code: string) => changedLines(code, fixed(code, { settings })).slice(1);

  it.each([
    ['return x.matMul(tf.ones([3, 2]));', ["assertShape(x, ['...', 3], 'x');"]],
    ['return tf.concat([x, tf.ones([1, 5])], 0);', ["assertShape(x, ['_', 5], 'x');"]],
    ['return x.add(tf.ones([3]));', []],
    ['return x.relu();', []],
    ['if (Math.random() > 0.5) return x;\n  return x.matMul(tf.ones([3, 2]));', []],
    ['try { return x.matMul(tf.ones([3, 2])); } catch { return x; }', []],
  ])('holds what every path of `%s` demands', (body, expected) => {
    expect(assertions(forward(body))).toEqual(expected);
  });

  it.each([
    ['x: tf.Tensor', 'return x.relu();', "assertShape(x, ['...'], 'x');"],
    ['x: tf.Tensor2D', 'return x.relu();', "assertShape(x, ['_', '_'], 'x');"],
    ['x?: tf.Tensor', 'return x?.matMul(tf.ones([3, 2]));', "if (x) assertShape(x, ['...', 3], 'x');"],
    ['x: tf.Tensor = tf.ones([1])', 'return x.relu();', "assertShape(x, ['...'], 'x');"],
    ['x: any', 'return tf.matMul(x, tf.ones([3, 2]));', "assertShape(x, ['...', 3], 'x');"],
    [
      'x: tf.Tensor | tf.Tensor[]',
      'return tf.relu(x as tf.Tensor);',
      "if (!Array.isArray(x)) assertShape(x, ['...'], 'x');",
    ],
  ])('is only suggested for %s, and then satisfies the rule', (parameters, body, assertion) => {
    const code = forward(body, parameters);
    expect(suggested(code, { settings })).toEqual([expect.stringContaining(`\n${assertion}`)]);
    const { output } = lint(code)[0].suggestions[0];
    expect(typeErrors(output)).toEqual([]);
    expect(lint(output)).toEqual([]);
  });

  it('asserts nothing of a parameter that may be plain data', async () => {
    const code = `${TF}const forward = (x) => tf.matMul(x, tf.ones([2, 1]));\nconsole.log(forward([[1, 2]]).arraySync());`;
    expect(fixed(code, { settings, fileName: 'main.js' })).toBe(code);
  });

  it('asserts all parameters at once, in their order', () => {
    const code = `${RUNTIME}export function forward(x: Tensor<2>, y: Tensor<3>) {\n  return [y.relu(), x.relu()];\n}`;
    expect(changedLines(code, fixed(code)).slice(1)).toEqual([
      "assertShape(x, ['_', '_'], 'x');",
      "assertShape(y, ['_', '_', '_'], 'y');",
    ]);
  });
});

describe('the import', () => {
  const body = 'function forward(x) {\n  return x.matMul(tf.ones([3, 2]));\n}\n';
  const typed = body.replace('x)', 'x: tf.Tensor)');

  it('is only suggested in a file that does not depend on the runtime', () => {
    expect(suggested(TF + typed)).toEqual([
      expect.stringMatching(/^import { assertShape } from 'eslint-plugin-tensor\/runtime';\nassertShape/),
    ]);
    expect(suggested(`${TF}import type { Tensor } from 'eslint-plugin-tensor/runtime';\n${typed}`)).toHaveLength(1);
  });

  it('comes from runtimeModule', () => {
    const output = fixed(TF + typed, { settings: { runtimeModule: '#shapes' } });
    expect(output).toContain(`${TF}import { assertShape } from '#shapes';\n`);
  });

  it('is a require in CommonJS', async () => {
    const code = `'use strict';\nconst tf = require('@tensorflow/tfjs');\n/** @param {import('@tensorflow/tfjs').Tensor} x */\n${body}console.log(forward(tf.ones([1, 3])).shape);`;
    const output = fixed(code, { settings, fileName: 'main.cjs' });
    expect(changedLines(code, output)[0]).toBe("const { assertShape } = require('eslint-plugin-tensor/runtime');");
    expect(await run(output)).toEqual([[1, 2]]);
  });

  it('settles for more functions than --fix has passes', () => {
    const classes = Array.from(
      { length: 15 },
      (_, i) => `export class C${i} {\n  forward(x: Tensor<1>) {\n    return x.relu();\n  }\n}\n`,
    );
    expect(fixed(RUNTIME + classes.join('')).match(/assertShape/g)).toHaveLength(16);
  });
});

it('does not move a jax-js array', async () => {
  const code = `${JAX}const forward = (x: np.Array) => np.concatenate([x, np.ones([1, 2])]);\nconsole.log(forward(np.zeros([1, 2])).js());`;
  const output = fixed(code, { settings });
  expect(output).toContain("assertShape(x, ['_', 2], 'x');");
  expect(await run(output)).toEqual(await run(code));
});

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

const withOptions = (options: object) =>
  ({ rules: { 'tensor/require-shape-assertion': ['warn', { report: 'all', ...options }] } }) as const;
const all = withOptions({});
const settings = { runtimeModule: 'eslint-plugin-tensor/runtime' };

describe('entry functions', () => {
  it('are found however they are written', () => {
    const messages = expectReported(
      `${TF}
      export function forward(x: tf.Tensor) { return x.relu(); } // reported
      export const predict = (x: tf.Tensor) => x.relu(); // reported
      export class Layer {
        call(x: tf.Tensor) { return x.relu(); } // reported
        _call = function (x: tf.Tensor) { return x.relu(); }; // reported
        #forward({ x }: { x: tf.Tensor }) { return x.relu(); } // reported
        other(x: tf.Tensor) { return x.relu(); }
      }
      export const model: any = { 'forward': (x: tf.Tensor, n: number) => x.mul(n) }; // reported
      model.predict = (x: tf.Tensor) => x.relu(); // reported`,
      all,
    );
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
  expectReported(
    `${TF}import { assertShape, debugAssertShape } from 'eslint-plugin-tensor/runtime';
    export const models = [
      { forward(x: tf.Tensor) { assertShape(x, ['_', 3]); return x.relu(); } },
      { forward(x: tf.Tensor) { debugAssertShape(x, ['...']); return x.relu(); } },
      { forward(x: tf.Tensor) { tf.util.assertShapesMatch(x.shape, [2, 3]); return x.relu(); } },
      { forward(x: tf.Tensor) { if (x.shape[1] !== 3) throw new Error(); return x.relu(); } },
      { forward(x: tf.Tensor) { return x.shape; } },
      { forward(x: tf.Tensor) { const y = x.relu(); assertShape(x, [3]); return y; } }, // reported
      { forward(x: tf.Tensor, y: tf.Tensor) { assertShape(x, [3]); return x.add(y); } }, // reported
    ];`,
    all,
  );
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
    expect(suggested(code, { ...all, settings })).toEqual([expect.stringContaining(`\n${assertion}`)]);
    const { output } = lint(code, all)[0].suggestions[0];
    expect(typeErrors(output)).toEqual([]);
    expect(lint(output, all)).toEqual([]);
  });

  it('asserts nothing of a parameter that may be plain data', async () => {
    const code = `${TF}const forward = (x) => tf.matMul(x, tf.ones([2, 1]));\nconsole.log(forward([[1, 2]]).arraySync());`;
    expect(fixed(code, { settings, fileName: 'main.js' })).toBe(code);
  });

  it('is never a fix that only repeats the type', () => {
    const code = `${RUNTIME}export function forward(x: Tensor<2>) {\n  return x.relu();\n}`;
    expect(lint(code)).toEqual([]);
    expect(suggested(code, all)).toHaveLength(1);
  });
});

it('asks by default only where the body demands something of a public, required parameter', () => {
  expectReported(`${TF}const w = tf.ones([3, 2]);
    export class A { forward(x: tf.Tensor) { return x.matMul(w); } } // reported
    export class B { forward(x: tf.Tensor) { return x.transpose([1, 0]); } } // reported
    export class C { forward(x: tf.Tensor2D) { return x.transpose([1, 0]); } }
    export class D { forward(x: tf.Tensor) { return x.relu(); } }
    export class Pair { forward(x: tf.Tensor2D, y: tf.Tensor2D) { return x.concat(y, 1); } }
    export class E { private forward(x: tf.Tensor) { return x.matMul(w); } }
    export class F { #forward(x: tf.Tensor) { return x.matMul(w); } }
    export class G { forward(x: tf.Tensor = tf.ones([1, 3])) { return x.matMul(w); } }
    export class H { forward(x?: tf.Tensor) { return x!.matMul(w); } }`);
});

describe('the names in a pattern', () => {
  const IMPORT = "import { linear, Tensor } from 'eslint-plugin-tensor/runtime';\n";
  const layer = (members: string, parameters: string, body: string) =>
    `${IMPORT}export class Layer {\n  ${members}\n  forward(${parameters}) {\n    ${body}\n  }\n}\n`;
  const weighted = (parameters: string, shape: string) =>
    layer(
      `w: Tensor<2>;\n  constructor(${parameters}) { this.w = Tensor.ones([${shape}]); }`,
      'x: Tensor<3>',
      'return linear(x, this.w);',
    );
  const free = (parameters: string, body: string) => layer('', parameters, body);

  it.each([
    ['a field', weighted('readonly dim: number', 'dim, 2'), "assertShape(x, ['_', '_', this.dim], 'x');"],
    [
      'a config field',
      weighted('private cfg: { dim: number }', 'cfg.dim, 2'),
      "assertShape(x, ['_', '_', this.cfg.dim], 'x');",
    ],
    [
      'an optional config field',
      weighted('private cfg: { dim?: number }', 'cfg.dim!, 2'),
      "assertShape(x, ['_', '_', this.cfg.dim!], 'x');",
    ],
    [
      'a product',
      weighted('readonly heads: number, readonly width: number', '2 * heads * width, 2'),
      "assertShape(x, ['_', '_', 2 * this.heads * this.width], 'x');",
    ],
    ['a weight', weighted('dim: number', 'dim, 2'), "assertShape(x, ['_', '_', this.w.shape[0]], 'x');"],
    ['a constant', `const DIM = 64;\n${weighted('', 'DIM, 2')}`, "assertShape(x, ['_', '_', DIM], 'x');"],
    [
      'no constant that only has the same value',
      `const OUT = 64;\n${weighted('', '64, OUT')}`,
      "assertShape(x, ['_', '_', 64], 'x');",
    ],
    [
      'no field that the body writes',
      layer('n = 0; w = Tensor.ones([3, 2]);', 'x: Tensor<3>', 'this.n = x.shape[2];\n    return linear(x, this.w);'),
      "assertShape(x, ['_', '_', 3], 'x');",
    ],
    [
      'a number parameter',
      free('x: Tensor<2>, dim: number', 'return x.matmul(Tensor.ones([dim, 2]));'),
      "assertShape(x, ['_', dim], 'x');",
    ],
    [
      'an earlier parameter',
      free('x: Tensor<2>, w: Tensor<2>', 'return x.matmul(w);'),
      "const [, columns] = assertShape(x, ['_', '_'], 'x');\nassertShape(w, [columns, '_'], 'w');",
    ],
    [
      'a new name that hides no other',
      `const columns = 2;\n${free('x: Tensor<2>, w: Tensor<2>', 'return x.matmul(w).mul(columns);')}`,
      "const [, xColumns] = assertShape(x, ['_', '_'], 'x');\nassertShape(w, [xColumns, '_'], 'w');",
    ],
    [
      "the author's own names",
      layer(
        'w = Tensor.ones([8, 2]);',
        'x: Tensor<3>, y: Tensor<3>',
        'const [B, T] = x.shape;\n    return Tensor.cat([linear(x, this.w), y], 2).reshape([B, T, -1]);',
      ),
      "const [B, T] = assertShape(x, ['_', '_', 8], 'x');\nassertShape(y, [B, T, '_'], 'y');",
    ],
  ])('are those of %s', (_, code, expected) => {
    const output = fixed(code);
    expect(changedLines(code, output).slice(1).join('\n')).toBe(expected);
    expect(typeErrors(output)).toEqual([]);
    expect(lint(output)).toEqual([]);
  });

  it("include nothing that is another class's private field", () => {
    const code = `${IMPORT}class Inner {
      private w: Tensor<2>;
      constructor(private dim: number) { this.w = Tensor.ones([dim, 2]); }
      run(x: Tensor<3>) { return linear(x, this.w); }
    }
    export class Outer {
      inner: Inner;
      constructor(dim: number) { this.inner = new Inner(dim); }
      forward(x: Tensor<3>) { return this.inner.run(x); }
    }`;
    expect(lint(code)).toEqual([]);
  });

  it('compile for an axis that TensorFlow.js types as possibly missing', () => {
    const code = `${TF}export class Layer {
  w: tf.Tensor;
  constructor(dim: number) { this.w = tf.ones([2, dim]); }
  forward(x: tf.Tensor) {
    return tf.concat([x, this.w], 0);
  }
}`;
    const output = fixed(code, { settings });
    expect(output).toContain("assertShape(x, ['_', this.w.shape[1]!], 'x');");
    expect(typeErrors(output)).toEqual([]);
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
    const { output } = lint(code, { settings, fileName: 'main.cjs' })[0].suggestions[0];
    expect(changedLines(code, output)[0]).toBe("const { assertShape } = require('eslint-plugin-tensor/runtime');");
    expect(await run(output)).toEqual([[1, 2]]);
  });

  it('settles for more functions than --fix has passes', () => {
    const classes = Array.from(
      { length: 15 },
      (_, i) => `export class C${i} {\n  forward(x: Tensor<2>) {\n    return x.matmul(Tensor.ones([2, 2]));\n  }\n}\n`,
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

it('asks at each forward, whatever the forward of a part asserts', () => {
  const code = `${RUNTIME}class Dense {
  constructor(readonly w: Tensor<2>) {}
  forward(x: Tensor<2>) {
    return x.matmul(this.w);
  }
}
export class Model {
  dense: Dense;
  constructor(readonly dim: number) { this.dense = new Dense(Tensor.ones([dim, 2])); }
  forward(x: Tensor<2>) {
    return this.dense.forward(x);
  }
}`;
  expect(changedLines(code, fixed(code)).slice(1)).toEqual([
    "assertShape(x, ['_', this.w.shape[0]], 'x');",
    "assertShape(x, ['_', this.dim], 'x');",
  ]);
});

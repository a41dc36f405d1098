import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { expectReported, fixed, JAX, lint, RUNTIME, TF } from '../support/lint.js';

const rules = { 'tensor/valid-shape-comment': 'warn' } as const;
const within = (body: string) =>
  `${TF}export async function f(batch: number, input: tf.Tensor) {\nconst x = tf.zeros([batch, 28, 28]);\n${body}\n}\n`;

describe('a question mark', () => {
  /** Asks for each shape that the program states, and expects the program back. */
  function expectFilledIn(code: string, fileName?: string) {
    expect(fixed(code.replace(/(?<=shape: )\[[^\n\r]*\]/g, '?'), { rules, fileName })).toBe(code);
    expect(lint(code, { rules, fileName })).toEqual([]);
  }

  it.each([
    'const y = x.reshape([batch, -1]); // shape: [batch, 784]',
    'const y: tf.Tensor = x.sum(1) // shape: [batch, 28] one a row',
    'const a = x, b = x.sum(); //shape: []',
    'let y = x;\ny = y.sum(2); // shape: [batch, 28]',
    'return tf.concat([x, x]); // shape: [2 * batch, 28, 28]',
    'return (x.sum(0)); // shape: [28, 28]',
    'if (batch) return x.sum(0); // shape: [28, 28]',
    'const y = x // shape: [batch, 28, 28]\n.sum(2) // shape: [batch, 28]\n.sum(1); // shape: [batch]',
    'tf.add(\nx.sum(0), // shape: [28, 28]\n(tf.ones([28])) // shape: [28]\n);',
    'return {\nx, // shape: [batch, 28, 28]\ny: x.sum(1), // shape: [batch, 28]\n};',
    'const y = tf.tidy(() => { // shape: [batch, 28]\nreturn x.sum(1);\n});',
    'const y = // shape: [2]\ntf.ones([2]);',
    'const make = () => tf.ones([2]); // shape: [2]',
    'const [\nleft, // shape: [batch, 14, 28]\n] = tf.split(x, 2, 1);',
    'for (const row of tf.unstack(x, 1)) {\nrow; // shape: [batch, 28]\n}',
    'const y = await Promise.resolve(x); /* kept */ // shape: [batch, 28, 28]',
    'return class {\nw = tf.ones([3, 2]); // shape: [3, 2]\n};',
    'const y = input.reshape([-1, 4]); // shape: [?, 4]',
  ])('is filled in after %j', (body) => expectFilledIn(within(body)));

  it('is filled in for every library', () => {
    expectFilledIn(`${RUNTIME}${JAX}Tensor.ones([2, 3]).sumDim(1); // shape: [2, 1]\nnp.ones([4]); // shape: [4]\n`);
  });

  it('is filled in with what is known of the ends', () => {
    expectFilledIn(`${TF}import { assertShape } from 'eslint-plugin-tensor/runtime';
export function f(x: tf.Tensor) {
  assertShape(x, ['...', 10]);
  return x.relu(); // shape: [..., 10]
}`);
  });

  it('is filled in CommonJS with a byte order mark, CRLF, tabs and non-ASCII names', () => {
    const lines = [
      "\uFEFFconst tf = require('@tensorflow/tfjs');",
      "exports.f = (größe) => ['😀',",
      '\ttf.ones([größe]),\t// shape: [größe]',
      '];',
    ];
    expectFilledIn(lines.join('\r\n'), 'main.cjs');
  });

  it.each([
    ['const y = input.relu(); // shape: ?', 'unknown, because input is a parameter'],
    ['const n = batch + 1; // shape: ?', 'not known to give a tensor'],
  ])('stays, with the reason, after %j', (body, reason) => {
    const messages = lint(within(body), { rules });
    expect(messages).toMatchObject([{ message: expect.stringContaining(reason), underlined: '?', suggestions: [] }]);
    expect(messages[0].fix).toBeUndefined();
  });
});

describe('a wrong comment', () => {
  it.each([
    ['[batch, 28, 27]', 'axis 2 is 28, not 27'],
    ['[batch, 784]', 'it has 3 axes, not 2'],
    ['[?, ..., ?, ?, ?]', 'it has 3 axes, not 4 or more'],
    ['[..., 3]', 'axis 2 is 28, not 3'],
    ['[batch + 1, 28, 28]', 'axis 0 is batch, not batch + 1'],
    ['[batch, side, 28]', 'axis 1 is 28, not side (32)'],
    ['[batch, 28, side / 2]', 'axis 2 is 28, not side / 2 (16)'],
    ['[batch, h, 2 * h]', 'axis 2 is 28, not 2 * h (56)'],
  ])('%s is reported, and only a suggestion changes it', (claim, fault) => {
    const code = within(`const side = 32;\nconst y = x.relu(); // shape: ${claim} kept`);
    const messages = lint(code, { rules });
    expect(messages).toMatchObject([
      {
        message: `This comment is wrong, or the code is. The tensor is [batch, 28, 28]: ${fault}.`,
        underlined: claim,
        suggestions: [{ output: code.replace(`${claim} kept`, '[batch, 28, 28] kept') }],
      },
    ]);
    expect(messages[0].fix).toBeUndefined();
  });

  it('may have the wrong dtype', () => {
    const [{ message, suggestions }] = lint(within('x.argMax(1); // shape: [batch, 28] float32'), { rules });
    expect(message).toContain('its dtype is int32, not float32');
    expect(suggestions[0].output).toContain('// shape: [batch, 28] int32\n');
  });

  it('may give one label to two sizes', () => {
    expect(lint(within('tf.ones([3, 4]); // shape: [n, n]'), { rules })[0].message).toContain('axis 1 is 4, not n (3)');
  });
});

it.each(['(batch, 28, 28)', '[batch, 28', 'batch x 28'])('gives the grammar for the malformed %s', (text) => {
  expect(lint(within(`x.relu(); // shape: ${text}`), { rules })).toMatchObject([
    { message: expect.stringContaining('A size is a number, a name'), underlined: `// shape: ${text}` },
  ]);
});

it.each([
  'x; // shape: [32, 28, 28]',
  'x; // shape: [B, H, W]',
  'x; // shape: [null, -1, _]',
  'x; // shape: [batch, ...] float32',
  'tf.ones([3, 4]); // shape: [null, null]',
  'tf.ones([3, 4]); // shape: [7 / 2, 7 / 2]',
  'tf.ones([3, 4]); // shape: [min(3, 5), 1 / 0]',
  'input.relu(); // shape: [2, 3]',
  'x; // [1, 2]',
  'x; /* shape: [1] */',
  '// shape: [1]\nx;',
  'x;\n// shape: ?',
  "const kind = 'round'; // shape: a circle",
  'tf.split(x, 2, 1); // shape: [2]',
  'const g = (t: tf.Tensor) => t.relu(); // shape: [5]\ng(x);',
  'let y = x;\nwhile (Math.random() < 0.5) {\ny = y.expandDims(); // shape: [1, 1, batch, 28, 28]\n}',
])('does not report %j, which may be true or is no shape comment', (body) => {
  expect(lint(within(body), { rules })).toEqual([]);
});

it('is silent in a file without tensors', () => {
  expect(lint('export const tile = {}; // shape: ?\n', { rules })).toEqual([]);
});

it('is right about the example on its page', () => {
  const page = fs.readFileSync(new URL('../../docs/rules/valid-shape-comment.md', import.meta.url), 'utf8');
  expect(expectReported(/```ts\n(.*?)```/s.exec(page)![1], { rules })).toHaveLength(2);
});

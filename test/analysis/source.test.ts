import { describe, expect, it } from 'vitest';
import { analyseSource } from '../support/analyse.js';
import { expectTs, IMPORT } from './support.js';

const PROGRAM = `${IMPORT}
// Größe 🙂
const größe = 3;
const 重み = tf.zeros([größe, 2]);
export function f() {
  return tf.zeros([1, 4]).matMul(重み);
}
`;

function reportsOf(code, options) {
  const { findings, file, lineOf } = analyseSource(code, options);
  return findings.map((found) => [lineOf(found), file.text.slice(found.span.start, found.span.end), found.message]);
}

describe('the same report comes from source', () => {
  it.for([
    ['as it is', PROGRAM],
    ['with CRLF', PROGRAM.replaceAll('\n', '\r\n')],
    ['with a byte order mark', `\uFEFF${PROGRAM}`],
    ['with tabs and double quotes', PROGRAM.replaceAll('  ', '\t').replaceAll("'", '"')],
    ['without semicolons', PROGRAM.replaceAll(';', '')],
    ...['mön jour/模型.ts', 'main.mts', 'main.tsx', 'main.mjs', 'main.jsx'].map((name) => [
      `in ${name}`,
      PROGRAM,
      name,
    ]),
  ])('%s', ([, code, fileName]) => {
    expect(reportsOf(code, { fileName })).toEqual([[6, 'matMul', expect.stringContaining('重み is [3, 2] (line 4)')]]);
  });
});

describe('code that does not compile hides no other fault', () => {
  it.for([
    'const size: string = 3; tf.zeros([size]);',
    'tf.zeros([missing]).noSuchOp(tf.noSuchOp());',
    'tf.matMul(...);',
    'const x = ; tf.zeros([x]);',
    'tf.zeros([2]).;',
    'const a = 1; const a = 2; tf.zeros([a]);',
    'const a = b, b = a; tf.zeros([a]);',
    'class A extends A {} new A().run();',
    'break; continue nowhere;',
    'const { a: [, ...], ...{} } = tf;',
    '1 = 2; tf.zeros([1])++ = ;',
  ])('%s', (broken) => {
    const { findings, lineOf } = analyseSource(`${IMPORT}
      export function before() { tf.zeros([3]).reshape([2, 2]); }
      export function broken() { ${broken} }
    `);
    expect(findings.map(lineOf)).toContain(2);
  });

  it('in a file that ends early', () => {
    expectTs(`
      export function f() {
        tf.zeros([3]).reshape([2, 2]); // error: shape
        if (tf.zeros([`);
  });
});

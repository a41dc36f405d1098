import ts from 'typescript';
import { describe, expect, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

describe('a tensor with an unknown number of axes', () => {
  it('keeps the sizes that are known at its ends', () => {
    expectTs(`
      export function f(x: tf.Tensor) {
        const logits = x.matMul(tf.zeros([4, 10]));
        logits.relu(); // shape: [..., 10]
        logits.relu().add(tf.zeros([9])); // error: shape
      }
    `);
  });

  it('is reported only if no number of axes works', () => {
    expectTs(`
      export function f(x: tf.Tensor, y: tf.Tensor) {
        x.sum(4);
        y.transpose([0, 0]); // error: axis
      }
    `);
  });

  it('remembers what a successful op proved', () => {
    expectTs(`
      export function f(x: tf.Tensor) {
        x.matMul(tf.zeros([4, 2]));
        x.matMul(tf.zeros([5, 2])); // error: shape
      }
    `);
  });

  it('learns no equality from a broadcast', () => {
    expectTs(`
      export function f(x: tf.Tensor) {
        x.add(tf.zeros([4]));
        x.add(tf.zeros([5]));
      }
    `);
  });

  it('says why it is unknown', () => {
    const { ops } = expectTs('export const f = (x: tf.Tensor) => x.relu();');
    expect(ops[0].result).toMatchObject({ shape: undefined, text: '[...]', reason: 'x is a parameter' });
  });
});

describe('a number that is a parameter', () => {
  it('is a symbol', () => {
    expectTs(`
      export function f(batch: number, width: number) {
        const x = tf.zeros([batch, 28, 28]);
        x.reshape([batch, -1]); // shape: [batch, 784]
        tf.zeros([batch, width]).concat(tf.zeros([batch, width]), 1); // shape: [batch, 2 * width]
        x.reshape([batch, 768]); // error: shape
      }
    `);
  });

  it('may equal another, or be 1 or -1', () => {
    expectTs(`
      export const equal = (a: number, b: number) => tf.zeros([2, a]).matMul(tf.zeros([b, 2])); // error: dim-confusion
      export const one = (n: number) => tf.zeros([n]).add(tf.zeros([n + 1])); // error: dim-confusion
      export const hole = (n: number) => tf.zeros([6]).reshape([n, 2]).reshape([2, 3]);
      export const never = (n: number) => tf.zeros([2, n]).matMul(tf.zeros([n + 1, 2])); // error: shape
    `);
  });
});

describe('tensorParameters', () => {
  function parametersOf({ file, tensorParameters }) {
    return tensorParameters(file.statements.find(ts.isFunctionDeclaration)).map((parameter) => ({
      ...parameter,
      name: parameter.name.text,
      demand: parameter.demand.map((size) => (size === '...' ? size : (size.value ?? '_'))),
      unchecked: parameter.uncheckedUse !== undefined,
    }));
  }

  it('lists tensors by their type or their use', () => {
    expect(parametersOf(expectTs('function f(x: tf.Tensor, n: number) { return x.mul(n); }'))).toMatchObject([
      { name: 'x', unchecked: true, mayBeOther: false },
    ]);
    expect(parametersOf(expectJs('function f(x, label) { console.log(label); return tf.relu(x); }'))).toMatchObject([
      { name: 'x', unchecked: true },
    ]);
  });

  it.for([
    ['return x.matMul(tf.zeros([4, 2]));', ['...', 4]],
    ['return x.transpose([1, 0]);', ['_', '_']],
    ['return x.add(tf.zeros([4]));', ['...']],
    ['if (flag) return x; return x.transpose([1, 0]);', ['...']],
  ])('demands only what every path needs: %s', ([body, demand]) => {
    expect(parametersOf(expectTs(`function f(x: tf.Tensor, flag: boolean) { ${body} }`))).toMatchObject([{ demand }]);
  });

  it('counts a check that throws', () => {
    const analysis = expectTs("function f(x: tf.Tensor) { if (x.rank !== 2) throw new Error('no'); return x.relu(); }");
    expect(parametersOf(analysis)).toMatchObject([{ unchecked: false }]);
  });

  it('marks one that may be missing', () => {
    expect(parametersOf(expectTs('function f(x?: tf.Tensor) { return x?.relu(); }'))).toMatchObject([
      { mayBeOther: true },
    ]);
  });
});

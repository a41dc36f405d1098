import { describe, expect, it } from 'vitest';
import { lint, STRICT, TF } from '../../support/lint.js';

const CORE = "import * as tf from '@tensorflow/tfjs-core';\n";
const TENSORS = "const a = tf.ones([2, 3]), b = tf.ones([3]), c = tf.ones([4, 2, 3]), mask = tf.ones([3], 'bool');\n";

/** Each way in which the one finding of `code` can be repaired. */
function repairsOf(imports: string, code: string) {
  const source = imports + TENSORS + code;
  const [{ fix, suggestions }, ...others] = lint(source, { rules: STRICT });
  expect(others).toEqual([]);
  const fixed = fix ? [source.slice(0, fix.range[0]) + fix.text + source.slice(fix.range[1])] : [];
  return [...fixed, ...suggestions.map(({ output }) => output)].map((output) => output.split('\n').at(-1));
}

describe('repairs for TensorFlow.js', () => {
  it.each([
    ['tf.add(c, b);', 'tf.add(c, b.expandDims(0).expandDims(0));', 'tf.add(c, tf.expandDims(tf.expandDims(b, 0), 0));'],
    ['tf.matMul(a, a);', 'tf.matMul(a, a.transpose());', 'tf.matMul(a, tf.transpose(a));'],
    ['tf.matMul(c, c);', 'tf.matMul(c, c.transpose([0, 2, 1]));', 'tf.matMul(c, tf.transpose(c, [0, 2, 1]));'],
    ['tf.sqrt(mask);', "tf.sqrt(mask.cast('float32'));", "tf.sqrt(mask.cast('float32'));"],
    ['tf.relu(a * 2);', 'tf.relu(a.mul(2));', 'tf.relu(tf.mul(a, 2));'],
    [
      'tf.image.flipLeftRight(c);',
      'tf.image.flipLeftRight(c.expandDims(0));',
      'tf.image.flipLeftRight(tf.expandDims(c, 0));',
    ],
  ])('of %s use methods only where tensors have them', (code, chained, plain) => {
    expect(repairsOf(TF, code)).toContain(chained);
    expect(repairsOf(CORE, code)).toContain(plain);
  });
});

import { expect, it } from 'vitest';
import { expectReported, lint, RUNTIME, suggested, TF, typeErrors } from '../support/lint.js';

it('reports only a type that the inferred shape contradicts', () => {
  expectReported(`${TF}const x = tf.zeros([2, 3, 4]);
    export const right = x.sum(0) as tf.Tensor2D;
    export const bare = x.sum(0) as tf.Tensor;
    export const unknown = (y: tf.Tensor) => y as tf.Tensor4D;
    export const cast = x.sum(0) as tf.Tensor3D; // reported
    export const annotated: tf.Tensor1D = x.sum(0); // reported`);
});

it.each([
  [`${TF}tf.ones([2, 3]).sum(0) as tf.Tensor2D;`, 'tf.ones([2, 3]).sum(0) as tf.Tensor1D;'],
  [`${TF}tf.ones([2, 3]).sum() as tf.Tensor2D;`, 'tf.ones([2, 3]).sum() as tf.Scalar;'],
  [`${TF}tf.ones([2]).sum() as tf.Tensor<tf.Rank.R1>;`, 'tf.ones([2]).sum() as tf.Tensor<tf.Rank.R0>;'],
  [`${RUNTIME}Tensor.ones([2]) as Tensor as Tensor<2>;`, 'Tensor.ones([2]) as Tensor as Tensor<1>;'],
  [
    "import { ones, type Tensor2D } from '@tensorflow/tfjs';\nones([2]) as Tensor2D;",
    "import { type Tensor1D, ones, type Tensor2D } from '@tensorflow/tfjs';\nones([2]) as Tensor1D;",
  ],
])('suggests the true rank in %s', (code, repair) => {
  expect(suggested(code)).toEqual([repair]);
  const { output } = lint(code)[0].suggestions[0];
  expect(typeErrors(output)).toEqual([]);
  expect(lint(output)).toEqual([]);
});

it('has no suggestion for an alias', () => {
  expect(suggested(`${TF}type Image = tf.Tensor3D;\ntf.ones([2]) as Image;`)).toEqual([]);
});

it('does not blame a caller for a type in its callee that is too narrow', () => {
  expectReported(`${TF}const scale = (image: tf.Tensor) => image.div(255) as tf.Tensor3D;
    scale(tf.ones([2, 8, 8, 3]));`);
});

it("reports at the caller a type that the callee's own parameter types contradict", () => {
  expectReported(`${TF}const totals = (sheet: tf.Tensor2D) => sheet.sum(1) as tf.Tensor2D;
    totals(tf.ones([2, 3])); // reported`);
});

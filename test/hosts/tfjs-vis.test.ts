import { it } from 'vitest';
import { expectJs } from '../analysis/support.js';

it('keeps the length of labels that are only drawn', () => {
  expectJs(`import * as tfvis from '@tensorflow/tfjs-vis';
    const CLASSES = ['a', 'b', 'c'];
    export const draw = (values) => tfvis.render.confusionMatrix(surface, { values, tickLabels: CLASSES });
    export function encode(ids) {
      tf.oneHot(tf.tensor1d(ids, 'int32'), CLASSES.length); // shape: [ids.shape[0], 3]
    }
  `);
});

// The model is in test/virtual/tensor-signatures.json.
import { expect, it } from 'vitest';
import { lint, TF } from '../support/lint.js';

const SCORES = `${TF}const model = await tf.loadGraphModel('/digits/model.json');
const scores = model.predict(tf.zeros([1, 28, 28, 1])) as tf.Tensor;
`;

it.each(['scores.reshape([12])', 'scores.argMax(2)', 'scores.squeeze().add(tf.ones([9]))'])(
  'only warns of %s, and fixes nothing',
  (use) => {
    const [{ fix, ...message }, ...others] = lint(SCORES + use);
    expect([fix, others]).toEqual([undefined, []]);
    expect(message).toMatchObject({ ruleId: 'tensor/no-model-output-mismatch', severity: 1, line: 4 });
    expect(message.message).toContain('nothing enforces');
  },
);

it('says nothing of code that fits the declared shape', () => {
  expect(lint(`${SCORES}scores.reshape([10]).argMax();`)).toEqual([]);
});

it('leaves a fault that needs no declared shape to its own rule', () => {
  const rules = lint(`${SCORES}scores.reshape([10]).add(tf.ones([9]));`).map(({ ruleId }) => ruleId);
  expect(rules).toEqual(['tensor/no-shape-mismatch']);
});

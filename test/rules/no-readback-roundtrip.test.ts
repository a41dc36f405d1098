import { expect, it } from 'vitest';
import { changedLines, expectReported, lint, run, RUNTIME, TF, typeErrors } from '../support/lint.js';

const rules = { 'tensor/no-readback-roundtrip': 'warn' } as const;

it('reports values that only go back to the device', () => {
  expectReported(
    `${TF}export async function f(x: tf.Tensor) {
      x.div(x.max().dataSync()[0]); // reported
      tf.tensor(await x.array()); // reported
      tf.tensor1d(Array.from(x.dataSync())); // reported
      const [mean] = await x.mean().data(); // reported
      const variance = x.square().mean().arraySync() as number; // reported
      return x.sub(mean).div(Math.sqrt(variance + 1e-5));
    }`,
    { rules },
  );
});

it('spares values that JavaScript needs', () => {
  expectReported(
    `${TF}export const shared = tf.ones([1]).dataSync()[0];
    export function f(x: tf.Tensor) {
      const logged = x.max().dataSync()[0];
      console.log(logged);
      const edited = x.dataSync();
      edited[0] = 0;
      let replaced = x.min().dataSync()[0];
      if (x.rank > 1) replaced = 0;
      const unused = x.dataSync();
      const count = x.sum().dataSync()[0];
      return [x.div(logged), tf.tensor(edited), x.add(replaced), tf.zeros([count]), x.slice(count), x.mul(shared)];
    }`,
    { rules },
  );
});

const tfjs = (line: string) => `${TF}const x = tf.tensor2d([[1, 2], [3, 4]]);\n${line}\nconsole.log(y.arraySync());`;
const runtime = (line: string) =>
  `${RUNTIME}const x = Tensor.from([[1, 2], [3, 4]]);\n${line}\nconsole.log(await y.toArray());`;

it.each([
  [tfjs('const y = x.div(x.max().dataSync()[0]);'), 'const y = x.div(x.max());'],
  [tfjs('const top = (await x.max().data())[0], y = x.div(top);'), 'const top = x.max(), y = x.div(top);'],
  [tfjs('const y = x.sub(await x.mean(0).array());'), 'const y = x.sub(x.mean(0));'],
  [tfjs('const y = tf.tensor2d(x.dataSync(), [1, 4]);'), 'const y = x.reshape([1, 4]);'],
  [runtime('const y = x.div(await x.max().toScalar());'), 'const y = x.div(x.max().unsqueezeTo(2));'],
])('suggests the tensor itself: %#', async (code, repair) => {
  const [{ fix, suggestions }] = lint(code, { rules });
  expect(fix).toBeUndefined();
  expect(changedLines(code, suggestions[0].output)).toEqual([repair]);
  expect(typeErrors(suggestions[0].output)).toEqual([]);
  expect(await run(suggestions[0].output)).toEqual(await run(code));
});

it.each(['const y = x.div(x.dataSync()[0]);', 'const y = x.div(x.max().dataSync()[0] + 1);'])(
  'has no suggestion for %s, where the tensor would mean something else',
  (line) => {
    expect(lint(tfjs(line), { rules })).toMatchObject([{ underlined: 'dataSync', suggestions: [] }]);
  },
);

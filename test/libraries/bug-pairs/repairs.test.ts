import { describe, expect, it } from 'vitest';
import { fixed, lint, STRICT } from '../../support/lint.js';
import { run } from './run.js';

const ORT = `import { Tensor } from 'onnxruntime-web';
const t = new Tensor('float32', [1, 2, 3, 4], [2, 2]);`;
const HF = `import { Tensor, RawImage, cat, cos_sim, full, matmul, ones } from '@huggingface/transformers';
const t = new Tensor('float32', [1, 2, 3, 4], [2, 2]);`;
const NDARRAY = `import ndarray from 'ndarray';
const t = ndarray([1, 2, 3, 4, 5, 6], [2, 3]);`;

/** Each row: a faulty expression, then what it gives after each repair. */
type Rows = [string, ...unknown[]][];

const FIXES: Record<string, Rows> = {
  [ORT]: [[`new Tensor('int64', Int32Array.of(7, -1), [1, 2]).data`, BigInt64Array.of(7n, -1n)]],
  [HF]: [
    ['(t * 2).data', Float32Array.of(2, 4, 6, 8)],
    ['(1 - t).data', Float32Array.of(0, -1, -2, -3)],
    ['(-t / 2).data', Float32Array.of(-0.5, -1, -1.5, -2)],
  ],
};

const SUGGESTIONS: Record<string, Rows> = {
  [ORT]: [
    [`new Tensor('float32', Uint8Array.of(7), [1]).data`, Float32Array.of(7), Uint8Array.of(7)],
    [`new Tensor('int32', BigInt64Array.of(7n), [1]).data`, Int32Array.of(7), BigInt64Array.of(7n)],
    [`new Tensor('float16', Float32Array.of(7), [1]).type`, 'float32'],
    [`new Tensor('int32', [7n], [1]).data`, Int32Array.of(7)],
    [`new Tensor('int32', [[1, 2], [3, 4]], [2, 2]).data`, Int32Array.of(1, 2, 3, 4)],
    [`new Tensor('int32', [[[1, 2]], [[3, 4]]], [2, 1, 2]).data`, Int32Array.of(1, 2, 3, 4)],
    [`new Tensor('int32', [Int32Array.of(1, 2)], [1, 2]).data`, Int32Array.of(1, 2)],
    [`new Tensor('int64', 16000, []).data`, BigInt64Array.of(16000n)],
    [`new Tensor('float32', t, [4]).dims`, [4]],
    [`new Tensor('float32', t.data, 4).dims`, [4]],
    [`new Tensor('float32', [4, 1], t.data).dims`, [4, 1]],
    [`new Tensor(t.data, 'float32', [4, 1]).dims`, [4, 1]],
    [`new Tensor([1, 2], [2, 1]).type`, 'float32'],
    ['t.reshape([-1, 1]).dims', [4, 1]],
    ['t[3]', 4],
    ['t.shape', [2, 2]],
    ['(({ shape }: Tensor) => shape)(t)', [2, 2]],
    ['t.length', 4],
    ['t.slice(1, 2)', Float32Array.of(2)],
    ['Math.max(...t)', 4],
    ['Array.from(t)', [1, 2, 3, 4]],
    ['t.getData()[1]', 2],
  ],
  [HF]: [
    ['t.gt(1).mean().item()', 0.75],
    ['t.view(4, 1).squeeze(-1).dims', [4]],
    ['((x: Tensor) => x.squeeze(-1))(t.view(4, 1)).dims', [4]],
    ['t.transpose(0, 1).data', Float32Array.of(1, 3, 2, 4)],
    ['t.view(1, 1, 4).transpose(-1, -2).dims', [1, 4, 1]],
    ['t.view([1, 4]).dims', [1, 4]],
    ['t.reshape([1, -1]).dims', [1, 4]],
    ['t.sum([1]).tolist()', [3, 7]],
    ['t.div(t.max()).data[0]', 0.25],
    ['t.mul(2n).data[0]', 2],
    ['t.clamp(2).data', Float32Array.of(2, 2, 3, 4)],
    ['ones([1]).mul(3).item()', 3, 3n],
    [`full([1], 51).to('uint8').div(255).item()`, Math.fround(0.2)],
    ['cat([ones([1]), full([1], 2)]).tolist()', [1, 2], [1n, 2n]],
    ['cos_sim(t, [1, 2, 3, 4])', 1],
    [`RawImage.fromTensor(full([6, 5, 3], 1).to('uint8')).size`, [5, 6]],
    ['RawImage.fromTensor(full([3, 6, 5], 1)).size', [5, 6]],
    ['(await matmul(t.view(1, 4), full([3, 4], 1))).dims', [1, 3]],
  ],
  [NDARRAY]: [
    ['t.T.shape', [3, 2]],
    ['t.transpose().shape', [3, 2]],
    ['t.get([1, 2])', 6],
    ['ndarray([[1, 2], [3, 4]], [2, 2]).get(1, 0)', 3],
  ],
};

const programs = (table: Record<string, Rows>) =>
  Object.entries(table).flatMap(([setUp, rows]) =>
    rows.map(([expression, ...results]) => [expression, `${setUp}\nconsole.log(${expression});`, results] as const),
  );

describe('fixes', () => {
  it.each(programs(FIXES))('%s', async (_, code, results) => {
    const output = fixed(code);
    expect(lint(output, { rules: STRICT })).toEqual([]);
    expect(await run(output)).toEqual(results);
  });
});

describe('suggestions', () => {
  it.each(programs(SUGGESTIONS))('%s', async (_, code, results) => {
    const messages = lint(code);
    expect(messages.map(({ fix }) => fix)).toEqual([undefined]);
    const outputs = messages[0]!.suggestions.map(({ output }) => output);
    expect((await Promise.all(outputs.map(run))).flat()).toEqual(results);
    expect(outputs.flatMap((output) => lint(output))).toEqual([]);
  });
});

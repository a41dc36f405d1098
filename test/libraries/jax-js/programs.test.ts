import { describe, expect, it } from 'vitest';
import { expectProgram } from '../../support/analyse.js';
import { fixed, lint, run, STRICT } from '../../support/lint.js';
import { programs } from './programs.js';
import { imports, SILENT } from './subject.js';

const outcome = (code: string) => run(code).then(JSON.stringify, () => 'throws');

describe.each(Object.entries(programs))('%s', (_, text) => {
  const [buggy, mended] = ['$1', '$2'].map(
    (side) => `${imports}${text.replace(/«(.*?)¦(.*?)»/g, side)}\nconsole.log(output.js());`,
  );

  it('is reported once, as it really fails', async () => {
    const line = buggy.split('\n').findIndex((own) => own.endsWith('// fails')) + 1;
    const messages = lint(buggy);
    expect(messages).toHaveLength(1);
    const [{ message, line: reported }] = messages;
    if (reported !== line) expect(message).toContain(`main.ts:${line}`);
    const real = await outcome(buggy);
    expect(real).not.toBe(await outcome(mended));
    if (real !== 'throws') expect(message).toMatch(SILENT);
  });

  it('is quiet once mended, and strict fixes leave its result alone', async () => {
    expect(lint(mended)).toEqual([]);
    expect(await run(fixed(mended, { rules: STRICT }))).toEqual(await run(mended));
  });
});

/** Code that runs, the rule that reports it, what it really gives, and what it gives after its first repair. */
const SILENT_FAILURES: [string, string, unknown, unknown?][] = [
  [
    'np.array(new Float32Array([1, 2, 3]), { shape: [2, 2] })',
    'no-multidim-from-vec',
    [
      [1, 2],
      [3, undefined],
    ],
    'throws',
  ],
  ['np.array(new Float32Array([1, 2, 3]), { shape: [1, 2] })', 'no-multidim-from-vec', [[1, 2]], 'throws'],
  [
    'np.array([[1, 2], [3], [4, 5, 6]])',
    'no-shape-mismatch',
    [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
  ],
  ['np.array([new Float32Array(2), new Float32Array(2)] as any)', 'no-dtype-mismatch', [NaN, NaN]],
  ['np.array([1, 2], [2, 1] as any)', 'no-silent-failure', [1, 2], [[1], [2]]],
  ['np.array([1.5, 2], np.int32 as any)', 'no-silent-failure', [1.5, 2], [1, 2]],
  ['np.ones([1, 2]).sum(-1, true as any)', 'no-silent-failure', [2], [[2]]],
  ['np.ones([1, 2]).sum(-1, { keepDims: true } as any)', 'no-silent-failure', [2]],
  ['np.ones([2]).reshape(2, 1)', 'no-shape-mismatch', [1, 1], [[1], [1]]],
  ['np.ones([1, 1, 2]).transpose(0, 2, 1)', 'no-shape-mismatch', [[[1]], [[1]]], [[[1], [1]]]],
  ['np.ones([1, 1, 2]).flatten(1)', 'no-silent-failure', [1, 1]],
  ['np.dot(np.ones([1, 3]), np.ones([1]))', 'no-shape-mismatch', [3]],
  ['np.matmul(np.ones([2, 1]), np.ones([3]))', 'no-shape-mismatch', [3, 3]],
  ['lax.reduceWindow(np.ones([2]), np.sum, [3])', 'no-shape-mismatch', []],
  ['np.arange(3).mul(0.5)', 'no-silent-failure', [0, 0, 0], [0, 0.5, 1]],
  ['np.arange(3).div(2.5)', 'no-silent-failure', [0, 0, 1]],
  ['np.arange(3).div(255)', 'no-silent-failure', [0, 0, 0]],
  ['np.arange(3).div(np.array([2, 2, 2]))', 'no-silent-failure', [0, 0, 1], [0, 0.5, 1]],
  ['np.trueDivide(np.arange(3), 2)', 'no-silent-failure', [0, 0, 1], [0, 0.5, 1]],
  ['np.arange(2).less(0.5)', 'no-silent-failure', [false, false], [true, false]],
  ['np.arange(0, 1, 0.5)', 'no-silent-failure', [0, 0], [0, 0.5]],
  ['nn.leakyRelu(np.arange(-1, 1), 0.5)', 'no-silent-failure', [0, 0], [-0.5, 0]],
  ['np.array([true, true]).sum()', 'no-silent-failure', true, 2],
  ['np.array([true, false]).mul(-2).add(1)', 'no-silent-failure', [1, 1], [-1, 1]],
  ['np.subtract(1, np.array([true, false]))', 'no-dtype-mismatch', [1, 1], [0, 1]],
  ['np.array([1, 4], { dtype: np.uint32 }).sub(1)', 'no-dtype-mismatch', [1, 4], [0, 3]],
  ['np.array([5, 6, 7]).slice(np.array([true, false, true]))', 'no-dtype-mismatch', [6, 5, 6]],
  ['np.take(np.array([5, 6]), np.arange(3)).slice([0, 2])', 'no-shape-mismatch', [5, 6]],
  ['jit((x) => np.array((x.sum() as any) * 2))(np.ones([2]))', 'no-native-operator', NaN],
];

it.each(SILENT_FAILURES)('reports %s, which jax-js lets pass', async (expression, rule, garbage, repaired) => {
  const code = `${imports}\nconsole.log(${expression}.js());`;
  expect(await run(code)).toEqual([garbage]);
  const messages = lint(code);
  expect(messages).toMatchObject([{ ruleId: `tensor/${rule}`, message: expect.stringMatching(SILENT) }]);
  if (repaired === undefined) return;
  const output = messages[0].fix ? fixed(code) : messages[0].suggestions[0].output;
  expect(await run(output).catch(() => ['throws'])).toEqual([repaired]);
});

it('is quiet where the odd behaviour is harmless or meant', async () => {
  const code = `${imports}
    function cellOf(flat: np.Array, width: number) {
      return [flat.ref.div(width), flat.mod(width)];
    }
    function rowsOf(table: np.Array) {
      const rows = np.arange(4).div(2);
      return np.take(table, rows, 0);
    }
    const loss = np.ones([2]).sum();
    console.log(
      (loss as any) * 2,
      cellOf(np.arange(6), 3),
      rowsOf(np.ones([2, 3])),
      np.arange(3).div(2),
      np.arange(3).mul(200).div(255),
      np.arange(3).div(np.arange(1, 4)),
      np.arange(3).greater(0.5),
      np.arange(3).mul(2).add(-1),
      np.array([1, 2], np.float32 as any),
      np.array([1, 2], [2] as any),
      np.ones([2, 3]).sum(0, false as any),
      np.ones([2, 3]).transpose(0 as any, 1),
      np.array([true, false]).mul(np.ones([2])),
      np.floorDivide(np.arange(4), np.array(2, { dtype: np.int32 })),
      np.take(np.ones([3]), np.array([0, 2])),
      np.array([np.array(1), np.array(2)] as any),
      jit((x, n) => x.mul(n * 2), { staticArgnums: [1] })(np.ones([2]), 3),
    );`;
  expect(lint(code)).toEqual([]);
  expect(await run(code)).toHaveLength(17);
});

describe('repairs keep every reference count', () => {
  const SET_UP = 'const x = np.array([[1, 2, 3], [4, 5, 6]]);\nconst b = np.array([1, 2, 3]);';
  const report = 'console.log(y.js(), x.refCount, b.refCount);';
  const sums = [
    [2, 4, 6],
    [5, 7, 9],
  ];

  it.each([
    ['const y = x.add(b);', 'np.expandDims(b, 0)', [sums, 0, 0]],
    ['const y = x.ref.add(b.ref);', 'np.expandDims(b.ref, 0)', [sums, 1, 1]],
    ['const y = jit((p, q) => p.add(q.reshape([3])).reshape([2, 3]))(x, b);', 'jit', [sums, 0, 0]],
    ['const y = x.reshape([1, 2, 3]).add(b).slice(0);', 'np.expandDims(b, [0, 1])', [sums, 0, 0]],
    ['const y = (x + b).neg().neg();', 'x.ref.add(', [sums, 1, 1]],
  ])('in %s', async (statement, repair, logged) => {
    const output = fixed(`${imports}\n${SET_UP}\n${statement}\n${report}`, { rules: STRICT, fileName: 'main.js' });
    expect(output).toContain(repair);
    expect(await run(output)).toEqual(logged);
  });

  it('with no numpy in scope', async () => {
    const code = `import { random } from '@jax-js/jax';
      const x = random.normal(random.key(0), [2, 3]);
      console.log(x.add(random.normal(random.key(1), [3])).js(), x.refCount);`;
    const output = fixed(code, { rules: STRICT });
    expect(output).toContain('[3]).slice(null)');
    expect(await run(output)).toEqual(await run(code));
  });

  it.each([
    ['np.dot(x, np.ones([4, 3]))', [[2, 4]]],
    ['np.matmul(x, np.ones([4, 3]))', [[2, 4]]],
    ['x.matmul(b)', [[2]]],
    ['x.T', [[3, 2]]],
    ['x.reshape(3, 2)', [[3, 2]]],
    ['np.zeros(2, 3)', [[2, 3]]],
    ['np.concatenate(x, np.ones([2, 1]), 1)', [[2, 4]]],
    ['x.ref.sub(x.mean(1))', [[2, 3]]],
    ['x.ref.sum(1, { keepdims: true }).sub(x.sum(1))', [[2, 1], [2]]],
    ['np.array(new Uint8Array(3))', [[3]]],
    ['np.where(x, 1, 2)', [[2, 3]]],
  ])('in the suggestions for %s', async (expression, shapes) => {
    const code = `${imports}\n${SET_UP}\nconsole.log(${expression}.shape);`;
    const [{ suggestions }] = lint(code, { fileName: 'main.js' });
    const results = await Promise.all(suggestions.map(({ output }) => run(output)));
    expect(results.flat()).toEqual(shapes);
  });

  it('in the fix for flat data', async () => {
    const code = `${imports}
      function load(data: Int32Array, rows: number) {
        const shape = [rows, 2];
        return np.array(data, { shape, dtype: np.int32 });
      }
      console.log(load(new Int32Array([1, 2, 3, 4]), 2).js());`;
    const output = fixed(code);
    expect(output).toContain('np.array(data, { dtype: np.int32 }).reshape(shape)');
    expect(await run(output)).toEqual([
      [
        [1, 2],
        [3, 4],
      ],
    ]);
  });

  it('in an inserted assertion', async () => {
    const code = `${imports}
      function forward(x: np.Array) {
        return np.matmul(x.transpose([1, 0]), np.ones([3, 1]));
      }
      console.log(jit(forward)(np.ones([3, 2])).js());`;
    const output = fixed(code, { settings: { runtimeModule: 'eslint-plugin-tensor/runtime' } });
    expect(output).toContain("assertShape(x, [3, '_'], 'x');");
    expect(await run(output)).toEqual([[[3], [3]]]);
  });
});

it('serves the rules that are not about one op', async () => {
  const code = `${imports}
    import { assertShape } from 'eslint-plugin-tensor/runtime';
    export function pair(x: np.Array, y: np.Array) {
      const [rows] = assertShape(x, ['_', 3]);
      const [others] = assertShape(y, ['_', 3]);
      return x.add(y);
    }
    const x = np.array([1, 3]); // shape: [3]
    console.log(x.ref.div(x.mean().item()).js(), x.refCount);`;
  const messages = lint(code, { rules: STRICT });
  expect(messages.map(({ ruleId }) => ruleId)).toEqual([
    'tensor/no-dim-confusion',
    'tensor/valid-shape-comment',
    'tensor/no-readback-roundtrip',
  ]);
  expect(await run(messages[2].suggestions[0].output)).toEqual([[0.5, 1.5], 0]);
});

it('follows members, symbols and trees', () => {
  expectProgram(`${imports}
    export async function members(x: np.Array, batch: number) {
      const images = np.zeros([batch, 28, 28]);
      const flat = images.ref.reshape([images.shape[0], -1]); // shape: [batch, 784] float32
      const [row] = np.ones([2, 5]);
      const again = await row.blockUntilReady(); // shape: [5] float32
      const sized = np.zeros([again.size, again.ndim], { dtype: again.dtype }); // shape: [5, 1] float32
      const values = np.array(await np.arange(6).reshape([2, 3]).data()); // shape: [6] int32
      const nested = np.array(np.ones([2, 3]).js()); // shape: [2, 3]
      const window = np.ones([9, 4]).slice([batch, batch + 3]); // shape: [3, 4]
      const each = vmap((image: np.Array) => image.sum(0))(images); // shape: [batch, 28]
      const flags = np.argmax(x, 1).equal(0);
      flags.sum(); // error: silent
      np.ones([2]).item(); // error: shape one value
      np.ones([2]).data()[0]; // error: operator promise
      np.ones([2])[0]; // error: operator
      'loss: ' + np.ones([2]); // error: operator string
      np.max(np.ones([2]), np.ones([2]) as any); // error: axis np.maximum
      jit((y) => y.item())(np.ones([])); // error: operator traced
    }
    export function cyclicTree() {
      const node: any = { w: np.ones([2]) };
      node.self = node;
      return tree.ref(node).w; // shape: [2]
    }
    export function unknownTree(params: object, x: np.Array) {
      const next = tree.map((leaf: np.Array) => leaf.sum(3), params);
      return vmap((row: np.Array) => row.sum(2))(x);
    }`);
});

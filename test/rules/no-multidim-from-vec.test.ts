import { describe, expect, it } from 'vitest';
import {
  changedLines,
  expectReported,
  fixed,
  JAX,
  lint,
  run,
  RUNTIME,
  suggested,
  typeErrors,
} from '../support/lint.js';

const withOptions = (options: object) => ({ rules: { 'tensor/no-multidim-from-vec': ['error', options] } }) as const;
const unchecked = withOptions({ report: 'unchecked' });

describe('on the runtime', () => {
  it('reports two or more axes that no check guards', () => {
    expectReported(`${RUNTIME}import assert from 'node:assert';
      export function unchecked(v: number[], rows: number, shape: number[]) {
        Tensor.fromVec(v, [rows, 3]); // reported
        Tensor.fromVec(v, shape); // reported
        return [Tensor.fromVec(v), Tensor.fromVec(v, v.length), Tensor.fromVec(v, [v.length])];
      }
      export function anyRank(v: number[], shape: number[], options: { dtype?: 'int32' }) {
        Tensor.fromVec([...v, 1], options);
        if (v.length !== shape.reduce((a, b) => a * b, 1)) throw new Error();
        return Tensor.fromVec(v, shape);
      }
      export const untyped = (v: any, dims: any) => Tensor.fromVec(v, dims); // reported
      export const right = (h: number, w: number) => Tensor.fromVec(new Float32Array(h * w), [h, w]);
      export const sliced = (v: number[]) => Tensor.fromSlice(v, [2, 3]); // reported
      export function thrown(v: number[], rows: number) {
        if (v.length !== rows * 3) throw new Error();
        return Tensor.fromVec(v, [rows, 3]);
      }
      export function asserted(v: number[]) {
        assert.strictEqual(v.length, 6);
        return Tensor.fromVec(v, [2, 3]);
      }
      export function otherData(v: number[], other: number[]) {
        assert(other.length === 6);
        return Tensor.fromVec(v, [2, 3]); // reported
      }
      export function onlyWarned(v: number[]) {
        if (v.length !== 6) console.warn('odd');
        return Tensor.fromVec(v, [2, 3]); // reported
      }
      export function onlyDivisible(v: number[]) {
        if (v.length % 2 !== 0) throw new Error();
        return Tensor.fromVec(v, [2, -1]); // reported
      }`);
  });

  it('alone reports a wrong length, with the counts', () => {
    const messages = lint(
      `${RUNTIME}const data = [1, 2, 3, 4, 5];\nTensor.fromVec(data, [2, 3]);\nTensor.fromVec(data, [2, -1]);`,
    );
    expect(messages.map(({ ruleId, message }) => [ruleId, message])).toEqual([
      ['tensor/no-multidim-from-vec', 'fromVec needs 6 values for [2, 3], but data has 5.'],
      ['tensor/no-multidim-from-vec', 'fromVec needs a multiple of 2 values for [2, -1], but data has 5.'],
    ]);
  });

  it('says truthfully that the runtime checks', () => {
    const [{ message, underlined }] = lint(`${RUNTIME}export const f = (v: number[]) => Tensor.fromVec(v, [2, 3]);`);
    expect(underlined).toBe('fromVec');
    expect(message).toContain('This runtime checks the length');
  });

  const logged = (expression: string) => `${RUNTIME}const next = <T>(value: T) => (console.log(value), value);
    const data = [1, 2, 3, 4], shape = [2, 2] as const;\nconst t =\n${expression};\nconsole.log(t.dtype, await t.toArray());`;

  it.each([
    ['Tensor.fromVec(data, shape)', 'Tensor.fromVec(data).reshape(shape)'],
    ['Tensor.fromSlice(next(data), [next(2), 2])', 'Tensor.fromSlice(next(data)).reshape([next(2), 2])'],
    [
      "Tensor.fromVec(data, [next(2), 2], { dtype: 'int32' })",
      "Tensor.fromVec(data, { dtype: 'int32' }).reshape([next(2), 2])",
    ],
    ['Tensor.fromVec(data, [2, 2] as const,)', 'Tensor.fromVec(data).reshape([2, 2] as const)'],
    [
      'Tensor.fromVec(/* a */ data, /* b */ [2, /* c */ 2])',
      'Tensor.fromVec(data).reshape([2, /* c */ 2] /* a */ /* b */)',
    ],
    ['Tensor.fromVec(data, // rows\n[2, 2])', 'Tensor.fromVec(data).reshape([2, 2] // rows\n)'],
  ])('fixes %s', async (before, after) => {
    expect(fixed(logged(before), unchecked)).toBe(logged(after));
    expect(typeErrors(logged(after))).toEqual([]);
    expect(await run(logged(after))).toEqual(await run(logged(before)));
  });

  it('only suggests where side effects would change places', () => {
    expect(suggested(logged('Tensor.fromVec(data, [next(2), 2], next({}))'), unchecked)).toEqual([
      'Tensor.fromVec(data, next({})).reshape([next(2), 2]);',
    ]);
  });

  it('is a fix only where the flat tensor keeps no memory that the code frees', () => {
    const made = (code: string) =>
      `import { scope, Tensor } from 'eslint-plugin-tensor/runtime';\ndeclare const v: number[];\n${code.replace('MADE', 'Tensor.fromVec(v, [2, 3])')}`;
    for (const code of ['export const f = () => MADE;', 'const t = MADE; t.dispose();', 'using t = MADE;'])
      expect(suggested(made(code))).toHaveLength(1);
    for (const code of ['export const f = () => scope(() => MADE);', 'export const f = () => MADE.relu();'])
      expect(fixed(made(code))).toContain('Tensor.fromVec(v).reshape([2, 3])');
  });

  it('has no repair for a hole', () => {
    expect(suggested(logged('Tensor.fromVec(data, [2, -1])'), unchecked)).toEqual([]);
  });
});

describe('options', () => {
  const code = `${RUNTIME}Tensor.fromVec([1, 2, 3, 4], [2, 2]);
    export const unknown = (v: number[]) => Tensor.fromSlice(v, [2, 2]);
    export const wrong = () => Tensor.fromVec([1, 2, 3], [2, 2]);`;

  it.each([
    [{}, [3, 4]],
    [{ report: 'unchecked' }, [2, 3, 4]],
    [{ report: 'mismatched' }, [4]],
    [{ functions: ['fromSlice'] }, [3, 4]],
  ])('%j reports lines %j', (options, lines) => {
    expect(lint(code, withOptions(options)).map(({ line }) => line)).toEqual(lines);
  });

  it('blames a wrong length on the caller that passes it', () => {
    expectReported(
      `${RUNTIME}const square = (v: number[]) => Tensor.fromVec(v, [2, 2]);\nsquare([1, 2, 3]); // reported`,
      withOptions({ report: 'mismatched' }),
    );
  });
});

describe('on other bindings', () => {
  const binding = `class Grid {
      constructor(readonly data: number[], readonly dims: number[]) {}
      static fromVec(data: number[], dims: number[], _device?: string) { return new Grid(data, dims); }
      static fromData(data: number[], dims: number[]) { return new Grid(data, dims); }
      reshape(dims: number[]) {
        if (dims[0] * dims[1] !== this.data.length) throw new Error('cannot reshape');
        return new Grid(this.data, dims);
      }
    }
    const read = (text: string): number[] => (console.log('read'), JSON.parse(text));
    const data = read('[1, 2, 3, 4]');\n`;

  it.each([
    ['Grid.fromVec([1, 2], [2, 1])', 'Grid.fromVec([1, 2], [2]).reshape([2, 1])'],
    ["Grid.fromVec(data, [2, 2], 'cpu')", "Grid.fromVec(data, [data.length], 'cpu').reshape([2, 2])"],
    [
      "Grid.fromVec(read('[1, 2]'), [2, 1])",
      "((data) => Grid.fromVec(data, [data.length]))(read('[1, 2]')).reshape([2, 1])",
    ],
  ])('suggests a repair of %s that reads the data once', async (before, after) => {
    const program = (expression: string) => `${binding}console.log(${expression}.dims);\nexport {};`;
    expect(suggested(program(before), unchecked)).toEqual([`console.log(${after}.dims);`]);
    expect(typeErrors(program(after))).toEqual([]);
    expect(await run(program(after))).toEqual(await run(program(before)));
  });

  it('counts a shape of unknown rank as several axes', () => {
    expectReported(`${binding}export const f = (dims: number[]) => Grid.fromVec(data, dims); // reported`);
  });

  it('does not count nested lists or bytes as values', () => {
    const declaration = 'declare function fromVec(v: unknown, s: number[]): Grid;\n';
    expect(
      lint(`${binding}${declaration}fromVec([[1, 2], [3, 4]], [2, 2]);\nfromVec(new ArrayBuffer(16), [2, 2]);`),
    ).toEqual([]);
  });

  it('goes by the functions option', () => {
    const calls = 'Grid.fromVec(data, [2, 2]);\nGrid.fromData(data, [2, 2]); // reported';
    expectReported(binding + calls, withOptions({ functions: ['fromData'] }));
  });

  it('ignores a result that is no tensor, and cannot repair one with no reshape', () => {
    const declare = (result: string) =>
      `declare function fromVec(v: number[], s: number[]): ${result};\nfromVec([1], [2, 2]);`;
    expect(lint(declare('{ points: number[] }'))).toEqual([]);
    expect(lint(declare('any'))).toEqual([]);
    expect(suggested(declare('{ shape: number[] }'))).toEqual([]);
  });
});

describe('on jax-js', () => {
  const program = (expression: string) =>
    `${JAX}const data = new Int32Array([1, 2, 3, 4]), shape = [2, 2];\nconsole.log(${expression}.js());`;

  it.each([
    ['np.array(data, { shape })', 'np.array(data).reshape(shape)'],
    ['np.array(data, { shape: [1, 4], dtype: np.int32 })', 'np.array(data, { dtype: np.int32 }).reshape([1, 4])'],
  ])('fixes %s', async (before, after) => {
    expect(fixed(program(before), unchecked)).toBe(program(after));
    expect(await run(program(after))).toEqual(await run(program(before)));
  });

  it('makes a silently wrong length throw', async () => {
    const code = program('np.array(data, { shape: [2, 3] })');
    expect(lint(code)[0].message).toMatch(/needs 6 values for \[2, 3\], but data has 4\. It may not throw/);
    expect(await run(code)).toHaveLength(1);
    await expect(run(fixed(code))).rejects.toThrow(/reshape/i);
  });

  it('spares a plain array, which the library counts', () => {
    expect(lint(program('np.array([1, 2, 3, 4], { shape })'))).toEqual([]);
  });

  it('leaves an options object that is written elsewhere as it is', () => {
    const code = `${JAX}const options = { shape: [2, 2] };\nnp.array(new Float32Array(4), options);`;
    expect(lint(code, unchecked)).toHaveLength(1);
    expect(changedLines(code, fixed(code, unchecked))).toEqual([]);
  });
});

it('takes lengths that are written alike for right, and knows the buffer of a picture', () => {
  expectReported(`${JAX}export function positions(other: number[]) {
      const points = [1];
      draw(points);
      const data = new Float32Array(points.length * 3);
      for (let i = 0; i < points.length; i++) data[3 * i] = points[i];
      np.array(data, { shape: [points.length, 3] });
      np.array(data, { shape: [other.length, 3] }); // reported
    }
    export function pixels(context: CanvasRenderingContext2D, bytes: ArrayBuffer) {
      const { data } = context.getImageData(0, 0, 8, 8);
      np.array(new Float32Array(new Uint8Array(data.buffer)), { shape: [8, 8, 4] });
      const part = new Uint8ClampedArray(bytes, 4, 256);
      np.array(new Float32Array(new Uint8Array(part.buffer)), { shape: [8, 8, 4] }); // reported
    }`);
});

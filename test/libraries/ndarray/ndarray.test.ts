import fc from 'fast-check';
import ndarray from 'ndarray';
import { Tensor } from 'onnxruntime-common';
import { describe, expect, it } from 'vitest';
import { expectProgram } from '../../support/analyse.js';
import { expectAgreement, operand, size, sizes, type Subject } from '../../support/oracle.js';

const imports = `import ndarray from 'ndarray';`;

const positions = (shape: number[]) =>
  shape.reduce<number[][]>(
    (heads, length) => heads.flatMap((head) => [...Array(length).keys()].map((index) => [...head, index])),
    [[]],
  );

/** The library never throws, so a view counts as refused if one of its cells cannot be read. */
const subject: Subject = {
  imports,
  scope: { ndarray },
  tensorType: 'ndarray.NdArray',
  observe(view) {
    if (!view.shape.every((length) => Number.isInteger(length) && length >= 0)) throw new Error('not a shape');
    if (positions(view.shape).some((position) => Object.is(view.get(...position) ?? NaN, NaN)))
      throw new Error('no such cell');
    return { shape: view.shape, dtype: view.dtype };
  },
};

/** Leaves NaN between the rows, so that a view that runs over the end of one does not land in the next. */
function spacedOut(_data: Float32Array, shape: number[]) {
  const view = ndarray(new Float32Array(1000).fill(NaN), shape, [100, 10, 1].slice(-shape.length));
  for (const position of positions(shape)) view.set(...position, 1);
  return view;
}

const anyShape = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 3 });
const count = (shape: number[]) => shape.reduce((a, b) => a * b, 1);
const array = (shape: number[]) => operand(`ndarray(new Float32Array(${size(count(shape))}), ${sizes(shape)})`);

describe('against ndarray', () => {
  it('names dtypes', () =>
    expectAgreement(subject, [
      ...[Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, BigInt64Array, BigUint64Array]
        .concat([Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array, ArrayBuffer])
        .map(({ name }) => `ndarray(new ${name}(${size(4)}), [2, 2])`),
      ...['Buffer.alloc(3)', '[1, 2, 3]', '[[1, 2], [3, 4]]', '[[1, 2], [3, 4]], [2, 2]', '[1], []'].map(
        (args) => `ndarray(${args})`,
      ),
      ...['[-1, 2]', '[1.5, 2]', '2, 2', '[2, 2], [2]', '[0, 9]'].map((args) => `ndarray([1, 2, 3, 4], ${args})`),
    ]));

  it('needs data that fills the shape', () =>
    expectAgreement(
      subject,
      fc
        .tuple(anyShape, fc.integer({ min: -1, max: 2 }), fc.nat(2))
        .map(
          ([shape, slip, offset]) =>
            `ndarray(new Int32Array(${size(count(shape) + slip)}), ${sizes(shape)}, undefined, ${size(offset)})`,
        ),
    ));

  it('follows strides and offsets', () =>
    expectAgreement(
      subject,
      anyShape.chain((shape) =>
        fc
          .tuple(
            fc.nat(16),
            fc.tuple(...shape.map(() => fc.integer({ min: -3, max: 4 }))),
            fc.option(fc.nat(6), { freq: 2 }),
          )
          .map(
            ([length, stride, offset]) =>
              `ndarray(new Uint8Array(${size(length)}), ${sizes(shape)}, ${sizes(stride)}, ${offset === null ? '' : size(offset)})`,
          ),
      ),
      { runs: 120 },
    ));

  it.each(['lo', 'hi', 'pick', 'step'])('takes a view with %s', (name) => {
    const argument = fc.oneof(fc.integer({ min: -2, max: 4 }).map(size), fc.constant('null'));
    return expectAgreement(
      { ...subject, scope: { ndarray: spacedOut } },
      anyShape.chain((shape) =>
        fc.array(argument, { maxLength: shape.length }).map((args) => `${array(shape)}.${name}(${args})`),
      ),
      // In an empty view, an overshoot on another axis reads nothing.
      { skip: (code, error) => name === 'hi' && !error && /hi\(.*\b0\b/.test(code) },
    );
  });

  it('transposes', () =>
    expectAgreement(
      subject,
      anyShape.chain((shape) =>
        fc
          .tuple(fc.shuffledSubarray([...shape.keys()], { minLength: shape.length }), fc.constantFrom(0, 0, 0, 1, -1))
          .map(([order, shift]) => `${array(shape)}.transpose(${order.map((axis) => axis + shift)})`),
      ),
    ));

  it('reads a cell with as many indexes as it has axes', () =>
    expectAgreement(
      subject,
      fc
        .tuple(anyShape, fc.nat(4))
        .map(([shape, given]) => `ndarray([${array(shape)}.get(${Array(given).fill(0)})], [1])`),
    ));

  it('has properties', () =>
    expectAgreement(
      subject,
      anyShape.map((shape) => {
        const x = array(shape);
        return `ndarray(${x}.data, [${x}.size], [${x}.stride.length - ${x}.dimension]).hi(${x}.shape[0])`;
      }),
      { runs: 10 },
    ));
});

describe('programs', () => {
  const grid = 'ndarray(Float32Array.of(1, 2, 3, 4, 5, 6), [2, 3])';
  // Each row: code that does not throw, what it really gives, and the kind of fault.
  const SILENT: [string, unknown, string][] = [
    [`${grid}.get(1)`, undefined, 'rank'],
    [`${grid}.get([1, 1])`, undefined, 'rank'],
    [`${grid}.get(0, 1, 2)`, 2, 'silent'],
    [`${grid}.get(0, 3)`, 4, 'shape'],
    [`${grid}.get(0, -1)`, undefined, 'shape'],
    [`${grid}.index(1)`, NaN, 'rank'],
    [`${grid}.set(1, 9)`, undefined, 'rank'],
    [`${grid}.set(0, 1, 2, 9)`, 2, 'rank'],
    [`${grid}.transpose().shape`, [2, 3], 'silent'],
    [`${grid}.transpose(1, 1).shape`, [3, 3], 'axis'],
    [`${grid}.transpose(1).shape`, [3, 3], 'axis'],
    [`${grid}.lo(0, 1).hi(1, 3).get(0, 2)`, 4, 'shape'],
    [`${grid}.pick(null, null, 1).shape`, [2, 3], 'silent'],
    [`Array.from(${grid})`, [], 'operator'],
    [`${grid}.T`, undefined, 'operator'],
    [`${grid}[0]`, undefined, 'operator'],
    [`ndarray(new Uint8Array(5), [2, 3]).shape`, [2, 3], 'shape'],
  ];

  it.each(SILENT)('%s does not throw', (code, result) =>
    expect(new Function('ndarray', `return ${code};`)(ndarray)).toEqual(result),
  );

  it('reports silent failures as silent', () =>
    expectProgram([imports, ...SILENT.map(([code, , kind]) => `${code}; // error: ${kind} silently`)].join('\n')));

  it('proves data short for every size', () =>
    expectProgram(`${imports}
      export function image(w: number, h: number) {
        ndarray(new Uint8Array(w * h * 3), [h, w, 4]); // error: shape
        ndarray(new Uint8Array(w * h * 3), [w, h, 4], [4, 4 * w, 1]); // error: shape
        const rgb = ndarray(new Uint8Array(w * h * 4), [w, h, 3], [4, 4 * w, 1]); // shape: [w, h, 3] uint8
        rgb.get(0, 0); // error: rank
        rgb * 2; // error: operator
      }
    `));

  it('leaves deliberate code alone', () =>
    expectProgram(`${imports}
      const pooled = ndarray(new Float32Array(64), [2, 3]); // shape: [2, 3]
      ndarray([], [2, 3]).set(1, 2, 5);
      ndarray({ get: (i) => i, set() {}, length: 0 }, [9, 9]);
      pooled.get(1, 2, 0) + (pooled.get(2, 0) ?? 0) + pooled.lo(1, 1).get(-1, -1) + pooled.pick(0, 0) * 2;
      const swapped = ndarray(new Uint8Array(24), [2, 3, 4]).transpose(1, 0); // shape: [3, 2, 4]
      export function cell(x: ndarray.NdArray, position: number[], channel: number) {
        return x.get(...position) + pooled.pick(channel).get(0, 0);
      }
    `));
});

it("refuses another library's tensor as data, as the first read does", () => {
  const tensor = new Tensor(new Float32Array(6), [2, 3]);
  expect(() => ndarray(tensor as any, [2, 3]).get(0, 0)).toThrow(TypeError);
  expectProgram(`import ndarray from 'ndarray';
    import type { Tensor } from 'onnxruntime-common';
    declare const infer: () => Tensor;
    ndarray(infer(), [2, 3]); // error: dtype Pass its data
    ndarray(infer().data, [2, 3]);
    ndarray(ndarray(new Float32Array(6)), [2, 3]);
  `);
});

import fc from 'fast-check';
import * as ort from 'onnxruntime-common';
import { describe, it } from 'vitest';
import { expectProgram } from '../../support/analyse.js';
import { expectAgreement, operand, size, sizes, type Subject } from '../../support/oracle.js';

const imports = `import * as ort from 'onnxruntime-common';`;

const subject: Subject = {
  imports,
  scope: { ort },
  tensorType: 'ort.Tensor',
  observe(tensor) {
    if (tensor.location.startsWith('cpu') && [...tensor.data].some(Number.isNaN)) throw new Error('NaN');
    return { shape: tensor.dims, dtype: tensor.type };
  },
};

const NUMERIC = ['float32', 'float64', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'];
const DTYPES = [...NUMERIC, 'float16', 'bool', 'int4', 'uint4', 'string', 'float', 'constructor'];
const CLASSES = [Float32Array, Float64Array, Int8Array, Int16Array, Int32Array, BigInt64Array, Uint8Array];
const BUFFERS = [
  ...[...CLASSES, Uint8ClampedArray, Uint16Array, Uint32Array, BigUint64Array, ArrayBuffer].map(
    ({ name }) => `new ${name}(${size(4)})`,
  ),
  'Buffer.alloc(4)',
];

const shape = fc.array(fc.integer({ min: 0, max: 4 }), { maxLength: 4 });
const count = (dims: number[]) => dims.reduce((a, b) => a * b, 1);
const slip = fc.constantFrom(0, 0, 0, 1, -1);
const floats = (dims: number[]) => `new ort.Tensor('float32', new Float32Array(${size(count(dims))}), ${sizes(dims)})`;

describe('against ONNX Runtime', () => {
  it('pairs every dtype with every class of data', () =>
    expectAgreement(subject, [
      ...DTYPES.flatMap((dtype) => BUFFERS.map((data) => `new ort.Tensor('${dtype}', ${data}, [2, 2])`)),
      ...BUFFERS.flatMap((data) => [`new ort.Tensor(${data})`, `new ort.Tensor(${data}, [4, 1])`]),
    ]));

  it('converts plain arrays', () =>
    expectAgreement(subject, [
      ...[...NUMERIC, 'bool', 'int4'].flatMap((dtype) =>
        ['[1, 0]', '[1n, 0n]', '[true, false]', '[]', '3'].map((data) => `new ort.Tensor('${dtype}', ${data})`),
      ),
      ...['[1, 2]', '[1n]', '[true]', "['a', 'b']", '[]', '[[1], [2]]'].map((data) => `new ort.Tensor(${data})`),
      `new ort.Tensor('int64', [1.5])`,
      `new ort.Tensor('string', ['a', 'b'], [2, 1])`,
      `new ort.Tensor('float32', [[1, 2], [3, 4]])`,
      `new ort.Tensor('float32', [[1, 2], [3, 4]], [2, 2])`,
      `new ort.Tensor('float32', [[1], [3]], [2, 1])`,
      `new ort.Tensor('float32', [new Float32Array(2), new Float32Array(2)], [2])`,
    ]));

  it('counts data against dims', () =>
    expectAgreement(
      subject,
      fc.tuple(shape, slip, fc.constantFrom('uint8', 'uint4'), fc.boolean()).map(([dims, off, dtype, halved]) => {
        const length = Math.max(0, Math.ceil(count(dims) / (halved ? 2 : 1)) + off);
        return `new ort.Tensor('${dtype}', new Uint8Array(${size(length)}), ${sizes(dims)})`;
      }),
      { runs: 80 },
    ));

  it('refuses dims that are not a list of sizes, and arguments out of order', () =>
    expectAgreement(subject, [
      ...['[-1, 3]', '[1.5, 4]', '6', "['batch', 6]", '[1n, 6]', '[undefined, 6]', '[[2, 3]]', 'Int32Array.of(6)'].map(
        (dims) => `new ort.Tensor('float32', new Float32Array(6), ${dims})`,
      ),
      `new ort.Tensor('float32', [2, 3], new Float32Array(6))`,
      `new ort.Tensor([2, 3], new Float32Array(6))`,
      `new ort.Tensor(new Float32Array(6), 'float32', [2, 3])`,
      `new ort.Tensor(new Float32Array(6), [2, 3], 'float32')`,
      `new ort.Tensor('float32', ${floats([2])}, [2])`,
      `new ort.Tensor('float32', ${floats([2])}.getData(), [2])`,
    ]));

  it('reshapes', () =>
    expectAgreement(
      subject,
      fc
        .tuple(shape, fc.nat(4), fc.constantFrom([], [], [1], [2], [-1]))
        .map(
          ([dims, cut, more]) =>
            `${operand(floats(dims))}.reshape(${sizes([count(dims.slice(cut)), ...dims.slice(0, cut), ...more])})`,
        ),
    ));

  it('knows the length and class of data', () =>
    expectAgreement(
      subject,
      NUMERIC.flatMap((dtype) => {
        const source = `new ort.Tensor('${dtype}', [1, 2, 3, 4], [2, 2])`;
        return [
          `new ort.Tensor(${source}.data)`,
          `new ort.Tensor('int32', await ${source}.getData(), [${source}.size])`,
          `new ort.Tensor(${source}.type, ${source}.data, [1, ...${source}.dims])`,
        ];
      }),
    ));

  it('wraps memory that it does not own', () =>
    expectAgreement(subject, [
      ...DTYPES.flatMap((dtype) =>
        ['fromGpuBuffer', 'fromMLTensor'].map(
          (name) => `ort.Tensor.${name}({ size: 64 }, { dataType: '${dtype}', dims: ${sizes([2, 3])} })`,
        ),
      ),
      `ort.Tensor.fromGpuBuffer({ size: 64 }, { dims: [-1, 3] })`,
      `ort.Tensor.fromGpuBuffer({ size: 24 }, { dims: [2, 3] }).reshape([3, 2])`,
      `ort.Tensor.fromTexture({}, { width: ${size(5)}, height: ${size(3)} })`,
      ...['new Float32Array(6)', 'new Float32Array(5)', 'new Int32Array(6)', '[1, 2, 3, 4, 5, 6]'].map(
        (data) => `ort.Tensor.fromPinnedBuffer('float32', ${data}, [2, 3])`,
      ),
    ]));
});

describe('programs', () => {
  it('reports what the library lets through', () =>
    expectProgram(`${imports}
      new ort.Tensor('uint8', [300, 1]); // error: silent stores another value
      new ort.Tensor('int32', [0.5]); // error: silent cannot store 0.5 as int32
      new ort.Tensor(new Int32Array(2), [2], 'int64'); // error: silent silently ignores
      ort.Tensor.fromGpuBuffer({ size: 20 }, { dims: [2, 3] }); // error: shape needs 24 bytes
      export function pixels(w: number, h: number) {
        new ort.Tensor(new Uint8Array(w * h * 4), [1, 3, h, w]); // error: shape RGBA
      }
      // Engines with Float16Array convert it.
      new ort.Tensor('float16', [0.5, 1]); // shape: [2] float16
    `));

  it('reports operators and properties that a tensor lacks', () =>
    expectProgram(`${imports}
      export function read(t: ort.Tensor) {
        t[0]; // error: operator data
        t * 2; // error: operator NaN
        t.shape[1]; // error: operator Use dims
        const { shape } = t; // error: operator Use dims
        for (let i = 0; i < t.length; i++); // error: operator Use size
        t.getData()[0]; // error: operator Await
      }
    `));

  it('leaves code alone that asks which property there is', () =>
    expectProgram(`${imports}
      export function read(t: ort.Tensor) {
        const a = t.shape ?? t.dims;
        const b = t.shape ? t.shape : t.dims;
        const c = t.shape;
        if (c === undefined || typeof t.length === 'number' || Array.isArray(t.shape)) return t.shape?.[0];
        const { shape = t.dims } = t;
        if (typeof t.slice === 'function') t.slice(0);
        const { dtype, type } = t;
        return [a, b, shape, dtype || type, 'tensor ' + t];
      }
    `));

  it('keeps the feeds of a session, and knows nothing of its outputs', () =>
    expectProgram(`import { InferenceSession, Tensor } from 'onnxruntime-web/webgpu';
      const session = await InferenceSession.create('model.onnx');
      const feeds = { ids: new Tensor('int64', [1, 2, 3], [1, 3]) };
      const { logits } = await session.run(feeds);
      const ids = feeds.ids; // shape: [1, 3] int64
      const flat = logits.reshape([7]); // shape: [7]
      logits.shape[0]; // error: operator dims
    `));

  it.each(['common', 'web', 'node', 'react-native'])('knows onnxruntime-%s', (name) =>
    expectProgram(`import { Tensor } from 'onnxruntime-${name}';
      new Tensor('int64', new Int32Array(3), [1, 3]); // error: dtype BigInt64Array
    `),
  );

  it.each(['web', 'node'])('knows the types that onnxruntime-%s passes on', (name) =>
    expectProgram(`import type { TypedTensor } from 'onnxruntime-${name}';
      import { Tensor } from 'onnxruntime-common';
      export function widen(ids: TypedTensor<'int32'>) {
        new Tensor('int64', ids.data, ids.dims); // error: dtype Int32Array
      }
    `),
  );

  it('does not guess the class of data', () =>
    expectProgram(`${imports}
      export function copy(t: ort.Tensor, half: ort.TypedTensor<'float16'>) {
        return [new ort.Tensor(half.data), ort.Tensor.fromPinnedBuffer('float32', t.data)];
      }
    `));

  it('refuses as data what only its type shows to be a tensor', () =>
    expectProgram(`${imports}
      export async function feedBack(session: ort.InferenceSession) {
        const outputs = await session.run({});
        new ort.Tensor('float32', outputs.state, [1, 8]); // error: dtype Pass its data
        new ort.Tensor('float32', outputs.state.data, [1, 8]);
      }
    `));

  it('follows a write to dims', () =>
    expectProgram(`${imports}
      const t = new ort.Tensor(new Float32Array(6));
      t.dims = [2, 3];
      const same = t; // shape: [2, 3]
    `));
});

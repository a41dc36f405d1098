import { size, sizes } from '../../../support/oracle.js';
import { type Cases, json, tensor } from '../dice.js';

const count = (shape: number[]) => shape.reduce((a, b) => a * b, 1);
const nested = (shape: number[], leaf: unknown): unknown =>
  shape.length === 0 ? leaf : Array.from({ length: shape[0]! }, () => nested(shape.slice(1), leaf));
const TYPED = ['Float32Array', 'Int32Array', 'Uint8Array', 'Uint8ClampedArray', 'Float64Array', 'Uint32Array'];

export const creationCases: Cases = {
  'nested data': [
    (d) => {
      const shape = d.shape(0, 4, 3);
      const cut = d.int(0, shape.length);
      const layout = d.pick(shape, shape, [count(shape)], [...shape.slice(0, cut), count(shape.slice(cut))]);
      const leaf = d.pick(1, 1, true, 'a');
      const name = d.pick('tensor', `tensor${d.mostly(Math.max(shape.length, 2), 2, 3, 5, 6)}d`);
      const dtype = leaf === 'a' ? undefined : d.pick(undefined, json(d.dtype()));
      return d.call(name, json(nested(layout, leaf)), d.pick(undefined, sizes(d.near(shape))), dtype);
    },
    { runs: 200 },
  ],
  'typed arrays': [
    (d) => {
      const shape = d.shape(1, 3);
      const values = `new ${d.pick(...TYPED)}(${size(count(shape))})`;
      return d.pick(
        d.call('tensor', values, sizes(d.near(shape))),
        d.call('tensor1d', values, d.pick(undefined, json(d.dtype()))),
        d.call('tensor2d', d.pick(values, `[${values}, ${values}]`), d.pick(undefined, sizes([2, count(shape)]))),
        d.call('add', tensor(shape), values),
      );
    },
    // A row of another class counts as one value, so such rows are not judged if they hold one.
    { runs: 80, skip: (code) => /\[new (Float64|Uint32)Array\(1\)/.test(code) },
  ],
  'odd data': [
    [
      ...['1', 'true', "'a'", '[1]', '[]', tensor([]), "2, 'int32'", "2, 'float'"].map((args) => `tf.scalar(${args})`),
      ...['1', '[[1]]', "['a', 'b']", '[1, 2], [2]', "[1], 'complex64'"].map((args) => `tf.tensor1d(${args})`),
      ...['[[1, 2], [3]]', '[[1], [2, 3]], [2, 1]', '[], [0, 2]', '[[], []]', '[]'].map(
        (args) => `tf.tensor2d(${args})`,
      ),
      ...[
        `[${tensor([2])}]`,
        '{ values: [1] }',
        "[1, 2], 'int32'",
        '[1, 2], 2',
        '[1, 2], [-1]',
        "[1], [1], 'string'",
      ].map((args) => `tf.tensor(${args})`),
      `tf.tensor(${tensor([2])}.data())`,
      'tf.tensor(new BigInt64Array(2))',
      'tf.tensor1d(tf.util.createShuffledIndices(3))',
      `tf.tensor1d(Array.from(tf.util.createShuffledIndices(${size(3)})), 'int32')`,
      "tf.tensor([new Uint8Array(2)], [1], 'string')",
      'tf.tensor(tf.util.flatten([[1, 2], [3]]))',
      `tf.zeros([tf.util.sizeFromShape(${tensor([2, 3])}.shape)])`,
      'tf.zeros([tf.util.arraysEqual([1, 2], [1, 2]) ? 1 : 2, tf.util.arraysEqual([1], [2]) ? 1 : 2])',
      'tf.zeros([tf.enclosingPowerOfTwo(5)])',
    ],
  ],
  'filled and random tensors': [
    (d) => {
      const shape = d.mostly(
        sizes(d.shape()),
        '[2, -1]',
        '[1.5]',
        '3',
        '[null, 2]',
        '[0, 2]',
        `${tensor([2, 3])}.shape`,
      );
      const dtype = d.pick(undefined, json(d.dtype()), d.mostly(undefined, "'float64'"));
      return d.pick(
        d.call(d.pick('zeros', 'ones', 'randomStandardNormal'), shape, dtype),
        d.call('fill', shape, d.pick('1', 'true'), dtype),
        d.call(d.pick('randomNormal', 'truncatedNormal', 'randomGamma', 'randomUniform'), shape, 1, 3, dtype),
        d.call('randomUniformInt', shape, 0, 5),
        d.call('rand', shape, 'Math.random', dtype),
        `${d.call('buffer', shape, dtype)}.toTensor()`,
      );
    },
    { runs: 150 },
  ],
  'ranges and identities': [
    (d) =>
      d.pick(
        d.call('range', d.int(-3, 3), size(d.int(3, 6)), d.pick(undefined, 2, 0.5), d.pick(undefined, "'int32'")),
        d.call('range', d.int(-3, 3), d.int(-3, 3), d.pick(undefined, -1, -2, 0, 2, 0.5)),
        d.call('linspace', 0, 1, size(d.int(-1, 5))),
        d.call(
          'eye',
          size(d.int(1, 3)),
          d.pick(undefined, 2),
          d.pick(undefined, sizes(d.shape(0, 4, 2))),
          json(d.dtype()),
        ),
        d.call('diag', tensor(d.shape(0, 2), d.dtype())),
        `tf.meshgrid(${tensor(d.shape(1, 2))}, [1, 2], { indexing: ${d.pick("'xy'", "'ij'")} })[${d.int(0, 1)}]`,
      ),
    { runs: 120 },
  ],
  'read-backs, buffers and variables': [
    (d) => {
      const shape = d.shape(0, 3);
      const x = tensor(shape, d.dtype());
      const location = d.near(shape).map((item) => item - 1);
      const other = tensor(d.near(shape), d.dtype('float32'));
      return d.pick(
        `tf.tensor(${d.pick(`${x}.dataSync()`, `await ${x}.data()`, `${x}.arraySync()`, `await ${x}.array()`)})`,
        `${d.pick(`${x}.bufferSync()`, `(await ${x}.buffer())`)}.toTensor()`,
        `tf.zeros([${x}.size, ${x}.rank, ${x}.bufferSync().size, ...${x}.bufferSync().shape], ${x}.dtype)`,
        `tf.buffer(${sizes(shape)}, 'float32', new Float32Array(${count(d.near(shape))})).toTensor()`,
        `((b) => (b.set(${[1, ...location.map(() => 0)]}), b.toTensor()))(tf.buffer(${sizes(shape)}))`,
        `((v) => (v.assign(${other}), v))(tf.variable(${tensor(shape)}))`,
        d.call('variable', x, true, undefined, d.pick(undefined, "'int32'")),
        d.call('ensureShape', x, json(d.near(shape).map((item) => d.pick(item, item, null)))),
      );
    },
    { runs: 150 },
  ],
  'scopes and gradients': [
    (d) => {
      const shape = d.shape(0, 3);
      const [x, dy] = [tensor(shape), d.pick(undefined, tensor(d.near(shape), d.dtype('float32')))];
      const loss = `() => v.square()${d.pick('.sum()', '.mean(0)', '')}`;
      const withVariable = (code: string) => `((v) => ${code})(tf.variable(${x}))`;
      return d.pick(
        `tf.tidy(${d.pick('', "'name', ")}() => tf.keep(${x}.expandDims()))`,
        `tf.grad((x) => x.square())(${x}, ${dy})`,
        `tf.grads((x, y) => x.mul(y))([${x}, ${tensor(d.stretching(shape))}])[1]`,
        `tf.valueAndGrad((x) => x.sum())(${x}).${d.pick('value', 'grad')}`,
        `tf.valueAndGrads((x) => x.exp())([${x}], ${dy}).${d.pick('value', 'grads[0]')}`,
        `tf.customGrad((x, save) => (save([x]), { value: x.sum(0), gradFunc: (dy) => dy }))(${x})`,
        withVariable(`tf.variableGrads(${loss}, [v]).value`),
        withVariable(`tf.train.${d.pick('sgd', 'adam', 'rmsprop')}(0.1).minimize(${loss}, true, [v])`),
      );
    },
    { runs: 80 },
  ],
};

import { it } from 'vitest';
import { expectJs, expectTs } from './support.js';

it('follows lengths through the methods that make arrays', () => {
  expectJs(`
    const xs = [1, 2, 3];
    tf.tensor(xs.map((x) => [x, x])); // shape: [3, 2]
    tf.tensor(xs.slice(1)); // shape: [2]
    tf.tensor(xs.slice(-1).concat(xs, 4)); // shape: [5]
    tf.tensor([xs, xs].flat()); // shape: [6]
    tf.tensor(xs.flatMap((x) => [x, -x])); // shape: [6]
    tf.tensor([0, ...xs]); // shape: [4]
    tf.tensor(Array.from({ length: 100 }, () => xs)); // shape: [100, 3]
    tf.tensor(new Array(50).fill(0)); // shape: [50]
    tf.tensor([...Array(7).keys()]); // shape: [7]
    tf.zeros([xs.reduce((product, x) => product * x, 2)]); // shape: [12]
  `);
});

it('follows methods that are borrowed with call and apply', () => {
  expectJs(`
    const rows = [[1, 2], [3, 4], [5, 6]];
    tf.tensor([].concat.apply([], rows)); // shape: [6]
    tf.tensor(Array.prototype.slice.call(new Float32Array(5), 1).concat(0, 0)); // shape: [6]
    const sizes = [2];
    sizes.push.apply(sizes, rows[0]);
    tf.zeros(sizes); // shape: [2, 1, 2]
  `);
});

it('follows the methods that change them', () => {
  expectJs(`
    const shape = [2, 3];
    shape.push(4, 5);
    shape.shift();
    tf.zeros(shape); // shape: [3, 4, 5]
    shape.reverse();
    shape.splice(1, 1, 7, 8);
    tf.zeros(shape); // shape: [5, 7, 8, 3]
    shape.length = 2;
    tf.zeros(shape); // shape: [5, 7]
    const sorted = [5, 7];
    sorted.sort((a, b) => b - a);
    tf.zeros(sorted).matMul(tf.zeros([5, 1]));
  `);
});

it('knows typed arrays and their views', () => {
  expectJs(`
    const bytes = new Uint8Array(16);
    tf.tensor(bytes.subarray(4)); // shape: [12] int32
    tf.tensor(Float32Array.from([1, 2])); // shape: [2] float32
    tf.tensor(new Float32Array(bytes.buffer), [4]);
    tf.tensor(new Float32Array(new ArrayBuffer(16)), [4]);
    export function f(fill) {
      const values = new Float32Array(6);
      fill(values);
      tf.tensor(values, [2, 2]); // error: shape
    }
  `);
});

it('keeps a symbolic length and the shape of the elements', () => {
  expectTs(`
    export function f(points: { x: number; y: number }[]) {
      const rows = points.map(({ x, y }) => [x, y]);
      tf.tensor2d(rows); // shape: [points.length, 2]
      tf.tensor2d(rows.filter(([x]) => x > 0)); // shape: [?, 2]
      tf.tensor2d(rows, [points.length, 3]); // error: shape
    }
  `);
});

it('does not know how many items a filter or a set keeps', () => {
  expectJs(`
    export function f(limit) {
      tf.tensor([1, 2, 3].filter((x) => x > limit), [2]);
      tf.tensor([...new Set([1, limit, 3])], [2]);
    }
  `);
});

it('sees changes to the rows of a long array', () => {
  expectJs(`
    const grown = Array.from({ length: 50 }, () => [1]);
    grown.forEach((row) => row.push(2));
    tf.tensor2d(grown, [50, 2]);
    const replaced = new Array(50).fill([]);
    for (let i = 0; i < replaced.length; i++) replaced[i] = [1, 2];
    tf.tensor2d(replaced, [50, 2]);
    export function f(records) {
      const rows = records.map((record) => [record.a, record.b, record.label]);
      const labels = rows.map((row) => row.pop());
      tf.tensor2d(rows).matMul(tf.zeros([2, 1]));
    }
  `);
});

it('allows for a push by apply', () => {
  expectJs(`
    const xs = [1];
    Array.prototype.push.apply(xs, [2, 3]);
    tf.tensor(xs, [3]); // shape: [3]
  `);
});

it('does not take two items of a long list for the same one', () => {
  expectJs(`
    export function f(sizes) {
      const weights = sizes.map((size) => tf.zeros([size, size + 1]));
      weights[0].matMul(weights[1]);
      weights.reduce((product, next) => product.matMul(next));
    }
  `);
});

it('follows sliding windows and padding', () => {
  expectJs(`
    const series = Array.from({ length: 100 }, (_, i) => i);
    const windows = [];
    for (let i = 0; i + 5 <= series.length; i++) windows.push(series.slice(i, i + 5));
    tf.tensor(windows); // shape: [96, 5]
    const padded = [1, 2];
    while (padded.length < 100) padded.push(0);
    tf.tensor(padded); // shape: [100]
  `);
});

it('splits constant text', () => {
  expectJs(String.raw`
    tf.tensor(' A b  c '.trim().toLowerCase().split(/\s+/).map((word) => word.length)); // shape: [3]
  `);
});

it('knows the buffer of a typed array that spans it, and of no view', () => {
  expectTs(`
    const pixels = new ImageData(4, 2).data;
    tf.tensor1d(new Int32Array(pixels.buffer)); // shape: [8]
    tf.tensor1d(new Uint8Array(new Float32Array(3).buffer)); // shape: [12]
    tf.tensor1d(new Uint8Array(pixels.subarray(4).buffer)); // shape: [?]
    tf.tensor1d(new Uint8Array(new Uint8Array(pixels.buffer, 4, 4).buffer)); // shape: [?]
  `);
});

it('takes what an operator gives for no list, however deep it flattens', () => {
  expectJs(`
    export function f(points, scale) {
      tf.ones([1]);
      tf.ones([points.map((p) => [p.x * scale.x, p.y + scale.y]).flat(Infinity).length]); // shape: [2 * points.length]
      tf.ones([points.map((p) => [p.x * scale.x, p.y]).flat(Infinity).length]); // shape: [?]
    }
  `);
});

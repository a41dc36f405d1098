// Ways in which real code uses tensors: each with what can be inferred, and with the trap that it sets.
import { it } from 'vitest';
import { expectProgram } from '../support/analyse.js';
import { expectJs, expectTs } from './support.js';

it('broadcasts with numbers and arrays', () => {
  expectTs(`
    tf.sub(1, tf.zeros([4, 1])).div([[2, 2, 2]]); // shape: [4, 3]
    tf.zeros([4, 3]).div([2, 2]); // error: shape
    tf.zeros([4, 3]).div([2, 2, 2]); // error: promotion
    export function scale(by: tf.Tensor) {
      const scaled = tf.zeros([3]).mul(by);
      scaled.sum(2);
    }
  `);
});

it('follows method chains and their old spellings', () => {
  expectTs(`
    const x = tf.zeros([2, 3, 4], 'int32');
    x.toFloat().as2D(-1, 4).mean(1); // shape: [6] float32
    x.as1D(); // shape: [24] int32
    x.as2D(5, 5); // error: shape
  `);
});

it('reads sizes from a shape, without guessing the number of axes', () => {
  expectTs(`
    const x = tf.zeros([2, 3, 4]);
    const [, h, w] = x.shape;
    x.reshape([h * w, -1]); // shape: [12, 2]
    tf.zeros([...x.shape.slice(0, -1), 7]); // shape: [2, 3, 7]
    tf.zeros([x.shape[1] || 0]); // shape: [3]
    export function crop(image: tf.Tensor) {
      const [height, width] = image.shape;
      tf.zeros([height, width]); // shape: [height, width]
      tf.zeros([image.shape[1] || 0]).reshape([5]);
      return image.sum(2);
    }
  `);
});

it('follows a reassigned variable, whatever its type says', () => {
  expectTs(`
    export function f(batch: boolean) {
      let y: tf.Tensor1D = tf.zeros([3]);
      y = y.expandDims(0); // shape: [1, 3]
      if (batch) y = y.expandDims(0);
      y.sum(2);
      y.squeeze([1]);
    }
  `);
});

it('takes the shape argument of a constructor, and the length of data only if it is known', () => {
  expectJs(`
    const row = [1, 2, 3];
    tf.tensor([row, row]); // shape: [2, 3]
    tf.tensor(new Int32Array(4)); // shape: [4] int32
    tf.tensor(new Int32Array(row)); // shape: [3] int32
    tf.tensor([], [1, 0, 8]); // shape: [1, 0, 8]
    tf.tensor(row, [2, 2]); // error: shape
    export function f(data, v) {
      tf.tensor(data, [1, 8]); // shape: [1, 8]
      tf.tensor([v, v]).sum(1);
      tf.tensor(new Int32Array(v), [2, 2]); // shape: [2, 2]
    }
  `);
});

it("keeps the shape through jax-js's ref", () => {
  expectProgram(`
    import { numpy as np } from '@jax-js/jax';
    const x = np.zeros([2, 3]);
    x.ref.mul(x.ref); // shape: [2, 3]
    x.ref.add(np.zeros([2, 4])); // error: shape
  `);
});

it('follows lists that are filled or cut later', () => {
  expectJs(`
    const rows = [];
    rows.push(tf.zeros([3]), tf.ones([3]));
    tf.stack(rows); // shape: [2, 3]
    const parts = tf.unstack(tf.zeros([5, 2]));
    parts.splice(1, 2);
    tf.stack(parts); // shape: [3, 2]
    export function f(fill) {
      const filled = [];
      fill(filled);
      tf.stack(filled).reshape([4, 4]);
    }
  `);
});

it('runs tidy in place', () => {
  expectTs(`
    let outer = tf.zeros([1]);
    const [a, b] = tf.tidy(() => [tf.zeros([2]), tf.tidy('inner', () => tf.zeros([3]))]);
    tf.tidy(() => {
      outer = outer.concat(b);
    });
    a; // shape: [2]
    outer; // shape: [4]
  `);
});

it('trusts a field only if it has one write', () => {
  expectJs(`
    export class Net {
      constructor() {
        this.n = 3;
        this.w = tf.zeros([this.n, 4]);
        this.dims = [];
      }
      load(config) {
        this.dims = config.dims;
      }
      forward() {
        tf.zeros(this.dims).sum(1);
        return tf.zeros([1, 2]).matMul(this.w); // error: shape
      }
    }
  `);
});

it('tells lookalike methods apart by their receiver', () => {
  expectJs(`
    const x = tf.zeros([5, 4, 3]);
    x.slice(1, 2); // shape: [2, 4, 3]
    tf.zeros(x.shape.slice(1, 2)); // shape: [4]
    new Set().add(x); // shape: none
    export function f(seen, text) {
      seen.add(x); // shape: none
      text.split(7, 9); // shape: none
    }
  `);
});

it('finds an op however it is reached', () => {
  expectJs(`
    tf['image'].resizeBilinear(tf.zeros([4, 4, 3]), [2, 2]); // shape: [2, 2, 3]
    (0, tf.zeros)([2]); // shape: [2]
    const getBackend = () => tf;
    getBackend().ones([3]); // shape: [3]
    class Holder {
      tf = tf;
      make() {
        return this.tf.zeros([4]); // shape: [4]
      }
    }
  `);
});

it('looks through casts, and proves nothing from a declared rank', () => {
  expectTs(`
    const image = tf.zeros([4, 4, 3]) as tf.Tensor4D; // error: rank-cast
    image.expandDims(0); // shape: [1, 4, 4, 3]
    export function f(x: tf.Tensor2D, y: tf.Tensor) {
      x.sum(3);
      (y as tf.Tensor1D).transpose([1, 0]);
    }
  `);
});

it('tracks an object used as a bag of tensors', () => {
  expectJs(`
    export function f(wanted) {
      const t = {};
      t.a = tf.zeros([2, 3]);
      [t.b, t.c] = tf.unstack(t.a);
      t.c; // shape: [3]
      if (wanted) t.crop = tf.zeros([5, 3]);
      (t.crop || t.a).reshape([6]);
      (t.crop || t.a).reshape([15]);
    }
  `);
});

it('follows a model as it is built, until that is in doubt', () => {
  expectJs(`
    export function f(deep, extend) {
      const model = tf.sequential();
      model.add(tf.layers.dense({ units: 8, inputShape: [3] }));
      model.add(tf.layers.dense({ units: 4, inputShape: [99] }));
      model.predict(tf.zeros([2, 3])); // shape: [2, 4]
      if (deep) model.add(tf.layers.dense({ units: 5 }));
      model.predict(tf.zeros([2, 3])).reshape([10]);
      model.add(tf.layers.dense({ units: 1 }));
      extend(model);
      model.predict(tf.zeros([2, 3])).reshape([14]);
    }
  `);
});

it('uses a default only for a call that omits the argument', () => {
  expectJs(`
    export function make({ n = 100 } = {}) {
      tf.zeros([n]).reshape([-1, 4]);
      return tf.zeros([n]);
    }
    export const square = (n = 5) => tf.zeros([n]).reshape([2, 2]);
    make(); // shape: [100]
    make({ n: undefined }); // shape: [100]
    make({ n: 8 }); // shape: [8]
  `);
});

it("evaluates a helper's guards", () => {
  expectTs(`
    const is4D = (x: tf.Tensor) => x.rank === 4;
    function pool(x: tf.Tensor) {
      if (is4D(x)) return x.mean([1, 2]);
      switch (x.rank) {
        case 3:
          return x.mean(2);
        default:
          return x;
      }
    }
    function addPadded(a: tf.Tensor, b: tf.Tensor) {
      return a.add(a.size === b.size ? b : b.pad([[0, a.size - b.size]]));
    }
    pool(tf.zeros([2, 3])); // shape: [2, 3]
    pool(tf.zeros([2, 5, 5, 3])); // shape: [2, 3]
    addPadded(tf.zeros([5]), tf.zeros([3])); // shape: [5]
  `);
});

it('folds constants, but not a configuration that is changed or merged', () => {
  expectJs(`
    const CONFIG = { heads: 4, width: 32 };
    const LIVE = { width: 32 };
    export const configure = (options) => Object.assign(LIVE, options);
    export function f(options) {
      tf.zeros([CONFIG.heads, CONFIG.width / CONFIG.heads]); // shape: [4, 8]
      tf.zeros([LIVE.width]).reshape([5]);
      tf.zeros([{ ...CONFIG, ...options }.width]).reshape([5]);
    }
  `);
});

it('does not fold state that a closure writes', () => {
  expectJs(`
    let size = 0;
    let fixed = 3;
    export function load() {
      size = 256;
    }
    export function f() {
      tf.zeros([size]).reshape([16, 16]);
      tf.zeros([fixed]); // shape: [3]
    }
    export async function g(other) {
      size = 0;
      await other;
      tf.zeros([size]).reshape([16, 16]);
    }
  `);
});

it('knows nothing of what a loaded model gives', () => {
  expectTs(`
    export async function f(weights: Record<string, tf.Tensor>) {
      const net = await tf.loadGraphModel('model.json');
      const out = net.execute(tf.zeros([1, 3])) as tf.Tensor;
      out.sum(3).matMul(weights['head']);
      out.reshape([2, 5]); // shape: [2, 5]
    }
  `);
});

it('follows several outputs, however many are taken', () => {
  expectTs(`
    const x = tf.zeros([2, 12]);
    const [q, k] = tf.split(x, 3, -1);
    k; // shape: [2, 4]
    const { variance } = tf.moments(x, 0);
    variance; // shape: [12]
    tf.topk(x, 3).indices; // shape: [2, 3] int32
  `);
});

it('reads -1 by the op, and gives up on squeezing unknown sizes', () => {
  expectTs(`
    tf.zeros([4, 6]).reshape([-1, 3]); // shape: [8, 3]
    tf.zeros([4, 6]).slice([1, 2], [-1, 3]); // shape: [3, 3]
    tf.zeros([1, 6, 1]).squeeze(); // shape: [6]
    export function f(n: number) {
      const squeezed = tf.zeros([n, 6]).squeeze();
      squeezed.transpose([0]);
    }
  `);
});

it('widens a loop before it reports', () => {
  expectTs(`
    export function f(steps: number) {
      let tokens = tf.zeros([1, 1]);
      let total: tf.Tensor = tf.scalar(0);
      for (let step = 0; step < steps; step++) {
        tokens = tf.concat([tokens, tf.zeros([1, 1])], 1);
        total = total.add(tf.zeros([2, 3]));
      }
      tokens.reshape([5]);
      total.sum(1);
      tokens.concat(tf.zeros([2, 1]), 1); // error: shape
    }
  `);
});

it('follows callbacks and transforms', () => {
  expectProgram(`
    import { grad, jit, numpy as np, vmap } from '@jax-js/jax';
    jit((x: np.Array) => x.sum(0))(np.zeros([2, 3])); // shape: [3]
    vmap((row: np.Array) => row.reshape([3, 1]))(np.zeros([2, 3])); // shape: [2, 3, 1]
    grad((x: np.Array) => x.sum())(np.zeros([2, 3])); // shape: [2, 3]
    export function f(items: string[]) {
      let count = 0;
      items.forEach(() => count++);
      np.zeros([count]).reshape([2, 2]);
    }
  `);
});

it('follows a shape array that is edited in place', () => {
  expectTs(`
    export function f(axis: number) {
      const shape = [...tf.zeros([2, 3, 4]).shape];
      shape[1] = 1;
      shape.pop();
      shape.unshift(5);
      tf.zeros(shape); // shape: [5, 2, 1]
      shape[axis] = 7;
      tf.zeros(shape).reshape([70]);
    }
  `);
});

it('sees a change in place through every alias', () => {
  expectProgram(`
    import { zeros } from '@huggingface/transformers';
    const t = zeros([2, 3]);
    const alias = t;
    t.unsqueeze_(0);
    alias; // shape: [1, 2, 3]
    [t].forEach((each) => each.unsqueeze_(0));
    t.dims = [1, ...t.dims];
    alias; // shape: [1, 1, 1, 2, 3]
  `);
});

it('is quiet on deliberate errors, but not on all of a try', () => {
  expectJs(`
    expect(() => tf.tensor([1], [2])).toThrow();
    try {
      tf.tensor([1], [2]);
    } catch {}
    try {
      tf.tensor([1], [2]); // error: shape
    } catch (error) {
      console.error(error);
    }
  `);
});

it('is quiet on an async function compiled to ES5', () => {
  expectJs(`
    export function run() {
      var _this = this;
      return __awaiter(this, void 0, void 0, function () {
        var x, size;
        return __generator(this, function (_a) {
          switch (_a.label) {
            case 0:
              size = 0;
              x = tf.zeros([3]);
              return [4, _this.load()];
            case 1:
              size = _a.sent();
              x = x.expandDims(0);
              _a.label = 2;
            case 2:
              tf.zeros([size]).reshape([2, 2]);
              return [2, x.matMul(tf.zeros([3, 1]))];
          }
        });
      });
    }
  `);
});

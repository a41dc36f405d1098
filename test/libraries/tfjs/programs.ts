/** What a real run cannot judge: silent failures, the kind of each fault, and code whose inputs are unknown. */
export const programs: Record<string, string> = {
  'silent failures': `
    tf.tensor2d([[1, 2], [3], [4, 5, 6]]); // error: shape rows of equal length
    tf.range(5); // error: shape a start and a stop
    tf.zeros([2, 3]).cumsum(-1); // error: axis Pass 1
    tf.zeros([2, 3]).cumsum(2); // error: axis
    tf.zeros([2, 3]).pad([[1, 1]]); // error: rank
    tf.zeros([4, 3]).slice([-2, 0]); // error: shape does not count from the end
    tf.einsum('ij,jk->ik', tf.zeros([2, 3, 1]), tf.zeros([3, 4])); // error: rank
    tf.einsum('bi,bj->bi', tf.zeros([2, 3]), tf.zeros([2, 4])); // error: shape which only one tensor has
    tf.batchNorm(tf.zeros([2, 4]), tf.zeros([3]), tf.ones([3])); // error: shape
    tf.browser.fromPixels({ data: new Uint8Array(2 * 2 * 3), width: 2, height: 2 }); // error: shape RGBA
    tf.buffer([2, 3]).set(1, 2, 0); // error: shape index 2 on axis 0
    tf.buffer([2, 3]).get(0, 0, 0); // error: rank
    tf.buffer([2, 3]).get(1, 2);
    tf.maxPool(tf.zeros([1, 2, 2, 1]), 3, 1, 'valid'); // error: shape window of 3
    tf.avgPool3d(tf.zeros([1, 1, 1, 1]), [1, 1, 3], 1, 'valid'); // shape: [1, 1, 0, 1]
    tf.browser.fromPixels(new ImageData(4, 2)); // shape: [2, 4, 3] int32
    tf.tensor1d([], 'string'); // shape: [0] string`,

  'things that are not tensors': `
    const x = tf.zeros([2, 4]);
    tf.sqrt(tf.moments(x)); // error: dtype is an object
    tf.relu(tf.split(x, 2)); // error: dtype a list of tensors
    tf.add(tf.input({ shape: [4] }), 1); // error: dtype SymbolicTensor
    tf.exp(tf.buffer([2])); // error: dtype TensorBuffer
    tf.tensor1d(x.data()); // error: operator promise
    tf.concat(x, x); // error: rank in one array
    tf.variable(x).assign([1, 2]); // error: dtype
    tf.variable([1, 2]); // error: dtype plain data
    tf.tensor({ buffer: globalThis.deviceBuffer }, [2, 2]); // shape: [2, 2] float32
    for (const row of x) console.log(row); // error: operator cannot be iterated`,

  operators: `
    export function f(x: tf.Tensor) {
      const doubled = x * 2; // error: operator mul
      const first = x[0]; // error: operator arraySync
      const value = x.data()[0]; // error: operator Await
      console.log('x is ' + x);
    }`,

  'symbolic sizes': `
    export function f(rows: number[], width: number, picture: HTMLImageElement) {
      const batch = rows.length;
      const flat = tf.zeros([batch, 28, 28]).reshape([batch, -1]); // shape: [batch, 784]
      const positions = tf.range(0, batch, 1, 'int32'); // shape: [batch] int32
      const rest = flat.slice([1, 0]); // shape: [batch - 1, 784]
      const twice = tf.concat([flat, flat]); // shape: [2 * batch, 784]
      const pixels = tf.browser.fromPixels(picture).resizeBilinear([8, 8]); // shape: [8, 8, 3] float32
      const pooled = tf.maxPool(tf.zeros([batch, 8, 8, width]), 2, 2, 'same'); // shape: [batch, 4, 4, width]
      tf.losses.meanSquaredError(rest, flat); // error: shape
      tf.losses.meanSquaredError(tf.zeros([batch]), tf.zeros([batch, 1])); // error: rank same shape
    }`,

  'rows of unknown values': `
    export function f(lines: number, text: string) {
      const rows = Array.from({ length: lines }, () => JSON.parse(text));
      const labels = tf.tensor1d(rows.map((row) => row.label));
      const flags = labels.logicalNot(); // shape: [lines] bool
      const points = rows.map((row) => [row.x, row.y]);
      const table = tf.tensor2d(points); // shape: [lines, 2]
      tf.oneHot(labels, 3); // error: dtype Pass 'int32'
      tf.tensor2d(points, [rows.length, 3]); // error: shape 2 items on axis 1
      tf.tensor(points, [rows.length, 2, 5]); // shape: [lines, 2, 5]
      tf.tensor1d(points); // error: rank
    }`,

  'unknown ranks': `
    export function f(x: tf.Tensor, y: tf.Tensor, z: tf.Tensor) {
      const hidden = x.matMul(tf.ones([4, 8])); // shape: [..., 8]
      const copy = tf.zeros(hidden.shape); // shape: [..., 8]
      const parts = y.reshape([...y.shape, -1, 1]); // shape: [..., 1]
      const total = y.sum(); // shape: []
      hidden.softmax().matMul(tf.ones([7, 2])); // error: shape
      tf.gather(z, y.mul(0.5)); // error: dtype int32
    }`,

  'a tensor that may be complex': `
    export function f(spectrum: tf.Tensor) {
      const restored = tf.ifft(spectrum.mul(2)); // shape: [...] complex64
    }`,

  assertions: `
    export function f(x: tf.Tensor, y: tf.Tensor, z: tf.Tensor, w: tf.Tensor) {
      tf.util.assert(x.rank === 2 && x.shape[1] === 3, () => 'x must hold points');
      const points = x.sum(0); // shape: [3]
      tf.util.assertShapesMatch(y.shape, [2, 5]);
      const turned = y.transpose(); // shape: [5, 2]
      const row = tf.ensureShape(z, [null, 4]).mean(0); // shape: [4]
      if (!tf.util.arraysEqual(points.shape, [3])) tf.zeros([-1]);
      tf.util.assertShapesMatch(row.shape, points.shape); // error: shape
      if (w.size > 9) tf.util.assert(false, () => 'too large');
      tf.util.assert(turned.shape[1] === 5, () => 'not transposed'); // error: shape turned.shape[1] === 5 is false
    }`,

  'losses that are not scalars': `
    export function f(w: tf.Variable, labels: number[]) {
      const optimizer = tf.train.sgd(0.1);
      optimizer.minimize(() => tf.tensor1d(labels).square()); // error: rank mean()
      optimizer.minimize(async () => w.sum()); // error: dtype cannot be async
      optimizer.minimize(() => w.sum());
    }`,

  'a test for a tensor': `
    const asTensor = (x: tf.Tensor | number[]) => (x instanceof tf.Tensor ? x : tf.tensor1d(x));
    const kept = asTensor(tf.zeros([2, 3])); // shape: [2, 3]
    const made = asTensor([1, 2]); // shape: [2]`,

  'calls that keep nothing': `
    const sizes = [2, 3];
    const parts = [tf.zeros(sizes), tf.zeros(sizes)];
    tf.test_util.expectArraysEqual(sizes, [2, 3]);
    tf.print(parts[0]);
    tf.dispose(parts);
    const stacked = tf.stack(parts).reshape([...sizes, 2]); // shape: [2, 3, 2]`,

  'a shuffled list': `
    const sizes = [2, 3];
    tf.util.shuffle(sizes);
    tf.zeros(sizes).matMul(tf.zeros([2, 2]));
    const column = tf.tensor1d(sizes); // shape: [2]
    tf.util.shuffleCombo(sizes, [1, 2, 3]); // error: shape the same length`,

  'a camera': `
    export async function f(video: HTMLVideoElement) {
      const frame = await (await tf.data.webcam(video)).capture();
      const colour = frame.mean([0, 1]); // shape: [3]
    }`,
};

export const nativeProgram = `
  import * as tf from '@tensorflow/tfjs-node';
  export async function f(file: Uint8Array) {
    const photo = tf.node.decodeJpeg(file, 3).mean([0, 1]); // shape: [3]
    const still = tf.node.decodeImage(file, 3, 'int32', false).max([0, 1]); // shape: [3] int32
    const any = tf.node.decodeImage(file, 3); // shape: [..., height, width, 3] int32
    const running = tf.zeros([2, 3]).cumsum(-1); // shape: [2, 3]
    await tf.node.encodePng(tf.node.decodeGif(file)); // error: rank
  }`;

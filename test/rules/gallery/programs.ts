const DENSE = `const model = tf.sequential({ layers: [tf.layers.dense({ units: 3, inputShape: [4] })] });`;
const COMPILED = `${DENSE}\nmodel.compile({ optimizer: 'sgd', loss: 'categoricalCrossentropy' });`;
const MLP = `class Mlp {
  up: tf.Tensor;
  down: tf.Tensor;
  constructor(dim: number, hidden: number) {
    this.up = tf.ones([dim, hidden]);
    this.down = tf.ones([dim, hidden]);
  }
  run(x: tf.Tensor) {
    return x.matMul(this.up).relu().matMul(this.down);
  }
}`;

/** For each rule, programs by title. Their imports are added. The rules on model files have galleries in their tests. */
export const GALLERY: Record<string, Record<string, string>> = {
  'no-accidental-broadcast': {
    'A column against a row': `const predicted = tf.ones([32, 1]);\nconst wanted = tf.ones([32]);\npredicted.sub(wanted);`,
  },
  'no-dim-confusion': {
    'A swapped weight': MLP,
    'A missing transpose': `function scores(q: Tensor<3>, k: Tensor<3>) {
  const [batch, tokens, width] = assertShape(q, ['_', '_', '_']);
  assertShape(k, [batch, tokens, width]);
  return q.matmul(k);
}`,
    'The wrong number of heads': `function split(cfg: { heads: number; kvHeads: number }, tokens: number) {
  const keys = np.ones([tokens, cfg.kvHeads, 64]);
  const queries = np.ones([tokens, cfg.heads, 64]);
  return queries.mul(keys);
}`,
    'Off by one': `function loss(tokens: number) {
  const logits = tf.ones([tokens - 1]);
  const labels = tf.ones([tokens]);
  return logits.sub(labels);
}`,
  },
  'no-dtype-mismatch': {
    'A mask as a factor': `const x = Tensor.ones([4]);\nconst keep = x.greater(0);\nx.mul(keep);`,
    'Floats as indices': `const labels = tf.tensor1d([0, 2]);\ntf.oneHot(labels, 3);`,
    'Pixels into a convolution': `const pixels = tf.zeros([1, 8, 8, 3], 'int32');\ntf.conv2d(pixels, tf.ones([3, 3, 3, 4]), 1, 'same');`,
    'The wrong typed array': `const ids = new Int32Array(3);\nnew ort.Tensor('int64', ids, [1, 3]);`,
  },
  'no-false-rank-cast': {
    'A cast that is not so': `const batch = tf.ones([28, 28, 1]) as tf.Tensor4D;`,
  },
  'no-invalid-axis': {
    'One past the last': `const scores = tf.ones([8, 10]);\nscores.argMax(2);`,
    'An order for other axes': `const images = tf.ones([1, 8, 8, 3]);\nimages.transpose([2, 0, 1, 1]);`,
  },
  'no-multidim-from-vec': {
    'A length that nothing checks': `const grid = (values: number[]) => scope(() => Tensor.fromVec(values, [2, 3]));`,
    'Too few values': `const values = [1, 2, 3, 4, 5];\nTensor.fromVec(values, [2, 3]);`,
    'A hole': `const rows = (values: Float32Array) => Tensor.fromVec(values, [2, -1]);`,
  },
  'no-native-operator': {
    Arithmetic: `const pixels = tf.ones([4]);\n(pixels / 255).mean();`,
    'A comparison': `const score = tf.scalar(0.7);\nif (score > 0.5) console.log('yes');`,
    'An index': `const scores = tf.ones([4]);\nconsole.log(scores[0]);`,
    'A missing await': `const scores = tf.ones([4]);\nconsole.log(scores.data()[0]);`,
  },
  'no-rank-mismatch': {
    'A bias': `const affine = (x: Tensor<2>, w: Tensor<2>, b: Tensor<1>) => x.matmul(w).add(b);`,
    'One value for each channel': `const images = Tensor.ones([8, 3, 32, 32]);\nconst scale = Tensor.ones([3]);\nimages.mul(scale);`,
    'Two placements': `const table = Tensor.ones([3, 3]);\nconst totals = Tensor.ones([3]);\ntable.div(totals);`,
    'A vector in a product': `const features = tf.ones([8]);\nconst weights = tf.ones([8, 5]);\nfeatures.matMul(weights);`,
    'Class numbers for a categorical loss': `${COMPILED}\nconst labels = tf.tensor1d([0, 2]);\nmodel.fit(tf.ones([2, 4]), labels);`,
    'A promotion, in the strict preset': `const bias = tf.zeros([3]);\ntf.tidy(() => tf.ones([4, 3]).add(bias));`,
  },
  'no-readback-roundtrip': {
    'There and back': `const x = tf.ones([4]);\nx.div(x.max().dataSync()[0]);`,
  },
  'no-shape-mismatch': {
    'Inner sizes': `const x = tf.ones([4, 3]);\nconst w = tf.ones([2, 3]);\nx.matMul(w);`,
    'A count of values': `const flatten = (batch: number) => tf.zeros([batch, 28, 28]).reshape([batch, 768]);`,
    'A count that has no name': `const images = tf.zeros([JSON.parse('1'), 28, 28]);\nimages.reshape([images.shape[0], 768]);`,
    'A caller that passes a wrong tensor': `const project = (x: tf.Tensor) => x.matMul(tf.ones([4, 2]));\nconst rows = tf.ones([1, 3]);\nproject(rows);`,
    'A model that contradicts itself': `${MLP}\nnew Mlp(4, 16).run(tf.ones([1, 4]));`,
    "A function's own check": `function use(x: tf.Tensor) {\n  if (x.shape[1] !== 3) throw new Error('not RGB');\n}\nconst pixels = tf.ones([1, 4]);\nuse(pixels);`,
    'A missing batch axis': `${DENSE}\nconst example = tf.ones([4]);\nmodel.predict(example);`,
    'A misspelled option that is required': `tf.layers.dense({ unit: 10 });`,
  },
  'no-silent-failure': {
    'A sum of bools': `const correct = np.array([1, 5, 7]).greater(4);\ncorrect.sum();`,
    'Class numbers from a generator': `${COMPILED}
function* examples() {
  yield { xs: tf.ones([1, 4]), ys: tf.tensor1d([2]) };
}
model.fitDataset(tf.data.generator(examples), { epochs: 1 });`,
    'A misspelled option': `tf.layers.maxPooling2d({ poolSize: 2, stride: 1 });`,
  },
  'no-tensor-leak': {
    'A frame': `function draw() {
  const grey = tf.ones([9, 9, 3]).mean(2).div(255);
  console.log(grey.dataSync());
  requestAnimationFrame(draw);
}`,
    'An early return': `function peak(samples: number[]) {
  const audio = tf.tensor1d(samples);
  if (audio.size < 2) return 0;
  const top = tf.tidy(() => audio.max().dataSync()[0]);
  audio.dispose();
  return top;
}
self.onmessage = ({ data }) => postMessage(peak(data));`,
    'A variable that is overwritten': `let state = tf.ones([2]);\nfor (let day = 0; day < 7; day++) state = state.mul(0.9);`,
    'The output of a model': `const model = await tf.loadGraphModel('https://example.com/model.json');
const input = tf.ones([1, 4]);
setInterval(async () => {
  const scores = await (model.predict(input) as tf.Tensor).data();
  console.log(scores);
}, 100);`,
  },
  'no-use-after-dispose': {
    'After dispose': `const x = tf.ones([2]);\nx.dispose();\nx.add(1);`,
    'In a helper': `const show = (t: tf.Tensor) => t.print();\nconst x = tf.ones([2]);\nx.dispose();\nshow(x);`,
    'After tidy': `let mean!: tf.Tensor;\ntf.tidy(() => {\n  mean = tf.ones([2]).mean();\n});\nmean.print();`,
    'After an await in tidy': `tf.tidy((async () => {\n  const x = tf.ones([2]);\n  await x.data();\n  x.print();\n}) as never);`,
    'After using': `function make() {\n  using x = Tensor.ones([2]);\n  return x;\n}\nmake().sum();`,
    'After a move': `const x = np.ones([2]);\nx.add(np.sin(x));`,
    'After a move in the iteration before': `const x = np.ones([2]);\nfor (const gain of [1, 2]) x.mul(gain);`,
  },
  'require-shape-assertion': {
    'A size from a config': `class Head {
  w: Tensor<2>;
  constructor(readonly cfg: { dim: number }) {
    this.w = Tensor.ones([cfg.dim, 10]);
  }
  forward(x: Tensor<3>) {
    const [batch, tokens] = x.shape;
    return linear(x, this.w).reshape([batch * tokens, 10]);
  }
}`,
    'Two parameters that go together': `function forward(x: Tensor<3>, skip: Tensor<3>) {\n  return Tensor.cat([x, skip], 2);\n}`,
    'Nothing is demanded, in the strict preset': `function predict(x: tf.Tensor2D) {\n  return x.relu();\n}`,
  },
  'valid-shape-comment': {
    'A question': `const flat = tf.ones([8, 28, 28]).reshape([8, -1]); // shape: ?`,
    'A wrong claim': `const flat = tf.ones([8, 28, 28]).reshape([8, -1]); // shape: [8, 768]`,
  },
};

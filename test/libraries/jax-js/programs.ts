/**
 * Programs with one bug each. `«bad¦good»` gives the buggy and the mended spelling, and `// fails` marks the line where
 * the bug takes effect. Each gets the imports of subject.ts, and ends by giving `output` a value.
 */
export const programs: Record<string, string> = {
  'an MLP whose params tree has a wrong layer': `
    type Layer = { w: np.Array; b: np.Array };
    function initLayer(key: np.Array, inputs: number, outputs: number): Layer {
      return { w: random.normal(key, [inputs, outputs]).mul(1 / Math.sqrt(inputs)), b: np.zeros([outputs]) };
    }
    function init(seed: number) {
      const [first, second] = random.split(random.key(seed), 2);
      return { hidden: initLayer(first, 12, 8), head: initLayer(second, «12¦8», 3) };
    }
    function classify(params: { hidden: Layer; head: Layer }, x: np.Array) {
      const hidden = nn.relu(np.dot(x, params.hidden.w).add(params.hidden.b));
      return np.dot(hidden, params.head.w).add(params.head.b); // fails
    }
    const output = classify(init(0), np.ones([4, 12]));`,

  'layers built from a list of widths': `
    const WIDTHS = [6, 5, 4, 2];
    const layers = WIDTHS.slice(1).map((width, i) => ({ w: np.ones(«[width, WIDTHS[i]]¦[WIDTHS[i], width]»), b: np.zeros([width]) }));
    const forward = jit((params, x) => {
      for (const { w, b } of params) {
        x = np.tanh(np.matmul(x, w).add(b)); // fails
      }
      return x;
    });
    const output = forward(layers, np.ones([3, WIDTHS[0]]));`,

  'a loss that is not reduced': `
    const loss = (params, x, y) => np.square(np.dot(x, params.w).add(params.b).sub(y))«¦.mean()»;
    const params = { w: np.zeros([3]), b: np.zeros([]) };
    const gradients = grad(loss)(params, np.ones([8, 3]), np.ones([8])); // fails
    const output = gradients.w;`,

  'a training loop that feeds unflattened images': `
    function loss(params, images, labels) {
      const logits = np.dot(«images¦images.reshape([-1, 16])», params.w).add(params.b); // fails
      return nn.logSoftmax(logits).mul(nn.oneHot(labels, 10)).sum().neg();
    }
    const step = jit((params, images, labels) => {
      const [value, gradients] = valueAndGrad(loss)(tree.ref(params), images, labels);
      return [value, tree.map((p, g) => p.sub(g.mul(0.1)), params, gradients)];
    });
    let params = { w: np.zeros([16, 10]), b: np.zeros([10]) };
    for (let epoch = 0; epoch < 20; epoch++) {
      const [value, next] = step(params, np.ones([2, 4, 4]), np.array([1, 7], { dtype: np.int32 }));
      value.dispose();
      params = next;
    }
    const output = params.b;`,

  'an update with the gradient of another argument': `
    const loss = (w, b, x) => np.dot(x, w).add(b).sum();
    const w = np.ones([5, 2]);
    const b = np.zeros([2]);
    const gradient = grad(loss, { argnums: «2¦0» })(w.ref, b, np.ones([4, 5]));
    const output = w.sub(gradient.mul(0.01)); // fails`,

  'vmap over weights that have no batch axis': `
    const score = (w: np.Array, x: np.Array) => np.dot(x, w);
    const scoreAll = vmap(score«¦, [null, 0]»);
    const output = scoreAll(np.ones([6, 2]), np.ones([10, 6])); // fails`,

  'an axis that vmap has taken away': `
    function normalise(row: np.Array) {
      const length = np.sqrt(np.square(row.ref).sum(«1¦0»)); // fails
      return row.div(length);
    }
    const output = vmap(normalise)(np.ones([5, 3]));`,

  'attention with keys that are not transposed': `
    const config = { width: 8, heads: 2 };
    function splitHeads(x: np.Array) {
      const [positions] = x.shape;
      return x.reshape([positions, config.heads, config.width / config.heads]).transpose([1, 0, 2]);
    }
    function attend(x: np.Array, qkv: np.Array) {
      const [q, k, v] = np.split(np.dot(x, qkv), 3, -1).map(splitHeads);
      const scores = np.matmul(q, «k¦k.transpose([0, 2, 1])»).div(2); // fails
      return np.matmul(nn.softmax(scores, -1), v);
    }
    const output = attend(np.ones([5, config.width]), np.ones([config.width, 3 * config.width]));`,

  'an attention mask that is scaled as bool': `
    function causalBias(length: number) {
      const positions = np.arange(length);
      const future = positions.ref.reshape([1, length]).greater(positions.reshape([length, 1]));
      return «future¦future.astype(np.float32)».mul(-1e9); // fails
    }
    const output = nn.softmax(np.ones([3, 3]).add(causalBias(3)));`,

  'a layer norm that drops the axis of its mean': `
    class LayerNorm {
      private readonly scale: np.Array;
      constructor(width: number) {
        this.scale = np.ones([width]);
      }
      apply(x: np.Array) {
        const mean = x.ref.mean(-1«¦, { keepdims: true }»);
        const centred = x.sub(mean); // fails
        return centred.mul(this.scale.ref);
      }
    }
    const output = new LayerNorm(6).apply(np.ones([4, 6]));`,

  'a channels-last image in a convolution': `
    function load(width: number, height: number) {
      const pixels = new Float32Array(width * height * 3).map((_, i) => i % 7);
      return np.array(pixels).reshape([1, height, width, 3]);
    }
    const kernel = np.ones([4, 3, 3, 3]);
    const image = load(8, 6)«¦.transpose([0, 3, 1, 2])»;
    const features = lax.conv(image, kernel, [1, 1], 'SAME'); // fails
    const output = lax.reduceWindow(features, np.max, [2, 2], [2, 2]);`,

  'a classifier head sized for another pooling': `
    const features = lax.reduceWindow(lax.conv(np.ones([2, 1, 10, 10]), np.ones([3, 1, 3, 3]), [1, 1], 'VALID'), np.max, [2, 2], [2, 2]);
    const flat = features.reshape([features.shape[0], -1]);
    const output = np.dot(flat, np.ones([«3 * 5 * 5¦3 * 4 * 4», 10])); // fails`,

  'pixels that are scaled as integers': `
    function preprocess(bytes: Uint8Array, side: number) {
      const image = np.array(Int32Array.from(bytes)).reshape([side, side]);
      return np.divide(image«¦.astype(np.float32)», 255); // fails
    }
    const output = preprocess(new Uint8Array([0, 64, 128, 255]), 2);`,

  'RGBA data under an RGB shape': `
    const [HEIGHT, WIDTH] = [3, 5];
    const rgba = new Float32Array(HEIGHT * WIDTH * 4).map((_, i) => i);
    const image = «np.array(rgba, { shape: [HEIGHT, WIDTH, 3] })¦np.array(rgba).reshape([HEIGHT, WIDTH, 4]).slice([], [], [0, 3])»; // fails
    const output = image.mean([0, 1]);`,

  'labels that default to float32': `
    function crossEntropy(logits: np.Array, labels: np.Array) {
      const targets = nn.oneHot(labels, logits.shape[1]); // fails
      return nn.logSoftmax(logits).mul(targets).sum(1).mean().neg();
    }
    const output = crossEntropy(np.ones([3, 4]), np.array([0, 3, 1]«¦, { dtype: np.int32 }»));`,

  'a size that jit traces': `
    const patches = jit((image, side) => {
      return image.reshape([-1, side, side]); // fails
    }«¦, { staticArgnums: [1] }»);
    const output = patches(np.ones([4, 4]), 2);`,

  'an operator on a traced scalar': `
    const regularised = (w: np.Array) => {
      const penalty = np.square(w.ref).sum();
      return w.sum().add(«penalty * 0.01¦penalty.mul(0.01)»); // fails
    };
    const output = jit(regularised)(np.ones([3]));`,

  'a cache that grows along the wrong axis': `
    let cache = np.zeros([2, 0, 4]);
    const append = (past: np.Array, next: np.Array) => {
      return np.concatenate([past, next], «0¦1»); // fails
    };
    for (const token of [3, 1, 2]) cache = append(cache, np.full([2, 1, 4], token));
    const output = cache;`,

  'positions that stay integers': `
    function positionalEncoding(length: number) {
      const positions = np.arange(length)«¦.astype(np.float32)».reshape([length, 1]);
      return np.sin(positions); // fails
    }
    const output = positionalEncoding(4);`,

  'token ids that count from one': `
    const VOCABULARY = 4;
    const table = np.arange(VOCABULARY * 2).reshape([VOCABULARY, 2]);
    const ids = np.array(«[1, 4, 2]¦[0, 3, 1]», { dtype: np.int32 });
    const output = table.slice(ids); // fails`,
};

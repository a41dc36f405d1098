// Layers and models in each library, written as its own users would: TensorFlow.js with fused ops and its channels last,
// jax-js under `jit` with a cache of fixed size. Each gives a function that runs it once, and reads its result back.
import * as jax from '@jax-js/jax';
import * as tf from '@tensorflow/tfjs';
import { Cache, Decoder } from '../../fixtures/models/runtime/decoder.js';
import { InvertedResidual } from '../../fixtures/models/runtime/mobilenet.js';
import { conv2d, scope, Tensor } from 'eslint-plugin-tensor/runtime';

const { numpy: np, nn, lax, jit } = jax;
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/** Seeded values for each shape, scaled to keep the activations of a model near 1. */
async function randomValues(shapes) {
  const entries = Object.entries(shapes).map(async ([name, shape], seed) => {
    const inputs = name === 'x' ? 1 : shape.slice(1).reduce((a, b) => a * b, 1);
    return [name, { shape, values: await scope(() => Tensor.randn(shape, { seed }).div(Math.sqrt(inputs))).toVec() }];
  });
  return Object.fromEntries(await Promise.all(entries));
}

const loadAll = (data, { load }) => mapValues(data, ({ values, shape }) => load(values, shape));

async function readOurs(compute) {
  using result = scope(compute);
  return await result.toVec();
}

function readTfjs(compute) {
  const result = tf.tidy(compute);
  return result.data().finally(() => result.dispose());
}

const channelsLast = (images) => images.transpose([0, 2, 3, 1]);
/** Puts TensorFlow.js's result in the order of the others, for the comparison of values. It is not timed. */
const channelsFirst = (channels) => (values) =>
  tf.tidy(() => tf.tensor(values).reshape([-1, channels]).transpose()).data();

async function convolution(channels, side) {
  const data = await randomValues({ x: [1, channels, side, side], w: [channels, channels, 3, 3], b: [channels] });
  return {
    ours(library) {
      const { x, w, b } = loadAll(data, library);
      return { run: () => readOurs(() => conv2d(x, w, b, { padding: 1 })) };
    },
    tfjs(library) {
      const { x, w, b } = loadAll(data, library);
      const options = { x: channelsLast(x), filter: w.transpose([2, 3, 1, 0]), bias: b, strides: 1, pad: 'same' };
      return { run: () => readTfjs(() => tf.fused.conv2d(options)), reorder: channelsFirst(channels) };
    },
    jax(library) {
      const inputs = loadAll(data, library);
      const layer = jit(({ x, w, b }) => lax.conv(x, w, [1, 1], 'SAME').add(b.reshape([-1, 1, 1])));
      return { run: () => layer(jax.tree.ref(inputs)).data() };
    },
  };
}

/** MobileNetV2's block, with its batch normalisations folded into the convolutions in every library. */
async function mobileNetBlock(channels, side) {
  const hidden = 6 * channels;
  const filters = { expand: [hidden, channels, 1, 1], depthwise: [hidden, 1, 3, 3], project: [channels, hidden, 1, 1] };
  const biases = Object.fromEntries(Object.entries(filters).map(([name, [count]]) => [`${name}Bias`, [count]]));
  const data = await randomValues({ x: [1, channels, side, side], ...filters, ...biases });
  return {
    ours(library) {
      const inputs = loadAll(data, library);
      const weights = Object.keys(filters).flatMap((name) => {
        const [bias, zeros] = [inputs[`${name}Bias`], Tensor.zerosLike(inputs[`${name}Bias`])];
        const norm = { running_mean: zeros, running_var: zeros.add(1 - 1e-5), weight: zeros.add(1), bias };
        const stored = Object.entries(norm).map(([part, tensor]) => [`block.${name}.1.${part}`, tensor]);
        return [[`block.${name}.0.weight`, inputs[name]], ...stored];
      });
      const block = new InvertedResidual(new Map(weights), 'block', channels, channels, 1);
      return { run: () => readOurs(() => block.forward(inputs.x)) };
    },
    tfjs(library) {
      const inputs = loadAll(data, library);
      const x = channelsLast(inputs.x);
      const layer = (name, order, activation) => {
        const filter = inputs[name].transpose(order);
        return { filter, bias: inputs[`${name}Bias`], strides: 1, pad: 'same', activation };
      };
      const [expand, project] = [layer('expand', [2, 3, 1, 0], 'relu6'), layer('project', [2, 3, 1, 0], 'linear')];
      const depthwise = layer('depthwise', [2, 3, 0, 1], 'relu6');
      const block = () => {
        const filtered = tf.fused.depthwiseConv2d({ x: tf.fused.conv2d({ x, ...expand }), ...depthwise });
        return tf.fused.conv2d({ x: filtered, ...project }).add(x);
      };
      return { run: () => readTfjs(block), reorder: channelsFirst(channels) };
    },
    jax(library) {
      const inputs = loadAll(data, library);
      const block = jit((own) => {
        const layer = (x, name, featureGroupCount = 1) =>
          lax
            .convGeneralDilated(x, own[name], [1, 1], 'SAME', { featureGroupCount })
            .add(own[`${name}Bias`].reshape([-1, 1, 1]));
        const filtered = nn.relu6(layer(nn.relu6(layer(own.x.ref, 'expand')), 'depthwise', hidden));
        return layer(filtered, 'project').add(own.x);
      });
      return { run: () => block(jax.tree.ref(inputs)).data() };
    },
  };
}

/** Feeds the decoder of fixtures/ one token at a time, and reads the logits of each. */
async function decoder(config) {
  const { vocabulary, width, hidden, layers, heads, keyHeads, context } = config;
  const headWidth = width / heads;
  const blockShapes = {
    input_layernorm: [width],
    'self_attn.q_proj': [width, width],
    'self_attn.k_proj': [keyHeads * headWidth, width],
    'self_attn.v_proj': [keyHeads * headWidth, width],
    'self_attn.o_proj': [width, width],
    post_attention_layernorm: [width],
    'mlp.gate_proj': [hidden, width],
    'mlp.up_proj': [hidden, width],
    'mlp.down_proj': [width, hidden],
  };
  const blocks = Array.from({ length: layers }, (_, at) => `layers.${at}`);
  const shapes = blocks.flatMap((block) =>
    Object.entries(blockShapes).map(([name, shape]) => [`${block}.${name}`, shape]),
  );
  const data = await randomValues({ embed_tokens: [vocabulary, width], norm: [width], ...Object.fromEntries(shapes) });
  const table = (turn) => {
    const angle = (at) => Math.floor(at / headWidth) * 10_000 ** (-(at % (headWidth / 2)) / (headWidth / 2));
    return {
      shape: [context, headWidth],
      values: Float32Array.from({ length: context * headWidth }, (_, at) => turn(angle(at), at)),
    };
  };
  const turns = {
    cos: table((angle) => Math.cos(angle)),
    sin: table((angle, at) => Math.sin(angle) * (at % headWidth < headWidth / 2 ? -1 : 1)),
  };
  async function feed(step) {
    let logits;
    for (let position = 0; position < context; position++) logits = await step((position * 37) % vocabulary, position);
    return logits;
  }

  return {
    tokens: context,
    ours(library) {
      const weights = Object.entries(loadAll(data, library)).map(([name, tensor]) => [`model.${name}.weight`, tensor]);
      const [model, { device }] = [new Decoder(new Map(weights), config), weights[0][1]];
      return {
        async run() {
          using cache = new Cache();
          return await feed((token) =>
            readOurs(() => model.forward(Tensor.from([[token]], { dtype: 'int32', device }), cache)),
          );
        },
      };
    },
    tfjs(library) {
      const { cos, sin, ...stored } = loadAll({ ...data, ...turns }, library);
      // Its fast product takes no transposed operand.
      const w = mapValues(stored, (tensor) => tensor.transpose());
      const norm = (x, gamma) => x.mul(x.square().mean(-1, true).add(1e-5).rsqrt()).mul(gamma);
      const step = (token, position, cache) => {
        const [c, s] = [cos, sin].map((all) => all.slice(position, 1));
        const rotate = (x) => x.mul(c).add(tf.concat(x.split(2, -1).reverse(), -1).mul(s));
        const extend = (name, fresh) => {
          const earlier = cache[name];
          cache[name] = tf.keep(earlier ? earlier.concat(fresh, 1) : fresh);
          earlier?.dispose();
          return cache[name];
        };
        let x = stored.embed_tokens.gather([token]);
        for (const block of blocks) {
          const normed = norm(x, w[`${block}.input_layernorm`]);
          const project = (name) =>
            normed.matMul(w[`${block}.self_attn.${name}_proj`]).reshape([keyHeads, -1, headWidth]);
          const [k, v] = [extend(`${block}.k`, rotate(project('k'))), extend(`${block}.v`, project('v'))];
          const weights = rotate(project('q'))
            .matMul(k, false, true)
            .mul(headWidth ** -0.5)
            .softmax();
          x = x.add(weights.matMul(v).reshape([1, width]).matMul(w[`${block}.self_attn.o_proj`]));
          const inner = norm(x, w[`${block}.post_attention_layernorm`]);
          const [gate, up] = ['gate', 'up'].map((name) => inner.matMul(w[`${block}.mlp.${name}_proj`]));
          x = x.add(gate.mul(gate.sigmoid()).mul(up).matMul(w[`${block}.mlp.down_proj`]));
        }
        return norm(x, w.norm).matMul(w.embed_tokens);
      };
      return {
        run() {
          const cache = {};
          return feed((...place) => readTfjs(() => step(...place, cache))).finally(() => tf.dispose(cache));
        },
      };
    },
    jax(library) {
      const stored = loadAll({ ...data, ...turns }, library);
      const norm = (x, gamma) => x.ref.div(np.sqrt(np.square(x).mean(-1, { keepdims: true }).add(1e-5))).mul(gamma);
      const step = jit((w, token, position, cache) => {
        const [c, s] = [w.cos, w.sin].map((all) => np.take(all, position.ref, 0));
        const rotate = (x) => x.ref.mul(c.ref).add(np.concatenate(np.split(x, 2, -1).reverse(), -1).mul(s.ref));
        const times = (x, name) => np.dot(x, w[name].transpose());
        const isNow = np.arange(context).equal(position.ref).reshape([-1, 1]);
        const isSeen = np.arange(context).lessEqual(position);
        const extended = {};
        const extend = (name, fresh) => (extended[name] = np.where(isNow.ref, fresh, cache[name])).ref;
        let x = np.take(w.embed_tokens.ref, token, 0);
        for (const block of blocks) {
          const normed = norm(x.ref, w[`${block}.input_layernorm`]);
          const project = (name) =>
            times(normed.ref, `${block}.self_attn.${name}_proj`).reshape([keyHeads, -1, headWidth]);
          const [k, v] = [extend(`${block}.k`, rotate(project('k'))), extend(`${block}.v`, project('v'))];
          const scores = np.matmul(rotate(project('q')), k.transpose([0, 2, 1])).mul(headWidth ** -0.5);
          const mixed = np.matmul(nn.softmax(np.where(isSeen.ref, scores, -1e9), -1), v);
          x = x.add(times(mixed.reshape([1, width]), `${block}.self_attn.o_proj`));
          const inner = norm(x.ref, w[`${block}.post_attention_layernorm`]);
          const gated = nn.silu(times(inner.ref, `${block}.mlp.gate_proj`)).mul(times(inner, `${block}.mlp.up_proj`));
          x = x.add(times(gated, `${block}.mlp.down_proj`));
        }
        return [times(norm(x, w.norm), 'embed_tokens'), extended];
      });
      return {
        async run() {
          const names = blocks.flatMap((block) => [`${block}.k`, `${block}.v`]);
          let cache = Object.fromEntries(names.map((name) => [name, np.zeros([keyHeads, context, headWidth])]));
          const last = await feed((...place) => {
            const [token, position] = place.map((value) => np.array(Int32Array.of(value)));
            const [logits, extended] = step(jax.tree.ref(stored), token, position, cache);
            cache = extended;
            return logits.data();
          });
          jax.tree.dispose(cache);
          return last;
        },
      };
    },
  };
}

export const MODELS = {
  'conv 3x3, 64x56x56': () => convolution(64, 56),
  'MobileNet block, 24x56x56': () => mobileNetBlock(24, 56),
  'MobileNet block, 96x14x14': () => mobileNetBlock(96, 14),
  'decoder, 4M weights': () =>
    decoder({ vocabulary: 4096, width: 256, hidden: 688, layers: 4, heads: 8, keyHeads: 4, context: 32 }),
  'decoder, 15M weights': () =>
    decoder({ vocabulary: 32_000, width: 288, hidden: 768, layers: 6, heads: 6, keyHeads: 6, context: 32 }),
};

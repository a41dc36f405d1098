// The same workloads in each library, written as its own users would.
import * as jax from '@jax-js/jax';
import * as tf from '@tensorflow/tfjs';
import { layerNorm, linear, scope, Tensor } from 'eslint-plugin-tensor/runtime';

const [TOKENS, WIDTH, HEADS] = [128, 256, 4];
const HEAD = WIDTH / HEADS;
const SQUARE = [1024, 1024];

/** Each workload's op, and the shapes of its inputs. */
export const WORKLOADS = {
  'matmul 512': ['matmul', [512, 512], [512, 512]],
  'matmul 509x771x333': ['matmul', [509, 771], [771, 333]],
  'matmul 1x1024x1024': ['matmul', [1, 1024], SQUARE],
  'matmul 1x1024x1024, transposed': ['matmulTransposed', [1, 1024], SQUARE],
  'bias add': ['add', SQUARE, [1, 1024]],
  'row sum': ['rowSum', SQUARE],
  'column sum': ['columnSum', SQUARE],
  softmax: ['softmax', SQUARE],
  'GPT block': [
    'block',
    [TOKENS, WIDTH],
    [WIDTH],
    [WIDTH],
    [WIDTH, 3 * WIDTH],
    [WIDTH, WIDTH],
    [WIDTH, 4 * WIDTH],
    [4 * WIDTH, WIDTH],
  ],
};

const CAUSAL = Float32Array.from({ length: TOKENS * TOKENS }, (_, at) => (at % TOKENS > at / TOKENS ? -1e9 : 0));

export function ours(device) {
  const load = (values, shape) => Tensor.fromSlice(values, shape, { device });
  const causal = load(CAUSAL, [1, TOKENS, TOKENS]);
  const ops = {
    matmul: (a, b) => a.matmul(b),
    matmulTransposed: (a, b) => a.matmul(b.transpose()),
    add: (a, b) => a.add(b),
    rowSum: (a) => a.sumDim(1),
    columnSum: (a) => a.sumDim(0),
    softmax: (a) => a.softmax(1),
    block(x, gamma, beta, qkv, projection, up, down) {
      const parts = linear(layerNorm(x, gamma, beta), qkv).split(WIDTH, 1);
      const [q, k, v] = parts.map((part) => part.reshape([TOKENS, HEADS, HEAD]).permute([1, 0, 2]));
      const weights = q
        .matmul(k.transpose())
        .mul(HEAD ** -0.5)
        .add(causal)
        .softmax(-1);
      const y = x.add(linear(weights.matmul(v).permute([1, 0, 2]).reshape([TOKENS, WIDTH]), projection));
      return y.add(linear(linear(layerNorm(y, gamma, beta), up).gelu({ approximate: 'tanh' }), down));
    },
  };
  return {
    id: 'ours',
    name: 'this runtime',
    load,
    async run(op, inputs) {
      using result = scope(() => ops[op](...inputs));
      return await result.toVec();
    },
  };
}

export async function tfjs(backend) {
  if (!(await tf.setBackend(backend))) throw new Error(`TensorFlow.js could not start its ${backend} backend.`);
  const causal = tf.tensor(CAUSAL, [1, TOKENS, TOKENS]);
  const normalize = (x, gamma, beta) => {
    const { mean, variance } = tf.moments(x, 1, true);
    return x.sub(mean).mul(variance.add(1e-5).rsqrt()).mul(gamma).add(beta);
  };
  const gelu = (x) => x.mul(x.square().mul(0.044715).add(1).mul(x).mul(1.5957691216).sigmoid());
  const ops = {
    matmul: (a, b) => a.matMul(b),
    matmulTransposed: (a, b) => a.matMul(b, false, true),
    add: (a, b) => a.add(b),
    rowSum: (a) => a.sum(1, true),
    columnSum: (a) => a.sum(0, true),
    softmax: (a) => a.softmax(),
    block(x, gamma, beta, qkv, projection, up, down) {
      const parts = normalize(x, gamma, beta).matMul(qkv).split(3, 1);
      const [q, k, v] = parts.map((part) => part.reshape([TOKENS, HEADS, HEAD]).transpose([1, 0, 2]));
      const weights = q
        .matMul(k, false, true)
        .mul(HEAD ** -0.5)
        .add(causal)
        .softmax();
      const y = x.add(weights.matMul(v).transpose([1, 0, 2]).reshape([TOKENS, WIDTH]).matMul(projection));
      return y.add(gelu(normalize(y, gamma, beta).matMul(up)).matMul(down));
    },
  };
  return {
    id: 'tfjs',
    name: `tfjs ${backend}`,
    load: (values, shape) => tf.tensor(values, shape),
    async run(op, inputs) {
      const result = tf.tidy(() => ops[op](...inputs));
      return await result.data().finally(() => result.dispose());
    },
  };
}

export async function jaxJs(device) {
  const { numpy: np, nn, jit } = jax;
  if (!(await jax.init(device)).includes(device)) throw new Error(`jax-js could not start its ${device} backend.`);
  jax.defaultDevice(device);
  const load = (values, shape) => np.array(values, { shape, device });
  const causal = load(CAUSAL, [1, TOKENS, TOKENS]);
  const normalize = (x, gamma, beta) => nn.standardize(x, -1, { epsilon: 1e-5 }).mul(gamma).add(beta);
  const ops = {
    matmul: jit((a, b) => np.matmul(a, b)),
    matmulTransposed: jit((a, b) => np.matmul(a, b.transpose())),
    add: jit((a, b) => a.add(b)),
    rowSum: jit((a) => a.sum(1)),
    columnSum: jit((a) => a.sum(0)),
    softmax: jit((a) => nn.softmax(a, 1)),
    block: jit((x, gamma, beta, qkv, projection, up, down) => {
      const parts = np.split(np.matmul(normalize(x.ref, gamma.ref, beta.ref), qkv), 3, 1);
      const [q, k, v] = parts.map((part) => part.reshape([TOKENS, HEADS, HEAD]).transpose([1, 0, 2]));
      const weights = nn.softmax(
        np
          .matmul(q, k.transpose([0, 2, 1]))
          .mul(HEAD ** -0.5)
          .add(causal.ref),
        -1,
      );
      const y = x.add(np.matmul(np.matmul(weights, v).transpose([1, 0, 2]).reshape([TOKENS, WIDTH]), projection));
      return y.ref.add(np.matmul(nn.gelu(np.matmul(normalize(y, gamma, beta), up), { approximate: true }), down));
    }),
  };
  return {
    id: 'jax',
    name: `jax-js ${device}`,
    load,
    run: (op, inputs) => ops[op](...inputs.map((input) => input.ref)).data(),
  };
}

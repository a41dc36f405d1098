import { describe, expect, it } from 'vitest';
import { expectReported, JAX, TF } from '../support/lint.js';

const options = { rules: { 'tensor/no-dim-confusion': 'warn' } } as const;
const RUNTIME = "import { assertShape, linear, Tensor } from 'eslint-plugin-tensor/runtime';\n";

it('reports two asserted axes that must be equal', () => {
  const messages = expectReported(
    `${RUNTIME}export function product(x: Tensor<2>) {
      const [batch, width] = assertShape(x, ['_', '_']);
      return x.matmul(x); // reported
    }
    export function sum(x: Tensor<2>, y: Tensor<2>) {
      const [batch] = assertShape(x, ['_', 4]);
      const [time] = assertShape(y, ['_', 4]);
      return x.add(y).add(y); // reported
    }
    export function tied(x: Tensor<2>, w: Tensor<2>, b: Tensor<2>) {
      const [, width] = assertShape(x, ['_', '_']);
      const [, out] = assertShape(w, [width, '_']);
      assertShape(b, [1, out]);
      return x.matmul(w).add(b);
    }
    export function unnamed(x: Tensor<2>, y: Tensor<2>) {
      assertShape(x, ['_', 4]);
      assertShape(y, ['_', 4]);
      return x.add(y);
    }`,
    options,
  );
  expect(messages.map(({ message }) => message.split(';')[0])).toEqual([
    'matmul works only if width happens to equal batch',
    'add works only if batch happens to equal time',
  ]);
});

describe.each([
  ['TensorFlow.js', TF, 'tf.Tensor', 'tf.ones', 'tf.matMul', 'tf.transpose'],
  ['jax-js', JAX, 'np.Array', 'np.ones', 'np.matmul', 'np.transpose'],
  [
    'the runtime',
    `${RUNTIME}const product = (a, b) => a.matmul(b), flip = (a) => a.permute([1, 0]);`,
    'Tensor<2>',
    'Tensor.ones',
    'product',
    'flip',
  ],
])('on %s', (title, imports, type, ones, matmul, transpose) => {
  const own = (field: string) => `this.${field}${title === 'jax-js' ? '.ref' : ''}`;
  const mlp = (down: string, result: string) => `${imports}export class Mlp {
    up: ${type};
    down: ${type};
    constructor(cfg: { dim: number; hidden: number }) {
      const { dim, hidden } = cfg;
      this.up = ${ones}([dim, hidden]);
      this.down = ${ones}([${down}]);
    }
    forward(rows: number) {
      const h = ${matmul}(${ones}([rows, this.up.shape[0]]), ${own('up')});
      return ${result}
    }
  }`;

  it.each([
    ['nothing in a right model', 'hidden, dim', `${matmul}(h, ${own('down')});`],
    ['nothing in tied weights', 'hidden, dim', `${matmul}(h, ${transpose}(${own('up')}));`],
    ['a swapped weight', 'dim, hidden', `${matmul}(h, ${own('down')}); // reported`],
    ['a missing transpose', 'hidden, dim', `${matmul}(h, ${own('up')}); // reported`],
    [
      'a residual on the wrong tensor',
      'hidden, dim',
      `${matmul}(h, ${own('down')}).add(${ones}([rows, this.up.shape[1]])); // reported`,
    ],
  ])('finds %s', (_, down, result) => void expectReported(mlp(down, result), options));
});

it('finds slips in the heads of attention', () => {
  expectReported(
    `${RUNTIME}type Config = { dim: number; heads: number; kvHeads: number };
    function split(x: Tensor<3>, heads: number, width: number) {
      return x.reshape([x.shape[0], x.shape[1], heads, width]).transpose(1, 2);
    }
    export function scores(input: Tensor<3>, { dim, heads }: Config) {
      const [batch, tokens] = input.shape;
      const q = split(linear(input, Tensor.ones([dim, dim])), heads, dim / heads);
      q.matmul(q.transpose());
      return q.matmul(q); // reported
    }
    export function keys(input: Tensor<3>, cfg: Config) {
      const k = linear(input, Tensor.ones([cfg.dim, cfg.kvHeads * (cfg.dim / cfg.heads)]));
      split(k, cfg.kvHeads, cfg.dim / cfg.heads);
      return split(k, cfg.heads, cfg.dim / cfg.heads); // reported
    }
    export function halves(x: Tensor<2>) {
      const [, width] = x.shape;
      return x.narrow(1, 0, width / 2).mul(x); // reported
    }`,
    options,
  );
});

it('sees through an assertion in a function that it calls', () => {
  expectReported(
    `${RUNTIME}const project = (x: Tensor<2>, dim: number) => (assertShape(x, ['_', dim]), x);
    export const run = (dim: number, hidden: number) => project(Tensor.ones([1, hidden]), dim); // reported`,
    options,
  );
});

it('is quiet where two names may well be one size', () => {
  expectReported(
    `${RUNTIME}export function product(dim: number, heads: number, headDim: number) {
      return Tensor.ones([1, heads * headDim]).matmul(Tensor.ones([dim, dim]));
    }
    export function sum(state: number, action: number, input: number) {
      return Tensor.cat([Tensor.ones([1, state]), Tensor.ones([1, action])], 1).matmul(Tensor.ones([input, 1]));
    }
    export function measured(x: Tensor<3>, data: number[], embedding: number, count: number) {
      const [B, T, C] = x.shape;
      const { length } = data;
      return [linear(x, Tensor.ones([embedding, embedding])), Tensor.ones([length]).add(Tensor.ones([count]))];
    }
    export function oneName(cfg: { hidden_size: number }, hiddenSize: number) {
      return Tensor.ones([cfg.hidden_size]).add(Tensor.ones([hiddenSize]));
    }
    export function twoObjects(video: { videoWidth: number }, canvas: { width: number }) {
      return Tensor.ones([video.videoWidth]).add(Tensor.ones([canvas.width]));
    }
    export function guarded(input: number, output: number, residual: boolean) {
      const [x, y] = [Tensor.ones([1, input]), Tensor.ones([1, output])];
      if (residual) return x.add(y);
      if (input !== output) throw new Error('no projection');
      return x.add(y);
    }`,
    options,
  );
});

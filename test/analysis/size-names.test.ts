import { it } from 'vitest';
import { expectTs } from './support.js';

it('keeps the name of a config field through constructors, fields and destructuring', () => {
  expectTs(`
    class Dense {
      w: tf.Tensor;
      constructor(nIn: number, nOut: number) { this.w = tf.ones([nIn, nOut]); }
    }
    export class Model {
      up: Dense;
      constructor(readonly cfg: { dim: number; hidden: number }) { this.up = new Dense(cfg.dim, cfg.hidden); }
      weight() {
        this.up.w; // shape: [cfg.dim, cfg.hidden]
        const { dim: width } = this.cfg;
        this.up.w; // shape: [width, cfg.hidden]
        tf.ones([2, width + 1]).matMul(this.up.w); // error: shape
      }
    }
  `);
});

it('keeps the names of a reshape, though any of them might be -1', () => {
  expectTs(`
    export function f(x: tf.Tensor, cfg: { heads: number; width: number }) {
      x.reshape([4, cfg.heads, cfg.width]); // shape: [4, cfg.heads, cfg.width]
    }
    export function g(n: number) {
      tf.zeros([12]).reshape([n, 3]); // shape: [4, 3]
      tf.zeros([15]).reshape([n, 3]); // shape: [5, 3]
    }
  `);
});

it('understands exact division', () => {
  expectTs(`
    export function f(cfg: { dim: number; heads: number }) {
      const x = tf.zeros([2, cfg.dim]);
      const halves = tf.zeros([2, cfg.heads, cfg.dim / cfg.heads / 2]);
      halves.concat(halves, 2); // shape: [2, cfg.heads, cfg.dim / cfg.heads]
      x.reshape([2, cfg.heads, cfg.dim / cfg.heads]).reshape([2, -1]); // shape: [2, cfg.dim]
      x.reshape([2, cfg.heads, Math.floor(cfg.dim / cfg.heads)]).reshape([2, -1]); // shape: [2, cfg.dim]
    }
  `);
});

it('shows the best name of sizes that were broadcast, and borrows none from a helper', () => {
  expectTs(`
    function double(x: tf.Tensor) {
      const [rows] = x.shape;
      return x.reshape([rows, 2]).mul(2);
    }
    export function f(tokens: number, cos: number[], sin: number[]) {
      tf.zeros([tokens]).mul(tf.tensor1d(cos)).add(tf.tensor1d(sin)); // shape: [tokens]
      double(tf.zeros([cos.length, 2])); // shape: [cos.length, 2]
    }
  `);
});

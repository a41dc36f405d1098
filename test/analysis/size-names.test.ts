import { it } from 'vitest';
import { expectProgram } from '../support/analyse.js';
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

it.each([2, 60])('keeps the sizes that a loader asserts, for each of %i blocks', (depth) => {
  expectProgram(`import { Tensor } from 'eslint-plugin-tensor/runtime';
    export class Weights {
      constructor(private readonly tensors: Map<string, Tensor>) {}
      matrix(name: string, rows: number, columns: number) {
        return this.find(name, [rows, columns]);
      }
      find(name: string, shape: number[]) {
        return this.tensors.get(name)!.expectShape(shape);
      }
    }
    class Dense {
      readonly w: Tensor;
      constructor(weights: Weights, name: string, nIn: number, nOut: number) {
        this.w = weights.matrix(name + '.weight', nIn, nOut);
      }
    }
    export class Mlp {
      readonly up: Dense;
      constructor(weights: Weights, name: string, cfg: { dim: number; hidden: number }) {
        this.up = new Dense(weights, name + '.up', cfg.dim, cfg.hidden);
      }
      weight() {
        return this.up.w; // shape: [cfg.dim, cfg.hidden]
      }
    }
    export function load(weights: Weights) {
      const blocks = Array.from({ length: ${depth} }, (_, i) => new Mlp(weights, 'mlp' + i, { dim: 4, hidden: 9 }));
      return blocks[1].weight(); // shape: [4, 9]
    }
  `);
});

it('does not go by an annotation whose method a subclass overrides', () => {
  expectTs(`
    export class Source { weight() { return tf.ones([2, 2]); } }
    export class Wide extends Source { weight() { return tf.ones([2, 9]); } }
    export const use = (source: Source) => source.weight().matMul(tf.ones([9, 1]));
  `);
});

it.each([
  'this.blocks = Array.from({ length: cfg.layers }, () => new Block(cfg));',
  'for (let i = 0; i < cfg.layers; i++) this.blocks.push(new Block(cfg));',
])('keeps the names in a stack whose depth is a setting too: %s', (build) => {
  expectTs(`
    class Head {
      w: tf.Tensor;
      constructor(rows: number, columns: number) { this.w = tf.ones([rows, columns]); }
    }
    class Block {
      head: Head;
      width: number;
      constructor(readonly cfg: any) {
        this.width = cfg.dim / cfg.heads;
        this.head = new Head(cfg.dim, cfg.hidden);
      }
      sizes() { return tf.ones([this.width, this.cfg.heads]); }
    }
    export class Model {
      blocks: Block[] = [];
      constructor(cfg: any) { ${build} }
      inspect() {
        this.blocks[0].head.w; // shape: [cfg.dim, cfg.hidden]
        this.blocks[0].sizes(); // shape: [cfg.dim / cfg.heads, cfg.heads]
      }
    }
  `);
});

it('does not take the settings of one item of a list for those of another', () => {
  expectTs(`
    export function f(configs: any[]) {
      const parts = configs.map((cfg) => ({ cfg, half: cfg.dim / cfg.heads }));
      tf.ones([parts[0].cfg.dim + 1, 2]).concat(tf.ones([parts[1].cfg.dim, 2]), 1);
      tf.ones([parts[0].half + 1, 2]).concat(tf.ones([parts[1].half, 2]), 1);
    }
  `);
});

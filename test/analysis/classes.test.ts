import { describe, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

describe('an instance', () => {
  it('is built from parameter properties, initialisers and the constructor', () => {
    expectTs(`
      class Dense {
        static readonly BIAS = 1;
        #rows = 2;
        readonly weights: tf.Tensor;
        constructor(private readonly inputs: number, readonly units = 4) {
          this.weights = tf.zeros([inputs + Dense.BIAS, this.units]);
        }
        apply = (x: tf.Tensor) => x.matMul(this.weights);
        sample() {
          return tf.zeros([this.#rows, this.inputs]);
        }
      }
      const [narrow, wide] = [new Dense(2), new Dense(5, 8)];
      narrow.weights; // shape: [3, 4]
      wide.sample(); // shape: [2, 5]
      narrow.apply(wide.sample()); // error: shape
    `);
  });

  it('runs getters and setters', () => {
    expectJs(`
      class Grid {
        side = 2;
        get cells() {
          return this.side * this.side;
        }
        set radius(radius) {
          this.side = 2 * radius + 1;
        }
      }
      const grid = new Grid();
      tf.zeros([grid.cells]); // shape: [4]
      grid.radius = 1;
      tf.zeros([grid.cells]); // shape: [9]
    `);
  });

  it('inherits, overrides and calls super', () => {
    expectJs(`
      class Base {
        columns = 1;
        constructor(rows) {
          this.rows = rows;
        }
        shape() {
          return [this.rows, this.columns];
        }
        make() {
          return tf.zeros(this.shape());
        }
      }
      class Batched extends Base {
        columns = 3;
        constructor(rows) {
          super(rows * 2);
        }
        shape() {
          return [1, ...super.shape()];
        }
      }
      class Plain extends Batched {}
      new Base(2).make(); // shape: [2, 1]
      new Plain(2).make(); // shape: [1, 4, 3]
    `);
  });

  it('may be another, which the constructor returns', () => {
    expectJs(`
      let shared;
      class Board {
        constructor(size) {
          if (shared) return shared;
          this.size = size;
          shared = this;
        }
      }
      new Board(4);
      tf.zeros([new Board(3).size]).reshape([2, 2]);
    `);
  });

  it('is changed by a setter in a callback that is not followed', () => {
    expectJs(`
      class Board {
        side = 3;
        set radius(radius) {
          this.side = 2 * radius;
        }
      }
      const board = new Board();
      outside(() => (board.radius = 2));
      tf.zeros([board.side]).reshape([2, 2]);
    `);
  });

  it('is changed by its methods, in order', () => {
    expectJs(`
      class Examples {
        add(example) {
          this.xs = this.xs == null ? example : this.xs.concat(example);
          return this;
        }
      }
      const examples = new Examples().add(tf.zeros([1, 4])).add(tf.zeros([2, 4]));
      examples.xs; // shape: [3, 4]
      examples.add(tf.zeros([1, 5])); // error: shape
    `);
  });
});

describe('a method analysed alone', () => {
  it('relates the fields that have one write', () => {
    expectTs(`
      export class Head {
        private readonly weights: tf.Tensor;
        constructor(private readonly width: number) {
          this.weights = tf.zeros([width, 10]);
        }
        forward() {
          tf.zeros([1, this.width]).matMul(this.weights); // shape: [1, 10]
          tf.zeros([1, this.width + 1]).matMul(this.weights); // error: shape
        }
      }
    `);
  });

  it('sees a field that one other method sets', () => {
    expectJs(`
      export class Classifier {
        model = null;
        init() {
          this.model = tf.sequential();
          this.model.add(tf.layers.dense({ units: 1, inputShape: [2] }));
        }
        classify() {
          if (!this.model) return;
          this.model.predict(tf.zeros([1, 3])); // error: shape
        }
      }
    `);
  });

  it.for([
    'grow() { this.size++; }',
    'constructor(options) { Object.assign(this, options); }',
    'constructor(options) { for (const key in options) this[key] = options[key]; }',
    'load(saved) { ({ size: this.size } = saved); }',
    'listen(source) { const self = this; source.on(function () { self.size = 4; }); }',
    'static resize(instance) { instance.size = 4; }',
  ])('does not trust a field beside %s', (member) => {
    expectJs(`
      export class Board {
        size = 3;
        ${member}
        draw() {
          tf.zeros([this.size]).reshape([2, 2]);
        }
      }
    `);
  });

  it('does not trust a field that is decorated, or changed after destructuring', () => {
    expectTs(`
      export class Board {
        @Input() size = 3;
        cells = [1];
        add() {
          const { cells } = this;
          cells.push(1);
        }
        draw() {
          tf.zeros([this.size]).reshape([2, 2]);
          tf.tensor(this.cells, [2, 2]);
        }
      }
    `);
  });

  it('allows for what a subclass overrides', () => {
    expectTs(`
      abstract class Base {
        size = 3;
        abstract rows(): number;
        columns() {
          return 3;
        }
        draw() {
          tf.zeros([this.size]).reshape([2, 2]);
          tf.zeros([this.rows()]).reshape([2, 2]);
          tf.zeros([this.columns()]).reshape([2, 2]);
        }
      }
      export class Square extends Base {
        size = 4;
        rows() {
          return 4;
        }
        columns() {
          return 4;
        }
      }
    `);
  });

  it('does not trust a static field that is written again', () => {
    expectJs(`
      class Settings {
        static size = 3;
        static enlarge() {
          this.size = 4;
        }
      }
      Settings.enlarge();
      export const draw = () => tf.zeros([Settings.size]).reshape([2, 2]);
    `);
  });
});

it('is quiet on prototypes', () => {
  expectJs(`
    function Board() {
      this.size = 3;
    }
    Board.prototype.grow = function () {
      this.size = 4;
    };
    const board = new Board();
    board.grow();
    tf.zeros([board.size]).reshape([2, 2]);
  `);
});

import { describe, it } from 'vitest';
import { expectJs, expectTs } from './support.js';

describe('a guard', () => {
  it.for([
    "if (x.rank !== 2) throw new Error('not a matrix');",
    'if (x.shape.length != 2) return;',
    "if (!(x.rank === 2 && x.size > 0)) throw new Error('not a matrix');",
    "tf.util.assert(x.rank === 2, () => 'not a matrix');",
  ])('settles the number of axes: %s', (guard) => {
    expectTs(`
      export function f(x: tf.Tensor) {
        ${guard}
        x.sum(1);
        x.sum(2); // error: axis
      }
    `);
  });

  it('holds only in its branch', () => {
    expectTs(`
      export function f(x: tf.Tensor, n: number) {
        if (x.rank === 2) x.sum(2); // error: axis
        x.sum(2);
        if (n === 3) tf.zeros([n]).reshape([2, 2]); // error: shape
        tf.zeros([n]).reshape([2, 2]);
      }
    `);
  });

  it('that is constant hides its dead branch', () => {
    expectJs(`
      const CHANNELS = 3;
      const image = tf.zeros([4, 4, CHANNELS]);
      if (CHANNELS === 1) image.reshape([4, 4]);
      CHANNELS > 3 && image.reshape([4, 4, 4]);
    `);
  });

  it('tells tensors, arrays and numbers apart', () => {
    expectJs(`
      function toTensor(value) {
        if (value instanceof tf.Tensor) return value;
        if (Array.isArray(value)) return tf.tensor(value[0]);
        return typeof value === 'number' ? tf.zeros([value * 2]) : undefined;
      }
      toTensor(tf.zeros([5])); // shape: [5]
      toTensor([[1, 2, 3]]); // shape: [3]
      toTensor(2); // shape: [4]
    `);
  });

  it('may probe a tensor as if it were a list', () => {
    expectJs(`
      const first = (inputs) => inputs[0] || inputs;
      first(tf.zeros([2]));
    `);
  });

  it('may end the process', () => {
    expectJs(`
      function square(x) {
        if (x.rank !== 2) process.exit(1);
        return x.matMul(x);
      }
      square(tf.zeros([3]));
    `);
  });

  it('on one flag in two places raises no alarm', () => {
    expectJs(`
      export function f(grey) {
        let image = tf.zeros([4, 4, 3]);
        if (grey) image = image.mean(2);
        if (grey) image = image.expandDims(2);
        image.reshape([1, 4, 4, grey ? 1 : 3]);
      }
    `);
  });

  it('that cannot be decided silences a followed call', () => {
    expectJs(`
      function branching(x) {
        if (isSquare(x)) x.reshape([2, 2]);
      }
      function leaving(x) {
        if (!isSquare(x)) return;
        x.reshape([2, 2]);
      }
      branching(tf.zeros([3]));
      leaving(tf.zeros([3]));
    `);
  });
});

it('falls through the cases of a switch', () => {
  expectJs(`
    function sizeOf(kind) {
      let size = 0;
      switch (kind) {
        case 'large':
          size += 10;
        case 'small':
          size += 1;
          break;
        default:
          size = 5;
      }
      return size;
    }
    tf.zeros([sizeOf('large'), sizeOf('small'), sizeOf('other')]); // shape: [11, 1, 5]
  `);
});

describe('try', () => {
  it('lets a catch see any point of the block', () => {
    expectJs(`
      export function f(risky) {
        let size = 3;
        try {
          size = 4;
          risky();
          size = 3;
        } catch {
          tf.zeros([size]).reshape([2, 2]);
        }
        tf.zeros([size]).reshape([2, 2]);
      }
    `);
  });

  it('may be there to recover from the fault', () => {
    expectJs(`
      function fits(x, shape) {
        try {
          x.reshape(shape);
          return true;
        } catch {
          return false;
        }
      }
      fits(tf.zeros([3]), [2, 2]);
    `);
  });

  it('keeps no fact for its catch', () => {
    expectTs(`
      export function f(x: tf.Tensor) {
        try {
          tf.util.assert(x.rank === 1, () => 'not a vector');
          return x;
        } catch {
          return x.sum(1);
        }
      }
    `);
  });

  it('keeps what both ways out agree on, and runs finally', () => {
    expectJs(`
      export function f(risky) {
        let x;
        let size = 1;
        try {
          risky();
          x = tf.zeros([2, 3]);
        } catch {
          x = tf.zeros([4, 3]);
        } finally {
          size = 5;
        }
        x; // shape: [?, 3]
        tf.zeros([size]); // shape: [5]
      }
    `);
  });
});

describe('a throw that a test expects', () => {
  it.for([
    'expect(() => FAULT).toThrow();',
    'expect(function () { FAULT; }).to.throw(/size/);',
    'await expect(async () => FAULT).rejects.toThrowError();',
    'assert.throws(() => FAULT);',
    'await assert.rejects(async () => FAULT);',
    'const attempt = () => FAULT; expect(attempt).toThrow();',
    "try { FAULT; assert.fail('no error'); } catch (error) { console.log(error); }",
    "try { FAULT; } catch (error) { expect(error.message).toContain('size'); }",
    'expect(() => FAULT).not.toThrow(); // error: shape',
    'assert.doesNotThrow(() => FAULT); // error: shape',
    'expect(FAULT.shape).toEqual([2, 2]); // error: shape',
  ])('%s', (line) => {
    expectJs(line.replace('FAULT', 'tf.zeros([3]).reshape([2, 2])'));
  });
});

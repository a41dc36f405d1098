import { it } from 'vitest';
import { expectJs, expectTs } from './support.js';

it('destructures with renames, defaults, nesting and rest', () => {
  expectJs(`
    const { rows: height, depth = 3, inner: { sizes: [first, ...others] }, ...rest } = { rows: 2, inner: { sizes: [4, 5, 6] }, extra: 7 };
    tf.zeros([height, depth, first, ...others, rest.extra]); // shape: [2, 3, 4, 5, 6, 7]
    let [a, b] = [1, 2];
    [a, b] = [b, a];
    tf.zeros([a, b]); // shape: [2, 1]
  `);
});

it('spreads in order', () => {
  expectJs(`
    const DEFAULTS = { rows: 2, columns: 3 };
    const merged = { ...DEFAULTS, columns: 5 };
    tf.zeros([merged.rows, merged.columns]); // shape: [2, 5]
    tf.zeros([Object.assign({}, DEFAULTS, { rows: 9 }).rows]); // shape: [9]
    export function f(options) {
      tf.zeros([{ ...options, rows: 4 }.rows]); // shape: [4]
      tf.zeros([{ rows: 3, ...options }.rows]).reshape([2, 2]);
    }
  `);
});

it('shares changes between aliases, but not copies', () => {
  expectJs(`
    const original = { size: 2, inner: { size: 2 } };
    const [alias, copy] = [original, { ...original }];
    alias.size = 3;
    copy.inner.size = 4;
    tf.zeros([original.size, copy.size, original.inner.size]); // shape: [3, 2, 4]
  `);
});

it('updates weakly when it does not know which object or key is meant', () => {
  expectJs(`
    export function f(flag, key) {
      const [a, b, c] = [{ size: 3 }, { size: 3 }, { size: 3 }];
      (flag ? a : b).size = 4;
      c[key] = 4;
      tf.zeros([a.size]).reshape([2, 2]);
      tf.zeros([b.size]).reshape([3]);
      tf.zeros([c.size]).reshape([2, 2]);
    }
  `);
});

it('follows computed keys, methods, optional chains and delete', () => {
  expectJs(`
    const key = 'rows';
    const grid = { [key]: 2, make() { return tf.zeros([this.rows, this.missing?.size ?? 5]); } };
    grid.make(); // shape: [2, 5]
    const record = { a: 1, b: 2, label: 3 };
    tf.tensor(Object.values(record)); // shape: [3]
    delete record.label;
    tf.tensor(Object.values(record), [2]); // shape: [2]
  `);
});

it('reads enums, frozen objects and maps', () => {
  expectTs(`
    enum Move { Left, Right, Jump, Count }
    const SIZES = Object.freeze({ side: 8 } as const);
    const widths = new Map([['small', 16]]);
    tf.zeros([Move.Count, SIZES.side, widths.get('small')!]); // shape: [3, 8, 16]
  `);
});

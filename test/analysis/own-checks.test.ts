import { expect, it } from 'vitest';
import { expectJs } from './support.js';

it.each([
  "if (x.shape[1] !== 3) throw new Error('no');",
  "const shape = x.shape; if (shape[0] !== 1 || shape[1] !== 3) { throw new Error('no'); }",
  "const [, width] = x.shape; if (!(width === 3)) throw new Error('no');",
  "if (x.rank === 2 && x.shape[1] === 3) return x; throw new Error('no');",
])('reports a call that fails the check of its function: %s', (check) => {
  const { findings } = expectJs(`
    function use(x) { ${check} }
    const good = () => use(tf.ones([1, 3]));
    const unknown = (x) => use(x.relu());
    const bad = () => use(tf.ones([1, 4])); // error: shape the check of the shape there throws, because x is [1, 4]
  `);
  expect(findings).toMatchObject([{ atCaller: true }]);
});

it('says nothing of a throw that more than shapes decides, or that its own function chooses', () => {
  expectJs(`
    function use(x, isReady) { if (!isReady || x.shape[0] !== 1) throw new Error('no'); }
    const early = () => use(tf.ones([1]), false);
    function refuse() {
      const x = tf.ones([2]);
      if (x.rank < 2) throw new Error('not supported');
    }
    function probe() {
      try { use(tf.ones([2]), true); } catch { return false; }
    }
  `);
});

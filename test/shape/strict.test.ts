import { expect, it, vi } from 'vitest';
import { add, Fault, formatShape, freshNumber, freshSize } from '../../src/shape/index.js';
import * as strict from '../../src/shape/strict/index.js';

// The runtime's tests cover these rules with numbers. Here they get symbols.
const [n, m, any] = [freshSize('n'), freshSize('m'), freshNumber('any')];

it.for([
  [
    () =>
      strict.elementwise([
        [n, 1],
        [1, 3],
        [n, 3],
      ]),
    '[n, 3]',
  ],
  [() => strict.linear([n, m], [4, 2], [any]), '[n, 2]'],
  [() => strict.norm('layerNorm', [n, m], [[8], [8]], 1), '[n, 8]'],
  [() => strict.conv(2, [n, 3, m, 8], [5, 3, 3, 3], undefined, { padding: 1 }), '[n, 5, m, 8]'],
  [() => strict.pool2d([n, 3, m, 8], { size: [1, 2] }), '[n, 3, m, 4]'],
  [() => strict.narrow([4], 0, any, 4), '[4]'],
  [() => strict.narrow([n], 0, -1, 1), '[1]'],
  [() => strict.expand([n, 1], [2, -1, m]), '[2, n, m]'],
  [() => strict.pad([n], [[-1, 2]]), '[n + 1]'],
  [() => strict.reduceAxis('max', [n, m], -1), '[n, 1]'],
  [() => strict.arange(n, add(n, 3)), '[3]'],
  [() => strict.matchPattern([n, m, any], ['_', '...', 7]), '[n, m, 7]'],
])('accepts what may work, giving $1', ([rule, shape]) => {
  expect(formatShape(rule())).toBe(shape);
});

it.for([
  [() => strict.elementwise([[n], [n, 1]]), 'the same number of axes'],
  [() => strict.linear([n], [add(n, 1), 2], undefined), 'equal inner sizes'],
  [() => strict.narrow([4], 0, any, 5), 'cannot take 5'],
  [() => strict.narrow([n], 0, -1, 2), 'cannot take 2'],
  [() => strict.requireSingleValue([n, 2]), 'exactly one value'],
  [() => strict.matchPattern([n], [add(n, 1)]), 'needs n + 1 on axis 0'],
])('refuses what never works: $1', ([rule, text]) => {
  expect(rule).toThrow(Fault);
  expect(rule).toThrow(expect.objectContaining({ text: expect.stringContaining(text) }));
});

it('tells what success proves, and does not guess a number of parts', () => {
  const facts = { assumeEqual: vi.fn() };
  strict.matmul([2, n], [m, 2], facts);
  expect(facts.assumeEqual.mock.calls).toEqual([[n, m]]);
  expect(strict.split([n], 2, 0)).toBeUndefined();
});

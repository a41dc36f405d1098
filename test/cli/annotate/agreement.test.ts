import fc from 'fast-check';
import { expect, it } from 'vitest';
import { agreedPattern } from '../../../src/cli/annotate/agreement.js';
import { assertShape } from '../../../src/runtime/index.js';
import { freshSize } from '../../../src/shape/index.js';

const closed = (...shape) => ({ shape, ends: { front: [], back: [] } });
const open = (front, back) => ({ shape: undefined, ends: { front, back } });

it.each([
  [[closed(2, 64)], ['_', 64]],
  [[closed(2, 16, 64)], ['_', '_', 64]],
  [[{ ...closed(2, 16), dtype: 'int32' }], ['_', '_']],
  [[closed(1, 28, 28, 3)], ['_', 28, 28, 3]],
  [[closed(), closed()], []],
  [
    [closed(2, 64), closed(5, 64)],
    ['_', 64],
  ],
  [[closed(freshSize('n'), 3)], ['_', 3]],
  [
    [closed(2, 64), closed(5, 7, 64)],
    ['...', 64],
  ],
  [
    [closed(1, 8, 3), closed(1, 8, 8, 3)],
    ['...', 8, 3],
  ],
  [
    [closed(4), closed(4, 4)],
    ['...', 4],
  ],
  [
    [open([], [10]), closed(2, 10)],
    ['...', 10],
  ],
  [[closed(2), closed(3, 4)], undefined],
])('finds what %j agree on', (tensors, pattern) => {
  expect(agreedPattern(tensors)).toEqual(pattern);
});

it("gives a pattern that the runtime's assertShape accepts for every caller", () => {
  const caller = fc.record({
    shape: fc.array(fc.integer({ min: 1, max: 2 }), { maxLength: 4 }),
    seen: fc.option(fc.tuple(fc.nat(3), fc.nat(3))),
  });
  const property = fc.property(fc.array(caller, { minLength: 1, maxLength: 3 }), (callers) => {
    const pattern = agreedPattern(
      callers.map(({ shape, seen }) =>
        seen ? open(shape.slice(0, seen[0]), shape.slice(Math.max(0, shape.length - seen[1]))) : closed(...shape),
      ),
    );
    for (const { shape } of callers) expect(assertShape({ shape }, pattern ?? ['...'])).toEqual(shape);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

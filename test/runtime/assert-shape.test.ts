import fc from 'fast-check';
import { afterEach, expect, it, vi } from 'vitest';
import { assertShape, debugAssertShape, ShapeError, Tensor } from '../../src/runtime/index.js';

afterEach(() => vi.unstubAllEnvs());

function errorOf(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

it('returns the shape or dims of any object, and reads nothing else', () => {
  const read = new Set();
  const shape = [2, 3, 4];
  const tensor = new Proxy({ shape }, { get: (target, key) => read.add(key) && target[key] });
  expect(assertShape(tensor, ['...', '_', 4])).toBe(shape);
  expect([...read]).toEqual(['shape', 'dims']);
  expect(assertShape({ dims: [1] }, [1, '...'])).toEqual([1]);
  expect(assertShape({ shape: [] }, [])).toEqual([]);
});

it.for([
  [{ shape: [4, 2] }, [3, 2], 'assertShape(w, [3, 2]): axis 0 expected 3, got 4 (shape [4, 2])'],
  [{ dims: [4, 2, 5] }, ['...', 3], 'assertShape(w, [..., 3]): axis 2 expected 3, got 5 (shape [4, 2, 5])'],
  [{ shape: [4] }, ['_', '_'], 'assertShape(w, [_, _]): expected rank 2, got 1 (shape [4])'],
  [{ shape: [] }, ['_', '...'], 'assertShape(w, [_, ...]): expected rank 1 or more, got 0 (shape [])'],
  [{ shape: [4] }, ['n'], "assertShape(w, [n]): a slot is a size, '_' or, once, '...' (shape [4])"],
  [{ shape: [4] }, 4, 'assertShape(w, 4): expected an array as the pattern (shape [4])'],
  [undefined, [4], 'assertShape(w, [4]): expected an object with shape or dims'],
])("fails at the caller's line with $2", ([tensor, pattern, message]) => {
  const error = errorOf(() => assertShape(tensor, pattern, 'w'));
  expect(error).toBeInstanceOf(ShapeError);
  expect(error.message).toBe(message);
  expect(error.stack.match(/^\s+at .*/m)[0]).toContain('assert-shape.test.ts');
});

it('checks in debugAssertShape unless NODE_ENV is production', () => {
  expect(() => debugAssertShape({ shape: [1] }, [2])).toThrow('debugAssertShape(tensor, [2]): axis 0 expected 2');
  vi.stubEnv('NODE_ENV', 'production');
  expect(debugAssertShape({ shape: [1] }, [2])).toEqual([1]);
});

it('agrees with the shared pattern rule, which expectShape uses', () => {
  const shapes = fc.array(fc.constantFrom(0, 1, 2), { maxLength: 3 });
  const patterns = fc.array(fc.constantFrom(0, 1, 2, '_', '_', '...', '...', -1, 0.5, 'n'), { maxLength: 4 });
  const agreement = fc.property(shapes, patterns, (shape, pattern) => {
    using tensor = Tensor.zeros(shape);
    expect(errorOf(() => assertShape(tensor, pattern))?.kind).toBe(errorOf(() => tensor.expectShape(pattern))?.kind);
  });
  fc.assert(agreement, { seed: 1, numRuns: 3000 });
});

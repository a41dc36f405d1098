import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  add,
  atLeast,
  broadcast,
  ceil,
  concat,
  differs,
  divide,
  exceeds,
  Fault,
  floor,
  formatShape,
  formatSize,
  freshNumber,
  freshSize,
  isNatural,
  isWhole,
  matmul,
  multiply,
  neverDivisible,
  reshape,
  same,
  slideWindow,
  soleAtom,
  substitute,
  subtract,
} from '../../src/shape/index.js';

const [n, m, k] = [freshSize('n'), freshSize('m'), freshNumber('k')];
const SETTINGS = { seed: 1, numRuns: 3000 };

/** A size both ways: as the algebra has it, and as plain JavaScript computes it from the symbols' values. */
const constant = (value) => ({ size: value, at: () => value });
const symbol = (size) => ({ size, at: (values) => values[formatSize(size)] });
const applying = (symbolic, concrete) => (operands) => ({
  size: symbolic(...operands.map(({ size }) => size)),
  at: (values) => concrete(...operands.map(({ at }) => at(values))),
});

const plus = applying(add, (a, b) => a + b);
const times = applying(multiply, (a, b) => a * b);
const over = applying(divide, (a, b) => a / b);
const sizeSymbol = fc.constantFrom(n, m).map(symbol);
// Powers of two keep floating-point division exact.
const divisor = fc.constantFrom(1, 2, 4, -2).map(constant);

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.integer({ min: -2, max: 6 }).map(constant), sizeSymbol, sizeSymbol, fc.constant(symbol(k))),
    tie('pair').map(plus),
    tie('pair').map(applying(subtract, (a, b) => a - b)),
    tie('pair').map(times),
    tie('quotient'),
    fc.tuple(tie('quotient')).map(applying(floor, Math.floor)),
    fc.tuple(tie('quotient')).map(applying(ceil, Math.ceil)),
  ),
  pair: fc.tuple(tie('expression'), tie('expression')),
  quotient: fc.tuple(tie('expression'), divisor).map(over),
}));

const grid = (sizes) => sizes.flatMap((n) => sizes.flatMap((m) => [-1, 0, 0.5, 3].map((k) => ({ n, m, k }))));
const VALUES = grid([0, 1, 2, 3, 4]);

const evaluate = (size, values) => substitute(size, (atom) => (atom.operation ? undefined : values[atom.label.text]));

/** A result that is still symbolic rests on a fresh symbol, which claims nothing. */
const agrees = (claimed, actual) => typeof claimed !== 'number' || claimed === actual;

describe('symbolic arithmetic', () => {
  it('gives what plain arithmetic gives', () => {
    const property = fc.property(expression, ({ size, at }) =>
      VALUES.every((values) => agrees(evaluate(size, values), at(values))),
    );
    fc.assert(property, { ...SETTINGS, numRuns: 500 });
  });

  it.for([
    ['same', same, (a, b) => a === b],
    ['differs', differs, (a, b) => a !== b],
    ['exceeds', exceeds, (a, b) => a > b],
    ['atLeast', atLeast, (a, b) => a >= b],
    ['isWhole', isWhole, Number.isInteger],
    ['isNatural', isNatural, (a) => Number.isInteger(a) && a >= 0],
    ['neverDivisible', (a) => neverDivisible(a, 2), (a) => a % 2 !== 0],
  ])('%s holds for every value when it says so', ([, proven, holds]) => {
    let proofs = 0;
    const property = fc.property(expression, expression, (a, b) => {
      if (!proven(a.size, b.size)) return true;
      proofs++;
      return VALUES.every((values) => holds(a.at(values), b.at(values)));
    });
    fc.assert(property, SETTINGS);
    expect(proofs).toBeGreaterThan(10);
  });

  it('has one normal form for equal sums and products', () => {
    const sum = add(n, m);
    expect(same(multiply(sum, subtract(n, m)), subtract(multiply(n, n), multiply(m, m)))).toBe(true);
    expect(same(divide(multiply(sum, 6), sum), 6)).toBe(true);
    expect(same(multiply(m, divide(n, m)), n)).toBe(true);
    expect(same(floor(divide(n, 2)), floor(divide(n, 2)))).toBe(true);
    expect(subtract(sum, add(m, n))).toBe(0);
  });

  it('tells sizes apart only if they can never be equal', () => {
    expect(differs(add(n, 1), n)).toBe(true);
    expect(differs(multiply(n, 2), add(multiply(m, 2), 1))).toBe(true);
    expect(differs(n, m)).toBe(false);
    expect(differs(multiply(n, 2), n)).toBe(false);
    expect(differs(n, -1)).toBe(true);
    expect(differs(k, -1)).toBe(false);
  });

  it('replaces an oversized expression by a fresh symbol', () => {
    const wide = Array.from({ length: 13 }, () => freshSize()).reduce(add);
    expect(soleAtom(wide)?.natural).toBe(true);
  });
});

describe('shape rules on symbols', () => {
  const small = fc.constantFrom(1, 2, 3, 4, 6).map(constant);
  const size = fc.oneof(
    small,
    sizeSymbol,
    fc.tuple(sizeSymbol, small).map(times),
    fc.tuple(sizeSymbol, small).map(plus),
  );
  const shapeOf = (entry) => fc.array(entry, { maxLength: 3 });
  const target = shapeOf(fc.oneof(size, size, fc.constantFrom(constant(-1), symbol(k))));

  function attempt(rule, shapes) {
    try {
      return rule(...shapes);
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  }

  it.for([
    ['broadcast', broadcast, shapeOf(size)],
    ['matmul', matmul, shapeOf(size)],
    ['concat', (a, b) => concat([a, b], -1), shapeOf(size)],
    ['reshape', reshape, target],
    ['slideWindow', ([input = 5], [size = 2, stride]) => [slideWindow(input, { size, stride })], shapeOf(small)],
  ])('%s never contradicts itself on numbers', ([, rule, second]) => {
    // A reshape that works only for an empty tensor is a fault by design, so the symbols start at 1.
    const positive = grid([1, 2, 3, 6]);
    const property = fc.property(shapeOf(size), second, (...operands) => {
      const claimed = attempt(
        rule,
        operands.map((shape) => shape.map(({ size }) => size)),
      );
      return positive.every((values) => {
        const actual = attempt(
          rule,
          operands.map((shape) => shape.map(({ at }) => at(values))),
        );
        return (
          !actual ||
          (claimed?.length === actual.length &&
            claimed.every((size, axis) => agrees(evaluate(size, values), actual[axis])))
        );
      });
    });
    fc.assert(property, { ...SETTINGS, numRuns: 600 });
  });

  it('lets n and n + 1 broadcast, but not multiply', () => {
    expect(attempt(broadcast, [[n], [add(n, 1)]])).toHaveLength(1);
    expect(
      attempt(matmul, [
        [2, n],
        [add(n, 1), 2],
      ]),
    ).toBeUndefined();
  });

  it('reshapes across a shared batch size', () => {
    expect(formatShape(reshape([n, 28, 28], [n, -1]))).toBe('[n, 784]');
    expect(formatShape(reshape([n, 28, 28], [-1, 784]))).toBe('[n, 784]');
    expect(
      attempt(reshape, [
        [n, 28, 28],
        [n, 768],
      ]),
    ).toBeUndefined();
  });

  it('allows that an unknown number is -1', () => {
    expect(formatShape(reshape([2, 3], [k, 2]))).toBe('[3, 2]');
  });
});

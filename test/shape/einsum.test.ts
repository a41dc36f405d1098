import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { einsum, parseEquation } from '../../src/shape/einsum.js';
import { Fault, freshSize, type Shape } from '../../src/shape/index.js';

function outcome(text: string, ...shapes: Shape[]) {
  try {
    return einsum(parseEquation(text), (operand) => shapes[operand] ?? []);
  } catch (error) {
    if (error instanceof Fault) return error.kind;
    throw error;
  }
}

describe('einsum', () => {
  it('keeps symbols, and prefers a number to a symbol', () => {
    const [batch, width] = [freshSize('batch'), freshSize('width')];
    expect(outcome('b i, i j -> j b i', [batch, width], [3, 5])).toEqual([5, batch, 3]);
  });

  it.each([
    ['ij,jk', 'shape'],
    ['ij->i->j', 'shape'],
    ['ij,ij->i', 'shape'],
    ['ij,jk->ii', 'axis'],
    ['ij,jk->z', 'axis'],
    ['i,jk->k', 'rank'],
  ])('refuses %s', (text, kind) => {
    expect(outcome(text, [2, 3], [3, 4])).toBe(kind);
  });

  it('reads any text as an equation that prints back, or refuses it', () => {
    const piece = fc.oneof(
      fc.constantFrom('i', 'j', 'k', ',', '->', '-', ' ', '\n'),
      fc.string({ unit: 'binary', maxLength: 1 }),
    );
    const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const text = pieces.join('');
      try {
        const { inputs, output } = parseEquation(text);
        expect(`${inputs.map((term) => term.join(''))}->${output.join('')}`).toBe(text.replace(/\s/g, ''));
      } catch (error) {
        if (!(error instanceof Fault)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

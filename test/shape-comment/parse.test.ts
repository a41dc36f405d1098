import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { InferredTensor } from '../../src/analysis/index.js';
import { contradiction } from '../../src/shape-comment/contradiction.js';
import { parseShapeComment, type ShapeClaim } from '../../src/shape-comment/parse.js';
import * as sizes from '../../src/shape/index.js';

const SEEDED = { seed: 7, numRuns: 500 };

const claimOf = (text: string) => parseShapeComment(` shape: ${text}`) as ShapeClaim;
const tensorOf = (shape: sizes.Shape) => ({ shape, ends: { front: [], back: [] }, dtype: 'float32' }) as InferredTensor;

describe('parseShapeComment', () => {
  it.each([' [2, 3]', ' the shape: [2]', ' shapes: [2]', ' Shape: [2]', ' shape [2]', '/ shape: [2]', ''])(
    'ignores "%s"',
    (text) => expect(parseShapeComment(text)).toBeUndefined(),
  );

  it.each([
    ['?', 'question', '?'],
    ['? after pooling', 'question', '?'],
    ['[]', 'claim', '[]'],
    ['[2,3,]', 'claim', '[2,3,]'],
    ['[2] int32', 'claim', '[2] int32'],
    ['[2] int32, one a row', 'claim', '[2] int32'],
    ['[2] string lengths', 'claim', '[2]'],
    ['[x.shape[0], x.shape.at(-1)] logits', 'claim', '[x.shape[0], x.shape.at(-1)]'],
    ['[this.#größe, Math.floor(h / 2) + 1, ..., _]', 'claim', '[this.#größe, Math.floor(h / 2) + 1, ..., _]'],
  ])('reads "%s"', (text, kind, part) => {
    const parsed = parseShapeComment(`shape:\t${text}`)!;
    expect([parsed.kind, `shape:\t${text}`.slice(...parsed.range)]).toEqual([kind, part]);
  });

  it.each([
    '',
    '(2, 3)',
    '2 x 3',
    '[2, 3',
    '[2 3]',
    '[2,, 3]',
    '[..., 2, ...]',
    '[2 +]',
    '[(2]',
    '[f()]',
    '[2n]',
    '??',
  ])('finds "%s" malformed', (text) => expect(claimOf(text).kind).toBe('malformed'));

  it.each(['(', '-', 'floor(', '1 + '])('refuses 100,000 times "%s" without overflowing the stack', (piece) => {
    expect(claimOf(`[${piece.repeat(100_000)}1]`).kind).toBe('malformed');
  });
});

describe('fuzzing', () => {
  const pieces = [
    ...'[](),?_*+-/. \t01é😀',
    '...',
    'n',
    'x.shape',
    '.at(',
    'floor',
    'constructor',
    'int32',
    '9'.repeat(400),
  ];
  const soup = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((list) => `[${list.join('')}]`);

  it('never throws, and stays within the text', () => {
    const n = sizes.freshSize('n');
    const property = fc.property(fc.oneof(soup, fc.string({ unit: 'binary' })), (body) => {
      const text = `shape: ${body}`;
      const parsed = parseShapeComment(text)!;
      expect(parsed.range[0]).toBeLessThanOrEqual(parsed.range[1]);
      expect(parsed.range[1]).toBeLessThanOrEqual(text.length);
      if (parsed.kind !== 'claim') return;
      for (const shape of [[], [n], [3, n]])
        contradiction(parsed, tensorOf(shape), (name) => (name === 'n' ? n : undefined));
    });
    fc.assert(property, { ...SEEDED, numRuns: 20_000 });
  });

  it('accepts whatever the analysis prints, whichever variables are in scope', () => {
    const names = ['batch', 'größe', 'x.shape[0]', 'x.shape.at(-1)', 'this.width', 'rows.length', undefined];
    const { size } = fc.letrec<{ size: sizes.Size }>((tie) => ({
      size: fc.oneof(
        { maxDepth: 3 },
        fc.integer({ min: 1, max: 9 }),
        fc.constantFrom(...names.map((name) => sizes.freshSize(name))),
        fc
          .tuple(fc.constantFrom(sizes.add, sizes.subtract, sizes.multiply, sizes.stretch), tie('size'), tie('size'))
          .map(([combine, a, b]) => combine(a, b)),
        fc
          .tuple(fc.constantFrom(sizes.floor, sizes.ceil), tie('size'), fc.integer({ min: 2, max: 4 }))
          .map(([round, a, b]) => round(sizes.divide(a, b))),
      ),
    }));
    const property = fc.property(
      fc.array(size, { maxLength: 4 }),
      fc.option(size, { nil: undefined }),
      (shape, variable) => {
        const claim = claimOf(sizes.formatShape(shape));
        expect(claim.kind).toBe('claim');
        expect(contradiction(claim, tensorOf(shape), () => variable)).toBeUndefined();
      },
    );
    fc.assert(property, SEEDED);
  });

  it('computes as JavaScript does', () => {
    const { sum } = fc.letrec<{ sum: string }>((tie) => ({
      sum: fc.oneof(
        { maxDepth: 4 },
        fc.integer({ min: 0, max: 9 }).map(String),
        fc.tuple(tie('sum'), fc.constantFrom(' + ', ' - ', '*'), tie('sum')).map((parts) => parts.join('')),
        tie('sum').map((inner) => `(${inner})`),
        tie('sum').map((inner) => `(-(${inner}))`),
        tie('sum').map((inner) => `Math.ceil((${inner}) / 3)`),
      ),
    }));
    const property = fc.property(sum, (text) => {
      const value = new Function(`return ${text}`)();
      const check = (actual: number) => contradiction(claimOf(`[${text}]`), tensorOf([actual]), () => undefined);
      expect(check(value)).toBeUndefined();
      expect(check(value + 1)).toContain('axis 0');
    });
    fc.assert(property, SEEDED);
  });
});

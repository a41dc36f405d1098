import fc from 'fast-check';
import { expect, it } from 'vitest';
import { program } from './random-programs.js';
import { contradictions } from './real-runs.js';

const seed = Number(process.env.ORACLE_SEED ?? 1);
const numRuns = 300 * Number(process.env.ORACLE_SCALE ?? 1);

it('infers no size that a run of a random program contradicts', async () => {
  const { wrong, checked } = await contradictions(fc.sample(program, { seed, numRuns }));
  expect(wrong.slice(0, 3)).toEqual([]);
  // An analysis that knew nothing would be sound too.
  expect(checked).toBeGreaterThan(50 * numRuns);
});

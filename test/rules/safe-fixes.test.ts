import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fixed, lint, run, STRICT, typeErrors } from '../support/lint.js';
import { programs } from './programs.js';

// FIX_SEED=7 FIX_RUNS=500 explores further.
const parameters = {
  seed: Number(process.env.FIX_SEED ?? 1),
  numRuns: Number(process.env.FIX_RUNS ?? 25),
  endOnFailure: true,
};
const settings = { runtimeModule: 'eslint-plugin-tensor/runtime' };

const commentsOf = (code: string) => (code.match(/\/\*.*?\*\/|\/\/ \w+/g) ?? []).sort();
const logsOf = (code: string) => run(`${code}\nawait main();`);

/** Applies every fix, and each suggestion, and checks what must hold of any repair. Gives the fixed program. */
function repair(code: string, fileName: string) {
  const options = { rules: STRICT, settings, fileName };
  const output = fixed(code, options);
  const suggestions = lint(code, options).flatMap((message) =>
    message.suggestions.map((suggestion) => suggestion.output),
  );
  const errors = typeErrors(code, fileName).length;
  for (const repaired of new Set([output, ...suggestions])) {
    expect(typeErrors(repaired, fileName).length, repaired).toBeLessThanOrEqual(errors);
    expect(commentsOf(repaired), repaired).toEqual(commentsOf(code));
    if (code.includes('\r')) expect(repaired).not.toMatch(/[^\r]\n/);
  }
  expect(output.startsWith('\uFEFF')).toBe(code.startsWith('\uFEFF'));
  return output;
}

it.each([
  ['a working program logs the same after --fix', true],
  ['a broken program compiles no worse after any repair', false],
])('%s', async (_, works) => {
  let changed = 0;
  await fc.assert(
    fc.asyncProperty(programs(works), async ({ code, fileName }) => {
      const output = repair(code, fileName);
      if (output !== code) changed++;
      if (works) expect(await logsOf(output), output).toEqual(await logsOf(code));
    }),
    parameters,
  );
  expect(changed).toBeGreaterThan(parameters.numRuns / 4);
});

import { describe, expect, it } from 'vitest';
import { lint } from '../../support/lint.js';
import { ndarray } from './ndarray.js';
import { onnxruntime } from './onnxruntime.js';
import { run } from './run.js';
import { transformers } from './transformers.js';

// Each program holds its two versions as «buggy¦fixed».

describe.each(Object.entries({ onnxruntime, transformers, ndarray }))('%s', (_, programs) => {
  it.each(Object.entries(programs))('%s', async (fileName, source) => {
    const marked = source.split('\n').findIndex((line) => line.endsWith('// fails here')) + 1;
    const [buggy, fixed] = ['$1', '$2'].map((side) => source.replace(/«(.*?)¦(.*?)»/g, side));
    expect(await run(buggy).catch(() => 'throws')).not.toEqual(await run(fixed));

    const bugs = (code: string) =>
      lint(code, { fileName }).filter(({ ruleId }) => ruleId !== 'tensor/require-shape-assertion');
    expect(bugs(fixed)).toEqual([]);
    // A report at a caller names the line of the op.
    const blamed = bugs(buggy).map(({ message, line }) => Number(/\.[jt]s:(\d+)/.exec(message)?.[1] ?? line));
    expect(blamed).toEqual([marked]);
  });
});

// Random programs run on the real libraries: no run may contradict a report, and no fix may change a result.
import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { applyEdits } from '../../src/edits/edit.js';
import { editsOf } from '../../src/edits/rewrite.js';
import { subject as jax } from '../libraries/jax-js/subject.js';
import { analyseSource } from '../support/analyse.js';
import { JAX_HELPERS, JaxProgram, rollOf, TFJS_HELPERS, TfjsProgram } from './random-programs.js';
import { errorOf, SCALE, SEED, type Subject } from './support.js';

const PROGRAMS = 150 * SCALE;
const RUNS = 12;
const END = -1;
const GONE = /disposed|reading 'backend'|freed, please use/;
const rolls = (seed: number) => rollOf(fc.sample(fc.infiniteStream(fc.noBias(fc.nat())), { seed, numRuns: 1 })[0]);

interface Trial extends Subject {
  readonly helpers: string;
  /** What a function of which the analysis knows nothing does with a tensor. */
  foreign(tensor: any): void;
  write(roll: (limit: number) => number): string[];
}

/** One run with its own tosses: what it logs, which lines it comes to, and how many tensors it leaves. */
async function runOnce(trial: Trial, lines: readonly string[], seed: number) {
  const roll = rolls(seed);
  const logged: unknown[] = [];
  const reached = new Set<number>();
  let failedAt: number | undefined;
  const hooks = {
    // The first two runs take the same way at every branch.
    coin: () => (seed < 2 ? seed === 0 : roll(2) === 0),
    count: () => 2 + roll(2),
    log: (value: unknown) => logged.push(value),
    foreign: trial.foreign,
    at: (line: number) => reached.add(line),
    failed: (line: number) => void (failedAt ??= line),
  };
  const traced = lines.map((line, index) => {
    const [, head, rest] = /^((?:const|let) \w+ =|)(.*);$/.exec(line) ?? [];
    if (!rest || (head && rest.includes('await')) || /^[})]|^let |\b(return|continue|break)\b/.test(rest)) return line;
    const note = `catch (error) { failed(${index}); throw error; }`;
    return head
      ? `${head} (() => { at(${index}); try { return ${rest}; } ${note} })();`
      : `at(${index}); try { ${line} } ${note}`;
  });
  const before = tf.memory().numTensors;
  const error = await errorOf(
    { ...trial, scope: { ...trial.scope, ...hooks } },
    `${trial.helpers}\n${traced.join('\n')}\nat(${END});`,
  );
  await new Promise(setImmediate);
  if (error) expect(error, lines.join('\n')).toMatch(GONE);
  return { logged, reached, failedAt, error, left: tf.memory().numTensors - before };
}

async function runs(trial: Trial, lines: readonly string[], count = RUNS) {
  const results = [];
  for (let seed = 0; seed < count; seed++) results.push(await runOnce(trial, lines, seed));
  return results;
}

async function check(trial: Trial) {
  const roll = rolls(SEED);
  const programs = Array.from({ length: PROGRAMS }, () => trial.write(roll));
  const head = `${trial.imports}\nimport { coin, count, foreign, log } from 'outside';\n${trial.helpers}`;
  const code = [head, ...programs.map((lines) => `setInterval(async () => {\n${lines.join('\n')}\n}, 1);`)].join('\n');
  const { file, lifetimeFindings, lineOf } = analyseSource(code, { fileName: 'main.js' });
  const counts = { errors: 0, leaks: 0, fixes: 0 };
  const faults: string[] = [];
  for (const [index, statement] of file.statements.filter(ts.isExpressionStatement).entries()) {
    const lines = programs[index];
    const start = statement.getStart();
    const first = file.getLineAndCharacterOfPosition(start).line + 2;
    const findings = lifetimeFindings().filter(({ span }) => start <= span.start && span.start < statement.end);
    const results = findings.length > 0 ? await runs(trial, lines) : [];
    for (const finding of findings) {
      const line = lineOf(finding) - first;
      const blame = (what: string) =>
        faults.push(`${what}, line ${line + 1}: ${finding.message}\n${lines.join('\n')}\n`);
      const isContradicted = (all: typeof results) => {
        const whole = all.filter(({ error, reached }) => !error && reached.has(line));
        // A run that returns early may do so before the iteration that throws.
        if (finding.kind !== 'leak')
          return whole.some(({ reached }) => reached.has(END)) && all.every(({ failedAt }) => failedAt !== line);
        return whole.length > 0 && all.every(({ left }) => left === 0);
      };
      counts[finding.kind === 'leak' ? 'leaks' : 'errors']++;
      // The way that shows it may take many tosses to find.
      if (isContradicted(results) && isContradicted(await runs(trial, lines, RUNS * 20))) blame('contradicted');

      const repair = finding.repairs.find(({ safe }) => safe);
      const edits = repair && editsOf(ts, file, repair.rewrite)!;
      if (!edits || edits.some((edit) => edit.start < start)) continue;
      counts.fixes++;
      const shifted = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
      const repaired = await runs(trial, applyEdits(statement.getText(), shifted).split('\n').slice(1, -1));
      const isWorse = results.some(
        ({ error, logged, left }, seed) =>
          !error && (repaired[seed].error || `${repaired[seed].logged}` !== `${logged}` || repaired[seed].left > left),
      );
      if (isWorse) blame('changed by its fix');
    }
  }
  faults.sort((a, b) => a.length - b.length);
  expect(faults.length, faults.slice(0, 5).join('\n')).toBe(0);
  return counts;
}

it('holds for TensorFlow.js', async () => {
  const { errors, leaks, fixes } = await check({
    imports: "import * as tf from '@tensorflow/tfjs';",
    scope: { tf },
    helpers: TFJS_HELPERS,
    foreign: (tensor) => tensor.dispose(),
    write: (roll) => new TfjsProgram(roll).lines,
  });
  expect(Math.min(errors, leaks, fixes)).toBeGreaterThan(PROGRAMS / 30);
});

it('holds for jax-js', async () => {
  const { errors, fixes } = await check({
    ...jax,
    helpers: JAX_HELPERS,
    foreign: (array) => array.ref,
    write: (roll) => new JaxProgram(roll).lines,
  });
  expect(Math.min(errors, fixes)).toBeGreaterThan(PROGRAMS / 30);
});

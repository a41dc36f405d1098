import fc from 'fast-check';
import ts from 'typescript';
import { expect } from 'vitest';
import type { Finding, InferredTensor } from '../../src/analysis/index.js';
import { type Size, substitute } from '../../src/shape/index.js';
import { analyseSource, type SourceOptions } from './analyse.js';

interface RealTensor {
  readonly shape: readonly number[];
  readonly dtype: string;
}

/** A real library, and how a program reaches it. */
export interface Subject {
  /** The imports of the analysed program. */
  readonly imports: string;
  /** What those imports bind, for the real run. */
  readonly scope: Record<string, unknown>;
  /** The type of a tensor of any shape: `tf.Tensor`. */
  readonly tensorType: string;
  /** Reads a result. It throws where the library gave garbage silently, which then counts as a refusal. */
  observe(result: any): RealTensor | Promise<RealTensor>;
  /** Whether a finding claims that the line fails. */
  isError?(finding: Finding): boolean;
  readonly source?: SourceOptions;
}

export interface OracleOptions {
  /** How many expressions to draw from an arbitrary. */
  readonly runs?: number;
  /** The model may leave sizes, the rank or the dtype unknown even for concrete operands. */
  readonly partial?: boolean;
  /** Refusals that the model need not find, by the library's message. */
  readonly mayMiss?: RegExp;
  /** Cases that are not judged, given the expression and what it threw: one backend's limits, say. */
  skip?(code: string, error: string | undefined): boolean;
}

/** Marks a size that the symbolic variants may replace by a symbol. */
export const size = (value: number) => `⟨${value}⟩`;

/** A shape literal whose sizes are marked. */
export const sizes = (shape: readonly number[]) => `[${shape.map(size).join(', ')}]`;

/** Marks a tensor that the symbolic variants may replace by a parameter of unknown rank. Marks do not nest. */
export const operand = (code: string) => `⟦${code}⟧`;

// ORACLE_SEED and ORACLE_SCALE explore beyond the committed cases.
const SEED = Number(process.env.ORACLE_SEED ?? 1);
const SCALE = Number(process.env.ORACLE_SCALE ?? 1);
const ERROR_KINDS = ['shape', 'rank', 'axis', 'dtype', 'operator', 'length'];
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

type Outcome = { tensor: RealTensor; error?: undefined } | { tensor?: undefined; error: string };

interface Variant {
  readonly code: string;
  readonly parameters: string[];
  readonly setUp: string;
  /** The real value of each symbol. */
  readonly symbols: Record<string, number>;
}

const unmark = (code: string) => code.replace(/[⟨⟩⟦⟧]/g, '');
const concrete = (marked: string): Variant => ({ code: unmark(marked), parameters: [], setUp: '', symbols: {} });

/** Hides some marked sizes, as lengths or as plain numbers, and some operands if `tensorType` is given. */
function symbolic(marked: string, toss: () => boolean, tensorType?: string): Variant {
  const parameters: string[] = [];
  const symbols: Record<string, number> = {};
  let setUp = '';
  const code = marked
    .replace(/⟦.*?⟧/g, (text) => {
      if (!tensorType || (parameters.length > 0 && toss())) return text;
      return `t${parameters.push(`t${parameters.length}: ${tensorType}`) - 1}`;
    })
    .replace(/⟨(.*?)⟩/g, (_, text) => {
      const value = Number(text);
      // The analysis takes it that no program is meant only for empty tensors.
      if (value === 0 || toss()) return text;
      const shared = Object.keys(symbols).find((name) => symbols[name] === value);
      if (shared && toss()) return shared;
      const name = `s${parameters.length}`;
      const isLength = Number.isInteger(value) && value > 0 && toss();
      symbols[name] = value;
      parameters.push(isLength ? `${name}Items: number[]` : `${name}: number`);
      if (isLength) setUp += `const ${name} = ${name}Items.length; `;
      return name;
    });
  return { code: unmark(code), parameters, setUp, symbols };
}

async function runForReal(subject: Subject, code: string): Promise<Outcome> {
  const run = new AsyncFunction(...Object.keys(subject.scope), `return ${code};`);
  try {
    return { tensor: await subject.observe(await run(...Object.values(subject.scope))) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

/** The value of a size at the real run, unless it rests on a symbol that the case did not name. */
function evaluate(claimed: Size, symbols: Record<string, number>): number | undefined {
  const value = substitute(claimed, ({ operation, label, meant }) => {
    const named = operation ? undefined : symbols[label.text ?? '?'];
    // An axis is called after the number that gave it, even if that was -1.
    return meant !== undefined && named === -1 ? undefined : named;
  });
  return typeof value === 'number' ? value : undefined;
}

function contradicts(inferred: InferredTensor, real: RealTensor, symbols: Record<string, number>) {
  const wrong = (claimed: readonly Size[], actual: readonly number[]) =>
    claimed.length !== actual.length ||
    claimed.some((item, axis) => (evaluate(item, symbols) ?? actual[axis]) !== actual[axis]);
  const { shape, ends, dtype } = inferred;
  if (dtype !== undefined && dtype !== real.dtype) return true;
  if (shape) return wrong(shape, real.shape);
  const back = real.shape.slice(Math.max(0, real.shape.length - ends.back.length));
  return wrong(ends.front, real.shape.slice(0, ends.front.length)) || wrong(ends.back, back);
}

const isExact = (inferred: InferredTensor | undefined) =>
  inferred?.dtype !== undefined && inferred.shape?.every((item) => typeof item === 'number');

function judge(
  variant: Variant,
  real: Outcome,
  { error, warning, inferred }: { error?: Finding; warning?: Finding; inferred?: InferredTensor },
  { partial, mayMiss }: OracleOptions,
): string | undefined {
  const isConcrete = variant.parameters.length === 0;
  if (!real.tensor)
    return isConcrete && !error && !warning && !mayMiss?.test(real.error) ? `missed: ${real.error}` : undefined;
  const truth = `it is [${real.tensor.shape.join(', ')}] ${real.tensor.dtype}`;
  if (error) return `false alarm, ${truth}: ${error.message}`;
  const wrong = inferred && contradicts(inferred, real.tensor, variant.symbols);
  if (wrong || (isConcrete && !partial && !isExact(inferred))) {
    return `inferred ${inferred?.text} ${inferred?.dtype}, but ${truth}`;
  }
  return undefined;
}

function infer(subject: Subject, variants: Variant[]) {
  const functions = variants.map(
    ({ code, parameters, setUp }, index) =>
      `export async function case${index}(${parameters.join(', ')}) { ${setUp}const result = ${code}; }`,
  );
  const analysis = analyseSource([subject.imports, ...functions].join('\n'), subject.source);
  expect(analysis.interruptions.map(({ node, error }) => [node.getText(), error])).toEqual([]);
  const errors = analysis.findings.filter(subject.isError ?? ((finding) => ERROR_KINDS.includes(finding.kind)));
  return analysis.file.statements
    .filter(ts.isFunctionDeclaration)
    .slice(-variants.length)
    .map(({ body, pos, end }) => ({
      error: errors.find(({ span }) => pos <= span.start && span.start < end),
      warning: analysis.findings.find(({ kind, span }) => kind === 'silent' && pos <= span.start && span.start < end),
      inferred: analysis.tensorAt(
        (body!.statements.at(-1) as ts.VariableStatement).declarationList.declarations[0]!.name,
      ),
    }));
}

/**
 * Runs JavaScript expressions that give a tensor (they may `await`) both for real and through the analysis.
 * As written, each must have the real shape and dtype, or a finding where the library throws. With marked sizes and
 * operands hidden, none may get an error or a claim that the real run contradicts.
 */
export async function expectAgreement(
  subject: Subject,
  expressions: fc.Arbitrary<string> | readonly string[],
  options: OracleOptions = {},
): Promise<void> {
  const numRuns = (options.runs ?? 50) * SCALE;
  const drawn = expressions instanceof fc.Arbitrary ? fc.sample(expressions, { seed: SEED, numRuns }) : expressions;
  const tosses = fc.sample(fc.infiniteStream(fc.noBias(fc.boolean())), { seed: SEED, numRuns: 1 })[0]!;
  const toss = (): boolean => tosses.next().value;

  const cases: { variant: Variant; real: Outcome }[] = [];
  for (const marked of new Set(drawn)) {
    const real = await runForReal(subject, unmark(marked));
    if (options.skip?.(unmark(marked), real.error)) continue;
    // Where the real run fails, no symbolic claim can be contradicted.
    const hidden = real.tensor ? [symbolic(marked, toss), symbolic(marked, toss, subject.tensorType)] : [];
    const variants = [concrete(marked), ...hidden.filter(({ parameters }) => parameters.length > 0)];
    cases.push(...variants.map((variant) => ({ variant, real })));
  }
  expect(cases.length).toBeGreaterThan(0);

  const results = infer(
    subject,
    cases.map(({ variant }) => variant),
  );
  const disagreements = cases.flatMap(({ variant, real }, index) => {
    const verdict = judge(variant, real, results[index]!, options);
    const values = Object.entries(variant.symbols).map(([name, value]) => ` ${name}=${value}`);
    return verdict ? [`${variant.code}${values.join('')} => ${verdict}`] : [];
  });
  expect(disagreements, disagreements.slice(0, 10).join('\n')).toHaveLength(0);
}

import path from 'node:path';
import * as parser from '@typescript-eslint/parser';
import { Linter } from 'eslint';
import ts from 'typescript';
import { expect } from 'vitest';
import { applyEdits } from '../../src/edits/edit.js';
import plugin from '../../src/index.js';
import { createProgram, VIRTUAL_DIR } from './program.js';

export const TF = "import * as tf from '@tensorflow/tfjs';\n";
export const RUNTIME = "import { Tensor } from 'eslint-plugin-tensor/runtime';\n";
export const JAX = "import { numpy as np } from '@jax-js/jax';\n";

export interface LintOptions {
  /** The default is the `recommended` preset. */
  rules?: Linter.RulesRecord;
  fileName?: string;
  /** Other files of the project. */
  files?: Record<string, string>;
  /** `settings.tensor`. */
  settings?: unknown;
  /** An error in the analysis is expected, and does not fail the test. */
  mayFail?: boolean;
}

export const STRICT = plugin.configs.strict.rules as Linter.RulesRecord;

function setUp({ rules, fileName = 'main.ts', files, settings }: LintOptions) {
  // Each pass of a fix needs a program with that pass's text.
  const parseForESLint = (text: string, options: object) =>
    parser.parseForESLint(text, { ...options, programs: [createProgram({ ...files, [fileName]: text })] });
  const config = {
    files: ['**/*.{js,cjs,mjs,ts,cts,tsx}'],
    plugins: { tensor: plugin },
    languageOptions: { parser: { parseForESLint } },
    settings: settings === undefined ? {} : { tensor: settings },
    rules: rules ?? plugin.configs.recommended.rules,
  } as Linter.Config;
  return { linter: new Linter({ cwd: VIRTUAL_DIR }), config, filename: path.join(VIRTUAL_DIR, fileName) };
}

function expectNoFailure(messages: Linter.LintMessage[], code: string) {
  expect(
    messages.filter(({ fatal, messageId }) => fatal || messageId === 'internalError'),
    code,
  ).toEqual([]);
}

/** Lints a program. Each message has the text that it underlines, and each suggestion the program that it leads to. */
export function lint(code: string, options: LintOptions = {}) {
  const { linter, config, filename } = setUp(options);
  const messages = linter.verify(code, config, filename);
  if (!options.mayFail) expectNoFailure(messages, code);
  const text = code.replace(/^\uFEFF/, '');
  const lines = text.split(/\r?\n/);
  return messages.map((message) => ({
    ...message,
    underlined: lines[message.line - 1].slice(
      message.column - 1,
      message.endLine === message.line ? message.endColumn! - 1 : undefined,
    ),
    suggestions: (message.suggestions ?? []).map(({ desc, fix: { range, text: inserted } }) => ({
      desc,
      output: applyEdits(text, [{ start: range[0], end: range[1], text: inserted }]),
    })),
  }));
}

/** The program after `--fix`, which must leave no fix pending. */
export function fixed(code: string, options: LintOptions = {}) {
  const { linter, config, filename } = setUp(options);
  const { output, messages } = linter.verifyAndFix(code, config, filename);
  expectNoFailure(messages, output);
  expect(
    messages.filter(({ fix }) => fix),
    output,
  ).toEqual([]);
  return output;
}

/** The lines of `output` that `code` lacks, trimmed. */
export function changedLines(code: string, output: string) {
  const before = new Set(code.split('\n'));
  return output
    .split('\n')
    .filter((line) => !before.has(line))
    .map((line) => line.trim());
}

/** What each suggestion changes, for a program that has reports but no fix. */
export function suggested(code: string, options: LintOptions = {}) {
  const messages = lint(code, options);
  expect(messages, code).not.toEqual([]);
  expect(
    messages.filter(({ fix }) => fix),
    code,
  ).toEqual([]);
  return messages.flatMap(({ suggestions }) => suggestions.map(({ output }) => changedLines(code, output).join('\n')));
}

/** Checks that exactly the lines that end in `// reported` are. */
export function expectReported(code: string, options: LintOptions = {}) {
  const lines = code.split('\n');
  const messages = lint(code, options);
  const marked = lines.filter((line) => line.endsWith('// reported'));
  expect(messages.map(({ line }) => lines[line - 1])).toEqual(marked);
  return messages;
}

/** What the compiler says of a program. */
export function typeErrors(code: string, fileName = 'main.ts') {
  const program = createProgram({ [fileName]: code });
  const file = program.getSourceFile(path.join(VIRTUAL_DIR, fileName));
  const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  return diagnostics.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

const MODULES: Record<string, () => Promise<object>> = {
  '@jax-js/jax': () => import('@jax-js/jax'),
  '@tensorflow/tfjs': () => import('@tensorflow/tfjs'),
  'eslint-plugin-tensor/runtime': () => import('../../src/runtime/index.js'),
};

/** Runs a program on the real libraries, and gives the values that it logs. */
export async function run(code: string) {
  const used = Object.keys(MODULES).filter((specifier) => code.includes(specifier));
  const modules = Object.fromEntries(await Promise.all(used.map(async (name) => [name, await MODULES[name]()])));
  const body = ts.transpile(code, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 });
  const logged: unknown[] = [];
  const module = { exports: {} };
  const main = new Function('require', 'module', 'exports', 'console', `return (async () => {${body}\n})()`);
  await main((name: string) => modules[name], module, module.exports, {
    log: (...values: unknown[]) => logged.push(...values),
  });
  return logged;
}

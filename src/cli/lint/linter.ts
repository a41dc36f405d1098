import path from 'node:path';
import * as typescriptParser from '@typescript-eslint/parser';
import { Linter, type Rule } from 'eslint';
import type TS from 'typescript';
import type { FileAnalysis } from '../../analysis/index.js';
import plugin from '../../index.js';
import { type AnyContext, lintedFile, passOf } from '../../plugin/linted-file.js';
import { type LintFlags, settingsOf } from '../options.js';
import { UsageError } from '../usage-error.js';

export interface Checked {
  readonly messages: readonly Linter.LintMessage[];
  /** Undefined if the file does not parse. */
  readonly analysis: FileAnalysis | undefined;
  /** The names that the file reads but neither declares nor imports. */
  readonly globals: readonly string[];
}

const PREFIX = 'tensor/';

/** Drops other rules' reports, and with them their fixes, before ESLint applies any. */
const OWN_MESSAGES_ONLY: Linter.Processor = {
  preprocess: (text) => [text],
  postprocess: (lists) => lists.flat().filter(concernsUs).map(withPosition),
  supportsAutofix: true,
};

/** ESLint with this plugin's rules alone, on programs that the command builds. */
export class TensorLinter {
  readonly #config: Linter.Config;

  constructor(flags: LintFlags) {
    this.#config = {
      files: ['**/*.*'],
      plugins: { tensor: plugin },
      // A directive that is unused here may serve another preset, or another plugin.
      linterOptions: { reportUnusedDisableDirectives: 'off' },
      processor: OWN_MESSAGES_ONLY,
      settings: { tensor: settingsOf(flags) },
      rules: rulesOf(flags),
    };
  }

  check(file: string, text: string, program: TS.Program): Checked {
    let seen: Omit<Checked, 'messages'> = { analysis: undefined, globals: [] };
    const survey: Rule.RuleModule = {
      create(context) {
        passOf(context as unknown as AnyContext).observes = true;
        return {
          Program(): void {
            const unbound = context.sourceCode.scopeManager.globalScope?.through ?? [];
            const globals = unbound.map(({ identifier }) => identifier.name);
            seen = { analysis: lintedFile(context as unknown as AnyContext)?.analysis, globals };
          },
        };
      },
    };
    const surveying: Linter.Config = {
      plugins: { command: { rules: { survey } } },
      rules: { 'command/survey': 'warn' },
    };
    const configs = [this.#config, parsing(() => program), surveying];
    const messages = linterFor(file).verify(text, configs, file);
    return { ...seen, messages };
  }

  /** The text with every fix applied. ESLint parses again after each round, so it needs a program for each text. */
  fix(file: string, text: string, programFor: (text: string) => TS.Program): string {
    return linterFor(file).verifyAndFix(text, [this.#config, parsing(programFor)], file).output;
  }
}

function rulesOf({ preset, rule = {} }: LintFlags): Linter.Config['rules'] {
  const rules = { ...plugin.configs[preset].rules } as Linter.RulesRecord;
  for (const [given, severity] of Object.entries(rule)) {
    const name = given.replace(PREFIX, '');
    if (!Object.hasOwn(plugin.rules, name)) {
      throw new UsageError(`there is no rule ${given}. The rules are ${Object.keys(plugin.rules).join(', ')}`);
    }
    const [, ...options] = [rules[PREFIX + name]].flat();
    rules[PREFIX + name] = [severity, ...options];
  }
  return rules;
}

function parsing(programFor: (text: string) => TS.Program): Linter.Config {
  const parseForESLint = (text: string, options: typescriptParser.ParserOptions): unknown =>
    typescriptParser.parseForESLint(text, { ...options, programs: [programFor(text)], tsconfigRootDir: process.cwd() });
  return { languageOptions: { parser: { parseForESLint } } };
}

/** ESLint passes over files outside its working folder, and the command takes paths from anywhere. */
function linterFor(file: string): Linter {
  return new Linter({ cwd: path.dirname(file) });
}

/** Comments meant for the project's own ESLint set-up, such as those naming other plugins' rules, are no error. */
function concernsUs({ ruleId, message }: Linter.LintMessage): boolean {
  return ruleId === null ? isParsingError(message) || message.includes(PREFIX) : ruleId.startsWith(PREFIX);
}

function isParsingError(text: string): boolean {
  return text.startsWith('Parsing error');
}

/** The parser counts its errors' columns from 0, and gives no position if it runs out of stack. */
function withPosition(message: Linter.LintMessage): Linter.LintMessage {
  if (!isParsingError(message.message)) return message;
  return { ...message, line: message.line ?? 1, column: (message.column ?? 0) + 1 };
}

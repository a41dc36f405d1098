import { createRequire } from 'node:module';
import path from 'node:path';
import type * as ESLint from 'eslint';
import type { Linter, Rule } from 'eslint';
import plugin from '../../index.js';
import { type AnyContext, type LintedFile, lintedFiles, passOf } from '../../plugin/linted-file.js';
import { scriptsParser } from '../../plugin/parser.js';
import type { GivenScripts } from '../../plugin/scripts.js';
import { readSettings, type TensorSettings } from '../../plugin/settings.js';
import type { Script } from '../../sources/project/project.js';
import { PREFIX } from './rules.js';

export interface Checked {
  readonly messages: readonly Linter.LintMessage[];
  readonly scripts: readonly LintedFile[];
}

/** Drops other rules' reports, and with them their fixes, before ESLint applies any. */
const OWN_MESSAGES_ONLY: Linter.Processor = {
  preprocess: (text) => [text],
  postprocess: (lists) => lists.flat().filter(concernsUs),
  supportsAutofix: true,
};

/** ESLint with this plugin's rules alone, on programs that the command builds. */
export class TensorLinter {
  readonly #config: Linter.Config;

  constructor(
    rules: Linter.RulesRecord,
    private readonly settings: TensorSettings,
  ) {
    this.#config = {
      files: ['**/*.*'],
      plugins: { tensor: plugin },
      // A directive that is unused here may serve another preset, or another plugin.
      linterOptions: { reportUnusedDisableDirectives: 'off' },
      processor: OWN_MESSAGES_ONLY,
      settings: { tensor: settings },
      rules,
    };
  }

  check(file: string, text: string, given: readonly Script[]): Checked {
    let scripts: readonly LintedFile[] = [];
    const survey: Rule.RuleModule = {
      create: (ruleContext) => {
        const context = ruleContext as unknown as AnyContext;
        passOf(context).observes = true;
        return { Program: () => void (scripts = lintedFiles(context, readSettings(this.settings)) ?? []) };
      },
    };
    const surveying: Linter.Config = {
      plugins: { command: { rules: { survey } } },
      rules: { 'command/survey': 'warn' },
    };
    const messages = linterFor(file).verify(text, [this.#config, parsing(() => given), surveying], file);
    return { messages, scripts };
  }

  /** The text with every fix applied. ESLint parses again after each round, so it needs the scripts of each text. */
  fix(file: string, text: string, scriptsFor: (text: string) => readonly Script[]): string {
    return linterFor(file).verifyAndFix(text, [this.#config, parsing(scriptsFor)], file).output;
  }
}

function parsing(scriptsFor: (text: string) => readonly Script[]): Linter.Config {
  const parseForESLint = (text: string, options: object): unknown => ({
    ...scriptsParser.parseForESLint(text, options),
    services: { tensorScripts: scriptsFor(text) } satisfies GivenScripts,
  });
  return { languageOptions: { parser: { parseForESLint } } };
}

/** ESLint passes over files outside its working folder, and the command takes paths from anywhere. */
function linterFor(file: string): Linter {
  // A run that meets no tensors never loads it.
  const { Linter } = createRequire(import.meta.url)('eslint/universal') as Pick<typeof ESLint, 'Linter'>;
  return new Linter({ cwd: path.dirname(file) });
}

/** Comments meant for the project's own ESLint set-up, such as those naming other plugins' rules, are no error. */
function concernsUs({ ruleId, message }: Linter.LintMessage): boolean {
  return ruleId === null ? message.includes(PREFIX) : ruleId.startsWith(PREFIX);
}

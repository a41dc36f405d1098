import type { JSONSchema, TSESLint } from '@typescript-eslint/utils';
import { endPass, type LintedFile, lintedFiles, passOf } from './linted-file.js';
import { NOTICES, reportFailure, reportNotices } from './notices.js';
import { contextFor } from './script-context.js';
import { readSettings } from './settings.js';

export type Context<Options = never> = Readonly<TSESLint.RuleContext<string, readonly [Options?]>>;
export type Rule = TSESLint.RuleModule<string, readonly unknown[]>;

export interface RuleDefinition<Options> {
  readonly meta: {
    readonly type: 'problem' | 'suggestion';
    readonly docs: { readonly description: string };
    readonly fixable?: 'code';
    readonly hasSuggestions?: boolean;
    readonly schema: readonly JSONSchema.JSONSchema4[];
    readonly defaultOptions?: readonly [Options];
    /** Its own messages, if it has any besides the analysis's. */
    readonly messages?: Readonly<Record<string, string>>;
  };
  /** Runs before any rule asks for the analysis. */
  prepare?(context: Context<Options>, options: Options): void;
  /**
   * Runs once for each file that has type information, or each script of a page, and reports at once instead of returning listeners.
   * eslint-plugin-eslint-plugin recognises a rule only by this name.
   */
  create(context: Context<Options>, linted: LintedFile, options: Options): void;
}

/** Makes an ESLint rule of a check on the file's analysis. */
export function defineRule<Options extends object = never>(definition: RuleDefinition<Options>): Rule {
  const { meta } = definition;
  return {
    meta: {
      ...meta,
      docs: { ...meta.docs, requiresTypeChecking: true } as TSESLint.RuleMetaDataDocs,
      messages: { finding: '{{message}}', repair: '{{title}}', ...NOTICES, ...meta.messages },
    },
    create(anyContext) {
      const context = anyContext as Context<Options>;
      // ESLint merges in `defaultOptions` itself only from 9.15 on.
      const options = { ...meta.defaultOptions?.[0], ...context.options[0] } as Options;
      definition.prepare?.(context, options);
      return {
        Program(): void {
          const pass = passOf(context);
          if (pass.hasFailed && !pass.linted) return;
          const settings = pass.linted?.[0]?.settings ?? readSettings(context.settings.tensor);
          try {
            const scripts = lintedFiles(context, settings);
            reportNotices(context, scripts);
            for (const linted of scripts ?? []) definition.create(contextFor(context, linted), linted, options);
          } catch (error) {
            // ESLint would end the whole run.
            reportFailure(context, error);
          }
        },
        'Program:exit': () => endPass(context),
      };
    },
  };
}

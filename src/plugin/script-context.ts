import type { TSESLint } from '@typescript-eslint/utils';
import type { ScriptTag } from '../sources/markup/markup.js';
import type { AnyContext } from './linted-file.js';
import type { ParsedScript } from './scripts.js';

type Descriptor = TSESLint.ReportDescriptor<string>;

/** A repair stays inside its script, cannot end it, and brings no module into a classic one. */
function suits({ type, blocks }: ScriptTag, { range: [from, to], text }: TSESLint.RuleFix): boolean {
  if (/<\/script/i.test(text) || (type === 'classic' && /\b(import\s*[{*\w]|require\s*\()/.test(text))) return false;
  return blocks.some(({ start, end }) => start <= from && to <= end);
}

function vetted(tag: ScriptTag, fix: TSESLint.ReportFixFunction): TSESLint.ReportFixFunction {
  return (fixer) => {
    const result = fix(fixer) ?? [];
    const edits = Symbol.iterator in result ? [...result] : [result];
    return edits.every((edit) => suits(tag, edit)) ? edits : null;
  };
}

/** A rule's context for one script of the file. */
export function contextFor<Context extends AnyContext>(context: Context, { sourceCode, tag }: ParsedScript): Context {
  if (sourceCode === context.sourceCode) return context;
  const report = (descriptor: Descriptor): void => {
    if (!tag) return context.report(descriptor);
    const { fix, suggest } = descriptor;
    context.report({
      ...descriptor,
      fix: fix && vetted(tag, fix),
      suggest: suggest?.map((suggestion) => ({ ...suggestion, fix: vetted(tag, suggestion.fix) })),
    });
  };
  return Object.create(context, { sourceCode: { value: sourceCode }, report: { value: report } }) as Context;
}

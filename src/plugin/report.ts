import type { TSESLint, TSESTree } from '@typescript-eslint/utils';
import type { Finding, FindingKind, Repair, Span } from '../analysis/index.js';
import type { Edit } from '../edits/edit.js';
import { editsOf } from '../edits/rewrite.js';
import type { AnyContext, LintedFile } from './linted-file.js';
import { ts } from './typescript.js';

/** A repair as text. */
export interface Offer {
  readonly title: string;
  readonly edits: readonly Edit[];
  /** It may be applied on save. */
  readonly safe: boolean;
}

export function locationOf({ sourceCode }: AnyContext, { start, end }: Span): TSESTree.SourceLocation {
  return { start: sourceCode.getLocFromIndex(start), end: sourceCode.getLocFromIndex(end) };
}

function fixOf({ edits }: Offer): TSESLint.ReportFixFunction {
  return (fixer) => edits.map(({ start, end, text }) => fixer.replaceTextRange([start, end], text));
}

/** Reports a message. The first safe offer becomes the fix, and the others suggestions. */
export function report(context: AnyContext, span: Span, message: string, offers: readonly Offer[] = []): void {
  const applied = offers.find(({ safe }) => safe);
  context.report({
    loc: locationOf(context, span),
    messageId: 'finding',
    data: { message },
    fix: applied && fixOf(applied),
    suggest: offers
      .filter((offer) => offer !== applied)
      .map((offer) => ({ messageId: 'repair', data: { title: offer.title }, fix: fixOf(offer) })),
  });
}

/** Reports a finding with those of its repairs that can be written in this file. */
export function reportFinding(
  context: AnyContext,
  { file }: LintedFile,
  finding: Finding,
  repairs: readonly Repair[] = finding.repairs,
): void {
  const offers = repairs.flatMap(({ title, rewrite, safe }) => {
    const edits = editsOf(ts, file, rewrite);
    return edits ? [{ title, edits, safe }] : [];
  });
  report(context, finding.span, finding.message, offers);
}

export function findingsOf({ analysis }: LintedFile, ...kinds: FindingKind[]): Finding[] {
  return analysis.findings.filter(({ kind }) => kinds.includes(kind));
}

export function asSuggestions(repairs: readonly Repair[]): Repair[] {
  return repairs.map((repair) => ({ ...repair, safe: false }));
}

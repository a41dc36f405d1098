// ESLint's messages have one place each, so the command adds the others from the analysis.
import path from 'node:path';
import type { Linter } from 'eslint';
import { type Finding, type RelatedPlace, writtenPathOf } from '../../analysis/index.js';
import type { LintedFile } from '../../plugin/linted-file.js';
import type { Message, RelatedLocation } from './report.js';

function locationOf({ file, span, message }: RelatedPlace): RelatedLocation {
  const [start, end] = [span.start, span.end].map((offset) => file.getLineAndCharacterOfPosition(offset));
  return {
    filePath: path.resolve(writtenPathOf(file)),
    line: start!.line + 1,
    column: start!.character + 1,
    endLine: end!.line + 1,
    endColumn: end!.character + 1,
    message,
  };
}

export function withRelatedLocations(
  messages: readonly Linter.LintMessage[],
  scripts: readonly LintedFile[],
): Message[] {
  return messages.map((message) => {
    const isOfLifetime = /no-(tensor-leak|use-after-dispose)$/.test(message.ruleId ?? '');
    const [finding] = scripts.flatMap(({ file, analysis }) =>
      [...analysis.findings, ...(isOfLifetime ? analysis.lifetimeFindings() : [])].filter(
        ({ related, span, message: text }: Finding) => {
          if (related.length === 0 || !message.message.includes(text)) return false;
          const { line, character } = file.getLineAndCharacterOfPosition(span.start);
          return line + 1 === message.line && character + 1 === message.column;
        },
      ),
    );
    return finding ? { ...message, relatedLocations: finding.related.map(locationOf) } : message;
  });
}

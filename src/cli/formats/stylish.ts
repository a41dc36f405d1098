import { createRequire } from 'node:module';
import type * as CodeFrame from '@babel/code-frame';
import type { Linter } from 'eslint';
import { displayPath, type Io } from '../io.js';
import { countMessages, type FileReport, isError, type Report } from '../lint/report.js';
import { type Colors, colorsFor, countOf, oneLine } from '../terminal.js';

/** A line for each finding, and for each related place. A terminal also gets the code and the suggested repairs. */
export function stylish({ files }: Report, { cwd, stdout }: Io): string {
  const colors = colorsFor(stdout);
  const findings = files.flatMap(({ filePath, source, messages }) =>
    messages.map((message) => {
      const line = headline(displayPath(cwd, filePath), message, colors);
      const related = (message.relatedLocations ?? []).map((place) =>
        colors.dim(oneLine(`  ${displayPath(cwd, place.filePath)}:${place.line}:${place.column}  ${place.message}`)),
      );
      return (stdout.isTTY ? [line, details(source, message, colors), ...related, ''] : [line, ...related]).join('\n');
    }),
  );
  if (findings.length === 0) return '';
  return `${findings.join('\n').trimEnd()}\n\n${summary(files, colors)}\n\n`;
}

function headline(name: string, message: Linter.LintMessage, { bold, dim, red, yellow }: Colors): string {
  const place = bold(`${oneLine(name)}:${message.line}:${message.column}`);
  const severity = isError(message) ? red('error') : yellow('warning');
  return [place, severity, oneLine(message.message), ...(message.ruleId ? [dim(message.ruleId)] : [])].join('  ');
}

function details(source: string, message: Linter.LintMessage, colors: Colors): string {
  const { codeFrameColumns } = createRequire(import.meta.url)('@babel/code-frame') as typeof CodeFrame;
  const start = { line: message.line, column: message.column };
  const end = { line: message.endLine ?? start.line, column: message.endColumn ?? start.column };
  const options = { linesAbove: 1, linesBelow: 1, highlightCode: colors.isColorSupported };
  const suggestions = (message.suggestions ?? []).map(({ desc }) => `  ${colors.cyan('try:')} ${oneLine(desc)}`);
  return [codeFrameColumns(source, { start, end }, options), ...suggestions].join('\n');
}

function summary(files: readonly FileReport[], { bold, red, yellow }: Colors): string {
  const { errorCount, warningCount, fixableErrorCount, fixableWarningCount } = countMessages(files);
  const fixable = fixableErrorCount + fixableWarningCount;
  const counts = `${countOf(errorCount, 'error')}, ${countOf(warningCount, 'warning')}`;
  return bold((errorCount > 0 ? red : yellow)(fixable > 0 ? `${counts}; --fix repairs ${fixable}.` : `${counts}.`));
}

import type { Io } from '../io.js';
import { isError, type Report } from '../lint/report.js';
import { oneLine } from '../terminal.js';
import { repositoryPath } from './repository-path.js';

/** Workflow commands, which GitHub Actions turns into annotations. */
export function github({ files, notices }: Report, io: Io): string {
  const findings = files.flatMap(({ filePath, messages }) =>
    messages.map((message) => {
      const { line, endLine, column, endColumn } = message;
      // GitHub takes columns only for an annotation on one line.
      const columns = (endLine ?? line) === line ? { col: column, endColumn } : {};
      const title = message.ruleId ?? 'tensor-lint';
      const file = repositoryPath(filePath, io);
      // The log keeps only the text, and a step shows only ten annotations of each level.
      const text = `${file}:${line}: ${message.message}`;
      return command(isError(message) ? 'error' : 'warning', { file, line, endLine, ...columns, title }, text);
    }),
  );
  return [...findings, ...notices.map((notice) => command('notice', { title: 'tensor-lint' }, notice))].join('');
}

function command(name: string, properties: Record<string, string | number | undefined>, text: string): string {
  const list = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`);
  return `::${name} ${list.join(',')}::${oneLine(text).replaceAll('\t', ' ').replaceAll('%', '%25')}\n`;
}

import type { Io } from '../io.js';
import { isError, type Report } from '../lint/report.js';
import { repositoryPath } from './repository-path.js';

/** Workflow commands, which GitHub Actions turns into annotations. */
export function github({ files, notices }: Report, io: Io): string {
  const findings = files.flatMap(({ filePath, messages }) =>
    messages.map((message) => {
      const { line, endLine, column, endColumn } = message;
      // GitHub takes columns only for an annotation on one line.
      const columns = (endLine ?? line) === line ? { col: column, endColumn } : {};
      const title = message.ruleId ?? 'tensor-lint';
      const properties = { file: repositoryPath(filePath, io), line, endLine, ...columns, title };
      return command(isError(message) ? 'error' : 'warning', properties, message.message);
    }),
  );
  return [...findings, ...notices.map((notice) => command('notice', { title: 'tensor-lint' }, notice))].join('');
}

function command(name: string, properties: Record<string, string | number | undefined>, text: string): string {
  const list = Object.entries(properties)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  return `::${name} ${list.join(',')}::${text.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}

import { countMessages, type Report } from '../lint/report.js';

/** ESLint's own layout, so that tools which read it work unchanged, with each file's coverage added. */
export function json({ files }: Report): string {
  const results = files.map((file) => {
    const { filePath, messages, coverage } = file;
    return { filePath, messages, ...countMessages([file]), coverage };
  });
  return `${JSON.stringify(results)}\n`;
}

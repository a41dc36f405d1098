import picocolors from 'picocolors';
import type { Output } from './io.js';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Colours on a terminal that takes them (`NO_COLOR` counts); plain text anywhere else. */
export function colorsFor(output: Output): Colors {
  return picocolors.createColors(output.hasColors?.() ?? false);
}

/** Messages and paths quote the user's text, which must not start a line of its own or drive the terminal. */
export function oneLine(text: string): string {
  return text.replace(/\s*[\r\n]\s*/g, ' ').replace(/(?!\t)\p{Cc}/gu, '\uFFFD');
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Shows `status` in place of the last one, on a terminal only. An empty status clears the line. */
export function showStatus(output: Output, status: string): void {
  if (output.isTTY) output.write(`\r\x1b[K${oneLine(status).slice(0, (output.columns || 80) - 1)}`);
}

export function printNotices(notices: readonly string[], output: Output): void {
  for (const notice of notices) output.write(`${colorsFor(output).yellow('note:')} ${oneLine(notice)}\n`);
}

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Output } from './io.js';
import { colorsFor } from './terminal.js';

/** A unified diff of one file, which `git apply` takes. */
export function formatDiff(name: string, before: string, after: string, output: Output): string {
  const { bold, cyan, green, red } = colorsFor(output);
  const paints: Record<string, (line: string) => string> = { '@': cyan, '+': green, '-': red };
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options)
    .split('\n')
    .map((line, index) => (index < 2 ? bold : paints[line.charAt(0)])?.(line) ?? line)
    .join('\n');
}

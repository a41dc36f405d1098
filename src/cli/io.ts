import path from 'node:path';
import type { WriteStream } from 'node:tty';
import type { Notice } from '../sources/source.js';

export type Output = { write(text: string): unknown } & Partial<Pick<WriteStream, 'isTTY' | 'columns' | 'hasColors'>>;

/** The parts of the process that the command uses. */
export interface Io {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdout: Output;
  readonly stderr: Output;
}

export const ExitCode = { clean: 0, findings: 1, couldNotRun: 2 } as const;
export type ExitCode = (typeof ExitCode)[keyof typeof ExitCode];

/** A path as the command prints it: relative, with forward slashes on every system. */
export function displayPath(from: string, file: string): string {
  return path.relative(from, file).replaceAll(path.sep, '/') || '.';
}

export function describeNotice(from: string, { file, line, text }: Notice): string {
  return `${displayPath(from, file)}${line === undefined ? '' : `:${line}`}: ${text}`;
}

import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { Linter } from 'eslint';
import { displayPath } from '../../src/cli/io.js';
import { root } from '../install.js';

export interface Message extends Linter.LintMessage {
  readonly file: string;
}

/** What the built command says of a folder, with no flags but the format. */
export function lint(cwd: string, paths: readonly string[] = []): { files: string[]; messages: Message[] } {
  const args = [path.join(root, 'dist/src/cli/bin.js'), '--format', 'json', ...paths];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 0 && status !== 1) throw new Error(`The command could not check ${cwd}:\n${stderr}`);
  const results = JSON.parse(stdout) as { filePath: string; messages: Linter.LintMessage[] }[];
  return {
    files: results.map(({ filePath }) => displayPath(cwd, filePath)),
    messages: results.flatMap(({ filePath, messages }) =>
      messages.map((message) => ({ ...message, file: displayPath(cwd, filePath) })),
    ),
  };
}

/** Prints each message, and counts them as the figures do. */
export class Tally {
  readonly #counts = { errors: 0, hazards: 0, warnings: 0 };

  add(project: string, messages: readonly Message[]): void {
    for (const { file, line, ruleId, severity, message } of messages) {
      const kind = ruleId === 'tensor/no-multidim-from-vec' ? 'hazards' : severity === 2 ? 'errors' : 'warnings';
      this.#counts[kind]++;
      console.log(`${kind.slice(0, -1)} ${project} ${file}:${line} ${ruleId} ${message}`);
    }
  }

  toString(): string {
    const { errors, hazards, warnings } = this.#counts;
    return `${errors} errors, ${hazards} unchecked lengths, ${warnings} warnings`;
  }
}

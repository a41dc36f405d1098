// A finding is left to another file only if that one is checked, and by a program that has the caller in it.
import type TS from 'typescript';
import { ts } from './typescript.js';

const listed = new WeakMap<TS.Program, ReadonlySet<string>>();

/** The command knows which files of a program it checks. ESLint tells a rule of no file but one. */
export function listCheckedFiles(program: TS.Program, files: ReadonlySet<string>): void {
  listed.set(program, files);
}

function homeOf({ fileName }: TS.SourceFile): string {
  return ['tsconfig.json', 'jsconfig.json'].map((name) => ts.findConfigFile(fileName, ts.sys.fileExists, name)).join();
}

export function isCheckedWith(program: TS.Program, file: TS.SourceFile): (other: TS.SourceFile) => boolean {
  return (other) =>
    listed.get(program)?.has(ts.sys.resolvePath(other.fileName)) ??
    (program.getRootFileNames().some((name) => program.getSourceFile(name) === other) &&
      homeOf(other) === homeOf(file));
}

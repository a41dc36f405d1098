import type TS from 'typescript';
import { remembered } from '../analysis/index.js';
import { ts } from './typescript.js';

export type Disk = Required<Omit<TS.ModuleResolutionHost, 'trace' | 'useCaseSensitiveFileNames'>>;

function cached<Answer>(ask: (path: string) => Answer): (path: string) => Answer {
  const answers = new Map<string, Answer>();
  return (path) => remembered(answers, path, () => ask(path));
}

/** The file system as one run sees it. Resolving imports asks the same of it many times. */
export function openDisk(): Disk {
  const { sys } = ts;
  return {
    fileExists: cached(sys.fileExists),
    directoryExists: cached(sys.directoryExists),
    realpath: cached(sys.realpath!),
    readFile: sys.readFile,
    getDirectories: sys.getDirectories,
    getCurrentDirectory: sys.getCurrentDirectory,
  };
}

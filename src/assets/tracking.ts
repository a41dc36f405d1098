import path from 'node:path';
import ignore from 'ignore';
import { Disk } from './disk.js';
import { foldersUp, isWithin, manifestText, relativeName, surroundingsOf } from './project.js';
import { SIGNATURES_FILE } from './recorded.js';

/** The file that holds the signatures for a source file. */
export function signaturesFileFor(source: string): string {
  return path.join(surroundingsOf(new Disk(), source).root, SIGNATURES_FILE);
}

/** Whether another checkout of the project that `source` is in may lack a file: it is ignored, or kept in Git LFS. */
export function mayBeAbsentElsewhere(file: string, source: string): boolean {
  const disk = new Disk();
  const { boundary } = surroundingsOf(disk, source);
  // A package is installed along with the project.
  if (!isWithin(boundary, file) || file.split(path.sep).includes('node_modules')) return false;
  return foldersUp(path.dirname(file), boundary).some((folder) => {
    const inLfs = manifestText(disk, folder, '.gitattributes').match(/^\S+(?=.*\sfilter=lfs\b)/gm) ?? [];
    const lists = [manifestText(disk, folder, '.gitignore'), inLfs];
    return lists.some((patterns) => ignore().add(patterns).ignores(relativeName(folder, file)));
  });
}

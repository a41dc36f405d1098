import { markupKindOf } from '../../sources/kinds.js';
import { faultIn } from '../../sources/parse.js';
import type { Project } from '../../sources/project/project.js';
import { Source } from '../../sources/source.js';
import { NotSaved, readForEditing, save } from '../save.js';
import type { TensorLinter } from './linter.js';
import type { Change } from './report.js';

export { NotSaved };

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');

function countFaults(file: string, text: string): number {
  return markupKindOf(file) ? new Source(file, text).notices.length : Number(faultIn(file, text) !== undefined);
}

/** Applies a file's fixes, and saves it if `writes`. If it throws, the file and the project are as they were. */
export function fixFile(file: string, project: Project, linter: TensorLinter, writes: boolean): Change | undefined {
  const before = readForEditing(file);
  let kept = project.textOf(file)!;
  if (withoutMark(before) !== kept) throw new NotSaved('it changed during the run');
  try {
    const after = linter.fix(file, before, (text) => {
      // ESLint turns a hashbang into a comment, and no fix touches it.
      project.edit(file, kept.startsWith('#!') ? `#!${text.slice(2)}` : text);
      return project.scriptsOf(file);
    });
    if (after === before) return undefined;
    if (countFaults(file, withoutMark(after)) > countFaults(file, kept))
      throw new NotSaved('the repaired code would not parse, which is a bug in tensor-lint');
    if (writes) save(file, after, before);
    kept = withoutMark(after);
    return { filePath: file, before, after };
  } finally {
    project.edit(file, kept);
  }
}

import type TS from 'typescript';
import type { Project } from '../../graph/project.js';
import { memoised, remembered } from '../../memo.js';

const listsOf = memoised((_project: Project) => new Map<string, readonly TS.SourceFile[]>());

/** The code that may run beside a file. One list serves all the files of a page, so that it can be a cache's key. */
export function sourcesBeside(project: Project, file: TS.SourceFile): readonly TS.SourceFile[] {
  const { pages, program } = project;
  const own = pages.of(file).filter(({ kind }) => kind === 'html');
  return remembered(listsOf(project), own.map(({ path }) => path).join('\0'), () => {
    const ofPages = (own.length > 0 ? own : pages.all).flatMap(({ files }) => [...files]);
    const isCode = (one: TS.SourceFile): boolean =>
      !one.isDeclarationFile && !one.fileName.endsWith('.json') && !program.isSourceFileFromExternalLibrary(one);
    return [...new Set([...ofPages, ...(own.length > 0 ? [] : program.getSourceFiles())])].filter(isCode);
  });
}

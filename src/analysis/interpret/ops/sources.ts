import type TS from 'typescript';
import type { Project } from '../../graph/project.js';
import { memoised, remembered } from '../../memo.js';

const listsOf = memoised((_project: Project) => new Map<string, readonly TS.SourceFile[]>());

/**
 * The code that may run beside a file: that of its HTML pages, or else of its package. One list serves all those
 * files, so that it can be a cache's key.
 */
export function sourcesBeside(project: Project, file: TS.SourceFile): readonly TS.SourceFile[] {
  const { pages, program, manifests } = project;
  const own = pages.of(file).filter(({ kind }) => kind === 'html');
  const homeOf = ({ fileName }: TS.SourceFile): string => manifests.above(fileName)[0]?.folder ?? '';
  const key = own.length > 0 ? own.map(({ path }) => path).join('\0') : homeOf(file);
  return remembered(listsOf(project), key, () => {
    const isCode = (one: TS.SourceFile): boolean =>
      !one.isDeclarationFile && !one.fileName.endsWith('.json') && !program.isSourceFileFromExternalLibrary(one);
    if (own.length > 0) return [...new Set(own.flatMap(({ files }) => [...files]))].filter(isCode);
    return program.getSourceFiles().filter((one) => isCode(one) && homeOf(one) === key);
  });
}

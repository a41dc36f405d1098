import { createRequire } from 'node:module';
import type TS from 'typescript';
import { ts as own } from '../sources/typescript.js';

/** The copy that parsed the file being linted. In a workspace the parser may have its own, with other enum values. */
export let ts = own;

const { cache } = createRequire(import.meta.url);
const copies = new Map<unknown, typeof TS | undefined>();

const classOfFiles = (copy: typeof TS): unknown => copy.createSourceFile('', '', copy.ScriptTarget.Latest).constructor;

function loadedCopies(): (typeof TS)[] {
  return Object.entries(cache)
    .filter(([name]) => /[\\/](typescript|tsserverlibrary)\.js$/.test(name))
    .map(([, module]) => module?.exports as typeof TS)
    .filter((copy) => typeof copy?.createSourceFile === 'function');
}

export function useCompilerOf({ constructor }: TS.SourceFile): void {
  if (!copies.has(constructor))
    copies.set(
      constructor,
      [own, ...loadedCopies()].find((copy) => classOfFiles(copy) === constructor),
    );
  ts = copies.get(constructor) ?? own;
}

import type TS from 'typescript';
import { nodeAt } from './nodes.js';

/** The innermost nodes that hold a whole word, found without walking the files. */
export function nodesWith(ts: typeof TS, files: readonly TS.SourceFile[], word: string): TS.Node[] {
  const pattern = new RegExp(`(?<![\\w$])${word.replace(/\W/g, '\\$&')}(?![\\w$])`, 'g');
  return files.flatMap((file) =>
    [...file.text.matchAll(pattern)].flatMap(({ index }) => {
      const node = nodeAt(ts, file, index);
      return node.getStart() <= index ? node : [];
    }),
  );
}

/** The variables, properties and tags of this name, whichever declaration each belongs to. */
export function nodesNamed(ts: typeof TS, files: readonly TS.SourceFile[], name: string): TS.Node[] {
  return nodesWith(ts, files, name).filter((node) => ts.isMemberName(node) && node.text === name);
}

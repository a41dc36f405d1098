import type TS from 'typescript';
import { ts } from './typescript.js';

/** Every comment of a file, in order. */
export function commentsIn(file: TS.SourceFile): TS.CommentRange[] {
  const comments = new Map<number, TS.CommentRange>();
  function visit(node: TS.Node): void {
    if (ts.isJSDoc(node) || ts.isJsxText(node)) return;
    if (!ts.isToken(node)) return node.getChildren(file).forEach(visit);
    for (const ranges of [ts.getTrailingCommentRanges, ts.getLeadingCommentRanges])
      for (const comment of ranges(file.text, node.pos) ?? []) comments.set(comment.pos, comment);
  }
  visit(file);
  return [...comments.values()];
}

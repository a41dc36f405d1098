import type TS from 'typescript';
import type { RelatedPlace, Span } from '../../contract/finding.js';
import { fileAndLine } from '../../interpret/ops/wording.js';
import { lineOf } from '../../syntax/nodes.js';

export function spanOf(node: TS.Node): Span {
  return { start: node.getStart(), end: node.end };
}

/** `line 9`, or `model.ts:9` if it is not in the file of `from`. */
export function placeFrom(from: TS.Node, node: TS.Node): string {
  return node.getSourceFile() === from.getSourceFile() ? `line ${lineOf(node)}` : fileAndLine(node);
}

export function relatedAt(node: TS.Node, message: string): RelatedPlace {
  return { file: node.getSourceFile(), span: spanOf(node), message };
}

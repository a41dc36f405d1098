import type TS from 'typescript';
import type { RelatedPlace, Span } from '../contract/finding.js';
import { isInvocation, lastName } from '../syntax/nodes.js';

/** The name of a method or function, or an operator. */
export function spanOf(ts: typeof TS, node: TS.Node): Span {
  const target = isInvocation(ts, node)
    ? lastName(ts, node.expression)
    : ts.isBinaryExpression(node)
      ? node.operatorToken
      : ts.isPropertyAccessExpression(node)
        ? node.name
        : ts.isClassLike(node)
          ? (node.name ?? node)
          : node;
  return { start: target.getStart(), end: target.end };
}

export function relatedPlace(ts: typeof TS, node: TS.Node, message: string): RelatedPlace {
  return { file: node.getSourceFile(), span: spanOf(ts, node), message };
}

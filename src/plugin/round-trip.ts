import type { TSESLint, TSESTree } from '@typescript-eslint/utils';
import type { OpUse } from '../analysis/index.js';
import { BINARY_OP, CONSTRUCTOR_OP, readsOf, variableOf, withCasts } from './value-flow.js';

type Node = TSESTree.Node;

/** The way of some values from a read-back to the ops that take them to the device again. */
export interface RoundTrip {
  readonly ops: readonly OpUse[];
  /** The read-back with its `await` and `[0]`. Undefined if a tensor could not take its place. */
  readonly expression: Node | undefined;
  /** Only the first of the values is used. */
  readonly takesFirst: boolean;
}

function isIndexed(node: Node): node is Node & { parent: TSESTree.MemberExpression } {
  return node.parent?.type === 'MemberExpression' && node.parent.computed && node.parent.object === node;
}

/** Follows the result of a read-back. Undefined if any of it goes anywhere but into an op that could take a tensor. */
export function findRoundTrip(
  sourceCode: Readonly<TSESLint.SourceCode>,
  ops: ReadonlyMap<Node, OpUse>,
  readBack: Node,
): RoundTrip | undefined {
  const { library } = ops.get(readBack)!;
  const consumers: OpUse[] = [];
  const seen = new Set<Node>();
  let isUnchanged = true;

  const changed = (node: Node): boolean => {
    isUnchanged = false;
    return feedsOps(node);
  };

  function variableFeedsOps(name: Node | null): boolean {
    if (name?.type !== 'Identifier') return name === null;
    const variable = variableOf(sourceCode, name);
    const reads = readsOf(variable);
    if (name.typeAnnotation) isUnchanged = false;
    return reads.length > 0 && variable!.references.length === reads.length + 1 && reads.every(feedsOps);
  }

  function feedsOps(inner: Node): boolean {
    const node = withCasts(inner);
    if (seen.has(node)) return true;
    seen.add(node);
    if (node !== inner) isUnchanged = false;
    const parent = node.parent!;
    if (isIndexed(node) || parent.type === 'AwaitExpression') return changed(parent);
    if (parent.type === 'BinaryExpression' || parent.type === 'UnaryExpression')
      return /^[-+*/]/.test(parent.operator) && changed(parent);
    if (parent.type === 'VariableDeclarator') {
      if (parent.parent.parent.type === 'ExportNamedDeclaration') return false;
      if (parent.id.type !== 'ArrayPattern') return variableFeedsOps(parent.id);
      isUnchanged = false;
      return parent.id.elements.every(variableFeedsOps);
    }
    if (parent.type !== 'CallExpression') return false;
    if (parent.arguments.length === 1 && /^(Array\.from|Math\.\w+)$/.test(sourceCode.getText(parent.callee)))
      return changed(parent);
    const use = ops.get(parent);
    if (use?.library !== library) return false;
    consumers.push(use);
    return BINARY_OP.test(use.name) || (CONSTRUCTOR_OP.test(use.name) && parent.arguments[0] === node);
  }

  let expression = withCasts(readBack);
  if (expression.parent?.type === 'AwaitExpression') expression = withCasts(expression.parent);
  const first =
    isIndexed(expression) && sourceCode.getText(expression.parent.property) === '0' ? expression.parent : undefined;
  if (first) expression = withCasts(first);
  if (!feedsOps(expression) || consumers.length === 0) return undefined;
  return { ops: consumers, expression: isUnchanged ? expression : undefined, takesFirst: first !== undefined };
}

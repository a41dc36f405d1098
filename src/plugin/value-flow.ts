import type { TSESLint, TSESTree } from '@typescript-eslint/utils';
import type { OpUse } from '../analysis/index.js';
import type { LintedFile } from './linted-file.js';

type Node = TSESTree.Node;

/** Ops that take a tensor on either side. */
export const BINARY_OP =
  /^(add|sub|subtract|mul|multiply|div|divide|trueDivide|divNoNan|floorDiv|mod|pow|power|minimum|maximum|squaredDifference|equal|notEqual|greater|greaterEqual|less|lessEqual|mat[mM]ul|dot)$/;

/** Ops whose first argument is JavaScript data. */
export const CONSTRUCTOR_OP = /^(tensor([1-6]d)?|scalar|array|from|fromVec|fromSlice)$/;

const WRAPPERS = [
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'ChainExpression',
];

/** `node` with the casts around it. */
export function withCasts(node: Node): Node {
  return node.parent && WRAPPERS.includes(node.parent.type) ? withCasts(node.parent) : node;
}

export function variableOf(
  sourceCode: Readonly<TSESLint.SourceCode>,
  name: TSESTree.Identifier,
): TSESLint.Scope.Variable | undefined {
  for (let scope: TSESLint.Scope.Scope | null = sourceCode.getScope(name); scope; scope = scope.upper) {
    const variable = scope.set.get(name.name);
    if (variable) return variable;
  }
  return undefined;
}

export function readsOf(variable: TSESLint.Scope.Variable | undefined): Node[] {
  return variable?.references.filter((reference) => reference.isRead()).map(({ identifier }) => identifier) ?? [];
}

/** The file's calls of library ops, by their ESLint nodes. */
export function opsByNode({ analysis, services }: LintedFile): Map<Node, OpUse> {
  return new Map(analysis.ops.map((use) => [services.tsNodeToESTreeNodeMap.get(use.node), use]));
}

import type { TSESLint, TSESTree } from '@typescript-eslint/utils';

const CLOSERS = new Set([';', ',']);
const OPENERS = new Set(['(', '[', '{', '=', '=>']);

/** The last token of the code that a comment trails, if it trails any. */
function tokenBefore(source: TSESLint.SourceCode, comment: TSESTree.Comment): TSESTree.Token | undefined {
  const token = source.getTokenBefore(comment);
  if (token?.loc.end.line !== comment.loc.start.line) return undefined;
  return CLOSERS.has(token.value) ? (source.getTokenBefore(token) ?? undefined) : token;
}

function isBoundary({ type }: TSESTree.Node): boolean {
  return /(Statement|Declaration|FunctionExpression)$/.test(type) || type === 'Program';
}

/** The node that holds the value of a declaration, property or expression. */
function valueOf(node: TSESTree.Node): TSESTree.Node | undefined {
  switch (node.type) {
    case 'VariableDeclarator':
      return node.id;
    case 'AssignmentPattern':
      return node.left;
    case 'AssignmentExpression':
      return node.operator === '=' ? node.right : node;
    case 'TSParameterProperty':
      return valueOf(node.parameter);
    case 'Property':
    case 'PropertyDefinition':
      return node.value ? valueOf(node.value) : undefined;
    default:
      return node;
  }
}

/** The declaration or assignment that begins on a line and goes on past it. */
function bindingOpenedOn(line: number, inner: TSESTree.Node): TSESTree.Node | undefined {
  for (let node: TSESTree.Node | undefined = inner; node?.loc.start.line === line; node = node.parent) {
    if (node.type === 'VariableDeclarator' || node.type === 'AssignmentExpression') return node;
  }
  return undefined;
}

/** What a trailing comment speaks of: the longest declaration or expression that ends just before it. */
export function subjectOf(source: TSESLint.SourceCode, comment: TSESTree.Comment): TSESTree.Node | undefined {
  const token = tokenBefore(source, comment);
  let node = token && source.getNodeByRangeIndex(token.range[0]);
  if (!token || !node) return undefined;
  if (OPENERS.has(token.value)) {
    const binding = bindingOpenedOn(token.loc.start.line, node);
    return binding && valueOf(binding);
  }
  const end = token.range[1];
  if (node.range[1] > end) {
    // The token is a closing parenthesis, which belongs to no node of its own.
    const inner = source.getTokenBefore(token, ({ value }) => value !== ')');
    node = token.value === ')' && inner ? source.getNodeByRangeIndex(inner.range[0]) : null;
  }
  while (node?.parent && node.parent.range[1] <= end && !isBoundary(node.parent)) node = node.parent;
  return node ? valueOf(node) : undefined;
}

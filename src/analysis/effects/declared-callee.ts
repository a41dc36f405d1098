import type TS from 'typescript';
import { findMember } from '../evaluate/class-members.js';
import { evaluate } from '../evaluate/expressions.js';
import type { Machine } from '../machine.js';
import { indexOf } from '../program/binder.js';
import { accessedName, calleeName, hasBody, isAccess, memberName, thisContainerOf, unwrap } from '../program/syntax.js';

export type DeclaredCallee =
  | { readonly kind: 'library' }
  | { readonly kind: 'builtin'; readonly path: string }
  | { readonly kind: 'function'; readonly node: TS.FunctionLikeDeclaration };

/** Whether evaluating `expression` reads only imports, globals and functions, and runs none of the file's code. */
function isDeclarative(ts: typeof TS, expression: TS.Expression, depth: number = 0): boolean {
  const node = unwrap(ts, expression);
  if (ts.isPropertyAccessExpression(node) || ts.isAwaitExpression(node))
    return isDeclarative(ts, node.expression, depth);
  if (ts.isCallExpression(node)) {
    return (
      node.expression.kind === ts.SyntaxKind.ImportKeyword ||
      /^require$|^_+(import|interop)/.test(calleeName(ts, node.expression) ?? '')
    );
  }
  if (!ts.isIdentifier(node)) return ts.isFunctionLike(node);
  const binding = indexOf(ts, node.getSourceFile()).bindings.get(node);
  if (!binding) return true;
  const { parent } = binding.name;
  const declaration = ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;
  if (binding.writes.length > 0 || ts.isParameter(declaration) || depth > 4) return false;
  if (!ts.isVariableDeclaration(declaration)) return true;
  return declaration.initializer !== undefined && isDeclarative(ts, declaration.initializer, depth + 1);
}

/** What a callee is, as far as declarations alone tell. */
export function declaredCallee(m: Machine, expression: TS.Expression): DeclaredCallee | undefined {
  const { ts } = m;
  const node = unwrap(ts, expression);
  if (isAccess(ts, node) && node.expression.kind === ts.SyntaxKind.ThisKeyword) {
    const { parent } = thisContainerOf(ts, node);
    const members = parent && ts.isClassLike(parent) ? parent.members : [];
    const method = members.find(
      (member) => hasBody(ts, member) && memberName(ts, member.name) === accessedName(ts, node),
    );
    return method && ts.isMethodDeclaration(method) ? { kind: 'function', node: method } : undefined;
  }
  if (!isDeclarative(ts, node)) return undefined;
  const callee = m.session.workOut(node, node, (own) => evaluate(own, node));
  if (callee.kind === 'native') return { kind: 'library' };
  if (callee.kind === 'builtin') return callee;
  const fn = callee.kind === 'class' ? findMember(m, callee, 'constructor') : callee;
  return fn?.kind === 'closure' ? { kind: 'function', node: fn.node } : undefined;
}

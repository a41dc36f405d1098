import type TS from 'typescript';
import { findMember } from '../evaluate/class-members.js';
import { evaluate } from '../evaluate/expressions.js';
import type { Machine } from '../machine.js';
import { memoised } from '../../memo.js';
import { indexOf, initializerOf } from '../../syntax/binder.js';
import { classIndexOf } from '../../syntax/class-index.js';
import type { FileIndex } from '../../syntax/file-index.js';
import {
  type Access,
  accessedName,
  bareCallee,
  calleeName,
  hasBody,
  type Invocation,
  isAccess,
  memberName,
  thisContainerOf,
  unwrap,
} from '../../syntax/nodes.js';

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

/** A file's uses of a field's name, but for those on a library's namespace, such as `tf.model`. */
export function fieldAccesses(m: Machine, file: TS.SourceFile, name: string): Access[] {
  const { accesses, bindings } = indexOf(m.ts, file);
  const isOnLibrary = ({ expression }: Access): boolean =>
    m.ts.isIdentifier(expression) &&
    m.project.origins.ofName(expression.text, bindings.get(expression)).kind === 'library';
  return accesses.get(name)?.filter((access) => !isOnLibrary(access)) ?? [];
}

/** Those that a file declares, and that of the sets which it makes. */
const methodNamesOf = memoised(({ units, mentions }: FileIndex, ts: typeof TS) => {
  const names = new Set(units.filter(ts.isMethodDeclaration).map(({ name }) => memberName(ts, name)));
  return mentions.some(({ text, use }) => text === 'Set' && use === 'constructed') ? names.add('add') : names;
});

/** What a callee is, as far as declarations alone tell. */
export function declaredCallee(m: Machine, expression: TS.Expression): DeclaredCallee | undefined {
  const { ts } = m;
  const node = bareCallee(ts, expression);
  if (isAccess(ts, node) && node.expression.kind === ts.SyntaxKind.ThisKeyword) {
    const { parent } = thisContainerOf(ts, node);
    const members = parent && ts.isClassLike(parent) ? classIndexOf(parent, ts).members : undefined;
    const method = members?.get(accessedName(ts, node))?.find((member) => hasBody(ts, member));
    return method && ts.isMethodDeclaration(method) ? { kind: 'function', node: method } : undefined;
  }
  if (!isDeclarative(ts, node)) return undefined;
  const key = indexOf(ts, node.getSourceFile()).bindings.get(node)?.name ?? node;
  const callee = m.session.workOut(key, node, (own) => evaluate(own, node));
  if (callee.kind === 'native') return { kind: 'library' };
  if (callee.kind === 'builtin') return callee;
  const fn = callee.kind === 'class' ? findMember(m, callee, 'constructor') : callee;
  return fn?.kind === 'closure' ? { kind: 'function', node: fn.node } : undefined;
}

/** Whether a method call has the name of a tensor's, and nothing says that it is the user's own or a set's. */
export function mayBeOp({ ts, project }: Machine, call: Invocation, name: string): boolean {
  if (!project.vocabulary.methods.has(name)) return false;
  const index = indexOf(ts, call.getSourceFile());
  const callee = unwrap(ts, call.expression) as Access;
  const initializer = initializerOf(ts, callee.expression);
  return !(initializer && ts.isNewExpression(initializer)) && !methodNamesOf(index, ts).has(name);
}

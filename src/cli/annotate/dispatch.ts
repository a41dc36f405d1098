// Which function a member's name may stand for. Types are structural, so a reference search alone misses callers.
import type TS from 'typescript';
import { ts } from './morph.js';

/** A function, and the declaration or assignment that names it. */
export interface Callee {
  readonly fn: TS.FunctionLikeDeclaration;
  readonly holder: TS.Node;
  readonly name: string;
}

const isInLibrary = (node: TS.Node): boolean => node.getSourceFile().isDeclarationFile;
const isUntyped = (type: TS.Type): boolean => (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
const partsOf = (type: TS.Type): readonly TS.Type[] => (type.isUnion() ? type.types : [type]);

/** Everything that a class extends or implements, at any depth. */
function supertypesOf(checker: TS.TypeChecker, owner: TS.Node, found = new Set<TS.Type>()): Set<TS.Type> {
  const clauses = ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner) ? (owner.heritageClauses ?? []) : [];
  for (const type of clauses.flatMap((clause) => clause.types.map((node) => checker.getTypeAtLocation(node)))) {
    if (found.has(type)) continue;
    found.add(type);
    for (const declaration of type.getSymbol()?.declarations ?? []) supertypesOf(checker, declaration, found);
  }
  return found;
}

/** The types whose member of the same name the callee stands in for. */
function rolesOf(checker: TS.TypeChecker, { holder }: Callee): TS.Type[] {
  const owner = holder.parent;
  if (!ts.isObjectLiteralExpression(owner)) return [...supertypesOf(checker, owner)];
  const expected = checker.getContextualType(owner);
  return expected && !isUntyped(expected) ? [...partsOf(expected)] : [];
}

function declarationsOf(type: TS.Type, name: string): readonly TS.Declaration[] {
  return type.getProperty(name)?.declarations ?? [];
}

/** Whether it overrides a library's member, as a layer's `call` does, or its class has a base that cannot be seen. */
export function libraryMayCall(checker: TS.TypeChecker, callee: Callee): boolean {
  return rolesOf(checker, callee).some(
    (type) => isUntyped(type) || declarationsOf(type, callee.name).some(isInLibrary),
  );
}

/** `new A()`, an object literal, `require(...)` or `await import(...)`. */
function isOrigin(node: TS.Node): boolean {
  if (ts.isAwaitExpression(node) || ts.isParenthesizedExpression(node)) return isOrigin(node.expression);
  if (ts.isCallExpression(node)) return /^(require|import)$/.test(node.expression.getText());
  return ts.isNewExpression(node) || ts.isObjectLiteralExpression(node);
}

/** Whether an expression plainly gives the very instance, object or module that its type describes, and no look-alike. */
function isExact(checker: TS.TypeChecker, receiver: TS.Node): boolean {
  if (isOrigin(receiver) || receiver.kind === ts.SyntaxKind.SuperKeyword) return true;
  const named = checker.getSymbolAtLocation(receiver);
  const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  const declaration = symbol?.valueDeclaration;
  if (!declaration) return false;
  if (ts.isSourceFile(declaration) || symbol.name === 'export=') return true;
  if (!ts.isVariableDeclaration(declaration) && !ts.isPropertyDeclaration(declaration)) return false;
  const isFixed =
    ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const ||
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Readonly;
  const { initializer, type } = declaration;
  return Boolean(isFixed && !type && initializer && isOrigin(initializer));
}

/** Whether reading the callee's name from `receiver` may give the callee. */
export function mayDispatchTo(checker: TS.TypeChecker, receiver: TS.Node, callee: Callee): boolean {
  const { fn, holder, name } = callee;
  const owner = holder.parent;
  const hasOwner = ts.isClassLike(owner) || ts.isObjectLiteralExpression(owner);
  const overridden = rolesOf(checker, callee).flatMap((type) => declarationsOf(type, name));

  return partsOf(checker.getTypeAtLocation(receiver).getNonNullableType()).some((part) => {
    const member = checker.getApparentType(part).getProperty(name);
    if (!member) return true;
    const type = checker.getTypeOfSymbol(member);
    const declarations = member.declarations ?? [];
    if (isUntyped(type) || declarations.includes(holder as TS.Declaration)) return true;
    if (type.getSymbol()?.declarations?.includes(fn)) return true;
    if (declarations.some((declaration) => ts.isTypeElement(declaration) && !isInLibrary(declaration))) return true;
    if (!hasOwner || isExact(checker, receiver)) return false;
    if (declarations.some((declaration) => overridden.includes(declaration))) return true;
    // `[new A(), new B()]` has the type `A[]` if the two classes look alike.
    return checker.isTypeAssignableTo(instanceTypeOf(checker, owner), part);
  });
}

function instanceTypeOf(checker: TS.TypeChecker, owner: TS.Node): TS.Type {
  const type = checker.getTypeAtLocation(owner);
  return type.getConstructSignatures()[0]?.getReturnType() ?? type;
}

import type TS from 'typescript';

function declaredName(ts: typeof TS, node: TS.Node): TS.Node | undefined {
  const declares =
    ts.isVariableDeclaration(node) ||
    ts.isParameter(node) ||
    ts.isBindingElement(node) ||
    ts.isFunctionDeclaration(node) ||
    ts.isFunctionExpression(node) ||
    ts.isClassLike(node) ||
    ts.isEnumDeclaration(node) ||
    ts.isModuleDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isImportClause(node) ||
    ts.isImportSpecifier(node) ||
    ts.isNamespaceImport(node) ||
    ts.isImportEqualsDeclaration(node);
  return declares ? node.name : undefined;
}

/** Every declaration of `name` in a file, whatever its scope. */
export function declarationsOf(ts: typeof TS, file: TS.SourceFile, name: string): TS.Node[] {
  const found: TS.Node[] = [];
  const visit = (node: TS.Node): void => {
    const declared = declaredName(ts, node);
    if (declared && ts.isIdentifier(declared) && declared.text === name) found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(file);
  return found;
}

/** Whether a name that is imported at the top of the file may mean something else inside `fn`. */
export function mayBeShadowed(ts: typeof TS, fn: TS.Node, name: string): boolean {
  const file = fn.getSourceFile();
  return declarationsOf(ts, file, name).some((declaration) => {
    const start = ts.isFunctionExpression(declaration) ? declaration : declaration.parent;
    const isScope = (node: TS.Node): boolean =>
      ts.isFunctionLike(node) ||
      ts.isModuleBlock(node) ||
      (node.parent === file && !ts.isVariableStatement(node) && !ts.isImportDeclaration(node));
    const scope = ts.findAncestor(start, isScope);
    return scope !== undefined && scope.pos <= fn.pos && fn.end <= scope.end;
  });
}

/** The first of `candidates` that the file does not declare; failing that, the last one with a number. */
export function freeName(ts: typeof TS, file: TS.SourceFile, candidates: readonly string[]): string {
  for (let index = 0; ; index++) {
    const name = candidates[index] ?? `${candidates.at(-1)}${index}`;
    if (declarationsOf(ts, file, name).length === 0) return name;
  }
}

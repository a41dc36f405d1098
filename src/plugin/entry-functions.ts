import type TS from 'typescript';
import { functionsIn, outermost } from '../analysis/index.js';

export const DEFAULT_ENTRY_FUNCTIONS = ['forward', 'call', '_call', 'predict'];

/** What holds a function: its own declaration, or the variable, field, property or assignment that it is the value of. */
export function holderOf(ts: typeof TS, fn: TS.FunctionLikeDeclaration): TS.Node {
  return ts.isArrowFunction(fn) || ts.isFunctionExpression(fn) ? outermost(ts, fn).parent : fn;
}

function isAssignment(ts: typeof TS, node: TS.Node): node is TS.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

export function functionName(ts: typeof TS, fn: TS.FunctionLikeDeclaration): string | undefined {
  const holder = holderOf(ts, fn);
  const target: TS.Node | undefined = isAssignment(ts, holder)
    ? holder.left
    : ((holder as TS.NamedDeclaration).name ?? fn.name);
  const name = target && ts.isPropertyAccessExpression(target) ? target.name : target;
  return name && (ts.isMemberName(name) || ts.isStringLiteral(name)) ? name.text.replace(/^#/, '') : undefined;
}

/** The expressions that a file's export statements and `module.exports` assignments hand out. */
function exportedExpressions(ts: typeof TS, file: TS.SourceFile): TS.Node[] {
  const spread = (value: TS.Expression): TS.Node[] =>
    ts.isObjectLiteralExpression(value)
      ? value.properties.map((property) =>
          ts.isPropertyAssignment(property)
            ? property.initializer
            : ts.isShorthandPropertyAssignment(property)
              ? property.name
              : property,
        )
      : [value];
  return file.statements.flatMap((statement) => {
    if (ts.isExportAssignment(statement)) return spread(statement.expression);
    if (ts.isExportDeclaration(statement)) {
      const clause = statement.moduleSpecifier ? undefined : statement.exportClause;
      return clause && ts.isNamedExports(clause)
        ? clause.elements.map(({ name, propertyName }) => propertyName ?? name)
        : [];
    }
    const assignment = ts.isExpressionStatement(statement) ? statement.expression : statement;
    const exports = isAssignment(ts, assignment) && /^(module\.)?exports\b/.test(assignment.left.getText());
    return exports ? spread(assignment.right) : [];
  });
}

function isExported(ts: typeof TS, fn: TS.FunctionLikeDeclaration, exported: readonly TS.Node[]): boolean {
  if (exported.includes(fn)) return true;
  const holder = holderOf(ts, fn);
  if (!ts.isFunctionDeclaration(holder) && !ts.isVariableDeclaration(holder)) return false;
  if (ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Export) return true;
  const statement = ts.isVariableDeclaration(holder) ? holder.parent.parent : holder;
  const name = holder.name?.getText();
  return ts.isSourceFile(statement.parent) && exported.some((node) => ts.isIdentifier(node) && node.text === name);
}

/** The functions with parameters that have one of the given names or, if asked for, that the file exports. */
export function entryFunctions(
  ts: typeof TS,
  file: TS.SourceFile,
  options: { readonly functions: readonly string[]; readonly exported: boolean },
  candidates: readonly TS.FunctionLikeDeclaration[] = functionsIn(ts, file),
): TS.FunctionLikeDeclaration[] {
  const exported = options.exported ? exportedExpressions(ts, file) : undefined;
  return candidates.filter((fn) => {
    const name = functionName(ts, fn);
    const isNamed = name !== undefined && options.functions.includes(name);
    return fn.parameters.length > 0 && (isNamed || (exported !== undefined && isExported(ts, fn, exported)));
  });
}

import type TS from 'typescript';
import { type Edit, insertion } from './edit.js';
import { insertStatements, isDirective, lastOfLeading, pastTrailingComments, terminated } from './statements.js';
import { indentAt, quoted, type Style } from './style.js';

/** An `import`, or a top-level variable that holds a `require`. */
export interface Import {
  readonly statement: TS.Statement;
  readonly specifier: string;
  readonly typeOnly: boolean;
  /** The name of the whole module. */
  readonly namespace?: string;
  readonly members?: TS.NamedImports | TS.ObjectBindingPattern;
}

function importsIn(ts: typeof TS, statement: TS.Statement): Import[] {
  if (ts.isImportDeclaration(statement)) {
    const clause = statement.importClause;
    const bindings = clause?.namedBindings;
    const names =
      bindings && ts.isNamespaceImport(bindings) ? { namespace: bindings.name.text } : { members: bindings };
    const specifier = (statement.moduleSpecifier as TS.StringLiteral).text;
    return [
      { statement, specifier, typeOnly: clause !== undefined && ts.isTypeOnlyImportDeclaration(clause), ...names },
    ];
  }
  if (!ts.isVariableStatement(statement)) return [];
  return statement.declarationList.declarations.flatMap(({ name, initializer }) => {
    if (!initializer || !ts.isCallExpression(initializer) || initializer.expression.getText() !== 'require') return [];
    const [specifier] = initializer.arguments;
    if (!specifier || !ts.isStringLiteralLike(specifier) || ts.isArrayBindingPattern(name)) return [];
    const names = ts.isIdentifier(name) ? { namespace: name.text } : { members: name };
    return [{ statement, specifier: specifier.text, typeOnly: false, ...names }];
  });
}

export function importsOf(ts: typeof TS, file: TS.SourceFile): Import[] {
  return file.statements.flatMap((statement) => importsIn(ts, statement));
}

/** How a file gets other modules. A `script` shows no sign of either way, so adding one may break it. */
export function moduleSystemOf(ts: typeof TS, file: TS.SourceFile): 'esm' | 'commonjs' | 'script' {
  if (file.fileName.endsWith('.cjs')) return 'commonjs';
  const isModuleSyntax = (statement: TS.Statement): boolean =>
    /^(import\b(?!\s*\()|export\b)/.test(statement.getText());
  if (/\.m[jt]s$/.test(file.fileName) || file.statements.some(isModuleSyntax)) return 'esm';
  const isCommonJs = (node: TS.Node): boolean =>
    (ts.isCallExpression(node) && node.expression.getText() === 'require') ||
    (ts.isPropertyAccessExpression(node) && /^(module|exports)$/.test(node.expression.getText())) ||
    ts.forEachChild(node, isCommonJs) === true;
  return file.fileName.endsWith('.cts') || isCommonJs(file) ? 'commonjs' : 'script';
}

function memberText(name: string, local: string, esm: boolean): string {
  return name === local ? name : `${name}${esm ? ' as' : ':'} ${local}`;
}

/** Adds a name to the braces of an import or a `require`. */
export function addMember(
  ts: typeof TS,
  members: NonNullable<Import['members']>,
  name: string,
  local: string,
  style: Style,
): Edit {
  const file = members.getSourceFile();
  const text = memberText(name, local, ts.isNamedImports(members));
  const first = members.elements[0];
  if (!first) return insertion(members.elements.pos, ` ${text} `);
  const isOnOwnLine = file.text.slice(members.elements.pos, first.getStart()).includes('\n');
  // Going first leaves every comment, and a rest element, where it is.
  if (!isOnOwnLine) return insertion(first.getStart(), `${text}, `);
  const lineEnd = pastTrailingComments(ts, file, members.elements.pos);
  return insertion(lineEnd, `${style.newline}${indentAt(file, first.getStart())}${text},`);
}

/** Adds an import after the directives and imports that open the file. */
export function addImport(
  ts: typeof TS,
  file: TS.SourceFile,
  { name, local, specifier }: { readonly name: string; readonly local: string; readonly specifier: string },
  style: Style,
): Edit {
  const esm = moduleSystemOf(ts, file) !== 'commonjs';
  const [member, source] = [memberText(name, local, esm), quoted(specifier, style)];
  const text = esm ? `import { ${member} } from ${source}` : `const { ${member} } = require(${source})`;
  const last = lastOfLeading(
    file.statements,
    (statement) => isDirective(ts, statement) || importsIn(ts, statement).length > 0,
  );
  const next = file.statements[last ? file.statements.indexOf(last) + 1 : 0];
  if (last) return insertStatements(ts, file, { offset: last.end, next, indent: '' }, [text], style);
  return insertion(headerEnd(ts, file), terminated(text, next, style) + style.newline);
}

/** Where the first statement starts, with the comments that belong to it and not to the file. */
function headerEnd(ts: typeof TS, file: TS.SourceFile): number {
  let start = file.statements[0]?.getStart() ?? file.end;
  for (const { pos, end } of (ts.getLeadingCommentRanges(file.text, 0) ?? []).toReversed()) {
    const isForFile = /^\/\/\/|@ts-(no)?check|@jsx|eslint-disable\s|eslint-env/.test(file.text.slice(pos, end));
    if (isForFile || /\n\s*\n/.test(file.text.slice(end, start))) break;
    start = pos;
  }
  return start;
}

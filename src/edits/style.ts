import type TS from 'typescript';

/** How a file is written, so that new code looks like the rest. */
export interface Style {
  readonly quote: "'" | '"';
  readonly semicolon: ';' | '';
  readonly newline: string;
  /** One level of indentation. */
  readonly indent: string;
}

function findFirst(ts: typeof TS, node: TS.Node, test: (node: TS.Node) => boolean): TS.Node | undefined {
  return test(node) ? node : ts.forEachChild(node, (child) => findFirst(ts, child, test));
}

export function styleOf(ts: typeof TS, file: TS.SourceFile): Style {
  const string = findFirst(ts, file, (node) => ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent));
  const statement = findFirst(
    ts,
    file,
    (node) =>
      ts.isImportDeclaration(node) ||
      ts.isVariableStatement(node) ||
      ts.isExpressionStatement(node) ||
      ts.isReturnStatement(node),
  );
  return {
    quote: string?.getText().startsWith('"') ? '"' : "'",
    semicolon: statement && !statement.getText().endsWith(';') ? '' : ';',
    newline: /\r?\n/.exec(file.text)?.[0] ?? '\n',
    // A line that starts with `*` continues a comment.
    indent: /^([ \t]+)[^\s*]/m.exec(file.text)?.[1] ?? '  ',
  };
}

/** A string literal. */
export function quoted(text: string, { quote }: Style): string {
  const json = JSON.stringify(text);
  return quote === '"'
    ? json
    : `'${json.slice(1, -1).replace(/\\.|'/g, (match) => (match === '\\"' ? '"' : match === "'" ? "\\'" : match))}'`;
}

/** The whitespace that starts the line of an offset. */
export function indentAt(file: TS.SourceFile, offset: number): string {
  const lineStart = offset - file.getLineAndCharacterOfPosition(offset).character;
  return /^[ \t]*/.exec(file.text.slice(lineStart, offset))![0];
}

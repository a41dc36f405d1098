import type TS from 'typescript';
import { type Edit, insertion } from './edit.js';
import { freeName } from './names.js';
import { insertStatements } from './statements.js';
import { indentAt, styleOf } from './style.js';

/** What ends a statement that is put before this one. */
function separatorBefore(ts: typeof TS, statement: TS.Statement): string {
  const [file, start] = [statement.getSourceFile(), statement.getStart()];
  const { semicolon, newline } = styleOf(ts, file);
  const indent = indentAt(file, start);
  const startsLine =
    'statements' in statement.parent && file.getLineAndCharacterOfPosition(start).character === indent.length;
  return startsLine ? semicolon + newline + indent : '; ';
}

/** Gives an expression a name, in a statement before its own. */
export function declare(ts: typeof TS, node: TS.Expression, name: string, before: string, after: string): Edit[] {
  const statement = ts.findAncestor(node, ts.isStatement)!;
  const declaration = `const ${name} = ${before}${node.getText()}${after}${separatorBefore(ts, statement)}`;
  const replaced = ts.isParenthesizedExpression(node.parent) ? node.parent : node;
  return [insertion(statement.getStart(), declaration), { start: replaced.getStart(), end: replaced.end, text: name }];
}

/** Runs `statements` once `node` is done: after it, or if it is a jump, before it leaves. */
export function cleanUp(ts: typeof TS, node: TS.Statement, statements: readonly string[], isNeeded: boolean): Edit[] {
  const file = node.getSourceFile();
  const style = styleOf(ts, file);
  const start = node.getStart();
  const indent = indentAt(file, start);
  const siblings = (node.parent as Partial<TS.Block>).statements;
  if (!ts.isReturnStatement(node) && !ts.isBreakOrContinueStatement(node)) {
    const next = siblings![siblings!.indexOf(node) + 1];
    return [insertStatements(ts, file, { offset: node.end, next, indent }, statements, style)];
  }
  const separator = separatorBefore(ts, node);
  const [open, close] = siblings ? ['', ''] : ['{ ', ' }'];
  const lines = statements.map((statement) => statement + separator).join('');
  const result = isNeeded && ts.isReturnStatement(node) ? node.expression : undefined;
  if (!result) return [insertion(start, open + lines), insertion(node.end, close)].filter(({ text }) => text !== '');
  const name = freeName(
    ts,
    file,
    ['result', 'value', 'outcome'].filter((word) => word === 'outcome' || !file.text.includes(word)),
  );
  const isSequence = ts.isBinaryExpression(result) && result.operatorToken.kind === ts.SyntaxKind.CommaToken;
  const [before, after] = isSequence ? ['(', ')'] : ['', ''];
  return [
    { start, end: start + 'return'.length, text: `${open}const ${name} =${before && ` ${before}`}` },
    {
      start: result.end,
      end: node.end,
      text: `${after}${separator}${lines}return ${name}${file.text.slice(result.end, node.end)}${close}`,
    },
  ];
}

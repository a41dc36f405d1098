import type TS from 'typescript';
import { type Edit, insertion } from './edit.js';
import { freeName } from './names.js';
import { insertStatements } from './statements.js';
import { indentAt, styleOf } from './style.js';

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
  const startsLine = siblings !== undefined && file.getLineAndCharacterOfPosition(start).character === indent.length;
  const separator = startsLine ? style.semicolon + style.newline + indent : '; ';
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

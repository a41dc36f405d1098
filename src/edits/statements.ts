import type TS from 'typescript';
import { type Edit, insertion } from './edit.js';
import { indentAt, type Style } from './style.js';

/** `'use strict'` and the like, which work only while they come first. */
export function isDirective(ts: typeof TS, statement: TS.Statement): boolean {
  return ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression);
}

/** The last of the statements at the start of a list that all pass `test`. */
export function lastOfLeading(
  statements: readonly TS.Statement[],
  test: (statement: TS.Statement) => boolean,
): TS.Statement | undefined {
  const end = statements.findIndex((statement) => !test(statement));
  return end < 0 ? statements.at(-1) : statements[end - 1];
}

/** Ends a statement as the file does, unless the `next` one would then continue it. */
export function terminated(statement: string, next: TS.Node | undefined, style: Style): string {
  return statement + (next && /^[([`+\-/<]/.test(next.getText()) ? ';' : style.semicolon);
}

export function pastTrailingComments(ts: typeof TS, file: TS.SourceFile, offset: number): number {
  return ts.getTrailingCommentRanges(file.text, offset)?.at(-1)?.end ?? offset;
}

/** Inserts statements at `offset`, past any comment on that line but before the comments of the `next` statement. */
export function insertStatements(
  ts: typeof TS,
  file: TS.SourceFile,
  place: { readonly offset: number; readonly next: TS.Node | undefined; readonly indent: string },
  statements: readonly string[],
  style: Style,
): Edit {
  const { offset, next, indent } = place;
  const end = pastTrailingComments(ts, file, offset);
  const endsLine = /^[ \t]*(\r|\n|$)/.test(file.text.slice(end));
  // A last statement before a `}` on its line needs no semicolon, and may have none.
  const lead = /[;{]/.test(file.text[offset - 1] ?? ';') ? '' : ';';
  if (!endsLine) return insertion(offset, lead + statements.map((statement) => ` ${statement};`).join(''));
  const lines = statements.map((text, index) =>
    terminated(text, index === statements.length - 1 ? next : undefined, style),
  );
  return insertion(end, lines.map((line) => style.newline + indent + line).join(''));
}

/** Makes `statements` the first that a function runs. An arrow's expression becomes a block. */
export function prependToBody(
  ts: typeof TS,
  fn: TS.FunctionLikeDeclaration,
  statements: readonly string[],
  style: Style,
): Edit[] {
  const file = fn.getSourceFile();
  const body = fn.body!;
  const outer = indentAt(file, fn.getStart());
  if (ts.isBlock(body)) {
    const directive = lastOfLeading(body.statements, (statement) => isDirective(ts, statement));
    const next = body.statements[directive ? body.statements.indexOf(directive) + 1 : 0];
    const indent = next ? indentAt(file, next.getStart()) : outer + style.indent;
    return [
      insertStatements(ts, file, { offset: directive?.end ?? body.statements.pos, next, indent }, statements, style),
    ];
  }
  const lineStart = style.newline + outer + style.indent;
  const comments = file.text.slice(body.pos, body.getStart()).trim();
  const lines = [
    ...statements.map((statement) => statement + style.semicolon),
    ...(comments ? [comments] : []),
    'return ',
  ];
  return [
    { start: body.pos, end: body.getStart(), text: ` {${lines.map((line) => lineStart + line).join('')}` },
    insertion(body.end, `${style.semicolon}${style.newline}${outer}}`),
  ];
}

import type { Linter } from 'eslint';
import ts from 'typescript';

export interface Scene {
  readonly name: string;
  readonly source: string;
  readonly hints: readonly ts.server.protocol.InlayHintItem[];
  readonly messages: readonly Linter.LintMessage[];
}

const COLUMNS = 88;
const GUTTER = 5;
const CELL = { width: 8.4, height: 23 };
const HEADER_ROWS = 2;
const COLORS = {
  background: '#1b1f27',
  panel: '#2a303c',
  text: '#dde3ec',
  faint: '#8791a1',
  keyword: '#d0a2f7',
  string: '#a5d6a0',
  number: '#f2b880',
  hint: '#8ed4ff',
  hintBackground: '#203a4f',
  error: '#ff8585',
};

const x = (column: number): string => ((GUTTER + column) * CELL.width).toFixed(1);
const y = (row: number): string => ((HEADER_ROWS + row) * CELL.height).toFixed(1);
const width = (columns: number): string => (columns * CELL.width).toFixed(1);
const escape = (content: string): string => content.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** `textLength` keeps the grid whichever font the reader has. */
function text(content: string, column: number, row: number, fill: string): string {
  const place = `x="${x(column)}" y="${y(row + 0.7)}" textLength="${width(content.length)}"`;
  return `<text ${place} fill="${fill}">${escape(content)}</text>`;
}

function box(column: number, row: number, columns: number, rows: number, fill: string): string {
  const size = `width="${width(columns)}" height="${(rows * CELL.height).toFixed(1)}"`;
  return `<rect x="${x(column)}" y="${y(row)}" ${size} rx="4" fill="${fill}"/>`;
}

function squiggle(column: number, row: number, columns: number): string {
  const waves = ' l2.1 2 l2.1 -2'.repeat(2 * columns);
  return `<path d="M${x(column)} ${y(row + 0.85)}${waves}" fill="none" stroke="${COLORS.error}"/>`;
}

function colorOf(token: ts.SyntaxKind): string {
  if (token >= ts.SyntaxKind.FirstKeyword && token <= ts.SyntaxKind.LastKeyword) return COLORS.keyword;
  if (token === ts.SyntaxKind.StringLiteral) return COLORS.string;
  return token === ts.SyntaxKind.NumericLiteral ? COLORS.number : COLORS.text;
}

function wrap(sentence: string, columns: number): string[] {
  return sentence.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)`, 'g')) ?? [];
}

/** One line of code with its hints, and its messages below it. */
function drawLine(scene: Scene, code: string, line: number, row: number): { parts: string[]; rows: number } {
  const hints = scene.hints.filter(({ position }) => position.line === line);
  const columnOf = (offset: number): number =>
    hints.reduce(
      (column, hint) => (hint.position.offset <= offset + 1 ? column + hint.text.length + 1.5 : column),
      offset,
    );
  const parts = [text(String(line), -1.5 - String(line).length, row, COLORS.faint)];

  const scanner = ts.createScanner(ts.ScriptTarget.Latest, true, undefined, code);
  while (scanner.scan() !== ts.SyntaxKind.EndOfFileToken) {
    parts.push(text(scanner.getTokenText(), columnOf(scanner.getTokenStart()), row, colorOf(scanner.getToken())));
  }
  for (const hint of hints) {
    const column = columnOf(hint.position.offset - 2) + 2;
    parts.push(box(column - 0.5, row + 0.08, hint.text.length + 1, 0.84, COLORS.hintBackground));
    parts.push(text(hint.text, column, row, COLORS.hint));
  }

  let rows = 1;
  for (const { message, ruleId, column, endColumn } of scene.messages.filter((each) => each.line === line)) {
    const lines = wrap(message, COLUMNS - 6);
    const top = row + rows + 0.5;
    parts.push(
      squiggle(columnOf(column - 1), row, endColumn! - column),
      box(2, top - 0.25, COLUMNS - 3, lines.length + 1.5, COLORS.panel),
      ...lines.map((content, index) => text(content, 3.5, top + index, COLORS.error)),
      text(ruleId!, 3.5, top + lines.length, COLORS.faint),
    );
    rows += lines.length + 2;
  }
  return { parts, rows };
}

export function drawEditor(scene: Scene): string {
  const parts = [text(scene.name, 0, 0.3 - HEADER_ROWS, COLORS.faint)];
  let row = 0;
  for (const [index, code] of scene.source.split('\n').entries()) {
    const drawn = drawLine(scene, code, index + 1, row);
    parts.push(drawn.parts.join(''));
    row += drawn.rows;
  }
  const [right, bottom] = [x(COLUMNS + 1), y(row + 0.6)];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${right}" height="${bottom}" viewBox="0 0 ${right} ${bottom}" role="img"`,
    '  font-family="ui-monospace, Menlo, Consolas, \'DejaVu Sans Mono\', monospace" font-size="14">',
    `<title>${escape(scene.name)} in an editor, with a shape after each tensor variable and an error below the faulty call</title>`,
    `<rect width="100%" height="100%" rx="8" fill="${COLORS.background}"/>`,
    `<path d="M0 ${y(-0.45)}H${right}" stroke="${COLORS.panel}"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}

import type TS from 'typescript';
import type { Span } from '../analysis/index.js';
import type { Language } from './markup/markup.js';
import { ts } from './typescript.js';

export interface SyntaxFault {
  /** Both count from 1. */
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

/** Octal literals and escapes, and leading zeros: TypeScript refuses them, but JavaScript outside strict mode does not. */
const SLOPPY = new Set([1121, 1487, 1488, 1489]);
/** Outside modules, these start a line comment. */
const HTML_COMMENT = /^[ \t]*(<!--|-->).*/gm;
/** TypeScript's binder and checker recurse, and overflow the stack not far beyond this. */
const MAX_DEPTH = 800;

function scriptKindOf(language: Language | undefined): TS.ScriptKind | undefined {
  const { JS, TS, TSX } = ts.ScriptKind;
  return language && { jsx: JS, ts: TS, tsx: TSX }[language];
}

function isTooDeep(node: TS.Node, depth: number): boolean {
  // Long sums are walked without recursion.
  const step = (child: TS.Node): number => (ts.isBinaryExpression(node) && ts.isBinaryExpression(child) ? 0.25 : 1);
  return depth > MAX_DEPTH || ts.forEachChild(node, (child) => isTooDeep(child, depth + step(child))) === true;
}

/** The public way to these needs a program, and adds complaints about types in JavaScript files. */
function parseErrorsOf(file: TS.SourceFile): TS.DiagnosticWithLocation[] {
  return (file as unknown as { parseDiagnostics: TS.DiagnosticWithLocation[] }).parseDiagnostics;
}

const isJavaScript = ({ flags }: TS.SourceFile): boolean => (flags & ts.NodeFlags.JavaScriptFile) !== 0;

function firstError(file: TS.SourceFile): TS.DiagnosticWithLocation | undefined {
  return parseErrorsOf(file).find(({ code }) => !(isJavaScript(file) && SLOPPY.has(code)));
}

export const blank = (text: string): string => text.replace(/.+/g, (line) => ' '.repeat(line.length));

function parseOrOverflow(text: string, create: (text: string) => TS.SourceFile): TS.SourceFile | undefined {
  try {
    let file = create(text);
    // In code that parses, such a line is inside a template literal.
    if (isJavaScript(file) && firstError(file) && text.match(HTML_COMMENT)) {
      const withoutComments = create(text.replace(HTML_COMMENT, blank));
      if (!firstError(withoutComments)) file = withoutComments;
    }
    return isTooDeep(file, 0) ? undefined : file;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Undefined if it is nested too deeply. Without `language`, the name decides. */
export function parse(
  fileName: string,
  text: string,
  options: TS.ScriptTarget | TS.CreateSourceFileOptions,
  language?: Language,
): TS.SourceFile | undefined {
  const file = parseOrOverflow(text, (code) =>
    ts.createSourceFile(fileName, code, options, true, scriptKindOf(language)),
  );
  // `faultIn` decides what is an error, and the conversion to ESTree must not refuse more.
  if (file) parseErrorsOf(file).length = 0;
  return file;
}

/** The first syntax error in some code, if any. */
export function faultIn(fileName: string, text: string, language?: Language): SyntaxFault | 'too deep' | undefined {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const file = parseOrOverflow(text, (code) =>
    ts.createSourceFile(fileName, code, options, false, scriptKindOf(language)),
  );
  if (!file) return 'too deep';
  const error = firstError(file);
  if (!error) return undefined;
  const { line, character } = file.getLineAndCharacterOfPosition(error.start);
  const message = ts.flattenDiagnosticMessageText(error.messageText, ' ');
  return { line: line + 1, column: character + 1, message };
}

/** A page's text with all but some blocks turned into spaces, so that offsets, lines and columns stay the page's. */
export function keepOnly(text: string, blocks: readonly Span[]): string {
  let kept = '';
  for (const { start, end } of blocks) {
    const code = text.slice(start, end);
    const gap = blank(text.slice(kept.length, start));
    const mayContinue = kept !== '' && /^\s*[([`+-]/.test(code);
    kept += (mayContinue ? `${gap.slice(0, -1)};` : gap) + code;
  }
  return kept + blank(text.slice(kept.length));
}

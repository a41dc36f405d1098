import type TS from 'typescript';
import { memoised } from '../memo.js';
import { calleeName, nodeAt, unwrap } from './nodes.js';

interface Imports {
  readonly specifiers: readonly TS.StringLiteralLike[];
  /** The text of each, and of those that comments and types import from. */
  readonly names: readonly string[];
}

const INLINE_IMPORT = /(?:require\s*\(|import\s*\(|@import\b[^'"]{0,500})[^'"`)]{0,200}['"`]([^'"`\n]*)/g;

export const importsOf = memoised((file: TS.SourceFile, ts: typeof TS): Imports => {
  const specifiers: TS.StringLiteralLike[] = [];
  const names = file.typeReferenceDirectives.map(({ fileName }) => fileName);
  for (const node of file.statements) {
    if (!ts.isImportDeclaration(node) && !ts.isExportDeclaration(node)) continue;
    if (node.moduleSpecifier && ts.isStringLiteralLike(node.moduleSpecifier)) specifiers.push(node.moduleSpecifier);
  }
  for (const { 0: call, 1: name, index } of file.text.matchAll(INLINE_IMPORT)) {
    const node = nodeAt(ts, file, index + call.length);
    if (ts.isStringLiteralLike(node) && node.text === name) specifiers.push(node);
    else names.push(name!);
  }
  return { specifiers, names: [...names, ...specifiers.map(({ text }) => text)] };
});

/** The helpers that compilers put around a `require`. */
export const MODULE_INTEROP = /^_+(importStar|importDefault|interopRequire\w*|toESM)$/;

/** The `import` or `require` that an expression passes on: `(await import('x')).y`, `__toESM(require('x'))`. */
export function specifierIn(ts: typeof TS, expression: TS.Expression): TS.Expression | undefined {
  const node = unwrap(ts, expression);
  if (ts.isAwaitExpression(node) || ts.isPropertyAccessExpression(node)) return specifierIn(ts, node.expression);
  const argument = ts.isCallExpression(node) ? node.arguments[0] : undefined;
  if (!argument) return undefined;
  const { expression: callee } = node as TS.CallExpression;
  const name = calleeName(ts, callee);
  if (name === 'require' || callee.kind === ts.SyntaxKind.ImportKeyword) return argument;
  return MODULE_INTEROP.test(name ?? '') ? specifierIn(ts, argument) : undefined;
}

import type TS from 'typescript';
import type { Part, Rewrite } from '../analysis/index.js';
import { type Edit, insertion } from './edit.js';
import { awaitNeedsParentheses, canTakeMember, semicolonBefore } from './parentheses.js';
import { indentAt, styleOf } from './style.js';
import { cleanUp, declare } from './clean-up.js';

function surround(ts: typeof TS, node: TS.Node, before: string, after: string): Edit[] {
  const opening = insertion(node.getStart(), semicolonBefore(ts, node, before) + before);
  // `{ x }` has to become `{ x: x.relu() }`.
  const key = ts.isShorthandPropertyAssignment(node.parent) ? [insertion(node.getStart(), `${node.getText()}: `)] : [];
  return [...key, opening, insertion(node.end, after)].filter(({ text }) => text !== '');
}

/** The comments inside `node` but outside all of `kept`, each with the line break that it needs. */
function strayComments(ts: typeof TS, node: TS.Node, kept: readonly TS.Node[]): string[] {
  const file = node.getSourceFile();
  const lineBreak = styleOf(ts, file).newline + indentAt(file, node.getStart());
  const inGap = (child: TS.Node): string[] => {
    const { pos } = child;
    const ranges = [
      ...(ts.getTrailingCommentRanges(file.text, pos) ?? []),
      ...(ts.getLeadingCommentRanges(file.text, pos) ?? []),
    ];
    return ranges.map(
      ({ pos, end, kind }) =>
        file.text.slice(pos, end) + (kind === ts.SyntaxKind.SingleLineCommentTrivia ? lineBreak : ''),
    );
  };
  const visit = (child: TS.Node): string[] => {
    if (ts.isJSDoc(child) || child.pos === child.end) return [];
    const children = kept.includes(child) ? [] : child.getChildren();
    if (children.length > 0) return children.flatMap(visit);
    return child.pos > node.pos ? inGap(child) : [];
  };
  return visit(node);
}

function rebuild(ts: typeof TS, node: TS.Node, parts: readonly Part[], requote: (text: string) => string): Edit {
  const kept = parts.flatMap((part) => (typeof part === 'string' ? [] : Object.values<TS.Node>(part)));
  const pieces = parts.map((part) => {
    if (typeof part === 'string') return requote(part);
    if ('receiver' in part)
      return canTakeMember(ts, part.receiver) ? part.receiver.getText() : `(${part.receiver.getText()})`;
    return part.argument.getText();
  });
  const comments = strayComments(ts, node, kept).map((comment) => ` ${comment}`);
  const text = pieces.join('').replace(/\)?$/, (closing) => comments.join('') + closing);
  // `return-x` has no space to keep the keyword apart from a name.
  const space = /[\w$]/.test(node.getSourceFile().text[node.getStart() - 1] ?? '') ? ' ' : '';
  return { start: node.getStart(), end: node.end, text: semicolonBefore(ts, node, text) + space + text };
}

/** The compiler may be told to take any file for a module, a page's classic script too. Only an import or export shows one. */
function allowsTopLevelAwait(file: TS.SourceFile & { externalModuleIndicator?: unknown }): boolean {
  const hasModuleSyntax = typeof file.externalModuleIndicator === 'object';
  return /\.m[jt]s$/.test(file.fileName) || (hasModuleSyntax && !/\.c[jt]s$/.test(file.fileName));
}

function canAwaitAt(ts: typeof TS, node: TS.Node): boolean {
  const owner = ts.findAncestor(
    node,
    (ancestor) => ts.isFunctionLike(ancestor) || ts.isClassLike(ancestor) || ts.isParameter(ancestor),
  );
  if (!owner) return allowsTopLevelAwait(node.getSourceFile());
  return (ts.getCombinedModifierFlags(owner) & ts.ModifierFlags.Async) !== 0;
}

/** A rewrite as edits of `file`; undefined if it cannot be written there. */
export function editsOf(ts: typeof TS, file: TS.SourceFile, rewrite: Rewrite): Edit[] | undefined {
  if (rewrite.kind === 'all') {
    const edits = rewrite.rewrites.map((part) => editsOf(ts, file, part));
    return edits.includes(undefined) ? undefined : (edits as Edit[][]).flat();
  }
  if (rewrite.node.getSourceFile() !== file || ts.isSpreadElement(rewrite.node)) return undefined;
  const requote = (text: string): string =>
    text.replace(/'(\w*)'/g, (_, word: string) => ['', word, ''].join(styleOf(ts, file).quote));
  switch (rewrite.kind) {
    case 'chain': {
      const [open, close] = canTakeMember(ts, rewrite.node) ? ['', ''] : ['(', ')'];
      return surround(ts, rewrite.node, open, close + requote(rewrite.text));
    }
    case 'wrap':
      return surround(ts, rewrite.node, requote(rewrite.before), requote(rewrite.after));
    case 'await':
      if (!canAwaitAt(ts, rewrite.node)) return undefined;
      return awaitNeedsParentheses(ts, rewrite.node)
        ? surround(ts, rewrite.node, '(await ', ')')
        : surround(ts, rewrite.node, 'await ', '');
    case 'replace': {
      const { node, text } = rewrite;
      const comments = strayComments(ts, node, []).map((comment) => ` ${comment}`);
      return [{ start: node.getStart(), end: node.end, text: requote(text) + comments.join('') }];
    }
    case 'declare':
      return declare(ts, rewrite.node, rewrite.name, rewrite.before, rewrite.after);
    case 'clean-up':
      return cleanUp(ts, rewrite.node, rewrite.statements, rewrite.isNeeded);
    case 'rebuild':
      return [rebuild(ts, rewrite.node, rewrite.parts, requote)];
  }
}

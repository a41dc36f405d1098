import type { Linter } from 'eslint';
import { commentsIn } from '../sources/comments.js';
import { markupKindOf } from '../sources/kinds.js';
import { parse } from '../sources/parse.js';
import { Source } from '../sources/source.js';
import { ts } from '../sources/typescript.js';

function directivesIn(filePath: string, text: string): { pos: number; end: number }[] {
  if (!text.includes('eslint')) return [];
  const scripts = markupKindOf(filePath)
    ? new Source(filePath, text).inlineScripts().filter(({ fault }) => !fault)
    : [{ text, tag: undefined }];
  return scripts.flatMap((script) => {
    const file = parse(filePath, script.text, ts.ScriptTarget.Latest, script.tag?.language);
    return file ? commentsIn(file) : [];
  });
}

/** Gives ESLint an empty program with the scripts' comments, so that they can turn rules off. The rules read the code themselves. */
export const scriptsParser = {
  meta: { name: 'eslint-plugin-tensor/scripts' },
  parseForESLint(text: string, { filePath }: { filePath: string }) {
    const lines = { text, getLineAndCharacterOfPosition: () => ({ line: 0, character: 0 }) };
    const positionAt = (offset: number): { line: number; column: number } => {
      const { line, character } = ts.getLineAndCharacterOfPosition(lines, offset);
      return { line: line + 1, column: character };
    };
    const place = (pos: number, end: number): object => ({
      range: [pos, end],
      loc: { start: positionAt(pos), end: positionAt(end) },
    });
    const comments = directivesIn(filePath, text).map(({ pos, end }) => {
      const isLine = text.startsWith('//', pos);
      return {
        type: isLine ? 'Line' : 'Block',
        value: text.slice(pos + 2, isLine ? end : end - 2),
        ...place(pos, end),
      };
    });
    return { ast: { type: 'Program', sourceType: 'module', body: [], tokens: [], comments, ...place(0, text.length) } };
  },
} as Linter.ESTreeParser & { parseForESLint(text: string, options: object): { ast: object } };

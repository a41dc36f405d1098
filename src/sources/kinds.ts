// What a file is, by its name and its looks.

export const SCRIPT_EXTENSIONS = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx'];

export type MarkupKind = 'html' | 'vue' | 'svelte';

const MARKUP = new Map<string, MarkupKind>(
  Object.entries({ html: 'html', htm: 'html', vue: 'vue', svelte: 'svelte' } as const),
);
const MINIFIED_LINE_LENGTH = 1000;
const MINIFIED_LINE_FUNCTIONS = 10;

const extensionOf = (file: string): string => /\.(\w+)$/.exec(file)?.[1]!.toLowerCase() ?? '';

export const markupKindOf = (file: string): MarkupKind | undefined => MARKUP.get(extensionOf(file));
export const isScriptFile = (file: string): boolean => SCRIPT_EXTENSIONS.includes(extensionOf(file));
export const isSourceFile = (file: string): boolean => isScriptFile(file) || markupKindOf(file) !== undefined;
export const isDeclarationFile = (file: string): boolean => /\.d\.([cm]?ts|\w+\.ts)$/i.test(file);
export const isComponentFile = (file: string): boolean => ['vue', 'svelte'].includes(extensionOf(file));
export const isDependency = (file: string): boolean => /[\\/]node_modules[\\/]/.test(file);
export const hasMinifiedName = (file: string): boolean => /[.-]min\.[cm]?js$/i.test(file);

export const hasModuleSyntax = (code: string): boolean =>
  /^\s*(import\b(?!\s*\()|export\b)|\bmodule\.exports\b/m.test(code);

/** A long line alone proves nothing: it may hold a model's weights. */
export function looksMinified(code: string): boolean {
  return code
    .split(/[\r\n]/)
    .some(
      (line) =>
        line.length > MINIFIED_LINE_LENGTH &&
        (line.match(/\b(?:function|return)\b|=>/g)?.length ?? 0) >= MINIFIED_LINE_FUNCTIONS,
    );
}

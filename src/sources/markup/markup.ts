import type { MarkupUse, Page, PageElement, PageScript, Span } from '../../analysis/index.js';

export type Language = 'jsx' | 'ts' | 'tsx';

export interface ScriptTag extends Omit<PageScript, 'file'> {
  /** Where its code is. A component's blocks make one script. */
  readonly blocks: readonly Span[];
  readonly language: Language;
}

/** What a page or component holds, as its own parser reads it. */
export interface Markup {
  /** Those that run. */
  readonly scripts: readonly ScriptTag[];
  readonly importMap: ReadonlyMap<string, string>;
  readonly uses: readonly MarkupUse[];
  readonly elements: readonly PageElement[];
  readonly count?: Page['count'];
}

export interface Block {
  readonly span: Span;
  readonly lang: string | undefined;
  readonly src?: string;
}

const LANGUAGES = new Map<string | undefined, Language>([
  ...[undefined, 'js', 'javascript', 'jsx'].map((lang) => [lang, 'jsx'] as const),
  ...['ts', 'typescript'].map((lang) => [lang, 'ts'] as const),
  ['tsx', 'tsx'],
]);

/** The script of a component's blocks, unless they are in another language. */
export function componentScripts(blocks: readonly Block[]): ScriptTag[] {
  const languages = blocks.map(({ lang }) => LANGUAGES.get(lang));
  if (blocks.length === 0 || languages.includes(undefined)) return [];
  const src = blocks.find((block) => block.src)?.src;
  const language = languages.find((one) => one !== 'jsx') ?? 'jsx';
  const spans = src ? [] : blocks.map(({ span }) => span).sort((a, b) => a.start - b.start);
  return [{ type: 'module', src, blocks: spans, language, isUnordered: false, isDeferred: true }];
}

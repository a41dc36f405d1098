import fs from 'node:fs';
import { inlineScriptName, once } from '../analysis/index.js';
import { openDisk } from './disk.js';
import { hasMinifiedName, looksMinified, markupKindOf } from './kinds.js';
import { statsOf } from './listing.js';
import { readHtml } from './markup/html.js';
import type { Markup, ScriptTag } from './markup/markup.js';
import { readSvelte } from './markup/svelte.js';
import { readVue } from './markup/vue.js';
import { faultIn, keepOnly, type SyntaxFault } from './parse.js';
import { ts } from './typescript.js';

/** Something that was not checked, and why. */
export interface Notice {
  readonly file: string;
  readonly line?: number;
  /** A sentence. */
  readonly text: string;
}

export interface InlineScript {
  readonly tag: ScriptTag;
  /** The name that a program knows it by. */
  readonly key: string;
  /** The whole file, with all else blanked. */
  readonly text: string;
  readonly fault: SyntaxFault | 'too deep' | 'minified' | undefined;
}

const READERS = { html: readHtml, vue: readVue, svelte: readSvelte };
const NO_MARKUP: Markup = { scripts: [], importMap: new Map(), uses: [], elements: [] };
/** A larger file is data or a bundle, and is read only if it is asked for or imported. */
const MAX_NEIGHBOUR_BYTES = 2 ** 20;

// These find too much, in comments and strings, which costs only time. Scanning tokens can miss imports after JSX or a regular expression.
const SPECIFIER =
  /\b(?:from|import|require|reference\s+(?:path|types)\s*=)(?:[\s(]|\/\*(?:[^*]|\*(?!\/)){0,500}\*\/|\/\/.*\n)*(['"`])([^'"`\n]+)\1/g;
const IMPORT_SCRIPTS = /\bimportScripts\s*\(([^)]*)/g;

/** One text of one file, and what can be told from it alone. */
export class Source {
  constructor(
    readonly path: string,
    readonly text: string,
  ) {}

  readonly specifiers = once(() => [...new Set([...this.text.matchAll(SPECIFIER)].map((match) => match[2]!))]);

  /** What its script tags and calls of `importScripts` load. */
  readonly scriptUrls = once(() => {
    const lists = [...this.text.matchAll(IMPORT_SCRIPTS)].map(([, list]) => list!);
    const imported = lists.flatMap((list) => [...list.matchAll(/['"`]([^'"`]+)['"`]/g)].map(([, url]) => url!));
    const hasTags = markupKindOf(this.path) !== undefined && /<script[^>]*\ssrc/i.test(this.text);
    return [...imported, ...(hasTags ? this.markup.scripts.flatMap(({ src }) => src ?? []) : [])];
  });

  readonly isMinified = once(
    () => !markupKindOf(this.path) && (hasMinifiedName(this.path) || looksMinified(this.text)),
  );

  readonly #read = once((): Markup | Notice => {
    const kind = markupKindOf(this.path);
    try {
      return kind ? READERS[kind](this.text) : NO_MARKUP;
    } catch (error) {
      const { message, start } = error as Error & { start?: { line: number } };
      return {
        file: this.path,
        line: start?.line,
        text: `It was not checked, since it does not parse: ${message.split('\n')[0]}`,
      };
    }
  });

  get markup(): Markup {
    const read = this.#read();
    return 'scripts' in read ? read : NO_MARKUP;
  }

  readonly inlineScripts = once((): InlineScript[] =>
    this.markup.scripts.flatMap((tag, index) => {
      if (tag.blocks.length === 0) return [];
      const text = keepOnly(this.text, tag.blocks);
      const key = markupKindOf(this.path) === 'html' ? inlineScriptName(this.path, index, 'js') : this.path;
      return { tag, key, text, fault: looksMinified(text) ? 'minified' : faultIn(this.path, text, tag.language) };
    }),
  );

  /** The parts of a page or component that cannot be checked. */
  get notices(): Notice[] {
    const read = this.#read();
    if (!('scripts' in read)) return [read];
    return this.inlineScripts().flatMap(({ tag, fault }) => {
      if (!fault) return [];
      const skipped = (line: number, reason: string): Notice => ({
        file: this.path,
        line,
        text: `This script was not checked, since it ${reason}`,
      });
      if (typeof fault === 'object') return skipped(fault.line, `does not parse: ${fault.message}`);
      const line = this.text.slice(0, tag.blocks[0]!.start).split(/\r\n?|\n/).length;
      return skipped(line, fault === 'minified' ? 'is minified.' : 'is nested too deeply.');
    });
  }
}

/** The files of one run, each read once. */
export class Sources {
  readonly disk = openDisk();
  readonly #byPath = new Map<string, Source | undefined>();

  /** Undefined if it cannot be read. Its text has no byte order mark. */
  get(file: string): Source | undefined {
    if (!this.#byPath.has(file)) {
      const text = ts.sys.readFile(file);
      this.#byPath.set(file, text === undefined ? undefined : new Source(file, text));
    }
    return this.#byPath.get(file);
  }

  /** The same, for a file that is only near those asked for: not if it is a bundle or bulky data. */
  neighbour(file: string): Source | undefined {
    const isBulky = !this.#byPath.has(file) && (statsOf(file, fs.statSync)?.size ?? 0) > MAX_NEIGHBOUR_BYTES;
    const source = isBulky || hasMinifiedName(file) ? undefined : this.get(file);
    return source && source.text.length <= MAX_NEIGHBOUR_BYTES && !source.isMinified() ? source : undefined;
  }

  /** Whether this changed anything. */
  edit(file: string, text: string): boolean {
    if (this.get(file)?.text === text) return false;
    this.#byPath.set(file, new Source(file, text));
    return true;
  }
}

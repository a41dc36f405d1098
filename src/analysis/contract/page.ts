import type TS from 'typescript';
import type { LibraryId } from './library.js';

/**
 * Markup, and the scripts that run with it. A `worker` is a script that calls `importScripts`, and has no markup.
 * An `angular` page is one component's template.
 */
export interface Page {
  readonly kind: 'html' | 'vue' | 'svelte' | 'angular' | 'worker';
  /** Absolute, with forward slashes. */
  readonly path: string;
  /** In document order. Its classic scripts share their globals. A component has one, which holds all its blocks. */
  readonly scripts: readonly PageScript[];
  /** The files of `scripts`, and for `html` and `worker` the project's files that those import, however indirectly. */
  readonly files: ReadonlySet<TS.SourceFile>;
  /** What its script tags, import map and `importScripts` load, and their add-ons, such as backends. */
  readonly libraries: readonly PageLibrary[];
  /** The names that markup uses. A script that does not parse counts as assigning and passing each name in it. */
  readonly uses: readonly MarkupUse[];
  readonly elements: readonly PageElement[];
  /** How many elements of an HTML page's markup a CSS selector picks, if that can be told. */
  readonly count?: (selector: string) => number | undefined;
}

export interface PageScript {
  readonly type: 'classic' | 'module';
  /** As written. Undefined for an inline script. */
  readonly src: string | undefined;
  /**
   * Undefined if it was not read: it is remote, missing, minified or does not parse. Libraries are not listed.
   * An inline script has the page's `fileName` and the page's text, with all else turned into spaces.
   */
  readonly file: TS.SourceFile | undefined;
  /** It may run before or after any other: it is `async`, or `importScripts` is called in a function. */
  readonly isUnordered: boolean;
  /** It runs after those that are not: it is a module, or has `defer`. */
  readonly isDeferred: boolean;
}

export interface PageLibrary {
  readonly id: LibraryId;
  /** The URL or path that it is loaded from. */
  readonly url: string;
  /** The versions that it may be, as a semver range. Undefined if neither the URL nor a vendored copy says. */
  readonly range: string | undefined;
  /** The global that a classic script defines. */
  readonly global?: string;
  /** The name that an import map gives it. */
  readonly specifier?: string;
}

/**
 * What markup does with a name: a global in `html`, a top-level variable in `svelte` and `<script setup>`, and a
 * member of `this` in Vue's options and in Angular. Vue unwraps refs, so a path there leaves out `value`.
 * A use of a loop's item is given as a use of the list's element.
 */
export interface MarkupUse {
  readonly name: string;
  /** The members that follow the name; undefined is a computed key. `cells[i] = 1` assigns `cells` at `[undefined]`. */
  readonly path: readonly (string | undefined)[];
  /**
   * `read`: it is only shown, tested or computed with. `assign`: it gets an unknown value (`v-model`, `bind:`, `=`).
   * `call`: it is called with unknown arguments, as `corners.push` is. `pass`: unknown code gets it, and may call or
   * change it, as with an event handler, an argument or a child's property.
   */
  readonly kind: 'read' | 'assign' | 'call' | 'pass';
  /** The event whose handler calls or names it. */
  readonly event?: string;
}

/** An element with an `id` or a ref, or a `canvas`, `img` or `video`. */
export interface PageElement {
  /** In lower case, unless it is a component's. */
  readonly tag: string;
  readonly id: string | undefined;
  /** Vue's `ref="name"`, Svelte's `bind:this={name}` or Angular's `#name`. The page's `uses` also have it as assigned. */
  readonly ref: string | undefined;
  /** Its attributes, if they are whole numbers that markup does not bind. Scripts may still change them. */
  readonly width: number | undefined;
  readonly height: number | undefined;
}

/** A page may have several inline scripts, so a program knows each by a name of its own. */
export function inlineScriptName(page: string, index: number, extension: string): string {
  return `${page}.script-${index}.${extension}`;
}

/** The file on disk that holds a source's text. */
export function writtenPathOf({ fileName }: TS.SourceFile): string {
  return fileName.replace(/(?<=\.(html?|vue|svelte))\.script-\d+\.\w+$/i, '');
}

import path from 'node:path';
import type TS from 'typescript';
import type { Page, PageLibrary, PageScript } from '../../analysis/index.js';
import { isDependency, markupKindOf } from '../kinds.js';
import { readHtml } from '../markup/html.js';
import { Uses } from '../markup/uses.js';
import type { Source, Sources } from '../source.js';
import { ts } from '../typescript.js';
import { addOnsAt, type Libraries, libraryAt, versionAt } from './bundles.js';
import { closure, type ImportGraph } from './graph.js';

type Tag = Omit<PageScript, 'file'> & { readonly file?: TS.SourceFile };

const forwardSlashes = (file: string): string => file.replaceAll(path.sep, '/');

/** Describes the pages, components and workers of a program for the analysis. */
export class PageReader {
  constructor(
    private readonly program: TS.Program,
    private readonly sources: Sources,
    private readonly graph: ImportGraph,
    private readonly known: Libraries,
  ) {}

  /** `roots` holds the pages that have no inline script, and so no file in the program. */
  read(roots: Iterable<string>): Page[] {
    const own = this.program.getSourceFiles().filter((file) => !file.isDeclarationFile && !isDependency(file.fileName));
    const paths = [...new Set([...roots, ...own.map(({ fileName }) => path.resolve(fileName))])].sort();
    return [
      ...paths.flatMap((file) => (markupKindOf(file) && this.#ofMarkup(this.sources.get(file))) ?? []),
      ...own.flatMap((file) => [...this.#ofWorker(file), ...this.#ofTemplates(file)]),
    ];
  }

  #ofMarkup(source: Source | undefined): Page | undefined {
    if (!source) return undefined;
    const { scripts, importMap, uses, elements, count } = source.markup;
    const unread = new Uses();
    const tags = scripts.map((tag): Tag => {
      const inline = source.inlineScripts().find((script) => script.tag === tag);
      if (inline?.fault && inline.fault !== 'minified') unread.unreadable(inline.text);
      const { type, src, isUnordered, isDeferred } = tag;
      return { type, src, isUnordered, isDeferred, file: inline && this.program.getSourceFile(inline.key) };
    });
    const page = this.#page(markupKindOf(source.path)!, source.path, tags);
    const mapped = [...importMap].flatMap(([specifier, url]) => this.#library(url, source.path, { specifier }) ?? []);
    return { ...page, libraries: [...page.libraries, ...mapped], uses: [...uses, ...unread.all], elements, count };
  }

  #ofWorker(file: TS.SourceFile): Page[] {
    if (!file.text.includes('importScripts')) return [];
    const tags = find(file, ts.isCallExpression)
      .filter(({ expression }) => /^((self|globalThis|this)\.)?importScripts$/.test(expression.getText()))
      .flatMap((call) =>
        call.arguments.map((argument) => ({
          type: 'classic' as const,
          src: ts.isStringLiteralLike(argument) ? argument.text : argument.getText(),
          isUnordered: ts.findAncestor(call, ts.isFunctionLike) !== undefined,
          isDeferred: false,
        })),
      );
    const own = { type: 'classic', src: undefined, isUnordered: false, isDeferred: false, file } as const;
    return tags.length > 0 ? [this.#page('worker', path.resolve(file.fileName), [...tags, own])] : [];
  }

  /** The templates that a script gives to Angular, or to Vue in a string. */
  #ofTemplates(file: TS.SourceFile): Page[] {
    if (!/\btemplate(Url)?['"]?\s*:/.test(file.text)) return [];
    const kind = file.text.includes('@Component') && file.text.includes('@angular/') ? 'angular' : 'vue';
    return find(file, ts.isPropertyAssignment).flatMap(({ name, initializer }): Page[] => {
      const key = ts.isIdentifier(name) || ts.isStringLiteral(name) ? name.text : '';
      if (!/^template(Url)?$/.test(key) || !ts.isStringLiteralLike(initializer)) return [];
      const external = key === 'templateUrl' ? path.resolve(file.fileName, '..', initializer.text) : undefined;
      const markup = external
        ? this.sources.get(external)?.markup
        : initializer.text.includes('<') && readHtml(initializer.text);
      if (!markup) return [];
      const script = { type: 'module', src: undefined, isUnordered: false, isDeferred: true, file } as const;
      const page = this.#page(kind, external ?? path.resolve(file.fileName), [script]);
      return [{ ...page, uses: markup.uses, elements: markup.elements }];
    });
  }

  #page(kind: Page['kind'], page: string, tags: readonly Tag[]): Page {
    const libraries: PageLibrary[] = [];
    const scripts = tags.flatMap((tag): PageScript[] => {
      if (tag.src === undefined) return [{ ...tag, file: tag.file }];
      const library = this.#library(tag.src, page, {});
      libraries.push(...(library ? [library] : addOnsAt(tag.src, this.known)));
      const file = this.graph.resolver.url(tag.src, page);
      return library ? [] : [{ ...tag, file: file ? this.program.getSourceFile(file) : undefined }];
    });
    const imported = kind === 'html' || kind === 'worker' ? closure([page], (file) => this.graph.importsOf(file)) : [];
    const files = [
      ...scripts.map(({ file }) => file),
      ...[...imported].map((file) => this.program.getSourceFile(file)),
    ];
    return {
      kind,
      path: forwardSlashes(page),
      scripts,
      files: new Set(files.filter((file) => file !== undefined)),
      libraries,
      uses: [],
      elements: [],
    };
  }

  #library(url: string, page: string, { specifier }: { specifier?: string }): PageLibrary | undefined {
    const file = this.graph.resolver.url(url, page);
    const library = libraryAt(url, file, this.known);
    const name = specifier === undefined ? { global: library?.bundle?.global } : { specifier };
    return library && { id: library.id, url, range: versionAt(url, file), ...name };
  }
}

function find<T extends TS.Node>(root: TS.Node, test: (node: TS.Node) => node is T): T[] {
  const found: T[] = [];
  const visit = (node: TS.Node): void => {
    if (test(node)) found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(root);
  return found;
}

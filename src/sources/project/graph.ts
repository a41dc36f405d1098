import { isBuiltin } from 'node:module';
import path from 'node:path';
import { libraryOfSpecifier, once, remembered, Search, vocabularyOf } from '../../analysis/index.js';
import { isDeclarationFile, isDependency, isSourceFile, markupKindOf } from '../kinds.js';
import type { Source, Sources } from '../source.js';
import { addOnsAt, type Libraries, libraryAt } from './bundles.js';
import type { Layout } from './layout.js';
import { isRemote, Resolver } from './resolver.js';

interface Links {
  /** The project's files that it imports, or loads as scripts. */
  readonly files: readonly string[];
  /** It names a library, or imports something that cannot be looked into from here. */
  readonly mayUseLibrary: boolean;
}

const NO_LINKS: Links = { files: [], mayUseLibrary: false };

/** Which of a project's files import which, from their text alone. It may see too many imports, never too few. */
export class ImportGraph {
  readonly resolver: Resolver;
  readonly #links = new WeakMap<Source, Links>();
  #importers: Map<string, string[]> | undefined;
  #search: Search<string> | undefined;
  #loaded: Set<string | undefined> | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly sources: Sources,
    private readonly known: Libraries,
    private readonly listing: () => readonly string[],
  ) {
    const pages = (): Source[] =>
      this.#members().flatMap((file) => (markupKindOf(file) === 'html' && sources.neighbour(file)) || []);
    this.resolver = new Resolver(layout, sources.disk, pages);
  }

  /** Call it after an edit. */
  refresh(): void {
    this.#importers = this.#search = this.#loaded = undefined;
  }

  importsOf(file: string): readonly string[] {
    return this.#linksOf(file).files;
  }

  importersOf(file: string): readonly string[] {
    if (!this.#importers) {
      this.#importers = new Map();
      const members = this.#members().filter((one) => this.sources.neighbour(one));
      for (const importer of closure(members, (one) => this.importsOf(one)))
        for (const target of this.importsOf(importer)) remembered(this.#importers, target, () => []).push(importer);
    }
    return this.#importers.get(file) ?? [];
  }

  /** Whether a file names a library, or imports one that does, however indirectly. */
  reachesLibrary(file: string): boolean {
    this.#search ??= new Search((one) => (this.#linksOf(one).mayUseLibrary ? 'goal' : this.importsOf(one)));
    return this.#search.reaches(file);
  }

  /** Some files, and all that imports join them to in either direction: those may call their functions or write their state. */
  connectedTo(files: readonly string[]): Set<string> {
    return closure(files, (file) => [...this.importsOf(file), ...this.importersOf(file)]);
  }

  /** The files that choose a library's version or backend by a URL, which counts for the others of their package. */
  importersByUrl(): string[] {
    const isLibrary = (url: string): boolean =>
      isRemote(url) && (libraryAt(url, undefined, this.known) !== undefined || addOnsAt(url, this.known).length > 0);
    return this.#members().filter((file) => this.sources.neighbour(file)?.specifiers().some(isLibrary));
  }

  /** It is a worker that loads scripts, or a page or worker loads it by its URL. */
  sharesGlobals(file: string): boolean {
    const urlsOf = (one: string): readonly string[] => this.sources.neighbour(one)?.scriptUrls() ?? [];
    this.#loaded ??= new Set(this.#members().flatMap((one) => urlsOf(one).map((url) => this.resolver.url(url, one))));
    return this.#loaded.has(file) || urlsOf(file).length > 0;
  }

  readonly #members = once(() => [...new Set([...this.layout.included, ...this.listing()])].sort());

  #linksOf(file: string): Links {
    const source = this.sources.get(file);
    return source ? remembered(this.#links, source, this.#findLinks) : NO_LINKS;
  }

  readonly #findLinks = (source: Source): Links => {
    const { resolver, known } = this;
    const { libraries, settings } = known;
    const files: string[] = [];
    let mayUseLibrary =
      source.text.search(vocabularyOf(libraries).namespaceUse) >= 0 ||
      [...Object.keys(settings.globals ?? {}), ...libraries.flatMap(({ bundle }) => bundle?.global ?? [])].some(
        (name) => mentions(source.text, name),
      );
    for (const specifier of source.specifiers()) {
      if (isBuiltin(specifier)) continue;
      if (libraryOfSpecifier(specifier, libraries, settings)) {
        mayUseLibrary = true;
        continue;
      }
      const resolved = resolver.module(specifier, source.path);
      const file = resolved && path.resolve(resolved.resolvedFileName);
      const mapped = file ? undefined : resolver.mapped(specifier, source.path);
      // An alias in package.json or a tsconfig can give a library another name.
      const url =
        file && isDependency(file) ? resolved.resolvedFileName.replace(/.*(?=node_modules)/, '') : mapped?.url;
      mayUseLibrary ||= url !== undefined && libraryAt(url, file, known) !== undefined;
      if (file && isDependency(file)) continue;
      // A referenced project is read from its sources, which only a program finds.
      mayUseLibrary ||=
        this.layout.references.length > 0 && /^@?\w/.test(specifier) && (!file || isDeclarationFile(file));
      if (file && isSourceFile(file)) files.push(file);
    }
    for (const url of source.scriptUrls()) {
      const file = resolver.url(url, source.path);
      if (libraryAt(url, file, known)) mayUseLibrary = true;
      else if (file && !isDependency(file) && this.sources.neighbour(file)) files.push(file);
    }
    return { files, mayUseLibrary };
  };
}

function mentions(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + name.length))) return true;
  return false;
}

/** Some files, and all that `next` leads to from them. */
export function closure(files: Iterable<string>, next: (file: string) => Iterable<string>): Set<string> {
  const found = new Set(files);
  for (const file of found) for (const other of next(file)) found.add(other);
  return found;
}

import path from 'node:path';
import type TS from 'typescript';
import { once } from '../../analysis/index.js';
import type { Disk } from '../disk.js';
import { isComponentFile, isScriptFile } from '../kinds.js';
import { foldersAbove } from '../listing.js';
import type { Source } from '../source.js';
import { ts } from '../typescript.js';
import { isWithin, type Layout, lenientOptions } from './layout.js';

/** The aliases that Vue CLI, Nuxt, Vite's templates and SvelteKit define outside any tsconfig, from the package's folder. */
const ALIASES: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^[@~]\//, ['src', '.']],
  [/^\$lib(\/|$)/, ['src/lib']],
];
/** Where servers and bundlers take the files from that a page asks for at `/`. */
const SERVED_FOLDERS = ['.', 'public', 'static', 'www'];
/** What stands for the site's root in a page's template: `%PUBLIC_URL%`, `<%= BASE_URL %>`, `{{ base }}`. */
const PLACEHOLDER = /^(%[\w.]+%|<%.*?%>|\{\{[^'"]*?\}\})\/?/;

export const isRemote = (url: string): boolean => /^([a-z][\w+.-]+:|\/\/)/i.test(url);
const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** TypeScript looks for `App.d.vue.ts` when it is asked for `App.vue`, so that name stands for the component. */
const componentFor = (name: string): string => name.replace(/\.d\.(vue|svelte)\.ts$/, '.$1');
const withComponents = (disk: Disk): TS.ModuleResolutionHost => ({
  ...disk,
  fileExists: (name) => disk.fileExists(componentFor(name)),
  realpath: (name) => disk.realpath(componentFor(name)),
});

export interface Mode {
  readonly host?: TS.ModuleResolutionHost;
  readonly options?: TS.CompilerOptions;
  readonly redirect?: TS.ResolvedProjectReference;
  readonly format?: TS.ResolutionMode;
}

/** Finds the file that an import or a script tag means, as TypeScript would, or else as a bundler or a browser would. */
export class Resolver {
  readonly #caches = new Map<TS.ModuleResolutionHost, TS.ModuleResolutionCache>();
  readonly #fallback: { options: TS.CompilerOptions; host: TS.ModuleResolutionHost };

  constructor(
    private readonly layout: Layout,
    private readonly disk: Disk,
    private readonly pages: () => readonly Source[],
  ) {
    this.#fallback = { options: { ...layout.options, ...lenientOptions() }, host: withComponents(disk) };
  }

  module(specifier: string, from: string, mode: Mode = {}): TS.ResolvedModuleFull | undefined {
    if (isRemote(specifier)) return undefined;
    const { host = this.disk, options = this.layout.options, redirect, format } = mode;
    // `Store.svelte` may also mean `Store.svelte.ts`, but only if there is no such component.
    const component = isComponentFile(specifier) ? this.#asBundler(specifier, from) : undefined;
    return (
      component ??
      ts.resolveModuleName(specifier, from, options, host, this.cacheFor(host, options), redirect, format)
        .resolvedModule ??
      this.#elsewhere(specifier, from)
    );
  }

  /** The URL that an import map gives a name, and the page that it is relative to. The nearest pages must agree. */
  mapped(specifier: string, from: string): { url: string; page: string } | undefined {
    const entries = this.#importMaps().flatMap(({ path: page, markup }) => {
      const keys = [...markup.importMap.keys()].filter((key) =>
        key.endsWith('/') ? specifier.startsWith(key) : specifier === key,
      );
      const key = keys.sort().at(-1);
      return key === undefined ? [] : { url: markup.importMap.get(key)! + specifier.slice(key.length), page };
    });
    for (const folder of entries.length > 0 ? foldersAbove(from) : []) {
      const near = entries.filter(({ page }) => isWithin(page, folder));
      const targets = new Set(near.map(({ url, page }) => this.url(url, page) ?? url));
      if (near.length > 0) return targets.size === 1 ? near[0] : undefined;
    }
    return undefined;
  }

  /** The project's script that a page or worker gets from a URL. */
  url(url: string, page: string): string | undefined {
    if (isRemote(url)) return undefined;
    // Flask and Django name the file inside a template tag.
    const templated = /^\{[{%].*['"]([^'"]+\.m?js)['"]/.exec(url)?.[1];
    const name = decoded((templated ? `/${templated}` : url.replace(PLACEHOLDER, '/')).replace(/[?#].*/, ''));
    if (!isScriptFile(name)) return undefined;
    const beside = name.startsWith('/') ? [] : [path.resolve(page, '..', name)];
    const served = this.#rootsOf(page).flatMap((root) => SERVED_FOLDERS.map((folder) => path.join(root, folder, name)));
    return [...beside, ...served].find((file) => this.disk.fileExists(file));
  }

  readonly #importMaps = once(() => this.pages().filter(({ text }) => /importmap/i.test(text)));

  #elsewhere(specifier: string, from: string): TS.ResolvedModuleFull | undefined {
    if (isRelative(specifier)) return this.#firstOf([specifier], from);
    const [alias, folders] = ALIASES.find(([pattern]) => pattern.test(specifier)) ?? [];
    if (alias && folders) {
      const rest = specifier.replace(alias, '');
      const root = this.#rootsOf(from).at(-1)!;
      return this.#firstOf(
        folders.map((folder) => path.join(root, folder, rest)),
        from,
      );
    }
    const { url, page } = specifier.startsWith('/')
      ? { url: specifier, page: from }
      : (this.mapped(specifier, from) ?? {});
    const file = url && page && this.url(url, page);
    return file ? this.#asBundler(file, from) : undefined;
  }

  #firstOf(names: readonly string[], from: string): TS.ResolvedModuleFull | undefined {
    for (const name of names.flatMap((one) => (/\.\w+$/.test(one) ? one : [one, `${one}.vue`, `${one}/index.vue`]))) {
      const resolved = this.#asBundler(name, from);
      if (resolved) return resolved;
    }
    return undefined;
  }

  #asBundler(specifier: string, from: string): TS.ResolvedModuleFull | undefined {
    const { options, host } = this.#fallback;
    const { resolvedModule } = ts.resolveModuleName(specifier, from, options, host, this.cacheFor(host, options));
    const file = resolvedModule && componentFor(resolvedModule.resolvedFileName);
    if (!file || !isComponentFile(file)) return resolvedModule;
    return resolvedModule.isExternalLibraryImport && file.includes('/node_modules/')
      ? undefined
      : { resolvedFileName: file, extension: ts.Extension.Ts };
  }

  /** The folders that a file may be served from: its own, and those up to its package's. */
  #rootsOf(file: string): string[] {
    const folders = foldersAbove(file).filter((folder, index) => index === 0 || isWithin(folder, this.layout.folder));
    const end = folders.findIndex((folder) => this.disk.fileExists(path.join(folder, 'package.json')));
    return end < 0 ? folders : folders.slice(0, end + 1);
  }

  cacheFor(host: TS.ModuleResolutionHost, options: TS.CompilerOptions): TS.ModuleResolutionCache {
    if (!this.#caches.has(host))
      this.#caches.set(
        host,
        ts.createModuleResolutionCache(this.layout.folder, (name) => name, options),
      );
    return this.#caches.get(host)!;
  }
}

function decoded(url: string): string {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

// Where an application would find a file. Every place that it could mean is given, since a fault must hold for all.
import path from 'node:path';
import { type FileReference, PATH } from '../analysis/index.js';
import type { Address } from './addresses.js';
import type { Disk } from './disk.js';
import { foldersUp, isWithin, manifestText, type Surroundings } from './project.js';

/** Folders whose files a framework or a server puts at the root of the site. */
const SERVED = ['public', 'static', 'www', 'wwwroot'];
/** Folders that are served only in some projects, or that hold copies which may be old. */
const MAYBE_SERVED = ['src', 'assets', 'dist', 'build', 'docs'];
/** Folders whose pages are served from elsewhere. */
const PAGE_SOURCES = ['src', 'templates', 'views'];
/** What bundlers' templates make of the start of a specifier. */
const ALIASES: Readonly<Record<string, readonly string[]>> = {
  '@': ['src', '.'],
  '~': ['src', '.'],
  $lib: ['src/lib'],
};
const SITE_CONFIG = /^(package\.json|(vite|next|svelte|astro|nuxt|vue)\.config\.[cm]?[jt]s)$/;
const MAX_MATCHES = 16;

/** Lists of places. The first list in which a file is found is the one that counts. */
type Tiers = readonly (readonly string[])[];

export class Locator {
  /** From the source file's own to the project's root. */
  private readonly folders: readonly string[];

  constructor(
    private readonly disk: Disk,
    private readonly surroundings: Surroundings,
    private readonly reference: FileReference,
  ) {
    this.folders = foldersUp(path.dirname(path.resolve(reference.from)), surroundings.root);
  }

  tiers({ base, rest }: Address): Tiers {
    const under = (tiers: Tiers, file: string = rest): Tiers =>
      tiers.map((folders) => [...new Set(folders.map((folder) => path.resolve(folder, file)))]);
    switch (base) {
      case 'disk':
        return [[path.resolve(rest)]];
      case 'working directory':
        return under([this.folders]);
      case 'module':
        return this.modules(rest);
      case 'page':
        return under(this.pageFolders(rest));
      case 'site':
        return [rest, ...this.withoutBasePath(rest)].flatMap((file) => under(this.siteFolders(file), file));
      default:
        return [];
    }
  }

  /** The files that a path with unknown parts matches. Undefined if it says too little to tell. */
  matches(pattern: string): string[] | undefined {
    if (!pattern.includes(PATH.unknown)) return [pattern];
    // With no fixed part to its name, it is as likely to mean a file that is not in the checkout.
    if (path.parse(pattern).name.replaceAll(PATH.unknown, '').length < 3) return undefined;
    const { root } = path.parse(pattern);
    let found = [root];
    for (const segment of pattern.slice(root.length).split(path.sep)) {
      found = found.flatMap((folder) => this.children(folder, segment).map((name) => path.join(folder, name)));
      if (found.length > MAX_MATCHES) return undefined;
    }
    return found;
  }

  private children(folder: string, segment: string): readonly string[] {
    if (!segment.includes(PATH.unknown)) return [segment];
    if (!isWithin(this.surroundings.boundary, folder)) return [];
    const parts = segment.split(PATH.unknown);
    const [start, end] = [parts[0]!, parts.at(-1)!];
    return this.disk.list(folder).filter((name) => name.startsWith(start) && name.endsWith(end));
  }

  private served(names: readonly string[]): string[] {
    return this.folders.flatMap((folder) => names.map((name) => path.join(folder, name)));
  }

  private isSite(folder: string): boolean {
    return this.disk.list(folder).some((name) => /\.html?$|^(manifest|package)\.json$/.test(name));
  }

  private siteFolders(file: string): Tiers {
    const pages = this.reference.pages.map((page) => path.dirname(path.resolve(page)));
    const likely = [...pages, ...this.folders.filter((folder) => this.isSite(folder)), ...this.served(SERVED)];
    // A bare name beside a bundled script proves nothing. A worker in a served folder does find its neighbours.
    const isServed = this.folders.some((folder) => SERVED.includes(path.basename(folder)));
    const isTelling = path.dirname(path.normalize(file)) !== '.';
    return [likely, [...(isTelling || isServed ? this.folders : []), ...this.served(MAYBE_SERVED)]];
  }

  private pageFolders(file: string): Tiers {
    const pages = this.reference.pages.map((page) => path.dirname(path.resolve(page)));
    const isServedInPlace = (folder: string): boolean =>
      folder !== this.surroundings.root && !PAGE_SOURCES.includes(path.basename(folder));
    if (pages.length > 0 && pages.every(isServedInPlace)) return [pages];
    // A page at the root of a site cannot climb out of it.
    const fromRoot = file.replace(/^(\.\/)?(\.\.\/)+/, '');
    const [likely = [], possible = []] = this.siteFolders(file);
    const depth = file.slice(0, file.length - fromRoot.length).split('../').length - 1;
    const nested = depth > 0 ? this.served(SERVED).map((folder) => path.join(folder, '_/'.repeat(depth))) : [];
    return [[...likely, ...nested], possible];
  }

  /** A site that is published under `/name/` has its files without that folder. */
  private withoutBasePath(file: string): string[] {
    const [, name, rest] = /^\.\/+([\w.-]+)\/(.+)/.exec(file) ?? [];
    if (rest === undefined) return [];
    const { root } = this.surroundings;
    const setting = new RegExp(`\\b(base(Path|URL)?|homepage|publicPath)"?\\s*:[^\\n]*/${name}/?['"\`]`);
    const configs = this.disk.list(root).filter((one) => SITE_CONFIG.test(one));
    return configs.some((config) => setting.test(manifestText(this.disk, root, config))) ? [`./${rest}`] : [];
  }

  private modules(specifier: string): Tiers {
    const [first = '', ...rest] = specifier.split('/');
    const { root } = this.surroundings;
    if (Object.hasOwn(ALIASES, first)) return [ALIASES[first]!.map((folder) => path.resolve(root, folder, ...rest))];
    return foldersUp(this.folders[0]!).map((folder) => [path.resolve(folder, 'node_modules', specifier)]);
  }
}

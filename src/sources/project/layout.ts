import path from 'node:path';
import type TS from 'typescript';
import { isDeclarationFile } from '../kinds.js';
import { repositoryOf } from '../listing.js';
import { ts } from '../typescript.js';
import type { Config, Configs } from './configs.js';

/** How the files of one project are compiled, and where the rest of it is. */
export interface Layout {
  /** Its pages, and the importers of its files, are looked for below this. */
  readonly folder: string;
  /** What its config includes. */
  readonly included: readonly string[];
  readonly options: TS.CompilerOptions;
  readonly references: readonly TS.ProjectReference[];
}

/** Calls are followed into a project's own JavaScript and components, but never into its dependencies'. */
const FOLLOW_SOURCES = {
  allowJs: true,
  allowNonTsExtensions: true,
  noResolve: false,
  maxNodeModuleJsDepth: 0,
  noEmit: true,
};

/** For files that no config includes: the resolution that accepts most, and no globals shared between them. */
export const lenientOptions = (): TS.CompilerOptions => ({
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
});

/** Sorts files into projects: one for each config that includes some, and one for the strays below each. */
export class Layouts {
  readonly #byKey = new Map<string, Layout>();
  readonly #homes = new Map<string, string>();

  constructor(
    private readonly configs: Configs,
    private readonly cwd: string,
  ) {}

  of(file: string): Layout {
    const config = this.configs.including(file);
    if (config) return this.#shared(config.path, () => configured(config));
    const nearest = this.configs.nearest(file);
    const folder = nearest ? path.dirname(nearest.path) : this.#homeOf(path.dirname(file));
    return this.#shared(folder, () => strays(nearest, folder));
  }

  #shared(key: string, create: () => Layout): Layout {
    if (!this.#byKey.has(key)) this.#byKey.set(key, create());
    return this.#byKey.get(key)!;
  }

  /** With no config to say so, a project is the working folder, or a repository in it or beside it. */
  #homeOf(folder: string): string {
    if (!this.#homes.has(folder)) {
      const repository = repositoryOf(folder);
      const known = [this.cwd, ...this.#homes.values()].find((home) => isWithin(folder, home));
      this.#homes.set(folder, repository && !isWithin(this.cwd, repository) ? repository : (known ?? folder));
    }
    return this.#homes.get(folder)!;
  }
}

export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(path.join(folder, path.sep));
}

function configured({ path: file, options, included, references, isPartial }: Config): Layout {
  return {
    folder: path.dirname(file),
    included: [...included],
    options: { ...options, ...(isPartial && lenientOptions()), ...FOLLOW_SOURCES },
    references,
  };
}

/** Strays borrow the nearest config's path aliases and ambient declarations. */
function strays(nearest: Config | undefined, folder: string): Layout {
  return {
    folder,
    included: [...(nearest?.included ?? [])].filter(isDeclarationFile),
    // TypeScript 5 and 6 disagree on the defaults of `strict` and `types`.
    options: { ...(nearest?.options ?? { strict: true, types: [] }), ...lenientOptions(), ...FOLLOW_SOURCES },
    references: [],
  };
}

import type TS from 'typescript';
import { ts } from '../../plugin/typescript.js';
import { Configs, type Config } from './configs.js';
import { isDeclarationFile } from './files.js';

/** What one `ts.Program` is made of. */
export interface Project {
  /** The files asked for that belong to it. */
  readonly files: readonly string[];
  /** `files`, and whatever else its config includes. */
  readonly rootNames: readonly string[];
  readonly options: TS.CompilerOptions;
  readonly references: readonly TS.ProjectReference[];
}

/** Calls are followed into a project's own JavaScript, but never into its dependencies'. */
const followJavaScript = (): TS.CompilerOptions => ({ allowJs: true, maxNodeModuleJsDepth: 0, noEmit: true });

/** For files that no config includes: the resolution that accepts most, and no globals shared between them. */
const lenientOptions = (): TS.CompilerOptions => ({
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
});

/** Sorts absolute paths into projects: one for each config that includes some, and one for the strays below each. */
export function groupIntoProjects(files: readonly string[], cwd: string): Project[] {
  const configs = new Configs(cwd);
  const members = new Map<Config, string[]>();
  const strays = new Map<Config | undefined, string[]>();
  for (const file of files) {
    const config = configs.including(file);
    if (config) append(members, config, file);
    else append(strays, configs.nearest(file), file);
  }
  return [
    ...[...members].map(([config, group]) => configuredProject(config, group)),
    ...[...strays].map(([config, group]) => strayProject(config, group)),
  ];
}

function append<Key>(groups: Map<Key, string[]>, key: Key, file: string): void {
  if (!groups.get(key)?.push(file)) groups.set(key, [file]);
}

function configuredProject(config: Config, files: readonly string[]): Project {
  return {
    files,
    rootNames: config.fileNames,
    options: { ...config.options, ...followJavaScript() },
    references: config.projectReferences ?? [],
  };
}

/** Strays borrow the nearest config's path aliases and ambient declarations. */
function strayProject(nearest: Config | undefined, files: readonly string[]): Project {
  return {
    files,
    rootNames: [...files, ...(nearest?.fileNames.filter(isDeclarationFile) ?? [])],
    // TypeScript 5 and 6 disagree on the defaults of `strict` and `types`.
    options: { ...(nearest?.options ?? { strict: true, types: [] }), ...lenientOptions(), ...followJavaScript() },
    references: [],
  };
}

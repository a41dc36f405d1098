import path from 'node:path';
import type TS from 'typescript';
import { foldersAbove } from '../listing.js';
import type { Notice } from '../source.js';
import { ts } from '../typescript.js';

/** What can be read of a tsconfig.json or jsconfig.json. */
export interface Config {
  readonly path: string;
  readonly options: TS.CompilerOptions;
  /** Absolute, in the system's own spelling. */
  readonly included: ReadonlySet<string>;
  readonly references: readonly TS.ProjectReference[];
  /** Some of it could not be read, so options may be missing. */
  readonly isPartial: boolean;
}

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];

/** A config with no inputs still lends its options, and an option from another TypeScript version does no harm. */
const HARMLESS_DIAGNOSTICS = new Set([
  18002, // The 'files' list is empty.
  18003, // No inputs were found.
  5023, // Unknown compiler option.
  5025, // Unknown compiler option. Did you mean...
]);

type Fault = Pick<TS.Diagnostic, 'code' | 'messageText'> & Partial<Pick<TS.Diagnostic, 'file' | 'start'>>;

/** TypeScript's reading of a config, without the values that it would later trip over. */
export function parseConfig(configPath: string): { parsed?: TS.ParsedCommandLine; faults: Fault[] } {
  const faults: Fault[] = [];
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: (fault: TS.Diagnostic) => faults.push(fault) };
  const components = ['vue', 'svelte'].map((extension) => ({
    extension,
    isMixedContent: true,
    scriptKind: ts.ScriptKind.Deferred,
  }));
  try {
    const parsed = ts.getParsedCommandLineOfConfigFile(configPath, undefined, host, undefined, undefined, components);
    if (!parsed) return { faults };
    faults.push(...ts.getConfigFileParsingDiagnostics(parsed));
    const { paths = {} } = parsed.options;
    for (const [alias, targets] of Object.entries(paths)) {
      if (Array.isArray(targets) && targets.every((target) => typeof target === 'string')) continue;
      delete paths[alias];
      faults.push({ code: 0, messageText: `The paths of '${alias}' are not a list of strings.` });
    }
    return { parsed, faults };
  } catch (error) {
    return { faults: [...faults, { code: 0, messageText: `TypeScript failed on it with ${String(error)}` }] };
  }
}

/** Finds the configs above files, reading each once. */
export class Configs {
  readonly #byPath = new Map<string, Config>();
  readonly #above = new Map<string, string[]>();

  constructor(private readonly note: (notice: Notice) => void) {}

  /** The config that includes a file, searched as an editor does: upwards, and through project references. */
  including(file: string): Config | undefined {
    const seen = new Set<string>();
    const search = (configPath: string): Config | undefined => {
      if (seen.has(configPath)) return undefined;
      seen.add(configPath);
      const config = this.#read(configPath);
      if (config.included.has(file)) return config;
      return firstOf(config.references.map(ts.resolveProjectReferencePath), search);
    };
    return firstOf(this.#pathsAbove(file), search);
  }

  nearest(file: string): Config | undefined {
    return firstOf(this.#pathsAbove(file), (configPath) => this.#read(configPath));
  }

  #pathsAbove(file: string): string[] {
    const key = path.dirname(file);
    if (!this.#above.has(key)) {
      const paths = foldersAbove(file).flatMap((folder) => CONFIG_NAMES.map((name) => path.join(folder, name)));
      this.#above.set(
        key,
        paths.filter((name) => ts.sys.fileExists(name)),
      );
    }
    return this.#above.get(key)!;
  }

  #read(configPath: string): Config {
    let config = this.#byPath.get(configPath);
    if (!config) this.#byPath.set(configPath, (config = this.#parse(configPath)));
    return config;
  }

  #parse(configPath: string): Config {
    const { parsed, faults } = parseConfig(configPath);
    const fault = faults.find(({ code }) => !HARMLESS_DIAGNOSTICS.has(code));
    if (fault) {
      const { file, start, messageText } = fault;
      const line = file && start !== undefined ? file.getLineAndCharacterOfPosition(start).line + 1 : undefined;
      const faulty = file?.fileName ?? configPath;
      const reason = ts
        .flattenDiagnosticMessageText(messageText, ' ')
        .replaceAll(`${path.dirname(faulty).replaceAll(path.sep, '/')}/`, './')
        // A wrong value's message goes on to list all the right ones.
        .replace(/(?<=^.{120}).+/, '...');
      this.note({ file: faulty, line, text: `Part of this config was left out: ${reason}` });
    }
    const references = (parsed?.projectReferences ?? []).filter((reference) => {
      const exists = ts.sys.fileExists(ts.resolveProjectReferencePath(reference));
      if (!exists) this.note({ file: configPath, text: `Its reference to ${reference.originalPath} is missing.` });
      return exists;
    });
    const included = new Set(parsed?.fileNames.map((name) => path.resolve(name)));
    return { path: configPath, options: parsed?.options ?? {}, included, references, isPartial: fault !== undefined };
  }
}

function firstOf(paths: readonly string[], find: (configPath: string) => Config | undefined): Config | undefined {
  for (const configPath of paths) {
    const config = find(configPath);
    if (config) return config;
  }
  return undefined;
}

import path from 'node:path';
import type TS from 'typescript';
import { ts } from '../../plugin/typescript.js';
import { displayPath } from '../io.js';
import { UsageError } from '../usage-error.js';

/** A tsconfig.json or jsconfig.json. */
export interface Config extends TS.ParsedCommandLine {
  readonly path: string;
  /** `fileNames`, in the system's own spelling. */
  readonly included: ReadonlySet<string>;
}

const CONFIG_NAMES = ['tsconfig.json', 'jsconfig.json'];

/** A config with no inputs still lends its options, and an option from another TypeScript version does no harm. */
const HARMLESS_DIAGNOSTICS = new Set([
  18002, // The 'files' list is empty.
  18003, // No inputs were found.
  5023, // Unknown compiler option.
  5025, // Unknown compiler option. Did you mean...
]);

/** Finds the configs above files, reading each once. */
export class Configs {
  readonly #byPath = new Map<string, Config>();

  constructor(private readonly cwd: string) {}

  /** The config that includes a file, searched as an editor does: upwards, and through project references. */
  including(file: string): Config | undefined {
    const seen = new Set<string>();
    const search = (configPath: string): Config | undefined => {
      if (seen.has(configPath)) return undefined;
      seen.add(configPath);
      const config = this.#read(configPath);
      if (config.included.has(file)) return config;
      return firstOf((config.projectReferences ?? []).map(ts.resolveProjectReferencePath), search);
    };
    return firstOf(configPathsAbove(file), search);
  }

  nearest(file: string): Config | undefined {
    return firstOf(configPathsAbove(file), (configPath) => this.#read(configPath));
  }

  #read(configPath: string): Config {
    let config = this.#byPath.get(configPath);
    if (!config) this.#byPath.set(configPath, (config = this.#parse(configPath)));
    return config;
  }

  #parse(configPath: string): Config {
    const refuse = ({ file, start, messageText }: TS.Diagnostic): never => {
      const line = file && start !== undefined ? `:${file.getLineAndCharacterOfPosition(start).line + 1}` : '';
      const place = displayPath(this.cwd, file?.fileName ?? configPath) + line;
      throw new UsageError(`${place}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
    };
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: refuse };
    const parsed = ts.getParsedCommandLineOfConfigFile(configPath, undefined, host)!;
    const fault = ts.getConfigFileParsingDiagnostics(parsed).find(({ code }) => !HARMLESS_DIAGNOSTICS.has(code));
    if (fault) refuse(fault);
    return { ...parsed, path: configPath, included: new Set(parsed.fileNames.map((name) => path.resolve(name))) };
  }
}

function* configPathsAbove(file: string): Generator<string> {
  const folder = path.dirname(file);
  if (folder === file) return;
  yield* CONFIG_NAMES.map((name) => path.join(folder, name)).filter((name) => ts.sys.fileExists(name));
  yield* configPathsAbove(folder);
}

function firstOf(paths: Iterable<string>, find: (configPath: string) => Config | undefined): Config | undefined {
  for (const configPath of paths) {
    const config = find(configPath);
    if (config) return config;
  }
  return undefined;
}

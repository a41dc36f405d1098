import path from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { LibraryId, Settings } from '../analysis/index.js';
import type { TensorSettings } from '../plugin/settings.js';

const FORMATS = ['stylish', 'json', 'github', 'sarif'] as const;
const PRESETS = ['recommended', 'strict'] as const;
const SEVERITIES = ['off', 'warn', 'error'] as const;
const LIBRARY_IDS: readonly LibraryId[] = ['runtime', 'tfjs', 'jax-js', 'onnxruntime', 'transformers', 'ndarray'];
const DEFAULT_MAX_FILE_SIZE = 1024;

export type FormatName = (typeof FORMATS)[number];

export interface SettingsFlags {
  readonly module?: Settings['modules'];
  readonly global?: Settings['globals'];
  readonly model?: Readonly<Record<string, string>>;
  readonly runtimeModule?: string;
}

export interface FileFlags {
  readonly ignore?: readonly string[];
  readonly maxFileSize: number;
}

export interface LintFlags extends SettingsFlags, FileFlags {
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly related?: boolean;
  readonly preset: (typeof PRESETS)[number];
  readonly rule?: Readonly<Record<string, (typeof SEVERITIES)[number]>>;
  readonly format: FormatName;
  readonly maxWarnings?: number;
}

export function addLintFlags(command: Command): void {
  command
    .option('--fix', 'apply the safe repairs, then report what is left')
    .addOption(new Option('--diff', 'also print what --fix would change, and change nothing').conflicts('fix'))
    .option('--related', 'also check the files that import the given ones, or load them as models')
    .addOption(new Option('--preset <name>', 'the rules to run').choices(PRESETS).default('recommended'))
    .option('--rule <name=level>', `set one rule to ${SEVERITIES.join(', ')}; repeatable`, assignmentOf(SEVERITIES))
    .addOption(new Option('--format <name>', 'how to print the findings').choices(FORMATS).default('stylish'))
    .option('--max-warnings <count>', 'exit 1 if there are more warnings than this', wholeNumber);
}

export function addFileFlags(command: Command): void {
  command
    .option('--ignore <glob>', 'leave out these files or folders; repeatable', collect)
    .option('--max-file-size <KB>', 'skip larger files, with a note', wholeNumber, DEFAULT_MAX_FILE_SIZE);
}

export function addLibraryFlags(command: Command): void {
  const library = assignmentOf(LIBRARY_IDS);
  command
    .option('--module <import=library>', 'treat an import as a library: ./vendor/tf.js=tfjs; repeatable', library)
    .option('--global <name=library>', 'treat a global as a library: engine=tfjs; repeatable', library)
    .option('--model <url=file>', "read this file for a model's path or URL; repeatable", assignmentOf());
}

export function addRuntimeFlag(command: Command): void {
  command.option('--runtime-module <import>', 'where inserted code imports assertShape from', nonEmpty);
}

export function settingsOf(flags: SettingsFlags, cwd: string): TensorSettings {
  const models = Object.entries(flags.model ?? {}).map(([url, file]) => [url, path.resolve(cwd, file)] as const);
  return {
    modules: flags.module,
    globals: flags.global,
    runtimeModule: flags.runtimeModule,
    ...(flags.model && { models: Object.fromEntries(models) }),
  };
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, nonEmpty(value)];
}

function nonEmpty(value: string): string {
  if (value === '') throw new InvalidArgumentError('It is empty.');
  return value;
}

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('Expected a whole number, 0 or more.');
  return Number(value);
}

/** Parses `key=choice`. The key may hold `=` itself, as a URL does. */
function assignmentOf(choices?: readonly string[]): (value: string, earlier?: object) => object {
  return (value, earlier) => {
    const [, key, choice = ''] = /^(.+)=([^=]+)$/.exec(value) ?? [];
    if (key === undefined || choices?.includes(choice) === false) {
      const expected = choices ? `one of ${choices.join(', ')}` : 'a file';
      throw new InvalidArgumentError(`Expected a name, then "=", then ${expected}.`);
    }
    return { ...earlier, [key]: choice };
  };
}

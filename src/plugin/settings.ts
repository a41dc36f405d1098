import type { LibraryId, Settings } from '../analysis/index.js';
import { libraries } from '../libraries/index.js';

/** `settings.tensor`. */
export interface TensorSettings extends Settings {
  /** The specifier that repairs import the runtime from. */
  readonly runtimeModule?: string;
}

const KEYS = ['runtimeModule', 'modules', 'globals', 'models'];

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function refuse(path: string, expected: string, actual: unknown): never {
  throw new TypeError(`settings.tensor${path} must be ${expected}, but it is ${JSON.stringify(actual)}.`);
}

function readLibraryIds(key: string, value: unknown): Record<string, LibraryId> {
  if (value === undefined) return {};
  if (!isRecord(value)) refuse(`.${key}`, 'an object that maps names to library ids', value);
  const ids: unknown[] = libraries.map(({ id }) => id);
  for (const [name, id] of Object.entries(value)) {
    if (!ids.includes(id)) refuse(`.${key}[${JSON.stringify(name)}]`, `one of ${ids.join(', ')}`, id);
  }
  return value as Record<string, LibraryId>;
}

function readModels(value: unknown): Record<string, string> {
  if (value === undefined) return {};
  if (!isRecord(value)) refuse('.models', 'an object that maps paths and URLs to model files', value);
  for (const [name, file] of Object.entries(value)) {
    if (typeof file !== 'string' || file === '') refuse(`.models[${JSON.stringify(name)}]`, 'the path of a file', file);
  }
  return value as Record<string, string>;
}

/** Validates `settings.tensor`. The module that repairs import from counts as the runtime. */
export function readSettings(value: unknown = {}): TensorSettings {
  if (!isRecord(value)) refuse('', 'an object', value);
  const unknownKey = Object.keys(value).find((key) => !KEYS.includes(key));
  if (unknownKey !== undefined) {
    throw new TypeError(`settings.tensor has no setting ${JSON.stringify(unknownKey)}. It takes ${KEYS.join(', ')}.`);
  }
  const { runtimeModule } = value;
  if (runtimeModule !== undefined && (typeof runtimeModule !== 'string' || runtimeModule === '')) {
    refuse('.runtimeModule', 'a module specifier', runtimeModule);
  }
  const modules = readLibraryIds('modules', value.modules);
  return {
    runtimeModule,
    modules: runtimeModule === undefined ? modules : { [runtimeModule]: 'runtime', ...modules },
    globals: readLibraryIds('globals', value.globals),
    models: readModels(value.models),
  };
}

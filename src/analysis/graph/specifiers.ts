import type { Library, Op, Table } from '../contract/library.js';
import type { Settings } from '../contract/result.js';

export interface LibraryModule {
  readonly library: Library;
  readonly exports: Table | Op;
}

export function mainModule(library: Library): LibraryModule {
  return { library, exports: Object.values(library.modules)[0]! };
}

/** Strips what Deno, CDNs and version pins add: `npm:@jax-js/jax@0.1` names `@jax-js/jax`. */
function bareSpecifier(specifier: string): string {
  return specifier.replace(/^(npm:|https?:\/\/[^/]+\/(npm\/)?)/, '').replace(/(?<=.)@[^/]+/, '');
}

/** One vendored file is `./vendor/tf.js` from here and `../vendor/tf.js` from there. */
function fromAnyFolder(specifier: string): string {
  return specifier.replace(/^(\.\.?\/)+/, './');
}

/** The library that an import names, by the user's settings or by its package name. */
export function libraryOfSpecifier(
  specifier: string,
  libraries: readonly Library[],
  settings: Settings,
): LibraryModule | undefined {
  if (specifier.startsWith('.') && !settings.modules) return undefined;
  const [, id] =
    Object.entries(settings.modules ?? {}).find(([name]) => fromAnyFolder(name) === fromAnyFolder(specifier)) ?? [];
  const configured = libraries.find((library) => library.id === id);
  if (configured) return mainModule(configured);
  const bare = bareSpecifier(specifier);
  const packageName = bare.split('/', bare.startsWith('@') ? 2 : 1).join('/');
  for (const name of [bare, packageName]) {
    const library = libraries.find(({ modules }) => Object.hasOwn(modules, name));
    if (library) return { library, exports: library.modules[name]! };
  }
  return undefined;
}

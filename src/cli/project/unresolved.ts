import { libraryOfSpecifier, type Settings } from '../../analysis/index.js';
import { libraries } from '../../libraries/index.js';
import type { Project, Script } from '../../sources/project/project.js';
import { ts } from '../../sources/typescript.js';

/** The tensor libraries that a script imports from a package whose types TypeScript cannot find. */
export function unresolvedLibraries({ graph: { resolver } }: Project, { file }: Script, settings: Settings): string[] {
  const specifiers = ts.preProcessFile(file.text, true, true).importedFiles.map(({ fileName }) => fileName);
  return [...new Set(specifiers)].filter((specifier) => {
    // What comes from a URL, a vendored file or a module named in the settings has no package to install.
    if (settings.modules?.[specifier] || !/^@?[\w-]+(\/|$)/.test(specifier)) return false;
    // A bundler gives `?raw` or `?url` as text, and a binary as an asset.
    if (/\?|\.wasm$/.test(specifier) || !libraryOfSpecifier(specifier, libraries, {})) return false;
    const resolved = resolver.module(specifier, file.fileName, { format: file.impliedNodeFormat });
    return !/tsx?$/.test(resolved?.extension ?? '') && !resolver.mapped(specifier, file.fileName);
  });
}

export function describeUnresolved(specifier: string, importers: readonly string[]): string {
  const others = importers.length > 1 ? ` and ${importers.length - 1} more` : '';
  return (
    `Cannot resolve the types of '${specifier}' (imported by ${importers[0]}${others}), so tensors known only by ` +
    'their type were not checked. Install the package, and its @types package if it has one.'
  );
}

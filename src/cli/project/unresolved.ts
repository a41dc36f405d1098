import type TS from 'typescript';
import { libraryOfSpecifier, type Settings } from '../../analysis/index.js';
import { libraries } from '../../libraries/index.js';
import { ts } from '../../plugin/typescript.js';

/** The tensor libraries that a file imports but whose types TypeScript cannot find. */
export function unresolvedLibraries(program: TS.Program, file: TS.SourceFile, settings: Settings): string[] {
  const hasTypes = (specifier: string): boolean => {
    const options = program.getCompilerOptions();
    const mode = file.impliedNodeFormat;
    const resolution = ts.resolveModuleName(specifier, file.fileName, options, ts.sys, undefined, undefined, mode);
    return /tsx?$/.test(resolution.resolvedModule?.extension ?? '');
  };
  const specifiers = ts.preProcessFile(file.text, true, true).importedFiles.map(({ fileName }) => fileName);
  // A module named in the settings is known to have no types of the library's.
  return [...new Set(specifiers)].filter(
    (specifier) =>
      !settings.modules?.[specifier] && libraryOfSpecifier(specifier, libraries, {}) && !hasTypes(specifier),
  );
}

export function describeUnresolved(specifier: string, importers: readonly string[]): string {
  const others = importers.length > 1 ? ` and ${importers.length - 1} more` : '';
  return (
    `Cannot resolve the types of '${specifier}' (imported by ${importers[0]}${others}), so tensors known only by ` +
    'their type were not checked. Install the package, and its @types package if it has one.'
  );
}

import type TS from 'typescript';
import type { AnalysisInput } from '../contract/result.js';
import { type Checker, installedPackageOf } from './checker.js';
import { libraryOfSpecifier } from './specifiers.js';

/** Names that a script tag or a constructor's argument commonly gives a library. They only prompt a look at the type. */
export const NAMESPACE_NAME = /^_?(tf[cl]?|tfjs|ort|np|jax)$/;

/** The innermost call around an offset, found without walking the file. */
function callAt(ts: typeof TS, node: TS.Node, offset: number): TS.CallExpression | undefined {
  const child = ts.forEachChild(node, (inner) => (inner.pos <= offset && offset < inner.end ? inner : undefined));
  return (child && callAt(ts, child, offset)) ?? (ts.isCallExpression(node) ? node : undefined);
}

const specifierLists = new WeakMap<TS.SourceFile, TS.StringLiteralLike[]>();

function specifiersOf(ts: typeof TS, file: TS.SourceFile): TS.StringLiteralLike[] {
  if (!specifierLists.has(file)) {
    const declared = file.statements.map((node) => {
      if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
      const reference = ts.isImportEqualsDeclaration(node) ? node.moduleReference : undefined;
      return reference && ts.isExternalModuleReference(reference) ? reference.expression : undefined;
    });
    const calls = [...file.text.matchAll(/\b(?:require|import)\s*\(/g)].map(({ index }) => callAt(ts, file, index));
    const all = [...declared, ...calls.map((call) => call?.arguments[0])];
    specifierLists.set(
      file,
      all.filter((node) => node !== undefined && ts.isStringLiteralLike(node)),
    );
  }
  return specifierLists.get(file)!;
}

/** Whether a file can get hold of a tensor: by its imports, however indirectly, or by a global. */
export function mayUseTensors({ ts, file, libraries, settings }: AnalysisInput, checker: Checker): boolean {
  const packages = libraries.flatMap((library) => Object.keys(library.modules));
  const globals = Object.keys(settings.globals ?? {});
  const mentionsLibrary = ({ text }: TS.SourceFile): boolean =>
    packages.some((name) => text.includes(name)) ||
    globals.some((name) => text.includes(name)) ||
    /\b(tf|ort|np)\.\w/.test(text);

  const files = new Set([file]);
  for (const current of files) {
    if (mentionsLibrary(current)) return true;
    for (const specifier of specifiersOf(ts, current)) {
      if (libraryOfSpecifier(specifier.text, libraries, settings)) return true;
      const target = checker.resolveModule(specifier);
      const installed = target && installedPackageOf(target);
      if (installed && packages.includes(installed.packageName)) return true;
      if (target && !installed) files.add(target);
    }
  }
  return false;
}

import type TS from 'typescript';
import type { AnalysisInput } from '../contract/result.js';
import { memoised } from '../memo.js';
import { type Checker, installedPackageOf } from './checker.js';
import { libraryOfSpecifier } from './specifiers.js';

/** Names that a script tag or a constructor's argument commonly gives a library. They only prompt a look at the type. */
export const NAMESPACE_NAME = /^_?(tf[cl]?|tfjs|ort|np|jax)$/;

/** The innermost call around an offset, found without walking the file. */
function callAt(ts: typeof TS, node: TS.Node, offset: number): TS.CallExpression | undefined {
  const child = ts.forEachChild(node, (inner) => (inner.pos <= offset && offset < inner.end ? inner : undefined));
  return (child && callAt(ts, child, offset)) ?? (ts.isCallExpression(node) ? node : undefined);
}

const specifiersOf = memoised((file: TS.SourceFile, ts: typeof TS): TS.StringLiteralLike[] => {
  const declared = file.statements.map((node) => {
    if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
    const reference = ts.isImportEqualsDeclaration(node) ? node.moduleReference : undefined;
    return reference && ts.isExternalModuleReference(reference) ? reference.expression : undefined;
  });
  const calls = [...file.text.matchAll(/\b(?:require|import)\s*\(/g)].map(({ index }) => callAt(ts, file, index));
  return [...declared, ...calls.map((call) => call?.arguments[0])].filter(
    (node) => node !== undefined && ts.isStringLiteralLike(node),
  );
});

/** The files of a program that are known to lead, or not to lead, to a library, for each set of settings. */
const verdicts = memoised((_program: TS.Program) => new Map<string, Map<TS.SourceFile, boolean>>());

/** Whether a file can get hold of a tensor: by its imports, however indirectly, or by a global. */
export function mayUseTensors({ ts, program, file, libraries, settings }: AnalysisInput, checker: Checker): boolean {
  const key = JSON.stringify([settings.modules, settings.globals]);
  const known = verdicts(program).get(key) ?? verdicts(program).set(key, new Map()).get(key)!;
  const packages = libraries.flatMap((library) => Object.keys(library.modules));
  const names = [...packages, ...Object.keys(settings.globals ?? {})];
  const files = new Set([file]);

  const leadsToLibrary = (current: TS.SourceFile): boolean =>
    /\b(tf|ort|np)\.\w/.test(current.text) ||
    names.some((name) => current.text.includes(name)) ||
    specifiersOf(current, ts).some((specifier) => {
      if (libraryOfSpecifier(specifier.text, libraries, settings)) return true;
      const target = checker.resolveModule(specifier);
      const installed = target && installedPackageOf(target);
      if (target && !installed) files.add(target);
      return installed !== undefined && packages.includes(installed.packageName);
    });

  for (const current of files) {
    if (known.get(current) ?? leadsToLibrary(current)) {
      known.set(current, true).set(file, true);
      return true;
    }
  }
  for (const current of files) known.set(current, false);
  return false;
}

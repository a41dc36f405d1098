import type TS from 'typescript';
import { assertAtEntry, type Assertion } from './assertion-statements.js';
import type { Edit } from './edit.js';
import { addImport, addMember, type Import, importsOf, moduleSystemOf } from './imports.js';
import { freeName, mayBeShadowed } from './names.js';
import { styleOf } from './style.js';

const RUNTIME = 'eslint-plugin-tensor/runtime';
const ASSERT = 'assertShape';

export type { Assertion, Slot } from './assertion-statements.js';

export interface AssertionOptions {
  /** What to import from. The default is wherever the file gets the runtime, or else this package. */
  readonly runtimeModule?: string;
  isRuntime(specifier: string): boolean;
}

export interface AssertionChange {
  readonly edits: Edit[];
  /** What the file imported from the runtime before. */
  readonly runtimeUse: 'values' | 'types' | 'none';
  /** The file is no module, so the import that was added may break it. */
  readonly isScript: boolean;
}

/** The expression by which an import already gives `assertShape`. */
function existingCallee(ts: typeof TS, { namespace, members }: Import): string | undefined {
  if (namespace) return `${namespace}.${ASSERT}`;
  const elements: readonly (TS.ImportSpecifier | TS.BindingElement)[] = members?.elements ?? [];
  const isAssert = (element: (typeof elements)[number]): boolean =>
    (element.propertyName ?? element.name).getText() === ASSERT && !ts.isTypeOnlyImportDeclaration(element);
  return elements.find(isAssert)?.name.getText();
}

function importsValues(ts: typeof TS, { typeOnly, members }: Import): boolean {
  return !typeOnly && !(members?.elements.length && members.elements.every(ts.isTypeOnlyImportDeclaration));
}

/** Asserts shapes at the start of functions, which must have bodies, and imports `assertShape` if that is needed. */
export function assertionEditsForFile(
  ts: typeof TS,
  file: TS.SourceFile,
  targets: readonly { readonly fn: TS.FunctionLikeDeclaration; readonly assertions: readonly Assertion[] }[],
  { runtimeModule, isRuntime }: AssertionOptions,
): AssertionChange {
  const style = styleOf(ts, file);
  const imports = importsOf(ts, file).filter(({ specifier }) => specifier === runtimeModule || isRuntime(specifier));
  // Unlike an import, a `require` is not hoisted.
  const usable = imports.filter(
    ({ statement, typeOnly }) =>
      !typeOnly && (ts.isImportDeclaration(statement) || targets.every(({ fn }) => statement.end <= fn.pos)),
  );
  const edits: Edit[] = [];
  let callee = usable
    .map((entry) => existingCallee(ts, entry))
    .find((name) => name && !targets.some(({ fn }) => mayBeShadowed(ts, fn, name.split('.')[0]!)));
  if (!callee) {
    callee = freeName(ts, file, [ASSERT, 'assertTensorShape']);
    const specifier = runtimeModule ?? imports[0]?.specifier ?? RUNTIME;
    const members = usable.find((entry) => entry.specifier === specifier && entry.members)?.members;
    edits.push(
      members
        ? addMember(ts, members, ASSERT, callee, style)
        : addImport(ts, file, { name: ASSERT, local: callee, specifier }, style),
    );
  }
  for (const { fn, assertions } of targets) edits.push(...assertAtEntry(ts, fn, assertions, callee, style));
  const runtimeUse = imports.some((entry) => importsValues(ts, entry))
    ? 'values'
    : imports.length > 0
      ? 'types'
      : 'none';
  return { edits, runtimeUse, isScript: moduleSystemOf(ts, file) === 'script' };
}

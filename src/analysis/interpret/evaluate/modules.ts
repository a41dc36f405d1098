import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { installedPackageOf } from '../../graph/checker.js';
import { type Export, exportsOf } from '../../syntax/exports.js';
import { string, unknown } from '../../domain/values/make.js';
import type { Value } from '../../contract/value.js';
import { BUDGETS } from '../../budgets.js';
import { escape } from '../../domain/state/escape.js';
import type { Binding } from '../../syntax/file-index.js';
import { specifierIn } from '../../syntax/imports.js';
import { readPlace, writePlace } from '../sharing/views.js';
import { readBinding } from './variables.js';
import { readMember } from './members.js';
import { libraryValue, tryHost } from './natives.js';
import { HOST } from '../../contract/host.js';
import { hostModule } from '../../graph/hosts.js';

const CIRCLE_COST = 10;

/** The namespace of a file, which is a library's if the file is in one of its packages. */
export function namespaceOf({ project }: Machine, file: TS.SourceFile): Value | undefined {
  const packageName = installedPackageOf(file)?.packageName;
  if (packageName === undefined) return { kind: 'module', file };
  const module = project.moduleOf(packageName);
  return module && libraryValue(module);
}

function exportedValue(m: Machine, file: TS.SourceFile, name: string | undefined, entry: Export): Value {
  if (entry.kind === 'binding') return m.inFileOf(entry.binding.name, () => readBinding(m, entry.binding));
  if (entry.kind !== 'forwarded') return readPlace(m, m.project.places.exported(file, name));
  // Modules may pass a name on in a circle.
  if (m.budget.expressionDepth > BUDGETS.expressionDepth) return unknown('it is exported in terms of itself');
  m.budget.expressionDepth += CIRCLE_COST;
  const source = loadModule(m, entry.specifier);
  const value = entry.name === undefined ? source : importFrom(m, source, entry.name);
  m.budget.expressionDepth -= CIRCLE_COST;
  return value;
}

/** What a CommonJS module's own `exports` is. */
export function ownExports(m: Machine, file: TS.SourceFile): Value {
  const { whole } = exportsOf(file, m.ts);
  return whole ? exportedValue(m, file, undefined, whole) : { kind: 'module', file };
}

/** Without a name, it replaces all that the module exports. */
export function writeExport(m: Machine, file: TS.SourceFile, name: string | undefined, value: Value): void {
  const { named, whole } = exportsOf(file, m.ts);
  const kind = (name === undefined ? whole : named.get(name))?.kind;
  if (kind === 'expression' || kind === 'reassigned') writePlace(m, m.project.places.exported(file, name), value);
  else escape(m, value);
}

/** What `require` gives for a specifier. */
export function loadModule(m: Machine, specifier: TS.Expression | undefined): Value {
  const { ts, project } = m;
  if (!specifier || !ts.isStringLiteralLike(specifier)) return unknown('the name of its module is computed');
  const module = project.moduleOf(specifier.text);
  if (module) return libraryValue(module);
  const [, assertion] = /^(?:node:)?(assert)(?:\/strict)?$/.exec(specifier.text) ?? [];
  if (assertion) return { kind: 'builtin', path: specifier.text.endsWith('/strict') ? 'assert.strict' : assertion };
  const hosted = hostModule(project.hosts, specifier.text);
  if (hosted) return libraryValue({ library: HOST, exports: hosted });
  const file = project.checker.resolveModule(specifier);
  const namespace = file && !file.fileName.endsWith('.json') ? namespaceOf(m, file) : undefined;
  if (namespace?.kind === 'module')
    return project.importers.mocksModules(m.file)
      ? unknown(`'${specifier.text}' may be mocked`)
      : ownExports(m, namespace.file);
  return namespace ?? hostedImport(m, specifier) ?? unknown(`it comes from '${specifier.text}'`);
}

function hostedImport(m: Machine, node: TS.StringLiteralLike): Value | undefined {
  for (const op of m.project.hosts.imports) {
    const value = tryHost(m, { op, name: 'import', node, args: [{ value: string(node.text), node }] });
    if (value) return value;
  }
  return undefined;
}

export function moduleMember(m: Machine, file: TS.SourceFile, name: string): Value {
  const { barrels } = m.project;
  const exporter = barrels.exporterOf(file, name);
  if (exporter) return exportedValue(m, exporter, name, exportsOf(exporter, m.ts).named.get(name)!);
  if (name === 'default') return { kind: 'module', file };
  for (const star of barrels.otherSourcesOf(file)) {
    const value = readMember(m, loadModule(m, star), name);
    if (value.kind !== 'unknown') return value;
  }
  return unknown(`the export ${name} was not found`);
}

function importFrom(m: Machine, source: Value, name: string): Value {
  // The default export of a CommonJS module is the whole of it.
  return name === 'default' && source.kind !== 'module' ? source : readMember(m, source, name);
}

/** What an import or a `require` stands for now. */
export function importedValue(m: Machine, binding: Binding): Value {
  const { project, sharing } = m;
  const known = sharing.libraries.get(binding);
  if (known) return known;
  if (project.origins.isData(binding)) return readPlace(m, project.places.variable(binding));
  const value = resolveImport(m, binding.name.parent);
  if (value.kind === 'native' && project.origins.of(binding).kind !== 'variable') sharing.libraries.set(binding, value);
  return value;
}

export function resolveImport(m: Machine, declaration: TS.Node): Value {
  const { ts } = m;
  if (ts.isVariableDeclaration(declaration)) return loadModule(m, specifierIn(ts, declaration.initializer!));
  if (ts.isImportEqualsDeclaration(declaration)) {
    const { moduleReference: reference } = declaration;
    return loadModule(m, ts.isExternalModuleReference(reference) ? reference.expression : undefined);
  }
  const source = loadModule(m, ts.findAncestor(declaration, ts.isImportDeclaration)!.moduleSpecifier);
  if (ts.isNamespaceImport(declaration)) return source;
  return importFrom(
    m,
    source,
    ts.isImportSpecifier(declaration) ? (declaration.propertyName ?? declaration.name).text : 'default',
  );
}

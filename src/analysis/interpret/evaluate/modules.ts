import type TS from 'typescript';
import { distrustPlaceholders } from '../effects/placeholders.js';
import type { Machine } from '../machine.js';
import { installedPackageOf } from '../../graph/checker.js';
import { type Export, exportsOf } from '../../syntax/exports.js';
import { string, unknown } from '../../domain/values/make.js';
import type { Value } from '../../domain/values/value.js';
import { evaluateDeclaration } from './classes.js';
import { declaredValue } from './declarations.js';
import { evaluate } from './expressions.js';
import { complete } from './filling.js';
import { readMember } from './members.js';
import { libraryValue, tryHost } from './natives.js';
import { HOST } from '../../contract/host.js';
import { hostModule } from '../../graph/hosts.js';

/** The namespace of a file, which is a library's if the file is in one of its packages. */
export function namespaceOf({ project }: Machine, file: TS.SourceFile): Value | undefined {
  const packageName = installedPackageOf(file)?.packageName;
  if (packageName === undefined) return { kind: 'module', file };
  const module = project.moduleOf(packageName);
  return module && libraryValue(module);
}

function exportedValue(m: Machine, entry: Export, file: TS.SourceFile): Value {
  const { ts } = m;
  if (entry.kind === 'unstable') return unknown('its module assigns it more than once');
  return m.session.workOut(entry, entry.kind === 'expression' ? entry.node : file, (own) => {
    if (entry.kind === 'forwarded') {
      const source = loadModule(own, entry.specifier);
      return entry.name === undefined ? source : importFrom(own, source, entry.name);
    }
    const value =
      entry.kind === 'binding'
        ? (declaredValue(own, entry.binding) ?? unknown(`${entry.binding.name.text} is reassigned`))
        : ts.isExpression(entry.node)
          ? evaluate(own, entry.node)
          : evaluateDeclaration(own, entry.node);
    if (entry.kind === 'expression' && entry.uses) complete(own, value, entry.node.parent, entry.uses);
    distrustPlaceholders(own, value);
    return value;
  });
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
  const whole = namespace?.kind === 'module' ? exportsOf(namespace.file, ts).whole : undefined;
  if (whole) return exportedValue(m, whole, file!);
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
  if (exporter) return exportedValue(m, exportsOf(exporter, m.ts).named.get(name)!, exporter);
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

/** What an import declares; undefined if `declaration` is something else. */
export function importedValue(m: Machine, declaration: TS.Node): Value | undefined {
  const { ts } = m;
  if (ts.isImportEqualsDeclaration(declaration)) {
    const { moduleReference: reference } = declaration;
    return loadModule(m, ts.isExternalModuleReference(reference) ? reference.expression : undefined);
  }
  const statement = ts.findAncestor(declaration, ts.isImportDeclaration);
  if (!statement) return undefined;
  const source = loadModule(m, statement.moduleSpecifier);
  if (ts.isNamespaceImport(declaration)) return source;
  return importFrom(
    m,
    source,
    ts.isImportSpecifier(declaration) ? (declaration.propertyName ?? declaration.name).text : 'default',
  );
}

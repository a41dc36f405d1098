// Where names get their values, as far as declarations show it. Nothing is evaluated.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { Op, ownMember, type Table } from '../contract/library.js';
import { memoised, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassNode, isClassNode } from '../syntax/class-index.js';
import { type Export, exportsOf } from '../syntax/exports.js';
import type { Binding } from '../syntax/file-index.js';
import { specifierIn } from '../syntax/imports.js';
import { calleeName, isWriteTarget, memberName, unwrap } from '../syntax/nodes.js';
import { fillerAt } from './builtin-effects.js';
import { installedPackageOf } from './checker.js';
import { globalsWith, hostModule } from './hosts.js';
import type { Project } from './project.js';

interface VariableOrigin {
  readonly kind: 'variable';
  /** The code that gives it its values, or puts something in them. */
  readonly code: readonly TS.Node[];
  readonly isParameter: boolean;
  readonly binding?: Binding;
  /** The expression that it always holds the value of. */
  readonly value?: TS.Expression;
}

export type Origin =
  | { readonly kind: 'library' }
  | { readonly kind: 'host'; readonly entry: Table | Op }
  /** A module of the project. `vague` if it is some part of one that its exports do not pin down. */
  | { readonly kind: 'module' | 'vague'; readonly file: TS.SourceFile }
  | { readonly kind: 'class'; readonly node: ClassNode }
  | { readonly kind: 'function'; readonly code: readonly TS.Node[] }
  | VariableOrigin;

const LIBRARY: Origin = { kind: 'library' };
const NOWHERE = variable([]);

function variable(code: readonly TS.Node[], isParameter: boolean = false): VariableOrigin {
  return { kind: 'variable', code: code.slice(0, BUDGETS.relevanceSources), isParameter };
}

/** A member of a host's module or function. Interop between module systems puts a whole module under `default`. */
export function hostMember(
  owner: Table | Op,
  name: string,
): { readonly kind: 'host'; readonly entry: Table | Op } | undefined {
  const entry =
    ownMember(owner instanceof Op ? (owner.options.members ?? {}) : owner, name) ?? (name === 'default' && owner);
  return typeof entry === 'object' ? { kind: 'host', entry } : undefined;
}

const isImport = memoised(({ name: { parent }, writes }: Binding, ts: typeof TS): boolean => {
  if (
    ts.isImportSpecifier(parent) ||
    ts.isImportClause(parent) ||
    ts.isNamespaceImport(parent) ||
    ts.isImportEqualsDeclaration(parent)
  )
    return true;
  const value =
    ts.isVariableDeclaration(parent) && writes.length === 0 && parent.initializer && unwrap(ts, parent.initializer);
  return (
    !!value &&
    ts.isCallExpression(value) &&
    value.expression.kind !== ts.SyntaxKind.ImportKeyword &&
    specifierIn(ts, value) !== undefined
  );
});

export class Origins {
  private readonly known = new Map<Binding, Origin>();
  private readonly bases = new Map<ClassNode, Origin>();
  private readonly memberNames = new Map<TS.Node, ReadonlySet<string | undefined> | undefined>();
  private readonly exports = new Map<TS.SourceFile, Map<string, Origin>>();

  constructor(private readonly project: Project) {}

  of(binding: Binding): Origin {
    return remembered(this.known, binding, this.findFromTop);
  }

  /** Whether a name stands for a module or one of its exports, as they are at the time of each use. */
  isImport(binding: Binding): boolean {
    return isImport(binding, this.project.ts);
  }

  /** Whether an import gives something that no module of the project declares, such as JSON or another package. */
  isData(binding: Binding): boolean {
    const origin = this.of(binding);
    return origin === NOWHERE || ('file' in origin && origin.file.fileName.endsWith('.json'));
  }

  ofExport(file: TS.SourceFile, name: string): Origin {
    const known = remembered(this.exports, file, () => new Map<string, Origin>());
    return remembered(known, name, () => this.findExport(file, name, []));
  }

  /** `visited` ends cycles of re-exports. */
  private findExport(file: TS.SourceFile, name: string, visited: readonly Export[]): Origin {
    const { ts, barrels } = this.project;
    const exporter = barrels.exporterOf(file, name);
    const entry = exporter && exportsOf(exporter, ts).named.get(name);
    if (!entry) {
      if (exportsOf(file, ts).whole || name === 'default') return { kind: 'vague', file };
      return (
        barrels
          .otherSourcesOf(file)
          .map((star) => this.somewhereIn(star))
          .find((origin) => origin !== NOWHERE) ?? NOWHERE
      );
    }
    if (visited.includes(entry) || entry.kind === 'reassigned') return { kind: 'vague', file };
    const onward = [...visited, entry];
    if (entry.kind === 'forwarded') return this.ofImport(entry.specifier, entry.name, onward);
    if (entry.kind === 'binding') return this.find(entry.binding, onward);
    const binding = indexOf(ts, exporter).bindings.get(entry.node);
    return binding ? this.find(binding, onward) : this.ofValue(entry.node, entry.node, onward);
  }

  /** The class of the project that a class extends, or what else it does. */
  baseOf(subclass: ClassNode): Origin {
    return remembered(this.bases, subclass, () => this.findBase(subclass));
  }

  private findBase(subclass: ClassNode): Origin {
    const { ts, classes } = this.project;
    const { base } = classes.indexOf(subclass);
    const name = base && ts.isPropertyAccessExpression(base) ? base.expression : base;
    if (!name || !ts.isIdentifier(name)) return base ? variable([base]) : NOWHERE;
    const origin = this.ofName(name);
    if (origin === NOWHERE) return variable([base!]);
    return origin.kind === 'module' && name !== base ? this.ofExport(origin.file, calleeName(ts, base!)!) : origin;
  }

  /** The names of the members that a class or its bases declare. Undefined if a base is not a plain class. */
  memberNamesOf(subclass: ClassNode): ReadonlySet<string | undefined> | undefined {
    return remembered(this.memberNames, subclass, () => {
      const { classes } = this.project;
      const chain = classes.chainOf(subclass);
      const base = this.baseOf(chain.at(-1)!);
      if (base !== NOWHERE && base.kind !== 'library' && base.kind !== 'host') return undefined;
      return new Set([undefined, ...chain.flatMap((owner) => [...classes.indexOf(owner).members.keys()])]);
    });
  }

  ofName(node: TS.Identifier, binding: Binding | undefined = this.project.globals.bindingOf(node)): Origin {
    return binding ? this.of(binding) : this.ofGlobal(node.text, node.getSourceFile());
  }

  ofGlobal(name: string, file: TS.SourceFile): Origin {
    const { project } = this;
    const { ts, vocabulary, places } = project;
    if (vocabulary.namespaces.has(name) || project.globalOf(name)) return LIBRARY;
    const hosted = hostMember(globalsWith(project, name, file), name);
    if (hosted) return hosted;
    const writes = places.global(name, file)?.writes() ?? [];
    return writes.length > 0
      ? variable(writes.map(({ node }) => node.parent).filter((code) => code && !ts.isSourceFile(code)))
      : NOWHERE;
  }

  private readonly findFromTop = (binding: Binding): Origin => this.find(binding, []);

  private find(binding: Binding, visited: readonly Export[]): Origin {
    const origin = this.findDeclared(binding, visited);
    if (origin.kind !== 'variable' || origin.binding || origin === NOWHERE) return origin;
    const { ts } = this.project;
    const fillers = binding.references.flatMap((use) => (!isWriteTarget(ts, use) && fillerAt(ts, use)) || []);
    return { ...origin, ...variable(origin.code.concat(fillers), origin.isParameter), binding };
  }

  private findDeclared({ name, text, writes }: Binding, visited: readonly Export[]): Origin {
    const { ts, vocabulary } = this.project;
    if (vocabulary.namespaces.has(text)) return LIBRARY;
    const { parent } = name;
    if (ts.isVariableDeclaration(parent) && parent.initializer && writes.length === 0)
      return this.ofValue(parent.initializer, parent, visited);
    if (ts.isImportSpecifier(parent))
      return this.ofImport(parent.parent.parent.parent.moduleSpecifier, (parent.propertyName ?? name).text, visited);
    if (ts.isNamespaceImport(parent)) return this.ofImport(parent.parent.parent.moduleSpecifier, undefined, visited);
    if (ts.isImportClause(parent)) return this.ofImport(parent.parent.moduleSpecifier, 'default', visited);
    if (ts.isImportEqualsDeclaration(parent) && ts.isExternalModuleReference(parent.moduleReference))
      return this.ofImport(parent.moduleReference.expression, undefined, visited);
    if (ts.isClassLike(parent) || ts.isFunctionLike(parent)) return this.ofValue(parent, parent, visited);

    const declaration = ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;
    const code = [declaration, ...writes.map((write) => write.parent)];
    for (const node of code) {
      const value = ts.isVariableDeclaration(node) ? node.initializer : ts.isBinaryExpression(node) && node.right;
      const specifier = value && specifierIn(ts, value);
      const source = specifier && this.somewhereIn(specifier);
      if (source && source.kind === 'host')
        return hostMember(source.entry, memberName(ts, (parent as TS.BindingElement).propertyName ?? name)!) ?? NOWHERE;
      if (source) return source;
    }
    return variable(code, ts.isParameter(declaration));
  }

  private ofValue(value: TS.Node, declaration: TS.Node, visited: readonly Export[]): Origin {
    const { ts } = this.project;
    if (isClassNode(ts, value)) return { kind: 'class', node: value };
    if (ts.isFunctionLike(value)) return { kind: 'function', code: [value] };
    const specifier = specifierIn(ts, value as TS.Expression);
    if (!specifier) return { ...variable([declaration]), value: value as TS.Expression };
    return ts.isPropertyAccessExpression(value)
      ? this.somewhereIn(specifier)
      : this.ofImport(specifier, undefined, visited);
  }

  somewhereIn(specifier: TS.Expression): Origin {
    const origin = this.ofImport(specifier, undefined, []);
    return origin.kind === 'module' ? { kind: 'vague', file: origin.file } : origin;
  }

  /** Without a name, it is about the whole module. */
  ofImport(specifier: TS.Expression, name: string | undefined, visited: readonly Export[] = []): Origin {
    const { project } = this;
    if (!project.ts.isStringLiteralLike(specifier)) return NOWHERE;
    if (project.moduleOf(specifier.text)) return LIBRARY;
    const hosted = hostModule(project.hosts, specifier.text);
    if (hosted) return hostMember(hosted, name ?? 'default') ?? NOWHERE;
    const file = project.checker.resolveModule(specifier);
    const installed = file && installedPackageOf(file);
    if (!file || installed) return installed && project.moduleOf(installed.packageName) ? LIBRARY : NOWHERE;
    if (name === undefined) return { kind: 'module', file };
    return visited.length === 0 ? this.ofExport(file, name) : this.findExport(file, name, visited);
  }
}

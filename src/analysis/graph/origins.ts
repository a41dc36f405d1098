// Where names get their values, as far as declarations show it. Nothing is evaluated.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { installedPackageOf } from './checker.js';
import { classIndexOf } from '../syntax/class-index.js';
import { type Export, exportsOf } from '../syntax/exports.js';
import type { Binding } from '../syntax/file-index.js';
import type { Project } from './project.js';
import { calleeName, isAccess, isWriteTarget, unwrap } from '../syntax/nodes.js';

export type Origin =
  | { readonly kind: 'library' }
  /** A module of the project. `vague` if it is some part of one that its exports do not pin down. */
  | { readonly kind: 'module' | 'vague'; readonly file: TS.SourceFile }
  | { readonly kind: 'class'; readonly node: TS.ClassLikeDeclaration }
  | { readonly kind: 'function'; readonly code: readonly TS.Node[] }
  | { readonly kind: 'variable'; readonly code: readonly TS.Node[]; readonly isParameter: boolean };

const LIBRARY: Origin = { kind: 'library' };
const NOWHERE = variable([]);

function variable(code: readonly TS.Node[], isParameter: boolean = false): Origin {
  return { kind: 'variable', code: code.slice(0, BUDGETS.signSources), isParameter };
}

/** The `import`s and `require`s that an expression passes on: `(await import('x')).y`, `__toESM(require('x'))`. */
function specifierIn(ts: typeof TS, expression: TS.Expression): TS.Expression | undefined {
  const node = unwrap(ts, expression);
  if (ts.isAwaitExpression(node) || ts.isPropertyAccessExpression(node)) return specifierIn(ts, node.expression);
  const argument = ts.isCallExpression(node) ? node.arguments[0] : undefined;
  if (!argument) return undefined;
  const { expression: callee } = node as TS.CallExpression;
  const name = calleeName(ts, callee);
  if (name === 'require' || callee.kind === ts.SyntaxKind.ImportKeyword) return argument;
  return name?.startsWith('_') ? specifierIn(ts, argument) : undefined;
}

/** The assignments and calls that put something into what a variable holds: `state.model = ...`, `list.push(...)`. */
function fillersOf(ts: typeof TS, { references }: Binding): TS.Node[] {
  return references.flatMap((use) => {
    let target: TS.Node = use;
    while (isAccess(ts, target.parent) && target.parent.expression === target) target = target.parent;
    const { parent } = target;
    const adds = ts.isCallExpression(parent) && /^(push|set)$/.test(calleeName(ts, parent.expression) ?? '');
    return target !== use && (adds ? parent.expression === target : isWriteTarget(ts, target)) ? parent : [];
  });
}

export class Origins {
  private readonly known = new Map<Binding, Origin>();
  private readonly bases = new Map<TS.ClassLikeDeclaration, Origin>();
  private readonly memberNames = new Map<TS.Node, ReadonlySet<string | undefined> | undefined>();
  private readonly exports = new Map<TS.SourceFile, Map<string, Origin>>();

  constructor(private readonly project: Project) {}

  of(binding: Binding): Origin {
    return remembered(this.known, binding, this.findFromTop);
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
    if (visited.includes(entry) || entry.kind === 'unstable') return { kind: 'vague', file };
    const onward = [...visited, entry];
    if (entry.kind === 'forwarded') return this.ofImport(entry.specifier, entry.name, onward);
    if (entry.kind === 'binding') return this.find(entry.binding, onward);
    const binding = indexOf(ts, exporter).bindings.get(entry.node);
    return binding ? this.find(binding, onward) : this.ofValue(entry.node, entry.node, onward);
  }

  /** The class of the project that a class extends, or what else it does. */
  baseOf(heir: TS.ClassLikeDeclaration): Origin {
    return remembered(this.bases, heir, () => this.findBase(heir));
  }

  private findBase({ heritageClauses }: TS.ClassLikeDeclaration): Origin {
    const { ts } = this.project;
    const base = heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
    const name = base && ts.isPropertyAccessExpression(base) ? base.expression : base;
    const binding = name && indexOf(ts, name.getSourceFile()).bindings.get(name);
    if (!binding) return base ? variable([base]) : NOWHERE;
    const origin = this.of(binding);
    return origin.kind === 'module' && name !== base ? this.ofExport(origin.file, calleeName(ts, base!)!) : origin;
  }

  /** The names of the members that a class or its bases declare. Undefined if a base is not a plain class. */
  memberNamesOf(heir: TS.ClassLikeDeclaration): ReadonlySet<string | undefined> | undefined {
    return remembered(this.memberNames, heir, () => {
      const chain = new Set([heir]);
      for (const owner of chain) {
        const base = this.baseOf(owner);
        if (base.kind === 'class') chain.add(base.node);
        else if (base !== NOWHERE && base !== LIBRARY) return undefined;
      }
      return new Set([
        undefined,
        ...[...chain].flatMap((owner) => [...classIndexOf(owner, this.project.ts).members.keys()]),
      ]);
    });
  }

  /** Without a binding, the name is a global. */
  ofName(name: string, binding: Binding | undefined): Origin {
    const { project } = this;
    if (binding) return this.of(binding);
    return project.vocabulary.namespaces.has(name) || project.globalOf(name) ? LIBRARY : NOWHERE;
  }

  private readonly findFromTop = (binding: Binding): Origin => this.find(binding, []);

  private find(binding: Binding, visited: readonly Export[]): Origin {
    const origin = this.findDeclared(binding, visited);
    if (origin.kind !== 'variable' || !this.project.ts.isSourceFile(binding.container)) return origin;
    return variable(origin.code.concat(fillersOf(this.project.ts, binding)));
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
      if (specifier) return this.somewhereIn(specifier);
    }
    return variable(code, ts.isParameter(declaration));
  }

  private ofValue(value: TS.Node, declaration: TS.Node, visited: readonly Export[]): Origin {
    const { ts } = this.project;
    if (ts.isClassLike(value)) return { kind: 'class', node: value };
    if (ts.isFunctionLike(value)) return { kind: 'function', code: [value] };
    const specifier = specifierIn(ts, value as TS.Expression);
    if (!specifier) return variable([declaration]);
    return ts.isPropertyAccessExpression(value)
      ? this.somewhereIn(specifier)
      : this.ofImport(specifier, undefined, visited);
  }

  somewhereIn(specifier: TS.Expression): Origin {
    const origin = this.ofImport(specifier, undefined, []);
    return origin.kind === 'module' ? { kind: 'vague', file: origin.file } : origin;
  }

  /** Without a name, it is about the whole module. */
  private ofImport(specifier: TS.Expression, name: string | undefined, visited: readonly Export[]): Origin {
    const { project } = this;
    if (!project.ts.isStringLiteralLike(specifier)) return NOWHERE;
    if (project.moduleOf(specifier.text)) return LIBRARY;
    const file = project.checker.resolveModule(specifier);
    const installed = file && installedPackageOf(file);
    if (!file || installed) return installed && project.moduleOf(installed.packageName) ? LIBRARY : NOWHERE;
    if (name === undefined) return { kind: 'module', file };
    return visited.length === 0 ? this.ofExport(file, name) : this.findExport(file, name, visited);
  }
}

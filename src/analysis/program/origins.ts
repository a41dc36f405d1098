// Where names get their values, as far as declarations show it. Nothing is evaluated.
import type TS from 'typescript';
import { remembered } from '../memo.js';
import { indexOf } from './binder.js';
import { installedPackageOf } from './checker.js';
import { classIndexOf } from './class-index.js';
import { exportsOf } from './exports.js';
import type { Binding } from './file-index.js';
import type { Project } from './project.js';
import { calleeName, unwrap } from './syntax.js';

export type Origin =
  | { readonly kind: 'library' }
  /** A module of the project. `vague` if it is some part of one that its exports do not pin down. */
  | { readonly kind: 'module' | 'vague'; readonly file: TS.SourceFile }
  | { readonly kind: 'class'; readonly node: TS.ClassLikeDeclaration }
  | { readonly kind: 'function' | 'variable'; readonly code: readonly TS.Node[] };

const LIBRARY: Origin = { kind: 'library' };
const NOWHERE: Origin = { kind: 'variable', code: [] };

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

export class Origins {
  private readonly known = new Map<Binding, Origin>();
  private readonly bases = new Map<TS.ClassLikeDeclaration, Origin>();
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
  private findExport(file: TS.SourceFile, name: string, visited: TS.SourceFile[]): Origin {
    if (visited.filter((other) => other === file).length > 1) return NOWHERE;
    const { named, stars, whole } = exportsOf(file, this.project.ts);
    const entry = named.get(name);
    const onward = [...visited, file];
    if (entry?.kind === 'binding') return this.find(entry.binding, onward);
    if (entry?.kind === 'forwarded') return this.ofImport(entry.specifier, entry.name, onward);
    if (entry?.kind === 'expression') return this.ofValue(entry.node, entry.node, onward);
    if (entry || whole || name === 'default') return { kind: 'vague', file };
    for (const star of stars) {
      const origin = this.ofImport(star, name, onward);
      if (origin !== NOWHERE) return origin;
    }
    return NOWHERE;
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
    if (!binding) return base ? { kind: 'variable', code: [base] } : NOWHERE;
    const origin = this.of(binding);
    return origin.kind === 'module' && name !== base ? this.ofExport(origin.file, calleeName(ts, base!)!) : origin;
  }

  /** The code in a class's own text that gives a member its value. Without a name, what constructing it runs. */
  ofMember(
    owner: TS.ClassLikeDeclaration,
    name: string | undefined,
  ): { code: readonly TS.Node[]; isFunction: boolean } {
    const { ts } = this.project;
    const { members, declarations } = classIndexOf(owner, ts);
    const declared = members.get(name ?? 'constructor') ?? [];
    const field = declarations.get(name);
    const fields =
      name === undefined ? [...declarations.values()].filter(ts.isPropertyDeclaration) : field ? [field] : [];
    return {
      code: fields.length > 0 ? [...declared, ...fields] : declared,
      isFunction: ts.isFunctionLike(declared[0]),
    };
  }

  ofGlobal(name: string): Origin {
    const { project } = this;
    return project.vocabulary.namespaces.has(name) || project.globalOf(name) ? LIBRARY : NOWHERE;
  }

  private readonly findFromTop = (binding: Binding): Origin => this.find(binding, []);

  private find({ name, text, writes }: Binding, visited: TS.SourceFile[]): Origin {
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
    return { kind: 'variable', code };
  }

  private ofValue(value: TS.Node, declaration: TS.Node, visited: TS.SourceFile[]): Origin {
    const { ts } = this.project;
    if (ts.isClassLike(value)) return { kind: 'class', node: value };
    if (ts.isFunctionLike(value)) return { kind: 'function', code: [value] };
    const specifier = specifierIn(ts, value as TS.Expression);
    if (!specifier) return { kind: 'variable', code: [declaration] };
    return ts.isPropertyAccessExpression(value)
      ? this.somewhereIn(specifier)
      : this.ofImport(specifier, undefined, visited);
  }

  private somewhereIn(specifier: TS.Expression): Origin {
    const origin = this.ofImport(specifier, undefined, []);
    return origin.kind === 'module' ? { kind: 'vague', file: origin.file } : origin;
  }

  /** Without a name, it is about the whole module. */
  private ofImport(specifier: TS.Expression, name: string | undefined, visited: TS.SourceFile[]): Origin {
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

// Most code never touches a tensor. These tests read that off its text, before anything is interpreted.
import type TS from 'typescript';
import { libraryOfSpecifier } from './specifiers.js';
import type { Session } from '../session.js';
import { type Binding, type FileIndex, indexOf, usesWithin } from './binder.js';
import { installedPackageOf } from './checker.js';
import { classIndexOf, classOfThis } from './class-index.js';
import { exportsOf } from './exports.js';
import { NAMESPACE_NAME } from './reach.js';
import { contains, isAccess, isStatic, memberName } from './syntax.js';

const MAX_DEPTH = 60;

export function mentionsTensorType(type: TS.Node | undefined): boolean {
  return type !== undefined && /Tensor|Scalar|\.Array|\bArray\b(?!<)|NdArray/.test(type.getText());
}

/** Lists, strings and sets have some of a tensor's methods, and are far more common. */
export function isCommonMethod(name: string): boolean {
  return (
    name in Array.prototype ||
    name in Float32Array.prototype ||
    name in String.prototype ||
    name in Map.prototype ||
    name === 'add'
  );
}

const HOUSEKEEPING =
  /^(util|serialization|env|ENV|engine|backend|backend_util|io|dispose\w*|memory|ready|(get|set|find|register)Backend\w*|nextFrame|version\w*)$/;

/** A use of a library that makes no tensor: `tf.ready()`, `util.assert(...)`, `x instanceof Tensor`. */
function isHousekeeping(ts: typeof TS, { parent, text }: TS.Identifier): boolean {
  const isTest = ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.InstanceOfKeyword;
  return (
    isTest || HOUSEKEEPING.test(text) || (ts.isPropertyAccessExpression(parent) && HOUSEKEEPING.test(parent.name.text))
  );
}

/** How near code is to tensors: it has nothing to do with them, uses code that has, or names a library or its types. */
export type Nearness = 'none' | 'indirect' | 'direct';

export class Signs {
  private readonly known = new Map<object, Nearness>();
  private readonly ts: typeof TS;
  private depth = 0;

  constructor(private readonly session: Session) {
    this.ts = session.ts;
  }

  private remember(key: object, find: () => Nearness): Nearness {
    const known = this.known.get(key);
    if (known) return known;
    if (this.depth > MAX_DEPTH) return 'indirect';
    // Code that is on the way to itself adds nothing.
    this.known.set(key, 'none');
    this.depth++;
    const nearness = find();
    this.depth--;
    this.known.set(key, nearness);
    return nearness;
  }

  /** Of a class, only what constructing it runs counts. */
  ofUnit(unit: TS.Node): Nearness {
    const { ts } = this;
    if (!ts.isClassLike(unit)) return this.ofCode(unit);
    const parts = unit.members.filter(
      (member) => ts.isConstructorDeclaration(member) || (ts.isPropertyDeclaration(member) && !isStatic(ts, member)),
    );
    const own = parts.map((part) => this.ofCode(part));
    // A constructor may hand sizes to its base's.
    const inherits = (): boolean =>
      parts.some(ts.isConstructorDeclaration) &&
      unit.heritageClauses?.some((clause) => this.ofCode(clause) !== 'none') === true;
    return own.includes('direct') ? 'direct' : own.includes('indirect') || inherits() ? 'indirect' : 'none';
  }

  namesLibrary(use: TS.Identifier, index: FileIndex = indexOf(this.ts, use.getSourceFile())): boolean {
    const binding = index.bindings.get(use);
    return binding
      ? this.isLibraryName(binding)
      : NAMESPACE_NAME.test(use.text) || Object.hasOwn(this.session.settings.globals ?? {}, use.text);
  }

  private ofCode(node: TS.Node): Nearness {
    const { ts } = this;
    return this.remember(node, () => {
      if (ts.isFunctionLike(node) && node.parameters.some(({ type }) => mentionsTensorType(type))) return 'direct';
      const index = indexOf(ts, node.getSourceFile());
      const uses = usesWithin(index, node);

      if (uses.some((use) => ts.isIdentifier(use) && this.namesLibrary(use, index) && !isHousekeeping(ts, use)))
        return 'direct';
      const leadsOn = (use: TS.Identifier | TS.ThisExpression): boolean => {
        const binding = index.bindings.get(use);
        if (ts.isIdentifier(use) && use.text === 'require') return true;
        if (binding)
          return (
            (!contains(node, binding.name) || this.specifierOf(binding) !== undefined) &&
            !this.isLibraryName(binding) &&
            this.ofBinding(binding) !== 'none'
          );
        return use.kind === ts.SyntaxKind.ThisKeyword && this.memberLeadsOn(use);
      };
      const isDocumented = (): boolean =>
        ts.isFunctionLike(node) &&
        /@param\s*\{[^}]*(Tensor|\.Array)/.test(
          node
            .getSourceFile()
            .text.slice(ts.isVariableDeclaration(node.parent) ? node.parent.parent.pos : node.pos, node.getStart()),
        );
      return uses.some((use) => this.hasTensorMember(use)) || isDocumented() || uses.some(leadsOn)
        ? 'indirect'
        : 'none';
    });
  }

  /** Whether a chain of members and calls that starts at `use` has one that only tensors have. */
  private hasTensorMember(use: TS.Node): boolean {
    const { ts } = this;
    for (
      let link = use.parent;
      isAccess(ts, link) ||
      ts.isCallExpression(link) ||
      ts.isParenthesizedExpression(link) ||
      ts.isAwaitExpression(link);
      link = link.parent
    ) {
      const name = ts.isPropertyAccessExpression(link) ? link.name.text : undefined;
      if (
        name &&
        (name === 'shape' ||
          (this.session.isTensorMethod(name) &&
            ts.isCallExpression(link.parent) &&
            !isCommonMethod(name) &&
            !/^(Math|console)$/.test(ts.isIdentifier(use) ? use.text : '')))
      )
        return true;
    }
    return false;
  }

  private memberLeadsOn(self: TS.Node): boolean {
    const { ts } = this;
    const owner = classOfThis(self, ts) as TS.ClassLikeDeclaration | undefined;
    if (!owner || !ts.isPropertyAccessExpression(self.parent)) return false;
    const { text: name } = self.parent.name;
    const declaration = classIndexOf(owner, ts).declarations.get(name);
    const writes = indexOf(ts, owner.getSourceFile()).propertyWrites.get(name) ?? [];
    const members = owner.members.filter((member) => memberName(ts, member.name) === name);
    const sources = [...members, ...(declaration ? [declaration] : []), ...writes.map(({ parent }) => parent)];
    if (sources.length === 0) return owner.heritageClauses?.some((clause) => this.ofCode(clause) !== 'none') ?? false;
    return sources.some((source) => this.ofSource(source) !== 'none');
  }

  /** Code that gives a name its value, with the local variables that it reads. */
  private ofSource(node: TS.Node): Nearness {
    return mentionsTensorType((node as { type?: TS.Node }).type) ? 'direct' : this.ofCode(node);
  }

  private declarationOf({ name }: Binding): TS.Node {
    return this.ts.isBindingElement(name.parent) ? this.ts.walkUpBindingElementsAndPatterns(name.parent) : name.parent;
  }

  /** The specifier of the import or `require` that declares a name. */
  private specifierOf(binding: Binding): TS.StringLiteralLike | undefined {
    const { ts } = this;
    const declaration = this.declarationOf(binding);
    const find = (node: TS.Node): TS.StringLiteralLike | undefined => {
      if (ts.isStringLiteralLike(node)) {
        const { parent } = node;
        return !ts.isCallExpression(parent) || /^(require|import)$/.test(parent.expression.getText())
          ? node
          : undefined;
      }
      const isPath =
        ts.isCallExpression(node) ||
        ts.isAwaitExpression(node) ||
        ts.isParenthesizedExpression(node) ||
        ts.isPropertyAccessExpression(node) ||
        ts.isExternalModuleReference(node);
      return isPath ? ts.forEachChild(node, find) : undefined;
    };
    if (ts.isVariableDeclaration(declaration))
      return declaration.initializer && !ts.isStringLiteralLike(declaration.initializer)
        ? find(declaration.initializer)
        : undefined;
    if (ts.isImportEqualsDeclaration(declaration)) return find(declaration.moduleReference);
    const specifier = ts.isParameter(declaration)
      ? undefined
      : ts.findAncestor(declaration, ts.isImportDeclaration)?.moduleSpecifier;
    return specifier && find(specifier);
  }

  private isLibraryName(binding: Binding): boolean {
    if (this.known.has(binding.name)) return this.known.get(binding.name) === 'direct';
    return (
      this.remember(binding.name, () => {
        const specifier = this.specifierOf(binding);
        const isLibrary =
          specifier && libraryOfSpecifier(specifier.text, this.session.libraries, this.session.settings);
        return isLibrary || NAMESPACE_NAME.test(binding.name.text) ? 'direct' : 'none';
      }) === 'direct'
    );
  }

  private ofBinding(binding: Binding): Nearness {
    const { ts } = this;
    return this.remember(binding, () => {
      if (this.isLibraryName(binding)) return 'direct';
      const specifier = this.specifierOf(binding);
      const { parent } = binding.name;
      if (specifier)
        return this.ofExport(
          specifier,
          ts.isImportSpecifier(parent) ? (parent.propertyName ?? parent.name).text : undefined,
        );
      const sources = [this.declarationOf(binding), ...binding.writes.map((write) => write.parent)];
      return sources.some((source) => this.ofSource(source) !== 'none') ? 'indirect' : 'none';
    });
  }

  /** Without a name, it is about the whole module. */
  private ofExport(specifier: TS.Expression, name: string | undefined): Nearness {
    const { ts, session } = this;
    if (!ts.isStringLiteralLike(specifier)) return 'none';
    if (libraryOfSpecifier(specifier.text, session.libraries, session.settings)) return 'direct';
    const file = session.checker.resolveModule(specifier);
    const installed = file && installedPackageOf(file);
    if (!file || installed)
      return installed && libraryOfSpecifier(installed.packageName, session.libraries, session.settings)
        ? 'direct'
        : 'none';
    const entry = name === undefined ? undefined : exportsOf(file, ts).named.get(name);
    if (entry?.kind === 'binding') return this.ofBinding(entry.binding);
    if (entry?.kind === 'forwarded') return this.remember(entry, () => this.ofExport(entry.specifier, entry.name));
    return session.mayUseTensors(file) ? 'indirect' : 'none';
  }
}

import type TS from 'typescript';
import { memoised } from '../memo.js';
import { type Access, accessedName, assignmentTo, hasBody, isContainer, isStatic, isWriteTarget } from './syntax.js';

/** A declared name, with every use of it in its file. */
export interface Binding {
  readonly name: TS.Identifier;
  /** The function or file that it lives in. */
  readonly container: TS.Node;
  /** The block that it is visible in. */
  readonly block: TS.Node;
  readonly isVar: boolean;
  readonly references: TS.Identifier[];
  /** Assignments to it, and declarations after the first. */
  readonly writes: TS.Identifier[];
}

/** What one pass over a file's syntax finds. Asking the checker for each name would cost several times as much. */
export interface FileIndex {
  readonly bindings: ReadonlyMap<TS.Node, Binding>;
  /** The names that each block declares. */
  readonly blocks: ReadonlyMap<TS.Node, ReadonlyMap<string, Binding>>;
  /** Every use of a binding, and every `this`, in source order. */
  readonly uses: readonly (TS.Identifier | TS.ThisExpression)[];
  readonly accesses: ReadonlyMap<string, readonly Access[]>;
  readonly propertyWrites: ReadonlyMap<string, readonly Access[]>;
  /** Functions, classes and static initialisers, outermost first. */
  readonly units: readonly TS.Node[];
}

function append<T>(map: Map<string, T[]>, key: string, item: T): void {
  if (!map.get(key)?.push(item)) map.set(key, [item]);
}

class Binder implements FileIndex {
  readonly bindings = new Map<TS.Node, Binding>();
  readonly blocks = new Map<TS.Node, Map<string, Binding>>();
  readonly uses: (TS.Identifier | TS.ThisExpression)[] = [];
  readonly accesses = new Map<string, Access[]>();
  readonly propertyWrites = new Map<string, Access[]>();
  readonly units: TS.Node[] = [];
  private container: TS.Node;
  private block: TS.Node;

  constructor(
    private readonly ts: typeof TS,
    file: TS.SourceFile,
  ) {
    this.container = this.block = file;
    ts.forEachChild(file, this.visit);
    const names = this.uses.filter((use) => ts.isIdentifier(use));
    for (const use of names) this.declareIfImplicit(use, file);
    for (const use of names) this.resolve(use);
  }

  /** A script that assigns to an undeclared name makes a global of it. */
  private declareIfImplicit(use: TS.Identifier, file: TS.SourceFile): void {
    if (assignmentTo(this.ts, use) && use.text !== 'exports' && !lookUp(this, use.text, use))
      this.declare(use, file, true);
  }

  private resolve(use: TS.Identifier): void {
    const binding = lookUp(this, use.text, use);
    if (!binding) return;
    this.bindings.set(use, binding);
    binding.references.push(use);
    if (use !== binding.name && isWriteTarget(this.ts, use)) binding.writes.push(use);
  }

  private declare(name: TS.Identifier, block: TS.Node, isVar: boolean = false): void {
    if (!this.blocks.has(block)) this.blocks.set(block, new Map());
    const names = this.blocks.get(block)!;
    names.get(name.text)?.writes.push(name);
    if (!names.has(name.text)) {
      const container = isContainer(this.ts, block) ? block : this.container;
      names.set(name.text, { name, container, block, isVar, references: [], writes: [] });
    }
    this.bindings.set(name, names.get(name.text)!);
  }

  private visitName(name: TS.Identifier): void {
    const { ts } = this;
    const parent = name.parent as TS.Node & { name?: TS.Node; propertyName?: TS.Node; label?: TS.Node };
    if (ts.isExportSpecifier(parent)) {
      if (name === (parent.propertyName ?? parent.name) && !parent.parent.parent.moduleSpecifier) this.uses.push(name);
    } else if (parent.name !== name || parent.kind === ts.SyntaxKind.ShorthandPropertyAssignment) {
      if (parent.propertyName !== name && parent.label !== name) this.uses.push(name);
    } else if (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent) || ts.isParameter(parent)) {
      const root = ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;
      const hoisted = !ts.isCatchClause(root.parent) && !(root.parent.flags & ts.NodeFlags.BlockScoped);
      this.declare(name, hoisted ? this.container : this.block, hoisted && !ts.isParameter(root));
    } else if (ts.isFunctionExpression(parent) || ts.isClassExpression(parent)) {
      this.declare(name, parent);
    } else if (
      ts.isImportClause(parent) ||
      ts.isImportSpecifier(parent) ||
      ts.isNamespaceImport(parent) ||
      ts.isImportEqualsDeclaration(parent)
    ) {
      this.declare(name, this.block);
    }
  }

  private visitAccess(node: Access): void {
    const name = accessedName(this.ts, node);
    if (name === undefined) return;
    append(this.accesses, name, node);
    if (isWriteTarget(this.ts, node)) append(this.propertyWrites, name, node);
  }

  private opensBlock(node: TS.Node): boolean {
    const { SyntaxKind: Kind } = this.ts;
    switch (node.kind) {
      case Kind.Block:
        return !isContainer(this.ts, node.parent);
      case Kind.ForStatement:
      case Kind.ForInStatement:
      case Kind.ForOfStatement:
      case Kind.CaseBlock:
      case Kind.CatchClause:
      case Kind.ModuleBlock:
        return true;
      default:
        return false;
    }
  }

  private readonly visit = (node: TS.Node): void => {
    const { ts, container, block } = this;
    if (ts.isIdentifier(node)) return this.visitName(node);
    if (node.kind === ts.SyntaxKind.ThisKeyword) return void this.uses.push(node as TS.ThisExpression);
    if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) this.visitAccess(node);
    else if (!ts.isCallExpression(node) && !ts.isBinaryExpression(node)) {
      if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
      if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
      if (ts.isFunctionLike(node) && !hasBody(ts, node)) return;
      const named =
        ts.isFunctionDeclaration(node) ||
        ts.isClassDeclaration(node) ||
        ts.isEnumDeclaration(node) ||
        ts.isModuleDeclaration(node);
      if (named && node.name && ts.isIdentifier(node.name)) this.declare(node.name, block);
      if (ts.isClassLike(node) || (ts.isFunctionLike(node) ? !ts.isConstructorDeclaration(node) : isStatic(ts, node)))
        this.units.push(node);
      if (isContainer(ts, node)) this.container = this.block = node;
      else if (this.opensBlock(node)) this.block = node;
    }
    ts.forEachChild(node, this.visit);
    this.container = container;
    this.block = block;
  };
}

/** The binding that `name` refers to at `node`. */
export function lookUp(index: FileIndex, name: string, node: TS.Node): Binding | undefined {
  for (let block: TS.Node | undefined = node; block; block = block.parent) {
    const binding = index.blocks.get(block)?.get(name);
    if (binding) return binding;
  }
  return undefined;
}

/** The uses of names and of `this` inside `node`. */
export function usesWithin(index: FileIndex, node: TS.Node): FileIndex['uses'] {
  const firstFrom = (position: number): number => {
    let [low, high] = [0, index.uses.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (index.uses[middle]!.pos < position) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return index.uses.slice(firstFrom(node.pos), firstFrom(node.end));
}

const bind = memoised((file: TS.SourceFile, ts: typeof TS): FileIndex => new Binder(ts, file));

export function indexOf(ts: typeof TS, file: TS.SourceFile): FileIndex {
  return bind(file, ts);
}

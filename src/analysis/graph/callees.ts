// What an expression stands for, as far as declarations show it. Nothing is evaluated.
import type TS from 'typescript';
import { Op, type Table } from '../contract/library.js';
import { remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassNode, isClassNode } from '../syntax/class-index.js';
import { exportsOf } from '../syntax/exports.js';
import type { Binding } from '../syntax/file-index.js';
import {
  accessedName,
  assignmentTo,
  bareCallee,
  calleeName,
  containerOf,
  hasBody,
  type Invocation,
  isAccess,
  isAsync,
  isInlineCallback,
  isStatic,
  memberName,
  outermost,
  thisContainerOf,
  unitOf,
} from '../syntax/nodes.js';
import { builtinMethod } from './builtin-effects.js';
import { globalsWith, hostMethod } from './hosts.js';
import { hostMember, type Origin } from './origins.js';
import { specifierIn } from '../syntax/imports.js';
import type { Project } from './project.js';

export type Denotation =
  | { readonly kind: 'library' }
  | { readonly kind: 'host'; readonly entry: Table | Op }
  /** A name that no file declares, or a member of one: `Object.assign`. */
  | { readonly kind: 'global'; readonly path: string }
  | { readonly kind: 'module'; readonly file: TS.SourceFile }
  /** One of these functions: a method and its overrides. */
  | { readonly kind: 'function'; readonly nodes: readonly TS.FunctionLikeDeclaration[] }
  | { readonly kind: 'class' | 'instance'; readonly node: ClassNode }
  /** An object that this expression makes: a literal, a `new` of something else, or a call of the host's `op`. */
  | { readonly kind: 'made'; readonly node: TS.Expression; readonly op?: Op }
  /** The function that sets the slot which this call makes. */
  | { readonly kind: 'setter'; readonly node: TS.Expression; readonly op: Op };

const MAX_DEPTH = 12;

export class Callees {
  private readonly known = new Map<TS.Node, Denotation | undefined>();
  private readonly units = new Map<TS.Node, TS.Node>();

  constructor(private readonly project: Project) {}

  denotationOf(node: TS.Expression): Denotation | undefined {
    return remembered(this.known, node, () => this.denote(node, 0));
  }

  /** The functions that a call may run with its arguments, if they are the project's. */
  functionsCalledBy(callee: TS.Expression): readonly TS.FunctionLikeDeclaration[] | undefined {
    const { ts, classes } = this.project;
    const isSuper = callee.kind === ts.SyntaxKind.SuperKeyword;
    const found = this.denotationOf(callee);
    if (found?.kind === 'function') return found.nodes;
    if (found?.kind !== 'class' && !(isSuper && found?.kind === 'instance')) return undefined;
    const construct = classes
      .chainOf(found.node)
      .map((owner) => this.project.classes.indexOf(owner).construct)
      .find(Boolean);
    return construct && [construct];
  }

  /** The host's model of a call. */
  hostOpOf({ expression }: Invocation): Op | undefined {
    const found = this.denotationOf(expression);
    if (found?.kind === 'host') return found.entry instanceof Op ? found.entry : undefined;
    const isOpen = !found || found.kind === 'global';
    return isOpen ? hostMethod(this.project.hosts, calleeName(this.project.ts, expression) ?? '') : undefined;
  }

  /** The unit that a node runs as part of. A callback that is run in place is part of the function around it. */
  runningUnitOf(node: TS.Node): TS.Node {
    const { ts } = this.project;
    if (ts.isSourceFile(node)) return node;
    const container = containerOf(ts, node);
    return remembered(this.units, container, () =>
      this.runsAtOnce(container) ? this.runningUnitOf(container) : unitOf(ts, container),
    );
  }

  private runsAtOnce(fn: TS.Node): boolean {
    const { ts, vocabulary } = this.project;
    if (!isInlineCallback(ts, fn) || isAsync(ts, fn) || (fn as TS.FunctionExpression).asteriskToken) return false;
    const { expression } = outermost(ts, fn).parent as Invocation;
    const name = calleeName(ts, expression) ?? '';
    const visitsItems = builtinMethod(name)?.passes?.includes('item') === true;
    return bareCallee(ts, expression) === fn || visitsItems || vocabulary.scopes.has(name);
  }

  private denote(given: TS.Expression, depth: number): Denotation | undefined {
    const { ts, origins } = this.project;
    const node = bareCallee(ts, given);
    if (depth > MAX_DEPTH) return undefined;
    if (ts.isIdentifier(node)) return this.ofName(node, depth + 1);
    if (ts.isAwaitExpression(node)) return this.denote(node.expression, depth);
    if (isAccess(ts, node)) return this.member(this.denote(node.expression, depth), accessedName(ts, node), depth + 1);
    if (isClassNode(ts, node)) return { kind: 'class', node };
    if (hasBody(ts, node)) return { kind: 'function', nodes: [node] };
    if (node.kind === ts.SyntaxKind.ThisKeyword || node.kind === ts.SyntaxKind.SuperKeyword) return this.ofSelf(node);
    if (ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node)) return { kind: 'made', node };
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;
    const specifier = specifierIn(ts, node);
    if (specifier) return this.ofOrigin(origins.ofImport(specifier, undefined), depth + 1);
    const callee = this.denote(node.expression, depth + 1);
    if (callee?.kind === 'class') return ts.isNewExpression(node) ? { kind: 'instance', node: callee.node } : undefined;
    const op = callee?.kind === 'host' && callee.entry instanceof Op ? callee.entry : undefined;
    const first = node.arguments?.[0];
    const givesArgument = op?.options.flow?.wraps?.length === 0 && !op.options.flow.runs;
    if (givesArgument && first) return this.denote(first, depth + 1);
    return op || (ts.isNewExpression(node) && callee?.kind === 'global') ? { kind: 'made', node, op } : undefined;
  }

  private ofSelf(node: TS.Node): Denotation | undefined {
    const { ts, classes } = this.project;
    const container = thisContainerOf(ts, node);
    const own = this.project.classes.ofThis(node);
    const owner = own && node.kind === ts.SyntaxKind.SuperKeyword ? classes.chainOf(own)[1] : own;
    return owner && { kind: isStatic(ts, container) ? 'class' : 'instance', node: owner };
  }

  private ofName(node: TS.Identifier, depth: number): Denotation | undefined {
    const { project } = this;
    const binding = project.globals.bindingOf(node);
    if (binding) return this.ofBinding(binding, depth);
    if (project.vocabulary.namespaces.has(node.text) || project.globalOf(node.text)) return { kind: 'library' };
    return (
      hostMember(globalsWith(project, node.text, node.getSourceFile()), node.text) ?? {
        kind: 'global',
        path: node.text,
      }
    );
  }

  private ofBinding(binding: Binding, depth: number): Denotation | undefined {
    const { ts, origins } = this.project;
    const { parent } = binding.name;
    const source = ts.isBindingElement(parent) && !parent.dotDotDotToken ? parent.parent.parent : undefined;
    if (source && ts.isVariableDeclaration(source) && source.initializer && binding.writes.length === 0) {
      const element = parent as TS.BindingElement;
      const pattern = element.parent;
      const key = ts.isObjectBindingPattern(pattern)
        ? memberName(ts, element.propertyName ?? binding.name)
        : String(pattern.elements.indexOf(element));
      return this.member(this.denote(source.initializer, depth), key, depth + 1);
    }
    return this.ofOrigin(origins.of(binding), depth);
  }

  private ofOrigin(origin: Origin, depth: number): Denotation | undefined {
    const { ts } = this.project;
    switch (origin.kind) {
      case 'module':
      case 'vague': {
        const { whole } = exportsOf(origin.file, ts);
        if (whole?.kind === 'expression') return this.denote(whole.node as TS.Expression, depth + 1);
        return origin.kind === 'module' ? { kind: 'module', file: origin.file } : undefined;
      }
      case 'function':
        return this.denote(origin.code[0] as TS.Expression, depth + 1);
      case 'variable':
        return origin.value && this.denote(origin.value, depth + 1);
      default:
        return origin;
    }
  }

  private member(owner: Denotation | undefined, name: string | undefined, depth: number): Denotation | undefined {
    const { ts, origins } = this.project;
    if (!owner || name === undefined) return undefined;
    switch (owner.kind) {
      case 'library':
        return owner;
      case 'global':
        return { kind: 'global', path: `${owner.path}.${name}` };
      case 'host':
        return hostMember(owner.entry, name);
      case 'module':
        return this.ofOrigin(origins.ofExport(owner.file, name), depth);
      case 'made': {
        if (owner.op?.options.flow?.slot?.setter === name) return { ...owner, kind: 'setter', op: owner.op };
        const properties = ts.isObjectLiteralExpression(owner.node) ? owner.node.properties : [];
        const property = properties.findLast((one) => memberName(ts, one.name) === name);
        if (!property || indexOf(ts, property.getSourceFile()).propertyWrites.has(name)) return undefined;
        if (ts.isMethodDeclaration(property)) return { kind: 'function', nodes: [property] };
        const value = ts.isPropertyAssignment(property) ? property.initializer : property.name;
        return ts.isAccessor(property) ? undefined : this.denote(value as TS.Expression, depth);
      }
      case 'function':
      case 'setter':
        return undefined;
      default:
        return this.classMember(owner.node, name, owner.kind === 'class', depth);
    }
  }

  private classMember(owner: ClassNode, name: string, wantsStatic: boolean, depth: number): Denotation | undefined {
    const { ts, classes } = this.project;
    const family = classes.chainOf(owner).map((node) => this.project.classes.indexOf(node));
    const members = family
      .flatMap((index) => index.members.get(name) ?? [])
      .filter((one) => isStatic(ts, one) === wantsStatic);
    const methods = members
      .filter((one) => hasBody(ts, one))
      .filter((one) => !ts.isAccessor(one) && !family.some(({ getters }) => getters.has(one)));
    if (methods.length > 0) {
      const overrides = classes
        .subclassesOf(owner)
        .flatMap((node) => this.project.classes.indexOf(node).members.get(name) ?? []);
      return { kind: 'function', nodes: [...methods, ...overrides.filter((one) => hasBody(ts, one))] };
    }
    const values = [
      ...members.flatMap((one) => (ts.isPropertyDeclaration(one) && one.initializer) || []),
      ...family
        .flatMap(({ accesses }) => accesses.get(name) ?? [])
        .flatMap((one) => assignmentTo(ts, one)?.right ?? []),
    ].filter(({ kind }) => kind !== ts.SyntaxKind.NullKeyword);
    return values.length === 1 ? this.denote(values[0]!, depth) : undefined;
  }
}

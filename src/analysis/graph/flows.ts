// Effect summaries: what the program may do with the value of an expression. They come from syntax alone.
import type TS from 'typescript';
import { remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassNode, isClassNode } from '../syntax/class-index.js';
import {
  type Access,
  hasModifier,
  isDeclared,
  isStatic,
  isWriteTarget,
  memberName,
  outermost,
} from '../syntax/nodes.js';
import { ANY, type Effect, effectsOnMember, outsideEffect } from './effects.js';
import type { Project } from './project.js';
import { type InstanceUses, Walk } from './walk.js';

/** Where a function is called. */
export interface Callers {
  /** Calls of it, and calls that it is lent to. */
  readonly sites: readonly Effect[];
  /** The places where unknown code gets it. */
  readonly escapes: readonly Effect[];
}

/** Following a result to the callers is a walk of its own. Walks nest this deep, which also ends their cycles. */
const MAX_NESTING = 2;

export class Flows {
  private readonly uses = new Map<TS.Node, readonly Effect[]>();
  private readonly declarations = new Map<TS.Node, readonly Effect[]>();
  private readonly instances = new Map<ClassNode, InstanceUses>();
  /** What the walks of this one use for their own questions. */
  readonly inner: Flows | undefined;

  constructor(
    private readonly project: Project,
    nesting: number = MAX_NESTING,
  ) {
    this.inner = nesting > 0 ? new Flows(project, nesting - 1) : undefined;
  }

  private walk(start: TS.Node): Walk {
    return new Walk(this.project, this.inner, start);
  }

  /** The effects on the value of an expression. */
  of(node: TS.Node): readonly Effect[] {
    return this.uses.get(node) ?? remembered(this.uses, node, () => this.walk(node).fromExpression(node));
  }

  /** The same for an expression that denotes a place, and may be assigned. */
  ofUse(use: TS.Node): readonly Effect[] {
    const { ts } = this.project;
    const write: Effect = { kind: 'write', path: [], node: use, use, isDirect: true };
    if (isDeclared(ts, use)) return [write];
    // An assignment gives its value too: `const list = (this.list = [])`.
    return isWriteTarget(ts, use) ? [write, ...this.of(use)] : this.of(use);
  }

  /** The effects on what a parameter, or a part of a pattern, is given. */
  ofParameter(parameter: TS.ParameterDeclaration | TS.BindingElement): readonly Effect[] {
    return remembered(this.declarations, parameter, () => this.walk(parameter).fromPattern(parameter.name));
  }

  ofInstances(owner: ClassNode): InstanceUses {
    return remembered(this.instances, owner, () =>
      this.walk(owner).fromInstances(this.project.classes.instancesOf(owner, this)),
    );
  }

  /** The effects on what a function returns. */
  ofResult(fn: TS.FunctionLikeDeclaration): readonly Effect[] {
    return remembered(this.declarations, fn.body!, () => this.walk(fn).fromResult(fn));
  }

  /** The fields that a call such as `this.setState({ model })` writes in the object that it updates. */
  ofUpdate(method: Access): Effect[] {
    const { ts } = this.project;
    const { parent: call } = outermost(ts, method);
    const update = ts.isCallExpression(call) ? call.arguments[0] : undefined;
    if (!update) return [outsideEffect('write', [ANY], method)];
    const keys = ts.isObjectLiteralExpression(update)
      ? update.properties.map(({ name }) => memberName(ts, name) ?? ANY)
      : [ANY];
    return keys.map((key) => ({ kind: 'write', path: [key], node: call, use: method, isDirect: true }));
  }

  /** The effects on a function or class. */
  ofDeclaration(node: TS.Node): readonly Effect[] {
    return remembered(this.declarations, node, () => {
      const { ts } = this.project;
      const owner = isClassNode(ts, node) ? undefined : this.project.classes.ofMember(node);
      if (owner) return this.ofMethod(node);
      const selves = isClassNode(ts, node)
        ? this.project.classes.indexOf(node).staticSelves.flatMap((self) => this.of(self))
        : [];
      const walk = this.walk(node);
      if (ts.isObjectLiteralExpression(node.parent)) return walk.fromProperty(node as TS.ObjectLiteralElement);
      const { name } = node as TS.FunctionDeclaration;
      const binding = name && indexOf(ts, node.getSourceFile()).bindings.get(name);
      const isDefault = hasModifier(ts, node, ts.SyntaxKind.DefaultKeyword);
      const place = binding
        ? this.project.places.variable(binding)
        : isDefault
          ? this.project.places.exported(node.getSourceFile(), 'default')
          : undefined;
      const named = place
        ? [
            ...place.users(this).uses.flatMap((use) => this.ofUse(use)),
            ...this.ofHolders(place.users(this).holders),
            ...place.users(this).outside,
          ]
        : [];
      return [...named, ...selves, ...(ts.isExpression(node) ? this.of(node) : [])];
    });
  }

  ofHolders(holders: readonly { readonly node: TS.Node; readonly key: string }[]): Effect[] {
    return holders.flatMap(({ node, key }) => effectsOnMember(this.of(node), key));
  }

  /** A method is found by its name, on anything that may be an instance of its class. */
  private ofMethod(method: TS.Node): Effect[] {
    const { ts, classes, places } = this.project;
    const owner = this.project.classes.ofMember(method)!;
    const [name] = [...this.project.classes.indexOf(owner).members].find(([, nodes]) => nodes.includes(method)) ?? [];
    if (name === undefined) return [outsideEffect('escape', [], method)];
    const { uses, holders, outside } = (
      isStatic(ts, method) ? places.staticField(owner, name) : places.field(owner, name)
    ).users(this);
    const throughSuper = classes
      .subclassesOf(owner)
      .flatMap((node) => indexOf(ts, node.getSourceFile()).accesses.get(name) ?? [])
      .filter(({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword && !uses.includes(expression.parent));
    const isGetter = classes.indexOf(owner).getters.has(method);
    const effectsAt = (use: TS.Node): readonly Effect[] =>
      isGetter
        ? [{ kind: 'call', path: [], node: use, use, isDirect: true }]
        : isWriteTarget(ts, use)
          ? []
          : this.of(use);
    return [
      ...[...uses, ...throughSuper].flatMap(effectsAt),
      ...this.ofHolders(holders),
      ...outside,
      ...(classes.hasForeignBase(owner) || ts.isSetAccessor(method) ? [outsideEffect('lend', [], method)] : []),
    ];
  }

  /** Those of a constructor are the calls of its class. */
  callersOf(fn: TS.Node): Callers {
    const { ts } = this.project;
    return callersAmong(this.ofDeclaration(ts.isConstructorDeclaration(fn) ? fn.parent : fn));
  }
}

/** Sorts the effects on a function. */
export function callersAmong(effects: readonly Effect[]): Callers {
  const isCall = ({ kind, path }: Effect): boolean =>
    path.length === 0 ? kind === 'call' || kind === 'lend' : kind === 'call' && /^(call|apply|bind)$/.test(path.join());
  const sites = effects
    .filter(isCall)
    .map((effect): Effect => (effect.path.length > 0 ? { ...effect, kind: 'lend' } : effect));
  return {
    sites: [...new Map(sites.map((site) => [site.node, site])).values()],
    escapes: effects.filter(({ kind, path }) => kind === 'escape' && path.length === 0),
  };
}

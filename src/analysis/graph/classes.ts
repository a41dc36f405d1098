// How the classes of a program are related, and who changes their members from outside.
import type TS from 'typescript';
import { BUDGETS } from '../budgets.js';
import { fillerAt } from './builtin-effects.js';
import { memoised, remembered } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type ClassIndex, type ClassNode, declaredClassOf, indexOfDeclaredClass } from '../syntax/class-index.js';
import { hasModifier, isDecorated, thisContainerOf } from '../syntax/nodes.js';
import { componentOf, indexOfComponent } from './components.js';
import { ANY, type Effect, effectsOnMember } from './effects.js';
import type { Flows } from './flows.js';
import type { Project } from './project.js';

interface MemberSources {
  readonly code: readonly TS.Node[];
  /** It is a method or a constructor, and so hides that of a base. */
  readonly isFunction: boolean;
}

const patchesSeenBy = memoised((_flows: Flows) => new Map<ClassNode, ReadonlySet<string>>());
const instancesSeenBy = memoised((_flows: Flows) => new Map<ClassNode, readonly TS.Node[]>());

export class Classes {
  private readonly chains = new Map<ClassNode, readonly ClassNode[]>();
  private readonly subclasses = new Map<ClassNode, readonly ClassNode[]>();
  private readonly families = new Map<ClassNode, readonly ClassNode[]>();
  private readonly sources = new Map<ClassNode, Map<string | undefined, MemberSources>>();
  private readonly components = new Map<ClassNode, ClassIndex>();

  constructor(private readonly project: Project) {}

  indexOf(node: ClassNode): ClassIndex {
    const { project } = this;
    if (!project.ts.isObjectLiteralExpression(node)) return indexOfDeclaredClass(node, project.ts);
    return remembered(this.components, node, () => indexOfComponent(project, node));
  }

  /** The class that a function or field is a member of, or the constructor of. */
  ofMember(member: TS.Node): ClassNode | undefined {
    return declaredClassOf(member, this.project.ts) ?? componentOf(this.project, member);
  }

  /** The class that a `this` is an instance of, or is itself, if it is in one. */
  ofThis(node: TS.Node): ClassNode | undefined {
    return this.ofMember(thisContainerOf(this.project.ts, node));
  }

  /** A class and its bases, as far as they are the project's. */
  chainOf(node: ClassNode): readonly ClassNode[] {
    return remembered(this.chains, node, () => {
      const chain = new Set([node]);
      for (const owner of chain) {
        const base = this.project.origins.baseOf(owner);
        if (base.kind === 'class') chain.add(base.node);
      }
      return [...chain];
    });
  }

  /** Whether a framework or library that is not modelled may call its methods. */
  hasForeignBase(node: ClassNode): boolean {
    const { base } = this.indexOf(this.chainOf(node).at(-1)!);
    return base !== undefined && this.project.callees.denotationOf(base)?.kind !== 'host';
  }

  /** The classes that may extend it, however indirectly. One whose base is computed, as a mixin's is, may extend any. */
  subclassesOf(node: ClassNode): readonly ClassNode[] {
    const { ts, importers, origins } = this.project;
    const mayExtend = (other: ClassNode): boolean => {
      const chain = this.chainOf(other);
      const base = origins.baseOf(chain.at(-1)!);
      return chain.includes(node) || (base.kind === 'variable' && base.isParameter && this.isPassedOn(node));
    };
    return remembered(this.subclasses, node, () =>
      importers
        .dependantsWith(node.getSourceFile(), 'extends')
        .flatMap((file) => indexOf(ts, file).subclasses)
        .filter((other) => other !== node && mayExtend(other)),
    );
  }

  private isPassedOn(node: ClassNode): boolean {
    const { ts, places } = this.project;
    return places.usesOfDeclaration(node).some(({ parent }) => ts.isCallExpression(parent));
  }

  /** A class with its bases and subclasses. */
  familyOf(node: ClassNode): readonly ClassNode[] {
    return remembered(this.families, node, () => [...this.chainOf(node), ...this.subclassesOf(node)]);
  }

  /** What the program does with the class itself. */
  private effectsOn(node: ClassNode, flows: Flows): readonly Effect[] {
    return this.project.ts.isObjectLiteralExpression(node) ? [] : flows.ofDeclaration(node);
  }

  /** The members that code outside a class's text may give its instances. `ANY` stands for all. */
  private patchedMembersOf(node: ClassNode, flows: Flows): ReadonlySet<string> {
    return remembered(patchesSeenBy(flows), node, () => {
      const { ts } = this.project;
      const { definitions, members, isOpen } = this.indexOf(node);
      const effects = this.effectsOn(node, flows);
      const patches = effectsOnMember(effects, 'prototype')
        .filter(({ kind, path, node: target }) =>
          kind === 'write' ? !definitions.includes(target) : kind === 'escape' && path.length === 0,
        )
        .map(({ path }) => path[0] ?? ANY);
      // `Base.call(this)` is how a subclass is written without `class`.
      const isExtended = effects.some(({ kind, path }) => kind === 'call' && /^(call|apply)$/.test(path.join()));
      const decorated = [...members].filter(([, nodes]) => nodes.some((member) => isDecorated(ts, member)));
      return new Set([...patches, ...decorated.map(([name]) => name!), ...(isExtended || isOpen ? [ANY] : [])]);
    });
  }

  /** Whether an abstract class has no subclass in the program, so that one which is not may write this field. */
  isLeftToSubclass(node: ClassNode, name: string): boolean {
    const { ts } = this.project;
    const { AbstractKeyword, PrivateKeyword, ReadonlyKeyword } = ts.SyntaxKind;
    if (!hasModifier(ts, node, AbstractKeyword) || name.startsWith('#') || this.subclassesOf(node).length > 0)
      return false;
    const { members, declarations } = this.indexOf(node);
    const declaration = declarations.get(name) ?? members.get(name)?.[0];
    const isClosed =
      declaration &&
      (ts.isFunctionLike(declaration) ||
        [PrivateKeyword, ReadonlyKeyword].some((kind) => hasModifier(ts, declaration, kind)));
    return !isClosed;
  }

  isPatched(node: ClassNode, name: string, flows: Flows = this.project.flows): boolean {
    const patched = this.patchedMembersOf(node, flows);
    return patched.has(name) || patched.has(ANY);
  }

  /** The code in a class's own text that gives a member its value. Without a name, what constructing it runs. */
  sourcesOf(node: ClassNode, name: string | undefined): MemberSources {
    const known = remembered(this.sources, node, () => new Map<string | undefined, MemberSources>());
    return remembered(known, name, () => {
      const { ts } = this.project;
      const { members, declarations, accesses, construct } = this.indexOf(node);
      const fields = [...declarations.values()].filter((field) => !ts.isParameter(field));
      if (name === undefined)
        return { code: construct ? [construct, ...fields] : fields, isFunction: construct !== undefined };
      const declared = members.get(name) ?? [];
      if (ts.isFunctionLike(declared[0])) return { code: declared, isFunction: true };
      const field = declarations.get(name);
      const code = [
        ...(field ? [field] : declared),
        ...(accesses.get(name) ?? []).flatMap((use) => fillerAt(ts, use) ?? []),
      ];
      return { code: code.slice(0, BUDGETS.relevanceSources), isFunction: false };
    });
  }

  /** The expressions that give an instance: `new`, and `this` where no member is taken from it by name. */
  instancesOf(node: ClassNode, flows: Flows): readonly TS.Node[] {
    const isNew = ({ kind, path, node: site }: Effect): boolean =>
      kind === 'call' && path.length === 0 && this.project.ts.isNewExpression(site);
    return remembered(instancesSeenBy(flows), node, () => [
      ...this.indexOf(node).selves,
      ...this.effectsOn(node, flows)
        .filter(isNew)
        .map((effect) => effect.node),
    ]);
  }
}

// A place is somewhere that a value outlives one run of a function.
import type TS from 'typescript';
import { once, remembered } from '../memo.js';
import type { ClassNode } from '../syntax/class-index.js';
import type { Binding } from '../syntax/file-index.js';
import {
  calleeName,
  containerOf,
  isAccess,
  isDeclared,
  isInvocation,
  isWriteTarget,
  outermost,
  unwrap,
} from '../syntax/nodes.js';
import { builtinMethod } from './builtin-effects.js';
import { ANY, type Effect, isReplacement, keysMatch, type Path, Summary } from './effects.js';
import type { Callers, Flows } from './flows.js';
import type { Holder } from './importers.js';
import type { Project } from './project.js';

export type Home =
  | { readonly kind: 'variable'; readonly binding: Binding }
  | { readonly kind: 'field' | 'static'; readonly owner: ClassNode }
  /** `value` is the expression of an `export default`. */
  | { readonly kind: 'export'; readonly file: TS.SourceFile; readonly value?: TS.Node }
  | { readonly kind: 'global'; readonly isOnKnownPage: boolean }
  /** What a host's store holds. `node` is the call that makes it. */
  | { readonly kind: 'store'; readonly node: TS.Node }
  /** What an expression gives, each time that it is evaluated. */
  | { readonly kind: 'expression'; readonly node: TS.Expression }
  /** A class's instance as its constructor leaves it. */
  | { readonly kind: 'instance'; readonly owner: ClassNode }
  /** What a declaration takes apart. */
  | { readonly kind: 'pattern'; readonly declaration: TS.VariableDeclaration }
  /** The list of arguments that a function or class is called with. */
  | { readonly kind: 'arguments'; readonly unit: TS.Node; readonly callers: () => Callers }
  /** What a host's setter is called with, or a promise resolved with. `node` is the call that makes it. */
  | { readonly kind: 'slot'; readonly node: TS.Node; readonly attribute?: string; readonly callers: () => Callers };

export interface Users {
  /** The expressions that denote the place. */
  readonly uses: readonly TS.Node[];
  /** The objects that it is a member of. That one of them escapes does not open the place. */
  readonly holders: readonly Holder[];
  /** What is done to it in other ways: by markup, a decorator or a framework. */
  readonly outside: readonly Effect[];
}

const NO_USERS: Users = { uses: [], holders: [], outside: [] };

/** A run does not notice that the holder of a place has gone to code which it does not follow. */
export function asHeld(ts: typeof TS, effect: Effect): Effect {
  const { node, use } = effect;
  const isInOneFunction = !node.parent || !use.parent || containerOf(ts, node) === containerOf(ts, use);
  return isInOneFunction ? effect : { ...effect, isDirect: false };
}

export class Place {
  private readonly found = new Map<Flows, Users>();
  /** All that the program may do to it and to what it holds. */
  readonly effects: () => readonly Effect[];
  /** Only what replaces its value. That is far cheaper to find, and all that matters for a number or a tensor. */
  readonly writes: () => readonly Effect[];

  /** @param findWriters The users that could write it, where they are fewer. */
  constructor(
    private readonly project: Project,
    readonly home: Home,
    readonly name: string,
    private readonly findUsers: (flows: Flows) => Users = () => NO_USERS,
    findWriters?: () => Users,
  ) {
    const { ts, flows } = project;
    const indirect = ({ holders, outside }: Users): Effect[] => [
      ...flows.ofHolders(holders).map((effect) => asHeld(ts, effect)),
      ...outside,
    ];
    this.effects = once(() => [...this.users().uses.flatMap((use) => flows.ofUse(use)), ...indirect(this.users())]);
    this.writes = once(() => {
      const users = findWriters?.() ?? this.users();
      const targets = users.uses.filter((use) => isWriteTarget(ts, use) || isDeclared(ts, use));
      const direct = targets.map((use): Effect => ({ kind: 'write', path: [], node: use, use, isDirect: true }));
      return [...direct, ...indirect(users).filter(isReplacement)];
    });
  }

  /** Finding them may take walks, so a walk that asks gives the flows of the level below it. */
  users(flows: Flows = this.project.flows): Users {
    return this.found.get(flows) ?? remembered(this.found, flows, this.findUsers);
  }

  /** Whether a use of it changes the length of a list. This is all that is asked where its value is unknown. */
  readonly isResized = once(() => {
    const { ts } = this.project;
    return this.users().uses.some((use) => {
      const { parent } = outermost(ts, use);
      return isAccess(ts, parent) && builtinMethod(calleeName(ts, parent))?.mutates === true;
    });
  });

  private readonly usingUnits = once(() => {
    const { uses, holders } = this.users();
    return new Set(
      [...uses, ...holders.map(({ node }) => node), ...this.users().outside.map(({ use }) => use)].flatMap((use) =>
        use.parent ? this.project.callees.runningUnitOf(use) : [],
      ),
    );
  });

  isUsedIn(unit: TS.Node): boolean {
    return this.usingUnits().has(unit);
  }

  /** Whether a framework keeps what a variable is declared with, and runs the code after it again when that changes. */
  readonly isPersistent = once((): boolean => {
    const { ts, pages, hosts, callees } = this.project;
    if (this.home.kind !== 'variable') return false;
    const { name, block } = this.home.binding;
    const declaration = ts.isBindingElement(name.parent)
      ? ts.walkUpBindingElementsAndPatterns(name.parent)
      : name.parent;
    if (!ts.isVariableDeclaration(declaration)) return false;
    if (ts.isSourceFile(block) && pages.of(block).some(({ kind }) => hosts.templates.get(kind)?.isReactive))
      return true;
    const call = declaration.initializer && unwrap(ts, declaration.initializer);
    return !!call && ts.isCallExpression(call) && callees.hostOpOf(call)?.options.flow?.persists === true;
  });

  /** Whether an effect on a field is part of constructing an instance of its class. */
  isInConstruction({ use, isDirect }: Effect): boolean {
    const { callees, classes } = this.project;
    return (
      isDirect &&
      this.home.kind === 'field' &&
      classes.chainOf(this.home.owner).includes(callees.runningUnitOf(use) as ClassNode)
    );
  }

  readonly afterConstruction = once(
    () => new Summary(this.effects().filter((effect) => !this.isInConstruction(effect))),
  );
  readonly isAssignedAfterConstruction = once(() => this.writes().some((write) => !this.isInConstruction(write)));

  /** Whether a library or a model may get the part of it at `path`, or something in that or around it. */
  reachesLibrary(path: Path): boolean {
    return this.usesByLibraries().some((use) => use.path.every((key, index) => keysMatch(key, path[index] ?? ANY)));
  }

  private readonly usesByLibraries = once((): Pick<Effect, 'path'>[] => {
    const { ts, callees, vocabulary } = this.project;
    const uses = this.effects().filter(({ kind, node, path }) => {
      if (kind === 'call' && vocabulary.allMethods.has(path.at(-1) ?? '') && !builtinMethod(path.at(-1))) return true;
      if (kind !== 'lend' || !isInvocation(ts, node)) return false;
      const callee = callees.denotationOf(node.expression);
      return callee ? callee.kind === 'library' : vocabulary.allMethods.has(calleeName(ts, node.expression) ?? '');
    });
    // A method or a length tells of what it is taken from.
    return uses.map(({ kind, path }) => ({
      path: kind === 'call' || path.at(-1) === 'length' ? path.slice(0, -1) : path,
    }));
  });
}

// Most code can use no tensor that is gone. These tests read that off its text; a wrong "no" only loses a finding.
import type TS from 'typescript';
import type { Library } from '../contract/library.js';
import { memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import { type Mention, mentionsWithin } from '../syntax/file-index.js';
import {
  calleeName,
  containerOf,
  contains,
  type Invocation,
  isAsync,
  isInlineCallback,
  isInvocation,
  outermost,
} from '../syntax/nodes.js';
import { builtinMethod } from './builtin-effects.js';
import type { Project } from './project.js';

interface Words {
  readonly counting: readonly Library[];
  /** The names of what frees the tensors that it is given. */
  readonly freeing: ReadonlySet<string>;
  /** The names of what ends a scope that was opened by hand. */
  readonly closing: ReadonlySet<string>;
  /** The names of what runs a callback in a scope. */
  readonly scoping: ReadonlySet<string>;
  /** The names of what reads its tensors later than it is called. */
  readonly late: ReadonlySet<string>;
}

const wordsOf = memoised((libraries: readonly Library[]): Words => {
  const ops = libraries.flatMap(({ lifetimes }) => Object.entries(lifetimes?.ops ?? {}));
  const names = (entries: typeof ops): Set<string> => new Set(entries.map(([key]) => key.replace(/^\w*#|\(\)$/g, '')));
  return {
    counting: libraries.filter(({ lifetimes }) => lifetimes?.reference),
    freeing: names(ops.filter(([, { takes }]) => takes === 'frees')),
    closing: new Set(libraries.flatMap(({ lifetimes }) => lifetimes?.manualScope?.close ?? [])),
    scoping: names(ops.filter(([, { runs }]) => runs === 'scoped' || runs === 'taped')),
    late: names(ops.filter(([key, { isLate }]) => isLate && key[0] !== '#')),
  };
});

/** The variables and `this` that some code mentions. */
function subjectsIn(ts: typeof TS, code: TS.Node): Mention[] {
  return mentionsWithin(indexOf(ts, code.getSourceFile()), code).filter(
    ({ kind, binding }) => binding ?? kind === 'this',
  );
}

/** `a.b` and `a.c` are two tensors, but `a.b()` may use any part of `a`. */
function isSame(a: Mention, b: Mention): boolean {
  const isWhole = ({ binding, member, node }: Mention): boolean =>
    binding !== undefined &&
    (member === undefined || (node.parent.parent as Partial<Invocation>).expression === node.parent);
  return a.binding === b.binding && (a.member === b.member || isWhole(a) || isWhole(b));
}

/** Something that a call may free, as the code at the call names it. */
interface Freed {
  readonly subject: Mention;
  readonly call: Invocation;
}

const callsIn = memoised((code: TS.Node, ts: typeof TS): Invocation[] => {
  const calls: Invocation[] = [];
  const visit = (node: TS.Node): void => {
    if (isInvocation(ts, node)) calls.push(node);
    ts.forEachChild(node, visit);
  };
  visit(code);
  return calls;
});

class Freeing {
  private readonly ts: typeof TS;
  private readonly words: Words;

  constructor(private readonly project: Project) {
    this.ts = project.ts;
    this.words = wordsOf(project.libraries);
  }

  private isNamed(call: Invocation, names: ReadonlySet<string>): boolean {
    return names.has(calleeName(this.ts, call.expression) ?? '');
  }

  private storesOutside(code: TS.Node): Mention[] {
    return subjectsIn(this.ts, code).filter(({ use, binding, member }) => {
      const stores =
        use === 'written' || use === 'changed' || (use === 'called' && builtinMethod(member)?.stores === 'receiver');
      return stores && !(binding && contains(code, binding.name));
    });
  }

  /** What a function's own calls free, and what the callbacks of its scopes store outside themselves. */
  private readonly freedDirectly = memoised((code: TS.Node): Freed[] =>
    callsIn(code, this.ts).flatMap((call) => {
      const callbacks = this.isNamed(call, this.words.scoping)
        ? (call.arguments?.filter(this.ts.isFunctionLike) ?? [])
        : [];
      const subjects = this.isNamed(call, this.words.freeing)
        ? subjectsIn(this.ts, call)
        : callbacks.flatMap((callback) => this.storesOutside(callback));
      const isData = ({ binding, use }: Mention): boolean =>
        use !== 'read' && (!binding || this.project.origins.of(binding).kind === 'variable');
      return subjects.filter(isData).map((subject) => ({ subject, call }));
    }),
  );

  /** The same with the arguments of the helpers that free a parameter. */
  private freedIn(code: TS.Node): Freed[] {
    const { ts, project } = this;
    const throughHelpers = callsIn(code, ts).flatMap((call) =>
      (project.callees.functionsCalledBy(call.expression) ?? []).flatMap((fn) =>
        this.freedDirectly(fn)
          .filter((freed) => this.isNamed(freed.call, this.words.freeing))
          .flatMap(({ subject: { binding } }) => {
            const argument = call.arguments?.[fn.parameters.findIndex(({ name }) => name === binding?.name)];
            return argument ? subjectsIn(ts, argument).map((subject) => ({ subject, call })) : [];
          }),
      ),
    );
    return [...this.freedDirectly(code), ...throughHelpers];
  }

  /** Whether what a call frees is named again before it is replaced: after the call, in the next iteration, or in code that waits. */
  private isUsedAgain(unit: TS.Node, { subject, call }: Freed): boolean {
    const { ts, words } = this;
    const others = subjectsIn(ts, unit).filter((other) => isSame(other, subject) && !contains(call, other.node));
    const callOf = ({ node }: Mention): Invocation | undefined => ts.findAncestor(node, (one) => isInvocation(ts, one));
    const isUse = (mention: Mention): boolean => {
      const user = callOf(mention);
      const isReplaced =
        mention.use === 'written' || mention.use === 'declared' || (mention.use === 'changed' && !mention.binding);
      return !isReplaced && mention.use !== 'read' && !(user && this.isNamed(user, words.freeing));
    };
    const next = others.find(
      (other) => other.pos >= call.end && (isUse(other) || other.use === 'written' || other.use === 'changed'),
    );
    if (next) return isUse(next);
    const loop = ts.findAncestor(call, (node) => (node === unit ? 'quit' : ts.isIterationStatement(node, false)));
    const inLoop = loop ? others.filter(({ node }) => contains(loop, node)) : [];
    if (inLoop.some(isUse) && !inLoop.some(({ use }) => use === 'written' || use === 'declared')) return true;
    return others.some((other) => {
      const user = callOf(other);
      const container = containerOf(ts, other.node);
      if (container !== containerOf(ts, call) && isUse(other))
        return this.project.callees.runningUnitOf(other.node) === container;
      const takesTime =
        user &&
        (this.isNamed(user, words.late) ||
          this.project.callees.functionsCalledBy(user.expression)?.some((fn) => isAsync(ts, fn)));
      return takesTime && !ts.isAwaitExpression(outermost(ts, user).parent);
    });
  }

  /** Whether a function frees tensors that it does not name: by `using`, by hand, or at an `await` in a scope. */
  private readonly freesUnnamed = memoised((code: TS.Node): boolean => {
    const { ts, words } = this;
    const isUsing = ({ use, node: { parent } }: Mention): boolean =>
      use === 'declared' && ts.isVariableDeclaration(parent) && (parent.parent.flags & ts.NodeFlags.Using) !== 0;
    const isAsyncScope = (call: Invocation): boolean =>
      this.isNamed(call, words.scoping) && call.arguments?.some((one) => isAsync(ts, one)) === true;
    return (
      subjectsIn(ts, code).some(isUsing) ||
      callsIn(code, ts).some((call) => this.isNamed(call, words.closing) || isAsyncScope(call))
    );
  });

  mayUseFreed(unit: TS.Node): boolean {
    const { ts, project } = this;
    const { reach, callees, relevance } = project;
    const isPart = isInlineCallback(ts, unit) && callees.runningUnitOf((unit as TS.ArrowFunction).body) !== unit;
    if (isPart || relevance.ofUnit(unit) === 'none') return false;
    if (reach.includes(unit.getSourceFile(), this.words.counting)) return true;
    // A class stands for its construction, and its methods for themselves.
    const parts = ts.isClassLike(unit) ? project.classes.sourcesOf(unit, undefined).code : [unit];
    return parts.some(
      (code) => this.freesUnnamed(code) || this.freedIn(code).some((freed) => this.isUsedAgain(code, freed)),
    );
  }
}

const freeingOf = memoised((project: Project) => new Freeing(project));

/** Whether running a function alone may show the use of a tensor that is gone. */
export function mayUseFreed(project: Project, unit: TS.Node): boolean {
  return freeingOf(project).mayUseFreed(unit);
}

/** Whether a file's top level does more than declare things. */
export const startsWork = memoised(
  (file: TS.SourceFile, ts: typeof TS): boolean =>
    file.statements.some(ts.isExpressionStatement) ||
    indexOf(ts, file).mentions.some(
      ({ container, use }) => container === file && (use === 'called' || use === 'constructed'),
    ),
);

// What a class's own text shows of its fields.
import type TS from 'typescript';
import { append, memoised } from '../memo.js';
import { indexOf, referencesOf } from './binder.js';
import { mentionsWithin } from './file-index.js';
import { hasComputedKey, type IndirectWrite, indirectWritesTo } from './indirect-writes.js';
import {
  type Access,
  accessedName,
  calleeName,
  containerOf,
  isAccess,
  isCallee,
  isDecorated,
  isInlineCallback,
  isStatic,
  isWriteTarget,
  memberName,
  outermost,
  thisContainerOf,
  unitOf,
} from './nodes.js';

export interface ClassIndex {
  /** By name, which for the constructor is `constructor`. */
  readonly members: ReadonlyMap<string | undefined, readonly TS.ClassElement[]>;
  /** The classes of the same file that extend it, however indirectly. */
  readonly subclasses: readonly TS.ClassLikeDeclaration[];
  /** Its fields that have initialisers, and its parameter properties. */
  readonly declarations: ReadonlyMap<string | undefined, TS.PropertyDeclaration | TS.ParameterDeclaration>;
  /** Its uses of `this.name`, by that name. */
  readonly accesses: ReadonlyMap<string, readonly Access[]>;
  /** Its reads of `this[key]`, which may be of any field. */
  readonly computedReads: readonly TS.Node[];
  /** Those that its file makes to an instance, and to the class itself. */
  readonly indirectWrites: readonly IndirectWrite[];
  readonly indirectStaticWrites: readonly IndirectWrite[];
  /** A decorator, or a use of its `prototype`, may give it more members. */
  readonly isPatched: boolean;
}

function findSubclasses(ts: typeof TS, node: TS.ClassLikeDeclaration): TS.ClassLikeDeclaration[] {
  const family = new Set([node]);
  for (const { name } of family) {
    const uses = referencesOf(ts, name);
    for (const { parent } of uses) {
      const heir = ts.isExpressionWithTypeArguments(parent) ? parent.parent.parent : undefined;
      if (heir && ts.isClassLike(heir)) family.add(heir);
    }
  }
  return [...family].slice(1);
}

export const classIndexOf = memoised((node: TS.ClassLikeDeclaration, ts: typeof TS): ClassIndex => {
  const declarations = node.members.flatMap<TS.PropertyDeclaration | TS.ParameterDeclaration>((member) => {
    if (ts.isConstructorDeclaration(member))
      return member.parameters.filter((one) => ts.isParameterPropertyDeclaration(one, member));
    return ts.isPropertyDeclaration(member) && member.initializer && !isStatic(ts, member) ? [member] : [];
  });
  const selves: TS.Node[] = [];
  const accesses = new Map<string, Access[]>();
  for (const { kind, member, node: self } of mentionsWithin(indexOf(ts, node.getSourceFile()), node)) {
    const { parent } = kind === 'this' && member !== undefined ? outermost(ts, self) : {};
    if (kind === 'this' && !parent) selves.push(self);
    if (parent && isAccess(ts, parent) && classOfThis(self, ts) === node) append(accesses, member!, parent);
  }
  const members = new Map<string | undefined, TS.ClassElement[]>();
  for (const member of node.members) {
    const name = ts.isConstructorDeclaration(member) ? 'constructor' : memberName(ts, member.name);
    if (name !== undefined) append(members, name, member);
  }
  const names = referencesOf(ts, node.name);
  const classes = [...names, ...selves.filter((self) => isStatic(ts, thisContainerOf(ts, self)))];
  const instances = classes.flatMap((use) => (ts.isNewExpression(use.parent) && isCallee(ts, use) ? use.parent : []));
  return {
    members,
    accesses,
    computedReads: selves
      .filter((self) => hasComputedKey(ts, self))
      .map(({ parent }) => parent)
      .filter((access) => !isWriteTarget(ts, access) && !isCallee(ts, access)),
    subclasses: findSubclasses(ts, node),
    declarations: new Map(declarations.map((member) => [memberName(ts, member.name), member])),
    indirectWrites: [...selves, ...instances]
      .flatMap((use) => indirectWritesTo(ts, use))
      // React's base class does the writing.
      .concat(accesses.get('setState')?.map((call) => ({ node: call, name: 'state' })) ?? []),
    indirectStaticWrites: classes.flatMap((use) => indirectWritesTo(ts, use)),
    isPatched:
      node.members.some((member) => isDecorated(ts, member)) ||
      names.some(({ parent }) => isAccess(ts, parent) && accessedName(ts, parent) === 'prototype'),
  };
});

/** The class whose instance a `this` is, if it is in one. */
export const classOfThis = memoised((node: TS.Node, ts: typeof TS): TS.ClassLikeDeclaration | undefined => {
  const { parent } = thisContainerOf(ts, node);
  return parent && ts.isClassLike(parent) ? parent : undefined;
});

/** The unit that a node runs as part of, seeing through callbacks that run at once. */
export const runningUnitOf = memoised((node: TS.Node, ts: typeof TS): TS.Node => {
  const container = containerOf(ts, node);
  const callee =
    isInlineCallback(ts, container) && ts.isCallExpression(container.parent)
      ? calleeName(ts, container.parent.expression)
      : undefined;
  return /^(tidy|scope|forEach|map)$/.test(callee ?? '') ? runningUnitOf(container, ts) : unitOf(ts, container);
});

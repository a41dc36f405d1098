// What a class's own text shows of its fields.
import type TS from 'typescript';
import { append, memoised } from '../memo.js';
import { indexOf } from './binder.js';
import { mentionsWithin } from './file-index.js';
import {
  type Access,
  calleeName,
  containerOf,
  isAccess,
  isInlineCallback,
  isStatic,
  isWriteTarget,
  memberName,
  outermost,
  thisContainerOf,
  unitOf,
} from './syntax.js';

export interface ClassIndex {
  /** By name, which for the constructor is `constructor`. */
  readonly members: ReadonlyMap<string | undefined, readonly TS.ClassElement[]>;
  /** The classes of the same file that extend it, however indirectly. */
  readonly subclasses: readonly TS.ClassLikeDeclaration[];
  /** Its fields that have initialisers, and its parameter properties. */
  readonly declarations: ReadonlyMap<string | undefined, TS.PropertyDeclaration | TS.ParameterDeclaration>;
  /** Its uses of `this.name`, by that name. */
  readonly accesses: ReadonlyMap<string, readonly Access[]>;
  /** The places that may write any field: `this[key] = ...`, `Object.assign(this, ...)`. */
  readonly wholesaleWrites: readonly TS.Node[];
  /** The variables that `const { name } = this` makes. */
  readonly destructured: readonly TS.BindingElement[];
}

function writesAnyField(ts: typeof TS, use: TS.Node): boolean {
  const { parent } = use;
  if (ts.isCallExpression(parent))
    return parent.arguments[0] === use && /^(assign|defineProperty)$/.test(calleeName(ts, parent.expression) ?? '');
  return (
    ts.isElementAccessExpression(parent) &&
    !ts.isStringLiteralLike(parent.argumentExpression) &&
    isWriteTarget(ts, parent)
  );
}

function findSubclasses(ts: typeof TS, node: TS.ClassLikeDeclaration): TS.ClassLikeDeclaration[] {
  const family = new Set([node]);
  for (const { name } of family) {
    const uses = (name && indexOf(ts, node.getSourceFile()).bindings.get(name)?.references) ?? [];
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
  return {
    members,
    accesses,
    destructured: selves.flatMap(({ parent }) =>
      ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) ? parent.name.elements : [],
    ),
    subclasses: findSubclasses(ts, node),
    declarations: new Map(declarations.map((member) => [memberName(ts, member.name), member])),
    wholesaleWrites: selves.filter((use) => writesAnyField(ts, use)),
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

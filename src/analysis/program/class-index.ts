// What a class's own text shows of its fields.
import type TS from 'typescript';
import { append, memoised } from '../memo.js';
import { indexOf } from './binder.js';
import { mentionsWithin } from './file-index.js';
import {
  type Access,
  accessedName,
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
  /** Its reads of `this[key]`, which may be of any field. */
  readonly computedReads: readonly TS.Node[];
  /** The places in its file that may write any field of an instance: `this[key] = ...`, `Object.assign(new A(), ...)`. */
  readonly wholesaleWrites: readonly TS.Node[];
  readonly hasWholesaleStatics: boolean;
  /** Its file uses its `prototype`, and so may give it more members. */
  readonly isPatched: boolean;
}

function isComputedOwner(ts: typeof TS, use: TS.Node): boolean {
  const { parent } = use;
  return (
    ts.isElementAccessExpression(parent) &&
    parent.expression === use &&
    !ts.isStringLiteralLike(parent.argumentExpression)
  );
}

/** How far an object is followed through variables and the parameters of its file's functions. */
const MAX_ALIAS_DEPTH = 2;

/** Whether the object that `given` evaluates to may get a field written whose name the write does not spell. */
function writesAnyField(ts: typeof TS, given: TS.Node, depth: number = 0): boolean {
  const use = outermost(ts, given);
  const { parent } = use;
  if (isComputedOwner(ts, use)) return isWriteTarget(ts, parent);
  if (!ts.isVariableDeclaration(parent) && !ts.isCallExpression(parent)) return false;
  const { bindings } = indexOf(ts, use.getSourceFile());
  const writesThrough = (alias: TS.Node | undefined): boolean =>
    depth < MAX_ALIAS_DEPTH &&
    (alias && bindings.get(alias)?.references.some((next) => writesAnyField(ts, next, depth + 1))) === true;
  if (ts.isVariableDeclaration(parent)) return writesThrough(parent.name);
  const position = parent.arguments.indexOf(use as TS.Expression);
  if (position < 0) return false;
  const next = parent.arguments[position + 1];
  // `gui.add(this, 'size')` names the field that it will write.
  if (
    position === 0 &&
    next &&
    (ts.isStringLiteralLike(next) || /^(assign|defineProperty)$/.test(calleeName(ts, parent.expression) ?? ''))
  )
    return true;
  const declaration = bindings.get(parent.expression)?.name.parent;
  const callee = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return ts.isFunctionLike(callee) && writesThrough(callee.parameters[position]?.name);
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
  const names = (node.name && indexOf(ts, node.getSourceFile()).bindings.get(node.name)?.references) ?? [];
  const classes = [...names, ...selves.filter((self) => isStatic(ts, thisContainerOf(ts, self)))];
  const instances = classes.flatMap((use) =>
    ts.isNewExpression(use.parent) && use.parent.expression === use ? use.parent : [],
  );
  return {
    members,
    accesses,
    computedReads: selves.flatMap((self) =>
      isComputedOwner(ts, self) && !isWriteTarget(ts, self.parent) ? self.parent : [],
    ),
    subclasses: findSubclasses(ts, node),
    declarations: new Map(declarations.map((member) => [memberName(ts, member.name), member])),
    wholesaleWrites: [...selves, ...instances].filter((use) => writesAnyField(ts, use)),
    isPatched: names.some(({ parent }) => isAccess(ts, parent) && accessedName(ts, parent) === 'prototype'),
    hasWholesaleStatics: classes.some((use) => writesAnyField(ts, use)),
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

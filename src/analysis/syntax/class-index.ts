// What a class's own text shows. A function with methods on its `prototype` counts as a class.
import type TS from 'typescript';
import { append, memoised } from '../memo.js';
import { indexOf, referencesOf } from './binder.js';
import { type Mention, mentionsWithin } from './file-index.js';
import {
  type Access,
  accessedName,
  assignmentTo,
  hasBody,
  isAccess,
  isStatic,
  memberName,
  outermost,
  thisContainerOf,
} from './nodes.js';

type DeclaredClass = TS.ClassLikeDeclaration | TS.FunctionDeclaration | TS.FunctionExpression;

/** An object literal is the options of a component. */
export type ClassNode = DeclaredClass | TS.ObjectLiteralExpression;

export type FieldDeclaration = TS.PropertyDeclaration | TS.ParameterDeclaration | TS.PropertyAssignment;

export interface ClassIndex {
  /** The name that its file knows it by. */
  readonly name: TS.Identifier | undefined;
  readonly base: TS.Expression | undefined;
  readonly construct: TS.FunctionLikeDeclaration | undefined;
  /** Its methods, accessors and declared fields, static or not. */
  readonly members: ReadonlyMap<string | undefined, readonly TS.Node[]>;
  /** The members that run when they are read. */
  readonly getters: ReadonlySet<TS.Node>;
  /** Its instances' fields that have initialisers, and its parameter properties. */
  readonly declarations: ReadonlyMap<string | undefined, FieldDeclaration>;
  /** Its uses of `this.name` on an instance, by that name. */
  readonly accesses: ReadonlyMap<string, readonly Access[]>;
  /** Its other uses of an instance's `this`. */
  readonly selves: readonly TS.Node[];
  readonly staticSelves: readonly TS.Node[];
  /** The targets of the assignments that put its methods on its `prototype`. */
  readonly definitions: readonly TS.Node[];
  /** Code that is not found shares its `this`, as a component's mixins do. */
  readonly isOpen: boolean;
}

function nameOf(ts: typeof TS, node: DeclaredClass): TS.Identifier | undefined {
  const { parent } = node;
  return ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.name : node.name;
}

const isConstructorFunction = memoised((node: TS.Node, ts: typeof TS): boolean => {
  const name = ts.isFunctionDeclaration(node) || ts.isFunctionExpression(node) ? nameOf(ts, node) : undefined;
  if (!name || !/^\p{Lu}/u.test(name.text)) return false;
  const usesThis = mentionsWithin(indexOf(ts, node.getSourceFile()), node).some(
    (mention) => mention.kind === 'this' && thisContainerOf(ts, mention.node) === node,
  );
  return usesThis || referencesOf(ts, name).some(({ parent }) => isPrototype(ts, parent));
});

export function isClassNode(ts: typeof TS, node: TS.Node): node is DeclaredClass {
  return ts.isClassLike(node) || isConstructorFunction(node, ts);
}

function isPrototype(ts: typeof TS, node: TS.Node): node is Access {
  return isAccess(ts, node) && accessedName(ts, node) === 'prototype';
}

/** For the function in `Net.prototype.run = function () {}` or `Net.prototype = { run() {} }`, that `Net.prototype`. */
function prototypeHolding(ts: typeof TS, fn: TS.Node): Access | undefined {
  const member = ts.isPropertyAssignment(fn.parent) ? fn.parent : fn;
  const value = ts.isObjectLiteralExpression(member.parent) ? member.parent : fn;
  const target = ts.isBinaryExpression(value.parent) && value.parent.right === value ? value.parent.left : undefined;
  const holder = target && value === fn && isAccess(ts, target) ? target.expression : target;
  return holder && isPrototype(ts, holder) ? holder : undefined;
}

/** The class that a function or field is a member of, or the constructor of. */
export const declaredClassOf = memoised((member: TS.Node, ts: typeof TS): DeclaredClass | undefined => {
  if (!member.parent) return undefined;
  if (ts.isClassLike(member.parent)) return member.parent;
  if (isConstructorFunction(member, ts)) return member as DeclaredClass;
  const owner = prototypeHolding(ts, member)?.expression;
  const declaration = owner && indexOf(ts, member.getSourceFile()).bindings.get(owner)?.name.parent;
  const fn = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return fn && isConstructorFunction(fn, ts) ? (fn as DeclaredClass) : undefined;
});

interface Definition {
  readonly name: string | undefined;
  readonly member: TS.Node;
  readonly target?: TS.Node;
}

function prototypeMembers(ts: typeof TS, name: TS.Identifier | undefined): Definition[] {
  return referencesOf(ts, name).flatMap(({ parent: prototype }): Definition[] => {
    if (!isPrototype(ts, prototype)) return [];
    const target = isAccess(ts, prototype.parent) ? prototype.parent : prototype;
    const value = assignmentTo(ts, target)?.right;
    if (target !== prototype)
      return value && ts.isFunctionExpression(value) ? [{ name: accessedName(ts, target), member: value, target }] : [];
    const members = value && ts.isObjectLiteralExpression(value) ? [...value.properties] : [];
    return members.map((member) => ({
      name: memberName(ts, member.name),
      member: ts.isPropertyAssignment(member) ? member.initializer : member,
      target,
    }));
  });
}

function fieldDeclarations(ts: typeof TS, member: TS.Node): FieldDeclaration[] {
  if (ts.isConstructorDeclaration(member))
    return member.parameters.filter((one) => ts.isParameterPropertyDeclaration(one, member));
  return ts.isPropertyDeclaration(member) && member.initializer && !isStatic(ts, member) ? [member] : [];
}

/** Sorts the uses of a class's `this`. */
export function sortSelves(
  ts: typeof TS,
  mentions: readonly Mention[],
): Pick<ClassIndex, 'accesses' | 'selves' | 'staticSelves'> {
  const accesses = new Map<string, Access[]>();
  const selves: TS.Node[] = [];
  const staticSelves: TS.Node[] = [];
  for (const { member, node: self } of mentions) {
    const { parent } = outermost(ts, self);
    if (isStatic(ts, thisContainerOf(ts, self))) staticSelves.push(self);
    else if (member !== undefined && isAccess(ts, parent)) append(accesses, member, parent);
    else selves.push(self);
  }
  return { accesses, selves, staticSelves };
}

export const indexOfDeclaredClass = memoised((node: DeclaredClass, ts: typeof TS): ClassIndex => {
  const name = nameOf(ts, node);
  const isClass = ts.isClassLike(node);
  const definitions: Definition[] = isClass
    ? node.members.map((member) => ({ name: memberName(ts, member.name), member }))
    : prototypeMembers(ts, name);
  const own = definitions.map(({ member }) => member);
  const members = new Map<string | undefined, TS.Node[]>();
  for (const definition of definitions)
    if (definition.name !== undefined) append(members, definition.name, definition.member);
  const index = indexOf(ts, node.getSourceFile());
  const selves = [node, ...(isClass ? [] : own)]
    .flatMap((code) => mentionsWithin(index, code))
    .filter(({ kind, node: self }) => kind === 'this' && declaredClassOf(thisContainerOf(ts, self), ts) === node);
  const heritage = isClass
    ? node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)
    : undefined;
  return {
    ...sortSelves(ts, selves),
    name,
    base: heritage?.types[0]?.expression,
    construct: isClass ? own.filter(ts.isConstructorDeclaration).find((one) => hasBody(ts, one)) : node,
    members,
    getters: new Set(own.filter(ts.isGetAccessor)),
    declarations: new Map(
      own.flatMap((one) => fieldDeclarations(ts, one)).map((one) => [memberName(ts, one.name), one]),
    ),
    definitions: definitions.flatMap(({ target }) => target ?? []),
    isOpen: false,
  };
});

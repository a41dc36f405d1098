import type TS from 'typescript';
import { unknown } from '../../domain/values/make.js';
import { scopeAround } from '../../domain/values/scopes.js';
import type { ClassValue, Scope, Value } from '../../contract/value.js';
import { remembered } from '../../memo.js';
import type { ClassNode } from '../../syntax/class-index.js';
import { isContainer, isStatic } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { readPlace } from '../sharing/views.js';
import { classValue } from './classes.js';

/** A class as any code that can name it sees it. */
export function declaredClass(m: Machine, node: ClassNode): ClassValue {
  const known = m.classes.get(node);
  if (known) return known;
  const scope = scopeAround(m.ts, node);
  // A class may extend itself through a cycle of imports.
  m.classes.set(node, { kind: 'class', node, scope, base: unknown('it extends itself') });
  const value = m.inFileOf(node, () => classValue(m, node, scope));
  m.classes.delete(node);
  return remembered(m.classes, node, () => value);
}

export function classOfMember(m: Machine, member: TS.Node): ClassValue | undefined {
  const owner = member.parent && m.project.classes.ofMember(member);
  return owner && declaredClass(m, owner);
}

/** The `this` of a function that is analysed alone. */
export function selfOfMember(m: Machine, member: TS.Node): Value {
  const { ts, project } = m;
  const owner = classOfMember(m, member);
  if (!owner) {
    const holder = project.places.holderOf(member);
    return holder ? readPlace(m, holder) : unknown('it is not known what this is', 'this');
  }
  if (!isStatic(ts, member)) return m.selfOf(owner);
  // A static method runs on subclasses too, which matters if they have members of their own.
  const hasOwnStatics = (node: ClassNode): boolean =>
    [...project.classes.indexOf(node).members.values()].flat().some((one) => isStatic(ts, one));
  const subclasses = ts.isFunctionLike(member) ? project.classes.subclassesOf(owner.node) : [];
  const mayConstructOther =
    subclasses.length > 0 &&
    project.classes.indexOf(owner.node).staticSelves.some(({ parent }) => ts.isNewExpression(parent));
  return mayConstructOther || subclasses.some(hasOwnStatics) ? unknown('this may be a subclass', 'this') : owner;
}

function thisScope(m: Machine, from: Scope): Scope {
  const definesThis = from.self !== undefined || (isContainer(m.ts, from.node) && !m.ts.isArrowFunction(from.node));
  return definesThis || !from.parent ? from : thisScope(m, from.parent);
}

export function selfAt(m: Machine, from: Scope): Value {
  const scope = thisScope(m, from);
  return scope.self ?? selfOfMember(m, scope.node);
}

/** The same, but only if a call in this run gave it. */
export function selfInRun(m: Machine, from: Scope): Value | undefined {
  return thisScope(m, from).self;
}

/** The class whose member is running. */
export function homeAt(m: Machine, from: Scope): ClassValue | undefined {
  const scope = thisScope(m, from);
  return scope.home ?? (scope.detached ? classOfMember(m, scope.node) : undefined);
}

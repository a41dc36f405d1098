import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { classIndexOf } from '../../syntax/class-index.js';
import { isStatic } from '../../syntax/nodes.js';
import { unknown } from '../../domain/values/make.js';
import { makeObject } from '../../domain/values/objects.js';
import type { ClassValue, Scope, Value } from '../../domain/values/value.js';
import { evaluateDeclaration } from './classes.js';

/** A class as any code of its file sees it. */
export function declaredClass(m: Machine, node: TS.ClassLikeDeclaration): Value {
  return m.session.workOut(node, node, (own) => evaluateDeclaration(own, node));
}

export function classOfMember(m: Machine, member: TS.Node): ClassValue | undefined {
  const owner = member.parent && m.ts.isClassLike(member.parent) ? declaredClass(m, member.parent) : undefined;
  return owner?.kind === 'class' ? owner : undefined;
}

/** A static method runs on subclasses too, which matters if they have members of their own. */
function mayRunOnOtherClass(ts: typeof TS, member: TS.Node, { node }: ClassValue): boolean {
  return ts.isFunctionLike(member) && classIndexOf(node, ts).subclasses.some(({ members }) => members.length > 0);
}

/** The `this` of a function that is analysed alone. */
export function selfOfMember(m: Machine, member: TS.Node): Value {
  const owner = classOfMember(m, member);
  if (!owner) return unknown('it is not known what this is', 'this');
  if (isStatic(m.ts, member))
    return mayRunOnOtherClass(m.ts, member, owner) ? unknown('this may be a subclass', 'this') : owner;
  const known = m.selves.find((self) => self.class === owner);
  if (known) return known;
  const self = makeObject(m, { fields: new Map(), open: true }, { class: owner, symbolic: true });
  m.selves.push(self);
  return self;
}

function thisScope(m: Machine, from: Scope): Scope {
  const definesThis = from.detached ? !m.ts.isArrowFunction(from.node) : from.self !== undefined;
  return definesThis || !from.parent ? from : thisScope(m, from.parent);
}

export function selfAt(m: Machine, from: Scope): Value {
  const scope = thisScope(m, from);
  return scope.self ?? selfOfMember(m, scope.node);
}

/** The class whose member is running. */
export function homeAt(m: Machine, from: Scope): ClassValue | undefined {
  const scope = thisScope(m, from);
  return scope.detached ? classOfMember(m, scope.node) : scope.home;
}

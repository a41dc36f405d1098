import type TS from 'typescript';
import { classChain } from '../effects/fields.js';
import type { Machine } from '../machine.js';
import { indexOf } from '../../syntax/binder.js';
import { classIndexOf } from '../../syntax/class-index.js';
import { type Access, hasBody, hasModifier, isDecorated, isStatic } from '../../syntax/nodes.js';
import { unknown } from '../../domain/values/make.js';
import type { ClassValue, ClosureValue, Value } from '../../domain/values/value.js';
import { declaredStatic } from './declarations.js';

function findIn(
  m: Machine,
  owner: ClassValue,
  name: string,
  accepts: (member: TS.ClassElement) => boolean,
): [TS.ClassElement, ClassValue] | undefined {
  for (const home of classChain(owner)) {
    const member = classIndexOf(home.node, m.ts).members.get(name)?.find(accepts);
    if (member) return [member, home];
  }
  return undefined;
}

function closureOf(m: Machine, found: [TS.ClassElement, ClassValue] | undefined): ClosureValue | undefined {
  const [node, home] = found ?? [];
  return node && home && hasBody(m.ts, node) && !isDecorated(m.ts, node)
    ? { kind: 'closure', node, scope: home.scope, home }
    : undefined;
}

/** A method or getter of a class's instances. With `orSubclass`, the instance may be of a class that overrides it. */
export function findMember(
  m: Machine,
  owner: ClassValue,
  name: string,
  orSubclass: boolean = false,
): Value | undefined {
  const { ts } = m;
  const overrides = (heir: TS.ClassLikeDeclaration): boolean => classIndexOf(heir, ts).members.has(name);
  if (orSubclass && classIndexOf(owner.node, ts).subclasses.some(overrides))
    return unknown(`a subclass overrides ${name}`);
  const isOnOther = ({ expression }: Access): boolean => expression.kind !== ts.SyntaxKind.ThisKeyword;
  if (
    orSubclass &&
    indexOf(ts, owner.node.getSourceFile()).propertyWrites.get(name)?.some(isOnOther) &&
    findMember(m, owner, name)
  )
    return unknown(`${name} is reassigned`);
  return closureOf(
    m,
    findIn(m, owner, name, (member) => hasBody(ts, member) && !ts.isSetAccessor(member) && !isStatic(ts, member)),
  );
}

export function isAbstractMember(m: Machine, owner: ClassValue, name: string): boolean {
  return findIn(m, owner, name, (member) => hasModifier(m.ts, member, m.ts.SyntaxKind.AbstractKeyword)) !== undefined;
}

export function findSetter(m: Machine, owner: ClassValue, name: string): ClosureValue | undefined {
  return closureOf(m, findIn(m, owner, name, m.ts.isSetAccessor));
}

export function staticMember(m: Machine, owner: ClassValue, name: string): Value {
  const { ts } = m;
  const found = findIn(
    m,
    owner,
    name,
    (member) =>
      isStatic(ts, member) && (ts.isPropertyDeclaration(member) || (hasBody(ts, member) && !ts.isSetAccessor(member))),
  );
  if (found && ts.isPropertyDeclaration(found[0])) return declaredStatic(m, found[0], name);
  const replaced = indexOf(ts, owner.node.getSourceFile()).propertyWrites.has(name);
  return (replaced ? undefined : closureOf(m, found)) ?? unknown(`it is not known what ${name} holds`);
}

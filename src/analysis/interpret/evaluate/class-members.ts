import type TS from 'typescript';
import { unknown } from '../../domain/values/make.js';
import { classChain } from '../../domain/values/scopes.js';
import type { ClassValue, ClosureValue, ObjectValue, Value } from '../../contract/value.js';
import type { Place } from '../../graph/place.js';
import { hasBody, isStatic } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { readPlace } from '../sharing/views.js';
import { applyFieldType } from './typed.js';

function findIn(
  m: Machine,
  owner: ClassValue,
  name: string,
  accepts: (member: TS.Node) => boolean,
): [TS.Node, ClassValue] | undefined {
  for (const home of classChain(owner)) {
    const member = m.project.classes.indexOf(home.node).members.get(name)?.find(accepts);
    if (member) return [member, home];
  }
  return undefined;
}

function closureOf(m: Machine, found: [TS.Node, ClassValue] | undefined): ClosureValue | undefined {
  const [node, home] = found ?? [];
  if (!node || !home || !hasBody(m.ts, node)) return undefined;
  return {
    kind: 'closure',
    node,
    scope: home.scope,
    home,
    isGetter: m.project.classes.indexOf(home.node).getters.has(node),
  };
}

/** A method or getter of a class's instances. With `orSubclass`, the instance may be of a class that overrides it. */
export function findMember(
  m: Machine,
  owner: ClassValue,
  name: string,
  orSubclass: boolean = false,
): Value | undefined {
  const { ts } = m;
  const { classes } = m.project;
  if (classChain(owner).some(({ node }) => classes.isPatched(node, name)))
    return unknown(`other code gives ${name} its value`);
  const overrides = (subclass: ClassValue['node']): boolean =>
    classes.indexOf(subclass).members.has(name) || classes.isPatched(subclass, name);
  if (orSubclass && classes.subclassesOf(owner.node).some(overrides)) return unknown(`a subclass overrides ${name}`);
  return closureOf(
    m,
    findIn(m, owner, name, (member) => hasBody(ts, member) && !ts.isSetAccessor(member) && !isStatic(ts, member)),
  );
}

export function findSetter(m: Machine, owner: ClassValue, name: string): ClosureValue | undefined {
  return closureOf(m, findIn(m, owner, name, m.ts.isSetAccessor));
}

/** A member of an instance that others may have used: the `this` of a method analysed alone, or one that has escaped. */
export function sharedMember(
  m: Machine,
  { class: owner, symbolic, mayBeSubclass }: ObjectValue,
  name: string,
): Value | undefined {
  const place = m.project.places.field(owner!.node, name);
  const method = findMember(m, owner!, name, symbolic ?? mayBeSubclass);
  const isAccessor = method?.kind === 'closure' && method.isGetter;
  if (isAccessor || place.writes().length === 0) return method;
  // A constructor that binds a method leaves no doubt which of the two an instance has.
  if (method?.kind === 'closure' && place.isAssignedAfterConstruction()) return unknown(`${name} is reassigned`);
  if (symbolic) return applyFieldType(m, readPlace(m, place), owner!.node, name);
  return method ?? (place.isAssignedAfterConstruction() ? m.invariantAt({ place, path: [] }) : undefined);
}

/** The place of a static field: that of the class which declares it, or else of this one. */
export function staticPlace(m: Machine, owner: ClassValue, name: string): Place {
  const [, home = owner] = findIn(m, owner, name, (member) => isStatic(m.ts, member)) ?? [];
  return m.project.places.staticField(home.node, name);
}

export function staticMember(m: Machine, owner: ClassValue, name: string): Value {
  const { ts } = m;
  if (name === 'prototype') return unknown('it is a prototype');
  const place = staticPlace(m, owner, name);
  const method = closureOf(
    m,
    findIn(m, owner, name, (member) => isStatic(ts, member) && hasBody(ts, member) && !ts.isSetAccessor(member)),
  );
  if (place.writes().length === 0) return method ?? unknown(`it is not known what ${name} holds`);
  return method ? unknown(`${name} is reassigned`) : readPlace(m, place);
}

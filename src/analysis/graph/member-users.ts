// Finds who uses the fields and static members of a class, in the whole program.
import type TS from 'typescript';
import { append, memoised } from '../memo.js';
import { indexOf } from '../syntax/binder.js';
import type { ClassNode } from '../syntax/class-index.js';
import { mentionsWithin } from '../syntax/file-index.js';
import { type Access, isDecorated, isStatic, memberName, thisContainerOf, unwrap } from '../syntax/nodes.js';
import { isLeftToTemplate } from './components.js';
import { type Effect, outsideEffect } from './effects.js';
import type { Flows } from './flows.js';
import { markupEffects, markupEffectsOnMember } from './markup.js';
import { asHeld, type Users } from './place.js';
import type { Project } from './project.js';

const parameterPartsOf = memoised((file: TS.SourceFile, ts: typeof TS) => {
  const parts = new Map<string | undefined, TS.BindingElement[]>();
  for (const { name } of indexOf(ts, file).units.flatMap((unit) => (ts.isFunctionLike(unit) ? unit.parameters : [])))
    for (const part of ts.isObjectBindingPattern(name) ? name.elements : [])
      append(parts, memberName(ts, part.propertyName ?? part.name), part);
  return parts;
});

function filesNaming({ classes, importers }: Project, owner: ClassNode, name: string): TS.SourceFile[] {
  // Whoever can name a class depends on the file of its first base.
  const file = classes.chainOf(owner).at(-1)!.getSourceFile();
  return name.startsWith('#') ? [owner.getSourceFile()] : importers.dependantsWith(file, name);
}

/** The uses of a member's name outside a class, on anything that may be an instance of it. */
function fromOutside(project: Project, owner: ClassNode, name: string, which: 'accesses' | 'propertyWrites'): Access[] {
  const { ts, callees, classes, globals, places } = project;
  if (ts.isObjectLiteralExpression(owner)) return [];
  const mayBeInstance = ({ expression }: Access): boolean => {
    if (unwrap(ts, expression).kind === ts.SyntaxKind.ThisKeyword)
      return !classes.ofThis(expression) && !places.holderOf(thisContainerOf(ts, expression));
    const found = callees.denotationOf(expression);
    return (
      !found ||
      (found.kind === 'global' && !globals.isGlobalObject(expression)) ||
      (found.kind === 'instance' && classes.familyOf(owner).includes(found.node))
    );
  };
  return filesNaming(project, owner, name).flatMap(
    (file) => indexOf(ts, file)[which].get(name)?.filter(mayBeInstance) ?? [],
  );
}

function ownAccesses({ classes }: Project, owner: ClassNode, name: string): Access[] {
  return classes.familyOf(owner).flatMap((node) => classes.indexOf(node).accesses.get(name) ?? []);
}

/** The users of a field that could replace its value, and some that could not. They are far cheaper to find than all. */
export function writersOfField(project: Project, owner: ClassNode, name: string, flows: Flows): Users {
  const { ts, classes } = project;
  const family = classes.familyOf(owner);
  const isOpen =
    family.some((node) => classes.isPatched(node, name, flows)) ||
    classes.isLeftToSubclass(owner, name) ||
    isLeftToTemplate(project, owner, name);
  const instances = family.map((node) => flows.ofInstances(node));
  const uses = new Set<TS.Node>([
    ...family.flatMap((node) => classes.indexOf(node).declarations.get(name)?.name ?? []),
    ...ownAccesses(project, owner, name),
    ...fromOutside(project, owner, name, 'propertyWrites'),
    ...instances.flatMap(({ members }) => members.get(name) ?? []),
  ]);
  return {
    uses: [...uses],
    holders: [],
    outside: [
      ...instances
        .flatMap(({ others }) => others.member(name).effects.filter(({ node }) => !uses.has(node)))
        .map((effect) => asHeld(ts, effect)),
      ...(isOpen ? [outsideEffect('write', [], owner)] : []),
      ...markupEffects(project, owner.getSourceFile(), name, owner),
      ...markupEffectsOnMember(project, name, owner),
    ],
  };
}

export function usersOfField(project: Project, owner: ClassNode, name: string, flows: Flows): Users {
  const { ts, hosts } = project;
  const { uses, outside } = writersOfField(project, owner, name, flows);
  const updaters = [...hosts.updaters].filter(([, field]) => field === name);
  const updates = updaters.flatMap(([method]) => ownAccesses(project, owner, method));
  // A parameter that takes its argument apart may get an instance.
  const parts = filesNaming(project, owner, name).flatMap((file) => parameterPartsOf(file, ts).get(name) ?? []);
  return {
    uses: [...new Set([...uses, ...fromOutside(project, owner, name, 'accesses')])],
    holders: [],
    outside: [
      ...outside,
      ...updates.flatMap((use) => flows.ofUpdate(use)),
      ...parts.flatMap((part) => flows.ofParameter(part).map((effect) => ({ ...effect, isDirect: false }))),
    ],
  };
}

/** Whatever is done to an instance, but for its own members, is done to the library's object that it extends. */
export function usersOfBase({ ts, classes }: Project, owner: ClassNode, flows: Flows): Users {
  const family = classes.familyOf(owner);
  const indexes = family.map((node) => classes.indexOf(node));
  const supers = family
    .flatMap((node) => mentionsWithin(indexOf(ts, node.getSourceFile()), node))
    .filter(({ kind, member }) => kind === 'super' && member !== undefined);
  const selves = indexes.flatMap(({ accesses }) => [...accesses.values()].flat().map(({ expression }) => expression));
  const isInherited = ({ kind, path: [key] }: Effect): boolean =>
    key === undefined ||
    (kind === 'call' && !indexes.some(({ members, declarations }) => members.has(key) || declarations.has(key)));
  const instances = [...selves, ...family.flatMap((node) => classes.instancesOf(node, flows))];
  return {
    uses: [],
    holders: [],
    outside: [
      ...instances.flatMap((node) => flows.of(node)).filter(isInherited),
      ...supers.flatMap(({ node }) => flows.of(node)),
    ],
  };
}

export function usersOfStatic({ ts, classes, places }: Project, owner: ClassNode, name: string): Users {
  const classUses = [owner, ...classes.subclassesOf(owner)].flatMap((node) => places.usesOfDeclaration(node));
  const selves = classes.familyOf(owner).flatMap((node) => classes.indexOf(node).staticSelves);
  const members = (classes.indexOf(owner).members.get(name) ?? []).filter((member) => isStatic(ts, member));
  const holders = [...classUses, ...selves, ...(ts.isClassExpression(owner) ? [owner] : [])];
  return {
    uses: members.filter(ts.isPropertyDeclaration).flatMap((member) => (member.initializer ? member.name : [])),
    holders: holders.map((node) => ({ node, key: name })),
    outside: members.filter((member) => isDecorated(ts, member)).map((member) => outsideEffect('write', [], member)),
  };
}

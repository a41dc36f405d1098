// Which fields of a class can be trusted, going by the writes that its own file shows.
import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { indexOf, usesWithin } from '../program/binder.js';
import {
  type Access,
  assignmentTo,
  calleeName,
  containerOf,
  isInlineCallback,
  isStatic,
  isWriteTarget,
  memberName,
  thisContainerOf,
  unitOf,
} from '../program/syntax.js';
import { escape, isMutable } from '../state/escape.js';
import type { ClassValue, ObjectValue, Value } from '../values/value.js';
import { taint } from './taint.js';

export function classChain(value: Value | undefined): ClassValue[] {
  return value?.kind === 'class' ? [value, ...classChain(value.base)] : [];
}

export function isNullishLiteral(ts: typeof TS, node: TS.Expression): boolean {
  return (
    node.kind === ts.SyntaxKind.NullKeyword ||
    ts.isVoidExpression(node) ||
    (ts.isIdentifier(node) && node.text === 'undefined')
  );
}

/** The classes of the same file that extend `node`, however indirectly. */
export function subclassesOf(ts: typeof TS, node: TS.ClassLikeDeclaration): TS.ClassLikeDeclaration[] {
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

/** The uses of a field's name that may be on an instance of this class. */
export function accessesOf(m: Machine, owner: ClassValue, name: string): Access[] {
  const { ts } = m;
  const classes = classChain(owner).map(({ node }) => node);
  const family: TS.Node[] = [...classes, ...subclassesOf(ts, owner.node)];
  const files = new Set(classes.map((node) => node.getSourceFile()));
  return [...files]
    .flatMap((file) => indexOf(ts, file).accesses.get(name) ?? [])
    .filter((access) => {
      const holder =
        access.expression.kind === ts.SyntaxKind.ThisKeyword ? thisContainerOf(ts, access).parent : undefined;
      return !holder || !ts.isClassLike(holder) || family.includes(holder);
    });
}

/** Whether `node` runs as part of constructing an instance of this class. */
export function isInConstruction(ts: typeof TS, owner: ClassValue, node: TS.Node): boolean {
  let container = containerOf(ts, node);
  const runsAtOnce = (fn: TS.Node): boolean =>
    isInlineCallback(ts, fn) &&
    /^(tidy|scope|forEach|map)$/.test(calleeName(ts, (fn.parent as TS.CallExpression).expression) ?? '');
  while (runsAtOnce(container)) container = containerOf(ts, container);
  const unit = unitOf(ts, container);
  return classChain(owner).some((value) => value.node === unit);
}

export interface FieldWrites {
  /** The constructor or an initialiser gives it a value. */
  readonly constructed: boolean;
  /** Every other place that gives it one. */
  readonly later: readonly TS.Node[];
  /** Something sets it to null or undefined. */
  readonly cleared: boolean;
}

function writesAnyField(ts: typeof TS, use: TS.Node): boolean {
  const { parent } = use;
  if (use.kind !== ts.SyntaxKind.ThisKeyword) return false;
  if (ts.isCallExpression(parent))
    return parent.arguments[0] === use && /^(assign|defineProperty)$/.test(calleeName(ts, parent.expression) ?? '');
  return (
    ts.isElementAccessExpression(parent) &&
    !ts.isStringLiteralLike(parent.argumentExpression) &&
    isWriteTarget(ts, parent)
  );
}

function findWrites(m: Machine, owner: ClassValue, name: string): FieldWrites {
  const { ts } = m;
  const declarations = (node: TS.ClassLikeDeclaration): (TS.PropertyDeclaration | TS.ParameterDeclaration)[] =>
    node.members
      .flatMap<TS.PropertyDeclaration | TS.ParameterDeclaration>((member) => {
        if (ts.isConstructorDeclaration(member))
          return member.parameters.filter((one) => ts.isParameterPropertyDeclaration(one, member));
        return ts.isPropertyDeclaration(member) && member.initializer && !isStatic(ts, member) ? [member] : [];
      })
      .filter((member) => memberName(ts, member.name) === name);
  const classes = classChain(owner).map(({ node }) => node);
  const all = [
    ...[...classes, ...subclassesOf(ts, owner.node)].flatMap(declarations),
    ...accessesOf(m, owner, name).filter((access) => isWriteTarget(ts, access)),
  ];
  const writes = all.filter((write) => {
    const value = ts.isPropertyDeclaration(write) ? write.initializer : assignmentTo(ts, write)?.right;
    return !value || !isNullishLiteral(ts, value);
  });
  const wholesale = classes.flatMap((node) =>
    usesWithin(indexOf(ts, node.getSourceFile()), node).filter((use) => writesAnyField(ts, use)),
  );
  const isLater = (write: TS.Node): boolean =>
    !isInConstruction(ts, owner, ts.isPropertyDeclaration(write) ? write.name : write);
  return {
    constructed: !writes.every(isLater),
    later: [...writes, ...wholesale].filter(isLater),
    cleared: writes.length < all.length,
  };
}

const writesByClass = new WeakMap<ClassValue, Map<string, FieldWrites>>();

export function writesOf(m: Machine, owner: ClassValue, name: string): FieldWrites {
  if (!writesByClass.has(owner)) writesByClass.set(owner, new Map());
  const known = writesByClass.get(owner)!;
  if (!known.has(name)) known.set(name, findWrites(m, owner, name));
  return known.get(name)!;
}

export function isSetOnlyByConstruction(m: Machine, owner: ClassValue, name: string): boolean {
  const { constructed, later } = writesOf(m, owner, name);
  return constructed && later.length === 0;
}

/** Decides whether a field of an escaped object can be kept, and gives up what may change in its value. */
export function settleField(m: Machine, object: ObjectValue, name: string, value: Value): boolean {
  const owner = object.class;
  if (!owner || !isSetOnlyByConstruction(m, owner, name)) {
    escape(m, value);
    return false;
  }
  for (const access of isMutable(value) ? accessesOf(m, owner, name) : []) {
    const hasRun = !m.underConstruction.has(object) && isInConstruction(m.ts, owner, access);
    if (!hasRun && !isWriteTarget(m.ts, access)) taint(m, value, access);
  }
  return true;
}

/** Unknown code may call any method of the `this` of a method analysed alone. */
export function forgetChangeableFields(m: Machine, self: ObjectValue): void {
  const state = self.cell.content;
  const changeable = [...state.fields].filter(([name]) => {
    const { constructed, later } = writesOf(m, self.class!, name);
    return later.length + Number(constructed) > 1;
  });
  if (changeable.length === 0) return;
  const fields = new Map(state.fields);
  for (const [name] of changeable) fields.delete(name);
  m.store.write(self.cell, { ...state, fields });
  for (const [, value] of changeable) escape(m, value);
}

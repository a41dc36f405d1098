// Which fields of a class can be trusted, going by the writes that its own file shows.
import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { memoised, remembered } from '../../memo.js';
import { indexOf, initializerOf } from '../../syntax/binder.js';
import { type ClassIndex, classIndexOf, classOfThis, runningUnitOf } from '../../syntax/class-index.js';
import { type IndirectWrite, mayWrite } from '../../syntax/indirect-writes.js';
import type { Project } from '../../graph/project.js';
import { type Access, assignmentTo, contains, isDecorated, isWriteTarget, unwrap } from '../../syntax/nodes.js';
import { escape, hasEscaped, isMutable } from '../../domain/state/escape.js';
import type { ClassValue, ObjectState, ObjectValue, Value } from '../../domain/values/value.js';
import { fieldAccesses } from './declared-callee.js';
import { taint } from './taint.js';

export const classChain = memoised((value: ClassValue): readonly ClassValue[] => [
  value,
  ...(value.base?.kind === 'class' ? classChain(value.base) : []),
]);

export function isNullishLiteral(ts: typeof TS, node: TS.Expression): boolean {
  return (
    node.kind === ts.SyntaxKind.NullKeyword ||
    ts.isVoidExpression(node) ||
    (ts.isIdentifier(node) && node.text === 'undefined')
  );
}

/** Whether one of these uses of a list changes its length. */
export function isResized(ts: typeof TS, uses: readonly TS.Node[]): boolean {
  return uses.some(
    ({ parent }) => ts.isPropertyAccessExpression(parent) && /^(push|pop|shift|unshift|splice)$/.test(parent.name.text),
  );
}

/** Whether `node` runs as part of constructing an instance of this class. */
function isInConstruction(ts: typeof TS, owner: ClassValue, node: TS.Node): boolean {
  const unit = runningUnitOf(node, ts);
  return classChain(owner).some((value) => value.node === unit);
}

export interface FieldUses {
  /** The uses of its name that may be on an instance of this class. */
  readonly accesses: readonly TS.Node[];
  /** The constructor or an initialiser gives it a value. */
  readonly constructed: boolean;
  /** Every other place that gives it one. */
  readonly later: readonly TS.Node[];
  /** Something sets it to null or undefined. */
  readonly cleared: boolean;
}

const outsideAccesses = memoised((_project: Project) => new Map<readonly Access[], Access[]>());

/** A file's uses of a field's name on something other than a class's `this`, which may be an instance of any class. */
function accessesFromOutside(m: Machine, file: TS.SourceFile, name: string): Access[] {
  const { ts } = m;
  const all = indexOf(ts, file).accesses.get(name);
  if (!all) return [];
  const isOnThis = ({ expression }: Access): boolean =>
    unwrap(ts, expression).kind === ts.SyntaxKind.ThisKeyword && classOfThis(expression, ts) !== undefined;
  return remembered(outsideAccesses(m.project), all, () =>
    fieldAccesses(m, file, name).filter((access) => !isOnThis(access)),
  );
}

/** Whether the object that a name is destructured from is a parameter, `this`, or made by `new`. */
function mayComeFromInstance(ts: typeof TS, target: TS.BindingName): boolean {
  const { parent: declaration } = target.parent.parent;
  if (!ts.isVariableDeclaration(declaration) || !declaration.initializer) return true;
  const source = unwrap(ts, declaration.initializer);
  const made = initializerOf(ts, source) ?? source;
  return made.kind === ts.SyntaxKind.ThisKeyword || ts.isNewExpression(made);
}

/** A decorator lets a framework set the field. */
function isLaterWrite(ts: typeof TS, owner: ClassValue, write: TS.Node): boolean {
  if (isDecorated(ts, write)) return true;
  return !isInConstruction(ts, owner, ts.isPropertyDeclaration(write) ? write.name : write);
}

function findUses(m: Machine, owner: ClassValue, name: string): FieldUses {
  const { ts } = m;
  const { indexes, files, indirectWrites, computedReads } = familyOf(owner, m.project);
  let accesses = computedReads;
  const writes: TS.Node[] = [];
  for (const { accesses: own, declarations } of indexes) {
    if (own.has(name)) accesses = accesses.concat(own.get(name)!);
    if (declarations.has(name)) writes.push(declarations.get(name)!);
  }
  for (const file of files) accesses = accesses.concat(accessesFromOutside(m, file, name));
  for (const access of accesses) if (isWriteTarget(ts, access)) writes.push(access);
  for (const file of files) {
    const targets = indexOf(ts, file).destructured.get(name);
    if (targets) accesses = accesses.concat(targets.filter((target) => mayComeFromInstance(ts, target)));
  }
  const giving = writes.filter((write) => {
    const value = ts.isPropertyDeclaration(write) ? write.initializer : assignmentTo(ts, write)?.right;
    return !value || !isNullishLiteral(ts, value);
  });
  const later = giving.filter((write) => isLaterWrite(ts, owner, write));
  return {
    accesses,
    constructed: later.length < giving.length,
    later: later.concat(indirectWrites.filter((write) => mayWrite(write, name)).map(({ node }) => node)),
    cleared: giving.length < writes.length,
  };
}

/** What the text of a class, its bases and its subclasses shows. */
interface Family {
  readonly indexes: readonly ClassIndex[];
  /** Those of the class and its bases. */
  readonly files: readonly TS.SourceFile[];
  /** Those that may run after construction. */
  readonly indirectWrites: readonly IndirectWrite[];
  readonly computedReads: readonly TS.Node[];
  readonly byName: Map<string, FieldUses>;
  readonly heirs: Map<TS.Node, Family>;
}

function findFamily(ts: typeof TS, owner: ClassValue): Family {
  const classes = classChain(owner).map(({ node }) => node);
  const indexes = classes.concat(classIndexOf(owner.node, ts).subclasses).map((node) => classIndexOf(node, ts));
  return {
    indexes,
    files: [...new Set(classes.map((node) => node.getSourceFile()))],
    indirectWrites: indexes
      .flatMap(({ indirectWrites }) => indirectWrites)
      .filter(({ node }) => isLaterWrite(ts, owner, node)),
    computedReads: indexes.flatMap(({ computedReads }) => computedReads),
    byName: new Map(),
    heirs: new Map(),
  };
}

const familiesWithoutBase = memoised((_project: Project) => new Map<TS.Node, Family>());

/** Kept by project, and then by each class of a chain in turn: one class can extend different ones, as a mixin does. */
const familyOf = memoised((owner: ClassValue, project: Project): Family => {
  const { node, base } = owner;
  const known = base?.kind === 'class' ? familyOf(base, project).heirs : familiesWithoutBase(project);
  return remembered(known, node, () => findFamily(project.ts, owner));
});

export function usesOfField(m: Machine, owner: ClassValue, name: string): FieldUses {
  const { byName } = familyOf(owner, m.project);
  return byName.get(name) ?? remembered(byName, name, () => findUses(m, owner, name));
}

export function isSetOnlyByConstruction(m: Machine, owner: ClassValue, name: string): boolean {
  const { constructed, later } = usesOfField(m, owner, name);
  return constructed && later.length === 0;
}

/** Decides whether a field of an escaped object can be kept, and gives up what may change in its value. */
export function settleField(m: Machine, object: ObjectValue, name: string, value: Value): boolean {
  const owner = object.class;
  const isKept =
    owner &&
    isSetOnlyByConstruction(m, owner, name) &&
    !(value.kind === 'unknown' && isResized(m.ts, usesOfField(m, owner, name).accesses));
  if (!isKept) {
    escape(m, value);
    return false;
  }
  for (const access of isMutable(value) && value.kind !== 'unknown' ? usesOfField(m, owner, name).accesses : []) {
    const hasRun = !m.underConstruction.includes(object) && isInConstruction(m.ts, owner, access);
    if (!hasRun && !isWriteTarget(m.ts, access)) taint(m, value, access);
  }
  return true;
}

/**
 * Gives up what other methods, and the code in `skipped`, could change in the values that a method analysed alone has
 * put in its fields.
 */
export function exposeFields(m: Machine, self: ObjectValue, skipped?: TS.Node): void {
  const { unit } = m.frames[0]!;
  const isIn = (outer: TS.Node | undefined, access: TS.Node): boolean =>
    outer !== undefined && contains(outer, access) && outer.getSourceFile() === access.getSourceFile();
  for (const [name, value] of self.cell.content.fields) {
    if (value.kind === 'unknown' || !isMutable(value) || hasEscaped(value)) continue;
    for (const access of usesOfField(m, self.class!, name).accesses)
      if ((isIn(skipped, access) || !isIn(unit, access)) && !isWriteTarget(m.ts, access)) taint(m, value, access);
  }
}

/** The states of a `this` that have no field left to forget. */
const settled = new WeakSet<ObjectState>();

/** Unknown code may call any method of the `this` of a method analysed alone. */
export function forgetChangeableFields(m: Machine, self: ObjectValue): void {
  const state = self.cell.content;
  if (state.fields.size === 0 || settled.has(state)) return;
  const changeable = [...state.fields].filter(([name]) => {
    const { constructed, later } = usesOfField(m, self.class!, name);
    return later.length + Number(constructed) > 1;
  });
  if (changeable.length === 0) return void settled.add(state);
  const fields = new Map(state.fields);
  for (const [name] of changeable) fields.delete(name);
  m.store.write(self.cell, { ...state, fields });
  for (const [, value] of changeable) escape(m, value);
}

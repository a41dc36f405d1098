// Values of variables and fields whose code did not run in this analysis, worked out from their one write.
import type TS from 'typescript';
import { fieldAccesses } from '../effects/declared-callee.js';
import { isNullishLiteral, isResized, usesOfField } from '../effects/fields.js';
import { distrustPlaceholders, isPlaceholder } from '../effects/placeholders.js';
import { taintByUses } from '../effects/taint.js';
import type { Machine } from '../machine.js';
import { memoised } from '../../memo.js';
import { indexOf } from '../../syntax/binder.js';
import { classIndexOf } from '../../syntax/class-index.js';
import { isExportedDeclaration } from '../../syntax/exports.js';
import type { Binding } from '../../syntax/file-index.js';
import { mayWrite } from '../../syntax/indirect-writes.js';
import { assignmentTo, contains, isAccess, isDecorated, isWriteTarget, thisContainerOf } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import { joinAll } from '../../domain/state/join.js';
import { makeArray, someItems } from '../../domain/values/arrays.js';
import { optional, present, unknown } from '../../domain/values/make.js';
import { nameValue } from '../../domain/values/numbers.js';
import { ownField } from '../../domain/values/objects.js';
import type { ClassValue, Value } from '../../domain/values/value.js';
import { constructAlone, evaluateDeclaration } from './classes.js';
import { evaluate } from './expressions.js';
import { complete } from './filling.js';
import { importedValue } from './modules.js';
import { pickElement } from './patterns.js';
import { symbolicParameter } from './typed.js';
import { overlayVariable } from './variables.js';

/** The places that give a variable a value other than null or undefined. */
export function givingWrites(ts: typeof TS, { name, writes }: Binding): TS.Identifier[] {
  if (writes.length === 0) return [name];
  return [name, ...writes].filter((target) => {
    const { parent } = target;
    if (ts.isVariableDeclaration(parent) && !parent.initializer)
      return ts.isForOfStatement(parent.parent.parent) || ts.isForInStatement(parent.parent.parent);
    const value = ts.isVariableDeclaration(parent) ? parent.initializer : assignmentTo(ts, target)?.right;
    return !value || !isNullishLiteral(ts, value);
  });
}

function valueOfDeclaration(m: Machine, declaration: TS.Node): Value {
  const { ts, session } = m;
  if (ts.isBindingElement(declaration)) {
    const source = declaration.parent.parent;
    return pickElement(
      m,
      session.workOut(source, source, (own) => valueOfDeclaration(own, source)),
      declaration,
    );
  }
  if (ts.isParameter(declaration)) return symbolicParameter(m, declaration);
  if (!ts.isVariableDeclaration(declaration))
    return importedValue(m, declaration) ?? evaluateDeclaration(m, declaration);
  return declaration.initializer ? evaluate(m, declaration.initializer) : unknown('it is set outside this function');
}

/** What a namespace exports is also reached as a member of it. */
function usesAsMember(ts: typeof TS, { block, text }: Binding): readonly TS.Node[] {
  return (ts.isModuleBlock(block) ? indexOf(ts, block.getSourceFile()).accesses.get(text) : undefined) ?? [];
}

/** An unknown value has one length for all who read it, which does not do for a list that grows or shrinks. */
function orChangingList(m: Machine, value: Value, uses: readonly TS.Node[]): Value {
  const changes = value.kind === 'unknown' && isResized(m.ts, uses);
  return changes ? makeArray(m, { ...someItems(value.reason), escaped: true }, undefined) : value;
}

function writtenValue({ ts, session }: Machine, binding: Binding, write: TS.Identifier, key: object): Value {
  const assignment = assignmentTo(ts, write);
  const { parent } = write;
  return session.workOut(key, ts.isFunctionDeclaration(parent) ? parent : write, (m, publish) => {
    const isDeclaration = write === binding.name || ts.isVariableDeclaration(parent);
    const given = assignment
      ? evaluate(m, assignment.right)
      : isDeclaration
        ? valueOfDeclaration(m, parent)
        : unknown(`${write.text} is reassigned`);
    const value = orChangingList(m, given, binding.references);
    nameValue(m, value, write);
    publish(value);
    // The statements that fill it in find it by its name.
    if (key !== binding) overlayVariable(m, binding, value, Infinity);
    complete(m, value, write, usesAsMember(ts, binding).concat(binding.references));
    if ('cell' in value && isExportedDeclaration(ts, binding)) distrustPlaceholders(m, value);
    return binding.writes.length > 0 ? optional(value) : value;
  });
}

const keyOfWrite = memoised((_write: TS.Identifier) => ({}));
const MAX_ALTERNATIVES = 3;

/** What a variable holds whenever code that can see it runs; undefined if its writes do not show that. */
export function declaredValue(m: Machine, binding: Binding): Value | undefined {
  const { ts, session } = m;
  const writes = givingWrites(ts, binding);
  if (usesAsMember(ts, binding).some((use) => isWriteTarget(ts, use))) return undefined;
  if (writes.length === 1) return writtenValue(m, binding, writes[0]!, binding);
  // A model that is rebuilt, or a library that is loaded one way or another, is the same kind of thing each time.
  const isCall = (write: TS.Identifier): boolean => {
    const source = ts.isVariableDeclaration(write.parent) ? write.parent.initializer : assignmentTo(ts, write)?.right;
    return source !== undefined && ts.isCallExpression(ts.isAwaitExpression(source) ? source.expression : source);
  };
  if (writes.length === 0 || writes.length > MAX_ALTERNATIVES || !writes.every(isCall)) return undefined;
  const value = session.workOut(binding.writes, binding.name, (own) =>
    joinAll(
      own,
      writes.map((write) => writtenValue(own, binding, write, keyOfWrite(write))),
    )!,
  );
  return ['instance', 'native'].includes(present(value).kind) ? value : undefined;
}

function declaredInstance({ session }: Machine, owner: ClassValue): Value {
  return session.workOut(owner, owner.node, (own) => constructAlone(own, owner));
}

/** A method that is there to be overridden, perhaps in another file, may do anything with the fields. */
export function exposeToHeirs(m: Machine, self: Value | undefined): void {
  if (self?.kind !== 'object' || !self.symbolic) return;
  for (const holder of [self, declaredInstance(m, self.class!)])
    if (holder.kind === 'object') holder.cell.content.fields.forEach((value) => escape(m, value));
}

/** What a field holds in any instance; undefined if its file does not show that. */
export function declaredField(m: Machine, owner: ClassValue, name: string): Value | undefined {
  const { ts } = m;
  const { accesses, constructed, later, cleared } = usesOfField(m, owner, name);
  if (constructed) {
    const instance = later.length > 0 ? undefined : declaredInstance(m, owner);
    const value = instance?.kind === 'object' ? ownField(m, instance, name) : undefined;
    // A subclass in another file may be what fills it in.
    if (value?.kind === 'object' && !value.class) distrustPlaceholders(m, value);
    return !value || isPlaceholder(m, value) ? undefined : cleared ? optional(value) : value;
  }
  const assignment = later.length === 1 ? assignmentTo(ts, later[0]!) : undefined;
  const isOwn =
    assignment && isAccess(ts, assignment.left) && assignment.left.expression.kind === ts.SyntaxKind.ThisKeyword;
  if (!isOwn || !ts.isClassLike(thisContainerOf(ts, assignment).parent ?? assignment)) return undefined;
  return assignedValue(m, assignment, accesses);
}

function assignedValue({ session }: Machine, assignment: TS.BinaryExpression, uses: readonly TS.Node[]): Value {
  return session.workOut(assignment, assignment, (own, publish) => {
    const value = orChangingList(own, evaluate(own, assignment.right), uses);
    publish(value);
    complete(own, value, assignment, uses);
    return optional(value);
  });
}

/** Such a write may go to several objects, with other sizes each time. */
function isOnParameter({ ts, project }: Machine, write: TS.Node): boolean {
  const owner = isAccess(ts, write) ? write.expression : write;
  const binding = indexOf(ts, write.getSourceFile()).bindings.get(owner);
  const origin = binding && project.origins.of(binding);
  return origin?.kind === 'variable' && origin.isParameter;
}

/** What `state.model` holds, if the field starts empty and the file of `write` gives it a value in just one place. */
export function declaredProperty(m: Machine, write: TS.Node, name: string): Value | undefined {
  const { ts } = m;
  const accesses = fieldAccesses(m, write.getSourceFile(), name);
  const assignments = accesses.filter((access) => isWriteTarget(ts, access)).map((access) => assignmentTo(ts, access));
  const [only, ...others] = assignments.filter((assignment) => !assignment || !isNullishLiteral(ts, assignment.right));
  if (only?.left !== write || others.length > 0 || isOnParameter(m, write)) return undefined;
  // The function that makes the write sees its own values, not those of any call. The statements that fill it in do.
  const isRunning = m.frames.some(({ unit }) => !ts.isSourceFile(unit) && contains(unit, write));
  if (!isRunning) return assignedValue(m, only, accesses);
  return m.watcher && !m.recorder ? m.session.workedOut(only) : undefined;
}

export function declaredStatic({ ts, session }: Machine, member: TS.PropertyDeclaration, name: string): Value {
  const { accesses, propertyWrites } = indexOf(ts, member.getSourceFile());
  const { initializer, parent } = member;
  if (
    !initializer ||
    isDecorated(ts, member) ||
    propertyWrites.has(name) ||
    classIndexOf(parent, ts).indirectStaticWrites.some((write) => mayWrite(write, name))
  )
    return unknown(`${name} is reassigned`);
  return session.workOut(member, initializer, (m, publish) => {
    const value = evaluate(m, initializer);
    if (isPlaceholder(m, value)) return unknown(`${name} starts empty`);
    publish(value);
    // What follows the class is not run to fill it in, since the file's own run would do that again.
    taintByUses(m, value, accesses.get(name) ?? []);
    return value;
  });
}

import type TS from 'typescript';
import { arrayMember, writeItem } from '../builtins/array-members.js';
import { builtinMember } from '../builtins/globals.js';
import { type Library, type Members, type Op, ownMember } from '../../contract/library.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait, runOp } from '../ops/run-op.js';
import { type Access, isAccess, textOf, unwrap } from '../../syntax/nodes.js';
import { HOST } from '../../contract/host.js';
import { classChain } from '../../domain/values/scopes.js';
import { escape, ESCAPED, forgetItems, forgetViews } from '../../domain/state/escape.js';
import { itemAt, makeArray, sizesOf, stateOf } from '../../domain/values/arrays.js';
import { isNullish, number, optional, present, string, UNDEFINED, unknown } from '../../domain/values/make.js';
import { fieldView, lengthView, memberOfUnknown, sizeOf } from '../../domain/values/numbers.js';
import { anyField, loseField, ownField, setAnyField, setField } from '../../domain/values/objects.js';
import { certainTensor, closeShape, rankOf, shapeView } from '../../domain/values/tensors.js';
import type { InstanceValue, ObjectValue, TensorValue, UnknownValue, Value } from '../../contract/value.js';
import { namesGlobalObject } from '../../graph/builtin-effects.js';
import { LIBRARY_BASE } from '../../graph/places.js';
import { textsIn, isVague } from '../../domain/values/texts.js';
import { pictures } from '../builtins/pictures.js';
import { hasPlaceholder } from '../../contract/assets.js';
import { fieldsOf } from '../sharing/changes.js';
import { interfere } from '../sharing/interference.js';
import { readPlace, writePlace } from '../sharing/views.js';
import { findMember, findSetter, sharedMember, staticMember, staticPlace } from './class-members.js';
import { evaluate } from './expressions.js';
import { callClosure } from './functions.js';
import { keyOf } from './literals.js';
import { moduleMember, ownExports, writeExport } from './modules.js';
import { nativeMember } from './natives.js';
import { applyToTensors } from './operators.js';
import { homeAt } from './self.js';
import { typedTensor, typeMayTell } from './typed.js';
import { readGlobal, writeGlobal } from './variables.js';
import { noteMissingMember } from '../ops/missing-members.js';

export function membersOf(value: TensorValue | InstanceValue): Members {
  return value.kind === 'tensor' ? value.library.tensor : value.type;
}

function throughGetter(m: Machine, member: Value, self: Value, node: TS.Node | undefined): Value {
  const isGetter = member.kind === 'closure' && member.isGetter === true;
  return isGetter ? callClosure(m, member, { self, args: [], site: node ?? member.node }) : member;
}

/** What the application gives all its components under a library's name: `this.$tf`. */
function pluginMember(m: Machine, name: string): Value | undefined {
  const { vocabulary, places } = m.project;
  const place = name[0] === '$' && vocabulary.namespaces.has(name) ? places.plugin(name, m.file) : undefined;
  return place?.writes().length ? readPlace(m, place) : undefined;
}

/** The library's object that an instance also is, if a member of this name is that object's. */
export function libraryBase(m: Machine, object: ObjectValue, name: string, node?: TS.Node): InstanceValue | undefined {
  const { ts, project } = m;
  const root = classChain(object.class!).at(-1)!.base;
  if (root?.kind !== 'native' || !root.op || root.library === HOST) return undefined;
  const isInherited = node && isAccess(ts, node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;
  const isOwn = project.classes
    .familyOf(object.class!.node)
    .some((owner) => project.classes.indexOf(owner).members.has(name));
  if (isOwn && !isInherited) return undefined;
  const base = object.symbolic
    ? readPlace(m, project.places.field(object.class!.node, LIBRARY_BASE))
    : ownField(m, object, LIBRARY_BASE);
  const value = base && present(base);
  return value?.kind === 'instance' && (ownMember(value.type.methods, name) ?? ownMember(value.type.properties, name))
    ? value
    : undefined;
}

function instanceMember(m: Machine, object: ObjectValue, name: string, node: TS.Node | undefined): Value | undefined {
  const member =
    object.symbolic || object.cell.content.escaped
      ? sharedMember(m, object, name)
      : findMember(m, object.class!, name, object.mayBeSubclass);
  if (member) return member;
  const base = libraryBase(m, object, name, node);
  return base ? readMember(m, base, name, node) : pluginMember(m, name);
}

function objectMember(m: Machine, object: ObjectValue, name: string, node: TS.Node | undefined): Value {
  if (object.isMap) return unknown('it is a property of a Map');
  const member = ownField(m, object, name) ?? (object.class && instanceMember(m, object, name, node));
  if (member) return throughGetter(m, member, object, node);
  if (object.symbolic) return readPlace(m, m.project.places.field(object.class!.node, name));
  const { open, escaped } = object.cell.content;
  if (!open && !(name in Object.prototype)) return (noteMissingMember(m, object, name, node), UNDEFINED);
  return unknown(escaped ? ESCAPED : `it is not known what ${name} holds`);
}

function isGlobalObject(m: Machine, { name }: UnknownValue, node: TS.Node | undefined): boolean {
  return namesGlobalObject(name) && (!node || !isAccess(m.ts, node) || m.project.globals.isOnGlobalObject(node));
}

/** An unknown value's shape is tracked whatever it is, so its type adds little unless `shape` is written somewhere. */
function tensorByType(m: Machine, value: UnknownValue, name: string, node: TS.Node | undefined): Value | undefined {
  if (name === 'dims' || !m.frame.inRoot || !node || !isAccess(m.ts, node)) return undefined;
  const binding = m.frame.index.bindings.get(node.expression);
  const isCheap =
    binding &&
    ((binding.name.parent as TS.ParameterDeclaration).type !== undefined || m.frame.index.propertyWrites.has(name));
  return isCheap || typeMayTell(m, name) ? typedTensor(m, value, node.expression) : undefined;
}

function unknownMember(m: Machine, value: UnknownValue, name: string, node: TS.Node | undefined): Value {
  if (isGlobalObject(m, value, node)) return readGlobal(m, name, node);
  if (name === 'exports' && value.name === 'module') return ownExports(m, m.scope.node.getSourceFile());
  const side = name === 'width' || name === 'height' ? pictures.get(value)?.[name] : undefined;
  if (side !== undefined) return number(side);
  const isShape = name === 'shape' || name === 'dims';
  const describesShape = isShape || name === 'rank' || name === 'ndim';
  const tensor = (describesShape ? tensorByType(m, value, name, node) : undefined) ?? certainTensor(value);
  if (tensor.kind === 'tensor') return readMember(m, tensor, name, node);
  if (name === 'length') return optional(number(lengthView(m, value)));
  const isStable = !m.project.places.mayBeWritten(name, m.frame.unit.getSourceFile());
  if (describesShape && isStable) {
    m.recorder?.parameters.inspected(value);
    const shape = closeShape(m, shapeView(value));
    return optional(isShape ? makeArray(m, sizesOf(shape), undefined) : number(rankOf(m, shape)));
  }
  return pluginMember(m, name) ?? (isStable ? fieldView(value, name) : memberOfUnknown(value, name));
}

function runAccessor(
  m: Machine,
  library: Library,
  op: Op,
  name: string,
  value: Value,
  node: TS.Node | undefined,
  assigned?: Value,
): Value {
  const { ts } = m;
  const receiver = { value, node: node && isAccess(ts, node) ? node.expression : undefined };
  return runOp(m, {
    library,
    op,
    name,
    node: node ?? m.frame.unit,
    receiver,
    args: assigned ? [{ value: assigned }] : [],
  });
}

/** Reads a property by name. `node` is the access or the binding element that does so. */
export function readMember(m: Machine, owner: Value, name: string, node?: TS.Node): Value {
  const value = present(owner);
  switch (value.kind) {
    case 'unknown':
      return unknownMember(m, value, name, node);
    case 'object':
      return objectMember(m, value, name, node);
    case 'array':
      return arrayMember(m, value, name, node);
    case 'native':
      return nativeMember(m, value, name, node);
    case 'builtin':
      return builtinMember(value, name);
    case 'module':
      return moduleMember(m, value.file, name);
    case 'class':
      return throughGetter(m, staticMember(m, value, name), value, node);
    case 'tensor':
    case 'instance': {
      const op = ownMember(membersOf(value).properties, name);
      if (op) return runAccessor(m, value.library, op, name, value, node);
      const isFreed = m.lifetimes?.readMember(value, name);
      if (isFreed) return isFreed;
      // What it gives may be a way to change the object, as a model's list of layers is.
      if (value.kind === 'instance') escape(m, value);
      m.guards.computedFrom([{ value }]);
      return unknown(`${value.library.title}'s ${name} is not modelled`);
    }
    case 'string':
      return name === 'length' ? number(value.value?.length) : unknown('it is a property of a string');
    case 'promise':
      if (!noteMissingMember(m, value, name, node) && name === 'length' && node && isAccess(m.ts, node))
        noteMissingAwait(m, value, node.expression);
      return unknown('it is a property of a promise');
    default:
      return unknown(`it is not known what ${name} holds`);
  }
}

/** `outputs[0] ?? outputs` asks whether it has a list, and works on a tensor too. */
function isProbe(ts: typeof TS, node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isBinaryExpression(parent))
    return (
      parent.left === node &&
      /^(\|\||\?\?|&&|instanceof)$/.test(ts.tokenToString(parent.operatorToken.kind)!) &&
      !ts.isLiteralExpression(parent.right)
    );
  return (
    ts.isTypeOfExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition === node && parent.whenTrue.getText() === node.getText())
  );
}

/** Reads `owner[key]`. */
export function readElement(m: Machine, owner: Value, key: Value, node: Access): Value {
  const value = certainTensor(owner);
  const isIndex = present(key).kind === 'number';
  if (value.kind === 'array' && (isIndex || key.kind === 'unknown'))
    return itemAt(m, stateOf(m, value), sizeOf(m, key));
  if (isIndex && m.ts.isElementAccessExpression(node) && !isProbe(m.ts, node)) {
    noteMissingAwait(m, value, node.expression);
    const result = applyToTensors(m, '[]', node, [
      { value, node: node.expression },
      { value: key, node: node.argumentExpression },
    ]);
    if (result) return result;
  }
  const name = keyOf(m, key);
  if (name !== undefined) return readMember(m, value, name, node);
  if (value.kind === 'unknown') return (forgetItems(value), unknown(value.reason));
  const names = key.kind === 'string' && !isVague(key) && !textsIn(key).some(hasPlaceholder) ? textsIn(key) : undefined;
  const common = value.kind === 'object' && !value.isMap ? anyField(m, value, names) : undefined;
  if (common) return common;
  // The result may be any of its fields, under an identity that is not tracked.
  if (value.kind === 'object') for (const field of fieldsOf(value)) escape(m, field);
  if (value.kind === 'object' && value.class) escape(m, value);
  m.lifetimes?.escaped(value);
  return unknown('its key is computed');
}

export function evaluateKey(m: Machine, node: Access): Value {
  return m.ts.isPropertyAccessExpression(node) ? string(textOf(node.name)) : evaluate(m, node.argumentExpression);
}

/** Reads the member that `node` names from `owner`, which is what its left side gave. */
export function readAccess(m: Machine, owner: Value, node: Access): Value {
  const { ts } = m;
  if (node.expression.kind === ts.SyntaxKind.SuperKeyword) {
    const base = homeAt(m, m.scope)?.base;
    const member = base?.kind === 'class' ? findMember(m, base, keyOf(m, evaluateKey(m, node)) ?? '') : undefined;
    return member
      ? throughGetter(m, member, owner, node)
      : unknown('it is inherited from a class that is not followed');
  }
  const inChain = ts.isOptionalChain(node);
  if (inChain && isNullish(owner)) return UNDEFINED;
  const value = ts.isPropertyAccessExpression(node)
    ? readMember(m, owner, textOf(node.name), node)
    : readElement(m, owner, evaluateKey(m, node), node);
  return inChain && owner.kind === 'optional' ? optional(value) : value;
}

export function evaluateAccess(m: Machine, node: Access): Value {
  return readAccess(m, evaluate(m, node.expression), node);
}

function writeField(m: Machine, target: ObjectValue, name: string, value: Value, node: TS.Node): void {
  const setter = target.class && findSetter(m, target.class, name);
  if (setter) return void callClosure(m, setter, { self: target, args: [{ value }], site: node });
  if (target.symbolic) return writePlace(m, m.project.places.field(target.class!.node, name), value);
  m.probe?.wrote(node, value);
  if (target.class && target.cell.content.escaped && !m.underConstruction.includes(target)) interfereIfShared(m, name);
  setField(m, target, name, value);
}

/** A write to an object that is not tracked may be one to an instance that is. */
function interfereIfShared(m: Machine, name: string | undefined): void {
  const isViewed = m.sharing.changingViews.some(
    (place) => place.home.kind === 'field' && (name ?? place.name) === place.name,
  );
  if (isViewed || [...m.escapedInstances].some(({ cell }) => name === undefined || cell.content.fields.has(name)))
    interfere(m);
}

export function writeMember(m: Machine, owner: Value, key: Value, value: Value, node: TS.Node): void {
  const target = certainTensor(owner);
  const name = keyOf(m, key);
  if (target.kind === 'array') return writeItem(m, target, key, value);
  if (target.kind === 'object' && !target.isMap) {
    if (name !== undefined) return writeField(m, target, name, value, node);
    setAnyField(m, target, value);
    return target.symbolic && interfere(m);
  }
  if (target.kind === 'tensor' && key.kind === 'number' && m.ts.isElementAccessExpression(node))
    return void readElement(m, target, key, node);
  if (name !== undefined) {
    const op =
      target.kind === 'tensor' || target.kind === 'instance'
        ? ownMember(membersOf(target).setters ?? {}, name)
        : undefined;
    if (op) return void runAccessor(m, (target as TensorValue).library, op, name, target, node, value);
    if (target.kind === 'class' && name !== 'prototype') return writePlace(m, staticPlace(m, target, name), value);
    if (target.kind === 'module') return writeExport(m, target.file, name, value);
    if (target.kind === 'unknown' && isGlobalObject(m, target, node)) return writeGlobal(m, name, value);
    if (target.kind === 'unknown' && name === 'exports' && target.name === 'module')
      return writeExport(m, node.getSourceFile(), undefined, value);
  }
  m.probe?.wrote(node, value);
  if (target.kind === 'unknown') forgetViews(target);
  else if (target.kind !== 'closure' && target.kind !== 'class') escape(m, target);
  escape(m, value);
  if (target.kind === 'unknown' && (name !== undefined || key.kind !== 'number')) interfereIfShared(m, name);
}

export function deleteMember(m: Machine, operand: TS.Expression): void {
  const node = unwrap(m.ts, operand);
  if (!isAccess(m.ts, node)) return;
  const owner = present(evaluate(m, node.expression));
  const name = keyOf(m, evaluateKey(m, node));
  if (owner.kind === 'object' && owner.symbolic && name !== undefined)
    writeMember(m, owner, string(name), UNDEFINED, node);
  else if (owner.kind === 'object' && name !== undefined) loseField(m, owner, name);
  else escape(m, owner);
}

import type TS from 'typescript';
import { arrayMember, writeItem } from '../builtins/array-members.js';
import { builtinMember } from '../builtins/globals.js';
import { type Library, type Members, type Op, ownMember } from '../../contract/library.js';
import { usesOfField } from '../effects/fields.js';
import { handOut } from '../effects/handouts.js';
import type { Machine } from '../machine.js';
import { noteMissingAwait, runOp } from '../ops/run-op.js';
import { type Access, isAccess, textOf, unwrap } from '../../syntax/nodes.js';
import { escape, forgetItems, forgetViews } from '../../domain/state/escape.js';
import { itemAt, makeArray, sizesOf, stateOf } from '../../domain/values/arrays.js';
import { isNullish, number, optional, present, string, UNDEFINED, unknown, viewsOf } from '../../domain/values/make.js';
import { lengthView, sizeOf } from '../../domain/values/numbers.js';
import { loseField, ownField, setField } from '../../domain/values/objects.js';
import { certainTensor, closeShape, rankOf, shapeView } from '../../domain/values/tensors.js';
import type { InstanceValue, ObjectValue, TensorValue, UnknownValue, Value } from '../../domain/values/value.js';
import { findMember, findSetter, staticMember } from './class-members.js';
import { declaredField, declaredProperty } from './declarations.js';
import { evaluate } from './expressions.js';
import { asUsedHere } from './foreign-members.js';
import { callClosure } from './functions.js';
import { keyOf } from './literals.js';
import { moduleMember } from './modules.js';
import { hostGlobal, nativeMember } from './natives.js';
import { applyToTensors } from './operators.js';
import { homeAt } from './self.js';
import { typedTensor, typeMayTell } from './typed.js';
import { readGlobal } from './variables.js';
import { noteMissingMember } from '../ops/missing-members.js';

export function membersOf(value: TensorValue | InstanceValue): Members {
  return value.kind === 'tensor' ? value.library.tensor : value.type;
}

function throughGetter(m: Machine, member: Value, self: Value, node: TS.Node | undefined): Value {
  const isGetter = member.kind === 'closure' && m.ts.isGetAccessor(member.node);
  return isGetter ? callClosure(m, member, { self, args: [], site: node ?? member.node }) : member;
}

function objectMember(m: Machine, object: ObjectValue, name: string, node: TS.Node | undefined): Value {
  if (object.isMap) return unknown('it is a property of a Map');
  const declared = (): Value | undefined => (object.symbolic ? declaredField(m, object.class!, name) : undefined);
  const write = object.cell.content.lost?.get(name);
  const member =
    (write && declaredProperty(m, write, name)) ??
    ownField(m, object, name) ??
    declared() ??
    (object.class && findMember(m, object.class, name, object.symbolic ?? object.mayBeHeir));
  if (member) return throughGetter(m, member, object, node);
  const state = object.cell.content;
  if (!state.open && !(name in Object.prototype)) return (noteMissingMember(m, object, name, node), UNDEFINED);
  if (!object.symbolic)
    return unknown(state.escaped ? 'code that is not followed may change it' : `it is not known what ${name} holds`);
  const value = unknown(`this.${name} is not set in one known place`, `this.${name}`);
  m.store.write(object.cell, { ...state, fields: new Map(state.fields).set(name, value) });
  return value;
}

function isGlobalObject({ name }: UnknownValue): boolean {
  return name === 'window' || name === 'globalThis' || name === 'self' || name === 'global';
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
  if (isGlobalObject(value) && m.project.globalOf(name, m.scope.node.getSourceFile())) return readGlobal(m, name);
  const global = isGlobalObject(value) ? hostGlobal(m, name, node) : undefined;
  if (global) return global;
  const isShape = name === 'shape' || name === 'dims';
  const describesShape = isShape || name === 'rank' || name === 'ndim';
  const tensor = (describesShape ? tensorByType(m, value, name, node) : undefined) ?? certainTensor(value);
  if (tensor.kind === 'tensor') return readMember(m, tensor, name, node);
  if (name === 'length') return optional(number(lengthView(m, value)));
  const isStable = !m.frame.index.propertyWrites.has(name);
  if (describesShape && isStable) {
    m.recorder?.parameters.inspected(value);
    const shape = closeShape(m, shapeView(value));
    return optional(isShape ? makeArray(m, sizesOf(shape), undefined) : number(rankOf(m, shape)));
  }
  const known = isStable ? value.views?.fields?.get(name) : undefined;
  if (known) return known;
  const field = unknown(value.reason, value.name && `${value.name}.${name}`);
  if (isStable) (viewsOf(value).fields ??= new Map()).set(name, field);
  return field;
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
      return arrayMember(m, value, name);
    case 'native':
      return nativeMember(m, value, name, node);
    case 'builtin':
      return builtinMember(value, name);
    case 'module':
      return asUsedHere(m, moduleMember(m, value.file, name), name, node);
    case 'class':
      return throughGetter(m, asUsedHere(m, staticMember(m, value, name), name, node), value, node);
    case 'tensor':
    case 'instance': {
      const op = ownMember(membersOf(value).properties, name);
      if (op) return runAccessor(m, value.library, op, name, value, node);
      // What it gives may be a way to change the object, as a model's list of layers is.
      if (value.kind === 'instance') escape(m, value);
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
  // The result may be any of its fields, under an identity that is not tracked.
  if (value.kind === 'object') for (const field of value.cell.content.fields.values()) escape(m, field);
  if (value.kind === 'object' && value.class) escape(m, value);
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

export function writeMember(m: Machine, owner: Value, key: Value, value: Value, node: TS.Node): void {
  const target = certainTensor(owner);
  const name = keyOf(m, key);
  if (target.kind === 'array') return writeItem(m, target, key, value);
  if (target.kind === 'object' && name !== undefined && !target.isMap) {
    const setter = target.class && findSetter(m, target.class, name);
    if (target.symbolic && !setter) handOut(m, value, node, usesOfField(m, target.class!, name).accesses);
    return setter
      ? void callClosure(m, setter, { self: target, args: [{ value }], site: node })
      : setField(m, target, name, value);
  }
  if (target.kind === 'object') for (const field of target.cell.content.fields.keys()) loseField(m, target, field);
  if (target.kind === 'tensor' && key.kind === 'number' && m.ts.isElementAccessExpression(node)) {
    return void readElement(m, target, key, node);
  }
  if (target.kind === 'tensor' || target.kind === 'instance') {
    const op = name === undefined ? undefined : ownMember(membersOf(target).setters ?? {}, name);
    if (op) return void runAccessor(m, target.library, op, name!, target, node, value);
  }
  if (target.kind === 'unknown' && isGlobalObject(target)) m.runUnknownCode();
  if (target.kind === 'unknown') forgetViews(target);
  else if (target.kind !== 'closure' && target.kind !== 'class') escape(m, target);
  escape(m, value);
}

export function deleteMember(m: Machine, operand: TS.Expression): void {
  const node = unwrap(m.ts, operand);
  if (!isAccess(m.ts, node)) return;
  const owner = present(evaluate(m, node.expression));
  const name = keyOf(m, evaluateKey(m, node));
  if (owner.kind === 'object' && name !== undefined) loseField(m, owner, name);
  else escape(m, owner);
}

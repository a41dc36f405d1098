// Destructuring, in declarations and in assignments.
import type TS from 'typescript';
import { sliceState } from '../builtins/array-readers.js';
import type { Machine } from '../machine.js';
import { isAccess, memberName, unwrap } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import { fork } from '../../domain/state/paths.js';
import { itemAt, makeArray } from '../../domain/values/arrays.js';
import { present, unknown } from '../../domain/values/make.js';
import { makeObject, ownFields } from '../../domain/values/objects.js';
import { certainTensor } from '../../domain/values/tensors.js';
import type { ArrayState, Value } from '../../contract/value.js';
import { evaluate } from './expressions.js';
import { iterate } from './iteration.js';
import { evaluateName } from './literals.js';
import { evaluateKey, readElement, readMember, writeMember } from './members.js';
import { declareName, writeName } from './variables.js';

export function withDefault(m: Machine, value: Value, initializer: TS.Expression | undefined): Value {
  if (!initializer) return value;
  if (value.kind === 'undefined') return evaluate(m, initializer);
  return value.kind === 'optional' ? fork(m, [() => value, () => evaluate(m, initializer)]) : value;
}

function pickField(m: Machine, source: Value, name: string | undefined, node: TS.Node): Value {
  if (name !== undefined) return readMember(m, source, name, node);
  escape(m, source);
  return unknown('its key is computed');
}

function restOfObject(m: Machine, given: Value, taken: readonly (string | undefined)[]): Value {
  const source = present(given);
  const fields = source.kind === 'object' && !taken.includes(undefined) ? ownFields(m, source) : undefined;
  if (!fields) return pickField(m, source, undefined, m.frame.unit);
  return makeObject(m, { fields: new Map([...fields].filter(([name]) => !taken.includes(name))) });
}

function pickItem(m: Machine, list: ArrayState, index: number, isRest: boolean): Value {
  return isRest ? makeArray(m, sliceState(m, list, index, undefined), 'Array') : itemAt(m, list, index);
}

/** The part of `source` that one element of a pattern takes. `list` is `source` iterated, if that has been done. */
export function pickElement(m: Machine, source: Value, element: TS.BindingElement, list?: ArrayState): Value {
  const { ts } = m;
  const { parent, dotDotDotToken, propertyName, name, initializer } = element;
  if (ts.isArrayBindingPattern(parent)) {
    const index = parent.elements.indexOf(element);
    const isFixed = source.kind === 'unknown' && certainTensor(source) === source && !dotDotDotToken;
    const item = isFixed
      ? readMember(m, source, String(index))
      : pickItem(m, list ?? iterate(m, source, parent), index, !!dotDotDotToken);
    return withDefault(m, item, initializer);
  }
  if (dotDotDotToken)
    return restOfObject(
      m,
      source,
      parent.elements.slice(0, -1).map((other) => memberName(ts, other.propertyName ?? other.name)),
    );
  return withDefault(
    m,
    pickField(m, source, propertyName ? evaluateName(m, propertyName) : memberName(ts, name), element),
    initializer,
  );
}

export function declare(m: Machine, pattern: TS.BindingName, value: Value): void {
  const { ts } = m;
  if (ts.isIdentifier(pattern)) return declareName(m, pattern, value);
  const source = ts.isVariableDeclaration(pattern.parent) ? pattern.parent.initializer : undefined;
  const list = ts.isArrayBindingPattern(pattern) ? iterate(m, value, source ?? pattern) : undefined;
  for (const element of pattern.elements) {
    if (ts.isBindingElement(element)) declare(m, element.name, pickElement(m, value, element, list));
  }
}

export interface Place {
  read(): Value;
  write(value: Value): void;
}

/** A variable or member that is assigned to. Its object and key are evaluated once. */
export function placeOf(m: Machine, target: TS.Expression): Place {
  const { ts } = m;
  const node = unwrap(ts, target);
  if (!isAccess(ts, node)) {
    return {
      read: () => evaluate(m, node),
      write: (value) => (ts.isIdentifier(node) ? writeName(m, node, value) : escape(m, value)),
    };
  }
  const owner = evaluate(m, node.expression);
  const key = evaluateKey(m, node);
  return { read: () => readElement(m, owner, key, node), write: (value) => writeMember(m, owner, key, value, node) };
}

export function assign(m: Machine, target: TS.Expression, value: Value): void {
  const { ts } = m;
  if (ts.isOmittedExpression(target)) return;
  if (ts.isBinaryExpression(target)) return assign(m, target.left, withDefault(m, value, target.right));
  if (ts.isArrayLiteralExpression(target)) {
    let list = iterate(m, value, target);
    for (const [index, element] of target.elements.entries()) {
      // An earlier target may be an item of the list itself.
      if (index > 0 && present(value).kind === 'array') list = iterate(m, value, target);
      assign(
        m,
        ts.isSpreadElement(element) ? element.expression : element,
        pickItem(m, list, index, ts.isSpreadElement(element)),
      );
    }
  } else if (ts.isObjectLiteralExpression(target)) {
    for (const property of target.properties) {
      const field = pickField(m, value, property.name && evaluateName(m, property.name), property);
      if (ts.isShorthandPropertyAssignment(property))
        assign(m, property.name, withDefault(m, field, property.objectAssignmentInitializer));
      else if (ts.isPropertyAssignment(property)) assign(m, property.initializer, field);
      else if (ts.isSpreadAssignment(property)) assign(m, property.expression, field);
    }
  } else {
    placeOf(m, target).write(value);
    m.watcher?.saw(target, value);
  }
}

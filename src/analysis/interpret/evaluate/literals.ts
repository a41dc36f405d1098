import type TS from 'typescript';
import type { Machine } from '../machine.js';
import { mentionsWithin } from '../../syntax/file-index.js';
import { memberName } from '../../syntax/nodes.js';
import { escape } from '../../domain/state/escape.js';
import {
  concatStates,
  listOf,
  makeArray,
  MAX_ITEMS,
  someItems,
  someNumbers,
  stateOf,
} from '../../domain/values/arrays.js';
import { isNullish, number, unknown } from '../../domain/values/make.js';
import { constantOf } from '../../domain/values/numbers.js';
import { makeObject, ownField } from '../../domain/values/objects.js';
import type { ArrayState, Value } from '../../contract/value.js';
import { evaluate } from './expressions.js';
import { iterate } from './iteration.js';
import { readMember } from './members.js';
import { PATH } from '../../contract/assets.js';
import type { TextualType } from '../../contract/call.js';
import { ANY_TEXT, concatenate, textsIn } from '../../domain/values/texts.js';

/** A value as a property's name, or as text, if it is known. */
export function keyOf(m: Machine, value: Value): string | undefined {
  return value.kind === 'string' ? value.value : constantOf(m, value)?.toString();
}

/** What `String` makes of a known number, string or list of numbers. */
export function stringOf(m: Machine, value: Value): string | undefined {
  if (value.kind !== 'array') return keyOf(m, value);
  const sizes = value.type === 'Array' ? stateOf(m, value).items?.map((item) => constantOf(m, item)) : undefined;
  return sizes?.every(Number.isFinite) ? sizes.join() : undefined;
}

export function evaluateName(m: Machine, name: TS.PropertyName): string | undefined {
  return m.ts.isComputedPropertyName(name) ? keyOf(m, evaluate(m, name.expression)) : memberName(m.ts, name);
}

/** The parts of a list that may have spreads in it. */
export function evaluateList(m: Machine, elements: readonly TS.Expression[]): ArrayState[] {
  const parts: ArrayState[] = [];
  let items: Value[] = [];
  for (const element of elements) {
    if (m.ts.isSpreadElement(element)) {
      parts.push({ items }, iterate(m, evaluate(m, element.expression), element.expression));
      items = [];
    } else items.push(evaluate(m, element));
  }
  parts.push({ items });
  return parts;
}

export function evaluateArray(m: Machine, node: TS.ArrayLiteralExpression): Value {
  const { ts } = m;
  const { elements } = node;
  // Of a table of weights or coordinates, only the length matters.
  const isNumber = (item: TS.Expression): boolean =>
    ts.isNumericLiteral(ts.isPrefixUnaryExpression(item) ? item.operand : item);
  if (elements.length > MAX_ITEMS && elements.every(isNumber))
    return makeArray(m, someNumbers(elements.length), 'Array');
  const isRecords = elements.length > MAX_ITEMS && elements.every(ts.isObjectLiteralExpression);
  if (isRecords && mentionsWithin(m.frame.index, node).length === 0)
    return makeArray(m, someItems('it is in a long table', elements.length), 'Array');
  if (!elements.some(ts.isSpreadElement))
    return listOf(
      m,
      elements.map((element) => evaluate(m, element)),
    );
  return makeArray(m, concatStates(m, evaluateList(m, elements)), 'Array');
}

/** The fields of an object being put together from literals and other objects. */
export class FieldSet {
  readonly fields = new Map<string, Value>();
  open = false;

  constructor(private readonly m: Machine) {}

  /** Any field so far may be overwritten by fields whose names are unknown. */
  private forget(): void {
    for (const value of this.fields.values()) escape(this.m, value);
    this.fields.clear();
    this.open = true;
  }

  set(name: string | undefined, value: Value): void {
    if (name !== undefined) return void this.fields.set(name, value);
    escape(this.m, value);
    this.forget();
  }

  spread(source: Value): void {
    const { m } = this;
    if (isNullish(source) || source.kind === 'boolean' || source.kind === 'number') return;
    if (source.kind !== 'object' || source.isMap) return this.set(undefined, source);
    const { fields, open, lost, rest } = source.cell.content;
    if (rest) escape(m, rest);
    if (open || rest) this.forget();
    for (const name of [...fields.keys(), ...(lost?.keys() ?? [])]) {
      const value = readMember(m, source, name);
      // A field that only some paths set may leave the earlier one in place.
      const mayBeAbsent = this.fields.has(name) && ownField(m, source, name)?.kind === 'optional';
      if (mayBeAbsent) for (const either of [value, this.fields.get(name)!]) escape(m, either);
      this.fields.set(name, mayBeAbsent ? unknown(`${name} may be overridden`) : value);
    }
  }
}

export function evaluateObject(m: Machine, node: TS.ObjectLiteralExpression): Value {
  const { ts } = m;
  const set = new FieldSet(m);
  let hasSetter = false;
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) set.spread(evaluate(m, property.expression));
    else if (ts.isShorthandPropertyAssignment(property)) set.set(property.name.text, evaluate(m, property.name));
    else if (ts.isPropertyAssignment(property))
      set.set(evaluateName(m, property.name), evaluate(m, property.initializer));
    else
      set.set(evaluateName(m, property.name), {
        kind: 'closure',
        node: property,
        scope: m.scope,
        isGetter: ts.isGetAccessor(property),
      });
    hasSetter ||= ts.isSetAccessor(property);
  }
  const object = makeObject(m, { fields: set.fields, open: set.open || set.fields.has('__proto__') });
  if (hasSetter) escape(m, object);
  return object;
}

export function evaluateEnum(m: Machine, node: TS.EnumDeclaration): Value {
  const fields = new Map<string, Value>();
  let next: number | undefined = 0;
  for (const { name, initializer } of node.members) {
    const value: Value = initializer ? evaluate(m, initializer) : number(next);
    const constant = constantOf(m, value);
    next = constant === undefined ? undefined : constant + 1;
    fields.set(memberName(m.ts, name) ?? '', value);
  }
  return makeObject(m, { fields, open: true });
}

/** The texts that a value may turn into, with the characters of `PATH` for what is not known. */
export function textsOf(m: Machine, given: Value): readonly string[] {
  if (given.kind === 'string') return textsIn(given);
  if (given.kind === 'optional') return [...textsOf(m, given.value), PATH.missing];
  const { type, state } = given.kind === 'instance' ? given.cell.content : {};
  if (state !== undefined && type && 'texts' in type) return (type as TextualType<unknown>).texts(state);
  const text = stringOf(m, given);
  return text === undefined ? ANY_TEXT : [text];
}

export function evaluateTemplate(m: Machine, { head, templateSpans }: TS.TemplateExpression): Value {
  return concatenate([
    [head.text],
    ...templateSpans.flatMap((span) => [textsOf(m, evaluate(m, span.expression)), [span.literal.text]]),
  ]);
}

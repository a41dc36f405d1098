// An element runs no code where it is written. Its attributes are handed to its component, or to the host.
import type TS from 'typescript';
import { boolean, string, unknown } from '../../domain/values/make.js';
import { makeObject } from '../../domain/values/objects.js';
import type { Value } from '../../contract/value.js';
import { isIntrinsicTag } from '../../syntax/nodes.js';
import type { Machine } from '../machine.js';
import { lendAt } from '../sharing/interference.js';
import { evaluate } from './expressions.js';
import { FieldSet } from './literals.js';

const ELEMENT = 'it is an element';

function evaluatePart(m: Machine, node: TS.Expression): Value {
  const value = evaluate(m, node);
  lendAt(m, value, node);
  return value;
}

function evaluateChild(m: Machine, child: TS.JsxChild | TS.JsxAttributeValue): Value {
  const { ts } = m;
  if (ts.isJsxExpression(child)) return child.expression ? evaluatePart(m, child.expression) : unknown(ELEMENT);
  return ts.isStringLiteral(child) ? string(child.text) : ts.isJsxText(child) ? string(undefined) : evaluate(m, child);
}

function evaluateTag(m: Machine, element: TS.JsxOpeningLikeElement, hasChildren: boolean): void {
  const { ts } = m;
  const { tagName, attributes } = element;
  const props = new FieldSet(m);
  for (const attribute of attributes.properties) {
    if (ts.isJsxSpreadAttribute(attribute)) props.spread(evaluatePart(m, attribute.expression));
    else
      props.set(
        attribute.name.getText(),
        attribute.initializer ? evaluateChild(m, attribute.initializer) : boolean(true),
      );
  }
  if (isIntrinsicTag(ts, tagName)) return;
  if (hasChildren) props.set('children', unknown(ELEMENT));
  const component = evaluatePart(m, tagName as TS.Expression);
  if (m.live)
    m.probe?.called(element, component, {
      args: [{ value: makeObject(m, { fields: props.fields, open: props.open }) }, { value: unknown('it is a ref') }],
    });
}

export function evaluateJsx(m: Machine, node: TS.JsxElement | TS.JsxSelfClosingElement | TS.JsxFragment): Value {
  const { ts } = m;
  const children = ts.isJsxSelfClosingElement(node) ? [] : node.children;
  if (!ts.isJsxFragment(node)) evaluateTag(m, ts.isJsxElement(node) ? node.openingElement : node, children.length > 0);
  for (const child of children) evaluateChild(m, child);
  return unknown(ELEMENT);
}

// Most code never touches a tensor. These tests keep the interpreter out of calls that could teach it nothing.
import type TS from 'typescript';
import { declaredCallee } from '../effects/declared-callee.js';
import type { Machine } from '../machine.js';
import { indexOf, usesWithin } from '../program/binder.js';
import { NAMESPACE_NAME } from '../program/reach.js';
import { isInlineCallback, outermost } from '../program/syntax.js';
import { present } from '../values/make.js';
import type { Value } from '../values/value.js';
import type { Application } from './calls.js';

const TENSOR_TYPE = /Tensor|Scalar|\.Array|NdArray/;
/** A function this short costs less to follow than to give up on. */
const SHORT_FUNCTION = 160;

/** Whether a function's own text names a library or a tensor type. */
export function showsTensors(m: Machine, unit: TS.Node): boolean {
  const { ts, session } = m;
  const { signs } = session;
  const remember = (key: object, find: () => boolean): boolean => signs.get(key) ?? signs.set(key, find()).get(key)!;
  return remember(unit, () => {
    if (ts.isFunctionLike(unit) && unit.parameters.some(({ type }) => type && TENSOR_TYPE.test(type.getText())))
      return true;
    const index = indexOf(ts, unit.getSourceFile());
    return usesWithin(index, unit).some((use) => {
      if (!ts.isIdentifier(use)) return false;
      const binding = index.bindings.get(use);
      if (!binding) return NAMESPACE_NAME.test(use.text) || Object.hasOwn(session.settings.globals ?? {}, use.text);
      return remember(binding, () => NAMESPACE_NAME.test(use.text) || declaredCallee(m, use)?.kind === 'library');
    });
  });
}

function isConcrete(given: Value | undefined): boolean {
  const value = given && present(given);
  switch (value?.kind) {
    case 'number':
      return typeof value.size === 'number';
    case 'array':
      return value.cell.content.items !== undefined || typeof value.cell.content.length === 'number';
    case 'object':
      return !value.symbolic && value.cell.content.fields.size > 0;
    case 'tensor':
    case 'instance':
    case 'closure':
      return true;
    default:
      return false;
  }
}

function resultIsUnused(m: Machine, site: TS.Node): boolean {
  const { ts, frame } = m;
  const { parent } = outermost(ts, site);
  if (ts.isAwaitExpression(parent)) return resultIsUnused(m, parent);
  return (
    ts.isExpressionStatement(parent) ||
    (frame.site === undefined && (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)))
  );
}

export function worthFollowing(m: Machine, unit: TS.Node, { args, self, site }: Application): boolean {
  if (isInlineCallback(m.ts, unit) || unit.end - unit.pos < SHORT_FUNCTION) return true;
  if (m.doubtful && !m.hasTensors) return false;
  const isSymbolic = args.length > 0 || (self?.kind === 'object' && self.symbolic === true);
  if (!isSymbolic || isConcrete(self) || args.some(({ value }) => isConcrete(value))) return true;
  // With nothing known of its arguments, the callee's analysis alone finds whatever this call would.
  if (m.hasTensors) return !m.doubtful || showsTensors(m, unit);
  return (
    !(m.recorder && resultIsUnused(m, site)) &&
    (showsTensors(m, unit) || args.every(({ value }) => value.kind === 'string'))
  );
}

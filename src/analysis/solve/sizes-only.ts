// A run in which a function hands on only sizes. A fault that outlasts that is not in the tensors that it passed.
import { type Size, termsOf } from '../../shape/index.js';
import type { Cell, Value } from '../contract/value.js';
import { heldValues, listOf } from '../domain/values/arrays.js';
import { awaited, present, unknown } from '../domain/values/make.js';
import { makeObject } from '../domain/values/objects.js';
import { certainTensor, shapeOf } from '../domain/values/tensors.js';
import { isOpen } from '../contract/open-shape.js';
import type { Application } from '../interpret/evaluate/calls.js';
import type { Machine } from '../interpret/machine.js';

const HIDDEN = 'the caller passes it';
const MAX_DEPTH = 6;
/** A list of anything else may be data. */
const SETTINGS: readonly Value['kind'][] = ['object', 'closure', 'class', 'native'];

const isWholeNumber = (value: Value): boolean => value.kind === 'number' && Number.isInteger(value.size);

/** @param keepsLists A flat list of whole numbers counts as sizes or token ids, and not as data. */
function withoutTensors(m: Machine, given: Value, keepsLists: boolean, depth: number = 0): Value {
  const value = certainTensor(awaited(given));
  if (value.kind === 'tensor' || value.kind === 'instance' || value.kind === 'generator') return unknown(HIDDEN);
  if (value.kind === 'unknown') return value.views?.shape ? unknown(HIDDEN) : given;
  if (value.kind !== 'array' && (value.kind !== 'object' || value.class)) return given;
  if (depth > MAX_DEPTH) return unknown(HIDDEN);
  const hide = (part: Value): Value => withoutTensors(m, part, keepsLists, depth + 1);
  if (value.kind === 'object') {
    const { fields, rest } = value.cell.content;
    const hidden = new Map([...fields].map(([name, field]) => [name, hide(field)]));
    const isSame = !rest && [...fields].every(([name, field]) => hidden.get(name) === field);
    return isSame ? given : makeObject(m, { fields: hidden, open: true }, value);
  }
  const { items } = value.cell.content;
  if (keepsLists && value.type === 'Array' && items?.every(isWholeNumber)) return given;
  if (!items || items.some((item) => !SETTINGS.includes(present(item).kind))) return unknown(HIDDEN);
  const hidden = items.map(hide);
  return hidden.every((item, index) => item === items[index]) ? given : listOf(m, hidden);
}

export function withSizesOnly(m: Machine, application: Application): Application {
  // What a model's own method is given is its input.
  const keepsLists = application.self?.kind !== 'object' || !application.self.class;
  const args = application.args.map(({ value, node }) => ({ value: withoutTensors(m, value, keepsLists), node }));
  const { rest } = application;
  return {
    ...application,
    args,
    rest: rest && { floor: 0, length: 0, ...rest, items: undefined, element: unknown(HIDDEN) },
  };
}

const hasSetting = (size: Size): boolean =>
  termsOf(size).some(({ atoms }) => atoms.some(({ label, operands }) => label.setting ?? operands?.some(hasSetting)));

/** Whether a new instance holds a layer, or a tensor with a size that its caller states. */
export function holdsWeights(m: Machine, given: Value, seen: Set<Cell<unknown>> = new Set()): boolean {
  const value = certainTensor(given);
  if (!('cell' in value) || seen.has(value.cell)) return false;
  seen.add(value.cell);
  if (value.kind === 'instance') return true;
  if (value.kind === 'tensor') {
    const shape = shapeOf(m, value);
    return !isOpen(shape) && shape.some(hasSetting);
  }
  const parts = value.kind === 'array' ? heldValues(value.cell.content) : [...value.cell.content.fields.values()];
  return parts.some((part) => holdsWeights(m, part, seen));
}

import type TS from 'typescript';
import { freshNumber, freshSize, type Label, type Size, soleAtom } from '../../../shape/index.js';
import type { Machine } from '../../interpret/machine.js';
import { textOf } from '../../syntax/nodes.js';
import { present, viewsOf } from './make.js';
import type { UnknownValue, Value } from './value.js';

/** A property of an object, other than an item of a list or a count of its items. */
const CONFIG_FIELD = /\.(?!(length|size|byteLength)$)[^\d.][^.]*$/;

function settingOf({ name, views }: UnknownValue): string | undefined {
  return views?.setting ?? (name !== undefined && CONFIG_FIELD.test(name) ? name : undefined);
}

function symbolFor(value: UnknownValue): Size {
  const symbol = freshNumber(value.name);
  const { label } = symbol.atom!;
  label.setting = settingOf(value);
  label.isChosen = label.setting !== undefined || (value.name !== undefined && !value.name.includes('.'));
  return symbol;
}

/** The number that `value` is. An unknown value is taken for one, and gives the same symbol each time. */
export function sizeOf(m: Machine, given: Value): Size | undefined {
  if (given.kind === 'number') return m.facts.resolve(given.size);
  if (given.kind === 'optional') return sizeOf(m, given.value);
  if (given.kind !== 'unknown') return undefined;
  return m.facts.resolve((viewsOf(given).number ??= symbolFor(given)));
}

export function constantOf(m: Machine, value: Value | undefined): number | undefined {
  const size = value?.kind === 'number' ? m.facts.resolve(value.size) : undefined;
  return typeof size === 'number' ? size : undefined;
}

export function lengthView(m: Machine, value: UnknownValue): Size {
  return m.facts.resolve((viewsOf(value).length ??= freshSize(value.name && `${value.name}.length`)));
}

/** A parameter of a function that is analysed alone, or a name that is taken out of an object. */
function declaresSetting({ ts, frames }: Machine, { parent }: TS.Identifier): boolean {
  if (ts.isBindingElement(parent)) return ts.isObjectBindingPattern(parent.parent);
  return ts.isParameter(parent) && frames.length === 1;
}

function choose(label: Label, name: string, isSetting: boolean): void {
  if (label.isChosen) return;
  label.text = name;
  label.isChosen = true;
  if (isSetting) label.setting = name;
}

/** Lets messages and hints call a size what the user's code calls it. The first name stays, and helpers lend none. */
export function nameValue(m: Machine, given: Value, node: TS.Identifier): void {
  const value = present(given);
  if (!m.frame.inRoot || (value.kind !== 'unknown' && value.kind !== 'number')) return;
  const name = textOf(node);
  const isSetting = declaresSetting(m, node);
  if (value.kind === 'unknown') {
    const setting = settingOf(value) ?? (isSetting && (value.name ?? name) === name ? name : undefined);
    if (setting !== undefined) viewsOf(value).setting = setting;
    if (value.name === undefined || value.name.includes('.')) value.name = name;
  }
  const size = value.kind === 'number' ? value.size : value.views?.number;
  const atom = size === undefined ? undefined : soleAtom(m.facts.resolve(size));
  // `const { length } = data` measures data.
  if (atom) choose(atom.label, name, isSetting && !atom.natural && !atom.operation);
}

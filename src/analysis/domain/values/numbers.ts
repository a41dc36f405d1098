import { type Atom, freshNumber, freshSize, fromAtom, type Label, type Size, soleAtom } from '../../../shape/index.js';
import type { State } from '../state/state.js';
import { remembered } from '../../memo.js';
import { present, unknown, viewsOf } from './make.js';
import type { Identity, UnknownValue, Value } from '../../contract/value.js';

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
  // It is as old as its value, though it is made only now.
  return value.isGiven ? fromAtom({ ...symbol.atom!, id: 0 }) : symbol;
}

/** A symbol of a constant means the same in every run, and so counts as older than all others. */
export function fixed(symbol: Size): Size {
  return fromAtom({ ...soleAtom(symbol)!, id: -1 });
}

export function isFixed({ id }: Atom): boolean {
  return id < 0;
}

/** The number that `value` is. An unknown value is taken for one, and gives the same symbol each time. */
export function sizeOf(m: State, given: Value): Size | undefined {
  if (given.kind === 'number') return m.facts.resolve(given.size);
  if (given.kind === 'optional') return sizeOf(m, given.value);
  if (given.kind !== 'unknown') return undefined;
  const { identity } = given;
  return m.facts.resolve(
    (viewsOf(given).number ??= identity ? (identity.number ??= fixed(symbolFor(given))) : symbolFor(given)),
  );
}

export function constantOf(m: State, value: Value | undefined): number | undefined {
  const size = value?.kind === 'number' ? m.facts.resolve(value.size) : undefined;
  return typeof size === 'number' ? size : undefined;
}

export function lengthView(m: State, value: UnknownValue): Size {
  const { identity } = value;
  const symbol = (): Size => freshSize(value.name && `${value.name}.length`);
  return m.facts.resolve((viewsOf(value).length ??= identity ? (identity.length ??= fixed(symbol())) : symbol()));
}

/** A member of an unknown value, which is the same at each read. */
export function fieldView(value: UnknownValue, name: string): Value {
  return remembered((viewsOf(value).fields ??= new Map<string, Value>()), name, () => {
    const field = memberOfUnknown(value, name);
    const { identity } = value;
    field.isGiven = value.isGiven;
    field.identity = identity && remembered((identity.fields ??= new Map<string, Identity>()), name, () => ({}));
    return field;
  });
}

export function memberOfUnknown({ reason, name: owner, views }: UnknownValue, name: string): UnknownValue {
  const member = unknown(reason, owner && `${owner}.${name}`);
  if (views?.isClaimed) viewsOf(member).isClaimed = true;
  return member;
}

function choose(label: Label, name: string, isSetting: boolean): void {
  if (label.isChosen) return;
  label.text = name;
  label.isChosen = true;
  if (isSetting) label.setting = name;
}

/** Lets messages and hints call a size what the user's code calls it. The first name stays. */
export function nameValue(m: State, given: Value, name: string, isSetting: boolean): void {
  const value = present(given);
  if (value.kind !== 'unknown' && value.kind !== 'number') return;
  if (value.kind === 'unknown') {
    const setting = settingOf(value) ?? (isSetting && (value.name ?? name) === name ? name : undefined);
    if (setting !== undefined) viewsOf(value).setting = setting;
    // What other runs call a constant's parts must not depend on this one.
    if (!value.identity && (value.name === undefined || value.name.includes('.'))) value.name = name;
  }
  const size = value.kind === 'number' ? value.size : value.views?.number;
  const atom = size === undefined ? undefined : soleAtom(m.facts.resolve(size));
  // `const { length } = data` measures data.
  if (atom && !isFixed(atom)) choose(atom.label, name, isSetting && !atom.natural && !atom.operation);
}

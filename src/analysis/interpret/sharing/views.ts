// A run reads and writes a place through a variable of its own, which starts from the place's invariant.
import { Copier } from '../../domain/state/copier.js';
import { VARIABLE } from '../../domain/state/join.js';
import { elementOf, stateOf } from '../../domain/values/arrays.js';
import { awaited, isNullish, present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { anyField, ownField } from '../../domain/values/objects.js';
import { refreshed, REPLACED, sameSource, staled, staleOf } from '../../domain/values/stale.js';
import type { Source, Value, Variable } from '../../contract/value.js';
import { ANY } from '../../graph/effects.js';
import type { Place } from '../../graph/place.js';
import { memoised } from '../../memo.js';
import type { Machine } from '../machine.js';

export const sourceOf = memoised((place: Place): Source => ({ place, path: [] }));

function addView(m: Machine, place: Place, value: Value, isConstant: boolean): Variable {
  const view = m.store.cell(VARIABLE, value, 0);
  m.sharing.views.set(place, view);
  if (!isConstant) m.sharing.changingViews.push(place);
  return view;
}

/** Its invariant is not worked out until the view is read. */
export function viewOf(m: Machine, place: Place): Variable {
  return m.sharing.views.get(place) ?? addView(m, place, staled(undefined, sourceOf(place)), false);
}

export function readVariable(m: Machine, variable: Variable): Value {
  if (staleOf(variable.content)) m.store.write(variable, refreshed(m, variable.content));
  return variable.content;
}

export function readPlace(m: Machine, place: Place): Value {
  const { sharing } = m;
  const view = sharing.views.get(place);
  if (view) return readVariable(m, view);
  const { value, isConstant } = m.environment.invariantOf(place);
  if (!isConstant || !value) return readVariable(m, viewOf(m, place));
  const copier = (sharing.constants ??= new Copier(m, 'shared', { isTimeless: true }));
  copier.hasMetShared = false;
  const copy = copier.copy(value);
  // It may be another name for what this run is halfway through changing.
  if (copier.hasMetShared && !sharing.isAhead) m.probe?.exposed();
  return readVariable(m, addView(m, place, copy, true));
}

export function writePlace(m: Machine, place: Place, value: Value): void {
  m.store.write(viewOf(m, place), value);
}

function partOf(m: Machine, given: Value, key: string): Value | undefined {
  const value = present(awaited(given));
  if (isNullish(value)) return undefined;
  if (value.kind === 'array') return elementOf(m, stateOf(m, value));
  if (value.kind !== 'object') return unknown(REPLACED);
  const field = key === ANY ? anyField(m, value) : ownField(m, value, key);
  return field ?? (value.cell.content.open || key === ANY ? unknown(REPLACED) : UNDEFINED);
}

/** An invariant may name places whose values it holds too. One that leads back to itself has nothing to add. */
export function invariantAt(m: Machine, source: Source): Value | undefined {
  const { reading } = m.sharing;
  if (reading.some((other) => sameSource(other, source))) return undefined;
  reading.push(source);
  const value = copyOfInvariant(m, source);
  reading.pop();
  return value;
}

function copyOfInvariant(m: Machine, source: Source): Value | undefined {
  const place = source.place as Place;
  let { value } = m.environment.invariantOf(place);
  let { path } = source;
  // Only the part that is asked for is copied.
  for (let owner = value && present(value); owner?.kind === 'object' && path.length > 0; owner = present(value)) {
    const field = owner.cell.content.fields.get(path[0]!);
    if (!field) break;
    [value, path] = [field, path.slice(1)];
  }
  if (!value) return undefined;
  // A field's symbols may be those of the constant fields beside it.
  const isField = place.home.kind === 'field';
  const copy = refreshed(m, new Copier(m, isField ? 'shared' : 'unrelated').copy(value));
  if (copy.kind === 'unknown' && source.path.length === 0) copy.name = isField ? `this.${place.name}` : place.name;
  return path.reduce<Value | undefined>((part, key) => part && partOf(m, part, key), copy);
}

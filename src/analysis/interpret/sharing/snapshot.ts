import { Copier } from '../../domain/state/copier.js';
import { escape } from '../../domain/state/escape.js';
import { awaited, present } from '../../domain/values/make.js';
import { lastSeen } from '../../domain/values/stale.js';
import type { Scope, Value } from '../../contract/value.js';
import type { Place } from '../../graph/place.js';
import type { Machine } from '../machine.js';
import { changeableIn, partsOf } from './changes.js';
import { disturbShared } from './interference.js';

/** Lets the functions and instances in a value escape. Gives whether anything in it could change. */
function release(m: Machine, given: Value, seen: Set<Value>): boolean {
  const last = lastSeen(given);
  const value = last && present(awaited(last));
  if (!value || value.kind === 'unknown' || seen.has(value)) return false;
  seen.add(value);
  const isChangeable = changeableIn(value) !== undefined;
  if (value.kind === 'closure' || value.kind === 'class' || (value.kind === 'object' && value.class)) escape(m, value);
  const parts = value.kind === 'closure' ? capturedBy(value.scope) : partsOf(value);
  return (
    parts.filter((part) => release(m, part, seen)).length > 0 ||
    isChangeable ||
    (value.kind === 'object' && !value.symbolic)
  );
}

function capturedBy(scope: Scope): Value[] {
  if (!scope.parent) return [];
  const own = [...scope.variables].filter(([{ isCaptured }]) => isCaptured).map(([, { content }]) => content);
  return [...own, ...(scope.self ? [scope.self] : []), ...capturedBy(scope.parent)];
}

/**
 * A value as other code may find it from now on, which belongs to no run. What is done to it as the value of the
 * places that the run is about is left out. `self` is an instance that stands for any of its class.
 */
export function snapshot(m: Machine, value: Value, self?: Value): Value {
  const { store } = m;
  const isOwn = (place: object): boolean => m.probe?.solves(place as Place) === true;
  const mark = store.mark();
  if (release(m, value, new Set(self ? [self] : []))) disturbShared(m, isOwn);
  const copy = new Copier(m, 'snapshot', { isOwn, self }).copy(value);
  store.rollback(mark);
  return copy;
}

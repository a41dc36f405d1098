// Once other code may have replaced a value, it is marked, and joined with its place's invariant when it is next read.
import { joinAll } from '../state/join.js';
import type { State } from '../state/state.js';
import { unknown } from './make.js';
import type { Source, Stale, UnknownValue, Value } from '../../contract/value.js';

export const REPLACED = 'other code may have replaced it';

export function staleOf(value: Value): Stale | undefined {
  return value.kind === 'unknown' ? value.stale : undefined;
}

export function sameSource(a: Source, b: Source): boolean {
  return a === b || (a.place === b.place && a.path.join() === b.path.join());
}

function restsOn(value: Value | undefined, source: Source): boolean {
  const stale = value && staleOf(value);
  return stale !== undefined && (sameSource(stale.source, source) || restsOn(stale.local, source));
}

/** `local`, or whatever else `source` may hold. */
export function staled(local: Value | undefined, source: Source): Value {
  if (local && restsOn(local, source)) return local;
  const value: UnknownValue = unknown(REPLACED);
  value.stale = { local, source };
  return value;
}

/** What this run last saw of a value. */
export function lastSeen(value: Value): Value | undefined {
  const stale = staleOf(value);
  return stale ? stale.local && lastSeen(stale.local) : value;
}

export function refreshed(m: State, value: Value): Value {
  const stale = staleOf(value);
  if (!stale) return value;
  const general = m.invariantAt(stale.source);
  const own = stale.local && refreshed(m, stale.local);
  return (own && general ? joinAll(m, [own, general]) : (own ?? general)) ?? unknown(REPLACED);
}

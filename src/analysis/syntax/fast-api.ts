import type TS from 'typescript';
import { memoised } from '../memo.js';

const USED_FOR_EVERY_NODE = /^(is[A-Z]\w*|forEachChild|findAncestor|tokenToString)$/;

/** V8 looks up the members of a large object by hash, but gives those of a prototype, up to a thousand, fixed places. */
function withFixedMembers<T extends object>(source: T, names: readonly string[], overrides: Partial<T> = {}): T {
  const values = { ...Object.fromEntries(names.map((name) => [name, Reflect.get(source, name)])), ...overrides };
  return Object.create(Object.create(source, Object.getOwnPropertyDescriptors(values)) as object) as T;
}

function fastEnum<T extends object>(members: T): T {
  return withFixedMembers(
    members,
    Object.keys(members).filter((name) => /^\D/.test(name)),
  );
}

/** The same API, but quicker to read: TypeScript exports thousands of getters on one object, which V8 cannot inline. */
export const withFastMembers = memoised((ts: typeof TS): typeof TS =>
  withFixedMembers(
    ts,
    Object.keys(ts).filter((name) => USED_FOR_EVERY_NODE.test(name)),
    { SyntaxKind: fastEnum(ts.SyntaxKind), NodeFlags: fastEnum(ts.NodeFlags) },
  ),
);

type KindName = keyof typeof TS.SyntaxKind;

/** A table by the names of node kinds, as a list by their numbers, which differ between versions of TypeScript. */
export function byKind<T>(ts: typeof TS, table: Partial<Record<KindName, T>>): readonly (T | undefined)[] {
  const list = Array<T | undefined>(ts.SyntaxKind.Count).fill(undefined);
  for (const [name, entry] of Object.entries(table)) list[ts.SyntaxKind[name as KindName]] = entry;
  return list;
}

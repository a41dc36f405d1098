import { type Library, Op, ownMember, type Table } from '../../contract/library.js';
import type { LibraryModule } from '../../graph/specifiers.js';
import { boolean, number, string, unknown } from '../../domain/values/make.js';
import type { NativeValue, Value } from '../../domain/values/value.js';

function nativeOf(library: Library, name: string, entry: Op | Table): NativeValue {
  return entry instanceof Op
    ? { kind: 'native', library, name, op: entry, members: entry.options.members }
    : { kind: 'native', library, name, members: entry };
}

export function libraryValue({ library, exports }: LibraryModule): NativeValue {
  return nativeOf(library, library.id, exports);
}

export function nativeMember(owner: NativeValue, name: string): Value {
  const entry = owner.members && ownMember(owner.members, name);
  if (typeof entry === 'object') return nativeOf(owner.library, name, entry);
  if (typeof entry === 'string') return string(entry);
  if (entry !== undefined) return typeof entry === 'number' ? number(entry) : boolean(entry);
  // Interop between module systems puts a whole module under `default`.
  return name === 'default' ? owner : unknown(`${owner.library.title}'s ${name} is not modelled`);
}

// What is known of one particular value. A value that is derived from it has none of this, unless it is passed on.
import type { FileReference } from '../../contract/assets.js';
import type { Library, Op } from '../../contract/library.js';
import type { Value } from '../../contract/value.js';

const marks: WeakMap<Value, unknown>[] = [];

/** A new kind of mark. A value's copy in another run has it too. */
export function mark<T>(): WeakMap<Value, T> {
  const table = new WeakMap<Value, T>();
  marks.push(table);
  return table;
}

export function copyMarks<V extends Value>(original: Value, copy: V): V {
  for (const table of marks) if (table.has(original)) table.set(copy, table.get(original));
  return copy;
}

const files = mark<FileReference>();

/** The file whose whole contents a string, an array of bytes or parsed JSON was made from. */
export function fileOf(value: Value): FileReference | undefined {
  return files.get(value.kind === 'optional' ? value.value : value);
}

/** `value` must be new, since it is marked in place. */
export function holding<V extends Value>(value: V, file: FileReference | undefined): V {
  if (file) files.set(value, file);
  return value;
}

/** The file that a join of two values holds. */
export function eitherFile(a: Value, b: Value): FileReference | undefined {
  const left = files.get(a);
  const right = left && files.get(b);
  if (!right || left.access !== right.access || left.from !== right.from) return undefined;
  return { ...left, paths: [...new Set([...left.paths, ...right.paths])] };
}

export interface MemberWatch {
  readonly library: Library;
  readonly op: Op;
}

/** For a library's promise or record: the op that runs where code uses a member which it lacks. */
export const memberWatches = mark<MemberWatch>();

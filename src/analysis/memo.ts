/** Remembers a function's results for as long as its first argument lives. The second must not change the result. */
export function memoised<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result;
export function memoised<Key extends object, Aid, Result>(
  compute: (key: Key, aid: Aid) => Result,
): (key: Key, aid: Aid) => Result;
export function memoised<Key extends object, Aid, Result>(
  compute: (key: Key, aid: Aid) => Result,
): (key: Key, aid: Aid) => Result {
  const results = new WeakMap<Key, Result>();
  return (key, aid) => results.get(key) ?? remembered(results, key, compute, aid);
}

interface Table<Key, Result> {
  get(key: Key): Result | undefined;
  has(key: Key): boolean;
  set(key: Key, result: Result): unknown;
}

/** The entry of `table` for `key`, which is computed if there is none yet. */
export function remembered<Key, Result, Aid = undefined>(
  table: Table<Key, Result>,
  key: Key,
  compute: (key: Key, aid: Aid) => Result,
  aid?: Aid,
): Result {
  const known = table.get(key);
  if (known !== undefined || table.has(key)) return known as Result;
  const result = compute(key, aid as Aid);
  table.set(key, result);
  return result;
}

export function once<T>(compute: () => T): () => T {
  let result: T | undefined;
  return () => (result ??= compute());
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

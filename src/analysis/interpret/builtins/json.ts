// JSON as values. Of a long list, only its length and what its items have in common are kept.
import { freshSize, nextSymbolId } from '../../../shape/index.js';
import type { FileReference, Json, JsonObject } from '../../contract/assets.js';
import { listOf, makeArray } from '../../domain/values/arrays.js';
import { boolean, NULL, number, optional, string, unknown } from '../../domain/values/make.js';
import { holding } from '../../domain/values/marks.js';
import { makeObject } from '../../domain/values/objects.js';
import type { Value } from '../../contract/value.js';
import { memoised } from '../../memo.js';
import type { Machine } from '../machine.js';

const MAX_ITEMS = 64;
const MAX_FIELDS = 256;
const MAX_DEPTH = 8;
/** The values that one piece of JSON may become. */
const MAX_VALUES = 2_000;

/** Makes a new value each time, since the program may change it. */
type Maker = (m: Machine) => Value;

const tooLarge: Maker = () => unknown('it lies in a large JSON file');

function kindOf(json: Json | undefined): string {
  return Array.isArray(json) ? 'array' : typeof json;
}

function describeLists(lists: readonly (readonly Json[])[], room: number, depth: number): Maker {
  const { length } = lists[0]!;
  const isEven = lists.every((list) => list.length === length);
  if (isEven && length <= Math.min(MAX_ITEMS, room)) {
    const column = (index: number): Json[] => lists.map((list) => list[index]!);
    const items = Array.from({ length }, (_, index) => describe(column(index), room / length, depth));
    return (m) =>
      listOf(
        m,
        items.map((make) => make(m)),
      );
  }
  const element = describe(lists.flat(), room, depth);
  return (m) =>
    makeArray(m, { length: isEven ? length : freshSize(), floor: nextSymbolId(), element: element(m) }, 'Array');
}

function describeRecords(records: readonly JsonObject[], room: number, depth: number): Maker {
  const names = new Set<string>();
  for (const record of records) if (names.size <= MAX_FIELDS) for (const name in record) names.add(name);
  if (names.size > MAX_FIELDS) return tooLarge;
  const fields = [...names].map((name) => {
    const values = records.map((record) => (Object.hasOwn(record, name) ? record[name] : undefined));
    return [name, describe(values, room / names.size, depth)] as const;
  });
  return (m) => makeObject(m, { fields: new Map(fields.map(([name, make]) => [name, make(m)])) });
}

/** What holds of all of `values`, in about `room` values at most. */
function describe(values: readonly (Json | undefined)[], room: number, depth: number): Maker {
  const given = values.filter((json) => json !== null && json !== undefined);
  if (given.length === 0) return values.includes(undefined) ? () => unknown('it may be missing') : () => NULL;
  const [first] = given;
  const kind = kindOf(first);
  // Arithmetic takes null for 0, so a number that may be null is no known number.
  const isConstant = given.length === values.length && given.every((json) => json === first);
  const describeAll = (): Maker => {
    if (given.some((json) => kindOf(json) !== kind)) return () => unknown('its type varies in the JSON');
    if (typeof first === 'number') return () => number(isConstant ? first : undefined);
    if (typeof first === 'string') return () => string(isConstant ? first : undefined);
    if (typeof first === 'boolean') return () => boolean(isConstant ? first : undefined);
    if (depth >= MAX_DEPTH || room < 1) return tooLarge;
    return kind === 'array'
      ? describeLists(given as Json[][], room, depth + 1)
      : describeRecords(given as JsonObject[], room, depth + 1);
  };
  const make = describeAll();
  return given.length === values.length ? make : (m) => optional(make(m));
}

const makerOf = memoised((json: object) => describe([json as Json], MAX_VALUES, 0));

export function valueOfJson(m: Machine, json: Json): Value {
  return (typeof json === 'object' && json !== null ? makerOf(json) : describe([json], 1, 0))(m);
}

/** What parsing a file gives. Even where its values are not known, a loader can tell which file it is. */
export function valueOfJsonFile(m: Machine, file: FileReference): Value {
  const json = m.project.files.assets.json(file);
  const value = json === undefined ? unknown('it comes from a file that is not known') : valueOfJson(m, json);
  return json === null ? value : holding(value, file);
}

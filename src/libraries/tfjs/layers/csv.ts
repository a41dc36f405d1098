// The rows that `tf.data.csv` makes of a file of the project.
import type { Arg, Call, Value } from '../../../analysis/index.js';
import { freshNumber } from '../../../shape/index.js';

export interface CsvTable {
  readonly columnNames: readonly string[];
  /** What is true of every row. */
  readonly row: (call: Call) => Value;
}

function linesOf(call: Call, source: Arg, options: Arg): readonly (readonly string[])[] {
  if (options.get('delimWhitespace').flag()) call.giveUp('it is not modelled');
  const text = call.assets.text(call.file(source.texts(), 'fetch'));
  const rows =
    text === undefined ? undefined : call.assets.rows(text.trimEnd(), options.get('delimiter').or(',').string());
  return rows?.every(({ length }) => length === rows[0]!.length) && rows.length > 0
    ? rows
    : call.giveUp('the file is not known');
}

export function readCsv(call: Call, source: Arg, options: Arg): CsvTable {
  const lines = linesOf(call, source, options);
  const hasHeader = options.get('hasHeader').or(true).flag();
  const given = options.get('columnNames');
  const names = given.kind === 'missing' && hasHeader ? lines[0]! : given.items().map((name) => name.string());
  const configs = options.get('columnConfigs');
  const configured = configs.kind === 'missing' ? [] : configs.keys();
  if (names.length !== lines[0]!.length || configured.some((name) => !names.includes(name))) call.giveUp('it throws');
  const columnNames = options.get('configuredColumnsOnly').flag() ? configured : names;
  const body = lines.slice(hasHeader ? 1 : 0);
  const columns = names
    .map((name, index) => ({ name, index }))
    .filter(({ name }) => columnNames.includes(name))
    .map(({ name, index }) => ({
      name,
      isLabel: configured.includes(name) && configs.get(name).get('isLabel').flag(),
      isNumeric: body.every((line) => line[index] !== '' && !Number.isNaN(Number(line[index]))),
    }));
  const record = (reader: Call, isLabel: boolean): Value =>
    reader.record(
      Object.fromEntries(
        columns
          .filter((column) => column.isLabel === isLabel)
          .map(({ name, isNumeric }) => [name, isNumeric ? freshNumber() : reader.unknown('it may be text')]),
      ),
    );
  const hasLabels = columns.some(({ isLabel }) => isLabel);
  return {
    columnNames,
    row: (reader) =>
      hasLabels ? reader.record({ xs: record(reader, false), ys: record(reader, true) }) : record(reader, false),
  };
}

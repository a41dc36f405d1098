// Libraries that parse data files: CSV, and safetensors.
import { type Arg, type Call, hasPlaceholder, type Host, op, type Table, type Value } from '../analysis/index.js';
import { product } from '../shape/index.js';

type Rows = readonly (readonly string[])[];

function rowsOf(call: Call, source: Arg, delimiter: string | undefined): Rows {
  const file = source.contentsOf;
  const [text, ...others] = file ? [call.assets.text(file)] : source.texts();
  const isKnown = text !== undefined && others.length === 0 && !hasPlaceholder(text);
  return (isKnown ? call.assets.rows(text, delimiter) : undefined) ?? call.giveUp('the text is not known');
}

const isFilled = (row: readonly string[]): boolean => row.length > 1 || row[0] !== '';

/** Lists or records of cells. What a cell holds is left unknown, since each parser has its own ways to convert it. */
function tableOf(call: Call, rows: Rows, hasHeader: boolean): Value {
  const [header = [], ...body] = rows;
  const isEven = rows.every(({ length }) => length === header.length);
  const cell = (): Value => call.unknown('it is a cell of a CSV file');
  if (!isEven || (hasHeader && new Set(header).size < header.length))
    return call.array((hasHeader ? body : rows).length, call.unknown('the rows of the CSV file differ'));
  if (!hasHeader) return call.array(rows.length, call.array(header.length, cell()));
  return call.array(body.length, call.record(Object.fromEntries(header.map((name) => [name, cell()]))));
}

/** Any other option may change which rows or columns there are. */
function requireOnly(call: Call, options: Arg, names: readonly string[]): void {
  if (options.kind !== 'missing' && !options.keys().every((key) => names.includes(key)))
    call.giveUp('it has other options');
}

const papaParse = op((call, source, options) => {
  requireOnly(call, options, ['header', 'dynamicTyping', 'skipEmptyLines', 'delimiter']);
  const rows = rowsOf(call, source, options.get('delimiter').or('').string() || undefined);
  const skips = options.get('skipEmptyLines');
  if (skips.kind === 'string') call.giveUp('it skips blank rows too');
  const data = tableOf(call, skips.flag() ? rows.filter(isFilled) : rows, options.get('header').flag());
  return call.record({ data, errors: call.unknown('it is not modelled'), meta: call.unknown('it is not modelled') });
});

/** A last line break ends the last row. */
const withoutLastBreak = (rows: Rows): Rows => (isFilled(rows.at(-1) ?? []) ? rows : rows.slice(0, -1));

const csvParse = op((call, source, options) => {
  requireOnly(call, options, ['columns', 'cast', 'skip_empty_lines', 'delimiter', 'bom']);
  const columns = options.get('columns').or(false);
  if (columns.kind !== 'boolean') call.giveUp('the code names the columns');
  const rows = withoutLastBreak(rowsOf(call, source, options.get('delimiter').or(',').string()));
  return tableOf(call, options.get('skip_empty_lines').flag() ? rows.filter(isFilled) : rows, columns.flag());
});

function d3Table(call: Call, text: Arg, convert: Arg): Value {
  if (convert.kind !== 'missing') call.giveUp('it converts its rows');
  return tableOf(call, withoutLastBreak(rowsOf(call, text, ',')), true);
}

const fetched = (call: Call, url: Arg, as: 'text' | 'json'): Value =>
  call.contents(call.file(url.texts(), 'fetch'), as);

const d3: Table = {
  csvParse: op(d3Table),
  csv: op((call, url, convert) => call.promise(d3Table(call, call.arg(fetched(call, url, 'text')), convert))),
  json: op((call, url, options) =>
    options.kind === 'missing' ? call.promise(fetched(call, url, 'json')) : call.giveUp('it has options'),
  ),
};

const STORAGE: Readonly<Record<string, string>> = {
  F16: 'Float16Array',
  F32: 'Float32Array',
  F64: 'Float64Array',
  I8: 'Int8Array',
  I16: 'Int16Array',
  I32: 'Int32Array',
  I64: 'BigInt64Array',
  U8: 'Uint8Array',
  U16: 'Uint16Array',
  U32: 'Uint32Array',
  U64: 'BigUint64Array',
  BOOL: 'Uint8Array',
};

const MAX_WEIGHTS = 2_000;

const parseSafetensors = op((call, bytes) => {
  const [first, ...others] = call.loadModels(bytes.contentsOf ?? call.giveUp('the file is not known'));
  const weights = others.length === 0 && first?.signature?.format === 'safetensors' ? first.signature.outputs : [];
  if (weights.length === 0 || weights.length > MAX_WEIGHTS) call.giveUp('the weights are not known');
  const tensors = weights.map(({ name, dtype, shape }): [string, Value] => {
    if (!shape?.every((size) => typeof size === 'number')) return [name, call.unknown('its shape is not recorded')];
    const data = call.array(product(shape), undefined, dtype && Object.hasOwn(STORAGE, dtype) ? STORAGE[dtype] : null);
    return [name, call.record({ dtype: dtype ?? call.text([]), shape, data })];
  });
  const rest = { metadata: call.unknown('it is not modelled'), totalSize: call.unknown('it is not modelled') };
  return call.record({ tensors: call.record(Object.fromEntries(tensors)), ...rest });
});

const cachedFetch = op((call, url) => call.promise(call.contents(call.file(url.texts(), 'fetch'), 'Uint8Array')));

export const parsers: Host = {
  title: 'Parsers',
  globals: { Papa: { parse: papaParse }, d3 },
  modules: {
    papaparse: { parse: papaParse },
    'csv-parse/sync': { parse: csvParse },
    d3,
    'd3-dsv': d3,
    'd3-fetch': d3,
    '@jax-js/loaders': { safetensors: { parse: parseSafetensors }, cachedFetch },
  },
};

import {
  type Arg,
  type Call,
  type InstanceType,
  isOpen,
  type Op,
  op,
  OpenShape,
  type Ops,
  type Value,
} from '../../../analysis/index.js';
import { freshSize, type Size } from '../../../shape/index.js';
import { readCsv } from './csv.js';

/** Gives what is true of every item. A dataset is lazy, so this runs only where a model reads it. */
interface Items {
  (call: Call): Arg;
  readonly columnNames?: readonly string[];
}

function dataset(make: (call: Call, a: Arg, b: Arg) => Items): Op {
  return op((call, a, b) => call.instance(datasetType, make(call, a, b)), { fallback: 'unknown' });
}

function itemsOf(call: Call, source: Arg): Items {
  return source.state(datasetType) ?? call.giveUp(`${source.label} is not a known dataset`);
}

/** Calls one of the user's functions when the items are read, which other code may do too. */
function later(call: Call, callback: Arg, times: 'once' | 'repeated'): (call: Call, args: readonly Value[]) => Arg {
  const { value } = callback;
  call.escape(callback);
  return (reader, args) => reader.arg(reader.invoke(reader.arg(value), args, times));
}

/** Batching makes one tensor of each field. */
function batched(call: Call, item: Arg, size: Size): Value {
  if (item.kind === 'object') {
    return call.record(Object.fromEntries(item.keys().map((key) => [key, batched(call, item.get(key), size)])));
  }
  const { shape, leaf } = item.data();
  const isNumbers = item.kind === 'number' || (item.kind === 'array' && leaf === 'number');
  if (item.kind !== 'tensor' && (isOpen(shape) || !isNumbers)) return call.unknown('it comes from a dataset');
  if (!isOpen(shape)) return call.tensor([size, ...shape], item.dtype);
  const ends = { front: [size], back: shape.back.slice(0, shape.minRank).reverse(), minRank: shape.minRank + 1 };
  return call.tensor(new OpenShape(shape.reason, ends), item.dtype);
}

const sameItems = dataset(itemsOf);

const datasetType: InstanceType<Items> = {
  name: 'Dataset',
  properties: {},
  methods: {
    columnNames: op((call, self) => call.promise(itemsOf(call, self).columnNames ?? call.giveUp('it has no columns')), {
      fallback: 'unknown',
    }),
    prefetch: sameItems,
    repeat: sameItems,
    shuffle: sameItems,
    skip: sameItems,
    take: sameItems,
    filter: dataset((call, self, predicate) => {
      call.escape(predicate);
      return itemsOf(call, self);
    }),
    map: dataset((call, self, callback) => {
      const [transform, items] = [later(call, callback, 'repeated'), itemsOf(call, self)];
      return (reader) => transform(reader, [items(reader).value]);
    }),
    batch: dataset((call, self, size) => {
      const items = itemsOf(call, self);
      const isOne = call.attempt(() => size.number()) === 1;
      // The last batch may be smaller than the others.
      return (reader) => reader.arg(batched(reader, items(reader), isOne ? 1 : freshSize('batch')));
    }),
  },
};

/** The functions of `tf.data` that make a dataset. */
export const datasets: Ops = {
  array: dataset(
    (_, { value }) =>
      (reader) =>
        reader.arg(value).element(),
  ),
  csv: dataset((call, source, options) => {
    const { columnNames, row } = readCsv(call, source, options);
    return Object.assign((reader: Call) => reader.arg(row(reader)), { columnNames });
  }),
  generator: dataset((call, callback) => {
    const start = later(call, callback, 'once');
    return (reader) => start(reader, []).element();
  }),
  zip: dataset((call, sources) => {
    const fields = sources.keys().map((key) => [key, itemsOf(call, sources.get(key))] as const);
    return (reader) =>
      reader.arg(reader.record(Object.fromEntries(fields.map(([key, items]) => [key, items(reader).value]))));
  }),
};

/** What is true of every item of a dataset. */
export function readDataset(call: Call, source: Arg): Arg {
  return itemsOf(call, source)(call);
}

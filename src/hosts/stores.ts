// Stores and signals: one value each, which code sets and reads through calls.
import { type Arg, op, type Op, remembered, type StoreNames } from '../analysis/index.js';

/** A store is modelled as the function that reads it. One place makes one such function, so that its runs agree. */
const readers = new WeakMap<object, Op>();
const known = new WeakSet<Op>();

export function storeMaker(names: StoreNames): Op {
  return op(
    (call) => {
      for (const given of call.args) call.escape(given);
      const { node } = call;
      const reader = remembered(readers, node, () => op((reading) => reading.contentOfStore(node)));
      known.add(reader);
      return call.function(reader, []);
    },
    { flow: { store: names } },
  );
}

export function isStore({ value }: Arg): boolean {
  return value.kind === 'native' && value.op !== undefined && known.has(value.op);
}

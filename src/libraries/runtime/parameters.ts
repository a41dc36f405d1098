import { type Arg, type Call, type Model, Op, type Table } from '../../analysis/index.js';
import { wordExtraArgument } from '../../shape/strict/index.js';

function refuseExtra(call: Call, name: string, parameters: readonly string[], extra: readonly Arg[]): void {
  // The runtime lets `undefined` pass, and so must whatever may be that.
  if (extra.every(({ kind, optional }) => kind === 'missing' || kind === 'unknown' || optional)) return;
  const aboutAxes = parameters.includes('axis') || (parameters.length === 0 && extra[0]!.kind === 'number');
  call.fail(aboutAxes ? 'axis' : 'shape', wordExtraArgument(name, parameters), { operands: [] });
}

/** The same ops, each of which first refuses arguments past its parameters. */
export function takingOnly<T extends Table>(table: Readonly<Record<string, readonly string[]>>, ops: T): T {
  const entries = Object.entries(ops).map(([name, entry]) => {
    if (!(entry instanceof Op) || !Object.hasOwn(table, name)) return [name, entry];
    const model: Model = (call, ...args) => {
      refuseExtra(call, name, table[name]!, call.args.slice(table[name]!.length + Number(call.isMethod)));
      return entry.model(call, ...args);
    };
    return [name, new Op(Object.defineProperty(model, 'length', { value: entry.model.length }), entry.options)];
  });
  return Object.fromEntries(entries) as T;
}

import { type Arg, type Call, op, type Op, type Ops, type Value } from '../../analysis/index.js';
import { atLeast, exceeds, formatSize, freshNumber } from '../../shape/index.js';
import { isProbed } from '../common/absent.js';
import { suggestWrap } from '../common/suggestions.js';
import { failOutside, reportExtras } from './views.js';

/** Reading just outside a window, or asking whether a cell exists, is how stencils treat borders. */
function mayLookOutside({ ts, node }: Call, { value }: Arg): boolean {
  const origin = value.kind === 'tensor' ? value.origin : undefined;
  const isWindow = origin && ts.isCallExpression(origin) && /\.(lo|hi)$/.test(origin.expression.getText());
  return isWindow === true || isProbed(ts, node);
}

function requireIndexes(call: Call, x: Arg, indexes: readonly Arg[]): void {
  const shape = x.shape();
  if (indexes.length < shape.length || (call.name === 'set' && indexes.length > shape.length)) {
    const outcome = call.name === 'set' ? 'lose the write, or store an index as the value' : 'give undefined or NaN';
    const then = call.name === 'set' ? ' before the value' : '';
    call.fail('rank', `takes one index for each axis${then}, not ${indexes.length}`, {
      advice: `ndarray would silently ${outcome}.`,
    });
  }
  reportExtras(call, indexes, shape.length, () => 0);
  if (call.name === 'index' || mayLookOutside(call, x)) return;
  for (const [axis, size] of shape.entries()) {
    const index = indexes[axis]!.kind === 'number' ? indexes[axis]!.size() : undefined;
    if (index !== undefined && (exceeds(0, index) || atLeast(index, size))) {
      failOutside(call, `use position ${formatSize(index)}`, size, axis);
    }
  }
}

function cellOf(call: Call, { dtype }: Arg): Value {
  const holdsNumbers = dtype !== undefined && dtype !== 'array' && !dtype.startsWith('big');
  return holdsNumbers ? { kind: 'number', size: freshNumber() } : call.unknown('the cells may hold anything');
}

function access(model: (call: Call, x: Arg, args: readonly Arg[]) => Value): Op {
  return op(
    (call, x) => {
      const args = call.rest(1).items();
      const list = call.args[1];
      if (call.name !== 'set' && args.length === 1 && list?.kind === 'array' && exceeds(list.length(), 1)) {
        call.fail('rank', `takes its indexes as separate arguments, but ${list.label} is an array`, {
          operands: [],
          advice: 'ndarray would silently give undefined or NaN.',
          repairs: [suggestWrap('Spread the array.', list, '...', '')],
        });
      }
      return model(call, x, args);
    },
    { variadic: true, fallback: 'unknown' },
  );
}

export const accessors: Ops = {
  get: access((call, x, indexes) => {
    requireIndexes(call, x, indexes);
    return cellOf(call, x);
  }),
  index: access((call, x, indexes) => {
    requireIndexes(call, x, indexes);
    return { kind: 'number', size: freshNumber() };
  }),
  set: access((call, x, args) => {
    const value = args.at(-1) ?? call.giveUp('set has no value');
    requireIndexes(call, x, args.slice(0, -1));
    call.escape(value);
    return value.value;
  }),
};

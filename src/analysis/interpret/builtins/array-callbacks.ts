// The array methods that run a callback for each item.
import { freshSize, nextSymbolId, same, type Size, subtract } from '../../../shape/index.js';
import { branch } from '../evaluate/branches.js';
import { type Application, apply } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { escape, isMutable } from '../../domain/state/escape.js';
import { joinAll, VARIABLE } from '../../domain/state/join.js';
import { Target } from '../../domain/state/paths.js';
import { repeat } from '../evaluate/repetition.js';
import { listsIndexedBy, type Stack } from '../evaluate/stacks.js';
import { withFactsApplied } from '../../domain/values/applied-facts.js';
import { interfere } from '../sharing/interference.js';
import {
  currentItem,
  elementOf,
  itemInside,
  lengthOf,
  makeArray,
  someNumbers,
  stateOf,
  summaryOf,
} from '../../domain/values/arrays.js';
import { boolean, number, optional, UNDEFINED, unknown } from '../../domain/values/make.js';
import { not, truthOf } from '../../domain/values/truth.js';
import type { ArrayState, ArrayValue, Value } from '../../contract/value.js';
import { flattenOnce } from './array-readers.js';
import { argumentAt, type Method } from './builtin.js';

interface Collecting {
  readonly afterEach?: (result: Value) => void;
  /** Gives up what `afterEach` keeps. */
  readonly forget?: () => void;
  /** Set if its results are not wanted, so that some calls may be left out. */
  readonly stack?: Stack;
}

/** Calls `callback` once for each index below `count`, and lists what it returns. */
export function collect(
  m: Machine,
  count: Size,
  callback: Value,
  call: Application,
  argumentsAt: (index: Size) => Value[],
  { afterEach, forget, stack }: Collecting = {},
): ArrayState {
  const floor = nextSymbolId();
  const results: Value[] = [];
  let inOrder = true;
  const loop = {
    iterate(index: Size): void {
      const time = m.store.mark().time;
      inOrder &&= index === results.length;
      const result = apply(m, callback, {
        site: call.site,
        repeats: true,
        args: argumentsAt(index).map((value) => ({ value })),
      });
      if (!m.live) return;
      // What a rehearsal learns is undone before its result is used.
      results.push(m.counters.length > 0 ? withFactsApplied(m, result, time) : result);
      afterEach?.(result);
    },
    skipEffects(): void {
      inOrder = false;
      forget?.();
      escape(m, callback);
      interfere(m);
    },
  };
  repeat(m, count, loop, stack);
  return inOrder && results.length === count
    ? { items: results }
    : { length: count, element: joinAll(m, results), floor };
}

/** @param position That of the index among the callback's parameters. */
function stackOf(m: Machine, array: ArrayValue, callback: Value, position: number): Stack | undefined {
  if (callback.kind !== 'closure' || !m.ts.isArrowFunction(callback.node) || array.hasHoles) return undefined;
  const { node, scope } = callback;
  const [index, ...others] = node.parameters.slice(position);
  const isPlain = others.length === 0 && !node.parameters.some(({ dotDotDotToken }) => dotDotDotToken);
  const binding = index && m.frame.index.bindings.get(index.name);
  if (!isPlain || (index && !binding)) return undefined;
  return { lists: () => m.inScope(scope, () => listsIndexedBy(m, binding, node))?.concat(array) };
}

function visit(m: Machine, array: ArrayValue, call: Application, options?: Collecting): ArrayState {
  const state = stateOf(m, array);
  // The holes of `new Array(n)` are skipped.
  if (!state.items && !state.element) return state;
  const length = lengthOf(state);
  const callback = argumentAt(call, 0);
  const argumentsAt = (index: Size): Value[] => [currentItem(m, array, state, index), number(index), array];
  const before = array.cell.content;
  const results = collect(m, array.hasHoles ? freshSize() : length, callback, call, argumentsAt, options);
  if (array.cell.content === before || same(lengthOf(stateOf(m, array)), length)) return results;
  // The list may have shrunk on the way, and then some of these calls are never made.
  escape(m, callback);
  interfere(m);
  return summaryOf(m, results);
}

/** Visits the items until the callback's answer is `stopOn`. Gives whether it stopped, if that is known. */
function search(m: Machine, array: ArrayValue, call: Application, stopOn: boolean): boolean | undefined {
  const found = new Target(m);
  const [stop, goOn] = [(): void => found.jump(boolean(true)), (): void => {}];
  visit(m, array, call, { afterEach: (answer) => branch(m, answer, stopOn ? stop : goOn, stopOn ? goOn : stop) });
  return truthOf(m, found.arrive(boolean(false)));
}

function reduction(backwards: boolean): Method<ArrayValue> {
  return (m, array, call) => {
    const state = stateOf(m, array);
    const length = lengthOf(state);
    const skipped = call.args.length > 1 ? 0 : 1;
    if (skipped && length === 0) return undefined;
    const position = (index: Size): Size => (backwards ? subtract(subtract(length, 1), index) : index);
    const total = m.store.cell(VARIABLE, skipped ? itemInside(m, state, position(0)) : argumentAt(call, 1));
    const argumentsAt = (index: Size): Value[] => {
      const at = position(subtract(index, -skipped));
      return [total.content, itemInside(m, state, at), number(at), array];
    };
    const keep = (value: Value): void => m.store.write(total, value);
    const callback = argumentAt(call, 0);
    collect(m, subtract(length, skipped), callback, call, argumentsAt, {
      afterEach: keep,
      forget() {
        escape(m, total.content);
        keep(unknown('it is built up in a loop that is not followed'));
      },
      stack: backwards || skipped ? undefined : stackOf(m, array, callback, 2),
    });
    return total.content;
  };
}

const find: Method<ArrayValue> = (m, array, call) =>
  search(m, array, call, true) === false ? UNDEFINED : optional(elementOf(m, stateOf(m, array)));

const findIndex: Method<ArrayValue> = (m, array, call) => {
  const isFound = search(m, array, call, true);
  return number(isFound === undefined ? undefined : isFound ? freshSize() : -1);
};

export const ARRAY_CALLBACKS: Readonly<Record<string, Method<ArrayValue>>> = {
  forEach: (m, array, call) => (visit(m, array, call, { stack: stackOf(m, array, argumentAt(call, 0), 1) }), UNDEFINED),
  map(m, array, call) {
    const results = visit(m, array, call);
    return makeArray(m, isMutable(array) ? results : someNumbers(lengthOf(results)), array.type);
  },
  flatMap: (m, array, call) => makeArray(m, flattenOnce(m, visit(m, array, call)), 'Array'),
  filter(m, array, call) {
    const state = stateOf(m, array);
    const answers = visit(m, array, call).items?.map((answer) => truthOf(m, answer));
    if (state.items && answers && !answers.includes(undefined)) {
      return makeArray(m, { items: state.items.filter((_, index) => answers[index]) }, array.type);
    }
    const { element, floor } = summaryOf(m, state);
    const length = answers && !answers.includes(undefined) ? answers.filter(Boolean).length : freshSize();
    return makeArray(m, { length, element, floor }, array.type);
  },
  some: (m, array, call) => boolean(search(m, array, call, true)),
  every: (m, array, call) => boolean(not(search(m, array, call, false))),
  find,
  findLast: find,
  findIndex,
  findLastIndex: findIndex,
  reduce: reduction(false),
  reduceRight: reduction(true),
};

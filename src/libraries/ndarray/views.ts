import type TS from 'typescript';
import { type Arg, type Call, op, type Op, type Ops, type Repair } from '../../analysis/index.js';
import {
  atLeast,
  ceil,
  countOfAxes,
  divide,
  exceeds,
  floor,
  formatShape,
  formatSize,
  freshSize,
  type Shape,
  type Size,
  subtract,
} from '../../shape/index.js';

/** Gives what is left of one axis: nothing, if it is dropped. */
type AxisRule = (call: Call, size: Size, argument: Arg, axis: number) => Size[];

function view(rule: (call: Call, x: Arg, args: readonly Arg[]) => Shape): Op {
  return op(
    (call, x) =>
      call.tensor(
        call.attempt(() => rule(call, x, call.rest(1).items())),
        x.dtype,
      ),
    { variadic: true },
  );
}

/** Arguments past the last axis are ignored. That does no harm if they are what an axis of size 1 would get. */
export function reportExtras(call: Call, args: readonly Arg[], rank: number, harmless: (axis: number) => number): void {
  const matters = (argument: Arg, axis: number): boolean =>
    axis >= rank && argument.kind !== 'missing' && call.attempt(() => argument.number()) !== harmless(axis);
  if (!args.some(matters)) return;
  call.report('silent', `has arguments for ${countOfAxes(args.length)}`, {
    advice: 'ndarray would silently ignore the rest.',
  });
}

/** An argument that is missing leaves its axis as it is. */
function eachAxis(harmless: number, rule: AxisRule): Op {
  return view((call, x, args) => {
    const shape = x.shape();
    reportExtras(call, args, shape.length, () => harmless);
    return shape.flatMap((size, axis) => {
      const argument = args[axis];
      return !argument || argument.kind === 'missing' ? [size] : rule(call, size, argument, axis);
    });
  });
}

/** Whether an argument acts on its axis, which a negative number does not; undefined if that is not known. */
function acts(argument: Arg): boolean | undefined {
  if (argument.kind !== 'number') return undefined;
  return atLeast(floor(argument.size()), 0) ? true : exceeds(0, argument.size()) ? false : undefined;
}

export function failOutside(call: Call, what: string, size: Size, axis: number, advice = ''): never {
  return call.fail('shape', `cannot ${what} on axis ${axis}, which has ${formatSize(size)}`, {
    advice: `${advice}ndarray checks no bounds, so it would silently use other cells, or undefined.`,
  });
}

function window(resize: (size: Size, amount: Size) => Size, verb: string, advice?: string): AxisRule {
  return (call, size, argument, axis) => {
    const isActive = acts(argument);
    if (!isActive) return [isActive === false ? size : freshSize()];
    const amount = floor(argument.size());
    if (exceeds(amount, size)) failOutside(call, `${verb} ${formatSize(amount)}`, size, axis, advice);
    return [resize(size, amount)];
  };
}

const pick: AxisRule = (call, size, index, axis) => {
  if (!(acts(index) ?? call.giveUp(`${index.label} may be negative, which keeps its axis`))) return [size];
  if (atLeast(index.size(), size)) failOutside(call, `take position ${formatSize(index.size())}`, size, axis);
  return [];
};

const step: AxisRule = (call, size, argument) => {
  const given = call.attempt(() => argument.number());
  if (given === undefined) return [freshSize()];
  const stride = Math.abs(Math.trunc(given));
  if (stride === 0) {
    call.fail('shape', `cannot step by ${given}`, { advice: 'ndarray would silently give an endless axis.' });
  }
  return [ceil(divide(size, stride))];
};

/** An axis that is not listed stays where it is. */
const transpose = view((call, x, args) => {
  const rank = call.rank(x);
  if (args.length === 0 && !atLeast(1, rank)) {
    call.report('silent', 'silently does nothing without the new order of the axes', {
      operands: [x],
      advice: 'A matrix is transposed by transpose(1, 0).',
      repairs: rank === 2 && call.ts.isCallExpression(call.node) ? [suggestOrder(call.node)] : [],
    });
  }
  const listed = args.map((axis) => axis.number());
  const shape = x.shape();
  reportExtras(call, args, shape.length, (axis) => axis);
  const order = shape.map((_, axis) => listed[axis] ?? axis);
  if (!order.every((_, axis) => order.includes(axis))) {
    call.fail('axis', `needs each axis once, counted from the front, not ${formatShape(order)}`, {
      advice: 'It takes the new order of all the axes. ndarray would silently give a meaningless view.',
    });
  }
  return order.map((axis) => shape[axis]!);
});

function suggestOrder(node: TS.CallExpression): Repair {
  const text = `${node.expression.getText()}(1, 0)`;
  return { title: 'Swap the two axes.', rewrite: { kind: 'replace', node, text }, safe: false };
}

export const views: Ops = {
  lo: eachAxis(0, window(subtract, 'skip')),
  hi: eachAxis(
    1,
    window((_size, length) => length, 'keep', 'hi takes lengths, counted from the start of the view. '),
  ),
  pick: eachAxis(0, pick),
  step: eachAxis(1, step),
  transpose,
};

import type { Arg, Call, Op, Repair } from '../../analysis/index.js';
import { formatShape, formatSize, permute, type Shape, swapAxes } from '../../shape/index.js';
import { spreadArguments } from './layout.js';
import { derive } from './operands.js';

/** The full order that swaps two axes, as `transpose` does in PyTorch. */
function suggestSwap(call: Call, x: Arg, order: readonly number[]): Repair | undefined {
  const rank = call.rank(x);
  const [, first, second] = call.args.map(({ node }) => node);
  if (!call.isMethod || order.length !== 2 || typeof rank !== 'number' || !first || !second) return undefined;
  if (order.some((axis) => axis < -rank || axis >= rank) || rank < 2) return undefined;
  const [head, ...tail] = swapAxes([...Array(rank).keys()], order[0]!, order[1]!).map(formatSize);
  const rewrites = [
    { kind: 'replace', node: first, text: head! },
    { kind: 'replace', node: second, text: tail.join(', ') },
  ] as const;
  return { title: 'List every axis, with these two swapped.', rewrite: { kind: 'all', rewrites }, safe: false };
}

function isWrittenAsSwap({ ts, name, args }: Call): boolean {
  return name === 'transpose' && args.slice(1).every(({ node }) => node && ts.isNumericLiteral(node));
}

function permuted(call: Call, x: Arg, order: readonly number[]): Shape {
  const options = {
    advice:
      `${call.name} takes the new order of all the axes, counted from the front; it does not swap two. ` +
      'Transformers.js would throw, or silently give wrong values.',
    repairs: [suggestSwap(call, x, order)],
  };
  // These fail whatever the number of axes, so they are found on a model's outputs too.
  if (!order.every((_, axis) => order.includes(axis))) {
    call.fail('axis', `cannot use the order ${formatShape(order)}`, { ...options, operands: [x] });
  }
  if (order.length === 2 && order[0] === 0 && isWrittenAsSwap(call)) {
    call.fail('axis', 'does not swap axes 0 and 1: that order leaves a matrix as it is', { ...options, operands: [x] });
  }
  return call.amend(
    () => permute(x.shape(), order),
    () => options,
  );
}

export const permuteMethod: Op = derive((call, x) => permuted(call, x, spreadArguments(call, 'axis').numbers()), {
  variadic: true,
});

export const permuteFunction: Op = derive((call, x, order) => {
  if (order.kind === 'number') call.fail('axis', 'takes the order of the axes as one array', { operands: [] });
  return permuted(call, x, order.numbers());
});

import type { Arg, Call, Rewrite, Spelling } from '../../analysis/index.js';
import { traitsAt } from './source.js';

/** Applies an op to `tensor`, once for each argument list: as a method where methods exist, or else as a function. */
function apply(call: Call, tensor: Arg, name: string, ...argumentLists: string[]): Rewrite | undefined {
  const { node } = tensor;
  if (!node) return undefined;
  if (tensor.kind === 'tensor' && (call.isMethod || traitsAt(call).chainsOps)) {
    return { kind: 'chain', node, text: argumentLists.map((list) => `.${name}(${list})`).join('') };
  }
  const callee = call.nameInScope([name]);
  if (callee === undefined) return undefined;
  const after = argumentLists.map((list) => (list === '' ? ')' : `, ${list})`)).join('');
  return { kind: 'wrap', node, before: `${callee}(`.repeat(argumentLists.length), after };
}

function transpose(call: Call, tensor: Arg): Rewrite | undefined {
  const rank = call.rank(tensor);
  if (typeof rank !== 'number') return undefined;
  const order = [...Array(rank - 2).keys(), rank - 1, rank - 2];
  // With no order, transpose reverses all the axes.
  return apply(call, tensor, 'transpose', rank === 2 ? '' : `[${order.join(', ')}]`);
}

export const spelling = {
  insertAxis: (call, tensor, axis, count = 1) =>
    apply(call, tensor, 'expandDims', ...Array<string>(count).fill(`${axis}`)),
  dropAxis: (call, tensor, axis) => apply(call, tensor, 'squeeze', `[${axis}]`),
  transpose,
  // Unlike toFloat, cast is a method even in tfjs-core alone.
  cast: (_call, { node }, dtype) => node && { kind: 'chain', node, text: `.cast('${dtype}')` },
  allocates: true,
} satisfies Spelling;

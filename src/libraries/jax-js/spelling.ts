import { type Arg, type Call, isOpen, type Rewrite, type Spelling } from '../../analysis/index.js';

// An op consumes its operand, so each rewrite wraps the one use that is there, and so neither adds nor drops one.

function chain(tensor: Arg, text: string): Rewrite | undefined {
  return tensor.node && { kind: 'chain', node: tensor.node, text };
}

function wrap(call: Call, name: string, tensor: Arg, after: string): Rewrite | undefined {
  const callee = call.nameInScope(['numpy', name]);
  return callee && tensor.node ? { kind: 'wrap', node: tensor.node, before: `${callee}(`, after } : undefined;
}

/** `slice` needs no import: `[]` keeps an axis, null inserts one and a number drops one. */
function sliceAt(tensor: Arg, axis: number, indices: readonly string[]): Rewrite | undefined {
  return chain(tensor, `.slice(${[...Array<string>(axis).fill('[]'), ...indices].join(', ')})`);
}

/** An expression for a dtype. In TypeScript it is an enum, so a string will not do there. */
export function dtypeName(call: Call, dtype: string): string | undefined {
  const member = dtype[0]!.toUpperCase() + dtype.slice(1);
  const literal = /\.[cm]?jsx?$/.test(call.node.getSourceFile().fileName) ? `'${dtype}'` : undefined;
  return call.nameInScope(['numpy', dtype]) ?? call.nameInScope(['DType', member]) ?? literal;
}

export const spelling: Spelling = {
  insertAxis(call, tensor, axis, count = 1) {
    const axes = Array.from({ length: count }, (_, index) => axis + index);
    const argument = count === 1 ? String(axis) : `[${axes.join(', ')}]`;
    return wrap(call, 'expandDims', tensor, `, ${argument})`) ?? sliceAt(tensor, axis, Array(count).fill('null'));
  },
  dropAxis: (call, tensor, axis) => wrap(call, 'squeeze', tensor, `, ${axis})`) ?? sliceAt(tensor, axis, ['0']),
  transpose(call, tensor) {
    const shape = tensor.anyShape();
    return !isOpen(shape) && shape.length === 2
      ? chain(tensor, '.transpose()')
      : wrap(call, 'matrixTranspose', tensor, ')');
  },
  cast(call, tensor, dtype) {
    const name = tensor.kind === 'tensor' ? dtypeName(call, dtype) : undefined;
    return name === undefined ? undefined : chain(tensor, `.astype(${name})`);
  },
};

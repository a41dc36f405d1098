import { columnStep, loadFour, rowAddress } from './memory';
import { apply, Op } from './ops';

function mapRow(op: Op, arity: i32, row: usize, columns: usize): void {
  let out = rowAddress(0, row);
  let a = rowAddress(1, row);
  let b = arity > 1 ? rowAddress(2, row) : a;
  let c = arity > 2 ? rowAddress(3, row) : a;
  const outStep = columnStep(0);
  const aStep = columnStep(1);
  const bStep = arity > 1 ? columnStep(2) : 0;
  const cStep = arity > 2 ? columnStep(3) : 0;

  for (; outStep == 4 && columns >= 4; columns -= 4) {
    const first = inline.always(loadFour(a, aStep));
    const second = arity > 1 ? inline.always(loadFour(b, bStep)) : first;
    const third = arity > 2 ? inline.always(loadFour(c, cStep)) : first;
    v128.store(out, inline.always(apply(op, first, second, third)));
    out += 16;
    a += 4 * aStep;
    b += 4 * bStep;
    c += 4 * cStep;
  }
  for (let at: usize = 0; at < columns; at++) {
    const first = v128.load32_splat(a + at * aStep);
    const result = inline.always(
      apply(op, first, v128.load32_splat(b + at * bStep), v128.load32_splat(c + at * cStep)),
    );
    v128.store32_lane(out + at * outStep, result, 0);
  }
}

/** Applies `op` to the operands in slots 1 to `arity`. The commonest ops each get a loop of their own. */
export function map(op: Op, arity: i32, rows: usize, columns: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    if (op == Op.copy) inline.always(mapRow(Op.copy, 1, row, columns));
    else if (op == Op.add) inline.always(mapRow(Op.add, 2, row, columns));
    else if (op == Op.sub) inline.always(mapRow(Op.sub, 2, row, columns));
    else if (op == Op.mul) inline.always(mapRow(Op.mul, 2, row, columns));
    else if (op == Op.relu) inline.always(mapRow(Op.relu, 1, row, columns));
    else if (op == Op.where) inline.always(mapRow(Op.where, 3, row, columns));
    else mapRow(op, arity, row, columns);
  }
}

export function sequence(out: usize, length: usize): void {
  for (let at: usize = 0; at < length; at++) store<usize>(out + at * 4, at);
}

export function gather(
  x: usize,
  outer: usize,
  length: usize,
  inner: usize,
  indices: usize,
  count: usize,
  out: usize,
): void {
  const bytes = inner * 4;
  for (let block: usize = 0; block < outer; block++) {
    for (let at: usize = 0; at < count; at++, out += bytes) {
      const source = x + (block * length + load<usize>(indices + at * 4)) * bytes;
      if (inner == 1) store<i32>(out, load<i32>(source));
      else memory.copy(out, source, bytes);
    }
  }
}

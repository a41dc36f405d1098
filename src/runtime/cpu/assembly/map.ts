import { copyRun } from './lanes';
import { columnStep, rowAddress } from './memory';
import { apply, Op } from './ops';

const CACHE_LINE: usize = 64;
const STRIP_COLUMNS: usize = 64;

/** Rows are worked in runs of this many elements, so that the staged operands stay in cache. */
const RUN: usize = 512;
/** A run for the result and for each operand. */
const STAGES = memory.data(4 * <i32>RUN * 4, 64);

/**
 * The address of `count` elements of an operand, laid side by side and readable up to a multiple of four.
 * A value that repeats along the row is one vector.
 */
function stage(slot: usize, row: usize, from: usize, count: usize): usize {
  const step = columnStep(slot);
  const source = rowAddress(slot, row) + from * step;
  if (step == 4 && count % 4 == 0) return source;
  const staged = STAGES + slot * RUN * 4;
  if (step == 0) v128.store(staged, v128.load32_splat(source));
  else copyRun(source, step, count, staged);
  return staged;
}

/** Turns a place in a run into the place in what `stage` gave. */
function maskOf(slot: usize): usize {
  return columnStep(slot) == 0 ? 0 : usize.MAX_VALUE;
}

function applyToRun(op: Op, a: usize, b: usize, c: usize, bytes: usize, out: usize): void {
  const aMask = maskOf(1),
    bMask = maskOf(2),
    cMask = maskOf(3);
  let at: usize = 0;
  do {
    const lanes = v128.load(a + (at & aMask));
    v128.store(out + at, inline.always(apply(op, lanes, v128.load(b + (at & bMask)), v128.load(c + (at & cMask)))));
    at += 16;
  } while (at < bytes);
}

/** The commonest ops each get a loop of their own. */
function dispatch(op: Op, a: usize, b: usize, c: usize, bytes: usize, out: usize): void {
  switch (op) {
    case Op.add:
      inline.always(applyToRun(Op.add, a, b, c, bytes, out));
      break;
    case Op.sub:
      inline.always(applyToRun(Op.sub, a, b, c, bytes, out));
      break;
    case Op.mul:
      inline.always(applyToRun(Op.mul, a, b, c, bytes, out));
      break;
    case Op.div:
      inline.always(applyToRun(Op.div, a, b, c, bytes, out));
      break;
    case Op.mulAdd:
      inline.always(applyToRun(Op.mulAdd, a, b, c, bytes, out));
      break;
    case Op.relu:
      inline.always(applyToRun(Op.relu, a, b, c, bytes, out));
      break;
    case Op.clamp:
      inline.always(applyToRun(Op.clamp, a, b, c, bytes, out));
      break;
    case Op.where:
      inline.always(applyToRun(Op.where, a, b, c, bytes, out));
      break;
    case Op.exp:
      inline.always(applyToRun(Op.exp, a, b, c, bytes, out));
      break;
    case Op.silu:
      inline.always(applyToRun(Op.silu, a, b, c, bytes, out));
      break;
    case Op.gelu:
      inline.always(applyToRun(Op.gelu, a, b, c, bytes, out));
      break;
    case Op.geluTanh:
      inline.always(applyToRun(Op.geluTanh, a, b, c, bytes, out));
      break;
    default:
      applyToRun(op, a, b, c, bytes, out);
  }
}

function mapRun(op: Op, arity: i32, row: usize, from: usize, count: usize): void {
  const step = columnStep(0);
  const out = rowAddress(0, row) + from * step;
  if (op == Op.copy && step == 4) {
    copyRun(rowAddress(1, row) + from * columnStep(1), columnStep(1), count, out);
    return;
  }
  const a = stage(1, row, from, count);
  const b = arity > 1 ? stage(2, row, from, count) : STAGES;
  const c = arity > 2 ? stage(3, row, from, count) : STAGES;
  const direct = step == 4 && count % 4 == 0;
  dispatch(op, a, b, c, count * 4, direct ? out : STAGES);
  for (let at: usize = 0; !direct && at < count; at++) store<i32>(out + at * step, load<i32>(STAGES + at * 4));
}

/** Applies `op` to the operands in slots 1 to `arity`. */
export function map(op: Op, arity: i32, rows: usize, columns: usize): void {
  // A transposed operand touches a cache line for each column, so it is walked in strips that stay in cache.
  const transposed = columnStep(1) >= CACHE_LINE || (arity > 1 && columnStep(2) >= CACHE_LINE);
  const strip = transposed ? STRIP_COLUMNS : columns;
  for (let start: usize = 0; start < columns; start += strip) {
    const end = min(start + strip, columns);
    for (let row: usize = 0; row < rows; row++) {
      for (let from = start; from < end;) {
        // The odd elements at the end make a run of their own, which spares the others from being staged.
        const count = end - from < 16 ? end - from : min(RUN, (end - from) & ~3);
        mapRun(op, arity, row, from, count);
        from += count;
      }
    }
  }
}

export function sequence(out: usize, length: usize): void {
  for (let at: usize = 0; at < length; at++) store<usize>(out + at * 4, at);
}

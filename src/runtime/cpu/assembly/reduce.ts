import { Op } from './ops';

// Long runs are halved and the halves combined, which keeps a float sum's error small.
const ROW_RUN: usize = 2048;
const COLUMN_RUN: usize = 128;
const STRIP_BYTES: usize = 4096;
/** One strip of partial results for each level of halving. */
const PARTIALS = memory.data(24 * <i32>STRIP_BYTES, 16);

function combine(op: Op, a: v128, b: v128): v128 {
  if (op == Op.add) return f32x4.add(a, b);
  if (op == Op.maximum) return f32x4.max(a, b);
  if (op == Op.minimum) return f32x4.min(a, b);
  if (op == Op.addInt) return i32x4.add(a, b);
  return op == Op.maximumInt ? i32x4.max_s(a, b) : i32x4.min_s(a, b);
}

/** Every lane of the result combines all four of `lanes`. */
export function combineLanes(op: Op, lanes: v128): v128 {
  const pairs = inline.always(combine(op, lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1)));
  return inline.always(combine(op, pairs, v128.shuffle<f32>(pairs, pairs, 1, 0, 3, 2)));
}

function reduceRun(op: Op, x: usize, length: usize): v128 {
  const end = x + length * 4;
  let total = op == Op.add || op == Op.addInt ? i32x4.splat(0) : v128.load32_splat(x);
  if (length >= 16) {
    let second = total,
      third = total,
      fourth = total;
    for (; x + 64 <= end; x += 64) {
      total = inline.always(combine(op, total, v128.load(x)));
      second = inline.always(combine(op, second, v128.load(x, 16)));
      third = inline.always(combine(op, third, v128.load(x, 32)));
      fourth = inline.always(combine(op, fourth, v128.load(x, 48)));
    }
    total = combineLanes(op, combine(op, combine(op, total, second), combine(op, third, fourth)));
  }
  for (; x < end; x += 4) total = inline.always(combine(op, total, v128.load32_splat(x)));
  return total;
}

/** The result stands in every lane. */
export function reduceRow(op: Op, x: usize, length: usize): v128 {
  if (length <= ROW_RUN) return op == Op.add ? inline.always(reduceRun(Op.add, x, length)) : reduceRun(op, x, length);
  const half = (length / 2) & ~15;
  return combine(op, reduceRow(op, x, half), reduceRow(op, x + half * 4, length - half));
}

function accumulate(op: Op, x: usize, bytes: usize, out: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    v128.store(out + at, inline.always(combine(op, v128.load(out + at), v128.load(x + at))));
  }
  for (; at < bytes; at += 4) {
    v128.store32_lane(out + at, inline.always(combine(op, v128.load32_splat(out + at), v128.load32_splat(x + at))), 0);
  }
}

/** Combines `rows` strips of `bytes`, which lie `step` bytes apart. */
function reduceStrips(op: Op, x: usize, rows: usize, step: usize, bytes: usize, out: usize, partial: usize): void {
  if (rows > COLUMN_RUN) {
    const half = rows / 2;
    reduceStrips(op, x, half, step, bytes, out, partial);
    reduceStrips(op, x + half * step, rows - half, step, bytes, partial, partial + STRIP_BYTES);
    accumulate(op, partial, bytes, out);
    return;
  }
  memory.copy(out, x, bytes);
  for (let row: usize = 1; row < rows; row++) {
    if (op == Op.add) inline.always(accumulate(Op.add, x + row * step, bytes, out));
    else accumulate(op, x + row * step, bytes, out);
  }
}

/** Reduces the middle axis of `[outer, length, inner]` with an add, minimum or maximum. */
export function reduce(op: Op, x: usize, outer: usize, length: usize, inner: usize, out: usize): void {
  const step = inner * 4;
  for (; outer > 0; outer--, x += length * step, out += step) {
    if (inner == 1) {
      v128.store32_lane(out, reduceRow(op, x, length), 0);
      continue;
    }
    for (let at: usize = 0; at < step; at += STRIP_BYTES) {
      reduceStrips(op, x + at, length, step, min(STRIP_BYTES, step - at), out + at, PARTIALS);
    }
  }
}

/** The first NaN counts as the maximum. */
function firstMaximum<T>(x: usize, length: usize, step: usize): usize {
  let best = load<T>(x);
  let position: usize = 0;
  for (let at: usize = 0; at < length; at++) {
    const value = load<T>(x + at * step);
    if (value <= best) continue;
    if (value != value) return at;
    best = value;
    position = at;
  }
  return position;
}

export function argmax(floats: bool, x: usize, outer: usize, length: usize, inner: usize, out: usize): void {
  const step = inner * 4;
  for (; outer > 0; outer--, x += length * step, out += step) {
    for (let at: usize = 0; at < step; at += 4) {
      store<usize>(
        out + at,
        floats ? firstMaximum<f32>(x + at, length, step) : firstMaximum<i32>(x + at, length, step),
      );
    }
  }
}

/** Floats are summed in double precision, as in PyTorch. */
function runningSums<T, Sum>(x: usize, length: usize, step: usize, bytes: usize, out: usize): void {
  memory.fill(PARTIALS, 0, bytes * 2);
  for (; length > 0; length--, x += step, out += step) {
    for (let at: usize = 0; at < bytes; at += 4) {
      const sum = load<Sum>(PARTIALS + at * 2) + <Sum>load<T>(x + at);
      store<Sum>(PARTIALS + at * 2, sum);
      store<T>(out + at, <T>sum);
    }
  }
}

export function cumsum(floats: bool, x: usize, outer: usize, length: usize, inner: usize, out: usize): void {
  const step = inner * 4;
  for (; outer > 0; outer--, x += length * step, out += length * step) {
    for (let at: usize = 0; at < step; at += STRIP_BYTES) {
      const bytes = min(STRIP_BYTES, step - at);
      if (floats) runningSums<f32, f64>(x + at, length, step, bytes, out + at);
      else runningSums<i32, i32>(x + at, length, step, bytes, out + at);
    }
  }
}

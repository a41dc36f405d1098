/** With `shared`, there is one list of `count` indices, and each picks a whole run of `inner` elements. */
export function gather(
  x: usize,
  outer: usize,
  length: usize,
  inner: usize,
  indices: usize,
  count: usize,
  shared: bool,
  out: usize,
): void {
  const bytes = inner * 4;
  for (; outer > 0; outer--, x += length * bytes) {
    for (let at: usize = 0; at < count; at++, out += bytes) {
      if (shared) {
        const source = x + load<usize>(indices + at * 4) * bytes;
        if (inner == 1) store<i32>(out, load<i32>(source));
        else memory.copy(out, source, bytes);
        continue;
      }
      for (let column: usize = 0; column < bytes; column += 4, indices += 4) {
        store<i32>(out + column, load<i32>(x + load<usize>(indices) * bytes + column));
      }
    }
  }
}

/** An integer that is larger for a larger value and, among equal values, for an earlier one. NaN is largest. */
function rankOf(floats: bool, x: usize, position: usize): i64 {
  let key = load<i32>(x + position * 4);
  if (floats) {
    const magnitude = key & i32.MAX_VALUE;
    key = magnitude > 0x7f800000 ? i32.MAX_VALUE : select<i32>(-magnitude, magnitude, key < 0);
  }
  return ((<i64>key) << 32) | (<i64>(<u32>~position));
}

/** Puts `position` into a heap of positions with the least on top, in place of the entry `at` or below it. */
function sink(floats: bool, x: usize, heap: usize, size: usize, at: usize, position: usize): void {
  const rank = rankOf(floats, x, position);
  for (let child: usize = 2 * at + 1; child < size; child = 2 * at + 1) {
    let least = load<usize>(heap + child * 4);
    if (child + 1 < size && rankOf(floats, x, load<usize>(heap + child * 4, 4)) < rankOf(floats, x, least)) {
      least = load<usize>(heap + ++child * 4);
    }
    if (rank < rankOf(floats, x, least)) break;
    store<usize>(heap + at * 4, least);
    at = child;
  }
  store<usize>(heap + at * 4, position);
}

export function topk(floats: bool, x: usize, rows: usize, length: usize, k: usize, out: usize): void {
  for (; rows > 0; rows--, x += length * 4, out += k * 4) {
    for (let at = k; at > 0; at--) sink(floats, x, out, k, at - 1, at - 1);
    let least = rankOf(floats, x, load<usize>(out));
    for (let at = k; at < length; at++) {
      if (inline.always(rankOf(floats, x, at)) < least) continue;
      sink(floats, x, out, k, 0, at);
      least = rankOf(floats, x, load<usize>(out));
    }
    for (let size = k - 1; size > 0; size--) {
      const last = load<usize>(out + size * 4);
      store<usize>(out + size * 4, load<usize>(out));
      sink(floats, x, out, size, 0, last);
    }
  }
}

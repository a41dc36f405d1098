export function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

/** Four elements that lie `step` bytes apart. */
export function loadFour(address: usize, step: usize): v128 {
  if (step == 4) return v128.load(address);
  // The second load starts one element early, so that it ends with the last that is wanted.
  if (step == 8) return v128.shuffle<f32>(v128.load(address), v128.load(address, 12), 0, 2, 5, 7);
  let lanes = v128.load32_splat(address);
  if (step == 0) return lanes;
  lanes = v128.load32_lane(address + step, lanes, 1);
  lanes = v128.load32_lane(address + 2 * step, lanes, 2);
  return v128.load32_lane(address + 3 * step, lanes, 3);
}

export function copyRun(source: usize, step: usize, count: usize, out: usize): void {
  let at: usize = 0;
  if (step == 4) for (; at + 4 <= count; at += 4) v128.store(out + at * 4, v128.load(source + at * 4));
  for (; at + 4 <= count; at += 4) v128.store(out + at * 4, inline.always(loadFour(source + at * step, step)));
  for (; at < count; at++) store<i32>(out + at * 4, load<i32>(source + at * step));
}

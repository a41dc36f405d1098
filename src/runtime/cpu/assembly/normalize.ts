import { expOfNegative } from './math';
import { Op } from './ops';
import { combineLanes, reduceRow } from './reduce';

// Rows are walked four elements at a time. The last few are loaded and stored alone, never past the row's end.

function loadUpTo(address: usize, bytesLeft: usize): v128 {
  if (bytesLeft >= 16) return v128.load(address);
  let lanes = v128.load32_splat(address);
  if (bytesLeft > 4) lanes = v128.load32_lane(address + 4, lanes, 1);
  return bytesLeft > 8 ? v128.load32_lane(address + 8, lanes, 2) : lanes;
}

function storeUpTo(address: usize, bytesLeft: usize, lanes: v128): void {
  if (bytesLeft >= 16) {
    v128.store(address, lanes);
    return;
  }
  v128.store32_lane(address, lanes, 0);
  if (bytesLeft > 4) v128.store32_lane(address + 4, lanes, 1);
  if (bytesLeft > 8) v128.store32_lane(address + 8, lanes, 2);
}

/** It may miss a NaN, which reaches the sum anyway. */
function largest(x: usize, bytes: usize): v128 {
  let first = v128.load32_splat(x);
  let second = first;
  let at: usize = 0;
  for (; at + 32 <= bytes; at += 32) {
    first = f32x4.pmax(first, v128.load(x + at));
    second = f32x4.pmax(second, v128.load(x + at, 16));
  }
  for (; at < bytes; at += 4) first = f32x4.pmax(first, v128.load32_splat(x + at));
  return combineLanes(Op.maximum, f32x4.pmax(first, second));
}

export function softmax(x: usize, rows: usize, length: usize, log: bool, out: usize): void {
  const bytes = length * 4;
  for (; rows > 0; rows--, x += bytes, out += bytes) {
    const peak = largest(x, bytes);
    for (let at: usize = 0; at < bytes; at += 16) {
      const shifted = f32x4.sub(inline.always(loadUpTo(x + at, bytes - at)), peak);
      inline.always(storeUpTo(out + at, bytes - at, inline.always(expOfNegative(shifted))));
    }
    const total = f32x4.extract_lane(reduceRow(Op.add, out, length), 0);
    const factor = f32x4.splat(log ? Mathf.log(total) : 1 / total);
    for (let at: usize = 0; at < bytes; at += 16) {
      const lanes = inline.always(loadUpTo((log ? x : out) + at, bytes - at));
      inline.always(
        storeUpTo(out + at, bytes - at, log ? f32x4.sub(f32x4.sub(lanes, peak), factor) : f32x4.mul(lanes, factor)),
      );
    }
  }
}

export function layerNorm(x: usize, rows: usize, length: usize, gamma: usize, beta: usize, eps: f32, out: usize): void {
  const bytes = length * 4;
  const count = f32x4.splat(<f32>length);
  for (; rows > 0; rows--, x += bytes, out += bytes) {
    const mean = f32x4.div(reduceRow(Op.add, x, length), count);
    for (let at: usize = 0; at < bytes; at += 16) {
      const centred = f32x4.sub(inline.always(loadUpTo(x + at, bytes - at)), mean);
      inline.always(storeUpTo(out + at, bytes - at, f32x4.mul(centred, centred)));
    }
    const variance = f32x4.div(reduceRow(Op.add, out, length), count);
    const scale = f32x4.div(f32x4.splat(1), f32x4.sqrt(f32x4.add(variance, f32x4.splat(eps))));
    for (let at: usize = 0; at < bytes; at += 16) {
      const left = bytes - at;
      const normal = f32x4.mul(f32x4.sub(inline.always(loadUpTo(x + at, left)), mean), scale);
      const scaled = f32x4.mul(normal, inline.always(loadUpTo(gamma + at, left)));
      inline.always(storeUpTo(out + at, left, f32x4.add(scaled, inline.always(loadUpTo(beta + at, left)))));
    }
  }
}

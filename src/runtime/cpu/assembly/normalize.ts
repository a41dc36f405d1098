import { expOfNegative, expOfRun } from './math';
import { Op } from './ops';
import { combineLanes, reduceRow } from './reduce';

// Rows are walked four elements at a time. The last few are loaded and stored alone, never past the row's end.

const BLOCK_BYTES: usize = 2048;

function loadUpTo(address: usize, bytesLeft: usize): v128 {
  if (bytesLeft >= 16) return v128.load(address);
  let lanes = v128.load32_splat(address);
  if (bytesLeft > 4) lanes = v128.load32_lane(address + 4, lanes, 1);
  return bytesLeft > 8 ? v128.load32_lane(address + 8, lanes, 2) : lanes;
}

function storeFew(address: usize, bytesLeft: usize, lanes: v128): void {
  v128.store32_lane(address, lanes, 0);
  if (bytesLeft > 4) v128.store32_lane(address + 4, lanes, 1);
  if (bytesLeft > 8) v128.store32_lane(address + 8, lanes, 2);
}

/** It may miss a NaN, which reaches the sum anyway. */
function largest(x: usize, bytes: usize): v128 {
  let first = v128.load32_splat(x);
  let second = first,
    third = first,
    fourth = first;
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) {
    first = f32x4.pmax(first, v128.load(x + at));
    second = f32x4.pmax(second, v128.load(x + at, 16));
    third = f32x4.pmax(third, v128.load(x + at, 32));
    fourth = f32x4.pmax(fourth, v128.load(x + at, 48));
  }
  for (; at < bytes; at += 4) first = f32x4.pmax(first, v128.load32_splat(x + at));
  return combineLanes(Op.maximum, f32x4.pmax(f32x4.pmax(first, second), f32x4.pmax(third, fourth)));
}

/** What a pass over a row does to `x - shift`. */
enum Pass {
  square,
  subtract,
  multiply,
  /** Multiplies, also by gamma. */
  scale,
  /** Scales, and adds beta. */
  affine,
}

function passOver(
  pass: Pass,
  x: usize,
  at: usize,
  left: usize,
  shift: v128,
  operand: v128,
  gamma: usize,
  beta: usize,
): v128 {
  const lanes = f32x4.sub(inline.always(loadUpTo(x + at, left)), shift);
  if (pass == Pass.subtract) return f32x4.sub(lanes, operand);
  const product = f32x4.mul(lanes, pass == Pass.square ? lanes : operand);
  if (pass != Pass.scale && pass != Pass.affine) return product;
  const scaled = f32x4.mul(product, inline.always(loadUpTo(gamma + at, left)));
  return pass == Pass.scale ? scaled : f32x4.add(scaled, inline.always(loadUpTo(beta + at, left)));
}

function run(
  pass: Pass,
  x: usize,
  bytes: usize,
  out: usize,
  shift: v128,
  operand: v128,
  gamma: usize = 0,
  beta: usize = 0,
): void {
  const whole = bytes & ~15;
  for (let at: usize = 0; at < whole; at += 16) {
    v128.store(out + at, inline.always(passOver(pass, x, at, 16, shift, operand, gamma, beta)));
  }
  if (whole < bytes)
    storeFew(out + whole, bytes - whole, passOver(pass, x, whole, bytes - whole, shift, operand, gamma, beta));
}

/** Writes `exp(x - peak)`, and gives the sum. That is taken in blocks, so as not to drift. */
function exponentiate(x: usize, bytes: usize, peak: v128, out: usize): f32 {
  const whole = bytes & ~15;
  let total: f64 = 0;
  for (let at: usize = 0; at < whole; at += BLOCK_BYTES) {
    const sums = expOfRun(x + at, min(BLOCK_BYTES, whole - at), peak, out + at);
    total += f32x4.extract_lane(inline.always(combineLanes(Op.add, sums)), 0);
  }
  const left = bytes - whole;
  if (left > 0) storeFew(out + whole, left, expOfNegative(f32x4.sub(loadUpTo(x + whole, left), peak)));
  for (let at = whole; at < bytes; at += 4) total += load<f32>(out + at);
  return <f32>total;
}

export function softmax(x: usize, rows: usize, length: usize, log: bool, out: usize): void {
  const bytes = length * 4;
  for (; rows > 0; rows--, x += bytes, out += bytes) {
    const peak = largest(x, bytes);
    const total = exponentiate(x, bytes, peak, out);
    if (log) inline.always(run(Pass.subtract, x, bytes, out, peak, f32x4.splat(Mathf.log(total))));
    else inline.always(run(Pass.multiply, out, bytes, out, f32x4.splat(0), f32x4.splat(1 / total)));
  }
}

/** `beta`, or both it and `gamma`, may be 0. */
export function normalize(
  x: usize,
  rows: usize,
  length: usize,
  centre: bool,
  eps: f32,
  gamma: usize,
  beta: usize,
  out: usize,
): void {
  const bytes = length * 4;
  for (; rows > 0; rows--, x += bytes, out += bytes) {
    const mean = centre ? f32x4.div(reduceRow(Op.add, x, length), f32x4.splat(<f32>length)) : f32x4.splat(0);
    inline.always(run(Pass.square, x, bytes, out, mean, mean));
    const variance = f32x4.extract_lane(reduceRow(Op.add, out, length), 0) / <f32>length;
    const factor = f32x4.splat(1 / sqrt(variance + eps));
    if (beta) inline.always(run(Pass.affine, x, bytes, out, mean, factor, gamma, beta));
    else if (gamma) inline.always(run(Pass.scale, x, bytes, out, mean, factor, gamma));
    else inline.always(run(Pass.multiply, x, bytes, out, mean, factor));
  }
}

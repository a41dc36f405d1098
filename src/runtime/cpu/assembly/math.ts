/** `a * b + c`, for Horner's rule. */
function step(a: v128, b: v128, c: f32): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.splat(c));
}

/** Adding this rounds a small float to a whole number, which then stands in the low bits. */
const ROUNDER: f32 = 12582912;

function roundedPowers(x: v128): v128 {
  return step(x, f32x4.splat(Mathf.LOG2E), ROUNDER);
}

/** e to what is left of `x` after `powers` times ln 2, by the Taylor series. ln 2 is split to keep the product exact. */
function expOfRemainder(x: v128, powers: v128): v128 {
  const n = f32x4.sub(powers, f32x4.splat(ROUNDER));
  const r = f32x4.add(f32x4.sub(x, f32x4.mul(n, f32x4.splat(0.693359375))), f32x4.mul(n, f32x4.splat(2.1219444e-4)));
  let sum = step(r, f32x4.splat(1.0 / 720), 1.0 / 120);
  sum = step(sum, r, 1.0 / 24);
  sum = step(sum, r, 1.0 / 6);
  sum = step(sum, r, 0.5);
  sum = step(sum, r, 1);
  return step(sum, r, 1);
}

function powerOfTwo(exponent: v128): v128 {
  return i32x4.shl(i32x4.add(exponent, i32x4.splat(127)), 23);
}

export function exp(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, f32x4.splat(-105)), f32x4.splat(89));
  const powers = roundedPowers(x);
  // Two factors reach the subnormal and the largest floats, which one power of two cannot.
  const exponent = i32x4.sub(powers, f32x4.splat(ROUNDER));
  const half = i32x4.shr_s(exponent, 1);
  const scaled = f32x4.mul(inline.always(expOfRemainder(x, powers)), powerOfTwo(half));
  return f32x4.mul(scaled, powerOfTwo(i32x4.sub(exponent, half)));
}

/** A faster `exp` for `x` up to 0, which gives 0 in place of a subnormal result. */
export function expOfNegative(x: v128): v128 {
  const powers = roundedPowers(x);
  const result = f32x4.mul(inline.always(expOfRemainder(x, powers)), powerOfTwo(powers));
  return v128.andnot(result, f32x4.lt(x, f32x4.splat(-87.3)));
}

export function sigmoid(x: v128): v128 {
  const one = f32x4.splat(1);
  const decay = inline.always(expOfNegative(f32x4.neg(f32x4.abs(x))));
  return f32x4.div(v128.bitselect(decay, one, f32x4.lt(x, f32x4.splat(0))), f32x4.add(one, decay));
}

export function tanh(x: v128): v128 {
  const one = f32x4.splat(1);
  const magnitude = f32x4.abs(x);
  const decay = inline.always(expOfNegative(f32x4.mul(magnitude, f32x4.splat(-2))));
  const far = v128.or(f32x4.div(f32x4.sub(one, decay), f32x4.add(one, decay)), v128.xor(x, magnitude));
  // Near 0 that difference cancels, so the Taylor series takes over.
  const square = f32x4.mul(x, x);
  let near = step(square, f32x4.splat(62.0 / 2835), -17.0 / 315);
  near = step(step(step(near, square, 2.0 / 15), square, -1.0 / 3), square, 1);
  return v128.bitselect(f32x4.mul(near, x), far, f32x4.lt(magnitude, f32x4.splat(0.25)));
}

/** The normal distribution's tail comes from Abramowitz and Stegun's formula 7.1.26 for erf. */
export function gelu(x: v128): v128 {
  const one = f32x4.splat(1);
  const t = f32x4.div(one, step(f32x4.abs(x), f32x4.splat(0.3275911 * Mathf.SQRT1_2), 1));
  let sum = step(t, f32x4.splat(1.061405429), -1.453152027);
  sum = step(step(step(sum, t, 1.421413741), t, -0.284496736), t, 0.254829592);
  const bell = inline.always(expOfNegative(f32x4.mul(f32x4.mul(x, x), f32x4.splat(-0.5))));
  const tail = f32x4.mul(f32x4.mul(sum, t), f32x4.mul(bell, f32x4.splat(0.5)));
  return f32x4.mul(x, v128.bitselect(tail, f32x4.sub(one, tail), f32x4.lt(x, f32x4.splat(0))));
}

/** `(1 + tanh(u)) / 2` is `sigmoid(2 * u)`. */
export function geluTanh(x: v128): v128 {
  const twiceU = f32x4.mul(x, step(f32x4.mul(x, x), f32x4.splat(1.5957691216 * 0.044715), 1.5957691216));
  return f32x4.mul(x, inline.always(sigmoid(twiceU)));
}

/** As in C and PyTorch; JavaScript gives NaN for these powers of 1 and -1. */
export function pow(base: f32, exponent: f32): f32 {
  return base == 1 || (base == -1 && abs(exponent) == Infinity) ? 1 : Mathf.pow(base, exponent);
}

export function powInt(base: i32, exponent: i32): i32 {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  let result = 1;
  for (let bits = <u32>exponent; bits != 0; bits >>= 1) {
    if (bits & 1) result *= base;
    base *= base;
  }
  return result;
}

/** Never traps. */
export function divInt(a: i32, b: i32): i32 {
  return b == 0 ? 0 : b == -1 ? -a : a / b;
}

/** MurmurHash3's finaliser. */
function scramble(bits: u32): u32 {
  bits = (bits ^ (bits >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

/** Strictly between 0 and 1. */
function uniform(counter: u32, seed: u32): f32 {
  return (<f32>(scramble(scramble(counter) + scramble(seed + 0x9e3779b9)) >> 9) + 0.5) / 8388608;
}

/** Box and Muller's transform. The WebGPU kernel draws the same numbers. */
export function normal(position: u32, seed: u32): f32 {
  return (
    Mathf.sqrt(-2 * Mathf.log(uniform(2 * position, seed))) * Mathf.cos(2 * Mathf.PI * uniform(2 * position + 1, seed))
  );
}

import { addProduct } from './lanes';

// V8 rebuilds a vector literal with four instructions at each use, so constants are loaded from these tables instead.

/** A minimax fit of 2 to the power x from -0.5 to 0.5. Like each series here, it starts at the highest power. */
const EXP2_SERIES = memory.data<f32>([0.00132647422, 0.00967151798, 0.0555073376, 0.24022242, 0.693146978, 1]);
/** The series of `log((1 + s) / (1 - s)) / s` in `s * s`. */
const LOG_SERIES = memory.data<f32>([2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2]);
const SQRT_HALF = memory.data<f32>([0.70710678]);
const NORMAL_RANGE = memory.data<f32>([f32.MIN_NORMAL_VALUE, f32.MAX_VALUE]);
/** The Taylor series of `tanh(x) / x` in `x * x`. */
const TANH_SERIES = memory.data<f32>([62.0 / 2835, -17.0 / 315, 2.0 / 15, -1.0 / 3, 1]);
/** Abramowitz and Stegun's formula 7.1.26 for erf. */
const ERF_SERIES = memory.data<f32>([1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592]);
const ERF_SCALE = memory.data<f32>([0.3275911 * 0.70710678]);
const GELU_CUBIC = memory.data<f32>([1.5957691216 * 0.044715, 1.5957691216]);
const ONE = memory.data<f32>([1]);
const HALF = memory.data<f32>([0.5]);
const LOG2_E = memory.data<f32>([1.44269504]);
/** In two parts, so that a whole multiple of the first is exact. */
const LN_2 = memory.data<f32>([0.693359375, -2.1219444e-4]);
/** Adding this rounds a small float, and leaves it in the low bits with the exponent's bias of 127. */
const ROUNDER = memory.data<f32>([12582912 + 127]);
/** Where exp becomes 0, subnormal and infinite. */
const EXP_LIMITS = memory.data<f32>([-105, -87.3, 89]);

function entry(table: usize, index: usize = 0): v128 {
  return v128.load32_splat(table + index * 4);
}

function step(sum: v128, x: v128, table: usize, index: usize): v128 {
  return f32x4.add(f32x4.mul(sum, x), entry(table, index));
}

/** `table[index] * x + table[index + 1]`. */
function line(table: usize, index: usize, x: v128): v128 {
  return step(entry(table, index), x, table, index + 1);
}

// Polynomials are summed in pairs of terms (Estrin's scheme), since a long chain of steps leaves the processor waiting.

function quartic(table: usize, x: v128): v128 {
  const square = f32x4.mul(x, x);
  const low = f32x4.add(line(table, 3, x), f32x4.mul(line(table, 1, x), square));
  return f32x4.add(low, f32x4.mul(entry(table), f32x4.mul(square, square)));
}

/** `cN` multiplies the Nth power. */
function quintic(x: v128, c5: v128, c4: v128, c3: v128, c2: v128, c1: v128, c0: v128): v128 {
  const square = f32x4.mul(x, x);
  const high = addProduct<f32>(addProduct<f32>(c2, c3, x), addProduct<f32>(c4, c5, x), square);
  return addProduct<f32>(addProduct<f32>(c0, c1, x), high, square);
}

function term(power: usize): v128 {
  return entry(EXP2_SERIES, 5 - power);
}

function exp2OfFraction(x: v128): v128 {
  return inline.always(quintic(x, term(5), term(4), term(3), term(2), term(1), term(0)));
}

export function exp(value: v128): v128 {
  const x = f32x4.pmin(f32x4.pmax(value, entry(EXP_LIMITS)), entry(EXP_LIMITS, 2));
  const powers = step(x, entry(LOG2_E), ROUNDER, 0);
  const n = f32x4.sub(powers, entry(ROUNDER));
  const rest = f32x4.sub(f32x4.sub(x, f32x4.mul(n, entry(LN_2))), f32x4.mul(n, entry(LN_2, 1)));
  // Two factors reach the subnormal and the largest floats, which one power of two cannot.
  const half = i32x4.shr_s(i32x4.sub(powers, entry(ROUNDER)), 1);
  const scaled = i32x4.add(inline.always(exp2OfFraction(f32x4.mul(rest, entry(LOG2_E)))), i32x4.shl(half, 23));
  return v128.or(f32x4.mul(scaled, i32x4.shl(i32x4.sub(powers, half), 23)), f32x4.ne(x, x));
}

/** What is left of `exponent` beside the whole number that `ROUNDER` has put in `powers`. */
function fractionOf(exponent: v128, powers: v128, rounder: v128): v128 {
  return f32x4.sub(exponent, f32x4.sub(powers, rounder));
}

function scaleOrFlush(value: v128, powers: v128, isSubnormal: v128): v128 {
  return v128.andnot(f32x4.mul(value, i32x4.shl(powers, 23)), isSubnormal);
}

/** A faster `exp` for `x` up to 0. It loses a few digits of a tiny result, and gives 0 for a subnormal one. */
export function expOfNegative(x: v128): v128 {
  const exponent = f32x4.mul(x, entry(LOG2_E));
  const powers = f32x4.add(exponent, entry(ROUNDER));
  const value = inline.always(exp2OfFraction(fractionOf(exponent, powers, entry(ROUNDER))));
  return scaleOrFlush(value, powers, f32x4.lt(x, entry(EXP_LIMITS, 1)));
}

/**
 * Writes `expOfNegative(x - peak)` for one or more whole vectors, and gives their sum.
 * The constants are loaded before the loop, since V8 moves no load out of one.
 */
export function expOfRun(x: usize, bytes: usize, peak: v128, out: usize): v128 {
  const log2e = entry(LOG2_E),
    rounder = entry(ROUNDER),
    least = entry(EXP_LIMITS, 1),
    c5 = term(5),
    c4 = term(4),
    c3 = term(3),
    c2 = term(2),
    c1 = term(1),
    c0 = term(0);
  let sums = f32x4.splat(0);
  let at: usize = 0;
  do {
    const shifted = f32x4.sub(v128.load(x + at), peak);
    const exponent = f32x4.mul(shifted, log2e);
    const powers = f32x4.add(exponent, rounder);
    const value = inline.always(quintic(fractionOf(exponent, powers, rounder), c5, c4, c3, c2, c1, c0));
    const lanes = scaleOrFlush(value, powers, f32x4.lt(shifted, least));
    v128.store(out + at, lanes);
    sums = f32x4.add(sums, lanes);
    at += 16;
  } while (at != bytes);
  return sums;
}

export function isPositiveNormal(x: v128): bool {
  return i32x4.all_true(v128.and(f32x4.ge(x, entry(NORMAL_RANGE)), f32x4.le(x, entry(NORMAL_RANGE, 1))));
}

/** Only for lanes that pass `isPositiveNormal`. */
export function log(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, entry(SQRT_HALF)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const s = f32x4.div(f32x4.sub(mantissa, entry(ONE)), f32x4.add(mantissa, entry(ONE)));
  const n = f32x4.convert_i32x4_s(exponent);
  const small = f32x4.add(
    f32x4.mul(s, inline.always(quartic(LOG_SERIES, f32x4.mul(s, s)))),
    f32x4.mul(n, entry(LN_2, 1)),
  );
  return f32x4.add(small, f32x4.mul(n, entry(LN_2)));
}

function isNegative(x: v128): v128 {
  return i32x4.shr_s(x, 31);
}

export function sigmoid(x: v128): v128 {
  const decay = inline.always(expOfNegative(f32x4.neg(f32x4.abs(x))));
  return f32x4.div(v128.bitselect(decay, entry(ONE), isNegative(x)), f32x4.add(entry(ONE), decay));
}

export function tanh(x: v128): v128 {
  const magnitude = f32x4.abs(x);
  const decay = inline.always(expOfNegative(f32x4.neg(f32x4.add(magnitude, magnitude))));
  const far = f32x4.div(f32x4.sub(entry(ONE), decay), f32x4.add(entry(ONE), decay));
  // Near 0 that difference cancels, so the series takes over.
  const near = f32x4.mul(x, inline.always(quartic(TANH_SERIES, f32x4.mul(x, x))));
  const isNear = f32x4.lt(f32x4.add(magnitude, magnitude), entry(HALF));
  return v128.bitselect(near, v128.or(far, v128.xor(x, magnitude)), isNear);
}

export function gelu(x: v128): v128 {
  const t = f32x4.div(entry(ONE), step(f32x4.abs(x), entry(ERF_SCALE), ONE, 0));
  const bell = inline.always(expOfNegative(f32x4.mul(f32x4.mul(x, f32x4.neg(x)), entry(HALF))));
  const tail = f32x4.mul(f32x4.mul(inline.always(quartic(ERF_SERIES, t)), t), f32x4.mul(bell, entry(HALF)));
  return f32x4.mul(x, v128.bitselect(tail, f32x4.sub(entry(ONE), tail), isNegative(x)));
}

/** `(1 + tanh(u)) / 2` is `sigmoid(2 * u)`. */
export function geluTanh(x: v128): v128 {
  const twiceU = f32x4.mul(x, line(GELU_CUBIC, 0, f32x4.mul(x, x)));
  return f32x4.mul(x, inline.always(sigmoid(twiceU)));
}

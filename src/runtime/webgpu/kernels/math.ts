// WGSL lets a driver assume that no value is NaN or infinite, and leaves its functions undefined there.
// These helpers test bits and spell those cases out, to agree with the CPU kernels.

export const SPECIAL_VALUES = /* wgsl */ `
fn fromBits(bits: u32) -> f32 { return bitcast<f32>(bits); }
fn nan() -> f32 { return fromBits(0x7fc00000u); }
fn infinity() -> f32 { return fromBits(0x7f800000u); }
fn isNan(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; }
fn isFinite(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) < 0x7f800000u; }
fn ordered(a: f32, b: f32) -> bool { return !(isNan(a) | isNan(b)); }
fn minimum(a: f32, b: f32) -> f32 { return select(nan(), min(a, b), ordered(a, b)); }
fn maximum(a: f32, b: f32) -> f32 { return select(nan(), max(a, b), ordered(a, b)); }`;

export const EXP = /* wgsl */ `
fn safeExp(x: f32) -> f32 {
  return select(select(select(exp(x), 0.0, x < -87.3), infinity(), x > 88.72283), x, isNan(x));
}`;

/** Near 1 the built-in promises only a small absolute error. This sums the series of `log((1 + s) / (1 - s))`. */
export const LOG = /* wgsl */ `
fn safeLog(x: f32) -> f32 {
  let exponent = (bitcast<i32>(x) - 0x3f3504f3) >> 23u;
  let mantissa = bitcast<f32>(bitcast<i32>(x) - (exponent << 23u));
  let s = (mantissa - 1.0) / (mantissa + 1.0);
  let t = s * s;
  let value = f32(exponent) * 0.69314718056 + s * (2.0 + t * (2.0 / 3 + t * (2.0 / 5 + t * (2.0 / 7 + t * (2.0 / 9)))));
  let isZero = (bitcast<u32>(x) & 0x7f800000u) == 0u;
  return select(select(select(x, value, isFinite(x)), nan(), x < 0.0), -infinity(), isZero);
}`;

export const SIGMOID = /* wgsl */ `${EXP}
fn sigmoid(x: f32) -> f32 {
  let decay = safeExp(-abs(x));
  return select(1.0, decay, x < 0.0) / (1.0 + decay);
}`;

/** The built-in overflows on some drivers. Near 0 the difference cancels, so the Taylor series takes over. */
export const TANH = /* wgsl */ `${EXP}
fn safeTanh(x: f32) -> f32 {
  let decay = safeExp(-2.0 * abs(x));
  let far = (1.0 - decay) / (1.0 + decay);
  let s = x * x;
  let near = x * (1.0 + s * (-1.0 / 3 + s * (2.0 / 15 + s * (-17.0 / 315 + s * (62.0 / 2835)))));
  return select(select(far, -far, x < 0.0), near, abs(x) < 0.25);
}`;

/** The normal distribution's tail comes from Abramowitz and Stegun's formula 7.1.26 for erf. */
export const GELU = /* wgsl */ `${EXP}
fn gelu(x: f32) -> f32 {
  let t = 1.0 / (1.0 + abs(x) * (0.3275911 * 0.70710678));
  let series = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  let tail = 0.5 * series * safeExp(-0.5 * x * x);
  return x * select(1.0 - tail, tail, x < 0.0);
}`;

/**
 * The built-ins promise only 11 bits, and only up to pi. Quarter turns are counted in integers, by Payne and Hanek's
 * method, since a compiler may regroup float arithmetic and so undo a constant that is split in parts.
 */
export const SINE = /* wgsl */ `
const TWO_OVER_PI = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu);
fn bitsOfTwoOverPi(first: u32) -> u32 {
  let shift = first & 31u;
  return (TWO_OVER_PI[first >> 5u] << shift) | ((TWO_OVER_PI[(first >> 5u) + 1u] >> 1u) >> (31u - shift));
}
fn highProduct(a: u32, b: u32) -> u32 {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (((a & 0xffffu) * (b >> 16u) + (middle & 0xffffu)) >> 16u);
}
fn sine(x: f32, quarterTurns: u32) -> f32 {
  let bits = bitcast<u32>(x);
  let mantissa = (bits & 0x7fffffu) | 0x800000u;
  let first = max((bits >> 23u) & 0xffu, 126u) - 120u;
  // The quarter turns in abs(x), modulo 4, with 62 bits after the point.
  let middle = bitsOfTwoOverPi(first + 32u);
  let carried = highProduct(mantissa, bitsOfTwoOverPi(first + 64u));
  let low = mantissa * middle + carried;
  let high = mantissa * bitsOfTwoOverPi(first) + highProduct(mantissa, middle) + u32(low < carried);
  let nearest = (high + 0x20000000u) >> 30u;
  let rest = (f32(i32(high - (nearest << 30u))) + f32(low) * 0x1p-32) * (1.57079632679 * 0x1p-30);
  let isSmall = abs(x) < 0.75;
  let r = select(rest, abs(x), isSmall);
  let quadrant = select(nearest, 0u, isSmall) + quarterTurns;
  let s = r * r;
  let odd = r * (1.0 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s / 362880))));
  let even = 1.0 + s * (-0.5 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 - s / 3628800))));
  let value = select(odd, even, (quadrant & 1u) == 1u);
  let isNegative = ((quadrant & 2u) == 2u) != ((quarterTurns == 0u) & (x < 0.0));
  return select(nan(), select(value, -value, isNegative), isFinite(x));
}`;

function repeatedProduct(type: string): string {
  return /* wgsl */ `
fn repeatedProduct(first: ${type}, count: u32) -> ${type} {
  var result = ${type}(1);
  var factor = first;
  for (var bits = count; bits != 0u; bits >>= 1u) {
    if ((bits & 1u) == 1u) { result *= factor; }
    factor *= factor;
  }
  return result;
}`;
}

/** The built-in takes no negative base, and is not exact for whole numbers. */
export const POW = /* wgsl */ `${EXP}${LOG}${repeatedProduct('f32')}
fn power(base: f32, exponent: f32) -> f32 {
  if (!ordered(base, exponent)) {
    return select(nan(), 1.0, select(base == 1.0, exponent == 0.0, isNan(base)) & !(isNan(base) & isNan(exponent)));
  }
  let whole = !isFinite(exponent) | (floor(exponent) == exponent);
  if (whole & (abs(exponent) <= 16.0)) {
    return repeatedProduct(select(base, 1.0 / base, exponent < 0.0), u32(abs(exponent)));
  }
  if ((base < 0.0) & isFinite(base) & !whole) { return nan(); }
  let magnitude = select(safeExp(exponent * safeLog(abs(base))), 1.0, abs(base) == 1.0);
  let odd = whole & (abs(exponent) < 16777216.0) & ((i32(exponent) & 1) == 1);
  return select(magnitude, -magnitude, odd & (bitcast<i32>(base) < 0));
}`;

export const POW_INT = /* wgsl */ `${repeatedProduct('i32')}
fn power(base: i32, exponent: i32) -> i32 {
  return select(repeatedProduct(base, u32(exponent)), 0, (exponent < 0) & (abs(base) != 1));
}`;

/** Box and Muller's transform over MurmurHash3's finaliser. The CPU kernel draws the same numbers. */
export const NORMAL = /* wgsl */ `${SINE}${LOG}
fn scramble(start: u32) -> u32 {
  var bits = (start ^ (start >> 16u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16u);
}
fn draw(counter: u32, seed: u32) -> f32 {
  return (f32(scramble(scramble(counter) + scramble(seed + 0x9e3779b9u)) >> 9u) + 0.5) / 8388608.0;
}
fn normal(position: u32, seed: u32) -> f32 {
  return sqrt(-2.0 * safeLog(draw(2u * position, seed))) * sine(6.2831853 * draw(2u * position + 1u, seed), 1);
}`;

// Elementwise functions that have no vector form.

/** As in C and PyTorch; JavaScript gives NaN for these powers of 1 and -1. */
export function pow(base: f32, exponent: f32): f32 {
  return base == 1 || (base == -1 && abs(exponent) == Infinity) ? 1 : Mathf.pow(base, exponent);
}

/** From 2 ** 89 to 2 ** 90, `Mathf` takes out the wrong multiple of pi. `Math` does not. */
const HUGE_ANGLE: f32 = 1e9;

export function sin(x: f32): f32 {
  return abs(x) < HUGE_ANGLE ? Mathf.sin(x) : <f32>Math.sin(x);
}

export function cos(x: f32): f32 {
  return abs(x) < HUGE_ANGLE ? Mathf.cos(x) : <f32>Math.cos(x);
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

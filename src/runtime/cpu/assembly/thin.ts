import { addProduct } from './lanes';

// Products with fewer rows or columns than a tile, which read each operand where it lies.

/** So many steps are summed from zero and then added to the result, which keeps a long sum's error small. */
const BLOCK_DEPTH: usize = 1024;
const STRIP_COLUMNS: usize = 4096;
const PARTIAL = memory.data(3 * <i32>STRIP_COLUMNS * 4, 64);
const DOTS = memory.data(8 * 4, 16);

function addPairs<T>(a: v128, b: v128): v128 {
  return v128.add<T>(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

function lanesAt(a: usize, b: usize, c: usize, d: usize): v128 {
  return i32x4(load<i32>(a), load<i32>(b), load<i32>(c), load<i32>(d));
}

/** Adds to `DOTS` the dot products of the vector at `x` with eight, `step` bytes apart from `a` on but none past `last`. */
function addEightDots<T>(x: usize, a: usize, step: usize, last: usize, bytes: usize): void {
  const b = a + min(step, last - a);
  const c = b + min(step, last - b);
  const d = c + min(step, last - c);
  const e = d + min(step, last - d);
  const f = e + min(step, last - e);
  const g = f + min(step, last - f);
  const h = g + min(step, last - g);
  let sumA = i32x4.splat(0),
    sumB = sumA,
    sumC = sumA,
    sumD = sumA,
    sumE = sumA,
    sumF = sumA,
    sumG = sumA,
    sumH = sumA;
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    const lanes = v128.load(x + at);
    sumA = addProduct<T>(sumA, lanes, v128.load(a + at));
    sumB = addProduct<T>(sumB, lanes, v128.load(b + at));
    sumC = addProduct<T>(sumC, lanes, v128.load(c + at));
    sumD = addProduct<T>(sumD, lanes, v128.load(d + at));
    sumE = addProduct<T>(sumE, lanes, v128.load(e + at));
    sumF = addProduct<T>(sumF, lanes, v128.load(f + at));
    sumG = addProduct<T>(sumG, lanes, v128.load(g + at));
    sumH = addProduct<T>(sumH, lanes, v128.load(h + at));
  }
  let front = addPairs<T>(addPairs<T>(sumA, sumB), addPairs<T>(sumC, sumD));
  let back = addPairs<T>(addPairs<T>(sumE, sumF), addPairs<T>(sumG, sumH));
  for (; at < bytes; at += 4) {
    front = addProduct<T>(front, v128.load32_splat(x + at), inline.always(lanesAt(a + at, b + at, c + at, d + at)));
    back = addProduct<T>(back, v128.load32_splat(x + at), inline.always(lanesAt(e + at, f + at, g + at, h + at)));
  }
  v128.store(DOTS, v128.add<T>(v128.load(DOTS), front));
  v128.store(DOTS, v128.add<T>(v128.load(DOTS, 16), back), 16);
}

/** The dot product of each of a few contiguous vectors with each of many. The steps lead from one to the next. */
export function multiplyByColumns<T>(
  few: usize,
  fewStep: usize,
  fewCount: usize,
  many: usize,
  manyStep: usize,
  manyCount: usize,
  k: usize,
  out: usize,
  outFewStep: usize,
  outManyStep: usize,
): void {
  // Each eighth of the vectors is read from its front to its back, which memory serves fastest.
  const eighth = (manyCount + 7) / 8;
  const last = many + (manyCount - 1) * manyStep;
  for (let first: usize = 0; first < eighth; first++) {
    for (let vector: usize = 0; vector < fewCount; vector++) {
      v128.store(DOTS, i32x4.splat(0));
      v128.store(DOTS, i32x4.splat(0), 16);
      for (let from: usize = 0; from < k * 4; from += BLOCK_DEPTH * 4) {
        const bytes = min(BLOCK_DEPTH * 4, k * 4 - from);
        const x = few + vector * fewStep + from;
        inline.always(addEightDots<T>(x, many + first * manyStep + from, eighth * manyStep, last + from, bytes));
      }
      for (let at = first, dot = DOTS; at < manyCount; at += eighth, dot += 4) {
        store<i32>(out + vector * outFewStep + at * outManyStep, load<i32>(dot));
      }
    }
  }
}

function addScaledRow<T>(factor: T, b: usize, bytes: usize, out: usize): void {
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    v128.store(out + at, addProduct<T>(v128.load(out + at), v128.splat<T>(factor), v128.load(b + at)));
  }
  for (; at < bytes; at += 4) store<T>(out + at, load<T>(out + at) + factor * load<T>(b + at));
}

function addFourScaledRows<T>(a: usize, aStep: usize, b: usize, bStep: usize, bytes: usize, out: usize): void {
  const first = v128.load32_splat(a);
  const second = v128.load32_splat(a + aStep);
  const third = v128.load32_splat(a + 2 * aStep);
  const fourth = v128.load32_splat(a + 3 * aStep);
  for (const end = out + (bytes & ~15); out < end; out += 16, b += 16) {
    const front = addProduct<T>(addProduct<T>(v128.load(out), first, v128.load(b)), second, v128.load(b + bStep));
    const back = addProduct<T>(v128.mul<T>(third, v128.load(b + 2 * bStep)), fourth, v128.load(b + 3 * bStep));
    v128.store(out, v128.add<T>(front, back));
  }
  for (let row: usize = 0; row < 4 && bytes % 16 != 0; row++) {
    addScaledRow<T>(load<T>(a + row * aStep), b + row * bStep, bytes % 16, out);
  }
}

/** Each of up to three rows of the result is a sum of B's rows, which are contiguous. */
export function multiplyByRows<T>(
  a: usize,
  aRowStep: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  m: usize,
  k: usize,
  n: usize,
  out: usize,
): void {
  memory.fill(out, 0, m * n * 4);
  for (let column: usize = 0; column < n; column += STRIP_COLUMNS) {
    const bytes = min(STRIP_COLUMNS, n - column) * 4;
    for (let from: usize = 0; from < k; from += BLOCK_DEPTH) {
      const end = min(from + BLOCK_DEPTH, k);
      memory.fill(PARTIAL, 0, m * bytes);
      for (let at = from; at < end; at += at + 4 <= end ? 4 : 1) {
        const source = b + at * bStep + column * 4;
        for (let row: usize = 0; row < m; row++) {
          const factors = a + row * aRowStep + at * aStep;
          if (at + 4 <= end) addFourScaledRows<T>(factors, aStep, source, bStep, bytes, PARTIAL + row * bytes);
          else addScaledRow<T>(load<T>(factors), source, bytes, PARTIAL + row * bytes);
        }
      }
      for (let row: usize = 0; row < m; row++) {
        addScaledRow<T>(<T>1, PARTIAL + row * bytes, bytes, out + (row * n + column) * 4);
      }
    }
  }
}

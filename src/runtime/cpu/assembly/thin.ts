import { addProduct } from './lanes';

// Products with fewer rows or columns than a tile, which read each operand where it lies.

/** So many steps are summed from zero and then added to the result, which keeps a long sum's error small. */
const BLOCK_DEPTH: usize = 1024;
const STRIP_COLUMNS: usize = 4096;
const PARTIAL = memory.data(3 * <i32>STRIP_COLUMNS * 4, 64);

function addPairs<T>(a: v128, b: v128): v128 {
  return v128.add<T>(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

/** The dot products of the vector at `x` with those at `a` to `d`. */
function fourDots<T>(x: usize, a: usize, b: usize, c: usize, d: usize, bytes: usize): v128 {
  let first = i32x4.splat(0),
    second = first,
    third = first,
    fourth = first;
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) {
    const lanes = v128.load(x + at);
    first = addProduct<T>(first, lanes, v128.load(a + at));
    second = addProduct<T>(second, lanes, v128.load(b + at));
    third = addProduct<T>(third, lanes, v128.load(c + at));
    fourth = addProduct<T>(fourth, lanes, v128.load(d + at));
  }
  let dots = addPairs<T>(addPairs<T>(first, second), addPairs<T>(third, fourth));
  for (; at < bytes; at += 4) {
    const others = i32x4(load<i32>(a + at), load<i32>(b + at), load<i32>(c + at), load<i32>(d + at));
    dots = addProduct<T>(dots, v128.load32_splat(x + at), others);
  }
  return dots;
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
  // Each quarter of the vectors is read from its front to its back, which memory serves fastest.
  const quarter = (manyCount + 3) / 4;
  const last = manyCount - 1;
  for (let first: usize = 0; first < quarter; first++) {
    const second = min(first + quarter, last);
    const third = min(second + quarter, last);
    const fourth = min(third + quarter, last);
    for (let vector: usize = 0; vector < fewCount; vector++) {
      let dots = i32x4.splat(0);
      for (let from: usize = 0; from < k; from += BLOCK_DEPTH) {
        const at = many + from * 4;
        const block = inline.always(
          fourDots<T>(
            few + vector * fewStep + from * 4,
            at + first * manyStep,
            at + second * manyStep,
            at + third * manyStep,
            at + fourth * manyStep,
            min(BLOCK_DEPTH, k - from) * 4,
          ),
        );
        dots = v128.add<T>(dots, block);
      }
      const to = out + vector * outFewStep;
      v128.store32_lane(to + first * outManyStep, dots, 0);
      v128.store32_lane(to + second * outManyStep, dots, 1);
      v128.store32_lane(to + third * outManyStep, dots, 2);
      v128.store32_lane(to + fourth * outManyStep, dots, 3);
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

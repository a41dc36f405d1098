// An operand of a product is a set of lines (the rows of A, or the columns of B), each with an element at every depth.
// An element lies at its line's offset plus its depth's. That holds for strided matrices and for an image's windows.

export const A_LINES: usize = 0;
export const A_DEPTHS: usize = 1;
export const B_LINES: usize = 2;
export const B_DEPTHS: usize = 3;
/** For each of those, three nested counters: the sizes of the inner two, and the bytes that a step of each moves. */
const COUNTERS = memory.data(4 * 32, 16);

export const MAX_LINES: usize = 512;
export const MAX_DEPTH: usize = 1024;
const BAND: usize = 16;
const LINE_OFFSETS = memory.data(<i32>MAX_LINES * 4, 16);
const DEPTH_OFFSETS = memory.data(<i32>MAX_DEPTH * 4, 16);

export function setNested(
  axis: usize,
  outerStep: usize,
  middleSize: usize,
  middleStep: usize,
  innerSize: usize,
  innerStep: usize,
): void {
  const counters = COUNTERS + axis * 32;
  v128.store(counters, i32x4(<i32>outerStep, <i32>middleSize, <i32>middleStep, <i32>innerSize));
  store<usize>(counters, innerStep, 16);
}

export function setStrided(axis: usize, step: usize): void {
  setNested(axis, 0, 1, 0, usize.MAX_VALUE, step);
}

/** Lists the offsets of `count` places along `axis`, from `first` on. */
export function listOffsets(axis: usize, first: usize, count: usize, list: usize): void {
  const counters = COUNTERS + axis * 32;
  const middleSize = load<usize>(counters, 4);
  const innerSize = load<usize>(counters, 12);
  const innerStep = load<usize>(counters, 16);
  while (count > 0) {
    const run = first / innerSize;
    const inner = first % innerSize;
    const length = min(count, innerSize - inner);
    let offset = (run / middleSize) * load<usize>(counters) + (run % middleSize) * load<usize>(counters, 8);
    offset += inner * innerStep;
    for (const end = list + length * 4; list < end; list += 4, offset += innerStep) store<usize>(list, offset);
    first += length;
    count -= length;
  }
}

function areAdjacent(list: usize): bool {
  return i32x4.all_true(i32x4.eq(i32x4.sub(v128.load(list), v128.load32_splat(list)), i32x4(0, 4, 8, 12)));
}

function storeTransposed(a: v128, b: v128, c: v128, d: v128, to: usize, step: usize): void {
  const frontAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const frontCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const backAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const backCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(frontAB, frontCD, 0, 2));
  v128.store(to + step, v128.shuffle<f64>(frontAB, frontCD, 1, 3));
  v128.store(to + 2 * step, v128.shuffle<f64>(backAB, backCD, 0, 2));
  v128.store(to + 3 * step, v128.shuffle<f64>(backAB, backCD, 1, 3));
}

/** Writes a vector for each depth, `step` bytes apart, from the four lines whose offsets are listed at `lines`. */
function packFour(source: usize, lines: usize, from: usize, depth: usize, to: usize, step: usize): void {
  const a = source + load<usize>(lines);
  let at = DEPTH_OFFSETS + from * 4;
  const end = at + depth * 4;
  if (areAdjacent(lines)) {
    for (; at < end; at += 4, to += step) v128.store(to, v128.load(a + load<usize>(at)));
    return;
  }
  const b = source + load<usize>(lines, 4);
  const c = source + load<usize>(lines, 8);
  const d = source + load<usize>(lines, 12);
  for (; at + 16 <= end && areAdjacent(at); at += 16, to += 4 * step) {
    const k = load<usize>(at);
    inline.always(storeTransposed(v128.load(a + k), v128.load(b + k), v128.load(c + k), v128.load(d + k), to, step));
  }
  for (; at < end; at += 4, to += step) {
    const k = load<usize>(at);
    const front = v128.load32_lane(b + k, v128.load32_splat(a + k), 1);
    v128.store(to, v128.load32_lane(d + k, v128.load32_lane(c + k, front, 2), 3));
  }
}

/** Copies a block into panels of `width` lines, depth-major. The last line is repeated to fill its panel. */
export function pack(
  source: usize,
  lineAxis: usize,
  first: usize,
  count: usize,
  from: usize,
  depth: usize,
  width: usize,
  panel: usize,
): void {
  listOffsets(lineAxis, first, count, LINE_OFFSETS);
  listOffsets(lineAxis + 1, from, depth, DEPTH_OFFSETS);
  for (; count % width != 0; count++) store<usize>(LINE_OFFSETS + count * 4, load<usize>(LINE_OFFSETS + count * 4 - 4));
  // Memory is read in order: along the depths if they lie together, and otherwise along the lines, a few depths at a time.
  const band = areAdjacent(DEPTH_OFFSETS) ? depth : BAND;
  for (let start: usize = 0; start < depth; start += band) {
    const depths = min(band, depth - start);
    let to = panel + start * width * 4;
    for (let line: usize = 0; line < count; line += width, to += width * depth * 4) {
      for (let at: usize = 0; at < width * 4; at += 16) {
        inline.always(packFour(source, LINE_OFFSETS + line * 4 + at, start, depths, to + at, width * 4));
      }
    }
  }
}

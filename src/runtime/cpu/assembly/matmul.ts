import { columnStep, loadFour, rowAddress, rowStep } from './memory';

// Slots: the contiguous result, then A and B with any strides. Blocks of both are packed to stay in cache,
// and each 4 x 8 tile of the result is summed in registers.
const OUT: usize = 0;
const A: usize = 1;
const B: usize = 2;

const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
const BLOCK_DEPTH: usize = 1024;
const BLOCK_ROWS: usize = 32;
const BLOCK_COLUMNS: usize = 512;
const PACKED_A = memory.data(<i32>(BLOCK_ROWS * BLOCK_DEPTH * 4), 64);
const PACKED_B = memory.data(<i32>(BLOCK_COLUMNS * BLOCK_DEPTH * 4), 64);
/** Takes the place of the result for a tile that crosses its edge. */
const EDGE_TILE = memory.data(<i32>(TILE_ROWS * TILE_COLUMNS * 4), 64);

function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}

function addInto<T>(address: usize, left: v128, right: v128): void {
  v128.store(address, v128.add<T>(v128.load(address), left));
  v128.store(address, v128.add<T>(v128.load(address, 16), right), 16);
}

/** Copies `count` lines of `depth` elements into panels of `width` lines, depth-major, padding the last with zeros. */
function pack(
  source: usize,
  count: usize,
  lineStep: usize,
  depth: usize,
  depthStep: usize,
  width: usize,
  panel: usize,
): void {
  for (let first: usize = 0; first < count; first += width, panel += width * depth * 4) {
    const lines = min(width, count - first);
    if (lines < width) memory.fill(panel, 0, width * depth * 4);
    for (let k: usize = 0; k < depth; k++) {
      const from = source + first * lineStep + k * depthStep;
      const to = panel + k * width * 4;
      let line: usize = 0;
      for (; line + 4 <= lines; line += 4)
        v128.store(to + line * 4, inline.always(loadFour(from + line * lineStep, lineStep)));
      for (; line < lines; line++) store<i32>(to + line * 4, load<i32>(from + line * lineStep));
    }
  }
}

function addTile<T>(a: usize, b: usize, depth: usize, out: usize, outStep: usize): void {
  let left0 = i32x4.splat(0),
    right0 = left0,
    left1 = left0,
    right1 = left0,
    left2 = left0,
    right2 = left0,
    left3 = left0,
    right3 = left0;
  const end = a + depth * TILE_ROWS * 4;
  do {
    const left = v128.load(b);
    const right = v128.load(b, 16);
    let factor = v128.load32_splat(a);
    left0 = addProduct<T>(left0, factor, left);
    right0 = addProduct<T>(right0, factor, right);
    factor = v128.load32_splat(a, 4);
    left1 = addProduct<T>(left1, factor, left);
    right1 = addProduct<T>(right1, factor, right);
    factor = v128.load32_splat(a, 8);
    left2 = addProduct<T>(left2, factor, left);
    right2 = addProduct<T>(right2, factor, right);
    factor = v128.load32_splat(a, 12);
    left3 = addProduct<T>(left3, factor, left);
    right3 = addProduct<T>(right3, factor, right);
    a += TILE_ROWS * 4;
    b += TILE_COLUMNS * 4;
  } while (a != end);
  addInto<T>(out, left0, right0);
  addInto<T>(out + outStep, left1, right1);
  addInto<T>(out + 2 * outStep, left2, right2);
  addInto<T>(out + 3 * outStep, left3, right3);
}

function addEdgeTile<T>(a: usize, b: usize, depth: usize, out: usize, rows: usize, columns: usize): void {
  memory.fill(EDGE_TILE, 0, TILE_ROWS * TILE_COLUMNS * 4);
  addTile<T>(a, b, depth, EDGE_TILE, TILE_COLUMNS * 4);
  for (let row: usize = 0; row < rows; row++) {
    for (let column: usize = 0; column < columns; column++) {
      const to = out + row * rowStep(OUT) + column * 4;
      store<T>(to, load<T>(to) + load<T>(EDGE_TILE + (row * TILE_COLUMNS + column) * 4));
    }
  }
}

function addPackedBlock<T>(rows: usize, depth: usize, columns: usize, out: usize): void {
  const outStep = rowStep(OUT);
  for (let column: usize = 0; column < columns; column += TILE_COLUMNS) {
    const b = PACKED_B + column * depth * 4;
    for (let row: usize = 0; row < rows; row += TILE_ROWS) {
      const a = PACKED_A + row * depth * 4;
      const tile = out + row * outStep + column * 4;
      if (row + TILE_ROWS <= rows && column + TILE_COLUMNS <= columns) addTile<T>(a, b, depth, tile, outStep);
      else addEdgeTile<T>(a, b, depth, tile, min(TILE_ROWS, rows - row), min(TILE_COLUMNS, columns - column));
    }
  }
}

function addBlocks<T>(m: usize, k: usize, n: usize): void {
  // The depth is cut evenly, since a sliver at the end would fill its tiles' loops poorly.
  const blocks = (k + BLOCK_DEPTH - 1) / BLOCK_DEPTH;
  const evenDepth = (k + blocks - 1) / blocks;
  for (let column: usize = 0; column < n; column += BLOCK_COLUMNS) {
    const columns = min(BLOCK_COLUMNS, n - column);
    for (let from: usize = 0; from < k; from += evenDepth) {
      const depth = min(evenDepth, k - from);
      pack(
        rowAddress(B, from) + column * columnStep(B),
        columns,
        columnStep(B),
        depth,
        rowStep(B),
        TILE_COLUMNS,
        PACKED_B,
      );
      for (let row: usize = 0; row < m; row += BLOCK_ROWS) {
        const rows = min(BLOCK_ROWS, m - row);
        pack(rowAddress(A, row) + from * columnStep(A), rows, rowStep(A), depth, columnStep(A), TILE_ROWS, PACKED_A);
        addPackedBlock<T>(rows, depth, columns, rowAddress(OUT, row) + column * 4);
      }
    }
  }
}

/** Adds one row of B, which is contiguous, times its factor in A. */
function addScaledRow<T>(a: usize, b: usize, count: usize, out: usize): void {
  for (let at: usize = 0; at < count * 4; at += 4) store<T>(out + at, load<T>(out + at) + load<T>(a) * load<T>(b + at));
}

/** As `addScaledRow` for four rows at once. `count` is a multiple of four. */
function addFourScaledRows<T>(a: usize, b: usize, count: usize, out: usize): void {
  const aStep = columnStep(A);
  const bStep = rowStep(B);
  const first = v128.load32_splat(a);
  const second = v128.load32_splat(a + aStep);
  const third = v128.load32_splat(a + 2 * aStep);
  const fourth = v128.load32_splat(a + 3 * aStep);
  for (const end = out + count * 4; out < end; out += 16, b += 16) {
    const front = addProduct<T>(addProduct<T>(v128.load(out), first, v128.load(b)), second, v128.load(b + bStep));
    const back = addProduct<T>(v128.mul<T>(third, v128.load(b + 2 * bStep)), fourth, v128.load(b + 3 * bStep));
    v128.store(out, v128.add<T>(front, back));
  }
}

function addScaledRows<T>(m: usize, k: usize, n: usize): void {
  for (let at: usize = 0; at < k; at++) {
    // Whole groups of four rows and four columns take the fast path, and the edges the plain one.
    const fast = at < (k & ~3) ? n & ~3 : 0;
    for (let row: usize = 0; row < m; row++) {
      const a = rowAddress(A, row) + at * columnStep(A);
      if (at % 4 == 0 && fast > 0) addFourScaledRows<T>(a, rowAddress(B, at), fast, rowAddress(OUT, row));
      addScaledRow<T>(a, rowAddress(B, at) + fast * 4, n - fast, rowAddress(OUT, row) + fast * 4);
    }
  }
}

function dot<T>(a: usize, b: usize, count: usize): T {
  const end = a + count * 4;
  let first = i32x4.splat(0);
  let second = first;
  for (; a + 32 <= end; a += 32, b += 32) {
    first = addProduct<T>(first, v128.load(a), v128.load(b));
    second = addProduct<T>(second, v128.load(a, 16), v128.load(b, 16));
  }
  const lanes = v128.add<T>(first, second);
  let sum =
    v128.extract_lane<T>(lanes, 0) +
    v128.extract_lane<T>(lanes, 1) +
    v128.extract_lane<T>(lanes, 2) +
    v128.extract_lane<T>(lanes, 3);
  for (; a < end; a += 4, b += 4) sum += load<T>(a) * load<T>(b);
  return sum;
}

/** With a thin operand, as when decoding one token, packing would cost more than the product. */
function multiply<T>(m: usize, k: usize, n: usize): void {
  memory.fill(rowAddress(OUT, 0), 0, m * n * 4);
  if (min(m, n) < TILE_ROWS && columnStep(A) == 4 && rowStep(B) == 4) {
    for (let column: usize = 0; column < n; column++) {
      const b = rowAddress(B, 0) + column * columnStep(B);
      for (let row: usize = 0; row < m; row++)
        store<T>(rowAddress(OUT, row) + column * 4, dot<T>(rowAddress(A, row), b, k));
    }
  } else if (m < TILE_ROWS && columnStep(B) == 4) addScaledRows<T>(m, k, n);
  else addBlocks<T>(m, k, n);
}

export function matmul(floats: bool, m: usize, k: usize, n: usize): void {
  if (floats) multiply<f32>(m, k, n);
  else multiply<i32>(m, k, n);
}

import { addProduct } from './lanes';
import { columnStep, rowAddress, rowStep } from './memory';
import { A_DEPTHS, A_LINES, B_DEPTHS, B_LINES, MAX_DEPTH, MAX_LINES, pack, setStrided } from './pack';
import { multiplyByColumns, multiplyByRows } from './thin';

// Blocks of both operands are packed to stay in cache, and each 4 x 8 tile of the result is summed in registers.
// A block's sum starts from zero, which keeps a long sum's error small.

const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 8;
const BLOCK_ROWS: usize = 32;
/** The elements in a block of B. */
const BLOCK_AREA: usize = 128 * MAX_DEPTH;
const PACKED_A = memory.data(<i32>(BLOCK_ROWS * MAX_DEPTH * 4), 64);
const PACKED_B = memory.data(<i32>(BLOCK_AREA * 4), 64);
/** What each row of a block starts from. */
const STARTS = memory.data(<i32>BLOCK_ROWS * 4, 16);
/** Takes the place of the result for a tile that crosses its edge. */
const EDGE_TILE = memory.data(<i32>(TILE_ROWS * TILE_COLUMNS * 4), 64);

function put<T>(address: usize, left: v128, right: v128, adds: bool): void {
  v128.store(address, adds ? v128.add<T>(v128.load(address), left) : left);
  v128.store(address, adds ? v128.add<T>(v128.load(address, 16), right) : right, 16);
}

/** Multiplies one panel of A by `count` panels of B. With `adds`, the tiles are added to what `out` holds. */
function multiplyTiles<T>(
  a: usize,
  b: usize,
  depth: usize,
  count: usize,
  starts: usize,
  out: usize,
  outStep: usize,
  adds: bool,
): void {
  const end = a + depth * TILE_ROWS * 4;
  for (; count > 0; count--, out += TILE_COLUMNS * 4) {
    let left0 = v128.load32_splat(starts),
      right0 = left0,
      left1 = v128.load32_splat(starts, 4),
      right1 = left1,
      left2 = v128.load32_splat(starts, 8),
      right2 = left2,
      left3 = v128.load32_splat(starts, 12),
      right3 = left3;
    let at = a;
    do {
      const left = v128.load(b);
      const right = v128.load(b, 16);
      let factor = v128.load32_splat(at);
      left0 = addProduct<T>(left0, factor, left);
      right0 = addProduct<T>(right0, factor, right);
      factor = v128.load32_splat(at, 4);
      left1 = addProduct<T>(left1, factor, left);
      right1 = addProduct<T>(right1, factor, right);
      factor = v128.load32_splat(at, 8);
      left2 = addProduct<T>(left2, factor, left);
      right2 = addProduct<T>(right2, factor, right);
      factor = v128.load32_splat(at, 12);
      left3 = addProduct<T>(left3, factor, left);
      right3 = addProduct<T>(right3, factor, right);
      at += TILE_ROWS * 4;
      b += TILE_COLUMNS * 4;
    } while (at != end);
    inline.always(put<T>(out, left0, right0, adds));
    inline.always(put<T>(out + outStep, left1, right1, adds));
    inline.always(put<T>(out + 2 * outStep, left2, right2, adds));
    inline.always(put<T>(out + 3 * outStep, left3, right3, adds));
  }
}

function putEdgeTile<T>(rows: usize, columns: usize, out: usize, outStep: usize, adds: bool): void {
  for (let row: usize = 0; row < rows; row++, out += outStep) {
    for (let at: usize = 0; at < columns * 4; at += 4) {
      const value = load<T>(EDGE_TILE + row * TILE_COLUMNS * 4 + at);
      store<T>(out + at, adds ? load<T>(out + at) + value : value);
    }
  }
}

function multiplyPacked<T>(rows: usize, depth: usize, columns: usize, out: usize, outStep: usize, adds: bool): void {
  for (let row: usize = 0; row < rows; row += TILE_ROWS, out += TILE_ROWS * outStep) {
    const a = PACKED_A + row * depth * 4;
    const starts = STARTS + row * 4;
    const whole = row + TILE_ROWS <= rows ? columns / TILE_COLUMNS : 0;
    multiplyTiles<T>(a, PACKED_B, depth, whole, starts, out, outStep, adds);
    for (let column = whole * TILE_COLUMNS; column < columns; column += TILE_COLUMNS) {
      multiplyTiles<T>(a, PACKED_B + column * depth * 4, depth, 1, starts, EDGE_TILE, TILE_COLUMNS * 4, false);
      putEdgeTile<T>(min(TILE_ROWS, rows - row), min(TILE_COLUMNS, columns - column), out + column * 4, outStep, adds);
    }
  }
}

/** The size of the fewest equal parts, each at most `limit`, that cover `length`. A sliver at the end would be slow. */
function evenPart(length: usize, limit: usize): usize {
  const parts = (length + limit - 1) / limit;
  return (length + parts - 1) / parts;
}

/** The operands' layouts have been set in pack.ts, and `out` is contiguous. `bias` has a value for each row, or is 0. */
export function multiplyBlocks<T>(a: usize, b: usize, bias: usize, m: usize, k: usize, n: usize, out: usize): void {
  const blockDepth = evenPart(k, MAX_DEPTH);
  const mostTiles = min(MAX_LINES, BLOCK_AREA / blockDepth) / TILE_COLUMNS;
  const blockColumns = evenPart((n + TILE_COLUMNS - 1) / TILE_COLUMNS, mostTiles) * TILE_COLUMNS;
  for (let column: usize = 0; column < n; column += blockColumns) {
    const columns = min(blockColumns, n - column);
    for (let from: usize = 0; from < k; from += blockDepth) {
      const depth = min(blockDepth, k - from);
      pack(b, B_LINES, column, columns, from, depth, TILE_COLUMNS, PACKED_B);
      for (let row: usize = 0; row < m; row += BLOCK_ROWS) {
        const rows = min(BLOCK_ROWS, m - row);
        pack(a, A_LINES, row, rows, from, depth, TILE_ROWS, PACKED_A);
        memory.fill(STARTS, 0, BLOCK_ROWS * 4);
        if (bias && from == 0) memory.copy(STARTS, bias + row * 4, rows * 4);
        multiplyPacked<T>(rows, depth, columns, out + (row * n + column) * 4, n * 4, from > 0);
      }
    }
  }
}

/** Slots: the contiguous result, then A and B with any strides. */
function multiply<T>(m: usize, k: usize, n: usize): void {
  const out = rowAddress(0, 0);
  const a = rowAddress(1, 0);
  const b = rowAddress(2, 0);
  // With a thin operand, as when decoding one token, packing would cost more than the product.
  if (min(m, n) < TILE_ROWS && columnStep(1) == 4 && rowStep(2) == 4) {
    if (m <= n) multiplyByColumns<T>(a, rowStep(1), m, b, columnStep(2), n, k, out, n * 4, 4);
    else multiplyByColumns<T>(b, columnStep(2), n, a, rowStep(1), m, k, out, 4, n * 4);
  } else if (m < TILE_ROWS && columnStep(2) == 4) {
    multiplyByRows<T>(a, rowStep(1), columnStep(1), b, rowStep(2), m, k, n, out);
  } else {
    setStrided(A_LINES, rowStep(1));
    setStrided(A_DEPTHS, columnStep(1));
    setStrided(B_LINES, columnStep(2));
    setStrided(B_DEPTHS, rowStep(2));
    multiplyBlocks<T>(a, b, 0, m, k, n, out);
  }
}

export function matmul(floats: bool, m: usize, k: usize, n: usize): void {
  if (floats) multiply<f32>(m, k, n);
  else multiply<i32>(m, k, n);
}

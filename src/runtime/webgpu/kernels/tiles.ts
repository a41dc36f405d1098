import { type Program, times } from '../program.js';

/** A workgroup is a square of threads. Each thread sums a square of the result in registers, four values to a vector. */
const SIDE = 8;
const VECTORS = 2;
const TILE = SIDE * VECTORS * 4;
const DEPTH = 16;
/** So many steps are summed from zero and then added to the result, which keeps a long sum's error small. */
export const BLOCK_DEPTH = 1024;

/** With fewer rows or columns than this, most of a tile would be padding. */
export const THIN = 8;

/** A batch of products `[m, k]` by `[k, n]`, and the WGSL that reads their operands. */
export interface Product {
  readonly type: string;
  readonly batch: number;
  readonly m: number;
  readonly k: number;
  readonly n: number;
  /** Runs once. It sees `batch`, and the vectors of the four `rows` of A and `columns` of B that this thread reads. */
  readonly prepare: string;
  /** Each declares the vector `values`, from its rows or columns at `depth`. */
  readonly readA: string;
  readonly readB: string;
  /** What is added to each sum of a `row`. */
  readonly bias?: string;
}

export function readFour(name: string, type: string, at: string): string {
  return `vec4<${type}>(${name}[${at}.x], ${name}[${at}.y], ${name}[${at}.z], ${name}[${at}.w])`;
}

function loadTile(name: string, read: string): string {
  return /* wgsl */ `
    for (var cell = thread; cell < ${(DEPTH * TILE) / 4}u; cell += ${SIDE * SIDE}u) {
      let depth = min(start + cell / ${TILE / 4}u, p.k - 1u);
      ${read}
      ${name}[cell] = values;
    }`;
}

function eachSum(line: (sum: string, row: number, vector: number) => string): string {
  return times(VECTORS * 4, (row) => times(VECTORS, (vector) => line(`sum${row}_${vector}`, row, vector)));
}

/** Lines past the edge repeat the last, and are never stored. */
function bodyOf({ type, prepare, readA, readB }: Product): string {
  return /* wgsl */ `
    let across = (p.n + ${TILE - 1}u) / ${TILE}u;
    let down = (p.m + ${TILE - 1}u) / ${TILE}u;
    let batch = group / across / down;
    let top = group / across % down * ${TILE}u;
    let left = group % across * ${TILE}u;
    let lines = thread % ${TILE / 4}u * 4u + vec4u(0, 1, 2, 3);
    let rows = min(top + lines, vec4u(p.m - 1u));
    let columns = min(left + lines, vec4u(p.n - 1u));
    ${prepare}
    let rowCell = thread / ${SIDE}u * ${VECTORS}u;
    let columnCell = thread % ${SIDE}u * ${VECTORS}u;
    for (var block = 0u; block < p.k; block += ${BLOCK_DEPTH}u) {
      ${eachSum((sum) => `var ${sum} = vec4<${type}>();`)}
      for (var start = block; start < min(block + ${BLOCK_DEPTH}u, p.k); start += ${DEPTH}u) {
        ${loadTile('aTile', readA)}
        ${loadTile('bTile', readB)}
        workgroupBarrier();
        let end = min(${DEPTH}u, p.k - start) * ${TILE / 4}u;
        for (var at = 0u; at < end; at += ${TILE / 4}u) {
          ${times(VECTORS, (v) => `let a${v} = aTile[at + rowCell + ${v}u]; let b${v} = bTile[at + columnCell + ${v}u];`)}
          ${eachSum((sum, row, vector) => `${sum} += a${row >> 2}[${row & 3}] * b${vector};`)}
        }
        workgroupBarrier();
      }
      ${eachSum((sum, row, vector) => `put(batch, top + rowCell * 4u + ${row}u, left + (columnCell + ${vector}u) * 4u, ${sum}, block);`)}
    }`;
}

/** Only a product with several blocks reads its own result. */
function declarationsOf({ type, k, bias = `${type}()` }: Product): string {
  const start = (lane: number): string => (k > BLOCK_DEPTH ? `select(first, out[at + ${lane}u], block > 0u)` : 'first');
  return /* wgsl */ `
var<workgroup> aTile: array<vec4<${type}>, ${(DEPTH * TILE) / 4}>;
var<workgroup> bTile: array<vec4<${type}>, ${(DEPTH * TILE) / 4}>;
fn put(batch: u32, row: u32, column: u32, sums: vec4<${type}>, block: u32) {
  if (row >= p.m) { return; }
  let at = (batch * p.m + row) * p.n + column;
  let first = ${bias};
  ${times(4, (lane) => `if (column + ${lane}u < p.n) { out[at + ${lane}u] = ${start(lane)} + sums[${lane}]; }`)}
}`;
}

export function inTiles(product: Product, program: Pick<Program, 'inputs' | 'out' | 'params'>): Program {
  const { batch, m, k, n } = product;
  return {
    ...program,
    params: { m, k, n, ...program.params },
    groups: batch * Math.ceil(m / TILE) * Math.ceil(n / TILE),
    threads: SIDE * SIDE,
    declarations: declarationsOf(product),
    body: bodyOf(product),
  };
}

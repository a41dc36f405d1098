import { coalesce, countOf } from '../../view.js';
import { type GpuView, locate, type Program, typeOf } from '../program.js';
import { inTeams, teamReduction, teamsFor } from './teams.js';

/** A workgroup is a square of threads. Each thread sums a square of the result in registers, four values to a vector. */
const SIDE = 8;
const VECTORS = 2;
const TILE = SIDE * VECTORS * 4;
const DEPTH = 16;
/** With fewer rows or columns than this, most of a tile would be padding. */
const THIN = 8;

function times(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

/** Copies `TILE` lines by `DEPTH` steps into workgroup memory. Lines past the edge repeat the last, and are never stored. */
function loadTile(
  name: string,
  first: string,
  count: string,
  lineStride: string,
  stepStride: string,
  type: string,
): string {
  return /* wgsl */ `
    for (var cell = thread; cell < ${(DEPTH * TILE) / 4}u; cell += ${SIDE * SIDE}u) {
      let lines = min(vec4u(${first} + cell % ${TILE / 4}u * 4u) + vec4u(0, 1, 2, 3), vec4u(${count} - 1u));
      let at = ${name}At + min(start + cell / ${TILE / 4}u, p.k - 1u) * ${stepStride} + lines * ${lineStride};
      ${name}Tile[cell] = vec4<${type}>(${name}[at.x], ${name}[at.y], ${name}[at.z], ${name}[at.w]);
    }`;
}

function tiledBody(type: string, locateBatch: string): string {
  const eachSum = (line: (sum: string, row: number, vector: number) => string): string =>
    times(VECTORS * 4, (row) => times(VECTORS, (vector) => line(`sum${row}_${vector}`, row, vector)));
  return /* wgsl */ `
    let across = (p.n + ${TILE - 1}u) / ${TILE}u;
    let down = (p.m + ${TILE - 1}u) / ${TILE}u;
    let batch = group / across / down;
    ${locateBatch}
    let top = group / across % down * ${TILE}u;
    let left = group % across * ${TILE}u;
    let rowCell = thread / ${SIDE}u * ${VECTORS}u;
    let columnCell = thread % ${SIDE}u * ${VECTORS}u;
    ${eachSum((sum) => `var ${sum} = vec4<${type}>();`)}
    for (var start = 0u; start < p.k; start += ${DEPTH}u) {
      ${loadTile('a', 'top', 'p.m', 'p.aRow', 'p.aColumn', type)}
      ${loadTile('b', 'left', 'p.n', 'p.bColumn', 'p.bRow', type)}
      workgroupBarrier();
      let end = min(${DEPTH}u, p.k - start) * ${TILE / 4}u;
      for (var at = 0u; at < end; at += ${TILE / 4}u) {
        ${times(VECTORS, (v) => `let a${v} = aTile[at + rowCell + ${v}u]; let b${v} = bTile[at + columnCell + ${v}u];`)}
        ${eachSum((sum, row, vector) => `${sum} += a${row >> 2}[${row & 3}] * b${vector};`)}
      }
      workgroupBarrier();
    }
    ${eachSum((sum, row, vector) => `put(batch, top + rowCell * 4u + ${row}u, left + (columnCell + ${vector}u) * 4u, ${sum});`)}`;
}

function tiledDeclarations(type: string): string {
  return /* wgsl */ `
var<workgroup> aTile: array<vec4<${type}>, ${(DEPTH * TILE) / 4}>;
var<workgroup> bTile: array<vec4<${type}>, ${(DEPTH * TILE) / 4}>;
fn put(batch: u32, row: u32, column: u32, values: vec4<${type}>) {
  if (row >= p.m) { return; }
  let at = (batch * p.m + row) * p.n + column;
  ${times(4, (lane) => `if (column + ${lane}u < p.n) { out[at + ${lane}u] = values[${lane}]; }`)}
}`;
}

function thinBody(type: string, locateBatch: string): string {
  return /* wgsl */ `
    let batch = task / p.n / p.m;
    ${locateBatch}
    aAt += task / p.n % p.m * p.aRow;
    bAt += task % p.n * p.bColumn;
    var total = ${type}();
    for (var at = lane; at < p.k; at += LANES) { total += a[aAt + at * p.aColumn] * b[bAt + at * p.bRow]; }
    total = summed(total, thread, lane);
    if (working & (lane == 0u)) { out[task] = total; }`;
}

export function matmul(a: GpuView, b: GpuView, out: GpuView): Program {
  const type = typeOf(out.dtype);
  const batchShape = out.shape.slice(0, -2);
  const [m, k, n] = [a.shape.at(-2)!, a.shape.at(-1)!, b.shape.at(-1)!];
  const [aRow, aColumn, bRow, bColumn] = [...a.strides.slice(-2), ...b.strides.slice(-2)] as [
    number,
    number,
    number,
    number,
  ];
  const batch = locate('batch', coalesce(batchShape, [a.strides, b.strides]), ['a', 'b']);
  const common = { inputs: { a, b }, out, params: { m, k, n, aRow, aColumn, bRow, bColumn, ...batch.params } };
  if (Math.min(m, n) < THIN) {
    const teams = teamsFor(countOf(out.shape), k, bRow === 1);
    const declarations = teamReduction(teams, 'summed', type, (x, y) => `${x} + ${y}`);
    return inTeams(teams, { ...common, declarations, body: thinBody(type, batch.code) });
  }
  const groups = countOf(batchShape) * Math.ceil(m / TILE) * Math.ceil(n / TILE);
  return {
    ...common,
    groups,
    threads: SIDE * SIDE,
    declarations: tiledDeclarations(type),
    body: tiledBody(type, batch.code),
  };
}

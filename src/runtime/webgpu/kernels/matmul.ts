import { coalesce, countOf } from '../../view.js';
import { type GpuView, locate, type Program, typeOf } from '../program.js';
import { inStrips, stripParts } from './strips.js';
import { inTeams, teamReduction, teamsFor, teamSum } from './teams.js';
import { inTiles, readFour, THIN } from './tiles.js';

function sizesOf(a: GpuView, b: GpuView): { batch: number; m: number; k: number; n: number } {
  return { batch: countOf(a.shape.slice(0, -2)), m: a.shape.at(-2)!, k: a.shape.at(-1)!, n: b.shape.at(-1)! };
}

/** A few rows times a matrix whose rows lie together, as in decoding one token. */
function sumsRows(a: GpuView, b: GpuView): boolean {
  const { m, n } = sizesOf(a, b);
  return m < THIN && n >= THIN && b.strides.at(-2) !== 1;
}

/** Into how many parts the inner axis is cut. With several, `matmul` writes `[batch * m, parts, n]`, to be summed. */
export function matmulParts(a: GpuView, b: GpuView): number {
  const { batch, m, k, n } = sizesOf(a, b);
  return sumsRows(a, b) ? stripParts([batch * m, k, n]) : 1;
}

export function matmul(a: GpuView, b: GpuView, out: GpuView): Program {
  const type = typeOf(out.dtype);
  const { batch, m, k, n } = sizesOf(a, b);
  const [aRow, aColumn] = a.strides.slice(-2) as [number, number];
  const [bRow, bColumn] = b.strides.slice(-2) as [number, number];
  const { code, params } = locate('batch', coalesce(a.shape.slice(0, -2), [a.strides, b.strides]), ['a', 'b']);
  const common = { inputs: { a, b }, out, params: { m, k, n, aRow, aColumn, bRow, bColumn, ...params } };
  if (sumsRows(a, b)) {
    return inStrips([batch * m, k, n], common, {
      prepare: `let batch = outer / p.m; ${code} aAt += outer % p.m * p.aRow; let starts = bAt + columns * p.bColumn;`,
      read: `let cells = starts + at * p.bRow; let values = a[aAt + at * p.aColumn] * ${readFour('b', type, 'cells')};`,
      combine: (x, y) => `${x} + ${y}`,
    });
  }
  if (Math.min(m, n) < THIN) {
    const teams = teamsFor(batch * m * n, k, bRow === 1);
    return inTeams(teams, {
      ...common,
      declarations: teamReduction(teams, 'summed', type, (x, y) => `${x} + ${y}`),
      body: /* wgsl */ `
        let batch = task / p.n / p.m;
        ${code}
        aAt += task / p.n % p.m * p.aRow;
        bAt += task % p.n * p.bColumn;
        ${teamSum('total', type, 'summed', 'p.k', 'a[aAt + at * p.aColumn] * b[bAt + at * p.bRow]')}
        if (working & (lane == 0u)) { out[task] = total; }`,
    });
  }
  const product = {
    prepare: `${code} let aStarts = aAt + rows * p.aRow; let bStarts = bAt + columns * p.bColumn;`,
    readA: `let cells = aStarts + depth * p.aColumn; let values = ${readFour('a', type, 'cells')};`,
    readB: `let cells = bStarts + depth * p.bRow; let values = ${readFour('b', type, 'cells')};`,
  };
  return inTiles({ type, batch, m, k, n, ...product }, common);
}

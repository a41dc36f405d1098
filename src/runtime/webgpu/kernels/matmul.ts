import { coalesce, countOf } from '../../view.js';
import { type GpuView, locate, type Program, times, typeOf } from '../program.js';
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
    // A team takes four columns where there are so many, and reads the row of A once for them.
    const width = n < 4 ? 1 : 4;
    const strips = Math.ceil(n / width);
    const teams = teamsFor(batch * m * strips, k, bRow === 1);
    const read = (lane: number): string => `b[starts[${lane}] + at * p.bRow]`;
    const [sums, values] = width === 1 ? [type, read(0)] : [`vec4<${type}>`, `vec4(${[0, 1, 2, 3].map(read).join()})`];
    const store = (lane: number): string =>
      `if (column + ${lane}u < p.n) { out[row * p.n + column + ${lane}u] = total${width === 1 ? '' : `[${lane}]`}; }`;
    return inTeams(teams, {
      ...common,
      params: { ...common.params, strips },
      declarations: teamReduction(teams, 'summed', sums, (x, y) => `${x} + ${y}`),
      body: /* wgsl */ `
        let row = task / p.strips;
        let column = task % p.strips * ${width}u;
        let batch = row / p.m;
        ${code}
        aAt += row % p.m * p.aRow;
        let starts = bAt + min(column + vec4u(0, 1, 2, 3), vec4u(p.n - 1u)) * p.bColumn;
        ${teamSum('total', sums, 'summed', 'p.k', `a[aAt + at * p.aColumn] * ${values}`)}
        if (working & (lane == 0u)) { ${times(width, store)} }`,
    });
  }
  const product = {
    prepare: `${code} let aStarts = aAt + rows * p.aRow; let bStarts = bAt + columns * p.bColumn;`,
    readA: `let cells = aStarts + depth * p.aColumn; let values = ${readFour('a', type, 'cells')};`,
    readB: `let cells = bStarts + depth * p.bRow; let values = ${readFour('b', type, 'cells')};`,
  };
  return inTiles({ type, batch, m, k, n, ...product }, common);
}

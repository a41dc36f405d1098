import { countOf } from '../../view.js';
import { type GpuView, type Program, times, typeOf } from '../program.js';
import { SPECIAL_VALUES } from './math.js';
import { inStrips, stripParts } from './strips.js';
import { inTeams, teamReduction, teamsFor } from './teams.js';
import { readFour } from './tiles.js';

type Reduction = 'sum' | 'max' | 'min';

/** A longer row is cut into parts, which keeps many workgroups busy and a float sum's error small. */
const PART_LENGTH = 4096;

const NAN_LANES = /* wgsl */ `
fn areNan(x: vec4f) -> vec4<bool> { return (bitcast<vec4u>(x) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u); }
fn minimums(a: vec4f, b: vec4f) -> vec4f { return select(min(a, b), vec4f(nan()), areNan(a) | areNan(b)); }
fn maximums(a: vec4f, b: vec4f) -> vec4f { return select(max(a, b), vec4f(nan()), areNan(a) | areNan(b)); }`;

/** How two values combine, or with `lanes` two vectors. */
function combiner(kernel: Reduction, { dtype }: GpuView, lanes: boolean): (a: string, b: string) => string {
  if (kernel === 'sum') return (a, b) => `${a} + ${b}`;
  const name = dtype === 'float32' ? `${kernel}imum${lanes ? 's' : ''}` : kernel;
  return (a, b) => `${name}(${a}, ${b})`;
}

export function partsOf(x: GpuView): number {
  return x.shape[2] === 1 ? Math.ceil(x.shape[1]! / PART_LENGTH) : stripParts(x.shape);
}

/** `at` where `value` is `peak` or both are NaN, and elsewhere a number above every position. */
function positionOf({ dtype }: GpuView, value: string, lanes: boolean): string {
  const [isNan, int] = lanes ? ['areNan', 'vec4i'] : ['isNan', 'i32'];
  const isPeak =
    dtype === 'float32' ? `select(${value} == peak, ${isNan}(${value}), ${isNan}(peak))` : `${value} == peak`;
  return `select(${int}(0x7fffffff), ${int}(i32(at)), ${isPeak})`;
}

function reduceColumns(kernel: Reduction, x: GpuView, out: GpuView, peaks: GpuView | undefined): Program {
  const type = typeOf(x.dtype);
  const program = { inputs: { x, ...(peaks && { peaks }) }, out, params: {}, declarations: SPECIAL_VALUES + NAN_LANES };
  return inStrips(x.shape, program, {
    prepare: /* wgsl */ `
      let starts = p.xAt + outer * p.length * p.inner + columns;
      ${peaks ? `let places = outer * p.inner + columns; let peak = ${readFour('peaks', type, 'places')};` : ''}`,
    read: /* wgsl */ `
      let cells = starts + at * p.inner;
      let own = ${readFour('x', type, 'cells')};
      let values = ${peaks ? positionOf(x, 'own', true) : 'own'};`,
    combine: combiner(kernel, out, true),
  });
}

function reduceRows(kernel: Reduction, x: GpuView, out: GpuView, peaks: GpuView | undefined): Program {
  const length = x.shape[1]!;
  const type = typeOf(out.dtype);
  const combine = combiner(kernel, out, false);
  const teams = teamsFor(countOf(out.shape), Math.min(length, PART_LENGTH), true);
  // WGSL lets a driver assume that there are no infinities, so a maximum starts from a value of the row.
  const start = kernel === 'sum' ? `${type}()` : peaks ? '0x7fffffff' : 'x[base + first]';
  const term = peaks ? positionOf(x, 'value', false) : 'value';
  const step = `{ let value = x[base + at]; total = ${combine('total', term)}; at += LANES; }`;
  return inTeams(teams, {
    inputs: { x, ...(peaks && { peaks }) },
    out,
    params: { length, parts: partsOf(x) },
    declarations: SPECIAL_VALUES + teamReduction(teams, 'combined', type, combine),
    body: /* wgsl */ `
      let first = task % p.parts * ${PART_LENGTH}u;
      let end = min(first + ${PART_LENGTH}u, p.length);
      let base = p.xAt + task / p.parts * p.length;
      ${peaks ? 'let peak = peaks[task / p.parts];' : ''}
      var total: ${type} = ${start};
      var at = first + lane;
      while (at + 3u * LANES < end) { ${times(4, () => step)} }
      while (at < end) ${step}
      total = combined(total, thread, lane);
      if (working & (lane == 0u)) { out[task] = total; }`,
  });
}

/**
 * Reduces `[outer, length, inner]` to `[outer, parts, inner]`.
 * With `peaks`, which is `[outer, inner]`, the values reduced are the positions where `x` is its peak or NaN.
 */
export function reduce(kernel: Reduction, x: GpuView, out: GpuView, peaks: GpuView | undefined): Program {
  return (x.shape[2] === 1 ? reduceRows : reduceColumns)(kernel, x, out, peaks);
}

import { countOf } from '../../view.js';
import { type GpuView, type Program, typeOf } from '../program.js';
import { SPECIAL_VALUES } from './math.js';
import { inTeams, teamReduction, teamsFor } from './teams.js';

/** A longer axis is cut into parts, which keeps many workgroups busy and a float sum's error small. */
const PART_LENGTH = 4096;

/** For each type, the starting value and how two values combine. */
const REDUCTIONS = {
  sum: { f32: ['0.0', (a, b) => `${a} + ${b}`], i32: ['0', (a, b) => `${a} + ${b}`] },
  max: { f32: ['-infinity()', (a, b) => `maximum(${a}, ${b})`], i32: ['-2147483648', (a, b) => `max(${a}, ${b})`] },
  min: { f32: ['infinity()', (a, b) => `minimum(${a}, ${b})`], i32: ['2147483647', (a, b) => `min(${a}, ${b})`] },
} satisfies Record<string, Record<string, [string, (a: string, b: string) => string]>>;

export function partsOf(x: GpuView): number {
  return Math.ceil(x.shape[1]! / PART_LENGTH);
}

/**
 * Reduces `[outer, length, inner]` to `[outer, parts, inner]`.
 * With `peaks`, which is `[outer, inner]`, the values reduced are the positions where `x` is its peak or NaN.
 */
export function reduce(kernel: keyof typeof REDUCTIONS, x: GpuView, out: GpuView, peaks: GpuView | undefined): Program {
  const [, length, inner] = x.shape as [number, number, number];
  const type = typeOf(out.dtype);
  const [start, combine] = REDUCTIONS[kernel][type];
  const teams = teamsFor(countOf(out.shape), Math.min(length, PART_LENGTH), inner === 1);
  const isPeak = x.dtype === 'float32' ? 'select(value == peak, isNan(value), isNan(peak))' : 'value == peak';
  return inTeams(teams, {
    inputs: peaks ? { x, peaks } : { x },
    out,
    params: { length, inner, parts: partsOf(x) },
    declarations: SPECIAL_VALUES + teamReduction(teams, 'combined', type, combine),
    body: /* wgsl */ `
      let column = task % p.inner;
      let outer = task / p.inner / p.parts;
      let first = task / p.inner % p.parts * ${PART_LENGTH}u;
      let end = min(first + ${PART_LENGTH}u, p.length);
      let base = p.xAt + outer * p.length * p.inner + column;
      ${peaks ? 'let peak = peaks[outer * p.inner + column];' : ''}
      var total: ${type} = ${start};
      for (var at = first + lane; at < end; at += LANES) {
        let value = x[base + at * p.inner];
        total = ${combine('total', peaks ? `select(${start}, i32(at), ${isPeak})` : 'value')};
      }
      total = combined(total, thread, lane);
      if (working & (lane == 0u)) { out[task] = total; }`,
  });
}

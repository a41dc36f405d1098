import { bitsOf, type Normalization } from '../../backend.js';
import type { GpuMemory } from '../buffers.js';
import type { GpuView, Program } from '../program.js';
import { EXP, LOG, SPECIAL_VALUES } from './math.js';
import { inTeams, teamReduction, teamsFor, teamSum } from './teams.js';

const sum = (a: string, b: string): string => `${a} + ${b}`;

const VALUE = 'x[p.xAt + row + at]';

/** Runs `statement` for this lane's share of the row, with each `value` and its column `at`. */
function overRow(statement: string): string {
  return `for (var at = lane; at < p.length; at += LANES) { let value = ${VALUE}; ${statement} }`;
}

export function softmax(x: GpuView, log: boolean, out: GpuView): Program {
  const [rows, length] = x.shape as [number, number];
  const teams = teamsFor(rows, length, true);
  const reductions =
    teamReduction(teams, 'largest', 'f32', (a, b) => `max(${a}, ${b})`) + teamReduction(teams, 'summed', 'f32', sum);
  return inTeams(teams, {
    inputs: { x },
    out,
    params: { length },
    declarations: SPECIAL_VALUES + EXP + LOG + reductions,
    // The peak may miss a NaN, which reaches the total anyway.
    body: /* wgsl */ `
      let row = task * p.length;
      var peak = x[p.xAt + row];
      ${overRow('peak = max(peak, value);')}
      peak = largest(peak, thread, lane);
      ${teamSum('total', 'f32', 'summed', 'p.length', `safeExp(${VALUE} - peak)`)}
      if (!working) { return; }
      let scale = ${log ? 'safeLog(total)' : '1.0 / total'};
      ${overRow(`out[row + at] = ${log ? 'value - peak - scale' : 'safeExp(value - peak) * scale'};`)}`,
  });
}

export function normalize(x: GpuView, { centre, eps, gamma, beta }: Normalization<GpuMemory>, out: GpuView): Program {
  const [rows, length] = x.shape as [number, number];
  const teams = teamsFor(rows, length, true);
  const affine = `${gamma ? ' * gamma[p.gammaAt + at]' : ''}${beta ? ' + beta[p.betaAt + at]' : ''}`;
  return inTeams(teams, {
    inputs: { x, ...(gamma && { gamma }), ...(beta && { beta }) },
    out,
    params: { length, eps: bitsOf({ value: eps, dtype: 'float32' }) },
    declarations: /* wgsl */ `
      ${teamReduction(teams, 'summed', 'f32', sum)}
      ${teamReduction(teams, 'summedAgain', 'f32', sum)}
      fn square(value: f32) -> f32 { return value * value; }`,
    body: /* wgsl */ `
      let row = task * p.length;
      ${centre ? teamSum('total', 'f32', 'summed', 'p.length', VALUE) : 'let total = 0.0;'}
      let mean = total / f32(p.length);
      ${teamSum('squares', 'f32', 'summedAgain', 'p.length', `square(${VALUE} - mean)`)}
      let scale = 1.0 / sqrt(squares / f32(p.length) + bitcast<f32>(p.eps));
      if (!working) { return; }
      ${overRow(`out[row + at] = (value - mean) * scale${affine};`)}`,
  });
}

import { bitsOf } from '../../backend.js';
import type { GpuView, Program } from '../program.js';
import { EXP, LOG, SPECIAL_VALUES } from './math.js';
import { inTeams, teamReduction, teamsFor } from './teams.js';

const sum = (a: string, b: string): string => `${a} + ${b}`;

/** Runs `statement` for this lane's share of the row, with each `value` and its column `at`. */
function overRow(statement: string): string {
  return `for (var at = lane; at < p.length; at += LANES) { let value = x[p.xAt + row + at]; ${statement} }`;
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
      var total = 0.0;
      ${overRow('total += safeExp(value - peak);')}
      total = summed(total, thread, lane);
      if (!working) { return; }
      let scale = ${log ? 'safeLog(total)' : '1.0 / total'};
      ${overRow(`out[row + at] = ${log ? 'value - peak - scale' : 'safeExp(value - peak) * scale'};`)}`,
  });
}

export function layerNorm(x: GpuView, gamma: GpuView, beta: GpuView, eps: number, out: GpuView): Program {
  const [rows, length] = x.shape as [number, number];
  const teams = teamsFor(rows, length, true);
  return inTeams(teams, {
    inputs: { x, gamma, beta },
    out,
    params: { length, eps: bitsOf({ value: eps, dtype: 'float32' }) },
    declarations: teamReduction(teams, 'summed', 'f32', sum) + teamReduction(teams, 'summedAgain', 'f32', sum),
    body: /* wgsl */ `
      let row = task * p.length;
      var total = 0.0;
      ${overRow('total += value;')}
      let mean = summed(total, thread, lane) / f32(p.length);
      var squares = 0.0;
      ${overRow('squares += (value - mean) * (value - mean);')}
      let scale = 1.0 / sqrt(summedAgain(squares, thread, lane) / f32(p.length) + bitcast<f32>(p.eps));
      if (!working) { return; }
      ${overRow('out[row + at] = (value - mean) * scale * gamma[p.gammaAt + at] + beta[p.betaAt + at];')}`,
  });
}

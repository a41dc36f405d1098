import { forEachIndex, type GpuView, type Program, typeOf } from '../program.js';

const PART = 64;

export function cumsumParts(x: GpuView): number {
  return Math.ceil(x.shape[1]! / PART);
}

/** One thread for each part of the middle axis of `[outer, length, inner]`. */
function overParts(x: GpuView, program: Pick<Program, 'inputs' | 'out'>, body: (loop: string) => string): Program {
  const [outer, length, inner] = x.shape as [number, number, number];
  const parts = cumsumParts(x);
  return forEachIndex(outer * parts * inner, {
    ...program,
    params: { length, inner, parts },
    body: /* wgsl */ `
      let part = index / p.inner % p.parts;
      let first = (index / p.inner / p.parts * p.length + part * ${PART}u) * p.inner + index % p.inner;
      let end = first + min(${PART}u, p.length - part * ${PART}u) * p.inner;
      var total = ${typeOf(x.dtype)}();
      ${body('for (var at = first; at < end; at += p.inner)')}`,
  });
}

/** Writes `[outer, parts, inner]`. */
export function partSums(x: GpuView, out: GpuView): Program {
  return overParts(x, { inputs: { x }, out }, (loop) => `${loop} { total += x[p.xAt + at]; } out[index] = total;`);
}

/** `ends` has the running sums of the parts' sums, if there are several parts. */
export function runningSums(x: GpuView, ends: GpuView | undefined, out: GpuView): Program {
  return overParts(
    x,
    { inputs: ends ? { x, ends } : { x }, out },
    (loop) => /* wgsl */ `
      var start = total;
      ${ends ? 'if (part > 0u) { start = ends[index - p.inner]; }' : ''}
      ${loop} { total += x[p.xAt + at]; out[at] = start + total; }`,
  );
}

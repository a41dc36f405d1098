import type { Sizes } from '../../view.js';
import { forEachIndex, type Program, times, typeOf } from '../program.js';

// Reduces the middle axis of `[outer, length, inner]` where the inner axis lies together in memory. A thread takes four
// columns and one part of the middle axis, so neighbours read neighbours, and no thread waits at a barrier.

/** A longer part would let a float sum drift. A shorter one would leave too much for the next pass. */
const MAX_PART = 256;
const MIN_PART = 32;
const ENOUGH_THREADS = 2 ** 12;

function partLength([outer, length, inner]: Sizes): number {
  const wanted = Math.ceil((outer! * length! * Math.ceil(inner! / 4)) / ENOUGH_THREADS);
  return Math.min(Math.max(wanted, MIN_PART), MAX_PART);
}

export function stripParts(shape: Sizes): number {
  return Math.ceil(shape[1]! / partLength(shape));
}

interface Strip {
  /** Runs once. It sees `outer`, and the vector of this thread's `columns`. */
  readonly prepare: string;
  /** Declares the vector `values`, from those columns at the place `at` of the middle axis. */
  readonly read: string;
  readonly combine: (a: string, b: string) => string;
}

/** Writes `[outer, parts, inner]`. */
export function inStrips(
  shape: Sizes,
  program: Pick<Program, 'inputs' | 'out' | 'params' | 'declarations'>,
  { prepare, read, combine }: Strip,
): Program {
  const [outer, length, inner] = shape as [number, number, number];
  const [parts, strips] = [stripParts(shape), Math.ceil(inner / 4)];
  return forEachIndex(outer * parts * strips, {
    ...program,
    params: { ...program.params, length, inner, parts, strips, part: partLength(shape) },
    body: /* wgsl */ `
      let row = index / p.strips;
      let outer = row / p.parts;
      let column = index % p.strips * 4u;
      let columns = min(column + vec4u(0, 1, 2, 3), vec4u(p.inner - 1u));
      let first = row % p.parts * p.part;
      let end = min(first + p.part, p.length);
      ${prepare}
      var total: vec4<${typeOf(program.out.dtype)}>;
      { let at = first; ${read} total = values; }
      for (var at = first + 1u; at < end; at++) { ${read} total = ${combine('total', 'values')}; }
      ${times(4, (lane) => `if (column + ${lane}u < p.inner) { out[row * p.inner + column + ${lane}u] = total[${lane}]; }`)}`,
  });
}

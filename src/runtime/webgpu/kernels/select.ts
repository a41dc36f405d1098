import { indexOutOfRange } from '../../backend.js';
import { countOf } from '../../view.js';
import { forEachIndex, type GpuView, type Program } from '../program.js';

export function gather(op: string, x: GpuView, indices: GpuView, out: GpuView): Program {
  const [, length, inner] = x.shape as [number, number, number];
  return forEachIndex(countOf(out.shape), {
    inputs: { x, indices },
    out,
    params: { length, inner, picks: indices.shape[1]! },
    // As a u32, a negative index is a large one.
    body: /* wgsl */ `
      let row = index / p.inner;
      let pick = u32(indices[p.indicesAt + ${indices.strides[2] === 0 ? 'row % p.picks' : 'index'}]);
      if (pick >= p.length) { atomicMax(&status[p.slot], pick); return; }
      out[index] = x[p.xAt + (row / p.picks * p.length + pick) * p.inner + index % p.inner];`,
    explain: (index) => new RangeError(`${op}: ${indexOutOfRange(index, length)}`),
  });
}

// `topk` is a merge sort of positions that keeps only the first k of each run. A run is `[rows, runs, kept]`, and one
// thread finds the place of one position, by counting those that come before it.

/** The values that a run of the first pass covers. */
export const FIRST_SPAN = 16;

/** `keyAt` gives an integer in the order of the values, with NaN as the largest. */
function keys({ dtype }: GpuView): string {
  const key = dtype === 'float32' ? 'select(select(size, -size, bits < 0), 0x7fffffff, size > 0x7f800000)' : 'bits';
  return /* wgsl */ `
fn keyAt(row: u32, position: u32) -> i32 {
  let bits = bitcast<i32>(x[p.xAt + row * p.length + position]);
  let size = bits & 0x7fffffff;
  return ${key};
}
fn precedes(row: u32, position: u32, key: i32, other: u32) -> bool {
  let own = keyAt(row, position);
  return (own > key) | ((own == key) & (position < other));
}`;
}

export function sortRuns(x: GpuView, out: GpuView): Program {
  const [, runs, kept] = out.shape as [number, number, number];
  return forEachIndex(countOf(x.shape), {
    inputs: { x },
    out,
    params: { length: x.shape[1]!, runs, kept },
    declarations: keys(x),
    body: /* wgsl */ `
      let row = index / p.length;
      let position = index % p.length;
      let run = position / ${FIRST_SPAN}u;
      let key = keyAt(row, position);
      var place = 0u;
      for (var at = run * ${FIRST_SPAN}u; at < min((run + 1u) * ${FIRST_SPAN}u, p.length); at++) {
        place += u32(precedes(row, at, key, position));
      }
      if (place < p.kept) { out[(row * p.runs + run) * p.kept + place] = i32(position); }`,
  });
}

/** Merges the runs of `sorted`, which each cover `span` values, in pairs. */
export function mergeRuns(x: GpuView, sorted: GpuView, span: number, out: GpuView): Program {
  const [, runs, kept] = sorted.shape as [number, number, number];
  const [, outRuns, outKept] = out.shape as [number, number, number];
  return forEachIndex(countOf(sorted.shape), {
    inputs: { x, sorted },
    out,
    params: { length: x.shape[1]!, span, runs, kept, outRuns, outKept },
    declarations: /* wgsl */ `${keys(x)}
fn lengthOf(run: u32) -> u32 { return min(p.kept, p.length - min(p.length, run * p.span)); }`,
    body: /* wgsl */ `
      let row = index / p.kept / p.runs;
      let run = index / p.kept % p.runs;
      let own = index % p.kept;
      if (own >= lengthOf(run)) { return; }
      let position = u32(sorted[index]);
      let key = keyAt(row, position);
      let other = (row * p.runs + (run ^ 1u)) * p.kept;
      var low = 0u;
      var high = lengthOf(run ^ 1u);
      while (low < high) {
        let middle = (low + high) / 2u;
        if (precedes(row, u32(sorted[other + middle]), key, position)) { low = middle + 1u; } else { high = middle; }
      }
      let place = own + low;
      if (place < p.outKept) { out[(row * p.outRuns + run / 2u) * p.outKept + place] = i32(position); }`,
  });
}

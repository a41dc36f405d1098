import {
  differs,
  type Facts,
  fail,
  formatSize,
  stretch,
  freshSize,
  isNatural,
  same,
  type Shape,
  type Size,
} from '../../../shape/index.js';

/** A size in a layer's shape: null where any size is allowed, as on the batch axis, and undefined if it is not known. */
export type Dim = Size | null | undefined;

export type Dims = readonly Dim[];

export function isSize(dim: Dim): dim is Size {
  return dim !== null && dim !== undefined;
}

/** Computes with a size. A free one stays free, as it does in the library. */
export function mapDim(dim: Dim, compute: (size: Size) => Dim): Dim {
  return isSize(dim) ? compute(dim) : dim;
}

export function conflicts(a: Dim, b: Dim): boolean {
  return isSize(a) && isSize(b) && differs(a, b);
}

/** The size of an axis on which two layer shapes broadcast. */
export function stretchDim(a: Dim, b: Dim, axis: number): Dim {
  if (!isSize(a) || !isSize(b)) return a === null || b === null ? null : undefined;
  if (differs(a, b) && differs(a, 1) && differs(b, 1)) {
    fail('shape', `needs sizes that are equal or 1 on axis ${axis} (${formatSize(a)} and ${formatSize(b)})`);
  }
  return stretch(a, b);
}

export function mayFit(expected: Dims, actual: Dims): boolean {
  return expected.length === actual.length && !expected.some((dim, axis) => conflicts(dim, actual[axis]));
}

/** Remembers that a size passed a check. A declared value that is not plainly a size may have been null. */
export function assumeFits(declared: Dim, actual: Dim, facts: Facts): void {
  if (isSize(declared) && isSize(actual) && isNatural(declared)) facts.assumeEqual(declared, actual);
}

/** What two shapes agree on: `a` itself, if that is all of it. */
export function joinDims(a: Dims | undefined, b: Dims | undefined): Dims | undefined {
  if (!a || a.length !== b?.length) return undefined;
  const joined = a.map((dim, axis) => {
    const other = b[axis];
    return dim === other || (isSize(dim) && isSize(other) && same(dim, other)) ? dim : undefined;
  });
  return joined.every((dim, axis) => dim === a[axis]) ? a : joined;
}

/** The shape of a tensor that has these dims. */
export function toShape(dims: Dims): Shape {
  return dims.map((dim) => dim ?? freshSize());
}

export function formatDims(dims: Dims): string {
  return `[${dims.map((dim) => (isSize(dim) ? formatSize(dim) : dim === null ? 'null' : '?')).join(', ')}]`;
}

export function sameDims(a: Dims, b: Dims | undefined): boolean {
  return joinDims(a, b) === a;
}

import { blameCaller, type Entry, ShapeError } from './shape-error.js';

type Sizes = ArrayLike<number | null>;

/** A tensor of any library. */
export type Shaped = { readonly shape: Sizes } | { readonly dims: Sizes };

/** A slot is a size, `'_'` for any size or, once, `'...'` for any number of axes. */
export type ShapePattern = readonly (number | '_' | '...')[];

/** The shapes that match `P`. */
export type Matched<P extends ShapePattern> = P extends readonly [infer Slot, ...infer Rest extends ShapePattern]
  ? '...' extends Slot
    ? readonly [...{ [K in keyof Rest]: number }, ...number[]]
    : readonly [number, ...Matched<Rest>]
  : P extends readonly []
    ? readonly []
    : readonly number[];

function shapeOf(tensor: Shaped | undefined): readonly number[] | undefined {
  const { shape, dims } = (tensor ?? {}) as { shape?: number[]; dims?: number[] };
  return typeof shape === 'object' ? shape : dims;
}

function format(slots: ArrayLike<unknown>): string {
  return `[${Array.from(slots, String).join(', ')}]`;
}

function check(entry: Entry, name: string, tensor: Shaped, pattern: ShapePattern, label = 'tensor'): readonly number[] {
  const shape = shapeOf(tensor);
  const refuse = (text: string, kind?: 'rank'): never => {
    const call = `${name}(${label}, ${Array.isArray(pattern) ? format(pattern) : String(pattern)})`;
    throw blameCaller(new ShapeError(`${call}: ${text}${shape ? ` (shape ${format(shape)})` : ''}`, kind), entry);
  };
  if (!shape) return refuse('expected an object with shape or dims');
  if (!Array.isArray(pattern)) refuse('expected an array as the pattern');

  const gap = pattern.indexOf('...');
  if (pattern.some((slot, at) => at !== gap && slot !== '_' && !(Number.isInteger(slot) && (slot as number) >= 0))) {
    refuse("a slot is a size, '_' or, once, '...'");
  }
  const fixed = pattern.length - (gap < 0 ? 0 : 1);
  if (gap < 0 ? shape.length !== fixed : shape.length < fixed) {
    refuse(`expected rank ${fixed}${gap < 0 ? '' : ' or more'}, got ${shape.length}`, 'rank');
  }
  pattern.forEach((slot, at) => {
    const axis = at > gap ? at + shape.length - pattern.length : at;
    if (typeof slot === 'number' && shape[axis] !== slot) refuse(`axis ${axis} expected ${slot}, got ${shape[axis]}`);
  });
  return shape;
}

/** Throws a `ShapeError` unless the `shape` or `dims` of `tensor` match `pattern`. Returns the shape. */
export function assertShape<const P extends ShapePattern>(tensor: Shaped, pattern: P, label?: string): Matched<P> {
  return check(assertShape, 'assertShape', tensor, pattern, label) as Matched<P>;
}

function isProduction(): boolean {
  // Bundlers replace this very expression, and define no `process` to test for.
  try {
    return process.env.NODE_ENV === 'production';
  } catch {
    return false;
  }
}

/** As `assertShape`, but only returns the shape when `NODE_ENV` is `production`. */
export function debugAssertShape<const P extends ShapePattern>(tensor: Shaped, pattern: P, label?: string): Matched<P> {
  const shape = isProduction() ? shapeOf(tensor) : check(debugAssertShape, 'debugAssertShape', tensor, pattern, label);
  return shape as Matched<P>;
}

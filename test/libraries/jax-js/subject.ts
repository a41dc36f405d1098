import * as jax from '@jax-js/jax';
import fc from 'fast-check';
import { operand, sizes, type Subject } from '../../support/oracle.js';

// einsum needs iterator helpers, which Node 20 lacks.
const iterators = Object.getPrototypeOf(Object.getPrototypeOf([][Symbol.iterator]()));
iterators.map ??= function (this: Iterable<unknown>, callback: (item: unknown) => unknown) {
  return [...this].map(callback);
};

const NAMES = 'nn lax random tree scipySpecial jit grad valueAndGrad vmap jvp vjp linearize hessian'.split(' ');
const np = jax.numpy;
const scope = { np, ...Object.fromEntries(NAMES.map((name) => [name, jax[name]])) };

export const imports = `import { numpy as ${Object.keys(scope).join(', ')} } from '@jax-js/jax';`;

/** What a message says where jax-js gives garbage and does not throw. */
export const SILENT = /not throw|silently/;

export const subject: Subject = {
  imports,
  scope,
  tensorType: 'np.Array',
  observe({ shape, dtype }) {
    if (!shape.every(Number.isInteger)) throw new Error(`The shape is ${shape}`);
    return { shape, dtype };
  },
  isError: ({ kind }) => ['shape', 'rank', 'axis', 'dtype', 'operator'].includes(kind),
};

export const length = fc.constantFrom(1, 2, 2, 3, 3, 4);
export const shapeOf = (minLength = 0, maxLength = 3) => fc.array(length, { minLength, maxLength });
export const axis = fc.constantFrom(0, 0, 1, 1, -1, -1, 2, -2, 3, -4);
export const axes = fc.array(axis, { maxLength: 3 }).map((list) => `[${list}]`);
export const names = (list: string) => fc.constantFrom(...list.trim().split(/\s+/));

export const ones = (shape: readonly number[], dtype = 'float32') =>
  operand(`np.ones(${sizes(shape)}, { dtype: np.${dtype} })`);

export const array = (min = 0, max = 3) => shapeOf(min, max).map((shape) => ones(shape));

/** The same shape more often than not, or else one that is a little off. */
const near = (shape: readonly number[]) =>
  fc.oneof(
    { weight: 3, arbitrary: fc.constant([...shape]) },
    fc.tuple(fc.nat(3), length).map(([at, size]) => shape.map((own, index) => (index === at ? size : own))),
    fc.constant(shape.slice(1)),
  );

type Piece = fc.Arbitrary<unknown> | string;

/** A template for expressions, whose holes are drawn. */
export function code(text: TemplateStringsArray, ...pieces: Piece[]) {
  const holes = pieces.map((piece) => (typeof piece === 'string' ? fc.constant(piece) : piece));
  return fc.noBias(fc.tuple(...holes).map((drawn) => String.raw(text, ...drawn)));
}

export const oneOf = (...options: Piece[]) =>
  fc.noBias(fc.oneof(...options.map((piece) => (typeof piece === 'string' ? fc.constant(piece) : piece)))).map(String);

/** Expressions built around one shape; `like` is an array of that shape, or nearly. */
export const around = (
  shapes: fc.Arbitrary<number[]>,
  build: (shape: number[], like: (shape: readonly number[]) => fc.Arbitrary<string>) => fc.Arbitrary<string>,
) => fc.noBias(shapes.chain((shape) => build(shape, (model) => near(model).map((close) => ones(close)))));

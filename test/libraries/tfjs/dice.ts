import * as tf from '@tensorflow/tfjs';
import fc from 'fast-check';
import { expectAgreement, operand, type OracleOptions, size, sizes, type Subject } from '../../support/oracle.js';

// Production mode silences the library's advice on backends.
tf.enableProdMode();

export const subject: Subject = {
  imports: "import * as tf from '@tensorflow/tfjs';",
  scope: { tf },
  tensorType: 'tf.Tensor',
  observe(result: tf.Tensor) {
    const count = result.dataSync().length / (result.dtype === 'complex64' ? 2 : 1);
    const isSound = result.shape.every((item) => Number.isInteger(item) && item >= 0) && count === result.size;
    if (!isSound) throw new Error(`garbage: [${result.shape}] with ${count} values`);
    return { shape: result.shape.map(Math.abs), dtype: result.dtype };
  },
};

const refusingEmpty: Subject = {
  ...subject,
  observe(result: tf.Tensor) {
    if (result.size === 0) throw new Error('garbage: it is empty');
    return subject.observe(result);
  },
};

interface Options extends OracleOptions {
  /** An empty result counts as a refusal, as that of a window that does not fit. */
  readonly nonEmpty?: boolean;
}

type Argument = string | number | boolean | undefined;

/** Draws the parts of a call. Most fit together, and some are a little wrong. */
export class Dice {
  constructor(private readonly draw: fc.GeneratorValue) {}

  int(min: number, max: number): number {
    return this.draw(fc.integer, { min, max });
  }

  pick<const T>(...options: T[]): T {
    return options[this.int(0, options.length - 1)]!;
  }

  /** Mostly `usual`, and sometimes one of the others. */
  mostly<T>(usual: T, ...others: T[]): T {
    return this.int(0, 7) > 0 ? usual : this.pick(...others);
  }

  list<T>(length: number, item: (index: number) => T): T[] {
    return Array.from({ length }, (_, index) => item(index));
  }

  shape(minRank = 0, maxRank = 4, maxSize = 4): number[] {
    return this.list(this.int(minRank, maxRank), () => this.int(1, maxSize));
  }

  /** Mostly `shape`, and sometimes one with a size changed or an axis more or less. */
  near(shape: number[]): number[] {
    const changed = shape.length > 0 ? shape.with(this.int(0, shape.length - 1), this.int(1, 5)) : [2];
    return this.mostly(shape, changed, changed, shape.slice(1), [2, ...shape]);
  }

  /** A shape that mostly broadcasts with `shape`. */
  stretching(shape: number[]): number[] {
    return this.near(shape.slice(this.int(0, shape.length)).map((item) => this.pick(item, item, 1)));
  }

  /** Mostly an axis of a tensor of this rank. */
  axis(rank: number): number {
    return this.mostly(rank > 0 ? this.int(-rank, rank - 1) : 0, rank, -rank - 1, 0.5);
  }

  /** Distinct axes, from either end. */
  axes(rank: number): number[] {
    const chosen = this.draw(fc.shuffledSubarray, [...Array(rank).keys()]);
    return [...chosen.map((axis) => this.pick(axis, axis - rank)), ...this.mostly([], [rank])];
  }

  order(rank: number): number[] {
    return this.draw(fc.shuffledSubarray, [...Array(rank).keys()], { minLength: rank });
  }

  dtype(usual?: string): string {
    return usual ? this.mostly(usual, 'float32', 'int32', 'bool') : this.pick('float32', 'float32', 'int32', 'bool');
  }

  /** A call as a function or, where there is one, as a method. */
  call(name: string, first: Argument, ...rest: Argument[]): string {
    const args = rest.slice(0, rest.findLastIndex((arg) => arg !== undefined) + 1).map(String);
    const method = name.replace(/^image\./, '');
    const chains = method in tf.Tensor.prototype && /^⟦[^⟧]*⟧$/.test(String(first)) && this.pick(true, false);
    return chains ? `${first}.${method}(${args.join(', ')})` : `tf.${name}(${[first, ...args].join(', ')})`;
  }
}

export function tensor(shape: number[], dtype = 'float32'): string {
  if (dtype === 'string') return operand(`tf.fill(${sizes(shape)}, 'a')`);
  return operand(`tf.ones(${sizes(shape)}, '${dtype}')`);
}

/** Indices that are within any axis. */
export const zeros = (shape: number[], dtype = 'int32') => operand(`tf.zeros(${sizes(shape)}, '${dtype}')`);

export const json = (value: unknown): string => JSON.stringify(value);

/** Sizes that may be -1, which no symbol stands for. */
export const target = (shape: number[]) => `[${shape.map((item) => (item < 0 ? item : size(item))).join(', ')}]`;

export const drawing = (build: (dice: Dice) => string) => fc.noBias(fc.gen().map((draw) => build(new Dice(draw))));

/** Compares the models with the real library on the expressions that `build` draws, or on a list. */
export function agrees(build: ((dice: Dice) => string) | string[], options: Options = {}): Promise<void> {
  const expressions = Array.isArray(build) ? build : drawing(build);
  return expectAgreement(options.nonEmpty ? refusingEmpty : subject, expressions, options);
}

export type Cases = Record<string, Parameters<typeof agrees>>;

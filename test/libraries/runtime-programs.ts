import fc from 'fast-check';
import * as runtime from '../../src/runtime/index.js';
import { operand, size } from '../support/oracle.js';

/** A -1 stays as written: the analysis would name the size that it stands for after the symbol that hides it. */
const sizes = (shape: readonly number[]) =>
  `[${shape.map((value) => (value === -1 ? value : size(value))).join(', ')}]`;

/** Draws the choices of one program, which mostly suit the tensor at hand, so that long programs get far. */
class Chooser {
  constructor(private readonly numbers: Iterator<number>) {}

  int(min: number, max: number): number {
    return min + (this.numbers.next().value % (max - min + 1));
  }

  pick<T>(...values: T[]): T {
    return values[this.int(0, values.length - 1)]!;
  }

  word(words: string): string {
    return this.pick(...words.split(' '));
  }

  /** `right`, but now and then one of `wrong`. */
  mostly<T>(right: T, ...wrong: T[]): T {
    return this.int(0, 9) > 0 ? right : this.pick(...wrong);
  }

  shape(rank = this.pick(0, 1, 2, 2, 3, 4, 4)): number[] {
    return Array.from({ length: rank }, () => this.int(1, 4));
  }

  near(shape: readonly number[]): readonly number[] {
    const changed = shape.map((value) => this.pick(value, value + 1, 1));
    return this.mostly(shape, changed, shape.slice(1), [1, ...shape]);
  }

  axis(rank: number): number {
    return this.mostly(this.int(-rank, Math.max(rank - 1, 0)), rank, -rank - 1);
  }

  dtype(dtype: string): string {
    return this.mostly(dtype, 'float32', 'int32', 'bool');
  }

  /** A tensor of zeros, so that it can serve as indices. */
  tensor(shape: readonly number[], dtype: string): string {
    return operand(`Tensor.zeros(${sizes(this.near(shape))}, { dtype: '${this.dtype(dtype)}' })`);
  }

  value(): string {
    return this.word('0 1 1 2 0.5 true');
  }
}

type Step = (c: Chooser, x: string, like: runtime.AnyTensor) => string;

function nested(c: Chooser, [length, ...rest]: readonly number[], leaf: string): string {
  if (length === undefined) return leaf;
  return `[${Array.from({ length: c.int(0, 19) > 0 ? length : length + 1 }, () => nested(c, rest, leaf))}]`;
}

function construct(c: Chooser): string {
  const shape = c.shape();
  const written = sizes(c.mostly(shape, [...shape, -1], [...shape, 1.5], [0, ...shape]));
  const options = c.word(`{} {} {} {} {dtype:'int32'} {dtype:'bool'}`);
  const count = c.mostly(
    shape.reduce((a, b) => a * b, 1),
    5,
    6,
  );
  const data = c.pick(
    `new ${c.word('Float32Array Int32Array Uint8Array')}(${size(count)})`,
    `[${Array(Math.min(count, 24)).fill(c.value())}]`,
  );
  return c.pick(
    `Tensor.${c.word('zeros ones randn')}(${written}, ${options})`,
    `Tensor.ones(${written})`,
    `Tensor.full(${written}, ${c.value()}, ${options})`,
    `Tensor.${c.word('fromVec fromSlice')}(${data}, ${c.mostly(`${written}, `, '')}${options})`,
    `Tensor.from(${nested(c, shape.slice(0, 3), c.value())}, ${options})`,
    `Tensor.arange(${c.mostly(c.int(0, 2), 0.5)}, ${size(c.int(1, 5))}, ${options})`,
  );
}

const extent = (c: Chooser, min: number) =>
  c.pick(`${c.mostly(c.int(min, 2), -1)}`, `[${c.int(min, 2)}, ${c.int(min, 2)}]`);
const reversed = (shape: readonly number[]) => shape.toReversed();

const STEPS: Step[] = [
  (c, x, { shape, dtype }) => {
    const name = c.word('add sub mul div pow minimum maximum equal notEqual greater greaterEqual less lessEqual');
    return `${x}.${name}(${c.pick(
      c.tensor(shape, dtype),
      c.tensor(
        shape.map(() => 1),
        dtype,
      ),
      c.value(),
    )})`;
  },
  (c, x) => `${x}.${c.word('neg abs exp log sqrt sin cos tanh sigmoid relu silu gelu')}()`,
  (c, x) => `${x}.${c.word('float float int bool sum mean max min')}()`,
  (c, x, { rank }) =>
    `${x}.${c.word('sumDim meanDim maxDim minDim argmax softmax logSoftmax cumsum')}(${c.axis(rank)})`,
  (c, x, { shape }) => `${x}.maskFill(${c.tensor(shape, 'bool')}, ${c.value()})`,
  (c, x, { shape, dtype }) =>
    `${c.tensor(shape, 'bool')}.where(${c.mostly(x, c.value())}, ${c.pick(c.tensor(shape, dtype), c.value())})`,
  (c, x, { shape, dtype }) => `${x}.matmul(${c.tensor([...shape.slice(0, -2), shape.at(-1) ?? 1, 3], dtype)})`,
  (c, x, { shape }) =>
    `${x}.reshape(${sizes(c.near(c.pick(reversed(shape), [-1], [...shape.slice(1), -1], [2, -1])))})`,
  (c, x, { rank }) => `${x}.unsqueeze(${c.pick('', `${c.axis(rank + 1)}`)})`,
  (c, x, { rank }) => `${x}.unsqueezeTo(${c.mostly(rank + 1, rank, rank - 1)})`,
  (c, x, { shape }) => `${x}.squeeze(${c.mostly(shape.indexOf(1), c.axis(shape.length))})`,
  (c, x, { rank }) => `${x}.transpose(${c.pick('', `${c.axis(rank)}, ${c.axis(rank)}`)})`,
  (c, x, { shape }) => `${x}.permute([${c.near(reversed([...shape.keys()]))}])`,
  (c, x, { rank }) => `${x}.narrow(${c.axis(rank)}, ${size(c.int(-2, 1))}, ${size(c.int(0, 2))})`,
  (c, x, { shape }) => `${x}.expand(${sizes(c.near(shape.map((value) => c.pick(-1, value === 1 ? 3 : value))))})`,
  (c, x, { rank }) => `${x}.indexSelect(${c.tensor([3], 'int32')}, ${c.axis(rank)})`,
  (c, x, { shape }) =>
    `${x}.split(${c.pick(size(c.int(0, 3)), sizes(c.near([1, (shape.at(-1) ?? 1) - 1])))}, -1).at(-1)`,
  (c, x, { shape }) => `${x}.pad([${c.near(shape).map(() => sizes([c.int(-1, 2), c.int(0, 1)]))}], ${c.value()})`,
  (c, x, { shape }) =>
    `${x}.expectShape([${c.near(shape).map((value) => c.pick(size(value), size(value), "'_'", "'...'"))}])`,
  (c, x, { shape, dtype }) =>
    `Tensor.${c.word('cat stack')}([${x}, ${c.tensor(shape, dtype)}], ${c.axis(shape.length)})`,
  (c, x) => `Tensor.zerosLike(${x}${c.pick('', ", { dtype: 'int32' }")})`,
  (c, x, { shape }) =>
    `linear(${x}, ${c.tensor([shape.at(-1) ?? 1, 3], 'float32')}${c.pick('', `, ${c.tensor([3], 'float32')}`)})`,
  (c, x, { shape }) =>
    `layerNorm(${x}, ${c.tensor(shape.slice(-1), 'float32')}, ${c.tensor(shape.slice(-1), 'float32')})`,
  (c, x, { shape }) => {
    const [weight, bias] = [
      c.tensor([3, shape.at(-3) ?? 1, c.int(1, 3), 2], 'float32'),
      c.pick('', `${c.tensor([3], 'float32')}, `),
    ];
    return `conv2d(${x}${c.mostly('.unsqueezeTo(4)', '')}, ${weight}, ${bias}{ stride: ${extent(c, 1)}, padding: ${extent(c, 0)} })`;
  },
  (c, x) => `${x}.clamp(${c.word('0 -1 0.5 undefined')}, ${c.word('1 1 2.5')})`,
  (c, x) => `${x}.${c.word('tril triu')}(${c.pick('', size(c.int(-2, 2)), '0.5')})`,
  (c, x, { rank }) => `${x}.topk(${size(c.int(-1, 3))}${c.pick('', `, ${c.axis(rank)}`)}).${c.word('values indices')}`,
  (c, x, { shape }) => `${x}.gather(${c.tensor(shape, 'int32')}, ${c.axis(shape.length)})`,
  (c, x) => `${x}.${c.pick('meanDim(0, false)', 'relu(1)', 'reshape(-1, 1)', 'unsqueeze(0, undefined)')}`,
  (c, x, { shape }) => `rmsNorm(${x}, ${c.tensor(shape.slice(-1), 'float32')})`,
  (c, x, { shape }) => {
    const vectors = (count: number) => Array.from({ length: count }, () => c.tensor([shape[1] ?? 1], 'float32'));
    return c.pick(`groupNorm(${x}, ${vectors(2)}, { groups: ${size(c.int(0, 3))} })`, `batchNorm(${x}, ${vectors(4)})`);
  },
  (c, x, { shape }) => {
    const [axes, channels] = [c.int(1, 2), shape.at(-2) ?? 1];
    const input = `${x}.unsqueezeTo(3)${axes === 2 ? '.unsqueeze(-1)' : ''}`;
    const weight = c.tensor([channels * c.int(1, 2), 1, c.int(1, 2), 1].slice(0, axes + 2), 'float32');
    const options = `groups: ${size(c.mostly(channels, 2, 0))}, dilation: ${size(c.mostly(c.int(1, 2), 0))}`;
    return `conv${axes}d(${input}, ${weight}, { ${options}, padding: ${c.int(0, 1)} })`;
  },
  (c, x, { shape }) => {
    const weight = c.tensor([shape.at(-3) ?? 1, 3, c.int(1, 3), 2], 'float32');
    const options = `stride: ${extent(c, 1)}, padding: ${extent(c, 0)}, outputPadding: ${size(c.int(0, 1))}`;
    return `convTranspose2d(${x}${c.mostly('.unsqueezeTo(4)', '')}, ${weight}, { ${options} })`;
  },
  (c, x) => `interpolate(${x}${c.mostly('.unsqueezeTo(4)', '')}, { size: ${extent(c, 1)} })`,
  (c, x, { shape }) => {
    const [batch, heads, queries, width] = [1, 1, 1, 1, ...shape].slice(-4) as [number, number, number, number];
    const shared = c.pick(1, 2, heads);
    const [k, v] = [width, 2].map((last) => c.tensor([batch, shared, 3, last], 'float32'));
    const mask = c.tensor(c.pick([queries, 3], [batch, 1, 1, 3]), c.word('bool float32'));
    return `attention(${x}${c.mostly('.unsqueezeTo(4)', '')}, ${k}, ${v}, { ${c.pick('causal: true', `mask: ${mask}`)} })`;
  },
  (c, x) => {
    const more = c.pick('', `, stride: ${extent(c, 1)}`, ', padding: 1');
    return `${c.word('maxPool2d avgPool2d')}(${x}${c.mostly('.unsqueezeTo(4)', '')}, { size: ${extent(c, 1)}${more} })`;
  },
];

function tryToRun(code: string): runtime.AnyTensor | undefined {
  try {
    return new Function(...Object.keys(runtime), `return ${code.replace(/[⟨⟩⟦⟧]/g, '')};`)(...Object.values(runtime));
  } catch {
    return undefined;
  }
}

/** Fully concrete expressions: a constructor and up to `length` ops, of which only the last may throw. */
export function programs(length: number): fc.Arbitrary<string> {
  return fc.infiniteStream(fc.noBias(fc.nat())).map((numbers) => {
    const c = new Chooser(numbers);
    let code = c.pick(construct(c), c.tensor(c.shape(), 'float32'));
    for (let step = 0; step < length; step++) {
      const like = tryToRun(code);
      // Picking from an empty axis is refused for its values, not its shape.
      if (!like || like.size === 0) break;
      code = c.pick(...STEPS)(c, code, like);
    }
    return code;
  });
}

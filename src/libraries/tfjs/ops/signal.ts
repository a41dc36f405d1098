import { type Arg, type Call, op, type Ops } from '../../../analysis/index.js';
import {
  add,
  divide,
  exceeds,
  floor,
  freshSize,
  multiply,
  product,
  type Shape,
  type Size,
  subtract,
  windowPositions,
} from '../../../shape/index.js';
import { countOf, ranked, readSize } from '../arguments.js';
import { tensorOp, unchanged } from '../builders.js';
import { type DtypeRule, gives, requireDtype } from '../dtypes.js';

const complex: DtypeRule = (call, x) => requireDtype(call, x, 'complex64');

/** A real transform keeps the half of the spectrum that is not a mirror image. */
const frequencies = (length: Size): Size => add(floor(divide(length, 2)), 1);

function rfft(call: Call, x: Arg, fftLength: Arg): Shape {
  const shape = ranked(call, x, 'a signal', 1, Infinity);
  // The method takes no length.
  const length = call.isMethod ? shape.at(-1)! : readSize(call, fftLength.or(shape.at(-1)), 'its length');
  return shape.with(-1, frequencies(length));
}

function irfft(call: Call, x: Arg): Shape {
  const shape = ranked(call, x, 'a spectrum', 1, Infinity);
  const size = shape.at(-1)!;
  const length = exceeds(size, 1) ? multiply(subtract(size, 1), 2) : size === 1 ? 1 : freshSize();
  // Only a spectrum with three axes keeps its leading ones.
  return shape.length === 3 ? shape.with(-1, length) : [product(shape.slice(0, -1)), length];
}

export const spectral = {
  fft: tensorOp(complex, unchanged),
  ifft: tensorOp(complex, unchanged),
  rfft: tensorOp(
    gives('complex64', (call, x) => requireDtype(call, x, 'float32')),
    rfft,
  ),
  irfft: tensorOp(gives('float32', complex), irfft),
} satisfies Ops;

function frames(call: Call, signal: Arg, frameLength: Arg, frameStep: Arg, padsEnd: boolean): [Size, Size] {
  const [size, stride] = [readSize(call, frameLength, 'its frame length'), readSize(call, frameStep, 'its frame step')];
  if (stride === 0) return [freshSize(), size];
  const count = windowPositions(countOf(signal), { size, stride, padding: padsEnd ? 'same' : 0 });
  // The count stops at 0 for a signal that is shorter than a frame.
  return [typeof count === 'number' ? Math.max(count, 0) : padsEnd ? count : freshSize(), size];
}

const stft = op((call, signal, frameLength, frameStep, fftLength, window) => {
  if (window.kind !== 'missing') call.invoke(window, [frameLength.value]);
  const [count, size] = frames(call, signal, frameLength, frameStep, false);
  const length = fftLength.or(typeof size === 'number' ? powerOfTwo(size) : freshSize());
  return call.tensor([count, frequencies(readSize(call, length, 'its length'))], 'complex64');
});

const powerOfTwo = (size: number): number => Math.floor(2 ** Math.ceil(Math.log(size) / Math.log(2)));

const window = op((call, length) => call.tensor([readSize(call, length, 'its length')], 'float32'));

export const signal = {
  hammingWindow: window,
  hannWindow: window,
  frame: op((call, x, frameLength, frameStep, padEnd) => {
    const shape = frames(call, x, frameLength, frameStep, padEnd.or(false).flag());
    return call.tensor(shape, x.dtype === 'float32' ? 'float32' : undefined);
  }),
  stft,
} satisfies Ops;

export const signalHelpers = {
  cosineWindow: window,
  enclosingPowerOfTwo: op((_call, size) => powerOfTwo(size.number()), { fallback: 'unknown' }),
} satisfies Ops;

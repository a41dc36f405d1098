import type { Arg, Call } from '../../../analysis/index.js';
import {
  add,
  atLeast,
  differs,
  divide,
  exceeds,
  floor,
  formatSize,
  freshSize,
  multiply,
  type Shape,
  type Size,
  subtract,
  type Window,
  windowPositions,
  windowSpan,
} from '../../../shape/index.js';
import { ranked, readChoice } from '../arguments.js';

/** A batch of images, sequences or volumes, or a single one. */
export interface Images {
  readonly space: Shape;
  readonly channels: Size;
  readonly channelsFirst: boolean;
  /** The shape of a result that is laid out in the same way. */
  with(space: Shape, channels: Size): Shape;
}

/** How a window moves. */
export interface Motion {
  readonly strides: Arg;
  readonly pad: Arg;
  readonly dilations?: Arg;
  readonly rounding?: Arg;
}

/** Reads an input with `count` spatial axes, channels and perhaps a batch axis. */
export function readImages(call: Call, x: Arg, count: number, channelsFirst = false): Images {
  const shape = ranked(call, x, 'an input', count + 1, count + 2);
  const [batch, item] = [shape.slice(0, -count - 1), shape.slice(-count - 1)];
  return {
    space: channelsFirst ? item.slice(1) : item.slice(0, -1),
    channels: item.at(channelsFirst ? 0 : -1)!,
    channelsFirst,
    with: (space, channels) => (channelsFirst ? [...batch, channels, ...space] : [...batch, ...space, channels]),
  };
}

/** One number for every spatial axis, or a list whose extra items are ignored. */
export function readPerAxis(call: Call, arg: Arg, count: number): Shape {
  if (arg.kind === 'number') return Array<Size>(count).fill(arg.size());
  const sizes = arg.sizes();
  return sizes.length >= count ? sizes.slice(0, count) : call.giveUp(`${arg.label} is too short`);
}

function readSteps(call: Call, motion: Motion, count: number): { strides: Shape; dilations: Shape } {
  const strides = readPerAxis(call, motion.strides, count);
  const dilations = readPerAxis(call, (motion.dilations ?? call.arg(1)).or(1), count);
  if ([...strides, ...dilations].some((step) => atLeast(0, step))) {
    call.fail('shape', 'needs strides and dilations of 1 or more', { operands: [] });
  }
  return { strides, dilations };
}

/** Most ops cannot both stride and dilate. */
export function requireStrideOrDilation(call: Call, motion: Motion, count: number): void {
  const steps = call.attempt(() => readSteps(call, motion, count));
  if (steps && Object.values(steps).every((sizes) => sizes.some((size) => differs(size, 1)))) {
    call.fail('shape', 'cannot use both strides and dilations other than 1', { operands: [] });
  }
}

/** Rounding the number of positions up, or to the nearest, comes to the same as this much more padding. */
function roundingSlack(mode: string, stride: Size): Size {
  if (mode === 'floor') return 0;
  return mode === 'ceil' ? subtract(stride, 1) : floor(divide(stride, 2));
}

const isFraction = (size: Size): boolean => typeof size === 'number' && !Number.isInteger(size);

/** A rounding mode goes only with padding in whole numbers. */
export function requireRoundable(call: Call, pad: Arg, rounding: Arg | undefined): void {
  if (rounding?.kind !== 'string') return;
  const widths = call.attempt(() =>
    pad.kind === 'number' ? [pad.size()] : pad.items().flatMap((pair) => pair.sizes()),
  );
  if (pad.kind === 'string' || widths?.some(isFraction)) {
    call.fail('shape', `needs whole numbers as its padding to round, not ${pad.label}`, { operands: [] });
  }
}

function readWindows(call: Call, images: Images, sizes: Shape, motion: Motion): Window[] {
  const { pad, rounding = call.arg(undefined) } = motion;
  const { strides, dilations } = readSteps(call, motion, sizes.length);
  const windows = sizes.map((size, axis) => ({ size, stride: strides[axis]!, dilation: dilations[axis]! }));
  if (pad.kind === 'string' || pad.kind === 'missing') {
    const padding = readChoice(call, pad.or('undefined'), 'padding', 'same', 'valid') === 'same' ? 'same' : 0;
    return windows.map((window) => ({ ...window, padding }));
  }
  const mode = readChoice(call, rounding, 'rounding mode', 'floor', 'round', 'ceil');
  const padded = (window: (typeof windows)[number], padding: Size): Window =>
    isFraction(padding)
      ? call.giveUp('the padding is not whole')
      : { ...window, padding: add(padding, roundingSlack(mode, window.stride)) };
  if (pad.kind === 'number') {
    // In two dimensions, TensorFlow.js then uses the window's height and stride for the width too.
    return windows.map((window) => padded(sizes.length === 2 ? windows[0]! : window, multiply(pad.size(), 2)));
  }
  const pairs = pad.items().slice(images.channelsFirst ? 2 : 1);
  return windows.map((window, axis) => {
    const [before, after] = pairs[axis]?.sizes() ?? [];
    return before === undefined || after === undefined
      ? call.giveUp('a pair is missing')
      : padded(window, add(before, after));
  });
}

/** The spatial sizes left after a window of the given sizes has slid over `images`. */
export function slide(call: Call, images: Images, sizes: () => Shape, motion: Motion): Shape {
  requireRoundable(call, motion.pad, motion.rounding);
  const windows = call.attempt(() => readWindows(call, images, sizes(), motion));
  return images.space.map((size, axis) => {
    const window = windows?.[axis];
    if (!window) return freshSize();
    const positions = windowPositions(size, window);
    if (exceeds(0, positions) || (positions === 0 && size !== 0)) {
      // Only in three dimensions is an empty result intended.
      if (images.space.length === 3) return 0;
      const text = `cannot fit a window of ${formatSize(windowSpan(window))} in an axis of ${formatSize(size)}`;
      call.fail('shape', text, { advice: "Use a smaller window, or 'same' padding." });
    }
    return positions;
  });
}

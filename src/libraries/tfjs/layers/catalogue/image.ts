import type { Arg } from '../../../../analysis/index.js';
import { add, atLeast, fail, formatSize, multiply, type Size, subtract, sum } from '../../../../shape/index.js';
import type { Dim, Dims } from '../dims.js';
import { requireAxes, unary } from '../rule.js';
import type { RuleReader } from './options.js';
import { readFormat } from './spatial.js';

/** The margins of the height and of the width, each with both ends together. */
function readMargins(option: Arg): Size[] {
  const bothEnds = (margin: Arg): Size => (margin.kind === 'number' ? multiply(margin.size(), 2) : sum(margin.sizes()));
  return (option.kind === 'number' ? [option, option] : option.items()).map(bothEnds);
}

const zeroPadding2d: RuleReader = (options, call) => {
  const margins = readMargins(options.get('padding').or(1));
  if (margins.length !== 2) call.giveUp('the padding is malformed');
  const { layout, resize } = readFormat(options, 2);
  return unary({ layout, output: (input) => resize(input, (size, index) => add(size, margins[index]!)) });
};

const cropping2D: RuleReader = (options, call) => {
  const margins = readMargins(options.get('cropping'));
  if (margins.length !== 2) call.giveUp('the cropping is malformed');
  const { layout, channelAxis, resize } = readFormat(options, 2);
  return unary({
    layout,
    output(input, { real }) {
      const cropped = resize(input, (size, index) => {
        const margin = margins[index]!;
        if (real && margin !== 0 && atLeast(margin, size)) {
          fail('shape', `cannot crop ${formatSize(margin)} from an axis of ${formatSize(size)}`);
        }
        return subtract(size, margin);
      });
      // The library subtracts from a free size as if it were 0.
      return cropped.map((dim, axis) => (axis === 0 || axis === channelAxis ? dim : (dim ?? undefined)));
    },
  });
};

const upSampling2d: RuleReader = (options, call) => {
  const factors = options.get('size').or([2, 2]).sizes();
  if (factors.length !== 2) call.giveUp('the size is malformed');
  const { layout, resize } = readFormat(options, 2);
  return unary({ layout, output: (input) => resize(input, (size, index) => multiply(size, factors[index]!)) });
};

/** A preprocessing layer that sets the size of an image, or of each in a batch. Their graph shapes are unreliable. */
function resizer(sides: (options: Arg) => (input: Dims) => [Dim, Dim]): RuleReader {
  return (options) => {
    const resize = sides(options);
    return unary({
      output(input, { real }) {
        if (!real) return undefined;
        requireAxes(input, 3, 4);
        return input.toSpliced(-3, 2, ...resize(input));
      },
    });
  };
}

const toFixedSize = resizer((options) => {
  const [height, width] = [options.get('height').size(), options.get('width').size()];
  return () => [height, width];
});

export const imageLayers = {
  zeroPadding2d,
  cropping2D,
  upSampling2d,
  resizing: toFixedSize,
  centerCrop: toFixedSize,
  randomWidth: resizer(() => (input) => [input.at(-3), undefined]),
};

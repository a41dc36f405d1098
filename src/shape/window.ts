import { add, ceil, divide, floor, multiply, subtract } from './arithmetic.js';
import { exceeds } from './compare.js';
import { fail } from './fault.js';
import { formatSize } from './format.js';
import type { Size } from './polynomial.js';

export interface Window {
  readonly size: Size;
  readonly stride?: Size;
  readonly dilation?: Size;
  /** The padding of both ends together, or `'same'` for as much as keeps `input / stride` positions. */
  readonly padding?: Size | 'same';
}

/** How far a dilated window reaches. */
export function windowSpan({ size, dilation = 1 }: Window): Size {
  return add(multiply(subtract(size, 1), dilation), 1);
}

/** The number of positions of a sliding window. It is 0 or negative where the window does not fit. */
export function windowPositions(input: Size, window: Window): Size {
  const { stride = 1, padding = 0 } = window;
  if (padding === 'same') return ceil(divide(input, stride));
  return add(floor(divide(subtract(add(input, padding), windowSpan(window)), stride)), 1);
}

/** As `windowPositions`, for an op that refuses a window larger than its input. */
export function slideWindow(input: Size, window: Window): Size {
  const { padding = 0 } = window;
  if (padding !== 'same' && exceeds(windowSpan(window), add(input, padding))) {
    const room = formatSize(add(input, padding));
    fail('shape', `cannot fit a window of ${formatSize(windowSpan(window))} in an axis of ${room}`);
  }
  return windowPositions(input, window);
}
